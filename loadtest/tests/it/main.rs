//! The load tester must be able to fail.

mod checks;
mod program;
mod windows;
