//! What new rules would do to play, as the balance simulator finds it on a thread of its own.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use lambeer_balance::{Difference, Plan, Report};
use lambeer_sim::host::RulesInForce;
use lambeer_sim::rules::RuleLayer;

use crate::Modules;

/// Slow scripts could otherwise keep a core of a live server busy for hours.
const LONGEST: Duration = Duration::from_secs(120);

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
        let none = self
            .figures
            .is_empty()
            .then(|| "no headline figure would change; `lambeer-server simulate` tries more".to_owned());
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
    under_way: Option<Measurement>,
}

/// One set of rules being played. Dropping this stops its thread.
struct Measurement {
    rules: Vec<RuleLayer>,
    thread: JoinHandle<Result<Report, String>>,
    /// The thread has only a weak reference to this.
    _is_wanted: Arc<()>,
}

impl Measurement {
    fn start(patch: &Patch, rules: &[RuleLayer]) -> Self {
        let modules = patch.modules.clone();
        let in_force = patch.in_force.clone();
        let overrides = rules.to_vec();
        let is_wanted = Arc::new(());
        let watched = Arc::downgrade(&is_wanted);
        let deadline = Instant::now() + LONGEST;
        let measure = move || {
            let is_cancelled = || watched.strong_count() == 0 || Instant::now() >= deadline;
            let blueprint = || in_force.blueprint(modules.plugins(), overrides.clone());
            // One thread leaves the other cores to the game.
            lambeer_balance::simulate_unless(&is_cancelled, &blueprint, &Plan::headlines(), 1)
        };
        Self { rules: rules.to_vec(), thread: thread::spawn(measure), _is_wanted: is_wanted }
    }
}

impl Headlines {
    /// Returns what a patch does, or nothing until that is known. It never waits.
    pub(crate) fn poll(&mut self, patch: &Patch) -> Option<Result<Effects, String>> {
        let sets = [&patch.in_force.overrides, &patch.overrides];
        self.under_way.take_if(|measurement| !sets.contains(&&measurement.rules));
        if sets[0] == sets[1] {
            return Some(Ok(Effects { figures: Vec::new(), warnings: Vec::new() }));
        }
        if let Some(Measurement { rules, thread, .. }) = self.under_way.take_if(|it| it.thread.is_finished())
        {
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
        let unknown = sets.into_iter().find(|set| find(set).is_none())?;
        self.under_way.get_or_insert_with(|| Measurement::start(patch, unknown));
        None
    }
}
