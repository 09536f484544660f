//! Skills, which are learnt by doing and work through the shared modifiers.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod commands;
mod learning;
mod tuning;

use std::collections::BTreeMap;

use lambeer_sim::events::{Joined, Reloaded};
use lambeer_sim::rules::RuleError;
use lambeer_sim::serde_json::Value;
use lambeer_sim::{Actor, ActorId, Data, EffectId, Field, Key, Modifiers, Module, Setup, World};
use serde::{Deserialize, Serialize};
use tuning::Tuning;

/// A player's level in each skill. The fraction is how far they are toward the next, so a change to what a level takes
/// costs nobody a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Levels(BTreeMap<String, f64>);

impl Data for Levels {
    const NAME: &'static str = "skills.levels";
}

/// The module that runs skills.
pub struct Skills {
    tuning: Tuning,
    /// The effect of each skill, in the order of the rules.
    effects: Vec<EffectId>,
    levels: Key<Levels>,
}

impl Module for Skills {
    const NAME: &'static str = "skills";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::SKILLS)?;
        let effects = tuning.declare_effects(setup)?;
        setup.modifiers(Self::modify);
        setup.on(|this, world, joined: &Joined| this.show_effects(world, joined.actor));
        setup.on(|this, world, _: &Reloaded| {
            world.actors.active().for_each(|actor| this.show_effects(world, actor))
        });
        setup.player_field(Field::new("skills", "{}").with_inventory(), Self::describe);
        setup.player_field(Field::hidden("skill_levels"), |this, _, actor| {
            Some(this.tuning.skills.keys().map(|id| (id, this.level(actor, id))).collect::<Value>())
        });
        learning::declare(setup);
        commands::declare(setup);
        Ok(Self { tuning, effects, levels: setup.data() })
    }
}

impl Skills {
    /// Returns a player's level in a skill, with the way to the next as its fraction.
    fn progress(&self, actor: &Actor, skill: &str) -> f64 {
        let saved = actor.data.get(self.levels).0.get(skill).copied();
        saved.unwrap_or(0.0).min(self.tuning.top_level.into())
    }

    fn level(&self, actor: &Actor, skill: &str) -> u8 {
        self.progress(actor, skill) as u8
    }

    fn set_progress(&self, world: &mut World, actor: ActorId, skill: &str, progress: f64) {
        let before = self.level(&world.actors[actor], skill);
        world.actors[actor].data.get_mut(self.levels).0.insert(skill.to_owned(), progress);
        if self.level(&world.actors[actor], skill) != before {
            self.show_effects(world, actor);
        }
    }

    /// Gives a player the effect of each skill that they have a level in, and of no other.
    fn show_effects(&self, world: &mut World, actor: ActorId) {
        for (skill, effect) in self.tuning.skills.keys().zip(&self.effects) {
            match self.level(&world.actors[actor], skill) {
                0 => world.remove_effect(actor, *effect),
                _ => world.apply_effect(actor, *effect),
            }
        }
    }

    fn modify(&self, _: &World, actor: &Actor, out: &mut Modifiers) {
        for ((id, skill), effect) in self.tuning.skills.iter().zip(&self.effects) {
            if actor.effects.has(*effect) {
                let levels = f64::from(self.level(actor, id)) * *self.tuning.bonus;
                out.carry_more(*skill.each_level.carry_kg * levels, id);
                for (factor, each) in &skill.each_level.scale {
                    out.scale(*factor, (1.0 + **each * levels).max(0.0), id);
                }
            }
        }
    }

    /// Words each level, with the way to the next in tenths so that the words seldom change.
    fn describe(&self, _: &World, actor: &Actor) -> Option<String> {
        let words = |id: &String| {
            let progress = self.progress(actor, id);
            let label = self.tuning.label(id);
            match (progress.fract() * 10.0) as u8 {
                0 => format!("{label} {}", progress as u8),
                tenths => format!("{label} {} ({tenths}0% to the next)", progress as u8),
            }
        };
        let all: Vec<_> = self.tuning.skills.keys().map(words).collect();
        (!all.is_empty()).then(|| all.join(", "))
    }
}
