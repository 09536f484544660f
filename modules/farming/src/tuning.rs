//! The type of `farming.toml`, which explains each value.

use std::collections::BTreeMap;

use lambeer_sim::rules::{Bounded, Points, RuleError};
use lambeer_sim::{Colour, Name, Setup, Supply, ThingStyle};
use serde::Deserialize;

use crate::Farming;

/// A time that can be divided by.
type Period = Bounded<1, 31_536_000>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Bounded<0, 20>,
    pub(crate) dies_dry_s: Period,
    pub(crate) rots_s: Period,
    pub(crate) fallow_s: Period,
    pub(crate) digging: Digging,
    pub(crate) water: Water,
    pub(crate) crops: BTreeMap<Name, Crop>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Digging {
    pub(crate) tool: Name,
    pub(crate) stamina: Points,
    pub(crate) ahead_m: Bounded<0, 5>,
    pub(crate) apart_m: Bounded<0, 20>,
    pub(crate) max_slope_degrees: Bounded<0, 90>,
    pub(crate) per_player: Bounded<0, 1000>,
    pub(crate) per_world: Bounded<0, 200_000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Water {
    pub(crate) holds_s: Period,
    pub(crate) pour_s: Period,
    pub(crate) rain_gives: Bounded<0, 1000>,
    pub(crate) sources: Vec<(Name, Period)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Crop {
    pub(crate) label: String,
    pub(crate) colour: Colour,
    pub(crate) seed: Name,
    pub(crate) grows_s: Period,
    pub(crate) yields: BTreeMap<Name, u16>,
}

impl Tuning {
    /// Checks what one value cannot say of itself.
    pub(crate) fn check(&self, setup: &mut Setup<Farming>) -> Result<(), RuleError> {
        setup.expect_item("digging.tool", self.digging.tool);
        for (index, (item, _)) in self.water.sources.iter().enumerate() {
            setup.expect_item(&format!("water.sources[{index}]"), *item);
        }
        for (id, crop) in &self.crops {
            let key = format!("crops.{id}.seed");
            if let Some((other, _)) = self.crop_of(crop.seed).filter(|(other, _)| other != id) {
                return Err(setup.bad_rule(&key, format!("`{other}` grows from that seed already")));
            }
            setup.expect_item(&key, crop.seed);
            crop.yields
                .keys()
                .for_each(|item| setup.expect_item(&format!("crops.{id}.yields.{item}"), *item));
        }
        Ok(())
    }

    pub(crate) fn declare_supplies(&self, setup: &mut Setup<Farming>) {
        for (id, crop) in &self.crops {
            let yields = crop.yields.iter().filter(|(_, count)| **count > 0).map(|(item, _)| *item);
            setup.supply(Supply::of(Supply::CROP, id, yields).needing([crop.seed, self.digging.tool]));
        }
    }

    /// Returns the crop that grows from a kind of item.
    pub(crate) fn crop_of(&self, seed: Name) -> Option<(Name, &Crop)> {
        self.crops.iter().find(|(_, crop)| crop.seed == seed).map(|(id, crop)| (*id, crop))
    }
}
