//! Noticing that ticks are taking too long, so that the game can send less before any is late.

use std::time::Duration;

/// The level rises while ticks take more than the first share of their time, and falls under the second. The gap is
/// narrow, or a rush of joins would leave updates thin for good on a server that could do without.
const BUSY: (f64, f64) = (0.6, 0.5);
const MOST: u8 = 3;

/// Turns the time that ticks take into the level that `Game::set_overload` is given.
#[derive(Default)]
pub(crate) struct LoadMeter {
    level: u8,
    ticks: u32,
    busy: Duration,
}

impl LoadMeter {
    /// Adds a tick, and returns the level, which moves a step a second at most.
    pub(crate) fn record(&mut self, took: Duration, tick_rate: u32) -> u8 {
        self.ticks += 1;
        self.busy += took;
        if self.ticks >= tick_rate {
            let level = match self.busy.as_secs_f64() {
                share if share > BUSY.0 => (self.level + 1).min(MOST),
                share if share < BUSY.1 => self.level.saturating_sub(1),
                _ => self.level,
            };
            *self = Self { level, ..Self::default() };
        }
        self.level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rises_under_load_holds_in_between_and_falls_after() {
        let mut meter = LoadMeter::default();
        let mut second = |ms| (0..30).map(|_| meter.record(Duration::from_millis(ms), 30)).last().unwrap();
        assert_eq!([5, 25, 25, 25, 25, 18, 15, 5, 5, 5].map(&mut second), [0, 1, 2, 3, 3, 3, 2, 1, 0, 0]);
    }
}
