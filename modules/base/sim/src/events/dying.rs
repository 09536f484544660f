//! The end of a life, and being spared it.

use serde::Serialize;

use crate::{ActorId, Name};

/// Attempt: a player's Health has run out, and they are about to die. A refusal leaves them 1 Health. It is not asked
/// about one who is down already, or whom an admin kills.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Dying {
    /// The player.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// What took the last of their Health, such as `gun` or `bleeding`.
    pub cause: Name,
    /// The player who would get the kill.
    pub killer: Option<ActorId>,
    /// Whether they go down instead. A module that sets this must revive them or kill them in the end.
    pub is_downed: bool,
}

/// A player has gone down. They are alive with no Health, no drain can kill them, and any hit does.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Downed {
    /// The player who is down.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// What took the last of their Health.
    pub cause: Name,
    /// The player who gets the kill if they die.
    pub attacker: Option<ActorId>,
}

/// A player who was down has Health again.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Revived {
    /// The player who was down.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The player who revived them. There is none for a cheat or a script.
    pub helper: Option<ActorId>,
}
