//! Crafting: recipes, campfires, and setting down what was built.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod fire;
mod placing;
mod queue;
mod recipes;
mod tuning;

use lambeer_sim::rules::RuleError;
use lambeer_sim::{Counter, Key, Module, Setup};
use tuning::Tuning;

const CAMPFIRE: &str = "campfire";
const STOVE: &str = "stove";

/// The module that runs recipes, fires and placing.
pub struct Crafting {
    tuning: Tuning,
    flame: Key<fire::FireState>,
    placed: Key<placing::Placed>,
    crafted: Counter,
}

impl Module for Crafting {
    const NAME: &'static str = "crafting";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::CRAFTING)?;
        tuning.check_camps(setup)?;
        tuning.expect_names(setup);
        tuning.declare_supplies(setup);
        setup.effects(&tuning.effects)?;
        setup.thing_kind(CAMPFIRE, tuning.reach_m.f32());
        setup.thing_kind(STOVE, tuning.reach_m.f32());
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        placing::declare(setup);
        recipes::declare(setup);
        queue::declare(setup, &tuning)?;
        fire::declare(setup)?;
        Ok(Self {
            tuning,
            flame: setup.data(),
            placed: setup.data(),
            crafted: setup.counter("recipes", "Recipes that players have finished."),
        })
    }
}
