//! Lambeer's movement rules (internal)
