//! The one answer to whether a player can be seen from somewhere, or reached.

use crate::motion::{BodyPart, Hitboxes};
use crate::{Actor, ActorId, Refusal, Vec3, World};

impl World {
    /// Returns another player's body, if it is alive, within `reach_m` and in sight.
    pub fn reach_body(&self, actor: ActorId, other: ActorId, reach_m: f32) -> Result<&Actor, Refusal> {
        let motion = self.actors[actor].motion();
        let present = self.actors.get(other).filter(|_| other != actor && self.actors.is_present(other));
        // One that is hidden and one that is far away look alike, so that ids cannot be probed.
        let is_in_reach = |body: &&Actor| {
            body.is_alive()
                && body.position().distance(motion.position) <= reach_m
                && self.can_see(motion.eye(), body)
        };
        present.filter(is_in_reach).ok_or("out_of_reach".into())
    }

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
