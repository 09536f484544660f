//! What happens to creatures, and what they hear.
//!
//! A hit on a creature is not a [`Hit`](super::Hit), so a module that knows only of players never meets one.

use std::borrow::Cow;

use serde::Serialize;

use crate::{ActorId, Attachments, CreatureId, Doing, EntityId, Name, SpeciesId, Vec3};

/// Something made a sound. Any module may [emit](crate::World::emit) one. Creatures hear it, and players get its
/// cause and a rough place.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where it was made.
    pub position: Vec3,
    /// How far it carries. Walls do not muffle it.
    pub radius_m: f32,
    /// A word for what made it, such as `shot`.
    pub cause: &'static str,
    #[serde(skip)]
    pub(crate) maker: Option<EntityId>,
    #[serde(skip)]
    pub(crate) is_announced: bool,
}

impl Noise {
    /// Makes the event for one sound.
    pub fn new(position: Vec3, radius_m: f32, cause: &'static str) -> Self {
        Self { position, radius_m, cause, maker: None, is_announced: false }
    }

    /// Says which body made it. Players who are shown that body get no sound.
    pub fn made_by(self, body: EntityId) -> Self {
        Self { maker: Some(body), ..self }
    }

    /// Says that players are [told](crate::World::announce) of it in another way, and need no sound.
    pub fn announced(self) -> Self {
        Self { is_announced: true, ..self }
    }
}

/// Attempt: a creature is about to take damage. Reviewers may scale it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CreatureHit {
    /// The creature that takes the damage.
    pub victim: CreatureId,
    /// The player who dealt it. There is none for a fall.
    pub attacker: Option<ActorId>,
    /// Whether it is a blow struck at arm's length.
    pub is_melee: bool,
    /// Points of Health. By the time of the review, the zone's factor is in it.
    pub damage: f64,
    /// The number of the hitbox that was struck, and what the attacker saw the creature doing. A hit with none ignores
    /// zones and armour.
    #[serde(skip)]
    pub struck: Option<(usize, Doing)>,
    /// An id for what did the damage, such as `gun`.
    pub cause: Cow<'static, str>,
    /// The kind of item that it was dealt with.
    pub weapon: Option<Name>,
    /// What the history is to say of it, besides the above.
    pub details: serde_json::Map<String, serde_json::Value>,
}

impl CreatureHit {
    /// Makes a hit that nobody dealt.
    pub fn new(victim: CreatureId, damage: f64, cause: impl Into<Cow<'static, str>>) -> Self {
        let details = Default::default();
        Self {
            victim,
            attacker: None,
            is_melee: false,
            damage,
            struck: None,
            cause: cause.into(),
            weapon: None,
            details,
        }
    }
}

/// A hit on a creature landed. The creature may have been removed since.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CreatureWasHit {
    /// The hit, with the damage that was left after review.
    pub hit: CreatureHit,
    /// The Health that it took, which is less than that if the creature had less.
    pub taken: f64,
    /// Whether it struck an open weak point.
    pub is_on_weak_point: bool,
}

/// A creature's blow reached a player, whether or not it then did any harm.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CreatureAttacked {
    /// The creature that struck. It may have been removed since.
    pub attacker: CreatureId,
    /// The player whom it reached.
    pub victim: ActorId,
    /// The blow's damage, before any guard or armour.
    pub damage: f64,
}

/// A creature's Health ran out, and it has been removed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CreatureDied {
    /// The id that it had.
    #[serde(rename = "creature")]
    pub id: CreatureId,
    /// What it was.
    pub species: SpeciesId,
    /// Where it fell.
    pub position: Vec3,
    /// Which way it faced.
    pub yaw_degrees: f32,
    /// The player who dealt the fatal hit.
    pub killer: Option<ActorId>,
    /// What modules kept on it.
    #[serde(skip)]
    pub data: Attachments,
}
