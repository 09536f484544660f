//! The server, as clients and admins see it.

mod kernel;
mod network;
mod process;
mod rules;
