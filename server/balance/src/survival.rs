//! Living by a profile until death, and noting when each effect begins.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use lambeer_sim::commands::rounded;
use lambeer_sim::rules::suggest;
use lambeer_sim::{Stat, Vec2, Zone};
use serde::Serialize;

use crate::Study;
use crate::lab::Lab;
use crate::plan::{Profile, Survival};
use crate::probe::Subject;
use crate::report::Report;
use crate::spread::Spread;

/// What living by one profile comes to. Each time is in seconds, over the runs in which it came at all.
#[derive(Serialize)]
pub(crate) struct Life {
    pub(crate) profile: String,
    pub(crate) description: String,
    pub(crate) runs: usize,
    /// When each effect first showed.
    pub(crate) effects_s: IndexMap<String, Spread>,
    /// When each stat first ran out.
    pub(crate) empty_s: IndexMap<String, Spread>,
    /// When the player died, by the cause.
    pub(crate) death_s: IndexMap<String, Spread>,
    /// How far they went before the end. It is where a load shows.
    pub(crate) distance_m: Option<Spread>,
    /// The first run: `at_s`, and each stat at those times.
    pub(crate) curves: Curves,
}

/// When each of some things came, in each run.
#[derive(Default)]
struct Times(IndexMap<String, Vec<f64>>);

impl Times {
    fn add(&mut self, name: &str, after: Duration) {
        self.0.entry(name.to_owned()).or_default().push(after.as_secs_f64());
    }

    fn earliest_first(self) -> IndexMap<String, Spread> {
        let spreads = self.0.into_iter().filter_map(|(name, times)| Some((name, Spread::of(times)?)));
        let mut spreads: IndexMap<_, _> = spreads.collect();
        spreads.sort_by(|_, a, _, b| a.mean.total_cmp(&b.mean));
        spreads
    }
}

pub(crate) fn live(study: &Study, plan: &Survival, name: &str, profile: &Profile) -> Result<Report, String> {
    let runs = profile.runs.map_or(1, |runs| runs.get().into());
    let [mut effects, mut empty, mut deaths] = <[Times; 3]>::default();
    let mut first_curves = None;
    let mut distances_m = Vec::new();
    for seed in 0..runs {
        let mut lab = Lab::level(study, |blueprint| {
            blueprint.tick_rate = *plan.tick_rate as u32;
            blueprint.secret_seed = seed as u64;
            let everywhere = |kind| Zone::new(kind, Vec2::ZERO, blueprint.map.geometry.size_m());
            let zone = profile.zone.as_ref().map(everywhere);
            Arc::make_mut(&mut blueprint.map).zones.extend(zone);
        })?;
        let Run { born, curves, distance_m } = run(&mut lab, plan, profile)?;
        first_curves.get_or_insert(curves);
        distances_m.push(distance_m);
        let probe = lab.probe();
        probe.effects.iter().for_each(|(id, at)| effects.add(id, at.saturating_sub(born)));
        for (stat, at) in Stat::ALL.into_iter().zip(probe.emptied) {
            at.into_iter().for_each(|at| empty.add(stat.name(), at.saturating_sub(born)));
        }
        probe.death.iter().for_each(|(at, cause)| deaths.add(cause, at.saturating_sub(born)));
    }
    let life = Life {
        profile: name.to_owned(),
        description: profile.description.clone(),
        runs,
        effects_s: effects.earliest_first(),
        empty_s: empty.earliest_first(),
        death_s: deaths.earliest_first(),
        distance_m: Spread::of(distances_m),
        curves: first_curves.unwrap_or_default(),
    };
    Ok(Report { survival: vec![life], ..Report::default() })
}

type Curves = IndexMap<&'static str, Vec<f64>>;

/// What the probe does not note of one life.
struct Run {
    born: Duration,
    curves: Curves,
    distance_m: f64,
}

fn run(lab: &mut Lab, plan: &Survival, profile: &Profile) -> Result<Run, String> {
    let player = lab.join("Player")?;
    if let Some(zone) = profile.zone.as_ref().filter(|zone| lab.world().find_effect(zone).is_none()) {
        let advice = suggest(zone, lab.world().effect_ids());
        return Err(format!("these rules have no kind of zone `{zone}`{advice}"));
    }
    lab.watch(Subject::Player(player.id), None);
    let born = lab.now();
    profile.start.iter().try_for_each(|line| lab.order(line).map(drop))?;

    let mut curves = Curves::new();
    let mut yaw_degrees = 0.0;
    let mut distance_m = 0.0;
    loop {
        lab.check()?;
        let death = lab.probe().death.as_ref().map(|(at, _)| *at);
        let age = death.unwrap_or(lab.now()).saturating_sub(born);
        curves.entry("at_s").or_default().push(rounded(age.as_secs_f64()));
        for stat in Stat::ALL {
            curves.entry(stat.name()).or_default().push(rounded(lab.world().actors[player.id].stat(stat)));
        }
        if death.is_some() || age >= plan.longest_s.duration() {
            return Ok(Run { born, curves, distance_m });
        }
        let next_sample = lab.now() + plan.sample_s.duration().min(plan.longest_s.duration() - age);
        profile.repeat.iter().try_for_each(|line| lab.order(line).map(drop))?;
        // Going to and fro keeps a runner on the map.
        yaw_degrees = 180.0 - yaw_degrees;
        let input = &mut lab.seat(player.client).input;
        input.set_look(yaw_degrees, 0.0);
        input.forward = if profile.gait.is_some() { i8::MAX } else { 0 };
        input.gait = profile.gait.unwrap_or_default();
        let from = lab.world().actors[player.id].position();
        lab.step();
        lab.updates(player.client);
        let left = next_sample.saturating_sub(lab.now());
        lab.wait(left);
        distance_m += f64::from(lab.world().actors[player.id].position().distance(from));
    }
}
