//! The state that all the bots share: the probe, their counts, and where they gather.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_client::{Geometry, Vec3};

use super::route;
use crate::behaviour::Behaviour;
use crate::measure::{BotCounts, Sightings};
use crate::probe::Probe;
use crate::scenario::{Layout, Scenario};

/// When bots are spread out, the fighters among each this many meet, or they might never find each other.
const SKIRMISH: usize = 20;

/// The bots of a skirmish that fight in squads form them of this many.
const SQUAD: usize = 4;

/// Players spawn far from zombies, and so far from houses. A bot that needs a house starts this near one, or a short
/// test would end before it arrived.
const OUTSKIRTS_M: f32 = 30.0;

/// Nothing can be built near a spawn, so a builder or a farmer starts this far inland of its own.
const INLAND_M: f32 = 50.0;

pub(crate) struct Shared<'a> {
    pub(crate) probe: &'a Probe,
    pub(crate) counts: BotCounts,
    pub(crate) sightings: Option<Sightings>,
    /// Only one route is planned in a wake, to keep the generator on time.
    pub(crate) may_plan: bool,
    /// The middle of each builder's finished hut, by the bot's number. Raiders are teleported to them.
    pub(super) huts: BTreeMap<usize, Vec3>,
    /// The ids of the bots that have died or joined, and have yet to be teleported to where they play.
    pub(super) in_transit: BTreeSet<u32>,
    /// What the scenario has bots say.
    pub(super) lines: &'a [String],
    layout: Layout,
    fights_among_houses: bool,
    /// Each gathering is where the first of its bots spawned.
    gatherings: BTreeMap<usize, Vec3>,
    /// The ids of the players in each skirmish who fight in squads, in the order of their joining.
    enlisted: BTreeMap<usize, Vec<u32>>,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(probe: &'a Probe, layout: Layout, scenario: &'a Scenario) -> Self {
        Self {
            probe,
            counts: BotCounts::default(),
            may_plan: true,
            huts: BTreeMap::new(),
            in_transit: BTreeSet::new(),
            sightings: None,
            lines: &scenario.say,
            layout,
            fights_among_houses: scenario.among_houses,
            gatherings: BTreeMap::new(),
            enlisted: BTreeMap::new(),
        }
    }

    /// Returns the middle of where a bot that spawned `here` should play.
    pub(super) fn home_for(
        &mut self,
        number: usize,
        behaviour: Behaviour,
        here: Vec3,
        geometry: Option<&Geometry>,
    ) -> Vec3 {
        match self.layout {
            _ if self.probe.schedule.is_none() => here,
            _ if matches!(behaviour, Behaviour::Build | Behaviour::Farm) => {
                // Each heads a little to one side, so that those from one spawn do not want the same land.
                let inland = (-here.with_y(0.0)).normalize_or(Vec3::X);
                here + (inland + inland.cross(Vec3::Y) * ((number % 7) as f32 - 3.0) / 2.0).normalize()
                    * INLAND_M
            }
            Layout::Crowd => self.gathering(0, here, geometry),
            Layout::Spread if behaviour.fights() => self.gathering(number / SKIRMISH, here, geometry),
            Layout::Spread if behaviour.needs_houses() => {
                let roof = geometry.and_then(|geometry| route::nearest_roof(geometry, here));
                let roof = roof.filter(|roof| roof.distance(here) > OUTSKIRTS_M);
                roof.map_or(here, |roof| roof.move_towards(here, OUTSKIRTS_M))
            }
            Layout::Spread => here,
        }
    }

    fn gathering(&mut self, number: usize, here: Vec3, geometry: Option<&Geometry>) -> Vec3 {
        let geometry = geometry.filter(|_| self.fights_among_houses);
        let house = || geometry.and_then(|geometry| route::nearest_roof(geometry, here));
        *self.gatherings.entry(number).or_insert_with(|| house().unwrap_or(here))
    }

    /// Returns the ids of the players in a bot's squad so far, leader first.
    pub(super) fn squad_of(&mut self, number: usize, id: u32) -> Vec<u32> {
        let enlisted = self.enlisted.entry(number / SKIRMISH).or_default();
        if !enlisted.contains(&id) {
            enlisted.push(id);
        }
        enlisted.chunks(SQUAD).find(|squad| squad.contains(&id)).expect("it has enlisted").to_vec()
    }

    /// Returns how far from home a bot roams.
    pub(super) fn range_m(&self, behaviour: Behaviour) -> f32 {
        if self.layout == Layout::Crowd || behaviour.fights() { 20.0 } else { 60.0 }
    }

    pub(super) fn is_crowd(&self) -> bool {
        self.layout == Layout::Crowd
    }
}
