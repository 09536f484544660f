//! Items changing hands. The ledger has every move, but not who had the item before, nor what was inside it.

use crate::{Entry, Holder, ItemId, Items, Log, What};

/// An item that has appeared, vanished, or gone from one holder to another.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Transfer {
    /// The serial number of the ledger's entry that caused it.
    pub serial: u64,
    /// That entry, rewritten to be about this item if it only went along inside another.
    pub entry: Entry,
    /// Who had it. Nobody had an item that is new.
    pub from: Option<Holder>,
    /// Who has it now. Nobody has one that was destroyed.
    pub to: Option<Holder>,
    /// The container that it went along in.
    pub within: Option<ItemId>,
    /// The item that it is a copy of.
    pub original: Option<ItemId>,
}

impl Items {
    /// Returns the transfers of a transaction that is about to be committed.
    pub(crate) fn transfers(&self, log: &Log) -> Vec<Transfer> {
        let original =
            |item| log.copies.iter().find(|(copy, _)| *copy == item).map(|(_, original)| *original);
        let mut transfers = Vec::new();
        let steps = (self.ledger.next_serial()..).zip(&log.entries).zip(&log.routes);
        for ((serial, &entry), &[from, to]) in steps.filter(|(_, [from, to])| from != to) {
            let moved = Transfer { serial, entry, from, to, within: None, original: original(entry.item) };
            transfers.push(moved);
            if entry.what != What::Moved {
                continue;
            }
            for id in self.with_contents(vec![entry.item]).into_iter().skip(1) {
                if !self.is_ammunition_or_water(id) {
                    let inner = &self[id];
                    let entry =
                        Entry { item: id, kind: inner.kind, count: inner.count, place: inner.place, ..entry };
                    transfers.push(Transfer {
                        entry,
                        within: Some(moved.entry.item),
                        original: original(id),
                        ..moved
                    });
                }
            }
        }
        transfers
    }

    /// Returns whether a stack is the fill of a magazine, a chamber or a flask. Those are used up one by one, and
    /// would be most of all transfers.
    pub(crate) fn is_ammunition_or_water(&self, id: ItemId) -> bool {
        self.is_loaded(id) && self.kind_of(id).is_some_and(|kind| kind.stack > 1)
    }
}
