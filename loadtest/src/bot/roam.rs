//! Where a bot goes when it is not fighting: to a bed, a well, some loot, or anywhere.

use std::collections::VecDeque;
use std::time::Instant;

use lambeer_client::messages::{Asleep, Interact};
use lambeer_client::{EntityId, Gait, Session, Stance, Stat, Vec3};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::context::Context;
use super::inventory::ItemManager;
use super::path_follower::{PathFollower, Progress};
use super::route;
use crate::behaviour::Behaviour;

/// A bot looks for a bed when Sleep or Energy is under the first, and gets up when both are over the second.
const TIRED: f64 = 35.0;
const RESTED: f64 = 45.0;

/// How many things a bot remembers having tried, so that it does not try one for ever.
const MAX_TRIED: usize = 16;

/// A route is of no use to a bot that has since been teleported, or has run or fought its way this far.
const ASTRAY_M: f32 = 10.0;

enum Task {
    /// Stands until then, and picks another task.
    Wait(Option<Instant>),
    Roam(PathFollower),
    /// Walks to a thing, and uses it.
    Visit(PathFollower, u64),
}

pub(super) struct Roamer {
    task: Task,
    tried: VecDeque<u64>,
    /// Where the bot was when it last followed its task.
    was_at: Vec3,
}

impl Default for Roamer {
    fn default() -> Self {
        Self { task: Task::Wait(None), tried: VecDeque::new(), was_at: Vec3::ZERO }
    }
}

impl Roamer {
    /// Returns whether the bot should keep quite still: anything else would wake it, or abandon its work.
    pub(super) fn must_keep_still(cx: &Context) -> bool {
        let mirror = cx.session.mirror();
        mirror.has_effect("crafting") || (mirror.has_effect("sleeping") && restedness(cx.session) < RESTED)
    }

    pub(super) fn run(&mut self, cx: &mut Context, items: &mut ItemManager) {
        if std::mem::replace(&mut self.was_at, cx.here).distance(cx.here) > ASTRAY_M {
            self.task = Task::Wait(None);
        }
        match &mut self.task {
            Task::Wait(Some(until)) if cx.now < *until => {}
            Task::Wait(Some(_)) if cx.rng.random_bool(0.5) && items.craft(cx) => {
                self.task = Task::Wait(Some(cx.in_ms(1000..1001)))
            }
            Task::Wait(_) => self.task = self.choose(cx, items),
            Task::Roam(path) => {
                if path.steer(cx.session, cx.here, cx.now) != Progress::Going {
                    self.task = Task::Wait(Some(cx.in_ms(0..800)));
                }
            }
            Task::Visit(path, thing) => match path.steer(cx.session, cx.here, cx.now) {
                Progress::Going => {}
                Progress::Arrived => {
                    cx.session.act(&Interact { thing: *thing }).ok();
                    items.expect_loot(cx.now);
                    self.task = Task::Wait(Some(cx.in_ms(1500..2500)));
                }
                Progress::Stuck => self.task = Task::Wait(None),
            },
        }
    }

    fn choose(&mut self, cx: &mut Context, items: &ItemManager) -> Task {
        if !std::mem::take(&mut cx.shared.may_plan) {
            return Task::Wait(None);
        }
        let loots = matches!(cx.behaviour, Behaviour::Loot | Behaviour::Haul) || cx.rng.random_bool(0.15);
        let kinds: &[&str] = match () {
            () if restedness(cx.session) < TIRED && !cx.behaviour.fights() => &["bed"],
            () if cx.session.mirror().stat(Stat::Thirst).is_some_and(|thirst| thirst < 40.0) => &["water"],
            () if loots && items.wants_more(cx.session) => &["loot", "item", "crate", "corpse", "remains"],
            () => &[],
        };
        let visit = self.nearest(cx.session, kinds).and_then(|(thing, place)| {
            self.tried.truncate(MAX_TRIED - 1);
            self.tried.push_front(thing);
            let waypoints = route::find(cx.session.geometry()?, cx.here, place, 1.2)?;
            Some(Task::Visit(PathFollower::new(waypoints, Gait::Jog, Stance::Standing), thing))
        });
        visit.unwrap_or_else(|| roam(cx, !kinds.is_empty() && !cx.behaviour.fights()))
    }

    fn nearest(&self, session: &Session, kinds: &[&str]) -> Option<(u64, Vec3)> {
        kinds.first()?;
        let mirror = session.mirror();
        let taken = mirror.entities().filter_map(|entity| mirror.public(entity)).map(|Asleep { bed }| bed);
        let ruled_out: Vec<_> = taken.chain(self.tried.iter().copied()).map(EntityId::Thing).collect();
        session.nearest_thing(|kind, entity| kinds.contains(&kind) && !ruled_out.contains(&entity.id()))
    }
}

/// Picks one leg of a walk: toward the nearest houses for a bot that is in need, and otherwise anywhere near home.
fn roam(cx: &mut Context, is_in_need: bool) -> Task {
    const LEG_M: f32 = 25.0;
    const STYLES: [(Gait, Stance, u32); 4] = [
        (Gait::Walk, Stance::Standing, 6),
        (Gait::Jog, Stance::Standing, 3),
        (Gait::Sprint, Stance::Standing, 1),
        (Gait::Walk, Stance::Crouched, 1),
    ];
    let Some(geometry) = cx.session.geometry() else { return Task::Wait(None) };
    let houses = route::nearest_roof(geometry, cx.here).filter(|_| is_in_need && !cx.shared.is_crowd());
    let range_m = if houses.is_some() { 15.0 } else { cx.shared.range_m(cx.behaviour) };
    let [x, z] = [(); 2].map(|()| cx.rng.random_range(-range_m..range_m));
    let goal = cx.here
        + (houses.unwrap_or(cx.home) + Vec3::new(x, 0.0, z) - cx.here).with_y(0.0).clamp_length_max(LEG_M);
    let goal = goal.with_y(geometry.height_at(goal.x, goal.z));
    let (gait, stance) = match STYLES.choose_weighted(cx.rng, |style| style.2) {
        _ if houses.is_some() => (Gait::Jog, Stance::Standing),
        Ok((gait, stance, _)) if restedness(cx.session) >= TIRED => (*gait, *stance),
        _ => (Gait::Walk, Stance::Standing),
    };
    Task::Roam(PathFollower::new(
        route::find(geometry, cx.here, goal, 2.0).unwrap_or(vec![goal]),
        gait,
        stance,
    ))
}

fn restedness(session: &Session) -> f64 {
    [Stat::Sleep, Stat::Energy]
        .into_iter()
        .filter_map(|stat| session.mirror().stat(stat))
        .fold(Stat::MAX, f64::min)
}
