//! The published entities of one sort, by slot and by place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;

use lambeer_actors::Table;
use lambeer_wire::entities::{MAX_AGE, MAX_RECKONED_FRAMES, State, reckon};

use super::segment::Segment;
use super::variety::Class;
use crate::world::Drawn;
use crate::{EntityId, Placement, Vec3};

const HISTORY: usize = MAX_AGE as usize + 1;

/// A body whose step differs from its last by more than this has swerved.
const SWERVE_M: f32 = 0.05;

/// What a table's entities are, in the order of [the board's tables](super::Board::tables).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Players' bodies are chosen by distance, and known to every client by their slot here.
    Players,
    /// Things are chosen for [variety](super::variety), and each client has [its own slots](super::wire_slots) for them.
    Things,
    /// Creatures are chosen as players are, in slots of their own, so that a horde never pushes a player out of a view.
    Creatures,
    /// Vehicles have slots of their own too.
    Vehicles,
}

/// How the entities of a table are chosen for a client.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    /// How many slots it hands out. An entity that finds none free is not replicated.
    pub(super) slots: u32,
    pub(super) holds: Holds,
    /// An entity comes into view within this distance, and leaves a tenth further out.
    pub(super) range_m: f32,
    /// How many a client sees at once.
    pub(super) max_in_view: usize,
    /// What is in range is worked out afresh once in this many frames, and when the viewer has moved.
    pub(super) refresh_frames: u32,
    /// One that moves further than this in a frame does not wait for that.
    pub(super) jump_m: f32,
    /// When too many are in range, one that is in view counts as this much nearer. Coming into view costs as many
    /// bytes as twenty moves.
    pub(super) incumbency: f32,
    /// How fast one gains priority while it waits.
    pub(super) weight: f32,
}

impl Policy {
    /// Returns whether past states are kept, so that records can be differences and hits can be rewound.
    #[inline]
    pub(super) fn keeps_history(&self) -> bool {
        self.holds != Holds::Things
    }
}

/// All that is needed to tell whether an entity wants a record. Every viewer reads these, so they are
/// kept small and side by side.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotSummary {
    pub(super) position: Vec3,
    /// The frame at which it took this slot; none while the slot is empty.
    pub(super) born: Option<NonZeroU32>,
    pub(super) changed_at: u32,
    pub(super) extension_changed_at: u32,
    /// The last frame in which it changed its pose, or its speed or direction sharply.
    pub(super) swerved_at: u32,
}

pub(super) struct Published {
    pub(super) id: EntityId,
    pub(super) state: State,
    pub(super) extension: Vec<u8>,
    cell: usize,
    /// How far it moved in its last frame.
    pub(super) step: Vec3,
}

pub(crate) struct EntityTable {
    pub(super) policy: Policy,
    /// The slots of the entities that appeared or jumped in this frame.
    pub(super) arrivals: Vec<u32>,
    /// The slots in which anything happened in this frame, and where their entities were before.
    pub(super) changes: Vec<(u32, Vec3)>,
    frame: u32,
    summaries: Vec<SlotSummary>,
    classes: Vec<Class>,
    entries: Vec<Option<Published>>,
    /// By frame, and then by slot.
    history: [Vec<State>; HISTORY],
    /// Lowest first, since low slots are shorter on the wire.
    free: BinaryHeap<Reverse<u32>>,
    by_id: Table<EntityId, u32>,
    cells: Vec<Vec<u32>>,
    cells_a_side: usize,
    cell_m: f32,
}

impl EntityTable {
    pub(super) fn new(policy: Policy, map_size_m: f32) -> Self {
        let cells_a_side = ((map_size_m / policy.range_m * 2.0) as usize).clamp(1, 256);
        Self {
            policy,
            arrivals: Vec::new(),
            changes: Vec::new(),
            frame: 0,
            summaries: Vec::new(),
            classes: Vec::new(),
            entries: Vec::new(),
            history: [const { Vec::new() }; HISTORY],
            free: BinaryHeap::new(),
            by_id: Table::default(),
            cells: vec![Vec::new(); cells_a_side * cells_a_side],
            cells_a_side,
            cell_m: map_size_m / cells_a_side as f32,
        }
    }

    pub(super) fn summary(&self, slot: u32) -> &SlotSummary {
        &self.summaries[slot as usize]
    }

