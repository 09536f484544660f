//! What a game is made from.

mod doubts;
mod install;

use std::rc::Rc;
use std::sync::Arc;

use crate::hooks::Hooks;
use crate::rules::{RuleError, RuleLayer, RuleValue, Rules};
use crate::{Map, Module, Setup};

type Install = dyn Fn(&mut Hooks, &mut Rules, &Map) -> Result<(), RuleError>;

/// A module, ready to be built into a game.
#[derive(Clone)]
pub struct Plugin {
    name: &'static str,
    install: Rc<Install>,
    is_last: bool,
}

impl Plugin {
    /// Wraps the module `M`.
    pub fn of<M: Module>() -> Self {
        Self { is_last: M::IS_LAST, ..Self::new(M::NAME, M::build) }
    }

    /// Makes a module made by a closure, for one that needs something from its host.
    pub fn new<M: 'static>(
        name: &'static str,
        build: impl Fn(&mut Setup<M>) -> Result<M, RuleError> + 'static,
    ) -> Self {
        let install = move |hooks: &mut Hooks, rules: &mut Rules, map: &Map| {
            let _running = crate::host::blame::Running(&(), name);
            let mut setup = Setup { name, module: Rc::default(), hooks, rules, map, thing_kinds: Vec::new() };
            let module = build(&mut setup)?;
            setup.module.get_or_init(|| module);
            Ok(())
        };
        Self { name, install: Rc::new(install), is_last: false }
    }

    /// Makes a module that only declares itself, for a game that is checked and never run.
    #[doc(hidden)]
    pub fn never_run<M: 'static>(name: &'static str, declare: fn(&mut Setup<M>)) -> Self {
        let install = move |hooks: &mut Hooks, rules: &mut Rules, map: &Map| {
            declare(&mut Setup { name, module: Rc::default(), hooks, rules, map, thing_kinds: Vec::new() });
            Ok(())
        };
        Self { name, install: Rc::new(install), is_last: false }
    }

    /// Returns the module's name.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Why a game could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A rule is wrong.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The modules, or their rules taken together, cannot make a game.
    #[error("{0}")]
    Modules(String),
    /// The saved world cannot be opened.
    #[error("{0}")]
    Save(String),
    /// There is more than one mistake. Each is shown on a line of its own.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<SetupError>),
}

/// The settings, map, modules and rules of a game.
#[derive(Clone)]
#[non_exhaustive]
pub struct Blueprint {
    /// The map that the world is on.
    pub map: Arc<Map>,
    /// The modules, in the order in which their hooks run.
    pub modules: Vec<Plugin>,
    /// The names of those that are left out.
    pub disabled: Vec<String>,
    /// The host's own commands, which cannot be disabled.
    pub host: Option<Plugin>,
    /// Overrides of the modules' rule files; later ones win.
    pub rules: Vec<RuleLayer>,
    /// Frames a second.
    pub tick_rate: u32,
    /// How many players may be online.
    pub max_players: usize,
    /// How many clients may wait for a place while the server is full.
    pub max_waiting: usize,
    /// How many players may be stored.
    pub max_characters: usize,
    /// How far players see each other.
    pub view_distance_m: f32,
    /// Whether a client is kept from knowing of the bodies that it could not see.
    pub hide_unseen: bool,
    /// The most that a client's snapshots may average.
    pub snapshot_bytes: usize,
    /// Whether cheat commands run.
    pub cheats: bool,
    /// The most that one page of a command's reply may hold.
    pub page_bytes: usize,
    /// Seeds every random stream. It is never sent to a client.
    pub secret_seed: u64,
    /// Whether the game keeps a journal, for its host to take.
    pub journal: bool,
    /// Whether a [doubt](Setup::doubt) counts as a mistake. Otherwise it is logged as a warning.
    pub is_strict: bool,
}

impl Blueprint {
    /// Makes a game of these modules on this map, with settings that suit a test.
    pub fn new(map: Map, modules: impl IntoIterator<Item = Plugin>) -> Self {
        Self {
            map: Arc::new(map),
            modules: modules.into_iter().collect(),
            disabled: Vec::new(),
            host: None,
            rules: Vec::new(),
            tick_rate: 30,
            max_players: 60,
            max_waiting: 0,
            max_characters: 1000,
            view_distance_m: 200.0,
            hide_unseen: true,
            snapshot_bytes: 590,
            cheats: true,
            page_bytes: 4000,
            secret_seed: 0,
            journal: false,
            is_strict: false,
        }
    }

    /// Returns each enabled module's name and its own rule file, before any override.
    pub fn rule_files(&self) -> Result<Vec<(&'static str, String)>, SetupError> {
        Ok(self.build()?.1.files())
    }

    /// Returns every rule of the enabled modules, as it stands after the overrides.
    pub fn rule_values(&self) -> Result<Vec<RuleValue>, SetupError> {
        Ok(self.hooks()?.rule_values.to_vec())
    }

    /// Builds every enabled module.
    pub(crate) fn hooks(&self) -> Result<Hooks, SetupError> {
        Ok(self.build()?.0)
    }
}
