//! Reaching, occupying and placing things.

use crate::{ActorId, Refusal, Thing, ThingId, Vec3, World};

/// A thing is seen at this height above its base, so that the floor under it hides nothing.
const SIGHT_HEIGHT_M: f32 = 0.3;

impl World {
    /// The thing, if it is within `reach_m` of the body and nothing is between it and the eye.
    pub fn reach(&self, actor: ActorId, thing: ThingId, reach_m: f32) -> Result<&Thing, Refusal> {
        let motion = self.actors[actor].motion();
        // One that is gone and one that is far away look alike, so that ids cannot be probed.
        let near = self.things.get(thing).filter(|thing| thing.position.distance(motion.position) <= reach_m);
        let thing = near.ok_or("out_of_reach")?;
        let seen = self.map.geometry.in_sight(motion.eye(), thing.position + Vec3::Y * SIGHT_HEIGHT_M);
        seen.then_some(thing).ok_or("out_of_sight".into())
    }

    /// Whose activity occupies a thing. It is derived, so a thing is never left occupied by nobody.
    pub fn occupant(&self, thing: ThingId) -> Option<ActorId> {
        self.actors
            .present()
            .find(|id| self.actors[*id].activity().is_some_and(|doing| doing.thing() == Some(thing)))
    }

    /// The point on the floor `distance_m` ahead of a body, unless a wall or the map's edge is in the way.
    pub fn ahead(&self, actor: ActorId, distance_m: f32) -> Option<Vec3> {
        let (actor, geometry) = (&self.actors[actor], &self.map.geometry);
        let point = actor.position() + actor.controls().input.heading() * distance_m;
        let floor = point.with_y(geometry.floor_at(point));
        (geometry.contains(floor)
            && geometry.in_sight(actor.motion().eye(), floor + Vec3::Y * SIGHT_HEIGHT_M))
        .then_some(floor)
    }

    /// Makes a thing at each of the map's sites whose kind a module declared.
    pub(crate) fn furnish(&mut self) {
        for site in self.map.sites.iter().filter(|site| self.hooks.thing_kinds.contains_key(&site.kind)) {
            self.things.spawn(&site.kind, site.position, site.yaw_degrees);
        }
    }
}
