//! Which entities one client has in view.

use super::entity_table::{EntityTable, Holds, Policy};
use super::hiding::{HiddenBodies, Lookout};
use super::tracked::Tracked;
use super::variety;
use super::view::Observer;
use super::wire_slots::{FOR_CREATURES, FOR_VEHICLES, WireSlots};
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

/// One client's part of one table.
#[derive(Default)]
pub(super) struct Interest {
    /// These are sorted by slot.
    pub(super) list: Vec<Tracked>,
    /// Whether the client was last found to have all of them as they are.
    pub(super) is_settled: bool,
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
    /// Brings the list up to date, and says whether the client may need a record of any on it.
    pub(super) fn update(
        &mut self,
        table: &EntityTable,
        observer: &Observer,
        lookout: &mut Option<Lookout>,
        buffers: &mut InterestBuffers,
    ) -> bool {
        let Policy { range_m, refresh_frames, max_in_view, holds, .. } = table.policy;
        if let Some(lookout) = lookout.as_mut().filter(|_| holds != Holds::Things) {
            self.hidden.reveal(table, observer, lookout).into_iter().for_each(|body| self.track(table, body));
            self.is_settled &= !self.hidden.hide(&mut self.list, table, observer, lookout);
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
        let is_touched = |(slot, from): &(u32, Vec3)| {
            observer.distance_m2(*from) <= (range_m * FURTHEST).powi(2) && self.find(*slot).is_ok()
        };
        !self.is_settled || table.changes.len() >= self.list.len() || table.changes.iter().any(is_touched)
    }

    /// Returns whether the client has the entity in a slot, or is about to get it.
    pub(super) fn is_shown(&self, table: &EntityTable, slot: u32) -> bool {
        let born = table.summary(slot).born;
        born.is_some() && self.find(slot).is_ok_and(|index| self.list[index].born == born)
    }

    /// Moves on to this frame, and notes which records have arrived. One that says `gone` ends its entry.
    pub(super) fn acknowledge(&mut self, observer: &Observer) {
        let acked_bits = observer.acks.bits_from(observer.frame);
        let mut has_ended = false;
        let is_over = |tracked: &Tracked| tracked.born.is_none() & (tracked.acked != 0);
        for tracked in &mut self.list {
            tracked.acknowledge(observer.frame, acked_bits);
            has_ended |= is_over(tracked);
        }
        if has_ended {
            for ended in self.list.extract_if(.., |tracked| is_over(tracked)) {
                self.wire_slots.release(ended.slot);
            }
        }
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
                *tracked = Tracked::new(tracked.slot, None);
            }
        }
        self.hidden.retain(stays);
        for slot in near.iter().map(|key| *key as u32) {
            if std::mem::take(&mut marks[slot as usize]) {
                self.admit(table, observer, lookout, slot);
            }
        }
        self.refreshed_at = Some(observer.places());
        self.is_settled = false;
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
        let Some(cover) = cover else { return self.track(table, Tracked::new(slot, born)) };
        self.hidden.add(table, slot, cover);
        if self.find(slot).is_ok() {
            self.track(table, Tracked::new(slot, None));
        }
    }

    fn track(&mut self, table: &EntityTable, new: Tracked) {
        match self.find(new.slot) {
            Ok(index) if self.list[index].born == new.born => return,
            Ok(index) => self.list[index] = new,
            Err(_) if table.policy.holds == Holds::Things && !self.wire_slots.assign(new.slot) => return,
            Err(index) => self.list.insert(index, new),
        }
        self.is_settled = false;
    }

    /// Returns the number by which the client knows a slot that is on the list.
    #[inline]
    pub(super) fn wire_slot(&self, table: &EntityTable, slot: u32) -> u16 {
        match table.policy.holds {
            Holds::Players => slot as u16,
            Holds::Creatures => FOR_CREATURES.start + slot as u16,
            Holds::Vehicles => FOR_VEHICLES.start + slot as u16,
            Holds::Things => self.wire_slots.get(slot),
        }
    }

    fn find(&self, slot: u32) -> Result<usize, usize> {
        self.list.binary_search_by_key(&slot, |tracked| tracked.slot)
    }
}
