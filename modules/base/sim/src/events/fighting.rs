//! Attacks and hits on players.

use std::borrow::Cow;

use serde::Serialize;

use crate::motion::BodyPart;
use crate::{ActorId, CreatureId, Name};

/// Attempt: damage from a weapon, a fall or a cheat. Reviewers may scale it. A drain is not a hit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The body that takes the damage.
    pub victim: ActorId,
    /// The player who dealt it. There is none for a fall, a cheat or a creature's blow.
    pub attacker: Option<ActorId>,
    /// The creature that dealt it.
    pub creature: Option<CreatureId>,
    /// Whether it is a blow struck at arm's length.
    pub is_melee: bool,
    /// Points of Health.
    pub damage: f64,
    /// The part that a weapon struck. Armour covers parts, so a hit with none ignores it.
    pub part: Option<BodyPart>,
    /// An id for what did the damage, such as `fall`.
    pub cause: Cow<'static, str>,
    /// The kind of item that it was dealt with.
    pub weapon: Option<Name>,
    /// What the history is to say of it, besides the above.
    pub details: serde_json::Map<String, serde_json::Value>,
}

impl Hit {
    /// Makes a hit that nobody dealt.
    pub fn new(victim: ActorId, damage: f64, cause: impl Into<Cow<'static, str>>) -> Self {
        Self {
            victim,
            attacker: None,
            creature: None,
            is_melee: false,
            damage,
            part: None,
            cause: cause.into(),
            weapon: None,
            details: Default::default(),
        }
    }
}

/// Attempt: a player is about to fire, swing or throw.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Attacking {
    /// The player who would attack.
    pub attacker: ActorId,
}

impl Attacking {
    /// Makes the attempt for one attack.
    pub fn new(attacker: ActorId) -> Self {
        Self { attacker }
    }
}

/// A player fired, swung or threw, whether or not that goes on to hit.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Attacked {
    /// The player who attacked.
    pub attacker: ActorId,
    /// Whether it was with a firearm.
    pub is_shot: bool,
}

impl Attacked {
    /// Makes the event for one attack.
    pub fn new(attacker: ActorId, is_shot: bool) -> Self {
        Self { attacker, is_shot }
    }
}

/// A shot that could have hurt a body passed close by it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ShotAt {
    /// The player who fired.
    pub shooter: ActorId,
    /// The body that the shot passed.
    pub target: ActorId,
}

impl ShotAt {
    /// Makes the event for one shot and one body.
    pub fn new(shooter: ActorId, target: ActorId) -> Self {
        Self { shooter, target }
    }
}

/// A hit landed, with the damage that was left after review.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WasHit(pub Hit);
