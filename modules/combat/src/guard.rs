//! Blocking and parrying. Aiming with a melee weapon, or with empty hands, is a guard.

use lambeer_sim::events::{CreatureAttacked, Hit};
use lambeer_sim::messages::{Hand, Outcome};
use lambeer_sim::motion::Aim;
use lambeer_sim::{ActorId, Refusal, Vec3, World};

use crate::Combat;
use crate::hands::Held;

/// What a guard makes of a blow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Defence {
    None,
    Block,
    Parry,
}

impl Combat {
    pub(crate) fn raise_guard(&self, world: &mut World, actor: ActorId) {
        let is_up = world.actors[actor].motion().aim != Aim::Hip
            && world.actors[actor].riding().is_none()
            && matches!(self.leading(world, actor), Held::Melee(..) | Held::Nothing)
            && !Hand::BOTH.iter().any(|hand| self.is_drawing(world, actor, *hand))
            && self.check_able(world, actor).and_then(|()| self.check_free(world, actor)).is_ok();
        let now = world.clock().now();
        let every = self.tuning.guard.parry_every_s.duration();
        let fighter = self.fighter_mut(world, actor);
        // Flicking the guard up and down does not keep the parry window open.
        if is_up && fighter.guard_since.is_none() && fighter.parry_from.is_none_or(|last| now >= last + every)
        {
            fighter.parry_from = Some(now);
        }
        fighter.guard_since = is_up.then(|| fighter.guard_since.unwrap_or(now));
    }

    /// Returns what is left of a player's blow after the victim's guard.
    pub(crate) fn past_guard(
        &self,
        world: &mut World,
        attacker: ActorId,
        victim: ActorId,
        damage: f64,
    ) -> f64 {
        let defence = self.defence(world, victim, world.actors[attacker].position());
        if defence == Defence::Parry {
            world.apply_effect(attacker, self.staggered);
        }
        self.defend(world, victim, defence, damage);
        damage * self.share_past(defence)
    }

    /// Lets a guard stop a creature's blow. What that does to both of them follows in [`Self::meet_creature`], since a
    /// review can change nothing.
    pub(crate) fn guard_against_creature(&self, world: &World, hit: &mut Hit) -> Result<(), Refusal> {
        if let Some(creature) = hit.creature.and_then(|id| world.creatures.get(id)) {
            hit.damage *= self.share_past(self.defence(world, hit.victim, creature.position()));
        }
        Ok(())
    }

    pub(crate) fn meet_creature(&self, world: &mut World, attack: &CreatureAttacked) {
        let Some(creature) = world.creatures.get(attack.attacker) else { return };
        // A blow at a player whom nothing can hurt must not tire their guard.
        if world.is_sheltered(&world.actors[attack.victim]) {
            return;
        }
        let defence = self.defence(world, attack.victim, creature.position());
        if defence == Defence::Parry {
            world.afflict(attack.attacker, self.staggered);
        }
        self.defend(world, attack.victim, defence, attack.damage);
    }

    fn defence(&self, world: &World, victim: ActorId, from: Vec3) -> Defence {
        let rule = &self.tuning.guard;
        let fighter = self.fighter(world, victim);
        let body = &world.actors[victim];
        let toward = (from - body.position()).with_y(0.0).normalize_or_zero();
        let is_facing =
            body.facing().heading().dot(toward) >= libm::cosf((rule.arc_degrees.f32() / 2.0).to_radians());
        let Some(since) = fighter.guard_since.filter(|_| is_facing) else { return Defence::None };
        if fighter.parry_from == Some(since) && world.clock().now() <= since + rule.parry_s.duration() {
            Defence::Parry
        } else if body.motion().breath.exhausted {
            Defence::None
        } else {
            Defence::Block
        }
    }

    /// Charges for a defence, and shows it.
    fn defend(&self, world: &mut World, victim: ActorId, defence: Defence, damage: f64) {
        match defence {
            Defence::None => {}
            Defence::Parry => self.show(world, victim, Outcome::Parry, None),
            Defence::Block => {
                // An earlier blow of the same tick may have taken the last of the Stamina.
                world.exert(victim, damage * *self.tuning.guard.stamina_per_damage);
                self.show(world, victim, Outcome::Block, None);
            }
        }
    }

    fn share_past(&self, defence: Defence) -> f64 {
        match defence {
            Defence::None => 1.0,
            Defence::Block => 1.0 - *self.tuning.guard.stops,
            Defence::Parry => 0.0,
        }
    }
}
