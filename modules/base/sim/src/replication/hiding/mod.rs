//! Keeping from each client what it could not see.
//!
//! A body is hidden only when that is proved, by an [`Occluder`](crate::motion::Occluder) or by a closed room. Whatever is
//! not proved, for want of cover or of time, is shown. [`Hiding`] holds what all viewers share, and each viewer's
//! [`Lookout`] gives the verdicts.

mod envelope;
mod eye;
mod hidden;
mod lookout;
mod rooms;

use std::collections::VecDeque;

use envelope::Envelope;
pub(super) use eye::Eye;
pub(super) use hidden::HiddenBodies;
pub(super) use lookout::{Allowance, Cover, Lookout};
use rooms::{Room, RoomCache};

use super::entity_table::EntityTable;
use crate::motion::{Tuning, Vec3Swizzles};
use crate::structures::{Kinds, StructureId};
use crate::{Vec2, Vec3, World};

/// A body this near is never hidden.
pub(crate) const ALWAYS_SHOWN_M: f32 = 10.0;

/// A body is shown this long before it could be seen, on top of its viewer's delay. That covers a few lost snapshots.
const LEAD_S: f32 = 0.15;

/// What was worked out for a body holds until it has moved this far, or further in a vehicle.
const SLACK_M: f32 = 0.5;

/// No part of a piece is further than this from its slot.
const PIECE_M: f32 = Kinds::MAX_EXTENT_M * std::f32::consts::SQRT_2;

/// A piece was placed or lost, or a door moved.
#[derive(Clone, Copy)]
pub(crate) struct Reshape {
    pub(crate) structure: StructureId,
    pub(crate) at: Vec2,
    /// The first frame whose snapshots know of it.
    pub(crate) frame: u32,
}

#[derive(Default)]
pub(crate) struct Hiding {
    /// How bodies move. Nothing does if the movement module is disabled.
    tuning: Option<Tuning>,
    /// By table, and then by slot. Things have none.
    envelopes: [Vec<Envelope>; 4],
    /// The team of each player, by slot.
    teams: Vec<Option<u64>>,
    /// The closed room that each thing is in, by slot.
    thing_rooms: Vec<Option<Room>>,
    /// Where things have been shut in or let out in this frame.
    things_changed_at: Vec<Vec3>,
    rooms: RoomCache,
    /// Those of the last second, oldest first.
    reshapes: VecDeque<Reshape>,
    /// The last frame in which the rules were replaced, and the last in which that changed the kinds of piece.
    rules_changed_at: u32,
    pieces_changed_at: u32,
    /// The last frame in which there were any `reshapes`.
    unsettled_at: u32,
}

impl Hiding {
    pub(crate) fn note_reshape(&mut self, reshape: Reshape) {
        self.rooms.forget(reshape.structure);
        self.reshapes.push_back(reshape);
    }

    pub(crate) fn note_new_rules(&mut self, frame: u32, has_new_pieces: bool) {
        self.rules_changed_at = frame;
        if has_new_pieces {
            self.rooms = RoomCache::default();
            self.pieces_changed_at = frame;
        }
    }

    pub(super) fn note_team(&mut self, slot: u32, team: Option<u64>) {
        self.teams.resize(self.teams.len().max(slot as usize + 1), None);
        self.teams[slot as usize] = team;
    }

    fn team(&self, slot: u32) -> Option<u64> {
        *self.teams.get(slot as usize)?
    }

    /// Follows what has just been put on the board.
    pub(super) fn publish(&mut self, world: &World, bodies: [&EntityTable; 3], things: &EntityTable) {
        let frame = world.clock.frame();
        self.tuning = world.hooks.shared::<Tuning>().copied();
        while self.reshapes.pop_front_if(|it| it.frame + world.clock.tick_rate() < frame).is_some() {}
        if !self.reshapes.is_empty() {
            self.unsettled_at = frame;
        }
        let mut reshaped: Vec<_> = self.reshapes_since(frame).copied().collect();
        // A collapse is many pieces in one place.
        reshaped.dedup_by(|a, b| a.structure == b.structure && a.at.distance(b.at) < PIECE_M);
        bodies.into_iter().for_each(|table| self.follow_bodies(world, table, &reshaped));
        reshaped.dedup_by_key(|it| it.structure);
        self.follow_things(world, things, &reshaped);
    }

    fn reshapes_since(&self, frame: u32) -> impl Iterator<Item = &Reshape> {
        self.reshapes.iter().rev().take_while(move |it| it.frame >= frame)
    }

    fn envelope(&self, table: &EntityTable, slot: u32) -> &Envelope {
        &self.envelopes[table.policy.holds as usize][slot as usize]
    }

    fn follow_bodies(&mut self, world: &World, table: &EntityTable, reshaped: &[Reshape]) {
        let frame = world.clock.frame();
        let envelopes = &mut self.envelopes[table.policy.holds as usize];
        envelopes.resize(table.slots_used(), Envelope::default());
        let mut renew = |slot: u32, is_stale: &dyn Fn(&Envelope) -> bool| {
            let envelope = &mut envelopes[slot as usize];
            if table.summary(slot).born.is_some() && envelope.made_at != frame && is_stale(envelope) {
                *envelope = Envelope::of(world, table.entity(slot), self.tuning.as_ref(), &mut self.rooms);
            }
        };
        for (slot, _) in &table.changes {
            renew(*slot, &|envelope| !envelope.holds(world, table.entity(*slot)));
        }
        // A vehicle that has stopped would otherwise keep the room that it needed at speed.
        if frame.is_multiple_of(world.clock.tick_rate()) {
            (0..table.slots_used() as u32).for_each(|slot| renew(slot, &Envelope::is_widened));
        }
        let has_new_rules = self.rules_changed_at == frame;
        if has_new_rules || !reshaped.is_empty() {
            let is_touched = |envelope: &Envelope| reshaped.iter().any(|it| envelope.depends_on(world, it));
            (0..table.slots_used() as u32)
                .for_each(|slot| renew(slot, &|it| has_new_rules || is_touched(it)));
        }
    }

    fn follow_things(&mut self, world: &World, table: &EntityTable, reshaped: &[Reshape]) {
        self.thing_rooms.resize(table.slots_used(), None);
        self.things_changed_at.clear();
        let mut slots: Vec<_> = table.changes.iter().map(|(slot, _)| *slot).collect();
        if self.pieces_changed_at == world.clock.frame() {
            slots.extend(0..table.slots_used() as u32);
        }
        for reshape in reshaped {
            // The room that a piece closed may reach to the far end of what is left of its structure.
            let corners = world.structures.get(reshape.structure).and_then(|it| it.outline());
            let radius_m =
                corners.into_iter().flatten().map(|it| it.distance(reshape.at)).fold(PIECE_M, f32::max);
            slots.extend(table.around(reshape.at.extend(0.0).xzy(), radius_m).flatten());
        }
        for slot in slots.into_iter().filter(|slot| table.summary(*slot).born.is_some()) {
            let position = table.summary(slot).position;
            let room = self.rooms.room_at(world, position);
            let has_changed = std::mem::replace(&mut self.thing_rooms[slot as usize], room) != room;
            let is_new = table.summary(slot).born.is_some_and(|born| born.get() == world.clock.frame());
            let is_noted = self.things_changed_at.last().is_some_and(|at| at.distance(position) < PIECE_M);
            if has_changed && !is_new && !is_noted {
                self.things_changed_at.push(position);
            }
        }
    }
}
