//! Which entities one client has in view.

use lambeer_prefetch::prefetch;

use super::entity_table::{EntityTable, Holds, Policy};
use super::hiding::{HiddenBodies, Lookout};
use super::observer::Observer;
use super::tracked::Tracked;
use super::urgency::LANES;
use super::variety;
use super::wire_slots::WireSlots;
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

/// A set of a list's blocks, each of [`LANES`] entities. The last bit stands for all that a very long list has from there on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Blocks(u64);

impl Blocks {
    pub(super) const NONE: Self = Self(0);
    const ALL: Self = Self(u64::MAX);

    /// Adds the block that has the entity at `index`.
    pub(super) fn add(&mut self, index: usize) {
        self.0 |= Self::bit(index);
    }

    pub(super) fn has(self, index: usize) -> bool {
        self.0 & Self::bit(index) != 0
    }

    fn bit(index: usize) -> u64 {
        1 << (index / LANES).min(u64::BITS as usize - 1)
    }
}

/// One client's part of one table.
#[derive(Default)]
pub(super) struct Interest {
    /// These are sorted by slot.
    pub(super) list: Vec<Tracked>,
    /// The slot of each, apart so that a search reads little.
    slots: Vec<u32>,
    /// The parts of the list in which the client may need a record. It has the rest as they are.
    pub(super) unsettled: Blocks,
    /// Whether the client has just been found to know that any of them is gone.
    has_ended: bool,
    hidden: HiddenBodies,
    /// Where the viewer was at the last refresh, and where they were looking from.
    refreshed_at: Option<[Vec3; 2]>,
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
    /// Brings the list up to date, and notes where on it the client may need a record.
    pub(super) fn update(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        lookout: &mut Option<Lookout>,
        buffers: &mut InterestBuffers,
    ) {
        let Policy { range_m, refresh_frames, max_in_view, holds, .. } = table.policy;
        if table.len() == 0 && self.list.is_empty() && self.hidden.all().len() == 0 {
            self.refreshed_at = None;
            return;
        }
        if let Some(lookout) = lookout.as_mut().filter(|_| holds != Holds::Things) {
            for slot in self.hidden.reveal(table, observer, lookout) {
                self.track(table, slot).into_iter().for_each(Tracked::reveal);
            }
            if self.hidden.hide(&mut self.list, table, observer, lookout) {
                self.unsettled = Blocks::ALL;
            }
        }
        let edge_m = if self.is_crowded { 0.0 } else { self.edge_m2.sqrt() };
        let slack_m = (edge_m * (HYSTERESIS - 1.0)).max(MIN_SLACK_M).min(range_m * (HYSTERESIS - 1.0));
        let is_far = |(then, now): (Vec3, Vec3)| then.distance(now) > slack_m;
        let has_moved = self.refreshed_at.is_none_or(|at| at.into_iter().zip(observer.places()).any(is_far));
        let has_room_again = self.is_crowded && self.list.len() < max_in_view;
        let every = if has_room_again { REFILL_FRAMES } else { refresh_frames };
        let have_rooms_changed = |lookout: &Lookout| lookout.have_rooms_changed(range_m * HYSTERESIS);
        // Arrivals are let in without a look at the rest, until the list is well over its limit.
        let most = self.capacity(table) + max_in_view / 2;
        let is_swollen = |count: usize| count + self.hidden.all().len() + table.arrivals.len() > most;
        let in_view = || self.list.iter().filter(|tracked| tracked.born.is_some()).count();
        let is_refreshed = has_moved
            || observer.is_turn(every)
            || (holds == Holds::Things && lookout.as_ref().is_some_and(have_rooms_changed))
            || (is_swollen(self.list.len()) && !table.arrivals.is_empty() && is_swollen(in_view()));
        if is_refreshed {
            self.refresh(table, observer, lookout, buffers);
        }
        for &slot in &table.arrivals {
            let distance_m2 = observer.distance_m2(table.summary(slot).position);
            // One that is in view is looked at again, or the client would learn where a teleport led.
            let is_due = distance_m2 <= (range_m * HYSTERESIS).powi(2)
                && (self.is_shown(table, slot) || (!is_refreshed && distance_m2 <= self.edge_m2));
            if is_due && self.hidden.all().all(|it| it != (slot, table.summary(slot).born)) {
                self.admit(table, observer, lookout, slot);
            }
        }
        self.note_changes(table, observer);
    }

