//! What can happen to a creature, and what one can do to a player.

use serde_json::json;

use super::Blow;
use crate::commands::rounded;
use crate::events::{CreatureAttacked, CreatureDied, CreatureHit, CreatureWasHit, Hit};
use crate::history::Entry;
use crate::host::prelude::*;
use crate::motion::BodyPart;
use crate::{ActorId, Creature, CreatureId, EffectId, Factor, Modifiers, Refusal, Stat, World};

impl World {
    /// Returns a creature as admins see it, such as `Walker (#2147483650)`.
    pub fn name_of_creature(&self, id: CreatureId) -> String {
        let species = self.creatures.get(id).map(|creature| self.creatures.species(creature.species()));
        format!("{} ({id})", species.map_or("a creature", |species| &species.described.label))
    }

    /// Returns a creature's rates and limits. Only its effects make them, since it has no needs and carries nothing.
    pub fn creature_modifiers(&self, creature: &Creature) -> Modifiers {
        let mut modifiers = Modifiers::default();
        creature.effects.modify(&self.hooks.effects, &mut modifiers);
        modifiers
    }

    /// Starts an effect on a creature, or renews a timed one, if its species [suffers](crate::Species::suffers) it.
    pub fn afflict(&mut self, id: CreatureId, effect: EffectId) {
        let Some(creature) = self.creatures.get(id) else { return };
        let (name, _) = self.hooks.effects.get(effect);
        if self.creatures.species(creature.species()).suffers.iter().any(|suffered| suffered == name) {
            self.creatures[id].effects.set(&self.hooks.effects, effect, true, self.clock.now());
        }
    }

    /// This is the one way to damage a creature. It works as [`World::hit`] does, and returns what landed.
    pub fn hit_creature(&mut self, mut hit: CreatureHit) -> Result<f64, Refusal> {
        let creature = self.creatures.get(hit.victim).ok_or("dead")?;
        let species = self.creatures.species(creature.species());
        let is_on_weak_point = hit.struck.is_some_and(|(hitbox, doing)| species.is_open(hitbox, doing));
        hit.damage *= hit.struck.map_or(1.0, |(hitbox, doing)| species.factor(hitbox, doing))
            * self.damage_given(hit.attacker, hit.is_melee)
            * self.creature_modifiers(creature).factor(Factor::DamageTaken);
        self.attempt(&mut hit)?;
        super::bodies::check_harm(hit.damage)?;
        let damage = hit.damage;
        let taken = -self.creatures.change_health(hit.victim, -damage);
        let is_fatal = taken > 0.0 && self.creatures[hit.victim].health() == 0.0;
        if is_fatal {
            self.dying_creatures.push((hit.victim, hit.attacker));
        }
        self.record_creature_hit(&hit, is_fatal);
        self.emit(CreatureWasHit { hit, taken, is_on_weak_point });
        Ok(damage)
    }

    /// Lands a creature's blow on a player's torso. It is a real [`Hit`], whose cause is the id of the species.
    pub fn creature_strikes(&mut self, id: CreatureId, victim: ActorId, damage: f64) -> Result<f64, Refusal> {
        let creature = self.creatures.get(id).ok_or("dead")?;
        let species = self.creatures.species(creature.species());
        let damage = damage * self.creature_modifiers(creature).factor(Factor::DamageGiven);
        let mut hit = Hit::new(victim, damage, species.id.clone());
        hit.creature = Some(id);
        hit.is_melee = true;
        hit.part = Some(BodyPart::Torso);
        hit.details
            .extend([("creature".into(), id.0.into()), ("species".into(), species.id.as_str().into())]);
        self.emit(CreatureAttacked { attacker: id, victim, damage });
        self.hit(hit)
    }

    /// Lets effects drain the awake creatures, and runs down the timed ones.
    pub(super) fn update_creature_effects(&mut self) {
        let afflicted = self.creatures.awake().filter(|creature| !creature.effects.is_empty());
        for id in afflicted.map(Creature::id).collect::<Vec<_>>() {
            let per_minute = self.creature_modifiers(&self.creatures[id]).per_minute(Stat::Health, 0.0);
            let change = self.creatures.change_health(id, per_minute * self.clock.dt_s() / 60.0);
            let creature = &mut self.creatures[id];
            creature.effects.run_down(&self.hooks.effects, self.clock.elapsed());
            if change < 0.0 && creature.health() == 0.0 {
                self.dying_creatures.push((id, None));
            }
        }
    }

    /// Removes the creatures whose Health has run out. Each is listed once, however many hits it took.
    pub(super) fn remove_dead_creatures(&mut self) {
        for (id, killer) in std::mem::take(&mut self.dying_creatures) {
            let Some(creature) = self.creatures.remove(id) else { continue };
            self.emit(CreatureDied {
                id,
                species: creature.species(),
                position: creature.position(),
                yaw_degrees: creature.yaw_degrees(),
                killer,
                data: creature.data,
            });
        }
    }

    fn record_creature_hit(&mut self, hit: &CreatureHit, is_fatal: bool) {
        let Some(attacker) = hit.attacker.and_then(|id| self.actors.get(id)) else { return };
        let creature = &self.creatures[hit.victim];
        let species = self.creatures.species(creature.species());
        let blow = Blow::dealt(&hit.cause, attacker, hit.weapon, creature.position());
        let zone =
            hit.struck.and_then(|(hitbox, _)| species.described.hitboxes.get(hitbox)).map(|it| &it.zone);
        let names = [self.name_of(attacker.id()), self.name_of_creature(hit.victim)];
        let mut text = format!("{} hit {}{}: {:.1}", names[0], names[1], blow.means(), hit.damage);
        text.extend(zone.map(|zone| format!(" to the {zone}")));
        text.extend(is_fatal.then_some(", fatal"));
        let entry = Entry { details: hit.details.clone(), ..Entry::new("hit", text) };
        let entry = (blow.describe(entry).player(attacker.id()).at(creature.position()))
            .with("damage", rounded(hit.damage))
            .with("zone", json!(zone))
            .with("fatal", is_fatal)
            .with("creature", hit.victim.0)
            .with("species", species.id.as_str());
        self.record(entry);
    }
}
