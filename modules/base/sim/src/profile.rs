//! Where a frame's time goes, and other counts. The game never acts on them, so a run still repeats exactly.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, ThreadId};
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
    /// The name and value of what tells it from others of its name.
    pub label: Option<(&'a str, &'a str)>,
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
    /// The parts of the present lap that have been timed apart.
    within_lap: RefCell<Vec<(&'static str, Duration)>>,
}

impl Profile {
    pub(crate) fn start(&mut self) {
        self.last = self.clock.map(|now| now());
    }

    /// Puts the time since the last lap down to `part`.
    pub(crate) fn lap(&mut self, part: &'static str) {
        let (Some(clock), Some(last)) = (self.clock, &mut self.last) else { return };
        let now = clock();
        let mut took = now - std::mem::replace(last, now);
        while let Some((inner, its_share)) = self.within_lap.get_mut().pop() {
            took = took.saturating_sub(its_share);
            self.add(inner, its_share);
        }
        self.add(part, took);
    }

    /// Puts some of the present lap down to `part`. Outside a frame there is no lap, and it is not counted.
    pub(crate) fn set_apart(&self, part: &'static str, took: Duration) {
        self.within_lap.borrow_mut().extend(self.last.map(|_| (part, took)));
    }

    fn add(&mut self, part: &'static str, took: Duration) {
        match self.spent.iter_mut().find(|(name, _)| std::ptr::eq(*name, part) || *name == part) {
            Some((_, spent)) => *spent += took,
            None => self.spent.push((part, took)),
        }
    }

    /// Makes a stopwatch, for a lap in which the game's work and the host's alternate.
    pub(crate) fn stopwatch(&self) -> Stopwatch {
        Stopwatch { clock: self.clock, thread: thread::current().id(), spent_ns: AtomicU64::new(0) }
    }

    /// Puts what a stopwatch has timed down to `part`, and leaves out the rest of the lap, which was the host's.
    pub(crate) fn lap_by(&mut self, part: &'static str, stopwatch: Stopwatch) {
        let Some(clock) = self.last.and(self.clock) else { return };
        self.last = Some(clock());
        self.add(part, Duration::from_nanos(stopwatch.spent_ns.into_inner()));
    }

    pub(crate) fn stop(&mut self) {
        self.last = None;
    }
}

/// Adds up pieces of work. Only those on the thread that made it count, so that the parts of a frame add up to its length.
pub(crate) struct Stopwatch {
    clock: Option<fn() -> Instant>,
    thread: ThreadId,
    spent_ns: AtomicU64,
}

impl Stopwatch {
    pub(crate) fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(now) = self.clock.filter(|_| thread::current().id() == self.thread) else { return work() };
        let started = now();
        let result = work();
        self.spent_ns.fetch_add((now() - started).as_nanos() as u64, Ordering::Relaxed);
        result
    }
}
