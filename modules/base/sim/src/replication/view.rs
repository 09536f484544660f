//! One client's view of others: which entities it has, and which records it needs next.

use std::ops::Range;

use lambeer_wire::Acks;
use lambeer_wire::entities::{self, Baseline, State};
use lambeer_wire::messages::Entities;

use super::Board;
use super::shelf::{Policy, Published, Shelf};
use crate::{ActorId, EntityId, Vec3};

/// An entity stays in view until it is this much further than the range at which it entered.
const HYSTERESIS: f32 = 1.1;

/// An entity this far away gains priority at half the rate of one that is touching.
const HALF_PRIORITY_M: f32 = 15.0;

/// Who is looking, and when.
pub(super) struct Eye<'a> {
    pub(super) actor: ActorId,
    pub(super) position: Vec3,

    pub(super) frame: u32,
    pub(super) acks: &'a Acks,
}

/// An entity that the client has, is about to get, or is about to lose.
#[derive(Clone, Copy)]
struct Tracked {
    slot: u16,
    /// Tells the entity from a later one in the same slot; `None` once it is leaving.
    born: Option<u32>,
    /// Bit `n`: a record of it went into the snapshot of `n` frames ago.
    sent: u64,
    /// The newest frame whose record is known to have arrived; 0 for none.
    acked: u32,
    priority: f32,
}

impl Tracked {
    fn new(slot: u16, born: Option<u32>) -> Self {
        Self { slot, born, sent: 0, acked: 0, priority: 0.0 }
    }

    fn note_acks(&mut self, frame: u32, acked_bits: u64) {
        self.sent <<= 1;
        if self.sent & acked_bits != 0 {
            self.acked = frame - (self.sent & acked_bits).trailing_zeros();
        }
    }
}

/// A record that wants a place in this snapshot.
struct Candidate {
    list: usize,
    index: usize,
    priority: f32,
    bytes: Range<usize>,
}

#[derive(Default)]
pub(super) struct Scratch {
    records: Vec<u8>,
    candidates: Vec<Candidate>,
    /// Slot, birth frame and squared distance.
    near: Vec<(u16, u32, f32)>,
}

#[derive(Default)]
pub(super) struct View {
    /// Actors, then things; each sorted by slot.
    lists: [Vec<Tracked>; 2],
    /// Where the viewer was when each list was last refreshed.
    refreshed_at: [Option<Vec3>; 2],
}

impl View {
    /// Fills `out` with at most `room` bytes of the records that have waited longest and matter most.
    pub(super) fn write(
        &mut self,
        board: &Board,
        eye: &Eye,
        room: usize,
        scratch: &mut Scratch,
        out: &mut Entities,
    ) {
        out.usual_age = (eye.frame - eye.acks.newest()).min(u8::MAX.into()) as u8;
        out.records.clear();
        scratch.records.clear();
        scratch.candidates.clear();
        for (list, shelf) in [&board.actors, &board.things].into_iter().enumerate() {
            let tracked = &mut self.lists[list];
            let acked_bits = eye.acks.bits_from(eye.frame);
            tracked.retain_mut(|tracked| {
                tracked.note_acks(eye.frame, acked_bits);
                tracked.born.is_some() || tracked.acked == 0
            });
            let Policy { range_m, refresh_frames, max_in_view, .. } = shelf.policy;
            let has_moved = self.refreshed_at[list]
                .is_none_or(|at| at.distance(eye.position) > range_m * (HYSTERESIS - 1.0));
            let is_turn = eye.frame.wrapping_add(eye.actor.0).is_multiple_of(refresh_frames);
            // Arrivals are let in without a look at the rest, until the list is well over its limit.
            let in_view = || tracked.iter().filter(|tracked| tracked.born.is_some()).count();
            let is_swollen =
                !shelf.arrivals.is_empty() && in_view() + shelf.arrivals.len() > max_in_view * 3 / 2;
            if has_moved || is_turn || is_swollen {
                self.refreshed_at[list] = Some(eye.position);
                refresh(tracked, shelf, eye, &mut scratch.near);
            } else {
                greet_arrivals(tracked, shelf, eye);
            }
            for (index, tracked) in tracked.iter_mut().enumerate() {
                let start = scratch.records.len();
                if write_record(tracked, shelf, eye, out.usual_age, &mut scratch.records) {
                    let bytes = start..scratch.records.len();
                    scratch.candidates.push(Candidate { list, index, priority: tracked.priority, bytes });
                }
            }
        }
        if scratch.records.len() > room {
            scratch.candidates.sort_unstable_by(|a, b| b.priority.total_cmp(&a.priority));
        }
        for Candidate { list, index, bytes, .. } in scratch.candidates.drain(..) {
            if out.records.len() + bytes.len() <= room {
                out.records.extend_from_slice(&scratch.records[bytes]);
                let tracked = &mut self.lists[list][index];
                tracked.sent |= 1;
                tracked.priority = 0.0;
            }
        }
    }
}

