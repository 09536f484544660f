//! The public state of the world, quantised once a frame for every client to share.

use lambeer_actors::Table;
use lambeer_wire::entities::{MAX_EXTENSION_BYTES, Pose, State};

use super::creatures::Extensions;
use super::entity_table::{EntityTable, Holds, Policy};
use super::hiding::Hiding;
use super::nearby_events::NearbyEvents;
use super::structures::StructureNews;
use super::variety::Class;
use super::vehicles::Unsettled;
use super::wire_slots;
use crate::hooks::Describe;
use crate::host::prelude::*;
use crate::motion::Geometry;
use crate::{Actor, ActorId, EntityId, Gait, Holder, Input, Place, Thing, World};

/// Things are small, so they are seen from nearer than bodies are.
const THING_RANGE_M: f32 = 60.0;

/// Creatures are seen from this far, so that they wake before they come into view.
const CREATURE_RANGE_M: f32 = 130.0;

/// A body that is not marked as changed is described once in this many frames.
const DESCRIBE_EVERY: u32 = 8;

pub(crate) struct Board {
    pub(crate) actors: EntityTable,
    pub(crate) creatures: EntityTable,
    pub(super) things: EntityTable,
    pub(crate) vehicles: EntityTable,
    pub(crate) nearby_events: NearbyEvents,
    pub(crate) structures: StructureNews,
    /// None if every client is told of all that is in its range.
    pub(crate) hiding: Option<Hiding>,
    frame: u32,
    /// The revisions of each body and its items when it was last described, in the order of their ids.
    described: Table<ActorId, (u32, u64)>,
    creature_extensions: Extensions,
    unsettled_vehicles: Unsettled,
    extension: Vec<u8>,
}

/// All that choosing a client's records may read. It has no way to the world, so threads can share it, and it cannot leak
/// anything private.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    /// In the order of [`Holds`].
    pub(super) tables: [&'a EntityTable; 4],
    pub(super) events: &'a NearbyEvents,
    pub(super) hiding: Option<&'a Hiding>,
    pub(super) geometry: &'a Geometry,
    pub(super) tick_rate: u32,
    /// How far the server is overloaded; 0 for not at all.
    pub(super) overload: u8,
}

impl Board {
    pub(crate) fn new(map_size_m: f32, view_distance_m: f32, hides: bool) -> Self {
        let actors = Policy {
            slots: wire_slots::FOR_THINGS.start.into(),
            holds: Holds::Players,
            range_m: view_distance_m,
            max_in_view: 128,
            refresh_frames: 16,
            jump_m: 10.0,
            incumbency: 0.75,
            weight: 1.0,
        };
        let creatures = Policy {
            slots: wire_slots::FOR_CREATURES.len() as u32,
            holds: Holds::Creatures,
            range_m: CREATURE_RANGE_M.min(view_distance_m),
            // A horde is dense, and one that is left out of the view must not come to stand in front of those in it.
            incumbency: 0.95,
            refresh_frames: 8,
            ..actors
        };
        let vehicles =
            Policy { slots: wire_slots::FOR_VEHICLES.len() as u32, holds: Holds::Vehicles, ..actors };
        let things = Policy {
            slots: u32::MAX,
            holds: Holds::Things,
            range_m: THING_RANGE_M.min(view_distance_m),
            max_in_view: 128,
            refresh_frames: 256,
            jump_m: 0.0,
            incumbency: 0.75,
            weight: 0.3,
        };
        Self {
            actors: EntityTable::new(actors, map_size_m),
            creatures: EntityTable::new(creatures, map_size_m),
            things: EntityTable::new(things, map_size_m),
            vehicles: EntityTable::new(vehicles, map_size_m),
            nearby_events: NearbyEvents::default(),
            structures: StructureNews::new(view_distance_m),
            hiding: hides.then(Hiding::default),
            frame: 0,
            described: Table::default(),
            creature_extensions: Extensions::default(),
            unsettled_vehicles: Unsettled::default(),
            extension: Vec::new(),
        }
    }

    /// Returns the frame that was last published.
    pub(crate) fn frame(&self) -> u32 {
        self.frame
    }

    pub(super) fn tables(&self) -> [&EntityTable; 4] {
        [&self.actors, &self.things, &self.creatures, &self.vehicles]
    }

