//! Building a blueprint's modules, and finding all that is wrong with their rules.

use std::rc::Rc;
use std::time::Duration;

use tracing::subscriber::{NoSubscriber, with_default};

use super::{Blueprint, Plugin, SetupError};
use crate::hooks::Hooks;
use crate::host::PreparedRules;
use crate::host::prelude::*;
use crate::rules::{Mistakes, RuleError, RuleLayer, Rules, sent, suggest_or_list};
use crate::{Module, World, kernel};

/// An error, and the name of the module that made it.
type ModuleError = (&'static str, RuleError);

impl Blueprint {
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
    pub(super) fn install_again(&self, rules: &mut Rules, left_out: &[&str]) -> Result<Hooks, ModuleError> {
        with_default(NoSubscriber::new(), || self.install(rules, left_out))
    }
}
