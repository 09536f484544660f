//! One plant, and what time and rain do to it.

use lambeer_sim::Name;
use serde::{Deserialize, Serialize};

use crate::tuning::Tuning;

/// A plant looks as it does at this many stages, the last of which is ripe.
pub(crate) const STAGES: u8 = 4;

/// Sums of many spells miss a round figure by less than this, which must not cost a tick.
const ROUNDING_S: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plant {
    pub(crate) crop: Name,
    /// How long it is since it was sown.
    age_s: f64,
    /// How long it has had water.
    grown_s: f64,
    /// How long the water in its plot will last.
    pub(crate) water_s: f64,
    /// How long it is since it last had any. This goes on counting once it is dead.
    dry_s: f64,
}

/// All that players can see of a plant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Look {
    Growing { stage: u8, is_dry: bool },
    Withered,
}

impl Plant {
    pub(crate) fn sown(crop: Name) -> Self {
        Self { crop, ..Self::default() }
    }

    /// Takes the plant through so many seconds of steady rain, or of none.
    pub(crate) fn pass(&mut self, seconds: f64, rain: f64, tuning: &Tuning) {
        let was_dead = self.is_dead(tuning);
        self.age_s += seconds;
        if seconds == 0.0 || was_dead {
            self.dry_s += seconds;
            return;
        }
        // A plant uses one second's water in a second, so this is also the share of its needs that the rain meets.
        let supply = rain * *tuning.water.rain_gives;
        let watered_s = if supply >= 1.0 { seconds } else { seconds.min(self.water_s / (1.0 - supply)) };
        let short_s = seconds - watered_s;
        self.water_s = (self.water_s + (supply - 1.0) * watered_s).clamp(0.0, *tuning.water.holds_s);
        self.grown_s += watered_s + short_s * supply;
        self.dry_s = match (supply > 0.0, watered_s > 0.0) {
            (true, _) => 0.0,
            (false, true) => short_s,
            (false, false) => self.dry_s + short_s,
        };
    }

    pub(crate) fn water(&mut self, lasts_s: f64, tuning: &Tuning) {
        self.water_s = (self.water_s + lasts_s).min(*tuning.water.holds_s);
        self.dry_s = 0.0;
    }

    /// Returns how near it is to ripe, from 0 to 1.
    pub(crate) fn growth(&self, tuning: &Tuning) -> f64 {
        tuning
            .crops
            .get(&self.crop)
            .map_or(0.0, |crop| ((self.grown_s + ROUNDING_S) / *crop.grows_s).min(1.0))
    }

    pub(crate) fn is_dead(&self, tuning: &Tuning) -> bool {
        self.dead_s(tuning) + ROUNDING_S >= 0.0
    }

    /// Returns how long it has been dead, which is less than nothing while it lives.
    pub(crate) fn dead_s(&self, tuning: &Tuning) -> f64 {
        // Rain alone can keep a plant alive, so without an end to its life, abandoned fields would fill the world.
        let life_s = tuning.crops.get(&self.crop).map_or(0.0, |crop| *crop.grows_s) + *tuning.rots_s;
        (self.dry_s - *tuning.dies_dry_s).max(self.age_s - life_s)
    }

    /// A plant of a crop that the rules no longer have looks dead, so that its plot can be used again.
    pub(crate) fn look(&self, tuning: &Tuning) -> Look {
        if self.is_dead(tuning) || !tuning.crops.contains_key(&self.crop) {
            return Look::Withered;
        }
        let stage = 1 + (self.growth(tuning) * f64::from(STAGES - 1)) as u8;
        Look::Growing {
            stage,
            is_dry: self.water_s < ROUNDING_S && (self.dry_s > 0.0 || self.grown_s == 0.0),
        }
    }
}
