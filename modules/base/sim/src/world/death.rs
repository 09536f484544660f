//! A death, and telling of it.

use lambeer_wire::descriptions::{Death, spelt_out};
use serde::{Deserialize, Serialize};

use super::Blow;
use super::dying::Blame;
use crate::events::Died;
use crate::history::Entry;
use crate::history::archive::show_place;
use crate::host::prelude::*;
use crate::{Actor, ActorId, Data, Key, Name, World};

/// How a dead player died. It is saved, so that one who was killed after leaving is told when they come back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastDeath(Option<Death>);

impl Data for LastDeath {
    const NAME: &'static str = "kernel.death";
}

impl World {
    pub(super) fn die(&mut self, actor: ActorId, Blame { blow, is_by_drain }: Blame) {
        let Blow { cause, attacker: killer, .. } = blow;
        self.forget_wounds(actor);
        self.record_death(actor, blow, is_by_drain);
        let death = self.describe_death(cause, killer);
        let key: Key<LastDeath> = self.hooks.kernel_value();
        *self.actors[actor].data.get_mut(key) = LastDeath(Some(death));
        self.actors[actor].die();
        self.end_activity(actor, "died");
        self.emit(Died { actor, cause, killer });
    }

    /// Tells the history, the log and the metrics, and keeps a list of what the player held.
    fn record_death(&mut self, actor: ActorId, blow: Blow, is_by_drain: bool) {
        let victim = self.name_of(actor);
        let cause = blow.cause;
        let text = match blow.attacker.map(|killer| self.name_of(killer)) {
            Some(killer) if is_by_drain => {
                format!("{victim} died of {cause}, wounded by {killer}{}", blow.means())
            }
            Some(killer) => format!("{victim} was killed by {killer}{}", blow.means()),
            None => match self.label_of_species(&cause) {
                Some(creature) => format!("{victim} was killed by a creature: {creature}"),
                None => format!("{victim} died of {cause}"),
            },
        };
        self.note_death_in_advance(actor, cause, &text);
        let number = self.keep_belongings(actor, &text);
        let entry = blow.describe(Entry::new("death", format!("{text}; death {number}")));
        self.record(
            entry.player(actor).other(blow.attacker).with("death", number).with("drain", is_by_drain),
        );
        *self.deaths.entry(cause).or_default() += 1;
        let killer = blow.attacker.and_then(|id| self.actors.get(id));
        tracing::info!(
            name = self.actors[actor].name(),
            id = actor.0,
            cause = &*cause,
            killer = killer.map(Actor::name),
            weapon = blow.weapon.as_deref(),
            at = show_place(self.actors[actor].position()),
            "died"
        );
    }

    pub(super) fn forget_death(&mut self, actor: ActorId) {
        let key: Key<LastDeath> = self.hooks.kernel_value();
        self.actors[actor].data.remove(key);
    }

    /// Returns how a player died, if they are dead.
    pub(crate) fn last_death(&self, actor: &Actor) -> Option<Death> {
        if actor.is_alive() {
            return None;
        }
        actor.data.get(self.hooks.kernel_value::<Key<LastDeath>>()).0.clone()
    }

    fn describe_death(&self, cause: Name, killer: Option<ActorId>) -> Death {
        let mut death = Death::default();
        death.cause = cause.to_string();
        death.killer = killer.map(|id| id.0);
        death.killer_name = killer.and_then(|id| self.actors.get(id)).map(|actor| actor.name().to_owned());
        let label = self
            .find_effect(&cause)
            .map_or_else(|| spelt_out(&cause), |effect| self.effect(effect).label.clone());
        death.text = match &death.killer_name {
            Some(name) => format!("Killed by {name} ({}).", label.to_lowercase()),
            None => match self.label_of_species(&cause) {
                Some(creature) => format!("Killed by a creature: {creature}."),
                None => format!("Cause of death: {}.", label.to_lowercase()),
            },
        };
        death
    }

    /// A creature's blow has the id of its species for a cause.
    fn label_of_species(&self, cause: &str) -> Option<&str> {
        self.hooks.descriptions.species.get(cause).map(|species| species.label.as_str())
    }
}
