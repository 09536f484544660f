//! Limits how often each address or account may do something.

use std::hash::Hash;
use std::time::Duration;

use crate::BoundedMap;

/// How many keys are remembered. One more displaces the few keys that have used the least.
const MAX_TRACKED: usize = 4096;

/// A token bucket for each key: the whole amount may be spent at once, and it comes back evenly over the period.
pub struct RateLimiter<K> {
    period: Duration,
    /// How long one token takes to come back.
    unit: Duration,
    /// When each key's bucket will be full again.
    full_at: BoundedMap<K, Duration>,
}

impl<K: Clone + Hash + Ord> RateLimiter<K> {
    /// An `amount` of 0 has no limit.
    pub fn new(amount: u32, period: Duration) -> Self {
        Self {
            period,
            unit: period.checked_div(amount).unwrap_or_default(),
            full_at: BoundedMap::new(MAX_TRACKED),
        }
    }

    /// Returns whether a key has no token left.
    pub fn is_spent(&self, key: &K, now: Duration) -> bool {
        self.full_at.get(key).is_some_and(|full_at| full_at + self.unit > now + self.period)
    }

    /// Takes tokens from a key, even if it has too few.
    pub fn spend(&self, key: K, amount: u32, now: Duration) {
        self.full_at.update(key, |full_at| now.max(full_at.unwrap_or_default()) + self.unit * amount);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_keys_neither_grows_it_nor_frees_one_that_is_spent() {
        let limiter = RateLimiter::new(2, Duration::from_secs(60));
        let now = Duration::ZERO;
        let keys = 0..MAX_TRACKED + 100;
        limiter.spend(0, 1, now);
        keys.clone().for_each(|key| limiter.spend(key, 1, now));
        let remembered = keys.filter_map(|key| limiter.full_at.get(&key)).count();
        assert!((MAX_TRACKED * 98 / 100..=MAX_TRACKED).contains(&remembered), "{remembered}");
        assert!(limiter.is_spent(&0, now));
    }
}