    fn note_changes(&mut self, table: &EntityTable, observer: &Observer) {
        // Most bodies change in most frames, and then it is quicker to look at them all.
        if table.changes.len() >= self.list.len() {
            self.unsettled = Blocks::ALL;
        }
        if self.unsettled == Blocks::ALL {
            return;
        }
        let furthest_m2 = (table.policy.range_m * FURTHEST).powi(2);
        for (slot, _) in table.changes.iter().filter(|(_, from)| observer.distance_m2(*from) <= furthest_m2) {
            if let Ok(index) = self.find(*slot) {
                self.unsettled.add(index);
            }
        }
    }

    /// Returns whether the client has the entity in a slot, or is about to get it.
    pub(super) fn is_shown(&self, table: &EntityTable, slot: u32) -> bool {
        let born = table.summary(slot).born;
        born.is_some() && self.find(slot).is_ok_and(|index| self.list[index].born == born)
    }

    /// Marks an entity on the list as leaving, and returns whether the client has yet to hear that it is gone.
    pub(super) fn must_say_gone(&mut self, index: usize, frame: u32, acked_bits: u64) -> bool {
        let tracked = &mut self.list[index];
        tracked.leave();
        tracked.acknowledge(frame, acked_bits);
        self.has_ended |= tracked.acked != 0;
        tracked.acked == 0
    }

    /// Forgets the entities that the client has heard are gone.
    pub(super) fn drop_ended(&mut self) {
        if !std::mem::take(&mut self.has_ended) {
            return;
        }
        for ended in self.list.extract_if(.., |tracked| tracked.born.is_none() && tracked.acked != 0) {
            self.wire_slots.release(ended.wire_slot);
        }
        self.slots.clear();
        self.slots.extend(self.list.iter().map(|tracked| tracked.slot));
        self.unsettled = Blocks::ALL;
    }

    /// Asks the processor to fetch what is about to be gone through.
    pub(super) fn prefetch(&self) {
        self.hidden.prefetch();
        prefetch(&self.slots[..]);
        let blocks = self.list.chunks(LANES).enumerate();
        blocks
            .filter(|(number, _)| self.unsettled.has(number * LANES))
            .for_each(|(_, block)| prefetch(block));
    }

    /// Takes in what has come into range, and marks as leaving what has gone out of it.
    fn refresh(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        lookout: &mut Option<Lookout>,
        buffers: &mut InterestBuffers,
    ) {
        self.find_nearest(table, observer, lookout, buffers);
        let InterestBuffers { near, marks } = buffers;
        near.iter().for_each(|key| marks[*key as u32 as usize] = true);
        let mut stays =
            |slot: u32, born| born == table.summary(slot).born && std::mem::take(&mut marks[slot as usize]);
        for tracked in self.list.iter_mut().filter(|tracked| tracked.born.is_some()) {
            if !stays(tracked.slot, tracked.born) {
                tracked.leave();
            }
        }
        self.hidden.retain(stays);
        for slot in near.iter().map(|key| *key as u32) {
            if std::mem::take(&mut marks[slot as usize]) {
                self.admit(table, observer, lookout, slot);
            }
        }
        self.refreshed_at = Some(observer.places());
        self.unsettled = Blocks::ALL;
    }

