//! What looks like a slip in rules that the game can run with.

use std::collections::BTreeSet;

use super::{Blueprint, SetupError};
use crate::hooks::Hooks;
use crate::rules::{Mistakes, Rules, slip_for, suggest, suggest_or_list};

impl Blueprint {
    /// Returns the modules' doubts, and the kinds of thing that the rules or the map name and no module declares.
    pub(super) fn doubts(&self, hooks: &Hooks, rules: &Rules, left_out: &[&str]) -> Vec<SetupError> {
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
