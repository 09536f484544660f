//! The published entities of one sort, by slot and by place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use lambeer_actors::Table;
use lambeer_wire::entities::{MAX_AGE, State};

use crate::{EntityId, Vec3};

const HISTORY: usize = MAX_AGE as usize + 1;

/// A move this long in one frame is a teleport, which clients should see at once.
const JUMP_M: f32 = 10.0;

/// How the entities of a shelf are chosen for a client.
pub(super) struct Policy {
    /// The slots that it hands out. An entity that finds none free is not replicated.
    pub(super) slots: Range<u16>,
    /// An entity comes into view within this distance, and leaves a tenth further out.
    pub(super) range_m: f32,
    /// How many a client sees at once: the nearest.
    pub(super) max_in_view: usize,
    /// What is in range is worked out afresh once in this many frames, and when the viewer has moved a tenth of the range.
    pub(super) refresh_frames: u32,
    /// How fast one gains priority while it waits.
    pub(super) weight: f32,
    /// Whether past states are kept, so that records can be differences.
    pub(super) keeps_history: bool,
}

pub(super) struct Published {
    pub(super) id: EntityId,
    /// The frame at which it took this slot.
    pub(super) born: u32,
    pub(super) position: Vec3,
    pub(super) state: State,
    pub(super) extension: Vec<u8>,

    pub(super) extension_changed_at: u32,
    history: Option<Box<[State; HISTORY]>>,
    cell: usize,
}

impl Published {
    /// Its state at `frame`, if that is still known at `now`.
    pub(super) fn state_at(&self, frame: u32, now: u32) -> Option<&State> {
        let known = frame >= self.born && now.checked_sub(frame)? <= MAX_AGE;
        self.history.as_ref().filter(|_| known).map(|history| &history[frame as usize % HISTORY])
    }
}

pub(super) struct Shelf {
    pub(super) policy: Policy,
    /// The slots of the entities that appeared or jumped in this frame.
    pub(super) arrivals: Vec<u16>,
    /// By slot, the frame of its last change. It stands apart so that checking on many idle things is cheap.
    changed_at: Vec<u32>,
    entries: Vec<Option<Published>>,
    /// Lowest first, since low slots are shorter on the wire.
    free: BinaryHeap<Reverse<u16>>,
    by_id: Table<EntityId, u16>,
    cells: Vec<Vec<u16>>,
    cells_a_side: usize,
    cell_m: f32,
}

impl Shelf {
    pub(super) fn new(policy: Policy, map_size_m: f32) -> Self {
        let cells_a_side = ((map_size_m / policy.range_m * 2.0) as usize).clamp(1, 256);
        Self {
            policy,
            arrivals: Vec::new(),
            changed_at: Vec::new(),
            entries: Vec::new(),
            free: BinaryHeap::new(),
            by_id: Table::default(),
            cells: vec![Vec::new(); cells_a_side * cells_a_side],
            cells_a_side,
            cell_m: map_size_m / cells_a_side as f32,
        }
    }

    pub(super) fn get(&self, slot: u16) -> Option<&Published> {
        self.entries.get(usize::from(slot - self.policy.slots.start))?.as_ref()
    }

    pub(super) fn find(&self, id: EntityId) -> Option<&Published> {
        self.get(*self.by_id.get(&id)?)
    }

    /// Whether anything has happened in a slot after `frame`.
    pub(super) fn has_changed(&self, slot: u16, frame: u32) -> bool {
        self.changed_at[usize::from(slot - self.policy.slots.start)] > frame
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.by_id.keys().copied()
    }

    /// Every entity that may be within `radius_m` of `center`.
    pub(super) fn around(&self, center: Vec3, radius_m: f32) -> impl Iterator<Item = (u16, &Published)> {
        let span = move |at: f32| self.line(at - radius_m)..=self.line(at + radius_m);
        let cells = span(center.z)
            .flat_map(move |row| span(center.x).map(move |column| row * self.cells_a_side + column));
        cells.flat_map(|cell| &self.cells[cell]).filter_map(|slot| Some((*slot, self.get(*slot)?)))
    }

    pub(super) fn put(&mut self, id: EntityId, position: Vec3, state: State, extension: &[u8], frame: u32) {
        let cell = self.line(position.z) * self.cells_a_side + self.line(position.x);
        let Some(slot) = self.by_id.get(&id).copied().or_else(|| self.admit(id, position, cell, frame))
        else {
            return;
        };
        let entry =
            self.entries[usize::from(slot - self.policy.slots.start)].as_mut().expect("its slot is filled");
        if entry.cell != cell {
            self.cells[entry.cell].retain(|other| *other != slot);
            self.cells[cell].push(slot);
        }
        if entry.position.distance_squared(position) > JUMP_M * JUMP_M {
            self.arrivals.push(slot);
        }
        if entry.extension != extension {
            extension.clone_into(&mut entry.extension);
            entry.extension_changed_at = frame;
        }
        if entry.state != state || entry.extension_changed_at == frame {
            self.changed_at[usize::from(slot - self.policy.slots.start)] = frame;
        }
        if let Some(history) = &mut entry.history {
            history[frame as usize % HISTORY] = state;
        }
        (entry.position, entry.state, entry.cell) = (position, state, cell);
    }

    pub(super) fn remove(&mut self, id: EntityId) {
        if let Some(slot) = self.by_id.swap_remove(&id)
            && let Some(entry) = self.entries[usize::from(slot - self.policy.slots.start)].take()
        {
            self.cells[entry.cell].retain(|other| *other != slot);
            self.free.push(Reverse(slot));
            self.changed_at[usize::from(slot - self.policy.slots.start)] = u32::MAX;
        }
    }

    fn admit(&mut self, id: EntityId, position: Vec3, cell: usize, frame: u32) -> Option<u16> {
        let slot = self.free.pop().map(|Reverse(slot)| slot).or_else(|| {
            let slot = self.policy.slots.clone().nth(self.entries.len())?;
            self.entries.push(None);
            self.changed_at.push(frame);
            Some(slot)
        })?;
        self.entries[usize::from(slot - self.policy.slots.start)] = Some(Published {
            id,
            born: frame,
            position,
            state: State::default(),
            extension: Vec::new(),
            extension_changed_at: frame,
            history: self.policy.keeps_history.then(|| Box::new([State::default(); HISTORY])),
            cell,
        });
        self.by_id.insert(id, slot);
        self.cells[cell].push(slot);
        self.arrivals.push(slot);
        Some(slot)
    }

    /// The row or column that a coordinate is in.
    fn line(&self, at: f32) -> usize {
        ((at / self.cell_m + self.cells_a_side as f32 / 2.0) as usize).min(self.cells_a_side - 1)
    }
}
