//! Telling each client what it may know.
//!
//! Public state is quantised once a frame onto the [`Board`]. A client's [`view`] of others reads
//! only the board, and its [`owner`] state reads only its own actor: neither can leak the other.

mod board;
mod budget;
mod creatures;
mod entity_table;
mod hiding;
mod interest;
mod items;
mod nearby_events;
mod owner;
mod player_state;
mod records;
mod structures;
mod tracked;
mod variety;
mod vehicles;
mod view;
mod wire_slots;

pub(crate) use board::{Board, state_of};
pub(crate) use creatures::creature_state;
pub(crate) use hiding::{ALWAYS_SHOWN_M, Reshape};
pub(crate) use items::catalogue;
use lambeer_wire::messages::{Entities, Events, Snapshot};
use lambeer_wire::{Acks, Core, MAX_DATAGRAM_BYTES};
pub(crate) use nearby_events::Happening;
use nearby_events::Source;
pub(crate) use player_state::PlayerReport;

use crate::world::Drawn;
use crate::{Actor, EntityId, World};

/// What an [`Entities`] message adds to its records.
const ENTITIES_OVERHEAD_BYTES: usize = 12;

/// Buffers that every client's turn reuses.
#[derive(Default)]
pub(crate) struct SnapshotBuffers {
    pub(crate) datagram: Vec<u8>,
    pub(crate) reliable: Vec<u8>,
    state: Vec<u8>,
    entities: Entities,
    events: Events,
    view: view::ViewBuffers,
    allowance: hiding::Allowance,
}

impl SnapshotBuffers {
    /// The most overload that makes a difference.
    pub(crate) const MAX_OVERLOAD: u8 = 3;

    pub(crate) fn set_overload(&mut self, overload: u8) {
        self.view.overload = overload.min(Self::MAX_OVERLOAD);
        self.allowance.overload = self.view.overload;
    }
}

/// What one client has been told.
pub(crate) struct Viewer {
    owner: owner::Owner,
    view: view::View,
    eye: hiding::Eye,
    budget: budget::Budget,
    structures: structures::StructureView,
    /// Of its own body, which keeps it while it is in the world.
    slot: Option<u32>,
}

impl Viewer {
    pub(crate) fn new(usual_bytes: usize, knows_structures: bool) -> Self {
        Self {
            owner: owner::Owner::default(),
            view: view::View::default(),
            eye: hiding::Eye::default(),
            budget: budget::Budget::new(usual_bytes),
            structures: structures::StructureView::new(knows_structures),
            slot: None,
        }
    }

    /// Returns which records the client has of the bodies that it may be aiming at, where it lacks any.
    pub(crate) fn drawn_with_gaps(&self, world: &World, actor: &Actor, acks: &Acks) -> Vec<Drawn> {
        let board = world.board.as_ref().expect("it has been published");
        self.view.drawn_with_gaps(board, &self.observer(world, actor, acks))
    }

    fn observer<'a>(&self, world: &World, actor: &Actor, acks: &'a Acks) -> view::Observer<'a> {
        view::Observer {
            actor: actor.id(),
            slot: self.slot,
            position: actor.position(),
            viewpoint: world.viewpoint_of(actor).map(crate::Thing::position),
            heading: actor.controls().input.heading(),
            frame: world.clock.frame(),
            acks,
        }
    }

    /// Leaves this frame's datagram, and anything for the reliable stream, in `buffers`.
    pub(crate) fn write(
        &mut self,
        world: &World,
        actor: &Actor,
        header: Snapshot,
        acks: &Acks,
        buffers: &mut SnapshotBuffers,
    ) {
        let SnapshotBuffers { datagram, reliable, state, entities, events, view, allowance } = buffers;
        let board = world.board.as_ref().expect("it has been published");
        datagram.clear();
        reliable.clear();
        header.write(datagram);
        let is_led = self.structures.write(world, &board.structures, actor, reliable);
        self.owner.write_datagram(world, actor, is_led, acks, datagram);
        self.owner.write_reliable(world, actor, state, reliable);

        self.slot = self.slot.or_else(|| board.actors.slot_of(EntityId::Actor(actor.id().0)));
        let observer = self.observer(world, actor, acks);
        let lookout = board.hiding.as_ref().and_then(|hiding| {
            hiding::Lookout::new(world, (hiding, &board.actors), &observer, &mut self.eye, allowance)
        });
        self.view.update(board, &observer, lookout, view);
        let shows = |source| match source {
            _ if board.hiding.is_none() => true,
            Source::Body(holds, slot) => self.view.shows(board, &observer, holds, slot),
            Source::Place(place) => {
                place.distance(actor.position()) <= ALWAYS_SHOWN_M
                    || world.map().geometry.in_sight(actor.motion().eye(), place)
            }
        };
        board.nearby_events.write(&observer, shows, events);
        if !events.records.is_empty() {
            events.write(datagram);
        }
        let budget = self.budget.bytes(header.frame, world.clock.tick_rate(), acks);
        let left_of = |bytes: usize| bytes.saturating_sub(datagram.len() + ENTITIES_OVERHEAD_BYTES);
        let room = view::Room {
            usual: left_of(budget),
            with_creatures: left_of(self.budget.with_creatures(budget)),
            most: left_of(MAX_DATAGRAM_BYTES),
        };
        self.view.write(board, &observer, room, view, entities);
        if !entities.records.is_empty() {
            entities.write(datagram);
        }
        self.budget.spend(datagram.len());
    }
}
