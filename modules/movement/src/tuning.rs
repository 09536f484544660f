//! The type of `movement.toml`.

use lambeer_sim::motion;
use lambeer_sim::rules::Amount;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) body: motion::Tuning,
    pub(crate) fall: Fall,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fall {
    pub(crate) safe_m: Amount,
    pub(crate) damage_per_m: Amount,
}
