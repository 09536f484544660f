//! The type of `suspects.toml`, which explains each value.

use lambeer_sim::evidence::Impossibility;
use lambeer_sim::rules::Bounded;
use serde::Deserialize;

type Count = Bounded<1, 1_000_000>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) unusual: Unusual,
    pub(crate) aim: Aim,
    pub(crate) tracking: Tracking,
    pub(crate) impossible: Impossible,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unusual {
    pub(crate) samples: Count,
    pub(crate) baseline: Count,
    pub(crate) deviations: Bounded<1, 1000>,
    pub(crate) odds: Bounded<1, 1000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Aim {
    pub(crate) ranges_m: [Bounded<0, 5000>; crate::evidence::BANDS - 1],
    pub(crate) near_m: Bounded<0, 10>,
    pub(crate) snap_degrees: Bounded<1, 180>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tracking {
    pub(crate) every_s: Bounded<0, 60>,
    pub(crate) near_m: Bounded<0, 10>,
    pub(crate) range_m: Bounded<0, 500>,
    pub(crate) memory_s: Bounded<0, 600>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Impossible {
    too_fast: Allowance,
    false_delay: Allowance,
    not_facing: Allowance,
    old_view: Allowance,
}

/// How much impossible input is put down to accident.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowance {
    pub(crate) count: Count,
    pub(crate) per_minute: Bounded<0, 1_000_000>,
}

impl Impossible {
    pub(crate) fn of(&self, kind: Impossibility) -> &Allowance {
        match kind {
            Impossibility::TooFast => &self.too_fast,
            Impossibility::FalseDelay => &self.false_delay,
            Impossibility::NotFacing => &self.not_facing,
            Impossibility::OldView => &self.old_view,
        }
    }
}
