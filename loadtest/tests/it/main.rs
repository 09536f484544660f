//! The load tester must be able to fail.

mod checks;
mod compare;
mod faulty_server;
mod merge;
mod own_server;
mod program;
mod windows;
