//! What a hit leaves behind, and what a new life clears.

use lambeer_sim::events::{Hit, Respawned, WasHit};
use lambeer_sim::{Refusal, Stat, World};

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
        let injuries = [
            (self.bleeding, rule.bleeding_from, rule.bleeding_chance),
            (self.fracture, rule.fracture_from, rule.fracture_chance),
        ];
        for (injury, from_damage, chance) in injuries {
            if hit.damage >= *from_damage && world.roll(self.dice, *chance) {
                world.wound(hit, injury);
            }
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
