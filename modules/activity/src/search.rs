//! Gathering: wander, pay for a search, and roll for a find. What is sought is all data.

use std::collections::BTreeSet;

use lambeer_sim::events::ToolUse;
use lambeer_sim::messages::{Pick, Searched};
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Activity, ActorId, Countdown, Holder, Name, Refusal, Setup, Vec2, World};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Activities;
use crate::path_follower::{PathFollower, Step};
use crate::tuning::{Search, Tuning};

/// It means something only while the body's activity is a search.
#[derive(Default)]
struct Wander {
    origin: Vec2,
    follower: PathFollower,
    next_look: Countdown,
}

pub(crate) fn declare(setup: &mut Setup<Activities>, tuning: &Tuning) {
    setup.sends::<Searched>();
    let map = setup.map();
    let layers: BTreeSet<_> = tuning.searches.values().map(|search| &search.layer).collect();
    for layer in layers.into_iter().filter(|layer| !map.layers.contains_key(*layer)) {
        let searches = tuning.searches.iter().filter(|(_, search)| search.layer == *layer);
        let names = Vec::from_iter(searches.map(|(name, _)| format!("`{name}`"))).join(" and ");
        tracing::warn!("the map `{}` has no {layer}.png, so {names} will never find anything", map.name);
    }
}

impl Search {
    /// Returns the chance of a find on a full stock. Land that the map says nothing of has none.
    fn chance(&self, world: &World, at: Vec2) -> f64 {
        let Some(sample) =
            world.land(&self.layer, at).filter(|sample| *sample > 0.0 && *sample >= *self.threshold)
        else {
            return 0.0;
        };
        let richness =
            if *self.threshold < 1.0 { (sample - *self.threshold) / (1.0 - *self.threshold) } else { 1.0 };
        (*self.base_chance + *self.scale * libm::pow(richness, *self.curve)).min(*self.max_chance)
    }

    /// Checks that a player is where the search can be made, and returns the tool that it needs, if any.
    fn check_means(&self, world: &World, actor: ActorId) -> Result<Option<ToolUse>, Refusal> {
        let tool = self.needs.map(|kind| world.find_tool(actor, kind)).transpose()?;
        match &self.barren {
            Some(sentence) if self.chance(world, world.actors[actor].position().xz()) == 0.0 => {
                Err(Refusal::from("barren").saying(sentence))
            }
            _ => Ok(tool),
        }
    }

    /// Returns the factor on the chance from a held tool that still works.
    fn use_tool(&self, world: &mut World, actor: ActorId) -> f64 {
        let held = world.items.gear(actor).held();
        let mut tools = held
            .filter_map(|item| Some((ToolUse::new(actor, item), self.tools.get(&world.items[item].kind())?)));
        let Some((tool, factor)) = tools.find(|(tool, _)| world.attempt(&mut tool.clone()).is_ok()) else {
            return 1.0;
        };
        world.emit(tool);
        **factor
    }
}

impl Activities {
    pub(crate) fn begin_search(
        &self,
        world: &mut World,
        actor: ActorId,
        activity: Activity,
    ) -> Result<(), Refusal> {
        let name = activity.id().to_owned();
        self.tuning.searches[&name].check_means(world, actor)?;
        self.can_search(world, actor, &name)?;
        world.begin_activity(actor, activity);
        let origin = world.actors[actor].position().xz();
        let follower = self.wander(world, actor, &name, origin);
        *world.actors[actor].scratch.get_mut() =
            Wander { origin, follower, next_look: Countdown::new(*self.tuning.searches[&name].every_s) };
        Ok(())
    }

    pub(crate) fn search(&self, world: &mut World, actor: ActorId, name: &str) {
        let mut wander = std::mem::take(world.actors[actor].scratch.get_mut::<Wander>());
        if wander.next_look.run(world.work_s(actor)) {
            if let Err(reason) = self.can_search(world, actor, name) {
                return world.end_activity(actor, reason);
            }
            match self.tuning.searches[name].check_means(world, actor) {
                Ok(tool) => tool.into_iter().for_each(|tool| world.emit(tool)),
                Err(refusal) => {
                    world.end_activity(actor, "cancelled");
                    return world.refuse(actor, refusal.answering::<Pick>());
                }
            }
            self.look(world, actor, name);
            if self.has_room(world, actor, name).is_err() {
                return world.end_activity(actor, "done");
            }
            wander.follower = self.wander(world, actor, name, wander.origin);
            wander.next_look.extend(*self.tuning.searches[name].every_s);
        }
        let step = self
            .navigation
            .as_ref()
            .map(|navigation| wander.follower.step(navigation, world, &world.actors[actor], 1));
        world.actors[actor].steer(if let Some(Step::Go(input, _)) = step { Some(input) } else { None });
        *world.actors[actor].scratch.get_mut() = wander;
    }

