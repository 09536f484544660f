//! The type of `survival.toml`, which explains each value.

use std::collections::BTreeMap;

use lambeer_sim::Effect;
use lambeer_sim::rules::{Amount, Bounded, PerStat, Points, Rate, Share};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) start: PerStat<Points>,
    pub(crate) upkeep: Upkeep,
    pub(crate) jog: GaitCost,
    pub(crate) sprint: GaitCost,
    pub(crate) climb: Climb,
    pub(crate) stamina: Stamina,
    pub(crate) health: Health,
    pub(crate) immunity: Immunity,
    pub(crate) temperature: Temperature,
    pub(crate) hit: Hit,
    pub(crate) infection: Infection,
    pub(crate) respawn: Respawn,
    pub(crate) effects: BTreeMap<String, Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Upkeep {
    pub(crate) energy: Rate,
    pub(crate) sleep: Rate,
    pub(crate) hunger: Rate,
    pub(crate) thirst: Rate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Climb {
    pub(crate) hunger: Rate,
    pub(crate) thirst: Rate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GaitCost {
    pub(crate) energy_total: Rate,
    pub(crate) hunger: Rate,
    pub(crate) thirst: Rate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stamina {
    pub(crate) sprint_per_s: Amount,
    pub(crate) jump: Points,
    pub(crate) vault: Points,
    pub(crate) return_per_s: Amount,
    pub(crate) return_delay_s: Bounded<0, 600>,
    pub(crate) exhausted_until: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Health {
    pub(crate) healing: Amount,
    pub(crate) healing_needs: Points,
    pub(crate) at_zero_hunger: Rate,
    pub(crate) at_zero_thirst: Rate,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Immunity {
    pub(crate) drain: Rate,
    pub(crate) drain_at_most: Points,
    pub(crate) gain: Rate,
    pub(crate) gain_at_least: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Temperature {
    pub(crate) comfort: Points,
    pub(crate) drift: Amount,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hit {
    pub(crate) blood_per_damage: Share,
    pub(crate) bleeding_from: Amount,
    pub(crate) bleeding_chance: Share,
    pub(crate) fracture_from: Amount,
    pub(crate) fracture_chance: Share,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Infection {
    pub(crate) every_s: Bounded<1, 1_000_000>,
    pub(crate) protection: Share,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Respawn {
    pub(crate) hunger_at_least: Points,
    pub(crate) thirst_at_least: Points,
}
