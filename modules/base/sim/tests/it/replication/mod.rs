//! What each client is sent, and what it is not.

mod bodies;
mod crowds;
mod hiding;
mod items;
mod privacy;
mod things;
