//! What new rules would do to play, as the balance simulator finds it on a thread of its own.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use lambeer_balance::{Difference, Plan, Report};
use lambeer_sim::host::RulesInForce;
use lambeer_sim::rules::RuleLayer;

use crate::Modules;

/// The rules in force, and those that would replace them.
pub(crate) struct Patch {
    pub(super) modules: Modules,
    pub(super) in_force: RulesInForce,
    pub(super) overrides: Vec<RuleLayer>,
}

/// What a patch does to the headline figures.
pub(crate) struct Effects {
    /// The figures that it changes.
    pub(super) figures: Vec<Difference>,
    /// The warnings that only the new rules get.
    pub(super) warnings: Vec<String>,
}

impl Effects {
    pub(super) fn lines(&self) -> Vec<String> {
        let figures = self.figures.iter().map(|it| format!("{}: {} -> {}", it.name, it.before, it.after));
        let none = self.figures.is_empty().then(|| "no headline figure would change".to_owned());
        figures.chain(none).chain(self.warnings.iter().map(|warning| format!("warning: {warning}"))).collect()
    }
}

/// A set of rules and its figures.
type Measured = (Vec<RuleLayer>, Result<Arc<Report>, String>);

/// Works out headline figures, and keeps those of the last two sets of rules. So a reply that could not wait for them
/// finds them when it is asked for again, and the rules in force are measured only once.
#[derive(Default)]
pub(crate) struct Headlines {
    known: Vec<Measured>,
    under_way: Option<(Vec<RuleLayer>, JoinHandle<Result<Report, String>>)>,
}

impl Headlines {
    /// Returns what a patch does, or nothing until that is known. It never waits.
    pub(crate) fn poll(&mut self, patch: &Patch) -> Option<Result<Effects, String>> {
        let sets = [&patch.in_force.overrides, &patch.overrides];
        if sets[0] == sets[1] {
            return Some(Ok(Effects { figures: Vec::new(), warnings: Vec::new() }));
        }
        if let Some((rules, thread)) = self.under_way.take_if(|(_, thread)| thread.is_finished()) {
            let report = thread.join().unwrap_or_else(|_| Err("a module panicked in the simulator".into()));
            self.known.push((rules, report.map(Arc::new)));
        }
        self.known.retain(|(rules, _)| sets.contains(&rules));
        let find = |set: &Vec<RuleLayer>| {
            self.known.iter().find(|(rules, _)| rules == set).map(|(_, report)| report)
        };
        if let [Some(before), Some(after)] = sets.map(find) {
            return Some(before.clone().and_then(|before| {
                let after = after.clone()?;
                Ok(Effects { figures: before.differences(&after), warnings: after.warnings_beyond(&before) })
            }));
        }
        let rules =
            sets.into_iter().find(|set| find(set).is_none()).filter(|_| self.under_way.is_none())?.clone();
        let (modules, in_force, overrides) = (patch.modules.clone(), patch.in_force.clone(), rules.clone());
        let measure = move || {
            let blueprint = || in_force.blueprint(modules.plugins(), overrides.clone());
            // One thread leaves the other cores to the game.
            lambeer_balance::simulate(&blueprint, &Plan::headlines(), 1)
        };
        self.under_way = Some((rules, thread::spawn(measure)));
        None
    }
}
