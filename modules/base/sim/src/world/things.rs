//! Reaching, occupying and placing things.

use lambeer_wire::descriptions::ThingDescription;

use crate::events::{Access, Due, Intent, ThingHit};
use crate::host::prelude::*;
use crate::motion::{Sight, Vec3Swizzles};
use crate::{Actor, ActorId, Footing, Holder, Place, Refusal, Stance, Thing, ThingId, Vec3, World};

impl World {
    /// Returns the thing, if it is within `reach_m` of the body and nothing is between it and the eye.
    pub fn reach(&self, actor: &Actor, thing: ThingId, reach_m: f32) -> Result<&Thing, Refusal> {
        let motion = actor.motion();
        // One that is gone and one that is far away look alike, so that ids cannot be probed.
        let near = self.things.get(thing).filter(|thing| !thing.is_hidden());
        let thing = near
            .filter(|thing| thing.position().distance(motion.position) <= reach_m)
            .ok_or("out_of_reach")?;
        let geometry = &self.map.geometry;
        let point = thing.position() + Vec3::Y * ThingDescription::SIGHT_HEIGHT_M;
        // A door is inside its own piece. Anything else that is inside one must not be reached from both sides of it.
        let seen = match self.hooks.footing_of(thing.kind()) == Footing::Fixture {
            true => geometry.shows(motion.eye(), point),
            false => geometry.in_sight(motion.eye(), point),
        };
        seen.then_some(thing).ok_or("out_of_sight".into())
    }

    /// Returns whose activity occupies a thing. It is derived, so a thing is never left occupied by nobody.
    pub fn occupant(&self, thing: ThingId) -> Option<ActorId> {
        self.actors
            .present()
            .find(|id| self.actors[*id].activity().is_some_and(|doing| doing.thing() == Some(thing)))
    }

    /// Returns the point on the floor `distance_m` ahead of a body, unless a wall or the map's edge is in the way.
    pub fn ahead(&self, actor: ActorId, distance_m: f32) -> Option<Vec3> {
        self.beside(actor, self.actors[actor].controls().input.heading() * distance_m)
    }

    /// Works as [`World::ahead`] does, in any direction.
    pub fn beside(&self, actor: ActorId, offset: Vec3) -> Option<Vec3> {
        let actor = &self.actors[actor];
        let geometry = &self.map.geometry;
        let point = actor.position() + offset;
        let floor = point.with_y(geometry.floor_at(point));
        (geometry.contains(floor)
            && geometry.in_sight(actor.motion().eye(), floor + Vec3::Y * ThingDescription::SIGHT_HEIGHT_M))
        .then_some(floor)
    }

    /// Returns the nearest place to `feet` where a body has room to stand, with nothing between the two.
    ///
    /// A body that is put where it has no room is pushed out, and that could be through a wall. So put it here instead.
    pub fn room_near(&self, feet: Vec3) -> Option<Vec3> {
        const STEP_M: f32 = 0.35;
        const KNEE: Vec3 = Vec3::new(0.0, 0.3, 0.0);
        let geometry = &self.map.geometry;
        let around =
            (0..9).filter_map(|at| Vec3::new((at % 3 - 1) as f32, 0.0, (at / 3 - 1) as f32).try_normalize());
        let rings = (1..=3).flat_map(|ring| around.clone().map(move |way| feet + way * STEP_M * ring as f32));
        let mut floors = [feet].into_iter().chain(rings).map(|at| at.with_y(geometry.floor_at(at)));
        floors.find(|at| geometry.fits(*at, Stance::Standing) && geometry.in_sight(feet + KNEE, *at + KNEE))
    }

    /// Makes a thing.
    pub fn spawn(&mut self, kind: &str, position: Vec3, yaw_degrees: f32) -> ThingId {
        self.things.spawn(kind, position, yaw_degrees, self.clock.now())
    }

    /// Returns whether a running module gives meaning to a kind of thing.
    pub fn has_thing_kind(&self, kind: &str) -> bool {
        self.hooks.thing_kinds.contains_key(kind)
    }

    /// Removes a thing, and destroys whatever is in it.
    pub fn remove_thing(&mut self, thing: ThingId, cause: &str) {
        while let Some(occupant) = self.occupant(thing) {
            self.end_activity(occupant, "removed");
        }
        let contents = self.items.outermost(Holder::Thing(thing));
        let emptied = self.transact(cause, |items| {
            contents.iter().try_for_each(|id| items.destroy(*id, items[*id].count()))
        });
        emptied.expect("destroying adds nothing that could be refused");
        self.things.remove(thing);
    }

