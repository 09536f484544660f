//! The public state of the world, quantised once a frame for every client to share.

use lambeer_wire::entities::{MAX_EXTENSION_BYTES, Pose, State};

use super::news::News;
use super::shelf::{Policy, Shelf};
use crate::hooks::Describe;
use crate::{Actor, ActorId, EntityId, Input, Place, Placement, Thing, World};

/// Actors have the slots below this, and things those from it on.
const FIRST_THING_SLOT: u16 = 8192;

/// Things are small, so they are seen from nearer than bodies are.
const THING_RANGE_M: f32 = 60.0;

pub(crate) struct Board {
    pub(super) actors: Shelf,
    pub(super) things: Shelf,
    pub(crate) news: News,
    frame: u32,
    extension: Vec<u8>,
}

impl Board {
    pub(crate) fn new(map_size_m: f32, view_distance_m: f32) -> Self {
        let actors = Policy {
            slots: 0..FIRST_THING_SLOT,
            range_m: view_distance_m,
            max_in_view: 128,
            refresh_frames: 8,
            weight: 1.0,
            keeps_history: true,
        };
        let things = Policy {
            slots: FIRST_THING_SLOT..u16::MAX,
            range_m: THING_RANGE_M.min(view_distance_m),
            max_in_view: 128,
            refresh_frames: 256,
            weight: 0.3,
            keeps_history: false,
        };
        Self {
            actors: Shelf::new(actors, map_size_m),
            things: Shelf::new(things, map_size_m),
            news: News::default(),
            frame: 0,
            extension: Vec::new(),
        }
    }

    /// The frame that was last published.
    pub(crate) fn frame(&self) -> u32 {
        self.frame
    }

    /// Where clients draw an actor at a fractional frame before that one.
    pub(crate) fn placement_at(&self, id: EntityId, frame: f64) -> Option<Placement> {
        let (actor, before) = (self.actors.find(id)?, frame as u32);
        Some(
            actor
                .state_at(before, self.frame)?
                .toward(actor.state_at(before + 1, self.frame)?, frame.fract() as f32),
        )
    }

    fn publish(&mut self, world: &mut World) {
        let touched = world.things.take_unpublished();
        let (world, frame) = (&*world, world.clock.frame());
        self.frame = frame;
        self.news.publish(frame);
        self.actors.arrivals.clear();
        self.things.arrivals.clear();

        let is_away =
            |id: &EntityId| matches!(id, EntityId::Actor(id) if !world.actors.is_present(ActorId(*id)));
        for id in self.actors.ids().filter(is_away).collect::<Vec<_>>() {
            self.actors.remove(id);
        }
        for actor in world.actors.present().map(|id| &world.actors[id]) {
            describe(&world.hooks.actor_state, world, actor, &mut self.extension);

            self.actors.put(
                EntityId::Actor(actor.id().0),
                actor.position(),
                state_of(actor),
                &self.extension,
                frame,
            );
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

impl World {
    /// Puts this frame's public state on the board.
    pub(crate) fn publish(&mut self) {
        let mut board = self.board.take().expect("it is put back below");
        board.publish(self);
        self.board = Some(board);
    }
}

/// An actor's public state.
pub(crate) fn state_of(actor: &Actor) -> State {
    let Input { yaw, pitch, .. } = actor.intent();
    State::new(
        actor.position(),
        yaw,
        pitch,
        Pose::new(actor.motion(), actor.stride().gait, actor.is_alive(), actor.warps()),
    )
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
