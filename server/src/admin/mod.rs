//! What admins and their tools talk to.

mod access;
mod accounts;
mod admission;
mod agones;
mod audit;
mod commands;
mod console;
mod dashboard;
mod http;
mod listeners;
mod moderation;
mod prompt;
mod query;
pub(crate) mod remote;
pub(crate) mod restart;
mod roles;
mod state;
mod whois;
mod world_status;

pub(crate) use access::{Access, without_addresses};
pub(crate) use accounts::Accounts;
pub(crate) use agones::Agones;
pub(crate) use commands::{command_names, commands};
pub(crate) use console::Console;
pub(crate) use listeners::{Entrance, Listeners};
pub use query::Responder;
pub(crate) use state::{Deferred, ReloadKind, ServerState};
pub(crate) use world_status::WorldStatus;
