//! The state that all the bots share: the probe, their counts, and where they gather.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use lambeer_client::{Geometry, Session, Vec3};

use super::{loadout, route};
use crate::behaviour::Behaviour;
use crate::measure::{BotCounts, Sightings};
use crate::plan::Plan;
use crate::probe::Probe;
use crate::scenario::Layout;
use crate::share::{SKIRMISH, SQUAD};

/// How long bots wait to learn where another generator's have gathered, before they gather by themselves.
const GATHERING_WAIT: Duration = Duration::from_secs(10);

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
    /// Whether the bots keep still, because other generators have yet to arrive.
    pub(crate) is_waiting: bool,
    /// Why the scenario cannot be played on this server.
    pub(crate) fault: Option<String>,
    has_checked_kits: bool,
    /// The middle of each builder's finished hut, by the bot's number. Raiders are teleported to them.
    pub(super) huts: BTreeMap<usize, Vec3>,
    /// The ids of the bots that have died or joined, and have yet to be teleported to where they play.
    pub(super) in_transit: BTreeSet<u32>,
    /// What the scenario has bots say.
    pub(super) lines: &'a [String],
    layout: Layout,
    plan: &'a Plan,
    /// Each gathering is where the first of its bots spawned.
    gatherings: BTreeMap<usize, Vec3>,
    /// With several generators, the number of the first bot of each gathering.
    founders: BTreeMap<usize, usize>,
    /// When the search for each founder began.
    sought_since: BTreeMap<usize, Instant>,
    /// The ids of the players in each skirmish who fight in squads, in the order of their joining.
    enlisted: BTreeMap<usize, Vec<u32>>,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(probe: &'a Probe, plan: &'a Plan) -> Self {
        let mut founders = BTreeMap::new();
        for role in plan.cast().into_iter().filter(|_| plan.share().count > 1) {
            if let Some(gathering) = gathering_of(plan.layout, role.number, role.group.behaviour) {
                founders.entry(gathering).or_insert(role.number);
            }
        }
        Self {
            probe,
            counts: BotCounts::default(),
            may_plan: true,
            huts: BTreeMap::new(),
            in_transit: BTreeSet::new(),
            sightings: None,
            is_waiting: false,
            fault: None,
            has_checked_kits: false,
            lines: &plan.scenario.say,
            layout: plan.layout,
            plan,
            founders,
            sought_since: BTreeMap::new(),
            gatherings: BTreeMap::new(),
            enlisted: BTreeMap::new(),
        }
    }

    /// Checks the scenario's kits against the server's catalogue, once that has arrived.
    pub(super) fn check_kits(&mut self, session: &Session) {
        if !self.has_checked_kits && session.mirror().inventory().kind(0).is_some() {
            self.has_checked_kits = true;
            self.fault = loadout::unknown_item(&self.plan.scenario.groups, session);
        }
    }

    /// Returns the middle of where a bot that spawned `here` should play, unless that is not known yet.
    pub(super) fn home_for(
        &mut self,
        number: usize,
        behaviour: Behaviour,
        here: Vec3,
        geometry: Option<&Geometry>,
        now: Instant,
    ) -> Option<Vec3> {
        Some(match gathering_of(self.layout, number, behaviour) {
            _ if self.probe.schedule.is_none() => here,
            Some(gathering) => self.gathering(gathering, number, here, geometry, now)?,
            None if behaviour.needs_land() => {
                // Each heads a little to one side, so that those from one spawn do not want the same land.
                let inland = (-here.with_y(0.0)).normalize_or(Vec3::X);
                here + (inland + inland.cross(Vec3::Y) * ((number % 7) as f32 - 3.0) / 2.0).normalize()
                    * INLAND_M
            }
            None if behaviour.needs_houses() => {
                let roof = geometry.and_then(|geometry| route::nearest_roof(geometry, here));
                let roof = roof.filter(|roof| roof.distance(here) > OUTSKIRTS_M);
                roof.map_or(here, |roof| roof.move_towards(here, OUTSKIRTS_M))
            }
            None => here,
        })
    }

    /// Returns a gathering's place. Its founder may be another generator's bot, so the server is asked where that is.
    fn gathering(
        &mut self,
        gathering: usize,
        number: usize,
        here: Vec3,
        geometry: Option<&Geometry>,
        now: Instant,
    ) -> Option<Vec3> {
        if let Some(place) = self.gatherings.get(&gathering) {
            return Some(*place);
        }
        let spawn = match self.founders.get(&gathering).filter(|founder| **founder != number) {
            Some(founder) => {
                let has_given_up = now - *self.sought_since.entry(gathering).or_insert(now) > GATHERING_WAIT;
                self.probe.locate(&self.plan.name_of(*founder)).or(has_given_up.then_some(here))?
            }
            None => here,
        };
        let geometry = geometry.filter(|_| self.plan.scenario.among_houses);
        let place = geometry.and_then(|geometry| route::nearest_roof(geometry, spawn)).unwrap_or(spawn);
        self.gatherings.insert(gathering, place);
        Some(place)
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

/// Returns which gathering a bot belongs to, if any.
fn gathering_of(layout: Layout, number: usize, behaviour: Behaviour) -> Option<usize> {
    match layout {
        Layout::Crowd => (!behaviour.needs_land()).then_some(0),
        Layout::Spread => behaviour.fights().then_some(number / SKIRMISH),
    }
}
