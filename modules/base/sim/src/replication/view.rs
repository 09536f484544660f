//! One client's view of others: which records it needs next, and which of those fit.

use lambeer_wire::messages::Entities;
use lambeer_wire::{Acks, entities};

use super::Board;
use super::interest::{self, HYSTERESIS, Interest, Tracked};
use super::records::Records;
use super::shelf::Shelf;
use crate::{ActorId, Vec3};

/// An entity this far away gains priority at half the rate of one that is touching, and one twice as far at a fifth.
const HALF_PRIORITY_M: f32 = 20.0;

/// A body within this of the line that the viewer faces along, and this much more for each metre of
/// range, may be aimed at. It is never thinned out.
const AIMED_AT: (f32, f32) = (1.5, 0.05);

/// What such a body gains on top of what its distance gives.
const AIMED_PRIORITY: f32 = 3.0;

/// With more bodies in view than this, or under strain, the distant ones are sent less often.
const CROWD: usize = 64;

/// Bodies beyond this then go in every second snapshot, and beyond twice this in every fourth. Each
/// level of strain halves it.
const EVERY_FRAME_M: f32 = 50.0;

/// Who is looking, and when.
pub(super) struct Eye<'a> {
    pub(super) actor: ActorId,
    /// Their own slot.
    pub(super) slot: Option<u16>,
    pub(super) position: Vec3,
    pub(super) heading: Vec3,
    pub(super) frame: u32,
    pub(super) acks: &'a Acks,
}

/// A record that wants a place in this snapshot.
#[derive(Clone, Copy)]
struct Candidate {
    start: u32,
    length: u16,
    list: u8,
    index: u16,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// How far the server is overloaded; 0 for not at all.
    pub(super) strain: u8,
    shared: Records,
    interest: interest::Scratch,
    records: Vec<u8>,
    candidates: Vec<Candidate>,
    /// The top of each candidate's priority, whose bits sort as it does, above its number.
    ranks: Vec<u32>,
}

/// Actors, then things.
#[derive(Default)]
pub(super) struct View([Interest; 2]);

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
        scratch.ranks.clear();
        for (list, shelf) in [&board.actors, &board.things].into_iter().enumerate() {
            if self.0[list].update(shelf, eye, &mut scratch.interest) {
                gather(&mut self.0[list], list as u8, shelf, eye, out.usual_age, scratch);
            }
        }

        let mut send = |Candidate { list, index, .. }: Candidate| {
            let tracked = &mut self.0[usize::from(list)].list[usize::from(index)];
            (tracked.sent, tracked.priority) = (tracked.sent | 1, 0.0);
        };
        if scratch.records.len() <= room {
            scratch.candidates.iter().copied().for_each(send);
            return std::mem::swap(&mut out.records, &mut scratch.records);
        }
        scratch.ranks.sort_unstable();
        let mut left = room;
        for rank in scratch.ranks.iter().rev() {
            let Candidate { length, .. } = &mut scratch.candidates[usize::from(*rank as u16)];
            match left.checked_sub(usize::from(*length)) {
                Some(rest) => left = rest,
                None => *length = 0,
            }
        }
        // They go in the order of their slots, which is how a client stores them.
        for candidate in scratch.candidates.iter().filter(|candidate| candidate.length > 0) {
            out.records
                .extend_from_slice(&scratch.records[candidate.start as usize..][..candidate.length.into()]);
            send(*candidate);
        }
    }
}

/// Writes the record that the client needs of each entity on a list, and raises the priorities of those.
fn gather(interest: &mut Interest, list: u8, shelf: &Shelf, eye: &Eye, usual_age: u8, scratch: &mut Scratch) {
    let acked_bits = eye.acks.bits_from(eye.frame);
    interest.list.retain_mut(|tracked| {
        tracked.sent <<= 1;
        if tracked.sent & acked_bits != 0 {
            tracked.acked = eye.frame - (tracked.sent & acked_bits).trailing_zeros();
            // Older records no longer matter, so a list that is settled need not be gone through.
            tracked.sent &= !(u64::MAX << (eye.frame - tracked.acked));
        }
        tracked.born.is_some() || tracked.acked == 0
    });
    let is_thinned = shelf.policy.keeps_history && (interest.list.len() > CROWD || scratch.strain > 0);
    let every_frame_m =
        if is_thinned { EVERY_FRAME_M / f32::from(1_u8 << scratch.strain) } else { f32::INFINITY };

    let (every_frame_m2, exit_m2) = (every_frame_m.powi(2), (shelf.policy.range_m * HYSTERESIS).powi(2));

    interest.is_settled = true;
    for (index, tracked) in interest.list.iter_mut().enumerate() {
        let (glance, start) = (shelf.glance(tracked.slot), scratch.records.len());
        interest.is_settled &= tracked.sent == 0;
        if tracked.born.is_some() && glance.changed_at <= tracked.acked {
            continue;
        }
        interest.is_settled = false;
        let offset = glance.position - eye.position;
        let distance_m2 = offset.length_squared();
        // Range is checked here too, so that nobody learns where a teleport led.
        if tracked.born.is_some() && tracked.born == glance.born && distance_m2 <= exit_m2 {
            let (ahead_m, aside_m) =
                (offset.dot(eye.heading), offset.z * eye.heading.x - offset.x * eye.heading.z);
            let is_aimed_at = shelf.policy.keeps_history
                & (ahead_m > 0.0)
                & (aside_m.abs() < AIMED_AT.0 + ahead_m * AIMED_AT.1);
            let skipped =
                u32::from(distance_m2 > every_frame_m2) + 2 * u32::from(distance_m2 > 4.0 * every_frame_m2);
            if ((eye.frame + u32::from(tracked.slot)) & skipped != 0) & !is_aimed_at {
                continue;
            }
            tracked.priority +=
                shelf.policy.weight * (skipped + 1) as f32 / (1.0 + distance_m2 / HALF_PRIORITY_M.powi(2));
            tracked.priority += AIMED_PRIORITY * f32::from(u8::from(is_aimed_at));
            scratch.shared.write(
                shelf,
                tracked.slot,
                eye.frame,
                tracked.acked,
                usual_age,
                &mut scratch.records,
            );
        } else {
            if tracked.born.is_some() {
                *tracked = Tracked::new(tracked.slot, None);
            }
            entities::write_gone(tracked.slot, &mut scratch.records);
            tracked.priority += shelf.policy.weight;
        }
        scratch.ranks.push(tracked.priority.to_bits() & 0xffff_0000 | scratch.candidates.len() as u32);
        scratch.candidates.push(Candidate {
            start: start as u32,
            length: (scratch.records.len() - start) as u16,
            list,
            index: index as u16,
        });
    }
}
