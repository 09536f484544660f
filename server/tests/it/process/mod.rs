//! The real program, on loopback.
