//! One bot. It knows only what its own client has decoded, and acts only as a player can.

mod bag;
mod legs;
mod route;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bag::Bag;
use lambeer_client::messages::{Asleep, Interact, Respawn};
use lambeer_client::{Entity, EntityId, Gait, Session, Stance, Stat, Update, Vec3};
use legs::{Legs, Progress};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::checks::{Checks, Findings};
use crate::options::Layout;
use crate::probe::Probe;

/// A bot looks for a bed when Sleep or Energy is under the first, and gets up when both are over the second.
const TIRED: f64 = 35.0;
const RESTED: f64 = 45.0;

/// What all the bots have done.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) joined: u32,
    pub(crate) sleeps: u64,
    pub(crate) pickups: u64,
    pub(crate) uses: u64,
    pub(crate) overloads: u64,
    pub(crate) refused: u64,
    pub(crate) findings: Findings,
}

/// What the bots have in common.
pub(crate) struct Shared<'a> {
    pub(crate) probe: &'a Probe,
    pub(crate) tally: Tally,
    /// Only one route is planned in a wake, to keep the generator on time.
    pub(crate) may_plan: bool,
    layout: Layout,
    /// Where a crowd gathers: where its first bot spawned.
    gathering: Option<Vec3>,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(probe: &'a Probe, layout: Layout) -> Self {
        Self { probe, tally: Tally::default(), may_plan: true, layout, gathering: None }
    }
}

enum Task {
    /// Stands until then, and picks another task.
    Wait(Option<Instant>),
    Roam(Legs),
    /// Walks to a thing, and uses it.
    Visit(Legs, u64),
}

pub(crate) struct Bot {
    pub(crate) id: Option<u32>,
    pub(crate) checks: Checks,
    rng: Pcg64Mcg,
    last_frame: Option<u32>,
    /// The middle of where it roams; unknown at the start of each life.
    home: Option<Vec3>,
    task: Task,
    bag: Bag,
    /// The last few things that it tried to visit, so that it does not try one for ever.
    tried: VecDeque<u64>,
}

impl Bot {
    pub(crate) fn new(seed: u64) -> Self {
        let rng = Pcg64Mcg::seed_from_u64(seed);
        Self {
            id: None,
            checks: Checks::default(),
            rng,
            last_frame: None,
            home: None,
            task: Task::Wait(None),
            bag: Bag::new(seed),
            tried: VecDeque::new(),
        }
    }

    /// Takes in a snapshot and what came with it. Returns the frame of the one before.
    pub(crate) fn on_snapshot(&mut self, session: &mut Session, shared: &mut Shared) -> Option<u32> {
        self.checks.snapshot(session.mirror(), &mut shared.tally.findings);
        while let Some(update) = session.next_update() {
            Checks::update(&update, &mut shared.tally.findings);
            match update {
                Update::Joined { id } => {
                    self.id = Some(id);
                    shared.tally.joined += 1;
                }
                Update::Died => drop(session.act(&Respawn {})),
                Update::Respawned => (self.home, self.task) = (None, Task::Wait(None)),
                Update::Effect(effect) if effect.active && effect.id == "sleeping" => {
                    shared.tally.sleeps += 1
                }
                Update::Effect(effect) if effect.active && effect.id == "overloaded" => {
                    shared.tally.overloads += 1
                }
                Update::Items(changes) => self.bag.note(&changes, &mut shared.tally),
                Update::Refused(_) => shared.tally.refused += 1,
                _ => {}
            }
        }
        self.last_frame.replace(session.mirror().frame())
    }

