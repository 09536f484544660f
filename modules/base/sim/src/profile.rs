//! Where a frame's time goes, and other counts. The game never acts on them, so a run still repeats exactly.

use std::time::{Duration, Instant};

/// Totals since the game began.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// Snapshots sent.
    pub snapshots: u64,
    /// Snapshots that a client has not acknowledged, though it has later ones.
    pub snapshots_lost: u64,
    /// Players' actions that were refused.
    pub refused_actions: u64,
    /// Joins that were refused.
    pub refused_joins: u64,
}

/// How good a player's connection has lately been.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkQuality {
    pub(crate) round_trip: Duration,
    /// The share of snapshots that were lost.
    pub(crate) loss: f32,
}

/// The present value of a metric that a module declared.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModuleMetric<'a> {
    /// Its whole name, as `/metrics` shows it.
    pub name: &'a str,
    /// A sentence that says what it measures.
    pub help: &'static str,
    /// Whether it only ever rises. Otherwise it is a gauge.
    pub is_counter: bool,
    /// The count so far, or the gauge's present reading.
    pub value: f64,
}

/// Time spent so far in each module, and in the kernel's own parts.
#[derive(Default)]
pub(crate) struct Profile {
    /// The host's clock, if it wants a profile.
    pub(crate) clock: Option<fn() -> Instant>,
    /// When the last lap ended. There is none between frames.
    last: Option<Instant>,
    pub(crate) spent: Vec<(&'static str, Duration)>,
}

impl Profile {
    pub(crate) fn start(&mut self) {
        self.last = self.clock.map(|now| now());
    }

    /// Puts the time since the last lap down to `part`.
    pub(crate) fn lap(&mut self, part: &'static str) {
        let (Some(clock), Some(last)) = (self.clock, &mut self.last) else { return };
        let now = clock();
        let took = now - std::mem::replace(last, now);
        match self.spent.iter_mut().find(|(name, _)| std::ptr::eq(*name, part) || *name == part) {
            Some((_, spent)) => *spent += took,
            None => self.spent.push((part, took)),
        }
    }

    /// Leaves out the time since the last lap, which was the host's.
    pub(crate) fn skip(&mut self) {
        self.last = self.last.and(self.clock).map(|now| now());
    }

    pub(crate) fn stop(&mut self) {
        self.last = None;
    }
}
