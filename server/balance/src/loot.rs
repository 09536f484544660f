//! The most loot that a map gives in an hour, which is when all of it is taken the moment that it appears.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lambeer_sim::{Holder, Name, Place, Thing, ThingId};
use serde::Serialize;

use crate::Study;
use crate::lab::{Lab, destroy_all};
use crate::plan::Loot;
use crate::report::Report;
use crate::spread::Spread;

const HOUR: Duration = Duration::from_secs(3600);

/// Loot that takes longer than this to return is not waited for.
const LONGEST: Duration = Duration::from_secs(24 * 3600);

/// A run ends early after so many sweeps, since loot that returns at once would take minutes to count.
const MAX_SWEEPS: usize = 12;

/// How many of an item the whole map gives.
#[derive(Serialize)]
pub(crate) struct LootRate {
    pub(crate) item: Name,
    pub(crate) per_hour: Spread,
}

pub(crate) fn sweep(study: &Study, plan: &Loot) -> Result<Report, String> {
    // Loot is looked over once a second, and nobody is playing.
    let mut lab = Lab::on_its_map(study, |blueprint| blueprint.tick_rate = 1)?;
    // What comes later, such as a script's airdrop, is not the map's.
    let spots = lab.world().things.all().map(Thing::id).collect();
    // What a new world starts with is a stock, and no part of the rate.
    lab.step();
    if take_all(&mut lab, &spots).is_empty() {
        return Ok(Report::default());
    }
    let mut runs = Vec::new();
    for seed in 0..plan.runs.get() {
        lab.reseed(seed.into());
        runs.push(run(&mut lab, &spots)?);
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
fn run(lab: &mut Lab, spots: &BTreeSet<ThingId>) -> Result<BTreeMap<Name, f64>, String> {
    let began = lab.now();
    let mut taken = BTreeMap::<Name, f64>::new();
    let mut sweeps = 0;
    while sweeps < MAX_SWEEPS {
        lab.check()?;
        if lab.now() - began >= LONGEST {
            return Err("it takes over a day to return".into());
        }
        lab.step();
        let stacks = take_all(lab, spots);
        stacks.iter().for_each(|(item, count)| *taken.entry(*item).or_default() += f64::from(*count));
        if !stacks.is_empty() {
            sweeps = if lab.now() - began >= HOUR { MAX_SWEEPS } else { sweeps + 1 };
        }
    }
    let hours = (lab.now() - began).div_duration_f64(HOUR);
    taken.values_mut().for_each(|count| *count /= hours);
    Ok(taken)
}

/// Destroys the stacks that are in the spots, and lists them. What is loaded into one is not listed apart.
fn take_all(lab: &mut Lab, spots: &BTreeSet<ThingId>) -> Vec<(Name, u32)> {
    lab.stage(|world| {
        let in_spots = world.items.all().filter_map(|item| match item.place() {
            Place::Thing(thing) if spots.contains(&thing) => Some((thing, (item.kind(), item.count()))),
            _ => None,
        });
        let (things, stacks): (Vec<_>, Vec<_>) = in_spots.unzip();
        things.into_iter().for_each(|thing| destroy_all(world, Holder::Thing(thing)));
        stacks
    })
}
