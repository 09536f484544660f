//! What becomes of a body whose Health has run out: it is spared, goes down, or dies.

use serde::{Deserialize, Serialize};

use super::Blow;
use crate::events::{Downed, Dying, Revived};
use crate::history::Entry;
use crate::host::prelude::*;
use crate::{Actor, ActorId, Data, Key, Modifiers, Name, Refusal, Stat, World};

/// What took the last of a body's Health, between then and the end of the tick.
#[derive(Default)]
struct LastBlow {
    blow: Option<Blow>,
    /// Whether the body dies of it without anybody being asked.
    is_final: bool,
}

/// What a death is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blame {
    pub(super) blow: Blow,
    pub(super) is_by_drain: bool,
}

/// What brought a body down. It is saved, so that a restart does not lose the kill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Downfall(Option<Blame>);

impl Data for Downfall {
    const NAME: &'static str = "kernel.downfall";
}

impl World {
    /// Adds to a body's stat, as food does. If that takes its last Health, `cause` is what it dies of. It is no hit.
    pub fn change_stat(&mut self, actor: ActorId, stat: Stat, amount: f64, cause: &str) {
        self.actors[actor].change_stat(stat, amount);
        self.blame_if_dying(actor, Blow::of(cause));
    }

    /// Has a living body die at the end of this step, with no [`Dying`] attempt. One that is down dies of whatever
    /// brought it down, and any other of `cause`.
    pub fn kill(&mut self, actor: ActorId, cause: &str) {
        if self.actors[actor].is_alive() {
            self.actors[actor].set_down(false);
            self.change_stat(actor, Stat::Health, -Stat::MAX, cause);
            self.actors[actor].scratch.get_mut::<LastBlow>().is_final = true;
        }
    }

    /// Gives so much Health to a body that is [down](Actor::is_downed). Its injuries stay.
    pub fn revive(&mut self, actor: ActorId, health: f64, helper: Option<ActorId>) -> Result<(), Refusal> {
        if !self.actors[actor].is_downed() {
            return Err("not_down".into());
        }
        let key: Key<Downfall> = self.hooks.kernel_value();
        self.actors[actor].data.remove(key);
        self.actors[actor].spare(health);
        let by = helper.map(|helper| format!(" by {}", self.name_of(helper))).unwrap_or_default();
        let text = format!("{} was revived{by}", self.name_of(actor));
        self.record(Entry::new("revive", text).player(actor).other(helper));
        self.emit(Revived { actor, helper });
        Ok(())
    }

    /// Notes the cause of a body's death, if it has just lost its last Health. Later blows in that tick do not count.
    pub(crate) fn blame_if_dying(&mut self, id: ActorId, blow: Blow) {
        let actor = &mut self.actors[id];
        if actor.is_dying() {
            actor.scratch.get_mut::<LastBlow>().blow.get_or_insert(blow);
        }
    }

    /// Decides the fate of a body that is dying.
    pub(super) fn settle_dying(&mut self, actor: ActorId) {
        let LastBlow { blow, is_final } = std::mem::take(self.actors[actor].scratch.get_mut());
        let blame = match blow {
            Some(blow) => Blame { blow, is_by_drain: false },
            None => Blame { blow: self.worst_drain(&self.actors[actor]), is_by_drain: true },
        };
        let key: Key<Downfall> = self.hooks.kernel_value();
        if let Downfall(Some(downfall)) = *self.actors[actor].data.get(key) {
            self.actors[actor].data.remove(key);
            // Whoever downed them gets the kill. If nobody did, whoever finishes them does.
            let is_stolen = downfall.blow.attacker.is_none() && blow.is_some_and(|it| it.attacker.is_some());
            return self.die(actor, if is_stolen { blame } else { downfall });
        }
        let Blow { cause, attacker, .. } = blame.blow;
        let mut dying = Dying { actor, cause, killer: attacker, is_downed: false };
        if !is_final && self.on_record(|world| world.attempt(&mut dying)).is_err() {
            self.actors[actor].spare(1.0);
        } else if dying.is_downed && self.actors.is_present(actor) {
            *self.actors[actor].data.get_mut(key) = Downfall(Some(blame));
            self.go_down(actor, blame.blow);
        } else {
            self.die(actor, blame);
        }
    }

    /// Lets those who were down when the server last stopped die where they lay, so that stopping is no escape.
    pub(crate) fn bury_the_fallen(&mut self) {
        let fallen: Vec<_> = self.actors.all().filter(|actor| actor.is_dying()).map(Actor::id).collect();
        for actor in fallen {
            // Only those who are present are saved without being asked for.
            self.actors.edit(actor);
            self.settle_dying(actor);
        }
    }

    fn go_down(&mut self, actor: ActorId, blow: Blow) {
        self.actors[actor].set_down(true);
        self.end_activity(actor, "downed");
        let by = blow.attacker.map_or_else(|| blow.cause.to_string(), |attacker| self.name_of(attacker));
        let text = format!("{} was downed by {by}{}", self.name_of(actor), blow.means());
        self.record(blow.describe(Entry::new("down", text)).player(actor).other(blow.attacker));
        self.emit(Downed { actor, cause: blow.cause, attacker: blow.attacker });
    }

    /// Returns the effect that drains a body's Health fastest, with the hit behind that if there was one.
    fn worst_drain(&self, actor: &Actor) -> Blow {
        let mut modifiers = Modifiers::explained();
        self.gather(actor, &mut modifiers);
        let drains = modifiers
            .reasons()
            .iter()
            .filter(|reason| reason.on == Stat::Health.name() && reason.per_minute < 0.0);
        let worst = drains.min_by(|a, b| a.per_minute.total_cmp(&b.per_minute));
        let cause = Name::from(worst.map_or("unknown", |reason| &reason.cause));
        let mut blow = self.wound_behind(actor, &cause).unwrap_or_default();
        blow.cause = cause;
        blow
    }
}
