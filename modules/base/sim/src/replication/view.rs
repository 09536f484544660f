//! One client's view of others: which records it needs next, and which of those fit.

use lambeer_wire::entities::State;
use lambeer_wire::messages::Entities;
use lambeer_wire::{Acks, entities};

use super::Board;
use super::entity_table::{EntityTable, Holds};
use super::hiding::Lookout;
use super::interest::{self, HYSTERESIS, Interest};
use super::records::Records;
use super::tracked::Tracked;
use crate::world::Drawn;
use crate::{ActorId, EntityId, Vec3};

/// An entity this far away gains priority at half the rate of one that is touching, and one twice as far at a fifth.
const HALF_PRIORITY_M: f32 = 20.0;

/// A body within this of the line that the viewer faces along, and this much more for each metre of
/// range, may be aimed at. It is never thinned out.
const AIMED_AT: (f32, f32) = (1.5, 0.05);

/// What such a body gains on top of what its distance gives.
const AIMED_PRIORITY: f32 = 3.0;

/// What a body gains until its first record is sent. Without it, a distant one would wait for every repeat of the near ones.
const FIRST_PRIORITY: f32 = 2.0;

/// With more bodies in view than this, or under overload, the distant ones are sent less often.
const CROWD: usize = 64;

/// Bodies beyond this then go in every second snapshot, and beyond twice this in every fourth. Each
/// level of overload halves it.
const EVERY_FRAME_M: f32 = 50.0;

/// Creatures get the room that players and things leave, and at least this much, so that the nearest few still move when
/// a crowd of players fills every snapshot.
const MIN_CREATURE_BYTES: usize = 64;

/// How many bytes of records a snapshot has room for.
pub(super) struct Room {
    /// What players and things may take.
    pub(super) usual: usize,
    /// How far creatures may fill it up after them.
    pub(super) with_creatures: usize,
    /// What the datagram holds.
    pub(super) most: usize,
}

/// Who is looking, and when.
pub(super) struct Observer<'a> {
    pub(super) actor: ActorId,
    /// The slot of the viewer's own body.
    pub(super) slot: Option<u32>,
    pub(super) position: Vec3,
    /// Where the viewer is also looking from, such as a scouting bird.
    pub(super) viewpoint: Option<Vec3>,
    pub(super) heading: Vec3,
    pub(super) frame: u32,
    pub(super) acks: &'a Acks,
}

impl Observer<'_> {
    /// Returns whether a slot holds the viewer's own body. Each table numbers its slots from 0.
    pub(super) fn is_own(&self, table: &EntityTable, slot: u32) -> bool {
        table.policy.holds == Holds::Players && self.slot == Some(slot)
    }

    /// Returns the square of the distance to a point from the viewer's body or their viewpoint, whichever is nearer.
    #[inline]
    pub(super) fn distance_m2(&self, to: Vec3) -> f32 {
        let from_body = to.distance_squared(self.position);
        self.viewpoint.map_or(from_body, |viewpoint| to.distance_squared(viewpoint).min(from_body))
    }

    pub(super) fn places(&self) -> [Vec3; 2] {
        [self.position, self.viewpoint.unwrap_or(self.position)]
    }

    /// Returns whether this viewer does now what each does once in so many frames.
    pub(super) fn is_turn(&self, every: u32) -> bool {
        self.frame.wrapping_add(self.actor.0).is_multiple_of(every)
    }

    /// Returns how far an offset from the viewer lies to the side of where they face, as a share of how far a body can
    /// and still be aimed at. Behind them it is infinite.
    #[inline]
    fn off_aim(&self, offset: Vec3) -> f32 {
        let ahead_m = offset.dot(self.heading);
        let aside_m = offset.z * self.heading.x - offset.x * self.heading.z;
        let share = aside_m.abs() / (AIMED_AT.0 + ahead_m.abs() * AIMED_AT.1);
        std::hint::select_unpredictable(ahead_m > 0.0, share, f32::INFINITY)
    }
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
pub(super) struct ViewBuffers {
    /// How far the server is overloaded; 0 for not at all.
    pub(super) overload: u8,
    /// One for each list of a [`View`].
    shared: [Records; 4],
    interest: interest::InterestBuffers,
    wanted: Vec<u16>,
    others: Candidates,
    creatures: Candidates,
}

/// Records that compete for one part of a snapshot.
#[derive(Default)]
struct Candidates {
    records: Vec<u8>,
    list: Vec<Candidate>,
    /// The top of each candidate's priority, whose bits sort as it does, above its number.
    ranks: Vec<u32>,
    /// How much of `records` is of bodies that have come out of cover, and have yet to be sent.
    revealed_bytes: usize,
}

/// What one client has in view: players, things, creatures and vehicles.
#[derive(Default)]
pub(super) struct View {
    lists: [Interest; 4],
    /// Whether the client may need a record of anything on each list, in this frame.
    has_news: [bool; 4],
}

