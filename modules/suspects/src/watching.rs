//! Counting how players aim.

use std::time::Duration;

use lambeer_sim::evidence::Aimed;
use lambeer_sim::messages::Command;
use lambeer_sim::motion::{BodyPart, Hitboxes, Sight};
use lambeer_sim::{ActorId, EntityId, Input, World};

use crate::Suspects;
use crate::evidence::Habits;

/// No shot or turn is judged against a body further away than this.
const RANGE_M: f32 = 300.0;

/// A body this near fills so much of the view that anybody's crosshair finds it.
const POINT_BLANK_M: f32 = 3.0;

/// What is remembered of one player between ticks.
#[derive(Default)]
struct Watch {
    /// Their view in the last tick, and at the last check for tracking.
    last_look: Option<Input>,
    checked_look: Option<Input>,
    /// Whom they have lately had in sight near the crosshair, and when.
    seen: Vec<(ActorId, Duration)>,
}

/// Only so many of the players near a line are looked at. Each costs some rays, and a crowd may have hundreds.
const MOST_NEAR: usize = 4;

/// Another player near a line.
struct Near {
    id: ActorId,
    body: Hitboxes,
    range_m: f32,
    is_in_sight: bool,
}

impl Suspects {
    pub(crate) fn note_shot(&self, world: &mut World, &Aimed { shooter, line, frame, on }: &Aimed) {
        let near = players_near(world, shooter, (line, frame), RANGE_M, self.tuning.aim.near_m.f32());
        let is_hit = |it: &&Near| on.is_some_and(|(id, _)| id == EntityId::Actor(it.id.0));
        // A shot that is on a zombie or a teammate was meant for nobody behind them.
        let meant = near.iter().find(|it| if on.is_some() { is_hit(it) } else { it.is_in_sight });
        let Some(Near { range_m, .. }) = meant else { return };
        let band = self.tuning.aim.ranges_m.iter().filter(|edge_m| *range_m >= edge_m.f32()).count();
        self.count(world, shooter, |habits| {
            habits.accuracy[band].add(on.is_some());
            on.iter().for_each(|(_, part)| habits.head_shots[band].add(*part == BodyPart::Head));
        });
    }

    pub(crate) fn watch(&self, world: &mut World) {
        let clock = world.clock();
        let period = clock.ticks_in(self.tuning.tracking.every_s.duration()).max(1);
        let tick = clock.ticks_in(clock.now());
        for id in world.actors.active() {
            let actor = &mut world.actors[id];
            let look = actor.controls().input;
            let is_passenger = actor.riding().is_some_and(|riding| !riding.is_driving());
            let is_free = actor.is_alive() && (actor.activity().is_none() || is_passenger);
            let is_due = (tick + u64::from(id.0)).is_multiple_of(period);
            let watch = actor.scratch.get_mut::<Watch>();
            let has_turned = |from: &Input| (from.yaw, from.pitch) != (look.yaw, look.pitch);
            let turned_from = watch.last_look.replace(look).filter(has_turned);
            // One who stands and stares would count the same coincidence again and again.
            let is_checked = is_due && watch.checked_look.replace(look).as_ref().is_some_and(has_turned);
            if is_free
                && turned_from.is_some_and(|it| it.degrees_from(&look) >= self.tuning.aim.snap_degrees.f32())
            {
                self.note_snap(world, id);
            }
            if is_free && is_checked {
                self.note_look(world, id);
            }
        }
    }

    fn note_snap(&self, world: &mut World, id: ActorId) {
        let (line, frame) = crosshair(world, id);
        let near = players_near(world, id, (line, frame), RANGE_M, 1.0);
        let is_on =
            |it: &Near| it.is_in_sight && it.body.cast(line.origin, line.direction, RANGE_M, 0.0).is_some();
        let landed_on = near.iter().find(|it| is_on(it));
        if landed_on.is_none_or(|it| it.range_m > POINT_BLANK_M) {
            self.count(world, id, |habits| habits.snaps.add(landed_on.is_some()));
        }
    }

