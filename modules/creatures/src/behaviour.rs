//! One creature's turn: it looks, keeps or drops its goal, and attacks.

use std::ops::Range;
use std::time::Duration;

use lambeer_sim::{CreatureId, Vec2, Vec3, World};
use rand::RngExt;

use crate::Creatures;
use crate::mind::{Goal, Mind, Reason};
use crate::senses::{LOOK_EVERY, Player};
use crate::tuning::SpeciesRules;

/// It wanders this far from its home.
const WANDER_M: f32 = 6.0;

/// No player moves this far in a tick.
const TELEPORT_M: f32 = 6.0;

/// The seconds that it stands between two strolls. With shorter rests, one of any group turns round before a crouching
/// player can get past.
const REST_S: Range<f32> = 15.0..45.0;

/// It stops a stroll, or a walk home, that has taken this long.
const LONGEST_STROLL: Duration = Duration::from_secs(12);
const LONGEST_RETURN: Duration = Duration::from_secs(120);

impl Creatures {
    pub(crate) fn think(&self, world: &mut World, id: CreatureId, players: &[Player]) {
        let now = world.clock().now();
        let creature = &world.creatures[id];
        let Some(rules) = self.rules_of(creature.species()) else { return };
        let mut mind = Mind::of(creature);
        if mind.home.is_none() {
            self.come_to(world, id, &mut mind);
        }
        if now >= mind.looks_at {
            mind.looks_at = (mind.looks_at + LOOK_EVERY).max(now);
            self.look(world, &world.creatures[id], rules, &mut mind, players);
        }
        if let Goal::Chase(prey, place) = &mut mind.goal {
            // Between two looks it is taken to go on seeing its prey, but it does not learn where a teleport led.
            let body = &world.actors[*prey];
            *place = Some(body.position()).filter(|at| at.distance(*place) < TELEPORT_M).unwrap_or(*place);
        }
        if now >= mind.goal_ends {
            self.move_on(world, id, rules, &mut mind);
        }
        self.attack(world, id, rules, &mut mind, players);
        let creature = &mut world.creatures[id];
        creature.doing = mind.doing();
        *creature.scratch.get_mut() = mind;
    }

    /// Begins the first tick of a creature that is new, or has been dormant.
    fn come_to(&self, world: &mut World, id: CreatureId, mind: &mut Mind) {
        let now = world.clock().now();
        let creature = &world.creatures[id];
        mind.home = Some(creature.data.get(self.boss).lair.unwrap_or(creature.position()));
        // Those that wake together then look on different ticks.
        mind.looks_at = now + LOOK_EVERY * (id.0 % 16) / 16;
        if mind.goal == Goal::Rest {
            self.rest(world, mind, Reason::Nothing);
        }
    }

    /// Takes up what follows a goal whose time has run out.
    fn move_on(&self, world: &mut World, id: CreatureId, rules: &SpeciesRules, mind: &mut Mind) {
        let now = world.clock().now();
        let here = world.creatures[id].position();
        let home = mind.home.unwrap_or(here);
        match mind.goal {
            Goal::Rest if rules.boss.is_some() && here.distance(home) > 2.0 * WANDER_M => {
                mind.want(Goal::Return(home), Reason::Nothing, now, LONGEST_RETURN);
            }
            Goal::Rest => {
                let offset = self.within(world, WANDER_M);
                mind.want(
                    Goal::Wander(home + Vec3::new(offset.x, 0.0, offset.y)),
                    Reason::Nothing,
                    now,
                    LONGEST_STROLL,
                );
            }
            Goal::Wander(_) | Goal::Return(_) => self.rest(world, mind, Reason::Nothing),
            Goal::Investigate(_) | Goal::Chase(..) | Goal::Flee(_) => {
                // A group that has been drawn off stays where it was led. Only a boss goes back.
                mind.home = Some(if rules.boss.is_some() { home } else { here });
                self.rest(world, mind, Reason::GaveUp);
            }
        }
    }

    pub(crate) fn rest(&self, world: &mut World, mind: &mut Mind, reason: Reason) {
        let lasts = Duration::from_secs_f32(world.rng(self.dice).random_range(REST_S));
        mind.want(Goal::Rest, reason, world.clock().now(), lasts);
    }

    /// Returns a point picked evenly from a disc around the origin.
    pub(crate) fn within(&self, world: &mut World, radius_m: f32) -> Vec2 {
        let rng = world.rng(self.dice);
        let (sin, cos) = libm::sincosf(rng.random::<f32>() * std::f32::consts::TAU);
        Vec2::new(cos, sin) * radius_m * rng.random::<f32>().sqrt()
    }
}
