//! Writing entities' records. Most viewers need the same ones, so each is packed once a frame.

use lambeer_wire::entities::{self, Baseline, MAX_AGE, State};

use super::entity_table::EntityTable;
use super::observer::Observer;
use super::tracked::Tracked;
use super::wire_slots::FOR_THINGS;

/// Once the records of one frame pass this size they are forgotten, and packed again as they are needed.
const MAX_BYTES: usize = 1 << 20;

/// Most records are no longer than this. A copy of a fixed length is a couple of instructions, so they are copied as if
/// they were just so long, and the rest is cut off.
const SHORT_BYTES: usize = 16;

/// The row of the shared records that have no baseline. Each age has two others, and no baseline has an age of 0.
const WHOLE_ROW: usize = 0;

/// Where a record is among the [`Records`].
#[derive(Clone, Copy, Default)]
pub(super) struct Record(u32);

impl Record {
    /// Enough for a whole record with the largest extension.
    const LENGTH_BITS: u32 = 9;

    #[inline]
    pub(super) fn len(self) -> usize {
        (self.0 % (1 << Self::LENGTH_BITS)) as usize
    }

    #[inline]
    fn start(self) -> usize {
        (self.0 >> Self::LENGTH_BITS) as usize
    }
}

/// The records that have been packed in this frame.
#[derive(Default)]
pub(super) struct Records {
    frame: u32,
    bytes: Vec<u8>,
    /// Those that can be shared: by table, by their baseline's age and whether they state it, and then by slot. A row is
    /// empty until it is first used, and a record that has no length has yet to be packed.
    shared: [Vec<Vec<Record>>; 4],
}

impl Records {
    /// Gets ready for one viewer. The records of earlier viewers may then be gone.
    pub(super) fn begin(&mut self, frame: u32) {
        if std::mem::replace(&mut self.frame, frame) != frame || self.bytes.len() > MAX_BYTES {
            self.bytes.clear();
            self.shared.iter_mut().flatten().for_each(Vec::clear);
        }
    }

    /// Returns the record that brings a client up to date with an entity.
    #[inline]
    pub(super) fn change(&mut self, table: &EntityTable, tracked: &Tracked, observer: &Observer) -> Record {
        let age = self.frame - tracked.acked;
        let row = match table.policy.keeps_history() {
            true if age <= MAX_AGE => {
                Some(age as usize * 2 + usize::from(age == u32::from(observer.usual_age())))
            }
            // With no baseline, a record is whole. One that leaves out the extension is rare.
            _ => (table.summary(tracked.slot).extension_changed_at > tracked.acked).then_some(WHOLE_ROW),
        };
        let rows = &self.shared[table.policy.holds as usize];
        match row.and_then(|row| rows.get(row)?.get(tracked.slot as usize)).filter(|it| it.len() > 0) {
            Some(record) => *record,
            None => self.pack(table, tracked, observer.usual_age(), row),
        }
    }

    /// Returns the record that has a client forget an entity.
    pub(super) fn gone(&mut self, wire_slot: u16) -> Record {
        self.add(|bytes| entities::write_gone(wire_slot, bytes))
    }

    /// Appends a record for a client that knows its entity by `wire_slot`.
    #[inline]
    pub(super) fn append(&self, record: Record, wire_slot: u16, out: &mut Vec<u8>) {
        let start = out.len();
        let bytes = &self.bytes[record.start()..];
        match bytes.first_chunk::<SHORT_BYTES>().filter(|_| record.len() <= SHORT_BYTES) {
            Some(short) => out.extend_from_slice(short),
            None => out.extend_from_slice(&bytes[..record.len()]),
        }
        out.truncate(start + record.len());
        // Each client has its own numbers for things, and it may have been packed for another.
        if FOR_THINGS.contains(&wire_slot) {
            entities::renumber(wire_slot, &mut out[start..]);
        }
    }

    #[inline(never)]
    fn pack(&mut self, table: &EntityTable, tracked: &Tracked, usual_age: u8, row: Option<usize>) -> Record {
        let Tracked { slot, wire_slot, acked, .. } = *tracked;
        let entity = table.entity(slot);
        let extension =
            (table.summary(slot).extension_changed_at > acked).then_some(entity.extension.as_slice());
        let age = Some((self.frame - acked) as u8).filter(|age| *age != usual_age);
        let (baseline, from) = match table.state_at(slot, acked) {
            Some(from) => (Baseline::Earlier(age), *from),
            None => (Baseline::Whole(entity.id), State::default()),
        };
        let record =
            self.add(|bytes| entities::write(wire_slot, baseline, &from, &entity.state, extension, bytes));
        if let Some(row) = row {
            let rows = &mut self.shared[table.policy.holds as usize];
            rows.resize_with(rows.len().max(row + 1), Vec::new);
            rows[row].resize(table.slots_used(), Record::default());
            rows[row][slot as usize] = record;
        }
        record
    }

    fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Record {
        let start = self.bytes.len();
        write(&mut self.bytes);
        Record((start << Record::LENGTH_BITS | (self.bytes.len() - start)) as u32)
    }
}
