//! Counting what a script uses, and stopping it when that is too much.
//!
//! Fuel and memory come out the same in every run. That is why the collector is run from here, at set amounts, and not
//! by Luau, which paces it by the clock.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use lambeer_sim::host::Watchdog;
use mlua::Lua;

/// Allocating this much takes about as long as a step.
const BYTES_PER_FUEL: usize = 64;

/// The clock is read once in so many steps.
const STEPS_PER_LOOK: u64 = 4;

/// At least this much is allocated between two collections.
const MIN_GARBAGE_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) fuel_per_call: u64,
    pub(crate) fuel_per_tick: u64,
    pub(crate) time_per_tick: Duration,
    pub(crate) memory_bytes: usize,
}

/// What a call counts against.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Budget {
    /// That of the tick at this frame and world time.
    Tick(u32, Duration),
    /// One to itself, as an admin's command has.
    Own,
}

/// What has been used of a budget.
#[derive(Clone, Copy, Default)]
struct Used {
    of: Option<Budget>,
    fuel: u64,
    time: Duration,
}

pub(crate) struct Meter {
    limits: Limits,
    file: String,
    watchdog: Rc<Watchdog>,
    used: Cell<Used>,
    /// The fuel of all calls so far.
    total: Cell<u64>,
    /// What that was when the present call began.
    total_at_call: Cell<Option<u64>>,
    steps: Cell<u64>,
    looked_at: Cell<Option<Instant>>,
    heap_bytes: Cell<usize>,
    collect_at_bytes: Cell<usize>,
    /// Why it was stopped, and where. After that every step fails, so no `pcall` can hold on.
    stopped: OnceCell<String>,
}

impl Meter {
    pub(super) fn new(file: &str, limits: Limits, watchdog: Rc<Watchdog>, heap_bytes: usize) -> Self {
        Self {
            limits,
            file: file.to_owned(),
            watchdog,
            used: Cell::default(),
            total: Cell::new(0),
            total_at_call: Cell::new(None),
            steps: Cell::new(0),
            looked_at: Cell::new(None),
            heap_bytes: heap_bytes.into(),
            collect_at_bytes: (heap_bytes + MIN_GARBAGE_BYTES).into(),
            stopped: OnceCell::new(),
        }
    }

    /// Runs a call. One that is made from inside another is part of that.
    pub(crate) fn measure<T>(&self, budget: Budget, call: impl FnOnce() -> T) -> T {
        if self.total_at_call.get().is_some() {
            return call();
        }
        let before = self.used.get();
        if before.of != Some(budget) {
            self.used.set(Used { of: Some(budget), ..Used::default() });
        }
        self.total_at_call.set(Some(self.total.get()));
        self.looked_at.set(self.watchdog.now());
        let result = call();
        self.total_at_call.set(None);
        if budget == Budget::Own {
            self.used.set(before);
        }
        result
    }

    /// Returns whether work that can wait should, so that the tick has fuel left for what cannot.
    pub(crate) fn is_busy(&self, budget: Budget) -> bool {
        let used = self.used.get();
        used.of == Some(budget) && used.fuel > (self.limits.fuel_per_tick - self.limits.fuel_per_call) / 2
    }

    pub(crate) fn total_fuel(&self) -> u64 {
        self.total.get()
    }

    pub(crate) fn stopped(&self) -> Option<&String> {
        self.stopped.get()
    }

    /// Uses up fuel, or fails if there is not that much.
    pub(crate) fn burn(&self, lua: &Lua, fuel: usize) -> Result<(), String> {
        if let Some(why) = self.stopped.get() {
            return Err(why.clone());
        }
        let used = Used { fuel: self.used.get().fuel + fuel as u64, ..self.used.get() };
        self.used.set(used);
        self.total.set(self.total.get() + fuel as u64);
        if self.total_at_call.get().is_some_and(|start| self.total.get() - start > self.limits.fuel_per_call)
        {
            Err(self.stop(lua, "it ran too long in one call, and used up `limits.fuel_per_call`"))
        } else if used.fuel > self.limits.fuel_per_tick {
            Err(self.stop(lua, "it ran too long in one tick, and used up `limits.fuel_per_tick`"))
        } else {
            Ok(())
        }
    }

    /// Luau has this called at each call, return and turn of a loop.
    pub(super) fn step(&self, lua: &Lua) -> Result<(), String> {
        let heap_bytes = lua.used_memory();
        let grown_bytes = heap_bytes.saturating_sub(self.heap_bytes.replace(heap_bytes));
        if heap_bytes > self.collect_at_bytes.get() {
            self.collect(lua)?;
        }
        self.burn(lua, 1 + grown_bytes / BYTES_PER_FUEL)?;
        let steps = self.steps.replace(self.steps.get() + 1);
        if steps.is_multiple_of(STEPS_PER_LOOK) && self.watchdog.fires(self.is_late()) {
            return Err(self.stop(lua, "it ran too long in one tick, and used up `limits.ms_per_tick`"));
        }
        Ok(())
    }

    fn collect(&self, lua: &Lua) -> Result<(), String> {
        let is_collected = lua.gc_collect().is_ok();
        lua.gc_stop();
        let live_bytes = lua.used_memory();
        self.heap_bytes.set(live_bytes);
        let garbage_bytes = live_bytes.min(self.limits.memory_bytes / 2).max(MIN_GARBAGE_BYTES);
        self.collect_at_bytes.set(live_bytes + garbage_bytes);
        let fits = is_collected && live_bytes <= self.limits.memory_bytes;
        if fits { Ok(()) } else { Err(self.stop_for_memory(lua)) }
    }

    fn is_late(&self) -> bool {
        let now = self.watchdog.now();
        let Some((now, before)) = now.zip(self.looked_at.replace(now)) else { return false };
        // One long gap is likelier the machine's doing than the script's, so it counts for little.
        let gap = now - before;
        let mut used = self.used.get();
        used.time += gap.min(self.limits.time_per_tick / 5 + gap / 20);
        self.used.set(used);
        used.time > self.limits.time_per_tick
    }

    pub(super) fn stop_for_memory(&self, lua: &Lua) -> String {
        self.stop(lua, "it needs more memory than `limits.memory_mb`")
    }

    /// Stops the script for good, and returns the first reason that there was.
    pub(super) fn stop(&self, lua: &Lua, why: &str) -> String {
        self.stopped.get_or_init(|| format!("{}: {why}", self.place(lua))).clone()
    }

    /// Returns the file and the line that the script has got to, such as `kits.luau:12`.
    pub(super) fn place(&self, lua: &Lua) -> String {
        /// No more of the server's own functions than this are ever between a fault and the script.
        const MAX_LEVELS: usize = 16;
        let line_at = |level| {
            lua.inspect_stack(level, |frame| {
                frame.current_line().filter(|_| frame.source().short_src.as_deref() == Some(&self.file))
            })?
        };
        match (0..MAX_LEVELS).find_map(line_at) {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }
}
