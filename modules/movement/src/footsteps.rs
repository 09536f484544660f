//! The noise that a moving player makes.

use lambeer_sim::events::Noise;
use lambeer_sim::{EntityId, Factor, Gait, Stance, World};

use crate::Movement;

/// A moving player makes a noise this many times a second.
const STEPS_PER_S: u32 = 4;

impl Movement {
    pub(crate) fn make_footsteps(&self, world: &mut World) {
        let clock = world.clock();
        let tick = clock.ticks_in(clock.now());
        let period = u64::from(clock.tick_rate() / STEPS_PER_S).max(1);
        // Players take turns, so that a crowd's noises are spread over the ticks.
        for id in world.actors.active().filter(|id| (tick + u64::from(id.0)).is_multiple_of(period)) {
            let body = &world.actors[id];
            let Some(gait) = body.stride().gait.filter(|_| body.is_alive()) else { continue };
            let noise_m = &self.tuning.noise_m;
            let radius_m = match (body.motion().stance, gait) {
                (Stance::Prone, _) => noise_m.prone,
                (Stance::Crouched, _) => noise_m.crouched,
                (Stance::Standing, Gait::Walk) => noise_m.walk,
                (Stance::Standing, Gait::Jog) => noise_m.jog,
                (Stance::Standing, Gait::Sprint) => noise_m.sprint,
            };
            let modifiers = world.modifiers(body);
            // A player whom nothing can hurt must not draw zombies to a safe zone, or to those outside it.
            if modifiers.factor(Factor::DamageTaken) > 0.0 {
                let radius_m = *radius_m * modifiers.factor(Factor::Footsteps);
                world.emit(
                    Noise::new(body.position(), radius_m as f32, "footsteps").made_by(EntityId::Actor(id.0)),
                );
            }
        }
    }
}
