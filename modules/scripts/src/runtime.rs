//! Starting, calling and stopping the scripts of a world.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use lambeer_sim::World;
use lambeer_sim::history::Entry;
use lambeer_sim::rand::SeedableRng;
use lambeer_sim::serde_json::json;
use rand_pcg::Pcg64;

use crate::program::{LoadError, Program, Tried};
use crate::sandbox::Budget;
use crate::script::{Access, Script};
use crate::{Installed, Scripts};

/// The event that a script gets when it has been started. No other script hears it.
pub(crate) const LOADED: &str = "loaded";

/// Scripts may call and review each other this deep. Each level takes some of the thread's stack.
const MAX_NESTING: u32 = 8;

/// The scripts as they are in a world. They outlast a reload of the module, unless they have changed.
#[derive(Default)]
struct Runtime {
    /// What the instances were made for. They are in the same order.
    of: Arc<Vec<Tried>>,
    instances: Vec<Rc<Instance>>,
    nesting: Cell<u32>,
    /// What is wrong with the scripts as they are written.
    flaws: Vec<String>,
}

pub(crate) struct Instance {
    program: Arc<Program>,
    script: RefCell<Option<Rc<Script>>>,
    /// Why the server stopped it.
    pub(crate) stopped: RefCell<Option<String>>,
    is_unreported: Cell<bool>,
    pub(crate) last_error: RefCell<Option<String>>,
    /// The world times of the last minute's errors.
    recent_errors: RefCell<VecDeque<Duration>>,
    pub(crate) cost: Cell<Cost>,
}

/// What a script has taken in this run of the server.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) calls: u64,
    pub(crate) errors: u64,
    pub(crate) fuel: u64,
    pub(crate) time: Duration,
}

/// Who a call is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Game,
    /// A player could cause an error at will, so those do not count toward disabling the script.
    Player,
    Admin,
    /// Another script, which pays for the fuel. Nor do its errors count, since they may be due to what it passed.
    Script,
}

impl Instance {
    fn new(program: Arc<Program>, cost: Cost) -> Self {
        Self {
            program,
            script: RefCell::default(),
            stopped: RefCell::default(),
            is_unreported: Cell::new(false),
            last_error: RefCell::default(),
            recent_errors: RefCell::default(),
            cost: cost.into(),
        }
    }

    pub(crate) fn script(&self) -> Option<Rc<Script>> {
        self.script.borrow().clone()
    }

    pub(crate) fn stop(&self, why: String) {
        tracing::error!(script = self.program.name, "the script is disabled: {why}");
        self.script.take();
        self.stopped.replace(Some(why));
        self.is_unreported.set(true);
    }

    fn note_error(&self, script: &Script, error: &str, caller: Caller, now: Duration) {
        self.cost.set(Cost { errors: self.cost.get().errors + 1, ..self.cost.get() });
        if self.script.borrow().is_none() {
            return;
        }
        if let Some(why) = script.sandbox.meter.stopped() {
            return self.stop(why.clone());
        }
        if self.last_error.replace(Some(error.to_owned())).as_deref() != Some(error) {
            tracing::warn!(script = self.program.name, "{error}");
        }
        let mut recent = self.recent_errors.borrow_mut();
        recent.retain(|at| now - *at < Duration::from_secs(60));
        recent.extend(matches!(caller, Caller::Game | Caller::Admin).then_some(now));
        if recent.len() as f64 >= *self.program.limits.errors_per_minute {
            self.stop(format!("{error} (it failed {} times within a minute)", recent.len()));
        }
    }
}

impl Runtime {
    /// Counts one more call inside those that are running, and returns how many that was before.
    fn go_deeper(&self) -> Result<u32, String> {
        match self.nesting.get() {
            MAX_NESTING => Err(format!("scripts may be called from scripts only {MAX_NESTING} deep")),
            nesting => Ok(self.nesting.replace(nesting + 1)),
        }
    }
}

