//! What a dead creature leaves: remains to search, or a carcass to take meat from.

use std::collections::BTreeSet;
use std::time::Duration;

use lambeer_sim::events::{CreatureDied, Interacted, ToolUse};
use lambeer_sim::messages::Interact;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{ActorId, Phase, Place, Refusal, Setup, Supply, Thing, ThingId, World};
use rand::RngExt;

use crate::Creatures;
use crate::bosses::LairSite;
use crate::tuning::{Loot, Meat, Tuning};

/// The kinds of thing. The tag of each is the id of the species.
const REMAINS: &str = "remains";
const CARCASS: &str = "carcass";

/// The most of a kind that go at once, so that no tick clears a whole battlefield.
const MAX_CLEARED: usize = 100;

/// Declares what each species leaves, if any of it lives on this map.
pub(crate) fn declare_supplies(setup: &mut Setup<Creatures>, tuning: &Tuning, lairs: &[LairSite]) {
    let sites = &setup.map().sites;
    let habitats =
        tuning.habitats.values().filter(|it| *it.per_site > 0.0 && sites.iter().any(|site| it.has(site)));
    let in_habitats =
        habitats.flat_map(|it| &it.species).filter(|(_, weight)| **weight > 0).map(|(id, _)| id);
    let living: BTreeSet<_> = in_habitats.chain(lairs.iter().map(|lair| &lair.species)).collect();
    let is_living = |id: &String| *tuning.population.scale > 0.0 && living.contains(id);
    for (id, rules) in tuning.species.iter().filter(|(id, _)| is_living(id)) {
        let loot = rules.loot.iter().filter(|loot| *loot.rolls > 0.0).flat_map(|loot| loot.table.items());
        setup.supply(Supply::of(Supply::SPECIES, id, loot.map(|(_, item, _)| item)));
        if let Some(meat) = &rules.meat {
            setup.supply(Supply::of(Supply::SPECIES, id, [meat.item]).needing([meat.tool]));
        }
    }
}

pub(crate) fn declare(setup: &mut Setup<Creatures>, tuning: &Tuning) -> Result<(), RuleError> {
    for kind in [REMAINS, CARCASS] {
        setup.thing_kind(kind, tuning.remains.reach_m.f32());
    }
    setup.thing_styles(&tuning.things)?;
    setup.thing_offers(REMAINS, |_, _, _, thing, offers| {
        offers.add_default("search", "Search the remains", &Interact { thing: thing.0 }, Ok(()));
    });
    setup.thing_offers(CARCASS, |this, world, actor, thing, offers| {
        let check = this.meat_and_tool(world, actor, thing);
        let check = check.and_then(|(meat, _)| {
            world.rehearse(|items| items.give(meat.item, meat.count.get().into(), actor))
        });
        offers.add_default("butcher", "Take the meat", &Interact { thing: thing.0 }, check);
    });
    setup.on(Creatures::interact);
    setup.on(Creatures::leave_remains);
    setup.each_tick(Phase::Act, |this, world| {
        if world.clock().every(Duration::from_secs(1)) {
            this.clear_remains(world);
        }
    });
    Ok(())
}

impl Creatures {
    fn leave_remains(&self, world: &mut World, died: &CreatureDied) {
        let Some(rules) = self.rules_of(died.species) else { return };
        world.count(self.kills, 1);
        let position = died.position.with_y(world.map().geometry.floor_at(died.position));
        let thing =
            world.spawn(if rules.meat.is_some() { CARCASS } else { REMAINS }, position, died.yaw_degrees);
        let tag = world.creatures.species(died.species).id.clone();
        world.things.edit(thing).expect("it was just made").tag = tag;
        if let Some(loot) = &rules.loot {
            self.fill(world, thing, loot);
        }
    }

    fn fill(&self, world: &mut World, thing: ThingId, loot: &Loot) {
        // Half a roll is a roll half of the time.
        let rolls = (*loot.rolls + world.rng(self.dice).random::<f64>()) as u32;
        for _ in 0..rolls {
            let Some((kind, count)) = loot.table.draw(world, self.dice) else { continue };
            // A host may have made stacks smaller than the built-in tables expect.
            let count = count.min(world.items.kinds().get(kind).map_or(1, |kind| kind.stack));
            // An item that cannot lie by itself, such as a liquid, is a roll for nothing.
            world.transact("loot", |items| items.create(kind, count, Place::Thing(thing))).ok();
        }
    }

    fn interact(&self, world: &mut World, &Interacted { actor, thing, .. }: &Interacted) {
        match world.things.get(thing).map(Thing::kind) {
            Some(REMAINS) => world.actors[actor].open(Some(thing)),
            Some(CARCASS) => {
                if let Err(refusal) = self.butcher(world, actor, thing) {
                    world.refuse(actor, refusal);
                }
            }
            _ => {}
        }
    }

    fn butcher(&self, world: &mut World, actor: ActorId, carcass: ThingId) -> Result<(), Refusal> {
        let (meat, tool) = self.meat_and_tool(world, actor, carcass)?;
        world.transact("butcher", |items| items.give(meat.item, meat.count.get().into(), actor))?;
        world.remove_thing(carcass, "butcher");
        world.emit(tool);
        Ok(())
    }

    /// Returns what a carcass gives, and a sound tool for it that the player carries.
    fn meat_and_tool(
        &self,
        world: &World,
        actor: ActorId,
        carcass: ThingId,
    ) -> Result<(&Meat, ToolUse), Refusal> {
        let meat = self.tuning.species.get(&world.things[carcass].tag).and_then(|rules| rules.meat.as_ref());
        let meat = meat.ok_or_else(|| Refusal::from("not_usable").saying("There is no meat on it."))?;
        Ok((meat, world.find_tool(actor, meat.tool)?))
    }

    /// Removes what has had its time, and the oldest of what there is too much of. A boss's remains always get their
    /// time, so that killing walkers cannot destroy its loot.
    fn clear_remains(&self, world: &mut World) {
        let rules = &self.tuning.remains;
        for kind in [REMAINS, CARCASS] {
            let excess = world.things.count_of_kind(kind).saturating_sub(rules.most.into());
            let is_old = |thing: &Thing| world.clock().now() >= thing.made_at() + rules.lasts_s.duration();
            let is_of_a_boss =
                |thing: &Thing| self.tuning.species.get(&thing.tag).is_some_and(|it| it.boss.is_some());
            let may_go = world.things.of_kind(kind).filter(|thing| is_old(thing) || !is_of_a_boss(thing));
            let due = may_go.enumerate().take_while(|(rank, thing)| *rank < excess || is_old(thing));
            for thing in due.take(MAX_CLEARED).map(|(_, thing)| thing.id()).collect::<Vec<_>>() {
                world.remove_thing(thing, "litter");
            }
        }
    }
}
