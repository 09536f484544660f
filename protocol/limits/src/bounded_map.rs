//! Remembering a little about each of many senders, in bounded memory.

use std::hash::Hash;

use dashmap::DashMap;

/// A full map evicts one in so many of its keys.
const EVICTED_ONE_IN: usize = 64;

/// A map that tasks and threads can share, and that makes room for a new key by evicting the lowest values.
///
/// Threads that add keys at the same moment can each take it one past its capacity, until the next new key.
pub struct BoundedMap<K, V> {
    entries: DashMap<K, V>,
    capacity: usize,
}

impl<K: Clone + Hash + Ord, V: Copy + Ord> BoundedMap<K, V> {
    /// Makes an empty map that holds at most `capacity` keys.
    pub fn new(capacity: usize) -> Self {
        Self { entries: DashMap::new(), capacity }
    }

    /// Returns a copy of the key's value, unless it has none or has been evicted.
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).map(|entry| *entry)
    }

    /// Replaces the key's value with what `change` makes of the old one, atomically, and returns the new value.
    pub fn update(&self, key: K, change: impl Fn(Option<V>) -> V) -> V {
        if !self.entries.contains_key(&key) && self.entries.len() >= self.capacity {
            self.make_room();
        }
        *self
            .entries
            .entry(key)
            .and_modify(|value| *value = change(Some(*value)))
            .or_insert_with(|| change(None))
    }

    /// Finding the lowest value means reading them all, so a few go at once. A stream of new keys then costs little for each.
    fn make_room(&self) {
        // The key breaks ties, so that the choice never depends on hash order.
        let mut all: Vec<_> =
            self.entries.iter().map(|entry| (*entry.value(), entry.key().clone())).collect();
        let kept = self.capacity.saturating_sub(1 + self.capacity / EVICTED_ONE_IN);
        if let Some(last) = all.len().checked_sub(kept + 1) {
            all.select_nth_unstable(last);
            all[..=last].iter().for_each(|(_, key)| _ = self.entries.remove(key));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_key_evicts_and_it_evicts_the_lowest_value() {
        let map = BoundedMap::new(2);
        for (key, amount) in [('a', 5), ('b', 1), ('a', 1), ('b', 1), ('c', 1)] {
            map.update(key, |total| total.unwrap_or(0) + amount);
        }
        assert_eq!(['a', 'b', 'c'].map(|key| map.get(&key)), [Some(6), None, Some(1)]);
    }
}
