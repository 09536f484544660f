//! Waking the creatures that are near a player, and leaving the others be.

use lambeer_sim::{Creature, Doing, Vec2, Vec3, World};

use crate::Creatures;
use crate::mind::Mind;

/// How many times this step has run. It also runs while the world is paused, so the clock will not do.
#[derive(Default)]
struct Turns(u32);

impl Creatures {
    /// Each player and each creature that is awake has its turn once a second.
    pub(crate) fn wake_and_lull(&self, world: &mut World) {
        let Turns(turn) = world.scratch.get_mut();
        *turn = turn.wrapping_add(1);
        let turn = *turn;
        let tick_rate = world.clock().tick_rate();
        let is_due = |id: u32| turn.wrapping_add(id).is_multiple_of(tick_rate);

        if world.creatures.dormant().len() > 0 {
            for player in world.actors.present().filter(|player| is_due(player.0)) {
                let near =
                    world.creatures.dormant_near(world.actors[player].position(), self.tuning.awake_m.f32());
                near.collect::<Vec<_>>().into_iter().for_each(|id| world.creatures.wake(id));
            }
        }
        let due = world.creatures.awake().filter(|creature| is_due(creature.id().0));
        let lonely = due.filter(|creature| !self.is_near_a_player(world, creature.position()));
        for id in lonely.map(Creature::id).collect::<Vec<_>>() {
            let creature = &mut world.creatures[id];
            creature.steering = Vec2::ZERO;
            creature.doing = Doing::Idle;
            *creature.scratch.get_mut() = Mind::default();
            world.creatures.put_to_sleep(id);
        }
    }

    pub(crate) fn is_near_a_player(&self, world: &World, position: Vec3) -> bool {
        let awake_m2 = self.tuning.awake_m.f32().powi(2);
        world.actors.present().any(|id| world.actors[id].position().distance_squared(position) <= awake_m2)
    }
}
