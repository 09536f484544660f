//! The type of `weather.toml`, which explains each value.

use std::collections::BTreeMap;

use lambeer_sim::Effect;
use lambeer_sim::rules::{Bounded, Rate, Share};
use serde::Deserialize;

/// A time that can be divided by.
type Period = Bounded<1, 31_536_000>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) schedule: Vec<Spell>,
    pub(crate) maps: BTreeMap<String, Vec<Spell>>,
    pub(crate) zones: Vec<String>,
    pub(crate) rain: Rain,
    pub(crate) wetness: Wetness,
    pub(crate) effects: BTreeMap<String, Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spell {
    pub(crate) seconds: Period,
    pub(crate) rain: Share,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rain {
    pub(crate) soaks_in_s: Period,
    pub(crate) washes_in_s: Period,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wetness {
    pub(crate) dries_in_s: Period,
    pub(crate) wet_from: Share,
    pub(crate) chill: Rate,
}
