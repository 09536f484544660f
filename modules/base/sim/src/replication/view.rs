//! One client's view of others: which records it needs next, and which of those fit.

use lambeer_wire::entities::State;
use lambeer_wire::messages::Entities;

use super::Board;
use super::board::Scene;
use super::candidates::{Candidate, Candidates};
use super::entity_table::{EntityTable, Holds};
use super::hiding::Lookout;
use super::interest::{self, Blocks, Interest};
use super::observer::Observer;
use super::records::Records;
use super::tracked::Tracked;
use super::urgency::{LANES, Urgency, off_aim_of};
use crate::EntityId;
use crate::world::Drawn;

/// What a body gains until its first record is sent. Without it, a distant one would wait for every repeat of the near ones.
const FIRST_PRIORITY: f32 = 2.0;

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

#[derive(Default)]
pub(super) struct ViewBuffers {
    records: Records,
    interest: interest::InterestBuffers,
    others: Candidates,
    creatures: Candidates,
}

/// What one client has in view: players, things, creatures and vehicles.
#[derive(Default)]
pub(super) struct View {
    lists: [Interest; 4],
}

impl View {
    /// Asks the processor to fetch what is gone through in every frame.
    pub(super) fn prefetch(&self) {
        self.lists.iter().for_each(Interest::prefetch);
    }

    /// Works out what the client has in view in this frame.
    pub(super) fn update(
        &mut self,
        scene: &Scene,
        observer: &Observer,
        mut lookout: Option<Lookout>,
        buffers: &mut ViewBuffers,
    ) {
        for (interest, table) in self.lists.iter_mut().zip(scene.tables) {
            interest.update(table, observer, &mut lookout, &mut buffers.interest);
        }
    }

    /// Returns whether the client is told of the body or the vehicle in a slot of its table.
    pub(super) fn shows(&self, scene: &Scene, observer: &Observer, holds: Holds, slot: u32) -> bool {
        let table = scene.tables[holds as usize];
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
                let received = tracked.acknowledge(observer.frame, acked_bits);
                let has_gap = tracked.acked < newest || received.trailing_ones() < RECENT;
                let then = table.state_at(tracked.slot, newest.saturating_sub(BEHIND));
                // One that has spawned or been teleported since then is drawn where it is now.
                let warps = table.entity(tracked.slot).state.pose().warps();
                let then = then.filter(|state| state.pose().warps() == warps);
                let off_aim = off_aim_of(observer, then.map_or(summary.position, State::position));
                if has_gap
                    && off_aim < 2.0
                    && let EntityId::Actor(body) = table.entity(tracked.slot).id
                {
                    found.push((off_aim, Drawn { body, newest: tracked.acked, received }));
                }
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().take(Drawn::MAX).map(|(_, drawn)| drawn).collect()
    }

    /// Fills `out` with the records that have waited longest and matter most.
    pub(super) fn write(
        &mut self,
        scene: &Scene,
        observer: &Observer,
        room: Room,
        ViewBuffers { records, others, creatures, .. }: &mut ViewBuffers,
        out: &mut Entities,
    ) {
        out.usual_age = observer.usual_age();
        out.records.clear();
        records.begin(observer.frame);
        for (interest, table) in self.lists.iter_mut().zip(scene.tables) {
            let candidates =
                if table.policy.holds == Holds::Creatures { &mut *creatures } else { &mut *others };
            gather(interest, table, observer, scene.overload, records, candidates);
        }
        let mut send = |candidate: Candidate, out: &mut Vec<u8>| {
            let tracked = &mut self.lists[candidate.list as usize].list[usize::from(candidate.index)];
            records.append(candidate.record, tracked.wire_slot, out);
            tracked.note_sent(observer.frame);
        };
        let kept = creatures.bytes().min(MIN_CREATURE_BYTES).min(room.usual);
        others.take(room.usual - kept, room.most - kept).for_each(|it| send(it, &mut out.records));
        let left_of = |bytes: usize| bytes.saturating_sub(out.records.len());
        let usual = left_of(room.with_creatures).max(kept);
        let most = left_of(room.most);
        creatures.take(usual.min(most), most).for_each(|it| send(it, &mut out.records));
        self.lists.iter_mut().for_each(Interest::drop_ended);
    }
}

/// Finds the record that the client needs of each entity on a list that is due for one, and raises its priority.
fn gather(
    interest: &mut Interest,
    table: &EntityTable,
    observer: &Observer,
    overload: u8,
    records: &mut Records,
    candidates: &mut Candidates,
) {
    let unsettled = std::mem::take(&mut interest.unsettled);
    if unsettled == Blocks::NONE {
        return;
    }
    let urgency = Urgency::new(table, observer, interest.list.len(), overload);
    let acked_bits = observer.acks.bits_from(observer.frame);
    for first in (0..interest.list.len()).step_by(LANES).filter(|first| unsettled.has(*first)) {
        let verdicts = urgency.judge(&interest.list[first..interest.list.len().min(first + LANES)]);
        if verdicts.leaving | verdicts.stale != 0 {
            interest.unsettled.add(first);
        }
        for index in set_bits(verdicts.leaving).map(|lane| first + lane) {
            if interest.must_say_gone(index, observer.frame, acked_bits) {
                let tracked = &mut interest.list[index];
                tracked.priority += table.policy.weight;
                candidates.push(
                    records.gone(tracked.wire_slot),
                    table.policy.holds,
                    index,
                    tracked.priority,
                    false,
                );
            }
        }
        for lane in set_bits(verdicts.stale & verdicts.due & !verdicts.leaving) {
            let index = first + lane;
            let tracked = &mut interest.list[index];
            tracked.acknowledge(observer.frame, acked_bits);
            if table.summary(tracked.slot).changed_at <= tracked.acked {
                continue;
            }
            if tracked.acked == 0 && table.policy.keeps_history() {
                if !is_whole_due(tracked, observer.frame) && verdicts.aimed_at >> lane & 1 == 0 {
                    continue;
                }
                tracked.priority += FIRST_PRIORITY * f32::from(tracked.sent_before(observer.frame) == 0);
            }
            tracked.priority += verdicts.gains[lane];
            let record = records.change(table, tracked, observer);
            candidates.push(record, table.policy.holds, index, tracked.priority, tracked.is_revealed);
        }
    }
}

/// Until one has arrived, every record of a body is whole, and as long as twenty moves. Three go at once, and then one in
/// four frames.
fn is_whole_due(tracked: &Tracked, frame: u32) -> bool {
    let sent = tracked.sent_before(frame);
    sent >> 3 == 0 || sent & 0b1110 == 0
}

/// Lists the places of the bits that are set, lowest first.
#[inline]
fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}
