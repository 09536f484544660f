//! What a trip would do to a body, found by sending a copy of it.

use std::time::Duration;

use lambeer_nav::Progress;
use lambeer_sim::messages::TravelPlan;
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Activity, Actor, Stat, Vec2, World};

use crate::navigation::Navigation;
use crate::path_follower::{PathFollower, Step};

/// A forecast goes in steps up to this long.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// An effect is noticed only at the end of a step, so a short trip is cut into this many shorter ones.
const FORECAST_STEPS: f32 = 400.0;

/// A copy of a body making the trip.
pub(crate) struct Forecast {
    copy: Actor,
    follower: PathFollower,
    plan: TravelPlan,
}

impl Forecast {
    pub(crate) fn new(body: &Actor, path: Vec<Vec2>) -> Self {
        let mut copy = body.clone();
        copy.engage(Activity::new("travel"));
        let starts = [body.position().xz()].into_iter().chain(path.iter().copied());
        let plan = TravelPlan {
            to: path.last().copied().unwrap_or_default().into(),
            reachable: true,
            distance_m: starts.zip(&path).map(|(from, to)| from.distance(*to)).sum(),
            steps: path.iter().map(Vec2::to_array).collect(),
            ..TravelPlan::default()
        };
        Self { copy, follower: PathFollower::new(path), plan }
    }

    pub(crate) fn advance(
        &mut self,
        world: &World,
        navigation: &Navigation,
        before: &Actor,
    ) -> Progress<TravelPlan> {
        let step_s = self.plan.distance_m / navigation.walk_m_per_s / FORECAST_STEPS;
        let step = Duration::try_from_secs_f32(step_s).unwrap_or(Duration::MAX).min(LONGEST_STEP);
        let (input, ticks) = match self.follower.step(
            navigation,
            world,
            &self.copy,
            world.clock().ticks_in(step).max(1) as u32,
        ) {
            Step::Go(input, ticks) => (Some(input), ticks),
            Step::Blocked => return Progress::NoWay,
            // A trip ends in the tick after its last step.
            Step::Arrived => (None, 1),
        };
        self.copy.steer(input);
        world.forecast(&mut self.copy, ticks);
        self.plan.ticks += ticks;

        let rules = |id: &str| world.find_effect(id).map(|effect| world.effect(effect));
        for id in self
            .copy
            .effects
            .shown()
            .map(|effect| effect.id())
            .filter(|id| !before.effects.shown().any(|had| had.id() == *id))
        {
            let is_milder = |had: &str| {
                rules(had)
                    .zip(rules(id))
                    .is_some_and(|(had, now)| had.category == now.category && had.severity > now.severity)
            };
            if !self.plan.effects.iter().any(|known| known == id)
                && !before.effects.shown().any(|had| is_milder(had.id()))
            {
                self.plan.effects.push(id.to_owned());
            }
        }
        if input.is_some() {
            return Progress::Going;
        }
        let [hunger, thirst, energy] = [Stat::Hunger, Stat::Thirst, Stat::Energy]
            .map(|stat| (self.copy.stat(stat) - before.stat(stat)) as f32);
        let seconds = (f64::from(self.plan.ticks) * world.clock().dt_s()) as f32;
        Progress::Done(TravelPlan { seconds, hunger, thirst, energy, ..std::mem::take(&mut self.plan) })
    }
}
