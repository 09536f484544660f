//! The type of `crafting.toml`, which explains each value.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use lambeer_sim::rules::{Bounded, RuleError, Seconds};
use lambeer_sim::{Effect, Name, Setup, Supply, ThingStyle};
use serde::Deserialize;

use crate::Crafting;
use crate::queue::MAX_JOBS;

type Metres = Bounded<0, 20>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Metres,
    pub(crate) recipes: BTreeMap<String, Recipe>,
    pub(crate) camps: BTreeMap<String, Camp>,
    pub(crate) fire: Fire,
    pub(crate) placing: Placing,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub(crate) inputs: BTreeMap<Name, NonZeroU16>,
    pub(crate) outputs: BTreeMap<Name, NonZeroU16>,
    pub(crate) seconds: Seconds,
    #[serde(default)]
    pub(crate) heat: bool,
    pub(crate) tool: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Camp {
    pub(crate) places: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fire {
    pub(crate) starts_with_s: Seconds,
    pub(crate) holds_s: Seconds,
    pub(crate) warms_m: Metres,
    pub(crate) fuel: BTreeMap<Name, Seconds>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placing {
    pub(crate) ahead_m: Metres,
    pub(crate) apart_m: Metres,
    pub(crate) per_player: u8,
    pub(crate) things: BTreeMap<Name, String>,
}

impl Tuning {
    pub(crate) fn check_camps(&self, setup: &Setup<Crafting>) -> Result<(), RuleError> {
        match self.camps.iter().find(|(_, camp)| !(1..=MAX_JOBS).contains(&camp.places.len())) {
            Some((name, _)) => {
                Err(setup
                    .bad_rule(&format!("camps.{name}.places"), format!("must list 1 to {MAX_JOBS} items")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn declare_supplies(&self, setup: &mut Setup<Crafting>) {
        for (name, recipe) in &self.recipes {
            setup.supply(
                Supply::exchange(Supply::RECIPE, name, &recipe.inputs, &recipe.outputs).needing(recipe.tool),
            );
        }
    }

    /// Has the items and things that the rules name looked for once every module is built, since a recipe may make
    /// a later module's item.
    pub(crate) fn expect_names(&self, setup: &mut Setup<Crafting>) {
        for (id, kind) in &self.placing.things {
            setup.expect_thing_kind(&format!("placing.things.{id}"), kind);
        }
        let mut expect = |table: &str, id: &Name| setup.expect_item(&format!("{table}.{id}"), *id);
        for (name, recipe) in &self.recipes {
            recipe.inputs.keys().for_each(|id| expect(&format!("recipes.{name}.inputs"), id));
            recipe.outputs.keys().for_each(|id| expect(&format!("recipes.{name}.outputs"), id));
            recipe.tool.iter().for_each(|id| expect(&format!("recipes.{name}.tool"), id));
        }
        for (name, camp) in &self.camps {
            camp.places.iter().for_each(|id| expect(&format!("camps.{name}.places"), id));
        }
        self.fire.fuel.keys().for_each(|id| expect("fire.fuel", id));
        self.placing.things.keys().for_each(|id| expect("placing.things", id));
    }
}