    /// Returns how many entities it has.
    pub(super) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Returns how many slots have ever been handed out.
    pub(super) fn slots_used(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn class(&self, slot: u32) -> Class {
        self.classes[slot as usize]
    }

    pub(super) fn set_class(&mut self, id: EntityId, class: Class) {
        if let Some(slot) = self.slot_of(id) {
            self.classes[slot as usize] = class;
        }
    }

    /// Returns the entity in a slot that is not empty.
    pub(super) fn entity(&self, slot: u32) -> &Published {
        self.entries[slot as usize].as_ref().expect("its slot is filled")
    }

    pub(super) fn slot_of(&self, id: EntityId) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    /// Returns the state of a slot's entity at `frame`, if that is still known.
    pub(super) fn state_at(&self, slot: u32, frame: u32) -> Option<&State> {
        let is_known = frame >= self.summary(slot).born?.get() && self.frame.checked_sub(frame)? <= MAX_AGE;
        self.history[frame as usize % HISTORY].get(slot as usize).filter(|_| is_known)
    }

    /// Returns where clients draw a body at a fractional frame before the latest.
    pub(crate) fn placement_at(&self, body: u32, frame: f64) -> Option<Placement> {
        self.placement_of(EntityId::Actor(body), frame)
    }

    /// Works as [`EntityTable::placement_at`] does, for any entity of the table.
    pub(crate) fn placement_of(&self, id: EntityId, frame: f64) -> Option<Placement> {
        let slot = self.slot_of(id)?;
        let before = frame as u32;
        Some(self.state_at(slot, before)?.toward(self.state_at(slot, before + 1)?, frame.fract() as f32))
    }

    /// Works as [`EntityTable::placement_at`] does, for a client that has only some of the body's records.
    pub(crate) fn placement_as_drawn(&self, drawn: &Drawn, frame: f64) -> Option<Placement> {
        let slot = self.slot_of(EntityId::Actor(drawn.body))?;
        let state_at = |frame: u32| {
            let ages = (0..u32::BITS).filter(|age| drawn.received >> age & 1 == 1);
            let mut frames =
                ages.filter_map(|age| drawn.newest.checked_sub(age)).filter(|at| *at <= frame).peekable();
            // A client could claim to have lost every record since the moment that suits it.
            let last = *frames.peek()?;
            let still_at = frame.saturating_sub(MAX_RECKONED_FRAMES).max(last);
            if self.state_at(slot, last)? != self.state_at(slot, still_at)? {
                return None;
            }
            reckon(frame, frames.map_while(|at| Some((at, *self.state_at(slot, at)?))))
        };
        let before = frame as u32;
        Some(state_at(before)?.toward(&state_at(before + 1)?, frame.fract() as f32))
    }

    /// Returns the bodies that clients drew within `radius_m` of a line, between a frame
    /// before the latest and the next. There may be more, since the states of an empty or newer slot mean nothing.
    pub(crate) fn bodies_near(&self, frame: u32, radius_m: f32, line: Segment) -> impl Iterator<Item = u32> {
        let near = self.near(frame, radius_m, line);
        near.filter_map(|id| if let EntityId::Actor(id) = id { Some(id) } else { None })
    }

    /// Works as [`EntityTable::bodies_near`] does, for any entity of the table.
    pub(crate) fn near(&self, frame: u32, radius_m: f32, line: Segment) -> impl Iterator<Item = EntityId> {
        let [from, to] = [frame, frame + 1].map(|frame| &self.history[frame as usize % HISTORY]);
        let is_near = move |(_, (from, to)): &(_, (&State, &State))| {
            line.may_pass([from.position(), to.position()], radius_m)
        };
        self.entries
            .iter()
            .zip(from.iter().zip(to))
            .filter(is_near)
            .filter_map(|(entry, _)| Some(entry.as_ref()?.id))
    }

    /// Returns the slots of every entity that may be within `radius_m` of `center`, cell by cell.
    pub(super) fn around(&self, center: Vec3, radius_m: f32) -> impl Iterator<Item = &[u32]> {
        let span = move |at: f32| self.line(at - radius_m)..=self.line(at + radius_m);
        span(center.z).flat_map(move |row| {
            span(center.x).map(move |column| &self.cells[row * self.cells_a_side + column][..])
        })
    }

    pub(super) fn begin(&mut self, frame: u32) {
        self.frame = frame;
        self.arrivals.clear();
        self.changes.clear();
    }

    /// Gives an entity its extension, and a slot if it has none. It must be [put](EntityTable::put) later in this frame.
    pub(super) fn set_extension(&mut self, id: EntityId, position: Vec3, extension: &[u8]) {
        let Some(slot) = self.slot_of(id).or_else(|| self.admit(id, position, self.cell_of(position))) else {
            return;
        };
        let entry = self.entries[slot as usize].as_mut().expect("its slot is filled");
        if entry.extension != extension {
            extension.clone_into(&mut entry.extension);
            self.summaries[slot as usize].extension_changed_at = self.frame;
        }
    }

    /// Without an `extension`, the entity keeps the one that it has.
    pub(super) fn put(&mut self, id: EntityId, position: Vec3, state: State, extension: Option<&[u8]>) {
        let cell = self.cell_of(position);
        let Some(slot) = self.slot_of(id).or_else(|| self.admit(id, position, cell)) else { return };
        let index = slot as usize;
        let frame = self.frame;
        let entry = self.entries[index].as_mut().expect("its slot is filled");
        let summary = &mut self.summaries[index];
        if entry.cell != cell {
            self.cells[entry.cell].retain(|other| *other != slot);
            self.cells[cell].push(slot);
        }
        let step = position - summary.position;
        let has_warped = entry.state.pose().warps() != state.pose().warps() && summary.changed_at != frame;
        if step.length_squared() > self.policy.jump_m.powi(2) || has_warped {
            self.arrivals.push(slot);
        }
        let last_step = std::mem::replace(&mut entry.step, step);
        // One that a pause has stopped still has its gait, so only another record tells clients not to carry it on.
        let has_stopped = self.policy.keeps_history() && step == Vec3::ZERO && last_step != Vec3::ZERO;
        if last_step.distance_squared(step) > SWERVE_M.powi(2)
            || entry.state.pose() != state.pose()
            || has_stopped
        {
            summary.swerved_at = frame;
        }
        if let Some(extension) = extension.filter(|extension| entry.extension != *extension) {
            extension.clone_into(&mut entry.extension);
            summary.extension_changed_at = frame;
        }
        if entry.state != state
            || summary.extension_changed_at == frame
            || (has_stopped && state.pose().is_moving())
        {
            summary.changed_at = frame;
            self.changes.push((slot, summary.position));
        }
        summary.position = position;
        entry.state = state;
        entry.cell = cell;
        if self.policy.keeps_history() {
            let states = &mut self.history[frame as usize % HISTORY];
            states.resize(self.entries.len(), State::default());
            states[index] = state;
        }
    }

    pub(super) fn remove(&mut self, id: EntityId) {
        let Some(slot) = self.by_id.swap_remove(&id) else { return };
        let index = slot as usize;
        let cell = self.entity(slot).cell;
        self.cells[cell].retain(|other| *other != slot);
        self.free.push(Reverse(slot));
        self.changes.push((slot, self.summaries[index].position));
        self.entries[index] = None;
        self.summaries[index] = SlotSummary { changed_at: u32::MAX, ..SlotSummary::default() };
    }

    fn admit(&mut self, id: EntityId, position: Vec3, cell: usize) -> Option<u32> {
        let slot = self.free.pop().map(|Reverse(slot)| slot).or_else(|| {
            let slot = (0..self.policy.slots).nth(self.entries.len())?;
            self.entries.push(None);
            self.summaries.push(SlotSummary::default());
            self.classes.push(Class::default());
            Some(slot)
        })?;
        let index = slot as usize;
        let frame = self.frame;
        self.entries[index] =
            Some(Published { id, state: State::default(), extension: Vec::new(), cell, step: Vec3::ZERO });
        self.summaries[index] = SlotSummary {
            position,
            born: NonZeroU32::new(frame),
            changed_at: frame,
            extension_changed_at: frame,
            swerved_at: frame,
        };
        self.by_id.insert(id, slot);
        self.cells[cell].push(slot);
        self.arrivals.push(slot);
        Some(slot)
    }

    fn cell_of(&self, position: Vec3) -> usize {
        self.line(position.z) * self.cells_a_side + self.line(position.x)
    }

    /// Returns the row or column that a coordinate is in.
    fn line(&self, at: f32) -> usize {
        ((at / self.cell_m + self.cells_a_side as f32 / 2.0) as usize).min(self.cells_a_side - 1)
    }
}
