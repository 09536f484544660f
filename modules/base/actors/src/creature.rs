//! One body that has no player.

use std::fmt;

use lambeer_motion::{Gait, Motion, Vec2, Vec3};
use lambeer_wire::entities::{Doing, EntityId};
use serde::{Deserialize, Serialize};

use crate::{Attachments, Effects, Scratch, SpeciesId};

/// A creature's id. Clients know it as a body's, and no player's is as high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CreatureId(pub u32);

impl CreatureId {
    /// The first id that a world hands out.
    pub(crate) const FIRST: Self = Self(EntityId::FIRST_CREATURE);
}

impl fmt::Display for CreatureId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A zombie, an animal or the like. It has Health, and none of the other stats.
#[derive(Debug)]
#[non_exhaustive]
pub struct Creature {
    pub(crate) id: CreatureId,
    pub(crate) species: SpeciesId,
    pub(crate) health: f64,
    pub(crate) motion: Motion,
    pub(crate) gait: Option<Gait>,
    pub(crate) is_awake: bool,
    /// The unit vector on the ground plan that it faces along.
    pub facing: Vec2,
    /// How it wants to move over the ground, in metres a second. It keeps this until it is changed.
    pub steering: Vec2,
    /// What others see it doing.
    pub doing: Doing,
    /// The status effects that it is under.
    pub effects: Effects,
    /// Whatever modules keep on it, which is saved if its species is.
    pub data: Attachments,
    /// Modules' data that is not saved.
    pub scratch: Scratch,
}

impl Creature {
    /// Returns its id.
    pub fn id(&self) -> CreatureId {
        self.id
    }

    /// Returns its species.
    pub fn species(&self) -> SpeciesId {
        self.species
    }

    /// Returns its Health. At 0 it dies, at the end of the tick.
    pub fn health(&self) -> f64 {
        self.health
    }

    /// Returns where its feet are.
    pub fn position(&self) -> Vec3 {
        self.motion.position
    }

    /// Returns its position and its velocity.
    pub fn motion(&self) -> &Motion {
        &self.motion
    }

    /// Returns the gait that its last step looked like, unless it stood still.
    pub fn gait(&self) -> Option<Gait> {
        self.gait
    }

    /// Returns which way it faces, in degrees.
    pub fn yaw_degrees(&self) -> f32 {
        libm::atan2f(-self.facing.x, -self.facing.y).to_degrees()
    }

    /// Returns whether it takes part in the tick. A dormant one is not moved, seen or hit.
    pub fn is_awake(&self) -> bool {
        self.is_awake
    }

    /// Records a movement step of a creature that is awake.
    pub fn stepped(&mut self, motion: Motion, gait: Option<Gait>) {
        if self.is_awake {
            self.motion = motion;
            self.gait = gait;
        }
    }
}

/// What is saved of a creature whose species asks for that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedCreature {
    pub(crate) id: CreatureId,
    pub(crate) species: String,
    pub(crate) health: f64,
    pub(crate) position: Vec3,
    pub(crate) facing: Vec2,
    pub(crate) effects: Effects,
    pub(crate) data: Attachments,
}
