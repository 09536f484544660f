//! Telling clients the rules, and changing those while the game runs.

use std::rc::Rc;

use lambeer_wire::Core;
use lambeer_wire::messages::{EffectText, EffectTexts};

use super::{Game, Outlet};
use crate::events::Reloaded;
use crate::journal::{self, Step};
use crate::rules::{self, RuleChange, RuleLayer};
use crate::world::Mail;
use crate::{Actor, Blueprint, SetupError};

impl Game {
    /// Replaces the overrides of the rules, wholly or not at all, and says what that changed.
    ///
    /// Modules keep no state, so they are simply built again.
    #[doc(hidden)]
    pub fn reload(
        &mut self,
        overrides: Vec<RuleLayer>,
        out: &mut dyn Outlet,
    ) -> Result<Vec<RuleChange>, SetupError> {
        let blueprint = Blueprint { rules: overrides, ..self.blueprint.clone() };
        let (hooks, world) = (Rc::new(blueprint.hooks()?), &mut self.world);
        if (&hooks.kinds, &hooks.dice) != (&world.hooks.kinds, &world.hooks.dice) {
            return Err(SetupError::Modules(
                "these rules change a module's messages or dice, which needs a restart".into(),
            ));
        }
        let changes = rules::changes(&world.hooks.rule_values, &hooks.rule_values);
        if changes.is_empty() {
            return Ok(changes);
        }
        self.journal.note(|| Step::Reload(journal::only_rules(&blueprint.rules)));
        for id in world.actors.all().map(Actor::id).collect::<Vec<_>>() {
            world.actors[id].effects.bind(&hooks.effects);
        }
        world.items.bind(hooks.item_kinds.clone());
        world.things.republish();
        (world.hooks, self.blueprint) = (hooks, blueprint);
        world.furnish(&mut self.origin.furnished);
        world.emit(Reloaded);

        let mut bytes = Vec::new();
        self.write_rules(&mut bytes);
        self.world.mail.push(Mail::Send(None, bytes));
        self.world.settle();
        self.deliver_mail(out);
        Ok(changes)
    }

    /// Appends everything that a client is told of the rules.
    pub(super) fn write_rules(&self, out: &mut Vec<u8>) {
        let hooks = &self.world.hooks;
        let texts = hooks.effects.iter().map(|(_, id, effect)| EffectText {
            id: id.to_owned(),
            category: effect.category.clone(),
            severity: effect.severity,
            label: effect.label.clone(),
            icon: effect.icon.clone(),
            description: effect.description.clone(),
            consequence: effect.consequence.clone(),
            remedy: effect.remedy.clone(),
            screen_dim: effect.screen_dim,
        });
        EffectTexts { effects: texts.collect() }.write(out);
        crate::replication::catalogue(&hooks.item_kinds).write(out);
        hooks.rule_state.iter().for_each(|describe| describe(&self.world, &(), out));
    }
}
