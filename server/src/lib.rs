//! Lambeer's dedicated server