    /// Removes a thing, and leaves whatever was in it on the ground.
    pub fn spill_and_remove(&mut self, thing: ThingId) {
        self.spill(thing);
        self.remove_thing(thing, "spill");
    }

    /// Leaves whatever is in a thing on the ground, and returns how many stacks that was.
    pub fn spill(&mut self, thing: ThingId) -> usize {
        let contents = self.items.outermost(Holder::Thing(thing));
        for &item in &contents {
            let position = self.things[thing].position();
            let spilt = self
                .on_ground(position, "spill", |items, ground| items.put(item, items[item].count(), ground));
            spilt.expect("anything may lie on the ground");
        }
        contents.len()
    }

    /// Returns the thing, if the body can use it from where it is.
    pub fn reach_to_use(&self, actor: ActorId, thing: ThingId) -> Result<&Thing, Refusal> {
        let kind = self.things.get(thing).and_then(|thing| self.hooks.thing_kinds.get(thing.kind()));
        self.reach(&self.actors[actor], thing, kind.ok_or("out_of_reach")?.reach_m)
    }

    /// Returns the thing, if the body can reach it and no module refuses it the [`Access`].
    pub fn access(&self, actor: ActorId, thing: ThingId, intent: Intent) -> Result<&Thing, Refusal> {
        let reached = self.reach_to_use(actor, thing)?;
        self.attempt(&mut Access::new(actor, intent, reached))?;
        Ok(reached)
    }

    /// Returns the container whose contents a body is shown: the one that it opened, while it has access to that.
    pub fn looting(&self, actor: &Actor) -> Option<ThingId> {
        actor
            .opened()
            .filter(|thing| actor.is_alive() && self.access(actor.id(), *thing, Intent::Open).is_ok())
    }

    /// Returns how many more stacks a player may put into a thing, if it is a [container](crate::Setup::container).
    pub fn room_in(&self, thing: ThingId) -> Option<usize> {
        let stacks = self.hooks.containers.get(self.things.get(thing)?.kind())?;
        Some(stacks.saturating_sub(self.items.at(Place::Thing(thing)).len()))
    }

    /// Returns the nearest [thing that a swing can hit](crate::Setup::swing_target) along a line from an eye, and how far
    /// away it is. Only the line's heading counts, so a low rock is hit without looking down.
    pub fn swing_target(&self, line: Sight, reach_m: f32) -> Option<(ThingId, f32)> {
        const MAX_RISE_M: f32 = 3.0;
        let heading = line.direction.xz().try_normalize()?;
        let of_each_kind = self.hooks.swing_targets.iter().flat_map(|kind| {
            let radius_m =
                self.hooks.descriptions.things.get(kind).map_or(0.0, |described| described.size_m[0] / 2.0);
            self.things.near(kind, line.origin, reach_m + radius_m + MAX_RISE_M).filter_map(move |thing| {
                let offset = (thing.position() - line.origin).xz();
                let distance_m = (offset.length() - radius_m).max(0.0);
                let is_ahead = offset.dot(heading) > 0.0 && offset.perp_dot(heading).abs() <= radius_m;
                let base = thing.position() + Vec3::Y * ThingDescription::SIGHT_HEIGHT_M;
                (is_ahead && distance_m <= reach_m && self.map.geometry.in_sight(line.origin, base))
                    .then_some((thing.id(), distance_m))
            })
        });
        of_each_kind.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Has a hit on a thing reviewed, and then announces it. The module that runs the thing decides what it does.
    #[doc(hidden)]
    pub fn hit_thing(&mut self, mut hit: ThingHit) -> Result<(), Refusal> {
        hit.damage *= self.damage_given(Some(hit.attacker), false);
        self.attempt(&mut hit).map(|()| self.emit(hit))
    }

    /// Tells of the things whose time has come. One whose module is disabled stays due until a later run.
    pub(super) fn announce_due_things(&mut self) {
        /// Any more wait for the next tick.
        const MAX_PER_TICK: usize = 32;
        for _ in 0..MAX_PER_TICK {
            let Some(thing) = self.things.pop_due(self.clock.now()) else { return };
            if self.has_thing_kind(self.things[thing].kind()) {
                self.things.schedule(thing, None);
                self.emit(Due { thing });
                self.deliver_events();
            }
        }
    }
}
