//! Walking to a point, and planning to.

use lambeer_sim::events::{ActivityEnded, Left, Reloaded, Reshaped};
use lambeer_sim::messages::{PlanTravel, PlanTravelTo, TravelPlan, TravelTo};
use lambeer_sim::{Activity, ActorId, Input, Phase, Refusal, Setup, Stance, Vec2, Vec3, World};

use crate::Activities;
use crate::navigation::Destination;
use crate::path_follower::{PathFollower, Step};
use crate::planner::{Outcome, Planner, Purpose, start_of};
use crate::tuning::Does;

/// It means something only while the body's activity is one that walks a found path.
#[derive(Default)]
struct Trip {
    to: Option<Destination>,
    /// None until the path is found.
    follower: Option<PathFollower>,
}

pub(crate) fn declare(setup: &mut Setup<Activities>) {
    setup.sends::<TravelPlan>();
    setup.question(|this, world, actor, PlanTravel { to }| this.plan(world, actor, to.into()));
    setup.question(|this, world, actor, PlanTravelTo { to }| this.plan(world, actor, to.into()));
    setup.action(Activities::travel_to);
    setup.each_tick(Phase::Think, Activities::think);
    setup.on(|_, world, left: &Left| world.scratch.get_mut::<Planner>().withdraw(left.actor, Purpose::Plan));
    setup.on(|_, world, _: &Reloaded| world.scratch.get_mut::<Planner>().restart());
    setup.on(|_, world, change: &Reshaped| world.scratch.get_mut::<Planner>().forget(change));
    setup.on(|this, world, ended: &ActivityEnded| {
        let next = this.entry_of(&world.actors[ended.actor]);
        if !next.is_some_and(|entry| matches!(entry.does, Does::Travel | Does::Track)) {
            world.scratch.get_mut::<Planner>().withdraw(ended.actor, Purpose::Trip);
        }
    });
}

impl Activities {
    /// Returns where a body would stand at a place; none if it could not.
    fn goal(&self, world: &World, actor: ActorId, to: Destination) -> Result<Option<Vec3>, Refusal> {
        let navigation = self.navigation.as_ref().ok_or("cannot_move")?;
        on_the_map(world, to.at)?;
        if to.y.is_some_and(|y| !y.is_finite()) {
            return Err("off_the_map".into());
        }
        Ok(navigation.footing(&world.map().geometry, world.actors[actor].position(), to))
    }

    fn travel_to(&self, world: &mut World, actor: ActorId, TravelTo { to }: TravelTo) -> Result<(), Refusal> {
        let travels = self.tuning.activities.iter().find(|(_, entry)| entry.does == Does::Travel);
        self.pick(world, actor, travels.ok_or("no_such_activity")?.0, Some(to.into()))
    }

    fn plan(&self, world: &mut World, actor: ActorId, to: Destination) -> Result<(), Refusal> {
        match self.goal(world, actor, to)? {
            Some(goal) => world.scratch.get_mut::<Planner>().ask(actor, Purpose::Plan, goal),
            None => {
                world.scratch.get_mut::<Planner>().withdraw(actor, Purpose::Plan);
                world.send(actor, &TravelPlan { to: to.at.into(), ..TravelPlan::default() });
            }
        }
        Ok(())
    }

    /// The body stands until its path is found. If there is none, the activity ends as `unreachable`.
    pub(crate) fn set_out(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: Activity,
        to: Destination,
    ) -> Result<(), Refusal> {
        let goal = self.goal(world, actor, to)?.ok_or("unreachable")?;
        let map = world.map().clone();
        let ends = [start_of(&map.geometry, &world.actors[actor]), goal];
        let is_raised = goal.y > map.geometry.height_at(goal.x, goal.z);
        if let Some(navigation) = self.navigation.as_ref().filter(|_| is_raised)
            && world.scratch.get_mut::<Planner>().is_plainly_unreachable(
                &map.geometry,
                navigation,
                &self.tuning.paths,
                ends,
            )
        {
            return Err("unreachable".into());
        }
        world.begin_activity(actor, activity);
        head_for(world, actor, to, goal);
        Ok(())
    }

    pub(crate) fn destination(&self, world: &World, actor: ActorId) -> Option<Destination> {
        world.actors[actor].scratch.get::<Trip>()?.to
    }

    fn think(&self, world: &mut World) {
        let Some(navigation) = &self.navigation else { return };
        let mut planner = std::mem::take(world.scratch.get_mut::<Planner>());
        let finished = planner.run(world, navigation, &self.tuning.paths);
        *world.scratch.get_mut() = planner;
        for (actor, outcome) in finished {
            match outcome {
                Outcome::Plan(plan) => world.send(actor, &plan),
                Outcome::Trip(Some(path)) => {
                    world.actors[actor].scratch.get_mut::<Trip>().follower = Some(PathFollower::new(path))
                }
                Outcome::Trip(None) => {
                    world.end_activity(actor, "unreachable");
                    world.refuse(
                        actor,
                        Refusal::from("unreachable").answering::<lambeer_sim::messages::Pick>(),
                    );
                }
            }
        }
    }

    pub(crate) fn travel(&self, world: &mut World, actor: ActorId) {
        match self.walk_on(world, actor, Stance::Standing) {
            Some(Step::Arrived) => world.end_activity(actor, "done"),
            Some(Step::Blocked) => world.end_activity(actor, "blocked"),
            _ => {}
        }
    }

    /// Steers a body along its path for one tick. There is no step until the path has been found.
    pub(crate) fn walk_on(&self, world: &mut World, actor: ActorId, stance: Stance) -> Option<Step> {
        let mut follower = world.actors[actor].scratch.get_mut::<Trip>().follower.take()?;
        let step = follower.step(self.navigation.as_ref()?, world, &world.actors[actor], 1);
        if let Step::Go(input, _) = step {
            world.actors[actor].steer(Some(Input { stance, ..input }));
            world.actors[actor].scratch.get_mut::<Trip>().follower = Some(follower);
        }
        Some(step)
    }
}

/// Has a body stand until a path is found to `goal`, which is where it would stand at its destination.
pub(crate) fn head_for(world: &mut World, actor: ActorId, to: Destination, goal: Vec3) {
    world.actors[actor].steer(None);
    *world.actors[actor].scratch.get_mut() = Trip { to: Some(to), follower: None };
    world.scratch.get_mut::<Planner>().ask(actor, Purpose::Trip, goal);
}

/// No place that is not a number is on the map.
pub(crate) fn on_the_map(world: &World, at: Vec2) -> Result<Vec2, Refusal> {
    let is_inside = at.abs().cmple(Vec2::splat(world.map().geometry.size_m() / 2.0)).all();
    is_inside.then_some(at).ok_or("off_the_map".into())
}