    /// Sets the input for the next command.
    pub(crate) fn think(&mut self, session: &mut Session, now: Instant, shared: &mut Shared) {
        let mirror = session.mirror();
        let (Some(id), Some(motion), true) =
            (self.id, session.motion(), session.is_ready() && mirror.is_alive())
        else {
            return;
        };
        let (here, rest) = (motion.position, restedness(session));
        if mirror.has_effect("sleeping") && rest < RESTED {
            return;
        }
        let home = match self.home {
            Some(home) => home,
            None => self.settle(id, here, shared),
        };
        self.bag.tend(session, now, &mut shared.tally);
        match &mut self.task {
            Task::Wait(Some(until)) if now < *until => {}
            Task::Wait(_) => {
                let bed = if rest < TIRED { self.free_bed(session) } else { None };
                let goal = bed.or_else(|| self.loot(session));
                let visit = goal.and_then(|(thing, place)| self.visit(session, here, thing, place, shared));
                self.task = visit.unwrap_or_else(|| self.roam(home, rest, shared.layout));
            }
            Task::Roam(legs) => {
                if legs.steer(session, here, now) != Progress::Going {
                    self.task = Task::Wait(Some(now + Duration::from_millis(self.rng.random_range(0..800))));
                }
            }
            Task::Visit(legs, thing) => match legs.steer(session, here, now) {
                Progress::Going => {}
                Progress::Arrived => {
                    session.act(&Interact { thing: *thing }).ok();
                    self.bag.expect_loot(now);
                    self.task = Task::Wait(Some(now + Duration::from_secs(1)));
                }
                Progress::Stuck => self.task = self.roam(home, rest, shared.layout),
            },
        }
    }

    /// Begins a life. Each bot gets stats of its own, so that a neighbour's could not pass the checks.
    fn settle(&mut self, id: u32, here: Vec3, shared: &mut Shared) -> Vec3 {
        let mut commands: Vec<_> = [("hunger", 30), ("thirst", 30), ("immunity", 40), ("sleep", 15)]
            .map(|(stat, least)| format!("SetStat {stat} {}", self.rng.random_range(least..=100)))
            .into();
        commands.extend(self.bag.kit(&mut self.rng));
        let home = if shared.layout == Layout::Crowd { *shared.gathering.get_or_insert(here) } else { here };
        if home != here {
            commands.push(format!("Teleport {} {} {}", home.x, home.y, home.z));
        }
        shared.probe.prepare(id, commands);
        *self.home.insert(home)
    }

    fn free_bed(&self, session: &Session) -> Option<(u64, Vec3)> {
        let mirror = session.mirror();
        let taken = mirror.entities().filter_map(|entity| mirror.public(entity)).map(|Asleep { bed }| bed);
        let ruled_out: Vec<_> = taken.chain(self.tried.iter().copied()).map(EntityId::Thing).collect();
        session.nearest_thing(|kind, entity| kind == "bed" && !ruled_out.contains(&entity.id()))
    }

    fn loot(&mut self, session: &Session) -> Option<(u64, Vec3)> {
        let is_new = |entity: &Entity| !self.tried.iter().any(|thing| entity.id() == EntityId::Thing(*thing));
        let is_wanted = |kind: &str, entity: &Entity| {
            matches!(kind, "loot" | "item" | "crate" | "corpse") && is_new(entity)
        };
        (self.bag.wants_more(session) && self.rng.random_bool(0.7))
            .then(|| session.nearest_thing(is_wanted))?
    }

    fn visit(
        &mut self,
        session: &Session,
        here: Vec3,
        thing: u64,
        place: Vec3,
        shared: &mut Shared,
    ) -> Option<Task> {
        const REMEMBERED: usize = 16;
        if !std::mem::take(&mut shared.may_plan) {
            return Some(Task::Wait(None));
        }
        self.tried.truncate(REMEMBERED - 1);
        self.tried.push_front(thing);
        let waypoints = route::find(session.geometry()?, here, place, 1.2)?;
        Some(Task::Visit(Legs::new(waypoints, Gait::Jog, Stance::Standing), thing))
    }

    fn roam(&mut self, home: Vec3, rest: f64, layout: Layout) -> Task {
        const STYLES: [(Gait, Stance, u32); 4] = [
            (Gait::Walk, Stance::Standing, 4),
            (Gait::Jog, Stance::Standing, 4),
            (Gait::Sprint, Stance::Standing, 1),
            (Gait::Walk, Stance::Crouched, 1),
        ];
        let range_m = if layout == Layout::Crowd { 20.0 } else { 40.0 };
        let [x, z] = [(); 2].map(|()| self.rng.random_range(-range_m..range_m));
        let (gait, stance, _) =
            *STYLES.choose_weighted(&mut self.rng, |style| style.2).expect("there are styles");
        let gait = if rest < TIRED { Gait::Walk } else { gait };
        Task::Roam(Legs::new(vec![home + Vec3::new(x, 0.0, z)], gait, stance))
    }
}

fn restedness(session: &Session) -> f64 {
    [Stat::Sleep, Stat::Energy]
        .into_iter()
        .filter_map(|stat| session.mirror().stat(stat))
        .fold(Stat::MAX, f64::min)
}
