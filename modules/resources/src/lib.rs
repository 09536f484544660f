//! Trees and rocks, which give materials to a tool and come back.
//!
//! One that is used up is hidden and scheduled, so waiting for it takes no work. This crate is internal to Lambeer: its
//! API may change in any release.

mod tuning;

use std::time::Duration;

use lambeer_sim::events::{Due, Interacted, Noise, Reshaped, ThingHit, ToolUse};
use lambeer_sim::messages::{Interact, Outcome};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{
    ActorId, Counter, Data, DryRun, Field, ItemId, Key, Module, Name, Refusal, Setup, Thing, ThingId, Vec3,
    World,
};
use serde::{Deserialize, Serialize};
use tuning::{Resource, Tuning};

/// How much has been taken from a tree or a rock since it last came back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Taken(u32);

impl Data for Taken {
    const NAME: &'static str = "resources.taken";
}

/// When a player's last stroke is over, and whether it was a swing.
#[derive(Default)]
struct LastStroke {
    ends: Duration,
    was_swing: bool,
}

/// How often one that has been built over looks whether it still is.
const COVERED_FOR: Duration = Duration::from_secs(60);

/// The module that runs trees and rocks.
pub struct Resources {
    tuning: Tuning,
    taken: Key<Taken>,
    gathered: Counter,
}

impl Module for Resources {
    const NAME: &'static str = "resources";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::RESOURCES)?;
        tuning.expect_items(setup);
        tuning.declare_supplies(setup);
        for kind in tuning.kinds.keys() {
            setup.thing_kind(kind, tuning.reach_m.f32());
            setup.swing_target(kind);
            setup.thing_offers(kind, |this, world, actor, thing, offers| {
                let Some(resource) = this.resource(world, thing) else { return };
                let check = this.check_use(world, actor, thing).map(drop);
                offers.add_default("gather", &resource.verb, &Interact { thing: thing.0 }, check);
            });
        }
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        setup.thing_field(Field::new("resource_left", "{} left"), Self::left_once_begun);
        setup.on(|this, world, &Interacted { actor, thing, .. }: &Interacted| {
            if this.resource(world, thing).is_some() {
                this.use_tool(world, actor, thing).unwrap_or_else(|refusal| world.refuse(actor, refusal));
            }
        });
        setup.on(|this, world, &ThingHit { thing, attacker, weapon, .. }: &ThingHit| {
            if this.resource(world, thing).is_some() {
                let taken = weapon
                    .ok_or("needs_tool".into())
                    .and_then(|tool| this.stroke(world, attacker, thing, tool, true));
                taken.unwrap_or_else(|refusal| world.refuse(attacker, refusal));
            }
        });
        setup.on(Self::come_back);
        setup.on(Self::clear_under_pieces);
        let gathered = setup.counter("gathered", "Items that players have got from trees and rocks.");
        Ok(Self { tuning, taken: setup.data(), gathered })
    }
}

impl Resources {
    /// Returns the rules of a thing, if it is a tree or the like that is there now.
    fn resource(&self, world: &World, thing: ThingId) -> Option<&Resource> {
        self.tuning.kinds.get(world.things.get(thing).filter(|thing| !thing.is_hidden())?.kind())
    }

    fn left_once_begun(&self, world: &World, thing: &Thing) -> Option<u32> {
        let Taken(taken) = *thing.data.get(self.taken);
        self.resource(world, thing.id()).filter(|_| taken > 0).map(|resource| resource.left_after(taken))
    }

    /// Returns what one stroke of a tool would get.
    fn yield_of(&self, world: &World, thing: ThingId, tool: Name) -> Result<(Name, u32), Refusal> {
        let resource = self.resource(world, thing).ok_or("out_of_reach")?;
        let Taken(taken) = *world.things[thing].data.get(self.taken);
        let most = *resource.tools.get(&tool).filter(|most| **most > 0).ok_or("needs_tool")?;
        Ok((resource.gives, resource.left_after(taken).min(most.into())))
    }