    fn note_look(&self, world: &mut World, id: ActorId) {
        /// A body this near the crosshair has the player's attention.
        const NOTICED_M: f32 = 5.0;
        /// In a crowd, there are several this near it.
        const CLOSE_M: f32 = 1.0;
        let rules = &self.tuning.tracking;
        let now = world.clock().now();
        let (line, frame) = crosshair(world, id);
        let within = |metres: f32| players_near(world, id, (line, frame), rules.range_m.f32(), metres);
        // In a crowd the nearest few are close to the crosshair, and a narrow search finds the same ones for much less.
        let is_in_crowd =
            world.actors[id].scratch.get::<Watch>().is_some_and(|it| it.seen.len() >= MOST_NEAR);
        let close = is_in_crowd.then(|| within(CLOSE_M)).filter(|near| near.len() == MOST_NEAR);
        let near = close.unwrap_or_else(|| within(NOTICED_M.max(rules.near_m.f32())));
        let is_followed = |it: &&Near| miss_m(line, &it.body) <= rules.near_m.f32();

        let seen = &mut world.actors[id].scratch.get_mut::<Watch>().seen;
        let in_sight = || near.iter().filter(|it| it.is_in_sight);
        seen.retain(|(other, at)| {
            now <= *at + rules.memory_s.duration() && in_sight().all(|it| it.id != *other)
        });
        seen.extend(in_sight().map(|it| (it.id, now)));
        let is_unseen = |it: &Near| seen.iter().all(|(other, _)| *other != it.id);
        // A look at somebody in sight says nothing of whoever happens to be behind them.
        if near.iter().filter(is_followed).all(is_unseen) {
            let is_tracking = near.iter().any(|it| is_followed(&it));
            self.count(world, id, |habits| habits.tracking.add(is_tracking));
        }
    }

    fn count(&self, world: &mut World, player: ActorId, count: impl Fn(&mut Habits)) {
        count(world.actors[player].data.get_mut(self.habits));
        count(world.data.get_mut(self.habits));
    }
}

/// Returns the line under a player's crosshair, and the frame that they are drawing.
fn crosshair(world: &World, id: ActorId) -> (Sight, f64) {
    let actor = &world.actors[id];
    let controls = actor.controls();
    let left_shoulder = controls.command.buttons & Command::LEFT_SHOULDER != 0;
    // A client draws two or three frames behind its delay. A cheat could claim any other view, to be judged by that.
    let delay = f64::from(controls.delay_frames);
    let lag = (f64::from(controls.command.view_lag) / 256.0).clamp(delay, delay + 4.0);
    let frame = f64::from(world.clock().frame()) - lag;
    (Sight::new(&world.map().geometry, actor.motion(), &controls.input, left_shoulder), frame)
}

/// Returns how far a line passes from the nearer of a body's head and torso.
fn miss_m(line: Sight, body: &Hitboxes) -> f32 {
    let miss_m = |part| {
        let offset = body.center(part) - line.origin;
        offset.distance(line.direction * offset.dot(line.direction).max(0.0))
    };
    miss_m(BodyPart::Head).min(miss_m(BodyPart::Torso))
}

/// Returns the few players, other than teammates, that a line passes nearest at a frame, the nearest first.
fn players_near(
    world: &World,
    viewer: ActorId,
    (line, frame): (Sight, f64),
    range_m: f32,
    within_m: f32,
) -> Vec<Near> {
    let bodies = world.bodies_along(line.origin, line.at(range_m), within_m, frame).into_iter();
    let others = bodies.filter(|(id, _)| *id != viewer && !world.are_teammates(viewer, *id));
    let mut near: Vec<_> = others
        .map(|(id, body)| (miss_m(line, &body), id, body))
        .filter(|(miss_m, _, body)| *miss_m <= within_m && body.position.distance(line.origin) <= range_m)
        .collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let describe = |(_, id, body): (f32, ActorId, Hitboxes)| {
        let shows = |part| world.map().geometry.in_sight(line.origin, body.center(part));
        let is_in_sight = shows(BodyPart::Head) || shows(BodyPart::Torso);
        Near { id, body, range_m: body.position.distance(line.origin), is_in_sight }
    };
    near.into_iter().take(MOST_NEAR).map(describe).collect()
}
