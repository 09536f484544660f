//! The type of `sleep.toml`, which explains each value.

use std::collections::BTreeMap;

use lambeer_sim::rules::{Bounded, Rate, Seconds};
use lambeer_sim::{Effect, ThingStyle};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Bounded<0, 20>,
    pub(crate) respawn_every_s: Seconds,
    pub(crate) energy_total: Rate,
    pub(crate) sleep_total: Rate,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}