    /// Leaves in `near` the entities that belong in the view, hidden or not.
    fn find_nearest(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        lookout: &Option<Lookout>,
        InterestBuffers { near, marks }: &mut InterestBuffers,
    ) {
        let Policy { range_m, max_in_view, holds, incumbency, .. } = table.policy;
        let enter_m2 = range_m.powi(2);
        let exit_m2 = (range_m * HYSTERESIS).powi(2);
        let shown = self.list.iter().filter(|tracked| tracked.born.is_some()).map(|it| (it.slot, it.born));
        let incumbents = shown.chain(self.hidden.all());
        marks.resize(marks.len().max(table.slots_used()), false);
        incumbents.clone().for_each(|(slot, born)| marks[slot as usize] |= born == table.summary(slot).born);
        let shutter = lookout.as_ref().filter(|_| holds == Holds::Things);
        near.clear();
        for center in [observer.position].into_iter().chain(observer.viewpoint) {
            for &slot in table.around(center, range_m * HYSTERESIS).flatten() {
                let distance = observer.distance_m2(table.summary(slot).position);
                let is_seen = marks[slot as usize];
                if distance <= if is_seen { exit_m2 } else { enter_m2 }
                    && !observer.is_own(table, slot)
                    && !shutter.is_some_and(|lookout| lookout.is_shut_away(slot))
                {
                    let rank = distance * if is_seen { incumbency.powi(2) } else { 1.0 };
                    near.push(u64::from(rank.to_bits()) << 32 | u64::from(slot));
                }
            }
        }
        if observer.viewpoint.is_some() {
            near.sort_unstable();
            near.dedup();
        }
        incumbents.for_each(|(slot, _)| marks[slot as usize] = false);
        let capacity = self.capacity(table);
        self.edge_m2 = enter_m2;
        self.is_crowded = holds == Holds::Things && near.len() > max_in_view;
        if self.is_crowded {
            variety::keep(near, max_in_view, |key| table.class(key as u32));
        } else if near.len() > capacity {
            self.edge_m2 = f32::from_bits((*near.select_nth_unstable(capacity).1 >> 32) as u32);
            near.truncate(capacity);
        }
    }

    /// Returns how many entities are kept, hidden or not. Those that are hidden have places of their own, so that a crowd
    /// behind a hill does not push out one who is in sight.
    fn capacity(&self, table: &EntityTable) -> usize {
        table.policy.max_in_view + self.hidden.all().len().min(table.policy.max_in_view)
    }

    /// Tracks an entity that is in range, unless it is hidden.
    fn admit(&mut self, table: &EntityTable, observer: &Observer, lookout: &mut Option<Lookout>, slot: u32) {
        let born = table.summary(slot).born;
        if born.is_none() || observer.is_own(table, slot) {
            return;
        }
        let cover = match lookout {
            Some(lookout) if table.policy.holds != Holds::Things => lookout.find_cover(table, slot),
            Some(lookout) if lookout.is_shut_away(slot) => return,
            _ => None,
        };
        let Some(cover) = cover else {
            self.track(table, slot);
            return;
        };
        self.hidden.add(table, slot, cover);
        if let Ok(index) = self.find(slot) {
            self.list[index].leave();
            self.unsettled.add(index);
        }
    }

    /// Puts the entity in a slot on the list, and returns it unless it was there already or has no wire slot.
    fn track(&mut self, table: &EntityTable, slot: u32) -> Option<&mut Tracked> {
        let born = table.summary(slot).born;
        let index = match self.find(slot) {
            Ok(index) if self.list[index].born == born => return None,
            Ok(index) => {
                self.list[index] = Tracked::new(slot, self.list[index].wire_slot, born);
                index
            }
            Err(index) => {
                let wire_slot = self.wire_slots.assign(table.policy.holds, slot)?;
                self.list.insert(index, Tracked::new(slot, wire_slot, born));
                self.slots.insert(index, slot);
                index
            }
        };
        self.unsettled = Blocks::ALL;
        Some(&mut self.list[index])
    }

    fn find(&self, slot: u32) -> Result<usize, usize> {
        self.slots.binary_search(&slot)
    }
}