/// Returns a sentence on each script that does not load, may not work, or has been stopped.
pub fn problems(world: &World) -> Vec<String> {
    let Some(runtime) = world.scratch.get::<Runtime>() else { return Vec::new() };
    let stopped = runtime.instances.iter().filter_map(|instance| {
        Some(format!(
            "the script `{}` is disabled: {}",
            instance.program.name,
            instance.stopped.borrow().as_ref()?
        ))
    });
    runtime.flaws.iter().cloned().chain(stopped).collect()
}

fn tick_of(world: &World) -> Budget {
    Budget::Tick(world.clock().frame(), world.clock().now())
}

impl Script {
    /// Returns whether it has done so much in this tick that events, timers and players' commands should wait.
    pub(crate) fn is_busy(&self, world: &World) -> bool {
        self.sandbox.meter.is_busy(tick_of(world))
    }
}

impl Scripts {
    fn runtime<'a>(&self, world: &'a World) -> Option<&'a Runtime> {
        world.scratch.get::<Runtime>().filter(|runtime| Arc::ptr_eq(&runtime.of, &self.tried))
    }

    pub(crate) fn instance<'a>(&self, world: &'a World, index: usize) -> Option<&'a Rc<Instance>> {
        self.runtime(world)?.instances.get(index)
    }

    pub(crate) fn running(&self, world: &World, index: usize) -> Option<Rc<Script>> {
        self.instance(world, index)?.script()
    }

    /// Brings the world's scripts into line with this module's. Those that have not changed go on as they are.
    pub(crate) fn start_all(&self, world: &mut World) {
        if self.runtime(world).is_some() {
            return;
        }
        let before: Runtime = std::mem::take(world.scratch.get_mut());
        let mut fresh = Vec::new();
        let instances = self.tried.iter().enumerate().map(|(index, Tried { program, manifest })| {
            let old =
                before.of.iter().zip(&before.instances).find(|(old, _)| old.program.name == program.name);
            match old {
                Some((old, instance))
                    if old.program.is_same_as(program)
                        && old.manifest.as_ref().ok() == manifest.as_ref().ok() =>
                {
                    instance.clone()
                }
                _ => {
                    fresh.push(index);
                    Rc::new(Instance::new(
                        program.clone(),
                        old.map(|(_, it)| it.cost.get()).unwrap_or_default(),
                    ))
                }
            }
        });
        let instances = instances.collect();
        let flaws = self.installed.iter().flat_map(|Installed { name, error, warnings, .. }| {
            let error = error.iter().map(move |error| format!("the script `{name}` does not load: {error}"));
            error.chain(
                warnings.iter().map(move |warning| format!("the script `{name}` may not work: {warning}")),
            )
        });
        let flaws = flaws.collect();
        *world.scratch.get_mut() =
            Runtime { of: self.tried.clone(), instances, nesting: Cell::new(0), flaws };
        self.start(world, &fresh);
    }

    /// Drops a script with all its variables, and starts it again unless an admin has disabled it.
    pub(crate) fn start_afresh(&self, world: &mut World, index: usize) {
        let instances = &mut world.scratch.get_mut::<Runtime>().instances;
        instances[index] =
            Rc::new(Instance::new(self.tried[index].program.clone(), instances[index].cost.get()));
        self.start(world, &[index]);
    }

    /// All are loaded before any is told so, because it may then call another.
    fn start(&self, world: &mut World, indices: &[usize]) {
        for &index in indices {
            let name = &self.installed[index].name;
            if self.installed[index].error.is_some() || self.store.is_disabled(world, name) {
                continue;
            }
            let loaded = self.load(world, index);
            let Some(instance) = self.instance(world, index) else { continue };
            match loaded {
                Ok(script) => drop(instance.script.replace(Some(Rc::new(script)))),
                Err(why) => instance.stop(why),
            }
        }
        for &index in indices {
            let listeners = self.manifest(index).into_iter().flat_map(|manifest| &manifest.listeners);
            for (_, handler) in listeners.filter(|(event, _)| event == LOADED) {
                self.notify(world, index, *handler, &[json!({})]);
            }
        }
    }

    fn load(&self, world: &mut World, index: usize) -> Result<Script, String> {
        let script = Script::load(self.tried[index].program.clone(), world.watchdog().clone());
        let script = script.map_err(|(LoadError::Script(why) | LoadError::Setting(_, why))| why)?;
        self.store.check_version(world, &script)?;
        script.rng.replace(Pcg64::from_rng(world.rng(self.dice)));
        script.agenda.replace(self.saved_timers(world, script.name()));
        Ok(script)
    }

    /// Calls a handler whose result nobody wants.
    pub(crate) fn notify(&self, world: &mut World, index: usize, handler: usize, arguments: &[crate::Json]) {
        let call = |script: &Script, access: Access| script.call(access, handler, arguments, |_| Ok(()));
        Self::enter(Access::Changing(self, world), index, Caller::Game, call).ok();
    }

    /// Does something in a script that is running, and deals with whatever goes wrong in it.
    pub(crate) fn enter<T>(
        mut access: Access,
        index: usize,
        caller: Caller,
        work: impl FnOnce(&Script, Access) -> Result<T, String>,
    ) -> Result<T, String> {
        let (module, world) = access.game().ok_or("no script runs while one loads")?;
        let Installed { name, label, .. } = &module.installed[index];
        let not_running = || format!("the script `{name}` is not running");
        let runtime = module.runtime(world).ok_or_else(not_running)?;
        let instance = runtime.instances[index].clone();
        let script = instance.script().ok_or_else(not_running)?;
        let label = *label;
        let nesting = runtime.go_deeper()?;
        let budget =
            if matches!(caller, Caller::Game | Caller::Player) { tick_of(world) } else { Budget::Own };
        let began = world.watchdog().now();
        let meter = &script.sandbox.meter;
        let fuel_before = meter.total_fuel();

        let result = meter.measure(budget, || work(&script, access.reborrow()));

        let (module, world) = access.game().expect("it has been found above");
        module.runtime(world).inspect(|runtime| runtime.nesting.set(nesting));
        let mut cost = instance.cost.get();
        cost.calls += 1;
        cost.fuel += meter.total_fuel() - fuel_before;
        // What one script has another do is its own time.
        if let Some((began, now)) = began.zip(world.watchdog().now()).filter(|_| nesting == 0) {
            cost.time += now - began;
            world.set_time_apart(label, now - began);
        }
        instance.cost.set(cost);
        result.inspect_err(|error| instance.note_error(&script, error, caller, world.clock().now()))
    }

    /// Has a script that is running call another of its own handlers.
    pub(crate) fn nested<T>(
        &self,
        world: &World,
        call: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, String> {
        let runtime = self.runtime(world).ok_or("the script is not running")?;
        let nesting = runtime.go_deeper()?;
        let result = call();
        runtime.nesting.set(nesting);
        result
    }

    /// Tells the history of the scripts that have been stopped. That may have happened in a review, which cannot.
    pub(crate) fn report_stops(&self, world: &mut World) {
        for (index, Installed { name, label, .. }) in self.installed.iter().enumerate() {
            let instance = self.instance(world, index).filter(|instance| instance.is_unreported.take());
            if let Some(why) = instance.and_then(|instance| instance.stopped.borrow().clone()) {
                world.record(Entry::new(label, format!("the script {name} was disabled: {why}")));
            }
        }
    }

    /// Fails if these rules would put a script that does not load in place of one that is running.
    pub(crate) fn keep_what_works(&self, world: &World) -> Result<(), String> {
        let instances = world.scratch.get::<Runtime>().into_iter().flat_map(|runtime| &runtime.instances);
        let running = instances.filter(|instance| instance.script().is_some());
        let broken = running.filter_map(|instance| {
            let Installed { name, error, .. } = &self.installed[self.find(&instance.program.name)?];
            Some(format!("{}; the script `{name}` goes on as it was", error.as_ref()?))
        });
        Some(Vec::from_iter(broken).join("\n")).filter(|errors| !errors.is_empty()).map_or(Ok(()), Err)
    }
}
