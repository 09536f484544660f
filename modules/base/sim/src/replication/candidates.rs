//! Records that compete for one part of a snapshot.

use std::cmp::Reverse;

use super::entity_table::Holds;
use super::records::Record;

/// Priorities are ranked in steps of about a fifth, from 2⁻¹² to 2²⁰. Counting bytes by rank leaves only a few to be sorted.
const RANKS: usize = 128;

/// A record that wants a place in this snapshot.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) record: Record,
    /// Which of the view's lists its entity is on, and where.
    pub(super) list: Holds,
    pub(super) index: u16,
    rank: u8,
    priority: f32,
}

#[derive(Default)]
pub(super) struct Candidates {
    all: Vec<Candidate>,
    bytes: usize,
    /// How much of that is of bodies that have come out of cover, and have yet to be sent.
    revealed_bytes: usize,
    /// Places in `all`, while they are being sorted.
    order: Vec<usize>,
}

impl Candidates {
    #[inline]
    pub(super) fn push(
        &mut self,
        record: Record,
        list: Holds,
        index: usize,
        priority: f32,
        is_revealed: bool,
    ) {
        self.all.push(Candidate { record, list, index: index as u16, rank: rank_of(priority), priority });
        self.bytes += record.len();
        self.revealed_bytes += record.len() * usize::from(is_revealed);
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes out the most urgent `usual` bytes, and forgets the rest. Bodies that have just come out of cover may pass that,
    /// up to `most`. So may the most urgent record, or small ones could keep a large one out for ever.
    pub(super) fn take(&mut self, usual: usize, most: usize) -> impl Iterator<Item = Candidate> {
        let usual = (usual + std::mem::take(&mut self.revealed_bytes)).min(most).max(usual);
        if std::mem::take(&mut self.bytes) > usual {
            self.keep_most_urgent(usual, most);
        }
        self.all.drain(..)
    }

    fn keep_most_urgent(&mut self, usual: usize, most: usize) {
        let mut bytes_by_rank = [0_u32; RANKS];
        let mut top = 0;
        for candidate in &self.all {
            bytes_by_rank[usize::from(candidate.rank) % RANKS] += candidate.record.len() as u32;
            top = top.max(candidate.rank);
        }
        // All the ranks above the `cut` fit whole, and those at the cut share what is then left.
        let mut left = usual;
        let mut cut = top;
        while let Some(rest) = left.checked_sub(bytes_by_rank[usize::from(cut)] as usize) {
            left = rest;
            cut -= 1;
        }
        self.sort(|it| it.rank == cut);
        if cut == top {
            left = self.all[self.order[0]].record.len().min(most).max(usual);
        }
        self.promote(cut, &mut left);
        // A large record may have left room for smaller ones.
        self.sort(|it| (it.rank < cut) & (it.record.len() <= left));
        self.promote(cut, &mut left);
        // Which records go follows no pattern, so this has no branch.
        let mut kept = 0;
        for index in 0..self.all.len() {
            self.all[kept] = self.all[index];
            kept += usize::from(self.all[index].rank > cut);
        }
        self.all.truncate(kept);
    }

    /// Lists some of the candidates in `order`, the most urgent first.
    fn sort(&mut self, is_wanted: impl Fn(&Candidate) -> bool) {
        // Which are wanted follows no pattern, so this has no branch.
        self.order.resize(self.all.len(), 0);
        let mut count = 0;
        for (index, candidate) in self.all.iter().enumerate() {
            self.order[count] = index;
            count += usize::from(is_wanted(candidate));
        }
        self.order.truncate(count);
        self.order.sort_unstable_by_key(|index| Reverse((self.all[*index].priority.to_bits(), *index)));
    }

    /// Raises above the cut the candidates in `order` that fit in what is `left`.
    fn promote(&mut self, cut: u8, left: &mut usize) {
        for index in &self.order {
            let candidate = &mut self.all[*index];
            if let Some(rest) = left.checked_sub(candidate.record.len()) {
                *left = rest;
                candidate.rank = cut + 1;
            }
        }
    }
}

/// The bits of a positive number sort as it does, so its exponent and the next two bits make a rank.
#[inline]
fn rank_of(priority: f32) -> u8 {
    const SHIFT: u32 = f32::MANTISSA_DIGITS - 3;
    const LOWEST: u32 = (1.0_f32 / 4096.0).to_bits() >> SHIFT;
    (priority.to_bits() >> SHIFT).saturating_sub(LOWEST).min(RANKS as u32 - 1) as u8
}
