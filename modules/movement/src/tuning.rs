//! The type of `movement.toml`.

use lambeer_sim::motion;
use lambeer_sim::rules::{Amount, Bounded};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) body: motion::Tuning,
    pub(crate) noise_m: Footsteps,
    pub(crate) fall: Fall,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Footsteps {
    pub(crate) prone: Bounded<0, 1000>,
    pub(crate) crouched: Bounded<0, 1000>,
    pub(crate) walk: Bounded<0, 1000>,
    pub(crate) jog: Bounded<0, 1000>,
    pub(crate) sprint: Bounded<0, 1000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fall {
    pub(crate) safe_m: Amount,
    pub(crate) damage_per_m: Amount,
}
