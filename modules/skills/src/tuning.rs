//! The type of `skills.toml`, which explains each value.

use std::collections::BTreeMap;

use lambeer_sim::rules::{Amount, Bounded, RuleError};
use lambeer_sim::{Effect, EffectId, Factor, Lasts, Setup};
use serde::Deserialize;

use crate::Skills;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) top_level: u8,
    pub(crate) bonus: Bounded<0, 10>,
    pub(crate) load_effect: String,
    pub(crate) skills: BTreeMap<String, Skill>,
    effects: BTreeMap<String, Effect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skill {
    pub(crate) learns: Lessons,
    pub(crate) first_level: Bounded<1, 1_000_000_000>,
    pub(crate) then_more: Bounded<0, 1_000_000_000>,
    pub(crate) each_level: Bonus,
}

/// The points that one of each kind of deed teaches.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lessons {
    pub(crate) jogged_m: Amount,
    pub(crate) sprinted_m: Amount,
    pub(crate) loaded_m: Amount,
    pub(crate) melee_hit: Amount,
    pub(crate) cell: Amount,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bonus {
    pub(crate) scale: BTreeMap<Factor, Bounded<-1, 1>>,
    pub(crate) carry_kg: Bounded<0, 100>,
}

impl Tuning {
    /// Declares the effects, and returns each skill's.
    pub(crate) fn declare_effects(&self, setup: &mut Setup<Skills>) -> Result<Vec<EffectId>, RuleError> {
        setup.check_effect("load_effect", &self.load_effect)?;
        setup.effects(&self.effects)?;
        // Nothing would ever take such an effect from those who have it.
        if let Some(id) =
            self.effects.keys().find(|id| self.skills.keys().all(|skill| effect_id(skill) != **id))
        {
            return Err(setup.bad_rule(
                &format!("effects.{id}"),
                "it is no skill's effect, which is `skill_NAME`; remove both or neither",
            ));
        }
        let effect_of =
            |skill: &String| {
                let id = effect_id(skill);
                match self.effects.get(&id) {
                    None => Err(setup
                        .bad_rule(&format!("skills.{skill}"), format!("it needs the table `effects.{id}`"))),
                    Some(effect) if effect.lasts != Lasts::UntilRemoved => {
                        Err(setup.bad_rule(&format!("effects.{id}.lasts"), "must be \"until_removed\""))
                    }
                    Some(_) => setup.effect(&id),
                }
            };
        self.skills.keys().map(effect_of).collect()
    }

    /// Returns the name that players know a skill by.
    pub(crate) fn label(&self, skill: &str) -> &str {
        &self.effects[&effect_id(skill)].label
    }
}

/// Effects share one set of names, in which a host may well have a `strength` of their own.
fn effect_id(skill: &str) -> String {
    format!("skill_{skill}")
}
