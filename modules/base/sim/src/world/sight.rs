//! The one answer to whether a player can be seen from somewhere.

use crate::motion::{BodyPart, Hitboxes};
use crate::{Actor, Vec3, World};

impl World {
    /// Returns whether a player's head or torso shows from `eye`, with no ground or solid in the way. How far one can
    /// see, and which way one faces, are the caller's business.
    pub fn can_see(&self, eye: Vec3, player: &Actor) -> bool {
        let motion = player.motion();
        let torso = || {
            Hitboxes::new(motion.position, player.intent().yaw_degrees(), motion.stance)
                .center(BodyPart::Torso)
        };
        self.map.geometry.in_sight(eye, motion.eye()) || self.map.geometry.in_sight(eye, torso())
    }
}
