//! The type of `activity.toml`, which `modules/activity/README.md` explains.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU16, NonZeroU32};

use lambeer_sim::rules::{Bounded, EffectChances, Rate, Share};
use lambeer_sim::{Effect, Name, Stance, Stat, ThingStyle};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) ended_by: Vec<String>,
    pub(crate) activities: BTreeMap<String, Entry>,
    pub(crate) costs: BTreeMap<String, Costs>,
    pub(crate) searches: BTreeMap<String, Search>,
    pub(crate) trails: BTreeMap<String, Trail>,
    pub(crate) works: BTreeMap<String, Work>,
    pub(crate) wandering: Wandering,
    pub(crate) paths: Paths,
    pub(crate) birds: Birds,
    pub(crate) discovery: Discovery,
    pub(crate) resources: BTreeMap<String, String>,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

/// One activity of the manifest.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) does: Does,
    pub(crate) labels: Labels,
    #[serde(default = "yes")]
    pub(crate) in_panel: bool,
    #[serde(default = "yes")]
    pub(crate) exclusive: bool,
    #[serde(default)]
    pub(crate) unavailable_during: Vec<String>,
    #[serde(default)]
    pub(crate) costs: Vec<String>,
    pub(crate) effect: Option<String>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Does {
    Idle,
    Travel,
    Search,
    Track,
    Work,
    Stay,
    Scout,
    Inspect,
    /// Another module runs it, and only its labels and costs are here.
    Elsewhere,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Labels {
    pub(crate) name: String,
    pub(crate) doing: String,
    pub(crate) cancelled: String,
    pub(crate) completed: String,
}

/// The cost keys that begin with one word. The second says when each is paid.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Costs {
    /// A minute, during the activity.
    pub(crate) tick: Option<Cost>,
    /// A minute, by any body that is moving.
    pub(crate) step: Option<Cost>,
    /// This is paid once for each search.
    pub(crate) search: Option<Cost>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cost {
    stamina: Rate,
    hunger: Rate,
    thirst: Rate,
    energy: Rate,
    sleep: Rate,
    /// With upkeep in it.
    pub(crate) energy_total: Option<Rate>,
}

impl Cost {
    pub(crate) fn changes(&self) -> impl Iterator<Item = (Stat, f64)> + use<> {
        let all = [
            (Stat::Stamina, self.stamina),
            (Stat::Hunger, self.hunger),
            (Stat::Thirst, self.thirst),
            (Stat::Energy, self.energy),
            (Stat::Sleep, self.sleep),
        ];
        all.into_iter().map(|(stat, change)| (stat, *change)).filter(|(_, change)| *change != 0.0)
    }

    pub(crate) fn is_free(&self) -> bool {
        self.energy_total.is_none() && self.changes().next().is_none()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Search {
    pub(crate) layer: String,
    /// A tool that must be carried.
    pub(crate) needs: Option<Name>,
    /// With this sentence, the search is refused where it has no chance.
    pub(crate) barren: Option<String>,
    pub(crate) every_s: Bounded<1, 3600>,
    pub(crate) wander_m: Bounded<0, 1000>,
    pub(crate) threshold: Share,
    pub(crate) curve: Bounded<0, 100>,
    pub(crate) base_chance: Share,
    pub(crate) scale: Bounded<0, 100>,
    pub(crate) max_chance: Share,
    pub(crate) pull: Bounded<0, 100>,
    pub(crate) depletion: Share,
    pub(crate) refill_s: Bounded<1, 31_536_000>,
    /// Each multiplies the chance while it is held.
    #[serde(default)]
    pub(crate) tools: BTreeMap<Name, Bounded<0, 100>>,
    /// Each entry is a kind of item, its weight in the draw, and how many are found.
    pub(crate) finds: Vec<(Name, NonZeroU16, NonZeroU16)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trail {
    pub(crate) species: Vec<String>,
    pub(crate) range_m: Bounded<1, 1000>,
    pub(crate) sight_m: Bounded<2, 100>,
    pub(crate) stance: Stance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Work {
    pub(crate) seconds: Bounded<1, 86_400>,
    /// Each effect that the player must have, and what they are told if they have not.
    #[serde(default)]
    pub(crate) needs: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) takes: Vec<BTreeMap<Name, NonZeroU16>>,
    #[serde(default)]
    pub(crate) gives: BTreeMap<Name, u16>,
    #[serde(default)]
    pub(crate) applies: EffectChances,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wandering {
    pub(crate) stock_m: Bounded<4, 1000>,
    pub(crate) leg_m: Bounded<1, 30>,
    pub(crate) choices: NonZeroU8,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paths {
    pub(crate) lattice_m: Bounded<1, 32>,
    pub(crate) rise_cost: Bounded<0, 100>,
    pub(crate) work_per_s: Bounded<10_000, 100_000_000>,
    pub(crate) most_work: Bounded<10_000, 100_000_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Birds {
    pub(crate) reach_m: Bounded<0, 60>,
    pub(crate) speed_m_per_s: Bounded<0, 100>,
    pub(crate) height_m: Bounded<0, 100>,
    pub(crate) climb_m_per_s: Bounded<0, 100>,
    pub(crate) flight_s: Bounded<1, 86_400>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Discovery {
    pub(crate) pixels_per_cell: NonZeroU16,
    pub(crate) radius_pixels: Bounded<0, 10_000>,
    pub(crate) falloff: Bounded<0, 100>,
    pub(crate) default_pixels: NonZeroU32,
}

impl Tuning {
    /// Returns the cost with this key, and the word that says when it is paid.
    pub(crate) fn cost<'a>(&self, key: &'a str) -> Option<(&'a str, &Cost)> {
        let (owner, when) = key.split_once('.')?;
        let Costs { tick, step, search } = self.costs.get(owner)?;
        let cost = match when {
            "tick" => tick,
            "step" => step,
            "search" => search,
            _ => return None,
        };
        Some((when, cost.as_ref()?))
    }

    /// Returns the costs of an activity that are paid `when`.
    pub(crate) fn costs_of<'a>(&'a self, entry: &'a Entry, when: &'a str) -> impl Iterator<Item = &'a Cost> {
        entry
            .costs
            .iter()
            .filter_map(|key| self.cost(key))
            .filter(move |(paid, _)| *paid == when)
            .map(|(_, cost)| cost)
    }
}
