//! A script that has been loaded: its sandbox, and the functions that it has declared.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use lambeer_sim::World;
use lambeer_sim::host::Watchdog;
use lambeer_sim::rand::SeedableRng;
use lambeer_sim::serde_json::Value as Json;
use mlua::{Function, Value};
use rand_pcg::Pcg64;

use crate::events::Waiting;
use crate::program::{Handler, LoadError, Manifest, Program, file_of};
use crate::sandbox::{Budget, Sandbox};
use crate::{Scripts, api};

/// What a script can reach during one call.
pub(crate) enum Access<'a> {
    /// Its top is running, and declares things.
    Loading,
    /// It is reviewing an attempt, and may only look.
    Reading(&'a Scripts, &'a World),
    Changing(&'a Scripts, &'a mut World),
}

impl Access<'_> {
    /// Lends the same to a call that is made inside this one.
    pub(crate) fn reborrow(&mut self) -> Access<'_> {
        match self {
            Self::Loading => Access::Loading,
            Self::Reading(module, world) => Access::Reading(module, world),
            Self::Changing(module, world) => Access::Changing(module, world),
        }
    }

    pub(crate) fn game(&self) -> Option<(&Scripts, &World)> {
        match self {
            Self::Loading => None,
            Self::Reading(module, world) => Some((module, world)),
            Self::Changing(module, world) => Some((module, world)),
        }
    }
}

pub(crate) struct Script {
    pub(crate) program: Arc<Program>,
    pub(crate) manifest: RefCell<Manifest>,
    pub(crate) handlers: RefCell<Vec<Function>>,
    /// The first mistake in the host's settings for it.
    pub(crate) bad_setting: RefCell<Option<(String, String)>>,
    /// Its timers in the order in which they are due. The store has the same, by key.
    pub(crate) agenda: RefCell<BTreeSet<(Duration, String)>>,
    pub(crate) backlog: RefCell<VecDeque<Waiting>>,
    /// The world time by which its lines in the log and the history are paid for.
    lines_paid_at: Cell<Duration>,
    is_dropping_lines: Cell<bool>,
    /// Its `math.random`. It is seeded from the world once the script has loaded.
    pub(crate) rng: RefCell<Pcg64>,
    pub(crate) sandbox: Sandbox,
}

impl Script {
    /// Makes a sandbox, and runs the top of the script in it.
    pub(crate) fn load(program: Arc<Program>, watchdog: Rc<Watchdog>) -> Result<Self, LoadError> {
        let script = Self {
            sandbox: Sandbox::new(
                &file_of(&program.name),
                &api::PATHS,
                program.limits.of_sandbox(),
                watchdog,
            ),
            program,
            manifest: RefCell::default(),
            handlers: RefCell::default(),
            bad_setting: RefCell::default(),
            agenda: RefCell::default(),
            backlog: RefCell::default(),
            lines_paid_at: Cell::default(),
            is_dropping_lines: Cell::new(false),
            rng: Pcg64::seed_from_u64(0).into(),
        };
        let ran = script.sandbox.meter.measure(Budget::Own, || {
            script.call_function(Access::Loading, &script.sandbox.load(&script.program.bytecode)?, &[])
        });
        if let Some((key, problem)) = script.bad_setting.take() {
            return Err(LoadError::Setting(key, problem));
        }
        ran.map_err(LoadError::Script)?;
        match script.program.overrides.keys().next().filter(|_| script.manifest.borrow().settings.is_none()) {
            Some(key) => Err(LoadError::Setting(key.clone(), "that script has no settings".into())),
            None => Ok(script),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.program.name
    }

    /// Returns whether it may write one more line to the log or the history. Without a limit it could fill the disk.
    pub(crate) fn may_write(&self, now: Duration) -> bool {
        const EACH: Duration = Duration::from_millis(200);
        const BURST: u32 = 1000;
        let paid_at = self.lines_paid_at.get().max(now) + EACH;
        if paid_at <= now + EACH * BURST {
            self.lines_paid_at.set(paid_at);
        } else if !self.is_dropping_lines.replace(true) {
            tracing::warn!(
                script = self.name(),
                "it prints and records over 5 lines a second, so some are dropped"
            );
        }
        self.lines_paid_at.get() == paid_at
    }

    /// Puts the file and the line at which a handler begins before a fault.
    pub(crate) fn blame(&self, handler: Handler, fault: &str) -> String {
        let handlers = self.handlers.borrow();
        handlers.get(handler).map_or_else(|| fault.to_owned(), |function| self.sandbox.blame(function, fault))
    }

    /// Calls a handler, and has `read` make something of what it returns.
    pub(crate) fn call<T>(
        &self,
        access: Access,
        handler: Handler,
        arguments: &[Json],
        read: impl FnOnce(&[Value]) -> Result<T, String>,
    ) -> Result<T, String> {
        let arguments: Result<Vec<_>, _> =
            arguments.iter().map(|value| self.sandbox.to_luau(value)).collect();
        self.call_with(access, handler, &arguments?, read)
    }

    pub(crate) fn call_with<T>(
        &self,
        access: Access,
        handler: Handler,
        arguments: &[Value],
        read: impl FnOnce(&[Value]) -> Result<T, String>,
    ) -> Result<T, String> {
        let function =
            self.handlers.borrow().get(handler).cloned().ok_or("it loaded differently than before")?;
        let results = self.call_function(access, &function, arguments)?;
        read(&results).map_err(|fault| self.sandbox.blame(&function, &fault))
    }

    /// Returns the first of a handler's results as JSON.
    pub(crate) fn first(&self, results: &[Value]) -> Result<Json, String> {
        self.sandbox.to_json(results.first().unwrap_or(&Value::Nil))
    }

    fn call_function(
        &self,
        mut access: Access,
        function: &Function,
        arguments: &[Value],
    ) -> Result<Vec<Value>, String> {
        let mut bridge = |number, arguments| api::answer(self, access.reborrow(), number, arguments);
        self.sandbox.call(function, arguments, &mut bridge)
    }
}
