//! Modules' data that is too large to save with its owner, in pieces that are saved only when they change.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use crate::{Attachments, Data, Key};

/// Numbered pieces of data, such as the squares of a map. Each type of data has all the numbers to itself.
#[derive(Debug, Default)]
pub struct Notes {
    rows: BTreeMap<u64, Attachments>,
    unsaved: BTreeSet<u64>,
}

impl Notes {
    /// Reads one. One that was never written reads as its default.
    pub fn get<T: Data>(&self, key: Key<T>, number: u64) -> Cow<'_, T> {
        self.rows.get(&number).map_or_else(|| Cow::Owned(T::default()), |row| row.get(key))
    }

    /// One, to change and save.
    pub fn edit<T: Data>(&mut self, key: Key<T>, number: u64) -> &mut T {
        self.unsaved.insert(number);
        self.rows.entry(number).or_default().get_mut(key)
    }

    /// Those that have been written, in order.
    pub fn within<T: Data>(
        &self,
        key: Key<T>,
        numbers: impl RangeBounds<u64>,
    ) -> impl Iterator<Item = (u64, &T)> {
        self.rows.range(numbers).filter_map(move |(number, row)| Some((*number, row.find(key)?)))
    }

    /// Deletes one.
    pub fn remove<T: Data>(&mut self, key: Key<T>, number: u64) {
        let Some(row) = self.rows.get_mut(&number) else { return };
        row.remove(key);
        if row.is_empty() {
            self.rows.remove(&number);
        }
        self.unsaved.insert(number);
    }

    /// Every row.
    #[doc(hidden)]
    pub fn rows(&self) -> &BTreeMap<u64, Attachments> {
        &self.rows
    }

    /// Adds a loaded row.
    #[doc(hidden)]
    pub fn insert(&mut self, number: u64, row: Attachments) {
        self.rows.insert(number, row);
    }

    /// The rows changed or removed since the last checkpoint.
    #[doc(hidden)]
    pub fn take_unsaved(&mut self) -> BTreeSet<u64> {
        std::mem::take(&mut self.unsaved)
    }
}
