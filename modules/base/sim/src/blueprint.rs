//! What a game is made from.

use std::rc::Rc;
use std::sync::Arc;

use crate::hooks::Hooks;
use crate::rules::{RuleError, RuleLayer, RuleValue, Rules, suggest};
use crate::{Map, Module, Setup, kernel};

type Install = dyn Fn(&mut Hooks, &mut Rules, &Map) -> Result<(), RuleError>;

/// A module, ready to be built into a game.
#[derive(Clone)]
pub struct Plugin {
    name: &'static str,
    install: Rc<Install>,
}

impl Plugin {
    /// The module `M`.
    pub fn of<M: Module>() -> Self {
        Self::new(M::NAME, M::build)
    }

    /// A module made by a closure, for one that needs something from its host.
    pub fn new<M: 'static>(
        name: &'static str,
        build: impl Fn(&mut Setup<M>) -> Result<M, RuleError> + 'static,
    ) -> Self {
        let install = move |hooks: &mut Hooks, rules: &mut Rules, map: &Map| {
            let _running = crate::blame::Running(&(), name);
            let mut setup = Setup { name, module: Rc::default(), hooks, rules, map };
            let module = build(&mut setup)?;
            setup.module.get_or_init(|| module);
            Ok(())
        };
        Self { name, install: Rc::new(install) }
    }

    /// The module's name.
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
    /// The list of modules is wrong.
    #[error("{0}")]
    Modules(String),
    /// The saved world cannot be opened.
    #[error("{0}")]
    Save(String),
}

/// The settings, map, modules and rules of a game.
#[derive(Clone)]
#[non_exhaustive]
pub struct Blueprint {
    /// The map.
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
    /// How many players may be stored.
    pub max_characters: usize,
    /// How far players see each other.
    pub view_distance_m: f32,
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
}

impl Blueprint {
    /// A game of these modules on this map, with settings that suit a test.
    pub fn new(map: Map, modules: impl IntoIterator<Item = Plugin>) -> Self {
        Self {
            map: Arc::new(map),
            modules: modules.into_iter().collect(),
            disabled: Vec::new(),
            host: None,
            rules: Vec::new(),
            tick_rate: 30,
            max_players: 60,
            max_characters: 1000,
            view_distance_m: 200.0,
            snapshot_bytes: 590,
            cheats: true,
            page_bytes: 4000,
            secret_seed: 0,
            journal: false,
        }
    }

    /// Each enabled module's name and its own rule file, before any override.
    pub fn rule_files(&self) -> Result<Vec<(&'static str, String)>, SetupError> {
        Ok(self.hooks()?.rule_files)
    }

    /// Every rule of the enabled modules, as it stands after the overrides.
    pub fn rule_values(&self) -> Result<Vec<RuleValue>, SetupError> {
        Ok(self.hooks()?.rule_values)
    }

    /// Builds every enabled module.
    pub(crate) fn hooks(&self) -> Result<Hooks, SetupError> {
        let names: Vec<_> = self.modules.iter().map(Plugin::name).collect();
        if let Some(twice) = (1..names.len()).find(|index| names[..*index].contains(&names[*index])) {
            return Err(SetupError::Modules(format!("two modules are named `{}`", names[twice])));
        }
        if let Some(unknown) = self.disabled.iter().find(|name| !names.contains(&name.as_str())) {
            let advice = suggest(unknown, names.iter().copied());
            return Err(SetupError::Modules(format!(
                "modules.disabled: there is no module `{unknown}`{advice}"
            )));
        }
        let of_map = self.map.rules.as_ref().map(|(origin, text)| RuleLayer::new(origin, text));
        let mut rules =
            Rules::new(&self.rules, of_map.as_ref(), &[&names[..], &[kernel::Catalogue::NAME]].concat())?;
        let mut hooks = Hooks::default();
        (Plugin::of::<kernel::Kernel>().install)(&mut hooks, &mut rules, &self.map)?;
        (Plugin::of::<kernel::Catalogue>().install)(&mut hooks, &mut rules, &self.map)?;
        if let Some(host) = &self.host {
            (host.install)(&mut hooks, &mut rules, &self.map)?;
        }
        for module in &self.modules {
            let enabled = !self.disabled.iter().any(|name| name == module.name);
            hooks.modules.push((module.name, enabled));
            if enabled {
                (module.install)(&mut hooks, &mut rules, &self.map)?;
            }
        }
        (hooks.rule_values, hooks.rule_files) = (rules.values(), rules.files);
        Ok(hooks)
    }
}
