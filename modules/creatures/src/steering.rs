//! Turning a goal into a velocity and a way to face.
//!
//! A creature asks for the way a few times a second. The questions wait in one queue, which gets a fixed amount of work
//! on each tick, so no horde and no maze can make a tick late.

use std::collections::VecDeque;
use std::time::Duration;

use lambeer_nav::{Flows, Graph, Health, Way};
use lambeer_sim::events::{Reloaded, Reshaped};
use lambeer_sim::motion::{Geometry, Vec3Swizzles};
use lambeer_sim::structures::PieceId;
use lambeer_sim::{Creature, CreatureId, Setup, Vec2, Vec3, World};

use crate::mind::{Course, Goal, Mind, Move};
use crate::tuning::SpeciesRules;
use crate::{Creatures, crowd};

/// A creature on the move asks for the way this often, and one that has been told that there is none less often.
const ASK_EVERY: Duration = Duration::from_millis(400);
const ASK_WHEN_BLOCKED: Duration = Duration::from_secs(1);

/// One that has reached a turn asks again at once, but no sooner than this after its last answer.
const ASK_AT_MOST: Duration = Duration::from_millis(100);

/// A metre up or down counts as this many metres more.
const RISE_COST: f32 = 1.0;

/// It has reached a turn of its path from this near, and a place that it is investigating from this near.
const AT_TURN_M: f32 = 0.1;
const AT_PLACE_M: f32 = 1.0;

/// It closes to this share of its reach, so that a step back does not take its prey out of that.
const CLOSE_IN: f32 = 0.7;

/// One that flees looks this far ahead for room.
const FLIGHT_M: f32 = 8.0;

/// With no way down to a goal that is this much lower, it walks off the edge.
const LEDGE_M: f32 = 0.4;

/// For this long after a noise or a hit beside it, it turns to face that before it begins to look round.
const STARTLED: Duration = Duration::from_millis(600);

/// How fast it turns, and how fast it looks round when it has arrived and found nothing, in radians a second.
const TURN_PER_S: f32 = 7.0;
const SEARCH_PER_S: f32 = 0.9;

/// The paths of all creatures.
#[derive(Default)]
struct Paths {
    flows: Option<Flows>,
    waiting: VecDeque<CreatureId>,
}

pub(crate) fn declare(setup: &mut Setup<Creatures>) {
    // New rules may change what can be walked over, and routes name places of the old graph.
    setup.on(|_, world, _: &Reloaded| {
        *world.scratch.get_mut() = Paths::default();
        for creature in world.creatures.awake_mut() {
            creature.scratch.get_mut::<Mind>().course = Course::default();
        }
    });
    setup.on(|_, world, change: &Reshaped| {
        let Paths { flows, .. } = world.scratch.get_mut();
        flows.iter_mut().for_each(|flows| flows.forget(change.center, change.radius_m));
    });
}

impl Creatures {
    /// Answers as many of the waiting questions as one tick has work for.
    pub(crate) fn find_ways(&self, world: &mut World) {
        let Some(walker) = self.walker else { return };
        let now = world.clock().now();
        let rules = &self.tuning.paths;
        let allowance = (*rules.work_per_s * world.clock().dt_s()) as u64;
        let mut paths: Paths = std::mem::take(world.scratch.get_mut());
        let Paths { flows, waiting } = &mut paths;
        let flows =
            flows.get_or_insert_with(|| Flows::new(Graph::new(walker, rules.lattice_m.f32(), RISE_COST)));
        let before = flows.work();
        for _ in 0..waiting.len() {
            let Some(id) = waiting.pop_front_if(|_| flows.work() - before < allowance) else { break };
            let Some(creature) = world.creatures.get(id).filter(|it| it.is_awake()) else { continue };
            let Mind { goal, mut course, .. } = Mind::of(creature);
            let piece = |built| world.structures().piece(PieceId::try_from(built).ok()?);
            let health = |built| piece(built).map_or(0.0, |piece| piece.health);
            let way = find_way(flows, &world.map().geometry, &mut course, creature.position(), goal, &health);
            course.is_queued = false;
            course.answered_at = now;
            course.asks_at = match way {
                Way::Searching => now,
                Way::Blocked(_) | Way::Through(..) => now + ASK_WHEN_BLOCKED,
                _ => now + ASK_EVERY,
            };
            // Until a search reaches it, it carries on to the turn that it was making for.
            if way != Way::Searching || !matches!(course.way, Some(Way::Via(_) | Way::Through(..))) {
                course.way = Some(way);
            }
            world.creatures[id].scratch.get_mut::<Mind>().course = course;
        }
        let work = flows.work() - before;
        *world.scratch.get_mut() = paths;
        world.count(self.path_work, work);
    }

    /// Sets each creature's velocity and facing, and queues those that need to ask for the way.
    pub(crate) fn steer(&self, world: &mut World) {
        let now = world.clock().now();
        let dt_s = world.clock().dt_s() as f32;
        let Paths { waiting, .. } = world.scratch.get_mut();
        let mut bodies = Vec::with_capacity(world.creatures.awake().len());
        for creature in world.creatures.awake_mut() {
            let mut body = crowd::Body {
                position: creature.position(),
                radius_m: 0.0,
                velocity: creature.steering,
                to_turn_m: None,
            };
            if let Some(rules) = self.rules_of(creature.species()) {
                let mut mind = Mind::of(creature);
                body.velocity = wish(creature, rules, &mut mind, now, dt_s);
                if let Some(Way::Via(turn)) = mind.course.way.filter(|_| body.velocity != Vec2::ZERO) {
                    body.to_turn_m = Some(turn.distance(body.position));
                }
                // A charge goes through whatever crowd is in its way.
                body.radius_m = if matches!(mind.making, Some((Move::Charging(_), _))) {
                    0.0
                } else {
                    rules.radius_m.f32()
                };
                creature.facing = turned(creature, &mind, body.velocity, now, dt_s);
                if self.walker.is_some()
                    && mind.goal != Goal::Rest
                    && !mind.course.is_queued
                    && now >= mind.course.asks_at
                {
                    mind.course.is_queued = true;
                    waiting.push_back(creature.id());
                }
                *creature.scratch.get_mut() = mind;
            }
            bodies.push(body);
        }
        for (creature, velocity) in world.creatures.awake_mut().zip(crowd::velocities(&bodies)) {
            creature.steering = velocity;
        }
    }
}

