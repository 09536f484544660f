//! Scouting: a bird flies where its player looks, and reveals the map, while the body stays behind.

use std::time::Duration;

use lambeer_sim::events::{ActivityEnded, Interacted};
use lambeer_sim::host::ground::GroundChanged;
use lambeer_sim::messages::{Interact, Scouting};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{
    Activity, ActorId, Data, DryRun, Offers, Phase, Refusal, Setup, ThingId, Vec2, Vec3, World,
};
use serde::{Deserialize, Serialize};

use crate::Activities;
use crate::tuning::{Does, Entry, Tuning};

const BIRD: &str = "bird";

/// A scout is told where the bird is once in this many frames.
const TELL_EVERY: u32 = 3;

/// Where a bird that is flying took off, and when. It is saved, so that one in the air at a crash goes home.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Perch(Option<(Vec3, Duration)>);

impl Data for Perch {
    const NAME: &'static str = "activity.perch";
}

/// The frame at which a scout was last told.
#[derive(Default)]
struct LastReport(u32);

pub(crate) fn declare(setup: &mut Setup<Activities>, tuning: &Tuning) {
    setup.thing_kind(BIRD, tuning.birds.reach_m.f32());
    setup.sends::<Scouting>();
    setup.on(|this, world, ended: &ActivityEnded| {
        ended.activity.thing().into_iter().for_each(|bird| this.send_home(world, bird))
    });
    setup.viewpoint(|_, world, actor| {
        let occupied = world.things.get(actor.activity()?.thing()?)?;
        (occupied.kind() == BIRD).then_some(occupied.id())
    });
    setup.on(Activities::interact);
    setup.on(|this, world, _: &GroundChanged| {
        // A bird that was saved in the air would go back to where its perch used to be.
        for bird in world.things.ids_of_kind(BIRD).collect::<Vec<_>>() {
            if let Some((perch, took_off)) = world.things[bird].data.get(this.perch).0 {
                let flight = Some((world.back_on_the_ground(perch), took_off));
                world.things.edit(bird).expect("it was just listed").data.get_mut(this.perch).0 = flight;
            }
        }
    });
    setup.thing_offers(BIRD, Activities::offer_flight);
    setup.each_tick(Phase::Act, |this, world| {
        // That is, on the first tick of a run.
        if world.clock().every(Duration::MAX) {
            world
                .things
                .ids_of_kind(BIRD)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|bird| this.send_home(world, bird));
        }
    });
}

impl Activities {
    /// Returns the manifest's activity for scouting, if it has one.
    fn scouting(&self) -> Option<(&String, &Entry)> {
        self.tuning.activities.iter().find(|(_, entry)| entry.does == Does::Scout)
    }

    fn offer_flight(&self, world: &mut DryRun, actor: ActorId, bird: ThingId, offers: &mut Offers) {
        if let Some((_, entry)) = self.scouting() {
            let is_free = if world.occupant(bird).is_none() { Ok(()) } else { Err("no_bird".into()) };
            let check = entry.check_available(world.actors[actor].activity_id()).and(is_free);
            offers.add_default("scout", "Scout with the bird", &Interact { thing: bird.0 }, check);
        }
    }

    fn interact(&self, world: &mut World, &Interacted { actor, thing, .. }: &Interacted) {
        let is_bird = world.things.get(thing).is_some_and(|thing| thing.kind() == BIRD);
        if let Some((id, entry)) = self.scouting().filter(|_| is_bird)
            && let Err(refusal) = entry
                .check_available(world.actors[actor].activity_id())
                .and_then(|()| self.possess(world, actor, Activity::new(id.clone()), Some(thing)))
        {
            world.refuse(actor, refusal);
        }
    }

    /// Takes the bird that is `wanted`, or else the nearest that is free and in reach.
    pub(crate) fn possess(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: Activity,
        wanted: Option<ThingId>,
    ) -> Result<(), Refusal> {
        let here = world.actors[actor].position();
        let near = world.things.near(BIRD, here, self.tuning.birds.reach_m.f32());
        let free = near
            .filter(|bird| wanted.is_none_or(|id| id == bird.id()) && world.occupant(bird.id()).is_none());
        let seen = free.filter(|bird| world.reach_to_use(actor, bird.id()).is_ok());
        let nearest = seen.min_by(|a, b| a.position().distance(here).total_cmp(&b.position().distance(here)));
        let (bird, perch) = nearest.map(|bird| (bird.id(), bird.position())).ok_or("no_bird")?;
        let now = world.clock().now();
        let Perch(flight) = world.things.edit(bird).expect("it was just seen").data.get_mut(self.perch);
        *flight = Some((flight.map_or(perch, |(perch, _)| perch), now));
        world.begin_activity(actor, activity.at(bird));
        Ok(())
    }

    pub(crate) fn fly(&self, world: &mut World, actor: ActorId) {
        let rule = &self.tuning.birds;
        let body = &world.actors[actor];
        let clock = world.clock();
        let bird = body.activity().and_then(Activity::thing).and_then(|bird| world.things.get(bird));
        let is_fresh = |(_, took_off): (Vec3, Duration)| clock.now() - took_off < rule.flight_s.duration();
        let Some(bird) = bird.filter(|bird| bird.data.get(self.perch).0.is_some_and(is_fresh)) else {
            return world.end_activity(actor, "done");
        };
        let id = bird.id();
        let look = body.controls().input;
        let geometry = &world.map().geometry;
        let dt_s = clock.dt_s() as f32;
        let edge = Vec2::splat(geometry.size_m() / 2.0);
        let at = (bird.position() + look.heading() * rule.speed_m_per_s.f32() * dt_s).xz().clamp(-edge, edge);
        let ground_y = geometry.height_at(at.x, at.y);
        let climb_m = rule.climb_m_per_s.f32() * dt_s;
        let y =
            bird.position().y + (ground_y + rule.height_m.f32() - bird.position().y).clamp(-climb_m, climb_m);
        let position = Vec3::new(at.x, y.max(ground_y), at.y);
        let frame = clock.frame();

        world.things.move_to(id, position);
        world.things.edit(id).expect("it was just moved").yaw_degrees = look.yaw_degrees();
        self.reveal(world, actor, at);
        let LastReport(told_at) = world.actors[actor].scratch.get_mut();
        if frame >= *told_at + TELL_EVERY {
            *told_at = frame;
            world.send(actor, &Scouting { bird: id.0, position: position.into() });
        }
    }

    fn send_home(&self, world: &mut World, bird: ThingId) {
        let flight = world.things.get(bird).and_then(|bird| bird.data.get(self.perch).0);
        if let Some((perch, _)) = flight.filter(|_| world.occupant(bird).is_none()) {
            world.things.move_to(bird, perch);
            world.things.edit(bird).expect("it was just moved").data.get_mut(self.perch).0 = None;
        }
    }
}
