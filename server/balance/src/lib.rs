//! The balance simulator. It finds out what a set of rules does by playing them, so it holds none of their formulas.
//!
//! Each experiment has a [lab] of its own: the real modules on level ground, in virtual time. Test clients act there
//! with the messages that players send, and a [probe] notes what happens. A [`Plan`] says what to try, and the results
//! are a [`Report`].
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod attacker;
mod crops;
mod duels;
mod economy;
mod lab;
mod loot;
mod plan;
mod probe;
mod raids;
mod report;
mod spread;
mod survival;
mod targets;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use lambeer_sim::Blueprint;
use rayon::prelude::*;
use tracing::subscriber::{NoSubscriber, with_default};

use crate::attacker::Weapon;
use crate::lab::Lab;
pub use crate::plan::{Plan, Section};
pub use crate::report::{Difference, Report, Reports};

/// A script's error may be worded differently each time, so only this many are reported.
const MAX_SCRIPT_PROBLEMS: usize = 10;

/// What all the labs of one simulation share.
struct Study<'a> {
    /// Makes a game with the rules that are being tried. Each thread calls it, since a blueprint cannot cross threads.
    blueprint: &'a (dyn Fn() -> Blueprint + Sync),
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The scripts that did not load, or that a lab had to disable. The figures then lack their part.
    script_problems: Mutex<BTreeSet<String>>,
}

/// Work that needs only a lab of its own, and whose result is part of a report.
struct Experiment<'a> {
    /// What the report lacks if it fails.
    name: String,
    run: Box<dyn Fn() -> Result<Report, String> + Send + Sync + 'a>,
}

impl<'a> Experiment<'a> {
    fn new(name: impl Into<String>, run: impl Fn() -> Result<Report, String> + Send + Sync + 'a) -> Self {
        Self { name: name.into(), run: Box::new(run) }
    }

    /// One that these rules cannot play, as when its module is disabled, gives a warning in place of its figures.
    fn report(&self) -> Report {
        quietly(&self.run)
            .unwrap_or_else(|cause| Report::of_warnings([format!("left out {}: {cause}", self.name)]))
    }
}

/// Plays a plan under the rules of a `blueprint`. The result is the same for any number of `threads`.
pub fn simulate(
    blueprint: &(dyn Fn() -> Blueprint + Sync),
    plan: &Plan,
    threads: usize,
) -> Result<Report, String> {
    simulate_unless(&|| false, blueprint, plan, threads)
}

/// Works as [`simulate`] does, but soon fails once `is_cancelled`.
pub fn simulate_unless(
    is_cancelled: &(dyn Fn() -> bool + Sync),
    blueprint: &(dyn Fn() -> Blueprint + Sync),
    plan: &Plan,
    threads: usize,
) -> Result<Report, String> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| error.to_string())?;
    let study = Study { blueprint, is_cancelled, script_problems: Mutex::default() };
    let (doubts, experiments) = quietly(|| prepare(&study, plan))?;
    let parts: Vec<_> =
        pool.install(|| experiments.par_iter().with_max_len(1).map(Experiment::report).collect());
    if is_cancelled() {
        return Err("the simulation took too long".into());
    }
    let problems = study.script_problems.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let first = Report::of_warnings(problems.into_iter().take(MAX_SCRIPT_PROBLEMS).chain(doubts));
    Ok(parts.into_iter().fold(first, Report::and))
}

/// Keeps the labs' joins and deaths out of a live server's log.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    with_default(NoSubscriber::new(), work)
}

/// Looks at what the rules have, and returns its doubts about the plan and the experiments to run.
fn prepare<'a>(study: &'a Study, plan: &'a Plan) -> Result<(Vec<String>, Vec<Experiment<'a>>), String> {
    let mut lab = Lab::level(study, |_| ())?;
    let weapons = lab.join("Player").map(|player| Weapon::all(&lab, &player));
    let doubts = match &weapons {
        Ok(weapons) => plan.doubts(&lab, weapons),
        Err(cause) => vec![format!("left out every weapon: {cause}")],
    };
    let weapons = weapons.unwrap_or_default();
    let chosen =
        |names: &'a [String]| weapons.iter().filter(move |weapon| plan::admits(names, &weapon.name)).cloned();

    let mut all = Vec::new();
    for (name, profile) in plan.profiles.iter().filter(|_| plan.has(Section::Survival)) {
        let live = move || survival::live(study, &plan.survival, name, profile);
        all.push(Experiment::new(format!("the profile `{name}`"), live));
    }
    for weapon in chosen(&plan.duels.weapons).filter(|_| plan.has(Section::Duels)) {
        let name = format!("duels with {}", weapon.name);
        all.push(Experiment::new(name, move || duels::fight(study, &plan.duels, &weapon)));
    }
    if plan.has(Section::Raids) && !lab.world().structures().kinds().grades.is_empty() {
        let has_charges =
            plan::admits(&plan.raids.weapons, raids::CHARGE) && lab.item(raids::CHARGE).is_some();
        for weapon in has_charges.then_some(None).into_iter().chain(chosen(&plan.raids.weapons).map(Some)) {
            let name = format!("raids with {}", weapon.as_ref().map_or(raids::CHARGE, |weapon| &weapon.name));
            all.push(Experiment::new(name, move || raids::raid(study, &plan.raids, weapon.as_ref())));
        }
    }
    if plan.has(Section::Yields) {
        all.push(Experiment::new("loot", || loot::sweep(study, &plan.loot)));
        all.push(Experiment::new("crops", || crops::farm(study, &plan.crops)));
    }
    if plan.has(Section::Warnings) {
        all.push(Experiment::new("the economy", || economy::review(study)));
    }
    Ok((doubts, all))
}
