//! What admins and their tools talk to.

mod commands;
mod http;
mod listeners;
pub(crate) mod remote;

pub(crate) use commands::{Status, Wanted, commands};
pub(crate) use listeners::Listeners;
