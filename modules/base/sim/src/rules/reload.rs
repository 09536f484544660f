//! The slow half of a reload, which needs no game and so can run on another thread.

use std::sync::Arc;

use super::{RuleChange, RuleLayer, RuleValue, Rules, changes};
use crate::host::journal;
use crate::{Blueprint, Map, Plugin, SetupError};

/// What new rules must fit, and are compared with.
#[derive(Clone)]
pub struct RulesInForce {
    /// The layers that the rules were last changed by.
    pub overrides: Vec<RuleLayer>,
    pub(crate) map: Arc<Map>,
    pub(crate) disabled: Vec<String>,
    pub(crate) tick_rate: u32,
    pub(crate) values: Arc<[RuleValue]>,
}

/// New rules, parsed and checked.
pub struct PreparedRules {
    /// What `changes` were measured from.
    pub(crate) replaced: Arc<[RuleValue]>,
    /// The layers that they were made from.
    pub overrides: Vec<RuleLayer>,
    pub(crate) for_journal: Vec<RuleLayer>,
    pub(crate) rules: Rules,
    pub(crate) values: Arc<[RuleValue]>,
    pub(crate) changes: Vec<RuleChange>,
}

impl RulesInForce {
    /// Returns a game like the running one, with these overrides.
    pub fn blueprint(&self, modules: Vec<Plugin>, overrides: Vec<RuleLayer>) -> Blueprint {
        Blueprint {
            map: self.map.clone(),
            disabled: self.disabled.clone(),
            tick_rate: self.tick_rate,
            rules: overrides,
            ..Blueprint::new(Map::flat(), modules)
        }
    }

    /// Checks new overrides by building `modules`, which are the running game's, once for a trial.
    pub fn prepare(
        self,
        modules: Vec<Plugin>,
        overrides: Vec<RuleLayer>,
    ) -> Result<PreparedRules, SetupError> {
        let trial = self.blueprint(modules, overrides);
        let (hooks, rules) = trial.build()?;
        Ok(PreparedRules {
            changes: changes(&self.values, &hooks.rule_values),
            for_journal: journal::only_rules(&trial.rules),
            overrides: trial.rules,
            rules,
            values: hooks.rule_values.clone(),
            replaced: self.values,
        })
    }
}
