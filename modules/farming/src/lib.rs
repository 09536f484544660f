//! Farming: plots, and the crops that grow in them while they have water.
//!
//! A plant is saved as it was at one moment, and its state at any later one is worked out from the rain since. So
//! growing takes no work. This crate is internal to Lambeer: its API may change in any release.

mod commands;
mod digging;
mod plant;
mod plots;
mod rainfall;
mod tending;
mod tuning;

use lambeer_sim::history::EntryKind;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Counter, Key, Module, Setup};
use tuning::Tuning;

/// The kind of thing that a crop grows in.
const PLOT: &str = "plot";

/// The module that runs plots and crops.
pub struct Farming {
    tuning: Tuning,
    plot: Key<plots::Plot>,
    rainfall: Key<rainfall::Rainfall>,
    dug: Key<digging::Dug>,
    harvests: Counter,
}

impl Module for Farming {
    const NAME: &'static str = "farming";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::FARMING)?;
        tuning.check(setup)?;
        tuning.declare_supplies(setup);
        setup.thing_kind(PLOT, tuning.reach_m.f32());
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        setup.history_kind(EntryKind::new("farm", "A player planted or harvested a crop."));
        plots::declare(setup);
        digging::declare(setup);
        tending::declare(setup);
        commands::declare(setup);
        Ok(Self {
            tuning,
            plot: setup.data(),
            rainfall: setup.data(),
            dug: setup.data(),
            harvests: setup.counter("harvests", "Crops that players have harvested."),
        })
    }
}
