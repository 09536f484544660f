//! RCON as a client sees it. All but `client` run in memory and in virtual time.

mod client;
mod harness;
mod limits;
mod protocol;
mod web;
