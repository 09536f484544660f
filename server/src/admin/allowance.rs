//! How often each of many may do something.

use std::collections::BTreeMap;
use std::time::Duration;

/// How many are remembered. One more displaces whoever owes least, since refusing newcomers would lock them out.
const MAX_TRACKED: usize = 4096;

/// So much for each key in a period. All of it may be spent at once, and it comes back evenly.
pub(super) struct Allowance<K> {
    period: Duration,
    unit: Duration,
    /// When each has all of it back.
    paid_at: BTreeMap<K, Duration>,
}

impl<K: Clone + Ord> Allowance<K> {
    /// An `amount` of 0 has no limit.
    pub(super) fn new(amount: u32, period: Duration) -> Self {
        Self { period, unit: period.checked_div(amount).unwrap_or_default(), paid_at: BTreeMap::new() }
    }

    pub(super) fn is_spent(&self, key: &K, now: Duration) -> bool {
        self.paid_at.get(key).is_some_and(|paid_at| *paid_at + self.unit > now + self.period)
    }

    pub(super) fn spend(&mut self, key: K, amount: u32, now: Duration) {
        if self.paid_at.len() >= MAX_TRACKED && !self.paid_at.contains_key(&key) {
            let least = self.paid_at.iter().min_by_key(|(_, paid_at)| **paid_at).map(|(key, _)| key.clone());
            least.and_then(|key| self.paid_at.remove(&key));
        }
        let paid_at = self.paid_at.entry(key).or_default();
        *paid_at = now.max(*paid_at) + self.unit * amount;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_keys_neither_grows_it_nor_frees_one_that_is_spent() {
        let (mut allowance, now) = (Allowance::new(2, Duration::from_secs(60)), Duration::ZERO);
        allowance.spend(0, 2, now);
        (1..MAX_TRACKED + 100).for_each(|key| allowance.spend(key, 1, now));
        assert_eq!(allowance.paid_at.len(), MAX_TRACKED);
        assert!(allowance.is_spent(&0, now));
    }
}