    fn can_search(&self, world: &mut World, actor: ActorId, name: &str) -> Result<(), &'static str> {
        self.has_room(world, actor, name)?;
        self.can_pay_for_search(&world.actors[actor], &self.tuning.activities[name])
    }

    /// Returns whether the body could take any of the finds.
    fn has_room(&self, world: &mut World, actor: ActorId, name: &str) -> Result<(), &'static str> {
        let finds = &self.tuning.searches[name].finds;
        if finds.iter().any(|(kind, ..)| fits(world, actor, *kind, 1)) {
            return Ok(());
        }
        let Some(liquid) = world.items.kinds().get(finds[0].0).filter(|kind| kind.liquid) else {
            return Err("no_room");
        };
        let carried = world.items.held_by(Holder::Actor(actor));
        let spaces = carried.iter().filter_map(|item| world.items.kind_of(*item).map(|kind| (*item, kind)));
        let spaces =
            spaces.flat_map(|(item, kind)| kind.holds.iter().map(move |(name, space)| (item, *name, space)));
        let room = spaces
            .filter(|(.., space)| space.takes == liquid.tag)
            .map(|(item, name, _)| world.items.room_in(item, name))
            .max();
        Err(match room {
            None => "no_container",
            Some(0) => "container_full",
            Some(_) => "too_heavy",
        })
    }

    /// One search, where the body stands.
    fn look(&self, world: &mut World, actor: ActorId, name: &str) {
        let search = &self.tuning.searches[name];
        let at = world.actors[actor].position().xz();
        self.pay_for_search(&mut world.actors[actor], &self.tuning.activities[name]);
        let chance =
            search.chance(world, at) * self.stock(world, name, at).level(search, world.clock().now());
        let chance = (chance * search.use_tool(world, actor)).min(1.0);
        let mut searched = Searched { kind: u16::MAX, count: 0 };
        if world.roll(self.dice, chance)
            && let Ok(&(kind, _, count)) =
                search.finds.choose_weighted(world.rng(self.dice), |find| u64::from(find.1.get()))
        {
            let count = most_that_fit(world, actor, kind, count.get().into());
            if count > 0 && world.transact(name, |items| items.give(kind, count, actor)).is_ok() {
                searched = Searched { kind: world.items.kinds().number(kind).unwrap_or(u16::MAX), count };
                self.deplete(world, name, at);
            }
        }
        self.remember_stock(world, actor, name, at);
        world.send(actor, &searched);
    }

    /// Returns the walk to the next search: to one of a few places nearby, the more promising the likelier.
    fn wander(&self, world: &mut World, actor: ActorId, name: &str, origin: Vec2) -> PathFollower {
        let search = &self.tuning.searches[name];
        let rule = &self.tuning.wandering;
        let map = world.map().clone();
        let feet = world.actors[actor].position();
        let mut places = Vec::new();
        for _ in 0..rule.choices.get() {
            let rng = world.rng(self.dice);
            let (sin, cos) = libm::sincosf(rng.random_range(0.0..std::f32::consts::TAU));
            let step = Vec2::new(cos, sin) * rule.leg_m.f32() * rng.random_range(0.3..1.0);
            let place = origin + (feet.xz() + step - origin).clamp_length_max(search.wander_m.f32());
            if self
                .navigation
                .as_ref()
                .is_some_and(|navigation| navigation.walker.walk(&map.geometry, feet, place).is_some())
            {
                // Land that the player has not discovered must not show itself by drawing them to it.
                let promise =
                    if self.knowledge(world, actor, place) > 0.0 { search.chance(world, place) } else { 0.0 };
                places.push((place, libm::pow(0.05 + promise, *search.pull)));
            }
        }
        let chosen = places.choose_weighted(world.rng(self.dice), |(_, weight)| *weight);
        PathFollower::new(chosen.ok().map(|(place, _)| *place).into_iter().collect())
    }
}

fn fits(world: &mut World, actor: ActorId, kind: Name, count: u32) -> bool {
    world.rehearse(|items| items.give(kind, count, actor)).is_ok()
}

fn most_that_fit(world: &mut World, actor: ActorId, kind: Name, count: u32) -> u32 {
    let mut fitting = 0;
    let mut too_many = count + 1;
    let mut next = count;
    while fitting + 1 < too_many {
        *if fits(world, actor, kind, next) { &mut fitting } else { &mut too_many } = next;
        next = fitting.midpoint(too_many);
    }
    fitting
}
