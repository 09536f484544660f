//! Lambeer's survival rules (internal)
