//! Which entities one client has in view.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

use super::entity_table::{EntityTable, Holds, Policy};
use super::variety;
use super::view::Observer;
use super::wire_slots::{FOR_CREATURES, WireSlots};
use crate::Vec3;

/// An entity stays in view until it is this much further than the range at which it entered.
pub(super) const HYSTERESIS: f32 = 1.1;

/// No entity in view is further than this many ranges, though the viewer moves between refreshes.
const FURTHEST: f32 = 1.4;

/// A viewer who has moved a tenth of the way to the edge of their view, and at least this far, looks afresh.
const MIN_SLACK_M: f32 = 3.0;

/// A place that comes free in a crowded view is filled within this many frames. Viewers take turns, since one
/// pickup frees a place for them all.
const REFILL_FRAMES: u32 = 8;

/// An entity that the client has, is about to get, or is about to lose.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub(super) slot: u32,
    /// Tells the entity from a later one in the same slot; `None` once it is leaving.
    pub(super) born: Option<NonZeroU32>,
    /// Bit `n`: a record of it went into the snapshot of `n` frames ago.
    pub(super) sent: u64,
    /// The newest frame whose record is known to have arrived; 0 for none.
    pub(super) acked: u32,
    pub(super) priority: f32,
}

impl Tracked {
    pub(super) fn new(slot: u32, born: Option<NonZeroU32>) -> Self {
        Self { slot, born, sent: 0, acked: 0, priority: 0.0 }
    }
}

/// One client's part of one table.
#[derive(Default)]
pub(super) struct Interest {
    /// These are sorted by slot.
    pub(super) list: Vec<Tracked>,
    /// Whether the client was last found to have all of them as they are.
    pub(super) is_settled: bool,
    /// Where the viewer was at the last refresh.
    refreshed_at: Option<Vec3>,
    /// The square of the distance within which a newcomer would then have been let in.
    edge_m2: f32,
    /// Whether things in range were then left out.
    is_crowded: bool,
    wire_slots: WireSlots,
}

#[derive(Default)]
pub(super) struct InterestBuffers {
    /// The bits of a squared distance, which sort as it does, above a slot.
    near: Vec<u64>,
    /// By index in the table: whether an entity is marked.
    marks: Vec<bool>,
}

impl Interest {
    /// Brings the list up to date, and says whether the client may need a record of any on it.
    pub(super) fn update(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        buffers: &mut InterestBuffers,
    ) -> bool {
        let Policy { range_m, refresh_frames, max_in_view, .. } = table.policy;
        let edge_m = if self.is_crowded { 0.0 } else { self.edge_m2.sqrt() };
        let slack_m = (edge_m * (HYSTERESIS - 1.0)).max(MIN_SLACK_M).min(range_m * (HYSTERESIS - 1.0));
        let has_moved = self.refreshed_at.is_none_or(|at| at.distance(observer.position) > slack_m);
        let has_room_again = self.is_crowded && self.list.len() < max_in_view;
        let every = if has_room_again { REFILL_FRAMES } else { refresh_frames };
        let is_turn = observer.frame.wrapping_add(observer.actor.0).is_multiple_of(every);
        // Arrivals are let in without a look at the rest, until the list is well over its limit.
        let is_swollen = |count: usize| count + table.arrivals.len() > max_in_view * 3 / 2;
        let in_view = || self.list.iter().filter(|tracked| tracked.born.is_some()).count();
        if has_moved
            || is_turn
            || (is_swollen(self.list.len()) && !table.arrivals.is_empty() && is_swollen(in_view()))
        {
            self.refresh(table, observer, buffers);
        } else {
            let edge_m2 = self.edge_m2;
            for slot in table
                .arrivals
                .iter()
                .filter(|slot| table.summary(**slot).position.distance_squared(observer.position) <= edge_m2)
            {
                self.track(table, observer, *slot);
            }
        }
        let is_touched = |(slot, from): &(u32, Vec3)| {
            from.distance_squared(observer.position) <= (range_m * FURTHEST).powi(2)
                && self.find(*slot).is_ok()
        };
        !self.is_settled || table.changes.len() >= self.list.len() || table.changes.iter().any(is_touched)
    }

