//! The end of a life, and the start of the next.

use serde::Serialize;

use crate::{ActorId, Name, Vec3};

/// Attempt: a dead player asks for a new life. An admin's cheat does not ask.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Respawning {
    /// The player who is dead.
    #[serde(rename = "player")]
    pub actor: ActorId,
}

/// Attempt: a player is about to be put at one of the map's spawns, picked by chance from those that are left here.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChoosingSpawn {
    /// Reviewers take out the unsuitable ones. If none is left, any will do.
    pub spawns: Vec<Vec3>,
}

/// A body's Health ran out.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Died {
    /// The body that died.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The cause of the fatal [`Hit`](super::Hit), such as `fall`. If there was none, it is whatever drained Health fastest, such
    /// as `bleeding`, and failing that `unknown`.
    pub cause: Name,
    /// The body that dealt the fatal hit, or the [wound](crate::World::wound) behind the fatal drain.
    pub killer: Option<ActorId>,
}

/// A player began a new life.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Respawned {
    /// The player who has a new life.
    #[serde(rename = "player")]
    pub actor: ActorId,
}
