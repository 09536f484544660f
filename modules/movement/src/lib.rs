//! Movement: one step for each body on each tick, the noise that it makes, and what a fall costs.
//!
//! The step itself is in `lambeer-motion`, because clients predict with it. This crate is internal
//! to Lambeer: its API may change in any release.

mod creatures;
mod footsteps;
mod tuning;

use lambeer_sim::events::Hit;
use lambeer_sim::messages::MotionRules;
use lambeer_sim::motion::{Motion, Stride};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Actor, ActorId, Module, Phase, Setup, World, motion};
use tuning::Tuning;

/// The module that moves bodies, and hurts those that fall.
pub struct Movement {
    tuning: Tuning,
}

impl Module for Movement {
    const NAME: &'static str = "movement";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::MOVEMENT)?;
        tuning.body.validate().map_err(|(key, problem)| setup.bad_rule(&format!("body.{key}"), problem))?;
        setup.each_tick(Phase::Move, |movement, world| {
            world.actors.present().for_each(|id| movement.step(world, id))
        });
        setup.each_tick(Phase::Move, Self::move_creatures);
        setup.each_tick(Phase::Move, Self::make_footsteps);
        setup.rule_state(|movement, _| MotionRules::from(&movement.tuning.body));
        setup.foresee(|movement, world, body, dt_s| {
            let (motion, stride) = movement.next(world, body, dt_s);
            body.stepped(motion, stride);
        });
        setup.share(tuning.body);
        Ok(Self { tuning })
    }
}

impl Movement {
    fn next(&self, world: &World, actor: &Actor, dt_s: f64) -> (Motion, Stride) {
        let limits = actor.limits();
        let mut body = *actor.motion();
        let stride = motion::step(
            &world.map().geometry,
            &self.tuning.body,
            limits,
            &mut body,
            &actor.intent(),
            dt_s as f32,
        );
        (body, stride)
    }

    fn step(&self, world: &mut World, id: ActorId) {
        // A rider is carried by their vehicle.
        if world.actors[id].riding().is_some() {
            return;
        }
        let (body, stride) = self.next(world, &world.actors[id], world.clock().dt_s());
        world.actors[id].stepped(body, stride);

        if let Some(damage) = self.fall_damage(&stride) {
            // A refusal means that the body is dead or shielded, and there is nothing more to do.
            world.hit(Hit::new(id, damage, "fall")).ok();
        }
    }

    fn fall_damage(&self, stride: &Stride) -> Option<f64> {
        let fall = &self.tuning.fall;
        let excess_m = f64::from(stride.fell_m?) - *fall.safe_m;
        (excess_m > 0.0).then(|| excess_m * *fall.damage_per_m)
    }
}
