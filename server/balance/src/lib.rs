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

use lambeer_sim::Blueprint;
use rayon::prelude::*;
use tracing::subscriber::{NoSubscriber, with_default};

use crate::attacker::Weapon;
use crate::lab::Lab;
pub use crate::plan::{Plan, Section};
pub use crate::report::{Difference, Report, Reports};

/// Makes a game with the rules that are being tried. Each thread calls it, since a blueprint cannot cross threads.
pub type Rules<'a> = &'a (dyn Fn() -> Blueprint + Sync);

/// Work that needs only a lab of its own, and whose result is part of a report.
type Experiment<'a> = Box<dyn Fn() -> Result<Report, String> + Send + Sync + 'a>;

/// Plays a plan under some rules. The result is the same for any number of `threads`.
pub fn simulate(rules: Rules, plan: &Plan, threads: usize) -> Result<Report, String> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| error.to_string())?;
    let experiments = quietly(|| experiments(rules, plan))?;
    let parts: Result<Vec<_>, _> =
        pool.install(|| experiments.par_iter().with_max_len(1).map(quietly).collect());
    Ok(parts?.into_iter().fold(Report::default(), Report::and))
}

/// Keeps the labs' joins and deaths out of a live server's log.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    with_default(NoSubscriber::new(), work)
}

fn experiments<'a>(rules: Rules<'a>, plan: &'a Plan) -> Result<Vec<Experiment<'a>>, String> {
    let mut lab = Lab::level(rules(), None)?;
    let player = lab.join("Player")?;
    let weapons = Weapon::all(&lab, &player);
    let doubts = plan.doubts(&lab, &weapons);

    let mut all: Vec<Experiment> = vec![Box::new(move || Ok(Report::of_warnings(doubts.clone())))];
    if plan.has(Section::Survival) {
        for (name, profile) in &plan.profiles {
            all.push(Box::new(move || survival::live(rules, &plan.survival, name, profile)));
        }
    }
    let chosen =
        |names: &'a [String]| weapons.iter().filter(move |weapon| plan::admits(names, &weapon.name)).cloned();
    for weapon in chosen(&plan.duels.weapons).filter(|_| plan.has(Section::Duels)) {
        all.push(Box::new(move || duels::fight(rules, &plan.duels, &weapon)));
    }
    if plan.has(Section::Raids) && !lab.world().structures().kinds().grades.is_empty() {
        if plan::admits(&plan.raids.weapons, raids::CHARGE) && lab.item(raids::CHARGE).is_some() {
            all.push(Box::new(move || raids::raid(rules, &plan.raids, None)));
        }
        for weapon in chosen(&plan.raids.weapons) {
            all.push(Box::new(move || raids::raid(rules, &plan.raids, Some(&weapon))));
        }
    }
    if plan.has(Section::Yields) {
        all.push(Box::new(move || loot::sweep(rules, &plan.loot)));
        all.push(Box::new(move || crops::farm(rules, &plan.crops)));
    }
    if plan.has(Section::Warnings) {
        all.push(Box::new(move || economy::review(rules)));
    }
    Ok(all)
}
