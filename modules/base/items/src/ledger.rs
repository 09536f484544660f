//! The record of every item made, moved and destroyed.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ItemId, Name, Place};

/// How many entries are kept; the oldest go first. The totals are kept for good.
const MAX_ENTRIES: usize = 50_000;

/// What happened to an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum What {
    /// The item came into being.
    Created,
    /// It went somewhere else.
    Moved,
    /// It was taken off this stack.
    SplitFrom(ItemId),
    /// Some or all of it joined this stack.
    MergedInto(ItemId),
    /// Some or all of it was used up.
    Destroyed,
}

/// One line of the ledger.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The world time at which it happened.
    pub at: Duration,
    /// The item that it happened to.
    pub item: ItemId,
    /// That item's kind, which is kept in case the item is destroyed.
    pub kind: Name,
    /// How many of it.
    pub count: u32,
    /// Whether the item was made, moved, split, merged or destroyed.
    pub what: What,
    /// Where it ended up, or was when it was destroyed.
    pub place: Place,
    /// Why, such as `loot` or `death`.
    pub cause: Name,
}

/// What is saved of the ledger and its ids, besides the entries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub(crate) last_item: u64,
    pub(crate) last_arrival: u64,
    /// The serial number of the next entry.
    entries: u64,
    /// How many of each kind were ever created, and destroyed.
    pub(crate) kinds: BTreeMap<Name, (u64, u64)>,
}

/// The recent entries, and the totals of all of them.
#[derive(Debug, Default)]
pub struct Ledger {
    pub(crate) totals: Totals,
    entries: VecDeque<Entry>,
    /// The serial numbers of the entries that the last checkpoint left in the save.
    saved: Range<u64>,
}

impl Ledger {
    /// Makes a ledger as it was saved, its entries oldest first.
    pub fn load(totals: Totals, entries: Vec<Entry>) -> Self {
        let mut ledger = Self { totals, entries: entries.into(), saved: 0..0 };
        ledger.saved = ledger.serials();
        ledger
    }

    /// Returns the ledger's running totals.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Returns the serial number that the next entry will have.
    pub fn next_serial(&self) -> u64 {
        self.totals.entries
    }

    /// Returns the kept entries that name an item, oldest first, each after its serial number.
    pub fn trace(&self, item: ItemId) -> impl Iterator<Item = (u64, &Entry)> {
        self.serials().zip(&self.entries).filter(move |(_, entry)| {
            entry.item == item
                || matches!(entry.what, What::SplitFrom(other) | What::MergedInto(other) if other == item)
        })
    }

    /// Returns, by serial number, the entries dropped (`None`) and added since the last call.
    pub fn take_unsaved(&mut self) -> impl Iterator<Item = (u64, Option<&Entry>)> {
        let kept = self.serials();
        let saved = std::mem::replace(&mut self.saved, kept.clone());
        let entries = &self.entries;
        let dropped = saved.start..kept.start.min(saved.end);
        let added = (saved.end.max(kept.start)..kept.end)
            .map(move |serial| (serial, entries.get((serial - kept.start) as usize)));
        dropped.map(|serial| (serial, None)).chain(added)
    }

    pub(crate) fn record(&mut self, entry: Entry) {
        match entry.what {
            What::Created => self.totals.kinds.entry(entry.kind).or_default().0 += u64::from(entry.count),
            What::Destroyed => self.totals.kinds.entry(entry.kind).or_default().1 += u64::from(entry.count),
            _ => {}
        }
        if self.entries.len() >= MAX_ENTRIES {
            self.entries.pop_front();
        }
        // All at once, so that no tick pays for copying a large buffer.
        self.entries.reserve_exact(MAX_ENTRIES.saturating_sub(self.entries.len()));
        self.entries.push_back(entry);
        self.totals.entries += 1;
    }

    fn serials(&self) -> Range<u64> {
        self.totals.entries.saturating_sub(self.entries.len() as u64)..self.totals.entries
    }
}
