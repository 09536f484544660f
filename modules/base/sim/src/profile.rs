//! Where a frame's time goes. The game never acts on it, so a run still repeats exactly.

use std::time::{Duration, Instant};

/// Time spent so far in each module, and in the kernel's own parts.
#[derive(Default)]
pub(crate) struct Profile {
    /// The host's clock, if it wants a profile.
    pub(crate) clock: Option<fn() -> Instant>,
    /// None between frames.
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
        match self.spent.iter_mut().find(|(name, _)| *name == part) {
            Some((_, spent)) => *spent += took,
            None => self.spent.push((part, took)),
        }
    }

    pub(crate) fn stop(&mut self) {
        self.last = None;
    }
}
