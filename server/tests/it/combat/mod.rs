//! The rules of combat, through the harness.
