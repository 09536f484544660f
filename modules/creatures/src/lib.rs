//! Zombies, bosses and animals: what they notice, what they do about it, and where they come from.
//!
//! The kernel keeps their bodies, and the `movement` and `combat` modules move and hit those. On each tick a creature
//! [senses], [decides](behaviour), is [steered](steering) along a path and through the [crowd], and may [attack](attacks).
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod attacks;
mod behaviour;
mod bosses;
mod check;
mod commands;
mod crowd;
mod dormancy;
mod mind;
mod population;
mod remains;
mod senses;
mod steering;
mod tuning;

use lambeer_sim::motion::{self, Walker};
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Counter, Creature, Dice, Key, Module, Phase, Setup, SpeciesId, World};
use tuning::{SpeciesRules, Tuning};

/// The module that runs zombies, bosses and animals.
pub struct Creatures {
    tuning: Tuning,
    /// The kernel's number for each row of the rules' species, in their order.
    species: Vec<(SpeciesId, SpeciesRules)>,
    /// None while nothing moves bodies.
    walker: Option<Walker>,
    lair_sites: Vec<bosses::LairSite>,
    lairs: Key<bosses::Lairs>,
    boss: Key<bosses::Boss>,
    dice: Dice,
    kills: Counter,
    path_work: Counter,
}

impl Module for Creatures {
    const NAME: &'static str = "creatures";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let mut tuning: Tuning = setup.rules(lambeer_configs::rules::CREATURES)?;
        for (id, loot) in tuning.species.iter_mut().filter_map(|(id, rules)| Some((id, rules.loot.as_mut()?)))
        {
            loot.table.reweigh(setup, &format!("species.{id}.loot.weights"), &loot.weights)?;
        }
        setup.effects(&tuning.effects)?;
        let species = check::declare_species(setup, &tuning)?;
        check::check_habitats(setup, &tuning)?;
        setup.each_tick(Phase::Think, Self::wake_and_lull);
        setup.each_tick(Phase::Steer, Self::tick);
        senses::declare(setup);
        steering::declare(setup);
        population::declare(setup);
        let lair_sites = bosses::declare(setup, &tuning);
        remains::declare(setup, &tuning)?;
        remains::declare_supplies(setup, &tuning, &lair_sites);
        commands::declare(setup);
        setup.gauge("awake", "Creatures that are near a player.", |_, world| {
            world.creatures.awake().len() as f64
        });
        setup.gauge("dormant", "Creatures that are not.", |_, world| world.creatures.dormant().len() as f64);
        Ok(Self {
            tuning,
            species,
            walker: setup.shared::<motion::Tuning>().map(Walker::new),
            lair_sites,
            lairs: setup.data(),
            boss: setup.data(),
            dice: setup.dice("chance"),
            kills: setup.counter("deaths", "Creatures that have died."),
            path_work: setup
                .counter("path_work", "Work on creatures' paths. A unit is about one check of the ground."),
        })
    }
}

impl Creatures {
    fn tick(&self, world: &mut World) {
        if world.creatures.awake().len() == 0 {
            return;
        }
        let players = senses::living_players(world);
        for id in world.creatures.awake().map(Creature::id).collect::<Vec<_>>() {
            self.think(world, id, &players);
        }
        world.timed("creatures.paths", |world| self.find_ways(world));
        self.steer(world);
    }

    /// Returns the rules of a species, unless it is another module's.
    fn rules_of(&self, species: SpeciesId) -> Option<&SpeciesRules> {
        self.species.iter().find(|(id, _)| *id == species).map(|(_, rules)| rules)
    }
}