    /// Moves on to this frame, and notes which records have arrived. One that says `gone` ends its entry.
    pub(super) fn acknowledge(&mut self, observer: &Observer) {
        let acked_bits = observer.acks.bits_from(observer.frame);
        let mut has_ended = false;
        let is_over = |tracked: &Tracked| tracked.born.is_none() & (tracked.acked != 0);
        for tracked in &mut self.list {
            let age = (tracked.sent << 1 & acked_bits).trailing_zeros();
            tracked.acked =
                select_unpredictable(age < u64::BITS, observer.frame.wrapping_sub(age), tracked.acked);
            // Older records no longer matter, so a list that is settled need not be gone through.
            tracked.sent = tracked.sent << 1 & !u64::MAX.unbounded_shl(age);
            has_ended |= is_over(tracked);
        }
        if has_ended {
            for ended in self.list.extract_if(.., |tracked| is_over(tracked)) {
                self.wire_slots.release(ended.slot);
            }
        }
    }

    /// Starts tracking what has come into range, and marks as leaving what has gone out of it.
    fn refresh(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        InterestBuffers { near, marks }: &mut InterestBuffers,
    ) {
        let Policy { range_m, max_in_view, holds, incumbency, .. } = table.policy;
        let enter_m2 = range_m.powi(2);
        let exit_m2 = (range_m * HYSTERESIS).powi(2);
        marks.resize(marks.len().max(table.slots_used()), false);
        for tracked in self.list.iter().filter(|tracked| tracked.born.is_some()) {
            marks[tracked.slot as usize] = tracked.born == table.summary(tracked.slot).born;
        }
        near.clear();
        for cell in table.around(observer.position, range_m * HYSTERESIS) {
            for &slot in cell {
                let distance = table.summary(slot).position.distance_squared(observer.position);
                let is_seen = marks[slot as usize];
                if distance <= if is_seen { exit_m2 } else { enter_m2 } && !observer.is_own(table, slot) {
                    let rank = distance * if is_seen { incumbency.powi(2) } else { 1.0 };
                    near.push(u64::from(rank.to_bits()) << 32 | u64::from(slot));
                }
            }
        }
        self.list.iter().for_each(|tracked| marks[tracked.slot as usize] = false);
        self.edge_m2 = enter_m2;
        self.is_crowded = holds == Holds::Things && near.len() > max_in_view;
        if self.is_crowded {
            variety::keep(near, max_in_view, |key| table.class(key as u32));
        } else if near.len() > max_in_view {
            self.edge_m2 = f32::from_bits((*near.select_nth_unstable(max_in_view).1 >> 32) as u32);
            near.truncate(max_in_view);
        }

        near.iter().for_each(|key| marks[*key as u32 as usize] = true);
        for tracked in self.list.iter_mut().filter(|tracked| tracked.born.is_some()) {
            let mark = &mut marks[tracked.slot as usize];
            if *mark && tracked.born == table.summary(tracked.slot).born {
                *mark = false;
            } else {
                *tracked = Tracked::new(tracked.slot, None);
            }
        }
        for slot in near.iter().map(|key| *key as u32) {
            if std::mem::take(&mut marks[slot as usize]) {
                self.track(table, observer, slot);
            }
        }
        self.refreshed_at = Some(observer.position);
        self.is_settled = false;
    }

    fn track(&mut self, table: &EntityTable, observer: &Observer, slot: u32) {
        let born = table.summary(slot).born;
        match self.find(slot) {
            _ if born.is_none() || observer.is_own(table, slot) => return,
            Ok(index) if self.list[index].born == born => return,
            Ok(index) => self.list[index] = Tracked::new(slot, born),
            Err(_) if table.policy.holds == Holds::Things && !self.wire_slots.assign(slot) => return,
            Err(index) => self.list.insert(index, Tracked::new(slot, born)),
        }
        self.is_settled = false;
    }

    /// Returns the number by which the client knows a slot that is on the list.
    #[inline]
    pub(super) fn wire_slot(&self, table: &EntityTable, slot: u32) -> u16 {
        match table.policy.holds {
            Holds::Players => slot as u16,
            Holds::Creatures => FOR_CREATURES.start + slot as u16,
            Holds::Things => self.wire_slots.get(slot),
        }
    }

    fn find(&self, slot: u32) -> Result<usize, usize> {
        self.list.binary_search_by_key(&slot, |tracked| tracked.slot)
    }
}
