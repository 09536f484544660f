//! What admins and their tools talk to.

mod bulletin;
mod commands;
mod http;
mod listeners;
mod query;
pub(crate) mod remote;

pub(crate) use bulletin::Bulletin;
pub(crate) use commands::{Status, Wanted, commands};
pub(crate) use listeners::Listeners;
pub(crate) use query::Responder;
