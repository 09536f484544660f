//! The kernel, as clients and admins see it.

mod actions;
mod clashes;
mod commands;
mod describing;
mod hostile;
mod moderation;
mod names;
mod queue;
mod replication;
mod rules;
mod saving;
