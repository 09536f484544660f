//! One bot. It knows only what its own client has decoded, and acts only as a player can.

mod legs;
mod route;

use std::time::{Duration, Instant};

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
    GoToBed(Legs, u64),
}

pub(crate) struct Bot {
    pub(crate) id: Option<u32>,
    pub(crate) checks: Checks,
    rng: Pcg64Mcg,
    last_frame: Option<u32>,
    /// The middle of where it roams; unknown at the start of each life.
    home: Option<Vec3>,
    task: Task,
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
        match &mut self.task {
            Task::Wait(Some(until)) if now < *until => {}
            Task::Wait(_) => {
                let to_bed = if rest < TIRED { find_bed(session, here, shared) } else { None };
                self.task = to_bed.unwrap_or_else(|| self.roam(home, rest, shared.layout));
            }
            Task::Roam(legs) => {
                if legs.steer(session, here, now) != Progress::Going {
                    self.task = Task::Wait(Some(now + Duration::from_millis(self.rng.random_range(0..800))));
                }
            }
            Task::GoToBed(legs, bed) => match legs.steer(session, here, now) {
                Progress::Going => {}
                Progress::Arrived => {
                    session.act(&Interact { thing: *bed }).ok();
                    self.task = Task::Wait(Some(now + Duration::from_secs(2)));
                }
                Progress::Stuck => self.task = self.roam(home, rest, shared.layout),
            },
        }
    }

    /// Begins a life. Each bot gets stats of its own, so that a neighbour's could not pass the checks.
    fn settle(&mut self, id: u32, here: Vec3, shared: &mut Shared) -> Vec3 {
        let mut commands: Vec<_> = [("hunger", 50), ("thirst", 50), ("immunity", 40), ("sleep", 15)]
            .map(|(stat, least)| format!("SetStat {stat} {}", self.rng.random_range(least..=100)))
            .into();
        let home = if shared.layout == Layout::Crowd { *shared.gathering.get_or_insert(here) } else { here };
        if home != here {
            commands.push(format!("Teleport {} {} {}", home.x, home.y, home.z));
        }
        shared.probe.prepare(id, commands);
        *self.home.insert(home)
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

fn find_bed(session: &Session, here: Vec3, shared: &mut Shared) -> Option<Task> {
    let mirror = session.mirror();
    let taken: Vec<_> =
        mirror.entities().filter_map(|entity| mirror.public(entity)).map(|Asleep { bed }| bed).collect();
    let is_free = |kind: &str, entity: &Entity| {
        kind == "bed" && !taken.iter().any(|bed| entity.id() == EntityId::Thing(*bed))
    };
    let (bed, place) = session.nearest_thing(is_free)?;
    if !std::mem::take(&mut shared.may_plan) {
        return Some(Task::Wait(None));
    }
    let waypoints = route::find(session.geometry()?, here, place, 1.2)?;
    Some(Task::GoToBed(Legs::new(waypoints, Gait::Jog, Stance::Standing), bed))
}
