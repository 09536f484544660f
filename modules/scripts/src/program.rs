//! A script before it runs in a world: compiled, and tried once to learn what it declares.
//!
//! The top of a script can reach no world. So trying it changes nothing, and can be done by `check` or on another thread.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lambeer_sim::commands::Role;
use lambeer_sim::host::Watchdog;
use lambeer_sim::serde_json::{Map, Value as Json};
use lambeer_sim::{Kinds, Setup};

use crate::script::Script;
use crate::tuning::{Allowance, Source, Tuning};
use crate::{Scripts, sandbox};

/// The number of one of a script's functions, in the order in which it declared them.
pub(crate) type Handler = usize;

/// All that a script has declared.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Manifest {
    pub(crate) listeners: Vec<(String, Handler)>,
    pub(crate) reviewers: Vec<(String, Handler)>,
    pub(crate) commands: Vec<ScriptCommand>,
    pub(crate) chat_commands: Vec<ScriptCommand>,
    pub(crate) periods: Vec<(Duration, Handler)>,
    pub(crate) timers: Vec<(String, Handler)>,
    pub(crate) exports: Vec<(String, Handler)>,
    /// Its settings as they are in force.
    pub(crate) settings: Option<Json>,
    /// The version of its stored values, and the function that brings an older one up to that.
    pub(crate) version: Option<(u32, Handler)>,
}

/// A command for admins or for players.
#[derive(Clone, PartialEq)]
pub(crate) struct ScriptCommand {
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) usage: String,
    pub(crate) role: Role,
    pub(crate) permission: Option<String>,
    pub(crate) handler: Handler,
}

/// The names that the other modules have declared.
pub(crate) struct Known {
    pub(crate) events: Vec<String>,
    pub(crate) attempts: Vec<String>,
    pub(crate) species: Vec<String>,
    pub(crate) items: Kinds,
}

/// What is needed to start a script.
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) bytecode: Vec<u8>,
    /// What the host has set of its settings.
    pub(crate) overrides: Map<String, Json>,
    pub(crate) limits: Allowance,
    pub(crate) known: Arc<Known>,
}

/// Why a script does not load.
#[derive(Clone)]
pub(crate) enum LoadError {
    Script(String),
    /// The key of one of the host's settings for it, and what is wrong with that.
    Setting(String, String),
}

/// A program, and how trying it went.
pub(crate) struct Tried {
    pub(crate) program: Arc<Program>,
    pub(crate) manifest: Result<Manifest, LoadError>,
}

/// Compiles and tries every script, in the order of their names.
pub(crate) fn try_all(setup: &mut Setup<Scripts>, tuning: &Tuning) -> Arc<Vec<Tried>> {
    if tuning.sources.is_empty() {
        return Arc::default();
    }
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    let known = Arc::new(Known {
        events: owned(setup.event_names()),
        attempts: owned(setup.attempt_names()),
        species: setup.species_ids(),
        items: setup.catalogue().clone(),
    });
    setup.precompute(|_| {
        tuning.sources.iter().map(|(name, source)| try_one(name, source, tuning, &known)).collect()
    })
}

fn try_one(name: &str, source: &Source, tuning: &Tuning, known: &Arc<Known>) -> Tried {
    let bytecode = match source {
        Source::Text(text) => sandbox::compile(&file_of(name), text),
        Source::Unreadable(why) => Err(why.clone()),
    };
    let program = Arc::new(Program {
        name: name.to_owned(),
        bytecode: bytecode.clone().unwrap_or_default(),
        overrides: tuning.settings.get(name).cloned().unwrap_or_default(),
        limits: tuning.limits,
        known: known.clone(),
    });
    // No journal records this, so its clock runs slow: only a script that is far over its time fails here, and that
    // fails in every run. One that is a little over is stopped when it is loaded into the world.
    let watchdog = Rc::new(Watchdog::with_clock(slow_clock));
    let script = bytecode.map_err(LoadError::Script).and_then(|_| Script::load(program.clone(), watchdog));
    Tried { manifest: script.map(|script| script.manifest.take()), program }
}

fn slow_clock() -> Instant {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    *START + START.elapsed() / 20
}

pub(crate) fn file_of(name: &str) -> String {
    format!("{name}.luau")
}

impl Program {
    /// Returns whether a script that runs one could go on as it is with the other.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.bytecode, &self.overrides, self.limits) == (&other.bytecode, &other.overrides, other.limits)
    }
}