/// Starts tracking what has come into range, and marks as leaving what has gone out of it.
fn refresh(list: &mut Vec<Tracked>, shelf: &Shelf, eye: &Eye, near: &mut Vec<(u16, u32, f32)>) {
    let (enter_m, exit_m) = (shelf.policy.range_m, shelf.policy.range_m * HYSTERESIS);

    near.clear();
    for (slot, entity) in shelf.around(eye.position, exit_m) {
        let distance = entity.position.distance_squared(eye.position);
        let is_seen = || find(list, slot).is_ok_and(|index| list[index].born == Some(entity.born));
        let in_range = distance <= enter_m * enter_m || (distance <= exit_m * exit_m && is_seen());
        if in_range && entity.id != EntityId::Actor(eye.actor.0) {
            near.push((slot, entity.born, distance));
        }
    }
    if near.len() > shelf.policy.max_in_view {
        near.select_nth_unstable_by(shelf.policy.max_in_view, |a, b| a.2.total_cmp(&b.2));
        near.truncate(shelf.policy.max_in_view);
    }
    near.sort_unstable_by_key(|(slot, ..)| *slot);
    for tracked in list.iter_mut().filter(|tracked| tracked.born.is_some()) {
        if near.binary_search_by_key(&tracked.slot, |(slot, ..)| *slot).is_err() {
            *tracked = Tracked::new(tracked.slot, None);
        }
    }
    near.drain(..).for_each(|(slot, born, _)| track(list, slot, born));
}

/// Starts tracking what has just appeared in range, without waiting for the next refresh.
fn greet_arrivals(list: &mut Vec<Tracked>, shelf: &Shelf, eye: &Eye) {
    for (slot, entity) in shelf.arrivals.iter().filter_map(|slot| Some((*slot, shelf.get(*slot)?))) {
        let is_near = entity.position.distance(eye.position) <= shelf.policy.range_m;
        if is_near && entity.id != EntityId::Actor(eye.actor.0) {
            track(list, slot, entity.born);
        }
    }
}

fn track(list: &mut Vec<Tracked>, slot: u16, born: u32) {
    match find(list, slot) {
        Ok(index) if list[index].born == Some(born) => {}
        Ok(index) => list[index] = Tracked::new(slot, Some(born)),
        Err(index) => list.insert(index, Tracked::new(slot, Some(born))),
    }
}

fn find(list: &[Tracked], slot: u16) -> Result<usize, usize> {
    list.binary_search_by_key(&slot, |tracked| tracked.slot)
}

/// Appends the record that the client needs, if it needs one, and raises its priority.
fn write_record(tracked: &mut Tracked, shelf: &Shelf, eye: &Eye, usual_age: u8, out: &mut Vec<u8>) -> bool {
    if tracked.born.is_some() && !shelf.has_changed(tracked.slot, tracked.acked) {
        return false;
    }
    let entity = shelf.get(tracked.slot).filter(|entity| Some(entity.born) == tracked.born);
    let distance_m = entity.map_or(0.0, |entity| entity.position.distance(eye.position));
    // Range is checked here too, so that nobody learns where a teleport led.
    match entity.filter(|_| distance_m <= shelf.policy.range_m * HYSTERESIS) {
        Some(entity) => write_change(tracked, entity, eye.frame, usual_age, out),
        None => {
            if tracked.born.is_some() {
                *tracked = Tracked::new(tracked.slot, None);
            }
            entities::write_gone(tracked.slot, out);
        }
    }
    tracked.priority += shelf.policy.weight / (1.0 + distance_m / HALF_PRIORITY_M);
    true
}

fn write_change(tracked: &Tracked, entity: &Published, frame: u32, usual_age: u8, out: &mut Vec<u8>) {
    let extension = (entity.extension_changed_at > tracked.acked).then_some(entity.extension.as_slice());
    let (baseline, from) = match entity.state_at(tracked.acked, frame) {
        Some(from) => {
            (Baseline::Earlier(Some((frame - tracked.acked) as u8).filter(|age| *age != usual_age)), *from)
        }
        None => (Baseline::Whole(entity.id), State::default()),
    };
    entities::write(tracked.slot, baseline, &from, &entity.state, extension, out);
}