fn find_way(
    flows: &mut Flows,
    map: &Geometry,
    course: &mut Course,
    here: Vec3,
    goal: Goal,
    health: Health,
) -> Way {
    match goal {
        Goal::Rest => Way::Blocked(here),
        Goal::Wander(to) => match flows.walk_toward(map, here, to) {
            end if end.xz().distance(to.xz()) < AT_TURN_M => Way::Straight,
            end => Way::Blocked(end),
        },
        Goal::Flee(from) => Way::Via(way_out(flows, map, here, from)),
        Goal::Return(to) | Goal::Investigate(to) | Goal::Chase(_, to) => {
            match flows.way(map, &mut course.route, here, to, health) {
                Way::Blocked(_)
                    if to.y < here.y - LEDGE_M && map.in_sight(here + Vec3::Y, to.with_y(here.y + 1.0)) =>
                {
                    Way::Straight
                }
                way => way,
            }
        }
    }
}

/// Returns the end of the first clear line away from a threat, or else of the longest.
fn way_out(flows: &mut Flows, map: &Geometry, here: Vec3, threat: Vec3) -> Vec3 {
    let away = (here - threat).xz().normalize_or(Vec2::X);
    let mut best = here;
    for [ahead, aside] in [[1.0, 0.0], [0.8, 0.6], [0.8, -0.6], [0.0, 1.0], [0.0, -1.0]] {
        let direction = away.rotate(Vec2::new(ahead, aside));
        let end = flows.walk_toward(map, here, here + Vec3::new(direction.x, 0.0, direction.y) * FLIGHT_M);
        if end.distance(here) > best.distance(here) {
            best = end;
        }
        if best.distance(here) > FLIGHT_M * 0.9 {
            break;
        }
    }
    best
}

/// Returns the velocity that a creature would have if no other were in its way.
fn wish(creature: &Creature, rules: &SpeciesRules, mind: &mut Mind, now: Duration, dt_s: f32) -> Vec2 {
    match (mind.making, &rules.charge) {
        (Some((Move::Charging(direction), _)), Some(charge)) => return direction * charge.m_per_s.f32(),
        // It keeps after its prey while it winds up, or a slow walk would dodge every blow.
        (None | Some((Move::WindingUp(_), _)), _) => {}
        _ => return Vec2::ZERO,
    }
    let (Some(place), Some(way)) = (mind.goal.place(), mind.course.way) else { return Vec2::ZERO };
    let (m_per_s, near_enough_m) = match mind.goal {
        Goal::Chase(..) => (
            rules.m_per_s.chase,
            rules.blow.as_ref().map_or(AT_PLACE_M, |blow| blow.reach_m.f32() * CLOSE_IN),
        ),
        Goal::Investigate(_) | Goal::Flee(_) => (rules.m_per_s.chase, AT_PLACE_M),
        _ => (rules.m_per_s.wander, AT_PLACE_M),
    };
    let (to, stops_at_m) = match way {
        Way::Straight => (place, near_enough_m),
        Way::Via(point) | Way::Blocked(point) | Way::Through(_, point) => (point, 0.0),
        Way::Searching => return Vec2::ZERO,
    };
    let (direction, distance_m) = (to - creature.position()).xz().normalize_and_length();
    let left_m = distance_m - stops_at_m;
    if left_m > AT_TURN_M {
        return direction * m_per_s.f32().min(left_m / dt_s);
    }
    match (way, mind.goal) {
        (Way::Via(_), _) => {
            mind.course.asks_at = mind.course.asks_at.min(mind.course.answered_at + ASK_AT_MOST)
        }
        (_, Goal::Wander(_) | Goal::Return(_)) => mind.goal_ends = now,
        _ => {}
    }
    Vec2::ZERO
}

/// Returns which way a creature faces after one more tick of turning.
fn turned(creature: &Creature, mind: &Mind, velocity: Vec2, now: Duration, dt_s: f32) -> Vec2 {
    let facing = creature.facing;
    let to_place = mind.goal.place().map(|place| (place - creature.position()).xz());
    let wanted = match (mind.making.map(|(making, _)| making), mind.goal) {
        (Some(Move::Stunned), _) => None,
        (Some(Move::Battering(_, point)), _) => Some((point - creature.position()).xz()),
        (Some(Move::Charging(direction)), _) => return direction,
        (None, _) if velocity != Vec2::ZERO => Some(velocity),
        (None, Goal::Investigate(_))
            if mind.course.way == Some(Way::Straight) && now >= mind.reason_at + STARTLED =>
        {
            return (facing + facing.perp() * SEARCH_PER_S * dt_s).normalize();
        }
        (_, Goal::Investigate(_) | Goal::Chase(..)) => to_place,
        _ => None,
    };
    let Some(wanted) = wanted.and_then(Vec2::try_normalize) else { return facing };
    let most = TURN_PER_S * dt_s;
    if facing.distance(wanted) <= most {
        return wanted;
    }
    (facing + facing.perp() * most.copysign(facing.perp_dot(wanted))).normalize()
}
