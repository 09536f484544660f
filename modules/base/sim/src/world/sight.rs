//! The one answer to whether a player can be seen from somewhere.

use crate::motion::{BodyPart, Hitboxes};
use crate::{Actor, Vec3, World};

impl World {
    /// Returns whether a player's head or torso shows from `eye`, with no ground or solid in the way. How far one can
    /// see, and which way one faces, are the caller's business.
    pub fn can_see(&self, eye: Vec3, player: &Actor) -> bool {
        let motion = player.motion();
        // A prone player's real torso may lie through a thin wall, so this is the point as high on their own axis.
        let torso = Hitboxes::new(motion.position, 0.0, motion.stance).center(BodyPart::Torso);
        [motion.eye(), motion.position.with_y(torso.y)]
            .into_iter()
            .any(|point| self.map.geometry.in_sight(eye, point))
    }
}
