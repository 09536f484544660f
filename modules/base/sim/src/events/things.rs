//! What happens to things and to structures, and who may use them.

use std::borrow::Cow;

use serde::Serialize;

use crate::structures::PieceId;
use crate::{ActorId, CreatureId, Name, Thing, ThingId, Vec3};

/// What a player wants of a thing or a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intent {
    /// To use it, or do one of its verbs.
    Interact,
    /// To see what is in it, and put things in. It is asked again for as long as they have it open.
    Open,
    /// To take an item out of it, or up from the ground.
    Take,
    /// To build there, change a piece, or set something down.
    Build,
}

/// Attempt: a player is about to use a thing or a place. Modules are also asked when verbs are worked out, and
/// scripts are not.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Access {
    /// The player.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// What they want to do. Setting down a campfire or the like counts as building.
    pub intent: Intent,
    /// The thing, unless they want to build.
    pub thing: Option<ThingId>,
    /// Where it is, or where they would build.
    pub position: Vec3,
}

impl Access {
    /// Makes the attempt to use a thing. [`World::access`](crate::World::access) does this, and checks the reach too.
    pub fn new(actor: ActorId, intent: Intent, thing: &Thing) -> Self {
        Self { actor, intent, thing: Some(thing.id()), position: thing.position() }
    }

    /// Makes the attempt to build at a place.
    pub fn to_build(actor: ActorId, position: Vec3) -> Self {
        Self { actor, intent: Intent::Build, thing: None, position }
    }
}

/// Attempt: a creature or a vehicle is about to appear by itself, or a player to respawn away from the map's spawns.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Appearing {
    /// Where its feet would be.
    pub position: Vec3,
    /// The player. There is none for a creature or a vehicle.
    pub player: Option<ActorId>,
}

impl Appearing {
    /// Makes the attempt for one body.
    pub fn new(position: Vec3, player: Option<ActorId>) -> Self {
        Self { position, player }
    }
}

/// Attempt: a swing is about to land on a [thing that can be hit](crate::Setup::swing_target), or a vehicle is about to
/// take damage of any sort. Once it has, this is an event too.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ThingHit {
    /// The thing.
    pub thing: ThingId,
    /// The player who swung, fired or drove.
    pub attacker: ActorId,
    /// The kind of item that it was dealt with. There is none for a fist, a foot or a crash.
    pub weapon: Option<Name>,
    /// Points of Health, for a thing that has any.
    pub damage: f64,
    /// An id for what did the damage, such as `melee`, `gun` or `crash`.
    pub cause: &'static str,
}

impl ThingHit {
    /// Makes the attempt for one swing.
    pub fn new(thing: ThingId, attacker: ActorId, weapon: Option<Name>) -> Self {
        Self { thing, attacker, weapon, damage: 0.0, cause: "melee" }
    }

    /// Says how much damage it does, and what did that.
    pub fn dealing(self, damage: f64, cause: &'static str) -> Self {
        Self { damage, cause, ..self }
    }
}

/// Attempt: a piece of a structure is about to take damage. Reviewers may scale it. Once it has passed, this is an event
/// too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PieceHit {
    #[doc(hidden)]
    #[serde(skip)]
    pub piece: PieceId,
    /// Where the piece stands.
    pub position: Vec3,
    /// The player who built it.
    pub owner: ActorId,
    /// The player who dealt the hit.
    pub attacker: Option<ActorId>,
    /// The creature that dealt it.
    pub creature: Option<CreatureId>,
    /// Points of Health, before the piece's grade takes its share.
    pub damage: f64,
    /// An id for what did the damage, such as `gun` or `charge`.
    pub cause: Cow<'static, str>,
    /// The kind of item that it was dealt with.
    pub weapon: Option<Name>,
}

impl PieceHit {
    /// Makes a hit that nobody dealt. The world fills in where the piece is, and whose.
    #[doc(hidden)]
    pub fn new(piece: PieceId, damage: f64, cause: impl Into<Cow<'static, str>>) -> Self {
        let cause = cause.into();
        Self {
            piece,
            position: Vec3::ZERO,
            owner: ActorId(0),
            attacker: None,
            creature: None,
            damage,
            cause,
            weapon: None,
        }
    }
}

/// The geometry has changed: a piece has come or gone, or a door has moved.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reshaped {
    /// The middle of the change.
    pub center: Vec3,
    /// Nothing has changed further from there than this, on the ground plan.
    pub radius_m: f32,
}

/// The time has come for which a thing was [scheduled](crate::Things::schedule).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Due {
    /// The thing. An earlier listener may have removed it.
    pub thing: ThingId,
}

/// A thing has been [given an owner](crate::World::set_owner).
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Owned {
    /// The thing.
    pub thing: ThingId,
    /// Whose it is.
    pub player: ActorId,
}
