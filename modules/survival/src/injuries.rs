//! What a hit leaves behind, and what a new life starts with.

use lambeer_sim::events::{CreatureWasHit, Hit, Joined, Respawned, WasHit};
use lambeer_sim::{EffectId, Refusal, Stat, World};

use crate::Survival;

impl Survival {
    pub(crate) fn shield_gods(&self, world: &World, hit: &mut Hit) -> Result<(), Refusal> {
        if world.actors[hit.victim].effects.has(self.god) { Err("god".into()) } else { Ok(()) }
    }

    pub(crate) fn wound(&self, world: &mut World, event: &WasHit) {
        let hit = &event.0;
        let rule = &self.tuning.hit;
        let blood = hit.damage * *rule.blood_per_damage;
        world.actors[hit.victim].stains.add(blood, 0.0);
        for item in world.items.gear(hit.victim).worn() {
            world.stain(item, blood, 0.0);
        }
        for injury in self.roll_injuries(world, hit.damage) {
            world.wound(hit, injury);
        }
    }

    pub(crate) fn wound_creature(&self, world: &mut World, event: &CreatureWasHit) {
        for injury in self.roll_injuries(world, event.hit.damage) {
            world.afflict(event.hit.victim, injury);
        }
    }

    fn roll_injuries(&self, world: &mut World, damage: f64) -> Vec<EffectId> {
        let rule = &self.tuning.hit;
        let injuries = [
            (self.bleeding, rule.bleeding_from, rule.bleeding_chance),
            (self.fracture, rule.fracture_from, rule.fracture_chance),
        ];
        let rolled = injuries
            .into_iter()
            .filter(|(_, from, chance)| damage >= **from && world.roll(self.dice, **chance));
        rolled.map(|(injury, ..)| injury).collect()
    }

    pub(crate) fn begin_first_life(&self, world: &mut World, joined: &Joined) {
        for (stat, value) in self.tuning.start.iter().filter(|_| joined.is_new) {
            world.actors[joined.actor].set_stat(stat, **value);
        }
    }

    /// Injuries are kept, so that dying is no cure.
    pub(crate) fn begin_life(&self, world: &mut World, event: &Respawned) {
        let actor = &mut world.actors[event.actor];
        let floor = &self.tuning.respawn;
        actor.set_stat(Stat::Hunger, actor.stat(Stat::Hunger).max(*floor.hunger_at_least));
        actor.set_stat(Stat::Thirst, actor.stat(Stat::Thirst).max(*floor.thirst_at_least));
        actor.set_stat(Stat::Temperature, *self.tuning.temperature.comfort);
    }
}
