//! Creatures take the same movement step as players, at whatever speed they ask for.

use lambeer_sim::events::CreatureHit;
use lambeer_sim::motion::{self, Limits};
use lambeer_sim::{Creature, Gait, Input, Vec2, World};

use crate::Movement;

impl Movement {
    pub(crate) fn move_creatures(&self, world: &mut World) {
        let map = world.map().clone();
        let dt_s = world.clock().dt_s() as f32;
        let steerings: Vec<_> =
            world.creatures.awake().map(|creature| self.hindered(world, creature)).collect();
        let mut falls = Vec::new();
        for (creature, steering) in world.creatures.awake_mut().zip(steerings) {
            let m_per_s = steering.length();
            // At a yaw of 0, forward is −Z and right is +X.
            let axes = (steering.normalize_or_zero() * 127.0).round();
            let input = Input { forward: -axes.y as i8, right: axes.x as i8, ..Input::default() };
            let mut limits = Limits::default();
            limits.speed = m_per_s / self.tuning.body.walk_m_per_s;
            let mut body = *creature.motion();
            let stride = motion::step(&map.geometry, &self.tuning.body, &limits, &mut body, &input, dt_s);
            creature.stepped(body, stride.gait.map(|_| self.gait_at(m_per_s)));
            falls.extend(
                self.fall_damage(&stride).map(|damage| CreatureHit::new(creature.id(), damage, "fall")),
            );
        }
        for fall in falls {
            // A refusal means that a module shields it, and there is nothing more to do.
            world.hit_creature(fall).ok();
        }
    }

    /// Returns the velocity that a creature asks for, as far as its effects allow it.
    fn hindered(&self, world: &World, creature: &Creature) -> Vec2 {
        if creature.effects.is_empty() {
            return creature.steering;
        }
        let limits = world.creature_modifiers(creature).limits();
        let most = match limits.gait_cap {
            Gait::Sprint => f32::MAX,
            slower => self.tuning.body.gait_m_per_s(slower),
        };
        creature.steering.clamp_length_max(most) * limits.speed
    }

    /// Returns the gait that a speed looks like.
    fn gait_at(&self, m_per_s: f32) -> Gait {
        Gait::ALL
            .into_iter()
            .find(|gait| m_per_s <= self.tuning.body.gait_m_per_s(*gait))
            .unwrap_or(Gait::Sprint)
    }
}
