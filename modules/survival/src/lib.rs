//! Survival: the rates of the eight stats, injuries, infection, and what a new life starts with.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod commands;
mod infection;
mod injuries;
mod rates;
mod tuning;

use infection::InfectionTimer;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Dice, EffectId, Key, Module, Phase, Setup, Stat};
use tuning::Tuning;

/// The module that runs the stats, injuries and respawning.
pub struct Survival {
    tuning: Tuning,
    bleeding: EffectId,
    fracture: EffectId,
    infection: EffectId,
    god: EffectId,
    timer: Key<InfectionTimer>,
    dice: Dice,
}

impl Module for Survival {
    const NAME: &'static str = "survival";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SURVIVAL)?;
        if *tuning.start[Stat::Health] == 0.0 {
            return Err(setup.bad_rule("start.health", "must be more than 0"));
        }
        setup.effects(&tuning.effects)?;
        setup.effect_while("exhausted", |_, _, actor| actor.motion().breath.exhausted)?;
        setup.modifiers(Self::rates);
        setup.review(Self::shield_gods);
        setup.on(Self::wound);
        setup.on(Self::wound_creature);
        setup.on(Self::begin_first_life);
        setup.on(Self::begin_life);
        setup.each_tick(Phase::Act, Self::run_infection_timers);
        commands::declare(setup);
        Ok(Self {
            bleeding: setup.effect("bleeding")?,
            fracture: setup.effect("fracture")?,
            infection: setup.effect("infection")?,
            god: setup.effect("god")?,
            timer: setup.data(),
            dice: setup.dice("injuries"),
            tuning,
        })
    }
}
