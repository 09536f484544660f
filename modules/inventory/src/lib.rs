//! Inventory: handling items, their weight, eating and healing, loot, corpses, and appearance.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod appearance;
mod death;
mod handling;
mod litter;
mod load;
mod loot;
mod offers;
mod spoilage;
mod tending;
mod tuning;
mod using;

use std::time::Duration;

use lambeer_sim::events::Interacted;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Dice, Key, Module, Phase, Setup, World};
use tuning::Tuning;

/// The kinds of thing that this module gives meaning to.
const LOOT: &str = "loot";
const PROP: &str = "prop";
const CRATE: &str = "crate";
const CORPSE: &str = "corpse";
const WELL: &str = "water";
const BARBER: &str = "barber";

/// How often loot, litter and food are looked after. None of them is in a hurry.
const CHORES_EVERY: Duration = Duration::from_secs(5);

/// The module that runs carrying, using, loot and corpses.
pub struct Inventory {
    tuning: Tuning,
    age: Key<spoilage::Age>,
    restock: Key<loot::Restock>,
    stock: Key<loot::Stock>,
    drops: Key<litter::Drops>,
    left_by: Key<litter::LeftBy>,
    last_hit: Key<death::LastHit>,
    style: Key<appearance::Style>,
    dice: Dice,
}

impl Module for Inventory {
    const NAME: &'static str = "inventory";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let mut tuning: Tuning = setup.rules(lambeer_configs::rules::INVENTORY)?;
        tuning.check(setup)?;
        tuning.loot.reweigh(setup)?;
        tuning.loot.check_sites(setup);
        loot::declare_supplies(setup, &tuning);
        setup.effects(&tuning.effects)?;
        for (id, rule) in &tuning.uses {
            rule.applies.expect(setup, &format!("uses.{id}.applies"));
            let Some(effect) = &rule.cooldown else { continue };
            setup.check_effect(&format!("uses.{id}.cooldown"), effect)?;
            setup.effect(effect)?;
        }
        for kind in [World::DROPPED, LOOT, PROP] {
            setup.heap_kind(kind, tuning.reach_m.f32());
        }
        for kind in [CRATE, CORPSE, WELL, BARBER] {
            setup.thing_kind(kind, tuning.reach_m.f32());
        }
        setup.container(CRATE, tuning.crate_stacks.into());
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        setup.action(Self::move_item);
        setup.on(Self::interact);
        setup.each_tick(Phase::Act, Self::housekeeping);
        load::declare(setup)?;
        using::declare(setup);
        tending::declare(setup, &tuning.tending);
        offers::declare(setup);
        spoilage::declare(setup);
        litter::declare(setup);
        death::declare(setup);
        appearance::declare(setup);
        Ok(Self {
            tuning,
            age: setup.data(),
            restock: setup.data(),
            stock: setup.data(),
            drops: setup.data(),
            left_by: setup.data(),
            last_hit: setup.data(),
            style: setup.data(),
            dice: setup.dice("loot"),
        })
    }
}

impl Inventory {
    fn interact(&self, world: &mut World, &Interacted { actor, thing, .. }: &Interacted) {
        let done = match world.things.get(thing).map(|thing| thing.kind()) {
            Some(World::DROPPED | LOOT | PROP) => self.pick_up(world, actor, thing),
            Some(WELL) => self.draw_water(world, actor),
            Some(CRATE | CORPSE) => return world.actors[actor].open(Some(thing)),
            _ => return,
        };
        if let Err(refusal) = done {
            world.refuse(actor, refusal);
        }
    }

    fn housekeeping(&self, world: &mut World) {
        if world.clock().every(CHORES_EVERY) {
            self.restock(world);
            self.clear_litter(world);
        }
        self.spoil(world);
    }
}
