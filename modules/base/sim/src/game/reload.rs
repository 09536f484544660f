//! Telling clients the rules, and changing those while the game runs.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::{ClientSink, Game};
use crate::events::Reloaded;
use crate::hooks::Hooks;
use crate::host::journal::Step;
use crate::host::prelude::*;
use crate::host::{PreparedRules, RulesInForce};
use crate::rules::{self, RuleChange, RuleLayer};
use crate::world::Outgoing;
use crate::{Actor, SetupError, World};

/// How a host changes the rules of a running game.
#[easy_ext::ext(Reloading)]
pub impl Game {
    /// Replaces the overrides of the rules, wholly or not at all, and says what that changed.
    fn reload(
        &mut self,
        overrides: Vec<RuleLayer>,
        out: &mut dyn ClientSink,
    ) -> Result<Vec<RuleChange>, SetupError> {
        let prepared = self.rules_in_force().prepare(self.blueprint.modules.clone(), overrides)?;
        self.apply_rules(prepared, out)
    }

    /// Returns what another thread needs to prepare a reload.
    fn rules_in_force(&self) -> RulesInForce {
        RulesInForce {
            overrides: self.blueprint.rules.clone(),
            map: self.blueprint.map.clone(),
            disabled: self.blueprint.disabled.clone(),
            tick_rate: self.blueprint.tick_rate,
            values: self.world.rule_values.clone(),
        }
    }

    /// Returns an empty world with the new rules, in which a host can check the names that its own files use.
    fn preview(&self, prepared: &mut PreparedRules) -> Result<World, SetupError> {
        Ok(World::new(&self.blueprint, self.blueprint.build_again(prepared)?, Duration::ZERO))
    }

    /// Says what [`Reloading::apply_rules`] would change, or why it would fail, and changes nothing.
    fn try_rules(&self, prepared: &mut PreparedRules) -> Result<Vec<RuleChange>, SetupError> {
        let changes = self.take_changes(prepared);
        if !changes.is_empty() {
            self.build_replacement(prepared)?;
        }
        Ok(changes)
    }

    /// This is the quick half of a reload. Modules keep no state, so they are simply built again.
    fn apply_rules(
        &mut self,
        mut prepared: PreparedRules,
        out: &mut dyn ClientSink,
    ) -> Result<Vec<RuleChange>, SetupError> {
        let changes = self.take_changes(&mut prepared);
        if changes.is_empty() {
            self.world.rule_values = prepared.values;
            return Ok(changes);
        }
        let hooks = Rc::new(self.build_replacement(&mut prepared)?);
        let world = &mut self.world;
        self.journal.note(|| Step::Reload(prepared.for_journal));
        for id in world.actors.all().map(Actor::id).collect::<Vec<_>>() {
            world.actors[id].effects.bind(&hooks.effects);
        }
        world.items.bind(hooks.item_kinds.clone());
        world.creatures.bind(hooks.species.as_slice().into(), &hooks.effects);
        world.things.republish();
        world.hooks = hooks;
        world.rule_values = prepared.values;
        world.bind_piece_kinds();
        self.blueprint.rules = prepared.overrides;
        world.populate_sites(&mut self.origin.populated_kinds);
        world.emit(Reloaded);

        let mut bytes = Vec::new();
        rules::sent::write(&self.world, &mut bytes);
        self.world.outbox.push(Outgoing::Send(None, bytes));
        // The descriptions go last, since a client takes them as the sign that it has all the rules.
        self.flush_outbox(out);
        self.framed_descriptions = rules::sent::descriptions(&self.world);
        self.tell_readers(&self.framed_descriptions, out);
        self.world.settle();
        self.flush_outbox(out);
        Ok(changes)
    }
}

impl Game {
    fn take_changes(&self, prepared: &mut PreparedRules) -> Vec<RuleChange> {
        let in_force = &self.world.rule_values;
        // Another reload may have been applied while this one was being prepared.
        match Arc::ptr_eq(&prepared.replaced, in_force) {
            true => std::mem::take(&mut prepared.changes),
            false => rules::changes(in_force, &prepared.values),
        }
    }

    /// Builds the modules with new rules, unless the running world could not go on under them.
    fn build_replacement(&self, prepared: &mut PreparedRules) -> Result<Hooks, SetupError> {
        let world = &self.world;
        let hooks = self.blueprint.build_again(prepared)?;
        if (&hooks.kinds, &hooks.dice) != (&world.hooks.kinds, &world.hooks.dice) {
            return Err(SetupError::Modules(
                "these rules change a module's messages or dice, which needs a restart".into(),
            ));
        }
        hooks.reload_checks.iter().try_for_each(|check| check(world)).map_err(SetupError::Modules)?;
        Ok(hooks)
    }
}
