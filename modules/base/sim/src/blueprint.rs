//! What a game is made from.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tracing::subscriber::{NoSubscriber, with_default};

use crate::hooks::Hooks;
use crate::host::PreparedRules;
use crate::host::prelude::*;
use crate::rules::{
    Mistakes, RuleError, RuleLayer, RuleValue, Rules, sent, slip_for, suggest, suggest_or_list,
};
use crate::{Map, Module, Setup, World, kernel};

type Install = dyn Fn(&mut Hooks, &mut Rules, &Map) -> Result<(), RuleError>;

/// An error, and the name of the module that made it.
type ModuleError = (&'static str, RuleError);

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

    /// Parses the rules and builds every enabled module, or finds all that is wrong with them.
    pub(crate) fn build(&self) -> Result<(Hooks, Rules), SetupError> {
        let mut mistakes = Mistakes::default();
        let names = self.module_names(&mut mistakes)?;
        let of_map = self.map.rules.as_ref().map(|(origin, text)| RuleLayer::new(origin, text));
        let mut rules = Rules::new(&self.rules, of_map.as_ref(), &names, &mut mistakes);
        let mut left_out: Vec<_> = self.disabled.iter().map(String::as_str).collect();
        let mut built = None;
        let mut is_first_try = true;
        while built.is_none() && !mistakes.is_full() {
            let hooks = if is_first_try {
                self.install(&mut rules, &left_out)
            } else {
                self.install_again(&mut rules, &left_out)
            };
            is_first_try = false;
            match hooks {
                Ok(hooks) => built = Some(hooks),
                Err((module, error)) => {
                    if mistakes.set_aside(error, &mut rules) {
                        continue;
                    }
                    // No override is to blame, so the others are checked without this module, if it can be spared.
                    if left_out.contains(&module) {
                        break;
                    }
                    left_out.push(module);
                }
            }
        }
        if let Some(hooks @ Hooks { names, .. }) = &built {
            names.refused.iter().for_each(|clash| mistakes.add(SetupError::Modules(clash.clone())));
            names.tolerated.iter().for_each(|clash| tracing::warn!("{clash}"));
            for doubt in self.doubts(hooks, &rules, &left_out).into_iter().take(Mistakes::MAX) {
                if self.is_strict { mistakes.add(doubt) } else { tracing::warn!("{doubt}") }
            }
        }
        let built = built.map(|hooks| self.run_trials(hooks, &rules, &mut mistakes));
        let built =
            built.and_then(|hooks| sent::check_size(self, hooks).map_err(|error| mistakes.add(error)).ok());
        mistakes.into_result()?;
        let hooks = built.expect("a build fails only by a mistake");
        Ok((Hooks { rule_values: rules.values().into(), ..hooks }, rules))
    }

    /// Runs what modules have asked to [try out](Setup::try_out), in a world that is then thrown away.
    fn run_trials(&self, hooks: Hooks, rules: &Rules, mistakes: &mut Mistakes) -> Hooks {
        if hooks.trials.is_empty() {
            return hooks;
        }
        let mut world = World::new(self, hooks, Duration::ZERO);
        let hooks = world.hooks.clone();
        for (module, key, trial) in &hooks.trials {
            let player = world.actors.create(None, self.map.spawns[0]);
            if let Err(problem) = trial(&mut world, player) {
                mistakes.add(rules.error(module, key, problem));
            }
        }
        drop(world);
        Rc::into_inner(hooks).expect("only that world has had them")
    }

    /// Builds the modules from rules that a trial build has already read and checked.
    pub(crate) fn build_again(&self, prepared: &mut PreparedRules) -> Result<Hooks, RuleError> {
        let disabled: Vec<_> = self.disabled.iter().map(String::as_str).collect();
        let hooks = self.install_again(&mut prepared.rules, &disabled).map_err(|(_, error)| error)?;
        Ok(Hooks { rule_values: prepared.values.clone(), ..hooks })
    }

    /// Returns the names that rules can be given under.
    fn module_names(&self, mistakes: &mut Mistakes) -> Result<Vec<&'static str>, SetupError> {
        let mut names: Vec<_> = self.modules.iter().map(Plugin::name).collect();
        for unknown in self.disabled.iter().filter(|name| !names.contains(&name.as_str())) {
            let advice = suggest_or_list(unknown, &names);
            mistakes.add(SetupError::Modules(format!(
                "modules.disabled: there is no module `{unknown}`{advice}"
            )));
        }
        names.push(kernel::Catalogue::NAME);
        match (1..names.len()).find(|index| names[..*index].contains(&names[*index])) {
            Some(twice) => Err(SetupError::Modules(format!("two modules are named `{}`", names[twice]))),
            None => Ok(names),
        }
    }

    /// Builds the kernel, the host and each module that is not left out, up to the first error.
    fn install(&self, rules: &mut Rules, left_out: &[&str]) -> Result<Hooks, ModuleError> {
        let mut hooks = Hooks::default();
        let mut install = |plugin: &Plugin, hooks: &mut Hooks| {
            (plugin.install)(hooks, rules, &self.map).map_err(|error| (plugin.name, error))
        };
        for plugin in
            [Plugin::of::<kernel::Kernel>(), Plugin::of::<kernel::Catalogue>()].iter().chain(&self.host)
        {
            install(plugin, &mut hooks)?;
        }
        let (last, others): (Vec<_>, Vec<_>) = self.modules.iter().partition(|module| module.is_last);
        for module in others.into_iter().chain(last) {
            let enabled = !left_out.contains(&module.name);
            hooks.modules.push((module.name, enabled));
            if enabled {
                install(module, &mut hooks)?;
            }
        }
        install(&Plugin::of::<kernel::FieldSender>(), &mut hooks)?;
        for (module, key, id) in &hooks.expected_items {
            hooks.find_item(*id).map_err(|problem| (*module, rules.error(module, key, problem)))?;
        }
        for (module, key, id) in &hooks.expected_effects {
            let found =
                hooks.find_effect(id).map_err(|problem| (*module, rules.error(module, key, problem)))?;
            if found.is_some_and(|effect| !effect.lasts.is_applied()) {
                let problem = format!("`{id}` follows from a stat or a place, so it cannot be applied");
                return Err((*module, rules.error(module, key, problem)));
            }
        }
        sent::complete_descriptions(&mut hooks, &self.map);
        Ok(hooks)
    }

    /// Builds the modules again, without repeating their warnings.
    fn install_again(&self, rules: &mut Rules, left_out: &[&str]) -> Result<Hooks, ModuleError> {
        with_default(NoSubscriber::new(), || self.install(rules, left_out))
    }

    /// Returns the modules' doubts, and the kinds of thing that the rules or the map name and no module declares.
    fn doubts(&self, hooks: &Hooks, rules: &Rules, left_out: &[&str]) -> Vec<SetupError> {
        let mut doubts: Vec<_> = hooks.doubts.iter().cloned().map(SetupError::from).collect();
        let species = || hooks.species.iter().map(|species| species.id.as_str());
        for (module, key, id) in &hooks.expected_species {
            if species().next().is_some() && !species().any(|known| known.eq_ignore_ascii_case(id)) {
                let problem = format!("there is no species `{id}`{}", suggest(id, species()));
                doubts.push(rules.error(module, key, problem).into());
            }
        }
        let actions = hooks.actions.values().map(|(_, name, _)| *name).chain(hooks.verbs.keys().copied());
        // One that is not known may be that of a module that is left out.
        for (module, key, name) in hooks.expected_actions.iter().filter(|_| left_out.is_empty()) {
            if let Some(meant) = slip_for(name, actions.clone()) {
                let problem = format!("there is no action `{name}`; did you mean `{meant}`?");
                doubts.push(rules.error(module, key, problem).into());
            }
        }
        if self.unknown_kinds(hooks, hooks, rules).is_empty() {
            return doubts;
        }
        // A module that is left out may declare them. If it cannot be built, there is no telling.
        let all = (!left_out.is_empty()).then(|| self.install_again(&mut rules.unread(), &[]));
        if let Ok(declaring) = all.as_ref().map_or(Ok(hooks), Result::as_ref) {
            doubts.extend(self.unknown_kinds(hooks, declaring, rules));
        }
        doubts
    }

    fn unknown_kinds(&self, hooks: &Hooks, declaring: &Hooks, rules: &Rules) -> Vec<SetupError> {
        let kinds: Vec<_> = declaring.thing_kinds.keys().map(String::as_str).collect();
        let in_rules = hooks.expected_things.iter().filter(|(.., kind)| !kinds.contains(&kind.as_str()));
        let in_rules = in_rules.map(|(module, key, kind)| {
            let problem = format!("there is no kind of thing `{kind}`{}", suggest_or_list(kind, &kinds));
            rules.error(module, key, problem).into()
        });
        let of_sites: BTreeSet<_> = self.map.sites.iter().map(|site| site.kind.as_str()).collect();
        let on_map = of_sites.into_iter().filter_map(|kind| {
            let meant = slip_for(kind, kinds.iter().copied())?;
            Some(SetupError::Modules(format!(
                "the map has a site of the kind `{kind}`; did you mean `{meant}`?"
            )))
        });
        in_rules.chain(on_map).take(Mistakes::MAX).collect()
    }
}
