//! Source RCON: a listener that turns packets into [`Request`]s, and a blocking [`Client`].
//!
//! Real clients disagree with each other and with Valve's description, so the listener keeps to what they
//! all understand: one packet for each reply, in the order asked, and nothing unprompted.
//!
//! The same port also speaks WebRCON, which is a WebSocket, and tells its clients of [`Event`]s as they happen.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod client;
mod command;
mod connection;
mod feed;
mod login;
mod packet;
mod server;
mod slots;
mod web;

pub use client::{Client, Error};
pub use command::{REPLY_TIMEOUT, Request, run_command};
pub use connection::STALL_TIMEOUT;
pub use feed::{Event, Feed};
pub use login::{FAILURE_WINDOW, Login, Logins, MAX_FAILURES, MAX_TRACKED_ADDRESSES};
pub use packet::MAX_BODY_BYTES;
pub use server::{STOP_LINGER, Server, serve, serve_until};
pub use slots::{MAX_ADMINS, MAX_STRANGERS};
