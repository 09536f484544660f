//! What players do, at once or as an activity.

use std::borrow::Cow;

use serde::Serialize;

use crate::{Activity, ActorId, ThingId};

/// A player used a thing that is in reach and in sight.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Interacted {
    /// The player who used the thing.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The thing that they used.
    pub thing: ThingId,
}

/// Attempt: a player's action is about to be handled. Modules are also asked when verbs are worked out, and scripts are
/// not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Acting {
    /// The player who acts.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The name of the message, such as `core.jump/1`, or the id of a declared verb, such as `harvest`.
    pub action: Cow<'static, str>,
}

/// A player has come to know more of the map.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Discovered {
    /// The player.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// How many cells they knew nothing of until now.
    pub cells: u32,
}

impl Discovered {
    /// Makes the event for one look around.
    pub fn new(actor: ActorId, cells: u32) -> Self {
        Self { actor, cells }
    }
}

/// A player sent an action, whether or not it was refused.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Acted {
    /// The player who did something.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The name of the message, such as `core.jump/1`.
    pub action: &'static str,
    /// What they were engaged in until then.
    pub during: Option<Activity>,
}

/// A primary activity began.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ActivityBegan {
    /// The player whose activity it is.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The activity that has begun.
    pub activity: Activity,
}

/// A primary activity ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ActivityEnded {
    /// The player whose activity it is.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The activity that has ended.
    pub activity: Activity,
    /// Why: `moved`, `hit`, `died`, `left`, `teleported`, `switched`, `done`, or a module's own word.
    pub reason: &'static str,
}