impl View {
    /// Works out what the client has in view in this frame.
    pub(super) fn update(
        &mut self,
        board: &Board,
        observer: &Observer,
        mut lookout: Option<Lookout>,
        buffers: &mut ViewBuffers,
    ) {
        for (list, table) in board.tables().into_iter().enumerate() {
            self.has_news[list] =
                self.lists[list].update(table, observer, &mut lookout, &mut buffers.interest);
        }
    }

    /// Returns whether the client is told of the body or the vehicle in a slot of its table.
    pub(super) fn shows(&self, board: &Board, observer: &Observer, holds: Holds, slot: u32) -> bool {
        let table = board.tables()[holds as usize];
        observer.is_own(table, slot) || self.lists[holds as usize].is_shown(table, slot)
    }

    /// Returns the bodies near the line of aim that the client lacks recent records of. Call it before the frame of
    /// `observer` is written.
    pub(super) fn drawn_with_gaps(&self, board: &Board, observer: &Observer) -> Vec<Drawn> {
        /// A view is a few frames behind the newest snapshot, and may rest on records from well before that.
        const BEHIND: u32 = 2;
        const RECENT: u32 = 16;
        let newest = observer.acks.newest();
        let acked_bits = observer.acks.bits_from(observer.frame);
        let mut found = Vec::new();
        for holds in [Holds::Players, Holds::Creatures] {
            let table = board.tables()[holds as usize];
            for mut tracked in self.lists[holds as usize].list.iter().copied() {
                let summary = table.summary(tracked.slot);
                if tracked.born.is_none()
                    || tracked.born != summary.born
                    || summary.changed_at + RECENT <= newest
                {
                    continue;
                }
                tracked.acknowledge(observer.frame, acked_bits);
                let has_gap = tracked.acked < newest || tracked.received.trailing_ones() < RECENT;
                let then = table.state_at(tracked.slot, newest.saturating_sub(BEHIND));
                // One that has spawned or been teleported since then is drawn where it is now.
                let warps = table.entity(tracked.slot).state.pose().warps();
                let then = then.filter(|state| state.pose().warps() == warps);
                let off_aim =
                    observer.off_aim(then.map_or(summary.position, State::position) - observer.position);
                if has_gap
                    && off_aim < 2.0
                    && let EntityId::Actor(body) = table.entity(tracked.slot).id
                {
                    found.push((off_aim, Drawn { body, newest: tracked.acked, received: tracked.received }));
                }
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().take(Drawn::MAX).map(|(_, drawn)| drawn).collect()
    }

    /// Fills `out` with the records that have waited longest and matter most.
    pub(super) fn write(
        &mut self,
        board: &Board,
        observer: &Observer,
        room: Room,
        buffers: &mut ViewBuffers,
        out: &mut Entities,
    ) {
        out.usual_age = (observer.frame - observer.acks.newest()).min(u8::MAX.into()) as u8;
        out.records.clear();
        for (list, table) in board.tables().into_iter().enumerate() {
            if self.has_news[list] {
                gather(&mut self.lists[list], list as u8, table, observer, out.usual_age, buffers);
            }
        }
        let kept = buffers.creatures.records.len().min(MIN_CREATURE_BYTES).min(room.usual);
        self.fill(&mut buffers.others, room.usual - kept, room.most - kept, &mut out.records);
        let left_of = |bytes: usize| bytes.saturating_sub(out.records.len());
        let usual = left_of(room.with_creatures).max(kept);
        let most = left_of(room.most);
        self.fill(&mut buffers.creatures, usual.min(most), most, &mut out.records);
    }

    /// Appends up to `usual` bytes of the candidates, and clears them. Bodies that have just come out of cover may pass that,
    /// up to `most`. So may the first record, or small ones could keep a large one out for ever.
    fn fill(&mut self, candidates: &mut Candidates, usual: usize, most: usize, out: &mut Vec<u8>) {
        let Candidates { records, list, ranks, revealed_bytes } = candidates;
        let usual = (usual + std::mem::take(revealed_bytes)).min(most).max(usual);
        if records.len() <= usual {
            out.extend_from_slice(records);
        } else {
            ranks.sort_unstable();
            let first = list[usize::from(ranks[ranks.len() - 1] as u16)];
            let mut left = usize::from(first.length).min(most).max(usual);
            for rank in ranks.iter().rev() {
                let Candidate { length, .. } = &mut list[usize::from(*rank as u16)];
                match left.checked_sub(usize::from(*length)) {
                    Some(rest) => left = rest,
                    None => *length = 0,
                }
            }
            list.retain(|candidate| candidate.length > 0);
            for candidate in &*list {
                out.extend_from_slice(&records[candidate.start as usize..][..candidate.length.into()]);
            }
        }
        for Candidate { list, index, .. } in list.drain(..) {
            let tracked = &mut self.lists[usize::from(list)].list[usize::from(index)];
            tracked.sent |= 1;
            tracked.priority = 0.0;
            tracked.is_revealed = false;
        }
        records.clear();
        ranks.clear();
    }
}

/// Writes the record that the client needs of each entity on a list.
fn gather(
    interest: &mut Interest,
    list: u8,
    table: &EntityTable,
    observer: &Observer,
    usual_age: u8,
    buffers: &mut ViewBuffers,
) {
    let ViewBuffers { overload, shared, wanted, others, creatures, .. } = buffers;
    let shared = &mut shared[usize::from(list)];
    let Candidates { records, list: candidates, ranks, revealed_bytes } =
        if table.policy.holds == Holds::Creatures { creatures } else { others };
    interest.acknowledge(observer);
    choose(interest, table, observer, *overload, wanted);
    for &index in wanted.iter() {
        let wire_slot = interest.wire_slot(table, interest.list[usize::from(index)].slot);
        let tracked = &mut interest.list[usize::from(index)];
        let start = records.len();
        // Range is checked here too, so that nobody learns where a teleport led.
        if is_staying(tracked, table, observer) {
            shared.write(table, tracked, wire_slot, observer.frame, usual_age, records);
            *revealed_bytes += (records.len() - start) * usize::from(tracked.is_revealed);
        } else {
            if tracked.born.is_some() {
                *tracked = Tracked::new(tracked.slot, None);
            }
            entities::write_gone(wire_slot, records);
            tracked.priority += table.policy.weight;
        }
        ranks.push(tracked.priority.to_bits() & 0xffff_0000 | candidates.len() as u32);
        candidates.push(Candidate {
            start: start as u32,
            length: (records.len() - start) as u16,
            list,
            index,
        });
    }
}

/// Lists the entities that want a record in this frame, and raises their priorities.
///
/// It runs for every pair of viewer and entity, and its outcomes follow no pattern, so it has no branches.
fn choose(
    interest: &mut Interest,
    table: &EntityTable,
    observer: &Observer,
    overload: u8,
    wanted: &mut Vec<u16>,
) {
    let are_bodies = table.policy.keeps_history();
    let weight = table.policy.weight;
    // A whole horde may be near the line of aim, so of creatures, those that are nearest to it come first.
    let extra_for_closeness = if table.policy.holds == Holds::Creatures { 10.0 } else { 0.0 };
    let is_thinned = are_bodies && (interest.list.len() > CROWD || overload > 0);
    let every_frame_m2 =
        if is_thinned { (EVERY_FRAME_M / f32::from(1_u8 << overload)).powi(2) } else { f32::INFINITY };
    let mut count = 0;
    let mut is_settled = true;
    wanted.resize(interest.list.len(), 0);
    for (index, tracked) in interest.list.iter_mut().enumerate() {
        let summary = table.summary(tracked.slot);
        let offset = summary.position - observer.position;
        let distance_m2 = observer.distance_m2(summary.position);
        let closeness = (1.0 - observer.off_aim(offset)).max(0.0);
        let is_aimed_at = are_bodies & (closeness > 0.0);
        let aimed_gain = AIMED_PRIORITY * (1.0 + extra_for_closeness * closeness * closeness);
        let skipped =
            u32::from(distance_m2 > every_frame_m2) + 2 * u32::from(distance_m2 > 4.0 * every_frame_m2);
        // A client carries a body on from its last two records, so it needs two fresh ones when that would go wrong.
        let has_swerved = summary.swerved_at + 1 >= observer.frame;
        // Until one has arrived, every record of a body is whole, and as long as twenty moves. Three go at once, and then one
        // in four frames, unless it is aimed at.
        let is_new = are_bodies & (tracked.acked == 0);
        let is_whole_due = (tracked.sent >> 3 == 0) | (tracked.sent & 0b1110 == 0);
        let is_move_due = ((observer.frame + tracked.slot) & skipped == 0) | has_swerved;
        let is_due = std::hint::select_unpredictable(is_new, is_whole_due, is_move_due) | is_aimed_at;
        let is_stale = tracked.born.is_none() | (summary.changed_at > tracked.acked);
        let is_wanted = is_stale & (is_due | !is_staying(tracked, table, observer));

        let gain = weight * (skipped + 1) as f32 / (1.0 + distance_m2 * HALF_PRIORITY_M.powi(-2));
        let first_gain = FIRST_PRIORITY * f32::from(is_new & (tracked.sent == 0));
        tracked.priority += (gain + first_gain + aimed_gain * f32::from(is_aimed_at)) * f32::from(is_wanted);
        wanted[count] = index as u16;
        count += usize::from(is_wanted);
        is_settled &= (tracked.sent == 0) & !is_stale;
    }
    wanted.truncate(count);
    interest.is_settled = is_settled;
}

#[inline]
fn is_staying(tracked: &Tracked, table: &EntityTable, observer: &Observer) -> bool {
    let summary = table.summary(tracked.slot);
    let is_in_range = observer.distance_m2(summary.position) <= (table.policy.range_m * HYSTERESIS).powi(2);
    tracked.born.is_some() & (tracked.born == summary.born) & is_in_range
}
