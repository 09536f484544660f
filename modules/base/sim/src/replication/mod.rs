//! Telling each client what it may know.
//!
//! Public state is quantised once a frame onto the [`Board`]. A client's [`view`] of others reads
//! only the board, and its [`owner`] state reads only its own actor: neither can leak the other.

mod batch;
mod board;
mod budget;
mod candidates;
mod creatures;
mod entity_table;
mod hiding;
mod interest;
mod items;
mod nearby_events;
mod observer;
mod owner;
mod player_state;
mod records;
mod segment;
mod structures;
mod tracked;
mod urgency;
mod variety;
mod vehicles;
mod view;
mod wire_slots;

use std::ops::Range;

pub(crate) use batch::SpareBuffers;
pub use batch::{Batch, Outgoing};
pub(crate) use board::{Board, Scene, state_of};
pub(crate) use creatures::creature_state;
pub(crate) use hiding::{ALWAYS_SHOWN_M, Reshape};
pub(crate) use items::catalogue;
use lambeer_prefetch::prefetch;
use lambeer_wire::messages::{Entities, Events, Snapshot};
use lambeer_wire::{Acks, Core, MAX_DATAGRAM_BYTES};
pub(crate) use nearby_events::Happening;
use nearby_events::Source;
use observer::Observer;
pub(crate) use player_state::PlayerReport;
pub(crate) use segment::Segment;

use crate::world::Drawn;
use crate::{Actor, EntityId, World};

/// The most overload that makes a difference.
pub(crate) const MAX_OVERLOAD: u8 = 3;

/// What an [`Entities`] message adds to its records.
const ENTITIES_OVERHEAD_BYTES: usize = 12;

/// Buffers that every client's turn on one thread reuses.
#[derive(Default)]
struct SnapshotBuffers {
    /// Those of one batch, end to end.
    datagrams: Vec<u8>,
    entities: Entities,
    events: Events,
    view: view::ViewBuffers,
}

/// What one client has been told.
pub(crate) struct Viewer {
    owner: owner::Owner,
    structures: structures::StructureView,
    /// Of its own body, which keeps it while it is in the world.
    slot: Option<u32>,
    onlooker: Onlooker,
}

/// The part of a [`Viewer`] that reads only the board, and so can be worked on by any thread.
struct Onlooker {
    view: view::View,
    eye: hiding::Eye,
    budget: budget::Budget,
}

impl Viewer {
    pub(crate) fn new(usual_bytes: usize, knows_structures: bool) -> Self {
        Self {
            owner: owner::Owner::default(),
            structures: structures::StructureView::new(knows_structures),
            slot: None,
            onlooker: Onlooker {
                view: view::View::default(),
                eye: hiding::Eye::default(),
                budget: budget::Budget::new(usual_bytes),
            },
        }
    }

    /// Asks the processor to fetch the parts of it that [`Viewer::begin`] reads.
    pub(crate) fn prefetch(&self) {
        prefetch(&self.owner);
        prefetch(&self.structures);
        prefetch(&self.onlooker.eye);
    }

    /// Asks the processor to fetch what those parts point to, once they have come.
    pub(crate) fn prefetch_linked(&self) {
        self.owner.prefetch();
    }

    /// Returns which records the client has of the bodies that it may be aiming at, where it lacks any.
    pub(crate) fn drawn_with_gaps(&self, world: &World, actor: &Actor, acks: &Acks) -> Vec<Drawn> {
        let board = world.board.as_ref().expect("it has been published");
        self.onlooker.view.drawn_with_gaps(board, &self.observer(world, actor, acks))
    }

    fn observer(&self, world: &World, actor: &Actor, acks: &Acks) -> Observer {
        Observer {
            actor: actor.id(),
            slot: self.slot,
            position: actor.position(),
            eye: actor.motion().eye(),
            viewpoint: world.viewpoint_of(actor).map(crate::Thing::position),
            heading: actor.controls().input.heading(),
            frame: world.clock.frame(),
            acks: *acks,
        }
    }

    /// Appends what must be read from the world: the start of this frame's datagram, and anything for the reliable stream.
    pub(crate) fn begin(
        &mut self,
        world: &World,
        actor: &Actor,
        header: Snapshot,
        acks: &Acks,
        datagram: &mut Vec<u8>,
        reliable: &mut Vec<u8>,
    ) -> Observer {
        let board = world.board.as_ref().expect("it has been published");
        header.write(datagram);
        let is_led = self.structures.write(world, &board.structures, actor, reliable);
        self.owner.write_datagram(world, actor, is_led, acks, datagram);
        self.owner.write_reliable(world, actor, reliable);

        self.slot = self.slot.or_else(|| board.actors.slot_of(EntityId::Actor(actor.id().0)));
        if let Some((hiding, slot)) = board.hiding.as_ref().zip(self.slot) {
            self.onlooker.eye.follow(world, hiding, actor, slot);
        }
        self.observer(world, actor, acks)
    }
}

impl Onlooker {
    /// Adds a datagram to those in `buffers`, and returns its place there. It is `own`, and then what the client is told of
    /// others.
    fn write(
        &mut self,
        scene: &Scene,
        observer: &Observer,
        own: &[u8],
        allowance: &mut hiding::Allowance,
        SnapshotBuffers { datagrams, entities, events, view }: &mut SnapshotBuffers,
    ) -> Range<usize> {
        let start = datagrams.len();
        datagrams.extend_from_slice(own);
        self.view.update(
            scene,
            observer,
            hiding::Lookout::new(scene, observer, &mut self.eye, allowance),
            view,
        );
        let shows = |source| match source {
            _ if scene.hiding.is_none() => true,
            Source::Body(holds, slot) => self.view.shows(scene, observer, holds, slot),
            Source::Place(place) => {
                place.distance(observer.position) <= ALWAYS_SHOWN_M
                    || scene.geometry.in_sight(observer.eye, place)
            }
        };
        scene.events.write(observer, shows, events);
        if !events.records.is_empty() {
            events.write(datagrams);
        }
        let budget = self.budget.bytes(observer.frame, scene.tick_rate, &observer.acks);
        let left_of = |bytes: usize| bytes.saturating_sub(datagrams.len() - start + ENTITIES_OVERHEAD_BYTES);
        let room = view::Room {
            usual: left_of(budget),
            with_creatures: left_of(self.budget.with_creatures(budget)),
            most: left_of(MAX_DATAGRAM_BYTES),
        };
        self.view.write(scene, observer, room, view, entities);
        if !entities.records.is_empty() {
            entities.write(datagrams);
        }
        self.budget.spend(datagrams.len() - start);
        start..datagrams.len()
    }
}
