//! Declaring status effects, and naming those of others.

use std::collections::BTreeMap;

use lambeer_actors::Lasts;

use super::Setup;
use crate::rules::RuleError;
use crate::{Actor, Effect, EffectId, World};

/// Effects.
impl<M: 'static> Setup<'_, M> {
    /// Declares the `effects` table of the rule file.
    pub fn effects(&mut self, effects: &BTreeMap<String, Effect>) -> Result<(), RuleError> {
        for (id, effect) in effects {
            if let Some(earlier) = self.hooks.effect_owners.insert(id.clone(), self.name) {
                let problem = format!(
                    "the module `{earlier}` has an effect of this name too; rename one of them, or disable one module"
                );
                return Err(self.bad_rule(&format!("effects.{id}"), problem));
            }
            let added = self.hooks.effects.add(id, effect.clone());
            added.map_err(|problem| self.bad_rule(&format!("effects.{id}"), problem))?;
        }
        Ok(())
    }

    /// Returns a declared effect that the module will [apply](World::apply_effect) itself.
    pub fn effect(&self, id: &str) -> Result<EffectId, RuleError> {
        self.find_effect(id, Lasts::is_applied, "\"until_removed\", \"permanent\" or { seconds = N }")
    }

    /// Makes a declared effect hold exactly while `holds` says so.
    pub fn effect_while(
        &mut self,
        id: &str,
        holds: impl Fn(&M, &World, &Actor) -> bool + 'static,
    ) -> Result<EffectId, RuleError> {
        let effect = self.find_effect(id, |lasts| *lasts == Lasts::WhileTrue, "\"while_true\"")?;
        if self.hooks.conditions.iter().any(|(other, _)| *other == effect) {
            return Err(self.bad_rule(&format!("effects.{id}"), "it already follows something else"));
        }
        let module = self.later();
        self.hooks
            .conditions
            .push((effect, Box::new(move |world, actor| holds(&module.get(), world, actor))));
        Ok(effect)
    }

    /// Checks an effect of an earlier module that the rule file names at `key`. While a module is
    /// disabled any name passes, since the effect may be that module's.
    pub fn check_effect(&self, key: &str, id: &str) -> Result<(), RuleError> {
        self.hooks.find_effect(id).map(drop).map_err(|problem| self.bad_rule(key, problem))
    }

    /// Requires an effect that can be [applied](World::apply_effect), which the rule file names at `key`. It checks once
    /// every module is built, so the effect may be any module's.
    pub fn expect_effect(&mut self, key: &str, id: &str) {
        self.hooks.expected_effects.push((self.name, key.to_owned(), id.to_owned()));
    }

    fn find_effect(&self, id: &str, suits: fn(&Lasts) -> bool, wanted: &str) -> Result<EffectId, RuleError> {
        let key = format!("effects.{id}");
        let effect =
            self.hooks.effects.find(id).ok_or_else(|| self.bad_rule(&key, "there is no such effect"))?;
        if !suits(&self.hooks.effects.get(effect).1.lasts) {
            return Err(self.bad_rule(&format!("{key}.lasts"), format!("must be {wanted}")));
        }
        Ok(effect)
    }
}
