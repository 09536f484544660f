//! The cost table. Each cost has one layer, so that no activity repeats what another layer charges.

use std::collections::BTreeMap;

use lambeer_sim::rules::RuleError;
use lambeer_sim::{Actor, Layer, Modifiers, Setup, Stat, World};

use crate::Activities;
use crate::tuning::{Cost, Does, Entry, Tuning};

pub(crate) fn declare(setup: &mut Setup<Activities>, tuning: &Tuning) -> Result<(), RuleError> {
    let mut by_effect = BTreeMap::<&str, Vec<String>>::new();
    for (id, entry) in &tuning.activities {
        if let Some(effect) = &entry.effect {
            setup.check_effect(&format!("activities.{id}.effect"), effect)?;
            by_effect.entry(effect).or_default().push(id.clone());
        }
    }
    for (effect, ids) in by_effect {
        setup.effect_while(effect, move |_, _, actor| ids.iter().any(|id| id == actor.activity_id()))?;
    }
    let idle = tuning.activities.values().find(|entry| entry.does == Does::Idle);
    let idling_costs = idle.is_some_and(|idle| tuning.costs_of(idle, "tick").any(|cost| !cost.is_free()));
    setup.modifiers(move |this, _, actor, out| {
        if idling_costs || actor.activity().is_some() {
            this.charge_activity(actor, out);
        }
    });
    if tuning.costs.values().filter_map(|costs| costs.step.as_ref()).any(|cost| !cost.is_free()) {
        setup.modifiers(Activities::charge_steps);
    }
    Ok(())
}

impl Activities {
    fn charge_activity(&self, actor: &Actor, out: &mut Modifiers) {
        let Some(entry) = self.entry_of(actor) else { return };
        let cause = entry.effect.as_deref().unwrap_or(actor.activity_id());
        self.tuning.costs_of(entry, "tick").for_each(|cost| charge(cost, Layer::Activity, cause, out));
    }

    /// This never looks at the activity: a step costs the same whoever asked for it.
    fn charge_steps(&self, _: &World, actor: &Actor, out: &mut Modifiers) {
        if let Some(gait) = actor.stride().gait {
            let steps = self.tuning.costs.values().filter_map(|costs| costs.step.as_ref());
            steps.for_each(|cost| charge(cost, Layer::Locomotion, gait.name(), out));
        }
    }

    /// A search takes Energy and Stamina that must be there. Hunger and the rest never stop one, or
    /// the starving could not look for food.
    pub(crate) fn can_pay_for_search(&self, actor: &Actor, entry: &Entry) -> Result<(), &'static str> {
        let changes = || self.tuning.costs_of(entry, "search").flat_map(Cost::changes);
        let total =
            |stat| changes().filter(|(other, _)| *other == stat).map(|(_, change)| change).sum::<f64>();
        let is_short =
            [Stat::Energy, Stat::Stamina].into_iter().any(|stat| actor.stat(stat) + total(stat) < 0.0);
        if is_short { Err("too_tired") } else { Ok(()) }
    }

    pub(crate) fn pay_for_search(&self, actor: &mut Actor, entry: &Entry) {
        self.tuning
            .costs_of(entry, "search")
            .flat_map(Cost::changes)
            .for_each(|(stat, change)| actor.change_stat(stat, change));
    }
}

fn charge(cost: &Cost, layer: Layer, cause: &str, out: &mut Modifiers) {
    cost.changes().for_each(|(stat, per_minute)| out.rate(stat, layer, per_minute, cause));
    if let Some(total) = cost.energy_total {
        out.total_rate(Stat::Energy, layer, *total, cause);
    }
}