    fn publish(&mut self, world: &mut World) {
        let touched = world.things.take_unpublished();
        let driven = world.things.take_driven();
        let vanished = world.creatures.take_vanished();
        self.structures.publish(world);
        let world = &*world;
        let frame = world.clock.frame();
        self.frame = frame;
        self.actors.begin(frame);
        self.things.begin(frame);
        self.creatures.begin(frame);
        self.vehicles.begin(frame);
        super::creatures::publish(world, &vanished, &mut self.creatures, &mut self.creature_extensions);

        if !self.described.keys().copied().eq(world.actors.present()) {
            for (id, _) in self.described.extract_if(.., |id, _| !world.actors.is_present(*id)) {
                self.actors.remove(EntityId::Actor(id.0));
            }
            self.described.sort_unstable_keys();
        }
        for actor in world.actors.present().map(|id| &world.actors[id]) {
            let id = actor.id();
            let revision = (actor.revision(), world.items.revision(Holder::Actor(actor.id())));
            let is_turn = frame.wrapping_add(id.0).is_multiple_of(DESCRIBE_EVERY);
            let is_due = (self.described.insert(id, revision) != Some(revision)) | is_turn;
            if is_due {
                describe(&world.hooks.actor_state, world, actor, &mut self.extension);
            }
            let entity = EntityId::Actor(id.0);
            self.actors.put(entity, actor.position(), state_of(actor), is_due.then_some(&self.extension));
            if let Some(hiding) = self.hiding.as_mut().filter(|_| is_due)
                && let Some(slot) = self.actors.slot_of(entity)
            {
                hiding.note_team(slot, world.team_of(id));
            }
        }

        for id in touched {
            let is_seen = |thing: &&Thing| {
                let kind = world.hooks.thing_kinds.get(thing.kind());
                !thing.is_hidden()
                    && kind.is_some_and(|kind| !kind.is_heap || !world.items.at(Place::Thing(id)).is_empty())
            };
            let Some(thing) = world.things.get(id).filter(is_seen) else {
                self.things.remove(EntityId::Thing(id.0));
                self.vehicles.remove(EntityId::Thing(id.0));
                continue;
            };
            describe(&world.hooks.thing_state, world, thing, &mut self.extension);
            if world.vehicle_kind(thing).is_some() {
                self.unsettled_vehicles.put(&mut self.vehicles, thing, &self.extension, frame);
                continue;
            }
            let mut facing = Input::default();
            facing.set_look(thing.yaw_degrees, 0.0);
            let state = State::new(thing.position(), facing.yaw, 0, Pose::default());
            self.things.put(EntityId::Thing(id.0), thing.position(), state, Some(&self.extension));
            self.things.set_class(EntityId::Thing(id.0), class_of(world, thing));
        }
        self.unsettled_vehicles.publish(world, &mut self.vehicles, &driven);
        let bodies = [&self.actors, &self.creatures, &self.vehicles];
        self.nearby_events.publish(frame, bodies);
        if let Some(hiding) = &mut self.hiding {
            hiding.publish(world, bodies, &self.things);
        }
    }
}

impl World {
    /// Puts this frame's public state on the board.
    pub(crate) fn publish(&mut self) {
        let mut board = self.board.take().expect("it is put back below");
        board.publish(self);
        self.drawn.clear();
        self.board = Some(board);
    }

    /// Returns what was last published.
    pub(crate) fn scene(&self, overload: u8) -> Scene<'_> {
        let board = self.board.as_ref().expect("it has been published");
        Scene {
            tables: board.tables(),
            events: &board.nearby_events,
            hiding: board.hiding.as_ref(),
            geometry: &self.map().geometry,
            tick_rate: self.clock.tick_rate(),
            overload,
        }
    }
}

/// Returns an actor's public state.
pub(crate) fn state_of(actor: &Actor) -> State {
    let Input { yaw, pitch, .. } = actor.facing();
    // A client carries a body on between its records only if it has a gait, and a rider must keep up with their vehicle.
    let carried = actor.riding().filter(|riding| riding.motion.m_per_s != 0.0).map(|_| Gait::Walk);
    State::new(
        actor.position(),
        yaw,
        pitch,
        Pose::new(actor.motion(), actor.stride().gait.or(carried), actor.is_alive(), actor.warps()),
    )
}

fn class_of(world: &World, thing: &Thing) -> Class {
    let kinds = world.items.kinds();
    let held = world.items.at(Place::Thing(thing.id())).iter().map(|id| world.items[*id].kind());
    let largest = held.max_by_key(|id| kinds.get(*id).map(|kind| (kind.size, kind.grams())));
    Class {
        kind: world.hooks.thing_kinds.get_index_of(thing.kind()).unwrap_or_default() as u16,
        item: largest.map(|id| kinds.number(id).unwrap_or(u16::MAX)),
        size: largest.and_then(|id| kinds.get(id)).map_or(0, |kind| kind.size),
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
