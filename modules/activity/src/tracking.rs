//! Hunting: following the trail of the nearest animal until it is in sight.

use std::f32::consts::TAU;

use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Activity, ActorId, Creature, CreatureId, Refusal, Setup, Vec3, World};

use crate::Activities;
use crate::path_follower::Step;
use crate::travel::head_for;
use crate::tuning::{Trail, Tuning};

/// A new path is found once the quarry is this far from the end of the old one.
const STRAYED_M: f32 = 15.0;
/// A creature is seen at this height above its feet.
const FLANK_M: f32 = 0.7;

/// It means something only while the body's activity is tracking.
#[derive(Default)]
struct Quarry(Option<CreatureId>);

/// Species are declared by a later module, so their names can be checked only once every module is built.
pub(crate) fn declare(setup: &mut Setup<Activities>, tuning: &Tuning) {
    for (name, trail) in &tuning.trails {
        trail
            .species
            .iter()
            .for_each(|species| setup.expect_species(&format!("trails.{name}.species"), species));
    }
}

impl Trail {
    fn nearest<'a>(&self, world: &'a World, here: Vec3) -> Option<&'a Creature> {
        let creatures = &world.creatures;
        let wanted: Vec<_> = self.species.iter().filter_map(|id| creatures.find_species(id)).collect();
        let distance_m = |creature: &Creature| creature.position().distance(here);
        creatures
            .awake_or_near(here, self.range_m.f32())
            .filter(|creature| {
                wanted.contains(&creature.species()) && distance_m(creature) <= self.range_m.f32()
            })
            .min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
    }
}

impl Activities {
    pub(crate) fn begin_tracking(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: Activity,
    ) -> Result<(), Refusal> {
        self.navigation.as_ref().ok_or("cannot_move")?;
        let quarry = self.tuning.trails[activity.id()].nearest(world, world.actors[actor].position());
        let (id, place) = quarry.map(|creature| (creature.id(), creature.position())).ok_or("no_trail")?;
        world.begin_activity(actor, activity);
        *world.actors[actor].scratch.get_mut() = Quarry(Some(id));
        head_for(world, actor, place.to_array().into(), place);
        Ok(())
    }

    pub(crate) fn track(&self, world: &mut World, actor: ActorId, name: &str) {
        let trail = &self.tuning.trails[name];
        let body = &world.actors[actor];
        let quarry = body.scratch.get::<Quarry>().and_then(|quarry| world.creatures.get(quarry.0?));
        let Some(quarry) = quarry else { return world.end_activity(actor, "no_trail") };
        let place = quarry.position();
        let offset = place - body.position();
        if offset.length() <= trail.sight_m.f32()
            && world.map().geometry.in_sight(body.motion().eye(), place + Vec3::Y * FLANK_M)
        {
            let label = &world.creatures.species(quarry.species()).described.label;
            let text = format!("{label}: {:.0} m to the {}.", offset.length(), compass_point(offset));
            world.tell(actor, &text);
            return world.end_activity(actor, "done");
        }
        let has_strayed =
            self.destination(world, actor).is_none_or(|to| to.at.distance(place.xz()) > STRAYED_M);
        match self.walk_on(world, actor, trail.stance) {
            Some(Step::Blocked) => world.end_activity(actor, "blocked"),
            // A path that is still being looked for is not asked for again, or a long search would never end.
            Some(step) if has_strayed || matches!(step, Step::Arrived) => {
                head_for(world, actor, place.to_array().into(), place);
            }
            _ => {}
        }
    }
}

/// North is −Z.
fn compass_point(offset: Vec3) -> &'static str {
    const POINTS: [&str; 8] =
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
    POINTS[((libm::atan2f(offset.x, -offset.z) / TAU * 8.0).round() as i32).rem_euclid(8) as usize]
}
