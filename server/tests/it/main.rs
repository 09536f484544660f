//! The server, as clients and admins see it.

mod activities;
mod admin;
mod combat;
mod fuzzing;
mod hits;
mod items;
mod kernel;
mod network;
mod process;
mod rules;
mod simulation;
mod storage;
