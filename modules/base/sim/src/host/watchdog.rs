//! The one way in which real time may decide anything in a game. Internal to Lambeer.
//!
//! Counting a script's steps cannot bound its time, because one step may compare two long texts. So a script is also
//! stopped by the clock. The journal notes at which check that happened, and a replay stops it at the same one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Instant;

/// Numbers the checks of the time, and remembers which of them found that it had run out.
#[derive(Default)]
pub struct Watchdog {
    pub(crate) clock: Cell<Option<fn() -> Instant>>,
    checks: Cell<u64>,
    /// Those that the journal has yet to be given.
    pub(crate) fired: RefCell<Vec<u64>>,
    /// Those that fired in the run that is being replayed.
    pub(crate) recorded: RefCell<BTreeSet<u64>>,
}

impl Watchdog {
    /// Makes one for work that is no part of any game.
    pub fn with_clock(clock: fn() -> Instant) -> Self {
        Self { clock: Some(clock).into(), ..Self::default() }
    }

    /// Gives it a clock, in a game whose frames are not timed.
    pub fn start(&self, clock: fn() -> Instant) {
        self.clock.set(Some(clock));
    }

    /// Returns the time, if the host has given a clock. Nothing may depend on it except through [`Self::fires`].
    pub fn now(&self) -> Option<Instant> {
        self.clock.get().map(|now| now())
    }

    /// Returns `is_late`, or in a replay what it was in the run. Every run must call this equally often.
    pub fn fires(&self, is_late: bool) -> bool {
        let check = self.checks.replace(self.checks.get() + 1);
        if is_late {
            self.fired.borrow_mut().push(check);
        }
        is_late || self.recorded.borrow().contains(&check)
    }
}
