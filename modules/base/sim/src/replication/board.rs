//! The public state of the world, quantised once a frame for every client to share.

use lambeer_wire::entities::{MAX_EXTENSION_BYTES, Pose, State};

use super::shelf::{Policy, Shelf};
use crate::hooks::Describe;
use crate::{ActorId, EntityId, Input, Place, Thing, World};

/// Actors have the slots below this, and things those from it on.
const FIRST_THING_SLOT: u16 = 8192;

/// Things are small, so they are seen from nearer than bodies are.
const THING_RANGE_M: f32 = 60.0;

pub(crate) struct Board {
    pub(super) actors: Shelf,
    pub(super) things: Shelf,
    extension: Vec<u8>,
}

impl Board {
    pub(crate) fn new(map_size_m: f32, view_distance_m: f32) -> Self {
        let actors = Policy {
            slots: 0..FIRST_THING_SLOT,
            range_m: view_distance_m,
            max_in_view: 128,
            weight: 1.0,
            keeps_history: true,
        };
        let things = Policy {
            slots: FIRST_THING_SLOT..u16::MAX,
            range_m: THING_RANGE_M.min(view_distance_m),
            max_in_view: 256,
            weight: 0.3,
            keeps_history: false,
        };
        Self {
            actors: Shelf::new(actors, map_size_m),
            things: Shelf::new(things, map_size_m),
            extension: Vec::new(),
        }
    }

    pub(crate) fn publish(&mut self, world: &mut World) {
        let touched = world.things.take_unpublished();
        let (world, frame) = (&*world, world.clock.frame());
        self.actors.arrivals.clear();
        self.things.arrivals.clear();

        let is_away =
            |id: &EntityId| matches!(id, EntityId::Actor(id) if !world.actors.is_present(ActorId(*id)));
        for id in self.actors.ids().filter(is_away).collect::<Vec<_>>() {
            self.actors.remove(id);
        }
        for actor in world.actors.present().map(|id| &world.actors[id]) {
            let Input { yaw, pitch, .. } = actor.intent();
            let pose = Pose::new(actor.motion(), actor.stride().gait, actor.is_alive(), actor.warps());
            describe(&world.hooks.actor_state, world, actor, &mut self.extension);
            let state = State::new(actor.position(), yaw, pitch, pose);
            self.actors.put(EntityId::Actor(actor.id().0), actor.position(), state, &self.extension, frame);
        }
        for id in touched {
            let is_seen = |thing: &&Thing| {
                let kind = world.hooks.thing_kinds.get(thing.kind());
                kind.is_some_and(|kind| !kind.is_heap || !world.items.at(Place::Thing(id)).is_empty())
            };
            let Some(thing) = world.things.get(id).filter(is_seen) else {
                self.things.remove(EntityId::Thing(id.0));
                continue;
            };
            let mut facing = Input::default();
            facing.set_look(thing.yaw_degrees, 0.0);
            describe(&world.hooks.thing_state, world, thing, &mut self.extension);
            let state = State::new(thing.position(), facing.yaw, 0, Pose::default());
            self.things.put(EntityId::Thing(id.0), thing.position(), state, &self.extension, frame);
        }
    }
}

/// Writes an extension block. A message that would take it over the limit is left out.
fn describe<T>(states: &[Describe<T>], world: &World, subject: &T, out: &mut Vec<u8>) {
    out.clear();
    for describe in states {
        let before = out.len();
        describe(world, subject, out);
        if out.len() > MAX_EXTENSION_BYTES {
            out.truncate(before);
        }
    }
}
