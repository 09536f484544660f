//! Full loot: death drops everything, and leaving is no escape from a fight.

use std::time::Duration;

use lambeer_sim::events::{Attacked, CreatureWasHit, Died, Leave, ShotAt, WasHit};
use lambeer_sim::{ActorId, Data, Holder, Place, Refusal, Setup, World};
use serde::{Deserialize, Serialize};

use crate::{CORPSE, Inventory};

/// The world time at which a player last gave or took a hit, fired, or was shot at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastHit(Option<Duration>);

impl Data for LastHit {
    const NAME: &'static str = "inventory.last_hit";
}

/// The other player who last hit a player, and when. It is not saved.
#[derive(Default)]
struct LastAttacker(Option<(ActorId, Duration)>);

pub(crate) fn declare(setup: &mut Setup<Inventory>) {
    setup.on(Inventory::drop_everything);
    setup.on(Inventory::note_hit);
    setup.on(|inventory, world, shot: &ShotAt| inventory.note_fight(world, shot.target));
    setup.on(|inventory, world, attack: &Attacked| {
        if attack.is_shot {
            inventory.note_fight(world, attack.attacker);
        }
    });
    setup.on(|inventory, world, event: &CreatureWasHit| {
        event.hit.attacker.into_iter().for_each(|attacker| inventory.note_fight(world, attacker));
    });
    setup.review(Inventory::linger);
}

impl Inventory {
    fn drop_everything(&self, world: &mut World, &Died { actor, .. }: &Died) {
        let position = world.actors[actor].position();
        let yaw_degrees = world.actors[actor].controls().input.yaw_degrees();
        let corpse =
            world.spawn(CORPSE, position.with_y(world.map().geometry.floor_at(position)), yaw_degrees);
        world.set_owner(corpse, actor);
        let LastAttacker(attacker) = std::mem::take(world.actors[actor].scratch.get_mut());
        let is_in_the_fight = |at| world.clock().now() <= at + self.tuning.leaving.fight_s.duration();
        let killer = attacker.filter(|(_, at)| is_in_the_fight(*at)).map(|(attacker, _)| attacker);
        self.note_left_by(world, killer.unwrap_or(actor), corpse);
        let carried = world.items.outermost(Holder::Actor(actor));
        let dropped = world.transact("death", |items| {
            carried
                .iter()
                .try_for_each(|id| items.put(*id, items[*id].count(), Place::Thing(corpse)).map(drop))
        });
        dropped.expect("anything may lie in a corpse");
        *world.actors[actor].data.get_mut(self.last_hit) = LastHit(None);
    }

    fn note_fight(&self, world: &mut World, fighter: ActorId) {
        let now = world.clock().now();
        if let Some(actor) = world.actors.edit(fighter) {
            *actor.data.get_mut(self.last_hit) = LastHit(Some(now));
        }
    }

    fn note_hit(&self, world: &mut World, event: &WasHit) {
        let now = world.clock().now();
        for fighter in [event.0.victim].into_iter().chain(event.0.attacker) {
            self.note_fight(world, fighter);
        }
        if let Some(attacker) = event.0.attacker.filter(|attacker| *attacker != event.0.victim)
            && let Some(victim) = world.actors.edit(event.0.victim)
        {
            *victim.scratch.get_mut() = LastAttacker(Some((attacker, now)));
        }
    }

    fn linger(&self, world: &World, leave: &mut Leave) -> Result<(), Refusal> {
        let rule = &self.tuning.leaving;
        let LastHit(hit_at) = &*world.actors[leave.actor].data.get(self.last_hit);
        if hit_at.is_some_and(|at| world.clock().now() <= at + rule.fight_s.duration()) {
            leave.linger = leave.linger.max(rule.linger_s.duration());
        }
        Ok(())
    }
}