    /// Returns the tool that a player would use on a thing.
    fn check_use(&self, world: &mut DryRun, actor: ActorId, thing: ThingId) -> Result<ItemId, Refusal> {
        let mut held = world.items.gear(actor).held();
        let usable =
            held.find_map(|tool| Some((tool, self.yield_of(world, thing, world.items[tool].kind()).ok()?)));
        let (tool, (kind, count)) = usable.ok_or("needs_tool")?;
        world.attempt(&mut ToolUse::new(actor, tool))?;
        if world.actors[actor].motion().breath.exhausted {
            return Err("exhausted".into());
        }
        world.rehearse(|items| items.give(kind, count, actor)).map(|()| tool)
    }

    fn use_tool(&self, world: &mut World, actor: ActorId, thing: ThingId) -> Result<(), Refusal> {
        let tool = self.check_use(&mut DryRun::new(world), actor, thing)?;
        let kind = world.items[tool].kind();
        self.stroke(world, actor, thing, kind, false)?;
        world.exert(actor, *self.tuning.stamina);
        world.announce_deed(actor, Outcome::Swing, Some(kind), self.tuning.noise_m.f32());
        world.emit(ToolUse::new(actor, tool));
        Ok(())
    }

    fn stroke(
        &self,
        world: &mut World,
        actor: ActorId,
        thing: ThingId,
        tool: Name,
        is_swing: bool,
    ) -> Result<(), Refusal> {
        let now = world.clock().now();
        // The weapon sets the pace of one swing after another. Mixing swings with uses must be no faster than using.
        let is_too_soon = |last: &LastStroke| now < last.ends && !(last.was_swing && is_swing);
        if world.actors[actor].scratch.get().is_some_and(is_too_soon) {
            return Err("too_fast".into());
        }
        let (kind, count) = self.yield_of(world, thing, tool)?;
        world.transact("gather", |items| items.give(kind, count, actor))?;
        *world.actors[actor].scratch.get_mut() =
            LastStroke { ends: now + self.tuning.stroke_s.duration(), was_swing: is_swing };
        world.count(self.gathered, count.into());
        world.emit(
            Noise::new(world.things[thing].position(), self.tuning.noise_m.f32(), "chopping").announced(),
        );
        let resource = &self.tuning.kinds[world.things[thing].kind()];
        let Taken(taken) = world.things.edit(thing).expect("it has just given").data.get_mut(self.taken);
        *taken += count;
        if *taken >= resource.holds.get().into() {
            world.things.edit(thing).expect("it has just given").data.remove(self.taken);
            send_away(world, thing, resource.returns_s.duration());
        }
        Ok(())
    }

    fn come_back(&self, world: &mut World, &Due { thing, .. }: &Due) {
        let Some(found) = world.things.get(thing).filter(|it| self.tuning.kinds.contains_key(it.kind()))
        else {
            return;
        };
        if is_built_over(world, found) {
            return send_away(world, thing, COVERED_FOR);
        }
        world.things.hide(thing, false);
    }

    fn clear_under_pieces(&self, world: &mut World, change: &Reshaped) {
        for kind in self.tuning.kinds.keys() {
            let covered = world
                .things
                .near(kind, change.center, 2.0 * change.radius_m)
                .filter(|it| is_built_over(world, it));
            covered
                .map(Thing::id)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|thing| send_away(world, thing, COVERED_FOR));
        }
    }
}

fn send_away(world: &mut World, thing: ThingId, time: Duration) {
    world.things.hide(thing, true);
    world.things.schedule(thing, Some(world.clock().now() + time));
}

fn is_built_over(world: &World, thing: &Thing) -> bool {
    const HEIGHT_M: f32 = 4.0;
    let between = world.map().geometry.built_between(thing.position(), thing.position() + Vec3::Y * HEIGHT_M);
    between.is_some_and(|pieces| !pieces.is_empty())
}
