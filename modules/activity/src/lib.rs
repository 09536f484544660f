//! Activities: travel, searching, hunting, work, rest, scouting and inspecting, and what each player knows of the map.
//!
//! The kernel keeps a body's one primary activity, and ends it on movement, a hit, death or leaving.
//! This crate is internal to Lambeer: its API may change in any release.

mod check;
mod commands;
mod costs;
mod discovery;
mod forecast;
mod inspect;
mod navigation;
mod path_follower;
mod picking;
mod planner;
mod scout;
mod search;
mod stock;
mod tracking;
mod travel;
mod tuning;
mod working;

use discovery::Tile;
use lambeer_sim::messages::Discovery;
use lambeer_sim::rules::RuleError;
use lambeer_sim::{Actor, Dice, Key, Module, Phase, Setup, World, motion};
use navigation::Navigation;
use tuning::{Does, Entry, Tuning};

/// The module that runs the activities of the manifest.
pub struct Activities {
    tuning: Tuning,
    /// None while nothing moves bodies.
    navigation: Option<Navigation>,
    grid: Discovery,
    tiles: Key<Tile>,
    stocks: Key<stock::Stocks>,
    perch: Key<scout::Perch>,
    dice: Dice,
}

impl Module for Activities {
    const NAME: &'static str = "activity";

    fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
        let tuning: Tuning = setup.rules(lambeer_configs::rules::ACTIVITY)?;
        setup.effects(&tuning.effects)?;
        tuning.check(setup)?;
        tuning.declare_supplies(setup);
        costs::declare(setup, &tuning)?;
        picking::declare(setup);
        travel::declare(setup);
        search::declare(setup, &tuning);
        tracking::declare(setup, &tuning);
        working::declare(setup);
        scout::declare(setup, &tuning);
        setup.thing_styles(&tuning.things)?;
        setup.refusals(&tuning.refusals);
        inspect::declare(setup);
        discovery::declare(setup);
        commands::declare(setup);
        setup.each_tick(Phase::Steer, Self::carry_on);
        Ok(Self {
            navigation: setup.shared::<motion::Tuning>().map(Navigation::new),
            grid: discovery::shape(setup, &tuning)?,
            tiles: setup.data(),
            stocks: setup.data(),
            perch: setup.data(),
            dice: setup.dice("search"),
            tuning,
        })
    }
}

impl Activities {
    /// Returns what the manifest says of a body's primary activity.
    fn entry_of(&self, actor: &Actor) -> Option<&Entry> {
        self.tuning.activities.get(actor.activity_id())
    }

    fn carry_on(&self, world: &mut World) {
        for id in world.actors.active() {
            let Some(activity) = world.actors[id].activity() else { continue };
            match self.tuning.activities.get_key_value(activity.id()).map(|(name, entry)| (name, entry.does))
            {
                Some((_, Does::Travel)) => self.travel(world, id),
                Some((name, Does::Search)) => self.search(world, id, name),
                Some((name, Does::Track)) => self.track(world, id, name),
                Some((name, Does::Work)) => self.work(world, id, name),
                Some((_, Does::Scout)) => self.fly(world, id),
                _ => {}
            }
        }
    }
}
