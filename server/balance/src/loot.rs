//! The most loot that a map gives in an hour, which is when all of it is taken the moment that it appears.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::{Holder, Name, Place};
use serde::Serialize;

use crate::Rules;
use crate::lab::{Lab, destroy_all};
use crate::plan::Loot;
use crate::report::Report;
use crate::spread::Spread;

const HOUR: Duration = Duration::from_secs(3600);

/// Loot that takes longer than this to return counts as none.
const LONGEST: Duration = Duration::from_secs(24 * 3600);

/// A run ends early after so many sweeps, since loot that returns at once would take minutes to count.
const MAX_SWEEPS: usize = 12;

/// How many of an item the whole map gives.
#[derive(Serialize)]
pub(crate) struct LootRate {
    pub(crate) item: Name,
    pub(crate) per_hour: Spread,
}

pub(crate) fn sweep(rules: Rules, plan: &Loot) -> Result<Report, String> {
    let mut blueprint = rules();
    // Loot is looked over once a second, and nobody is playing.
    blueprint.tick_rate = 1;
    let mut lab = Lab::on_its_map(blueprint)?;
    // What a new world starts with is a stock, and no part of the rate.
    lab.step();
    if take_all(&mut lab).is_empty() {
        return Ok(Report::default());
    }
    let mut runs = Vec::new();
    for seed in 0..plan.runs.get() {
        lab.reseed(seed.into());
        let Some(rates) = run(&mut lab) else { break };
        runs.push(rates);
    }
    let mut items: Vec<_> = runs.iter().flat_map(BTreeMap::keys).copied().collect();
    items.sort_unstable();
    items.dedup();
    let rate = |item| {
        let per_hour = Spread::of(runs.iter().map(|rates| rates.get(&item).copied().unwrap_or(0.0)))?;
        Some(LootRate { item, per_hour })
    };
    Ok(Report { loot: items.into_iter().filter_map(rate).collect(), ..Report::default() })
}

/// Returns each item's rate over about an hour. All of the loot returns together, so a run ends as some does.
fn run(lab: &mut Lab) -> Option<BTreeMap<Name, f64>> {
    let began = lab.now();
    let mut taken = BTreeMap::<Name, f64>::new();
    for _ in 0..MAX_SWEEPS {
        let since = lab.now();
        while lab.world().items.stacks() == 0 {
            (lab.now() - since < LONGEST).then(|| lab.step())?;
        }
        take_all(lab)
            .into_iter()
            .for_each(|(item, count)| *taken.entry(item).or_default() += f64::from(count));
        if lab.now() - began >= HOUR {
            break;
        }
    }
    let hours = (lab.now() - began).div_duration_f64(HOUR);
    taken.values_mut().for_each(|count| *count /= hours);
    (hours > 0.0).then_some(taken)
}

/// Destroys the stacks that are in things, and lists them. What is loaded into one is not listed apart.
fn take_all(lab: &mut Lab) -> Vec<(Name, u32)> {
    lab.stage(|world| {
        let in_things = world.items.all().filter_map(|item| match item.place() {
            Place::Thing(thing) => Some((thing, (item.kind(), item.count()))),
            _ => None,
        });
        let (things, stacks): (Vec<_>, Vec<_>) = in_things.unzip();
        things.into_iter().for_each(|thing| destroy_all(world, Holder::Thing(thing)));
        stacks
    })
}
