//! Writing one entity's record. Most viewers need the same ones, so each is packed once a frame.

use lambeer_wire::entities::{self, Baseline, MAX_AGE, State};

use super::entity_table::EntityTable;
use super::tracked::Tracked;

/// More than the longest record that is a difference and has no extension.
const SHARED_BYTES: usize = 27;

#[derive(Clone, Copy, Default)]
struct Shared {
    frame: u32,
    length: u8,
    bytes: [u8; SHARED_BYTES],
}

/// This frame's records of one table that has a history: by their baseline's age and whether they
/// state it, and then by slot.
#[derive(Default)]
pub(super) struct Records(Vec<Vec<Shared>>);

impl Records {
    /// Appends the record for a client that has the entity as it was at the frame `acked`.
    #[inline]
    pub(super) fn write(
        &mut self,
        table: &EntityTable,
        &Tracked { slot, acked, .. }: &Tracked,
        wire_slot: u16,
        frame: u32,
        usual_age: u8,
        out: &mut Vec<u8>,
    ) {
        let age = frame - acked;
        let start = out.len();
        let can_share = table.policy.keeps_history()
            && age <= MAX_AGE
            && table.summary(slot).extension_changed_at <= acked;
        if !can_share {
            return pack(table, slot, wire_slot, frame, acked, usual_age, out);
        }
        let row = age as usize * 2 + usize::from(age == u32::from(usual_age));
        let index = slot as usize;
        match self.0.get(row).and_then(|row| row.get(index)).filter(|shared| shared.frame == frame) {
            Some(shared) => {
                // A copy of a fixed length is a couple of instructions.
                out.extend_from_slice(&shared.bytes);
                out.truncate(start + usize::from(shared.length));
            }
            None => {
                pack(table, slot, wire_slot, frame, acked, usual_age, out);
                self.keep(row, index, frame, &out[start..]);
            }
        }
    }

    fn keep(&mut self, row: usize, index: usize, frame: u32, record: &[u8]) {
        self.0.resize_with(self.0.len().max(row + 1), Vec::new);
        let row = &mut self.0[row];
        row.resize(row.len().max(index + 1), Shared::default());
        row[index].frame = frame;
        row[index].length = record.len() as u8;
        row[index].bytes[..record.len()].copy_from_slice(record);
    }
}

#[inline(never)]
fn pack(
    table: &EntityTable,
    slot: u32,
    wire_slot: u16,
    frame: u32,
    acked: u32,
    usual_age: u8,
    out: &mut Vec<u8>,
) {
    let entity = table.entity(slot);
    let extension = (table.summary(slot).extension_changed_at > acked).then_some(entity.extension.as_slice());
    let (baseline, from) = match table.state_at(slot, acked) {
        Some(from) => (Baseline::Earlier(Some((frame - acked) as u8).filter(|age| *age != usual_age)), *from),
        None => (Baseline::Whole(entity.id), State::default()),
    };
    entities::write(wire_slot, baseline, &from, &entity.state, extension, out);
}
