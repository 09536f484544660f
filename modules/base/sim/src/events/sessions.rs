//! Joining and leaving, and the start of the game.

use std::net::IpAddr;
use std::time::Duration;

use serde::Serialize;

use crate::{ActorId, Identity};

/// Attempt: a client asks to join. A refusal is shown to it.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Join {
    /// The fingerprint of the key that the client has proved it holds.
    #[serde(rename = "key")]
    pub identity: Identity,
    /// The name that it asks for, already found to be well formed and free.
    pub name: String,
    /// The join password that it gave; empty for none.
    #[serde(skip)]
    pub password: String,
    /// Where it connects from.
    #[serde(skip)]
    pub address: IpAddr,
    /// How many places it may take one of. A reviewer lowers this to keep the rest for others.
    pub places: usize,
    /// Whether it goes ahead of the others in the join queue. A reviewer sets this.
    pub is_reserved: bool,
    /// Whether it is in the join queue already, and is only being looked at again.
    pub is_waiting: bool,
    /// How many others from its network are in the join queue.
    pub waiting_at_address: usize,
}

/// Attempt: a player is going offline. That cannot be refused, but their body can be made to stay.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Leave {
    /// The player whose connection has ended.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// How long the body stays, with its rates stopped.
    #[serde(rename = "linger_s")]
    pub linger: Duration,
}

/// A player came online.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Joined {
    /// The player who has come online.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// Whether this is their first time in this world.
    pub is_new: bool,
    /// Whether their body had stayed in the world, as it does after a fight.
    pub was_lingering: bool,
}

/// A player is going offline. They still count as online while this is heard.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Left {
    /// The player who has gone offline.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// An admin is about to delete a player's character. What is attached to it can still be read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Forgetting {
    /// The player who is about to be deleted.
    pub actor: ActorId,
}

/// An admin deleted a player's character. What is attached to it has gone; notes about it should follow.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forgotten {
    /// The player who was deleted.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// A run of the server began, with a new world or a saved one.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Started;

/// The rules were reloaded. Listeners are those of the new rules, and drop what the old ones began if
/// it no longer makes sense.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Reloaded;
