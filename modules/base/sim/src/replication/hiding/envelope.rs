//! Everywhere that one body can be until this is worked out again.
//!
//! It needs no guess at the future. A client draws others in the past, so a body that is sent in the frame in which it
//! leaves its envelope arrives two frames before it is drawn there.

use super::rooms::{Room, RoomCache};
use super::{PIECE_M, Reshape, SLACK_M};
use crate::motion::{Hitboxes, Motion, Space, Tuning, Vec3Swizzles};
use crate::replication::entity_table::Published;
use crate::{Actor, ActorId, CreatureId, EntityId, Input, Pose, Stance, Thing, ThingId, Vec2, World};

/// This allows for rounding, and for the last frames of a body that has just run out of sight.
const SPARE_M: f32 = 0.1;

/// A player's arms reach this far from their middle.
const GIRTH_M: f32 = 0.32;

/// A vehicle covers [`SLACK_M`] in every frame. So that it is not worked out so often, it and its riders get as much more
/// as it travels in this time, up to a limit.
const DRIVEN_SLACK_S: f32 = 0.15;
const MAX_SLACK_M: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Envelope {
    id: Option<EntityId>,
    pose: Pose,
    /// How high a rider sits over the ground.
    seat_m: Option<f32>,
    /// How far the body can move and still be inside.
    pub(super) slack_m: f32,
    pub(super) space: Space,
    pub(super) room: Option<Room>,
    /// Whether part of the body may be in another room, or in none.
    pub(super) may_stick_out: bool,
    pub(super) made_at: u32,
    /// Whether it is good for as long as the body stays near. One that is in the air, lies down or is about to be pushed out
    /// of a solid gets a new one whenever it changes.
    is_lasting: bool,
}

impl Envelope {
    pub(super) fn of(
        world: &World,
        body: &Published,
        tuning: Option<&Tuning>,
        rooms: &mut RoomCache,
    ) -> Self {
        let id = match body.id {
            EntityId::Actor(id) => id,
            EntityId::Thing(id) => {
                return Self::of_vehicle(world, body, &world.things[ThingId(id)], tuning, rooms);
            }
        };
        let creature = world.creatures.get(CreatureId(id));
        let motion = creature.map_or_else(|| world.actors[ActorId(id)].motion(), |it| it.motion());
        let player = player_of(world, body);
        let slack_m = slack_at(player.and_then(Actor::riding).map_or(0.0, |it| it.motion.m_per_s.abs()));
        let feet = match creature {
            Some(_) => space_of_feet(world, tuning, motion, slack_m + SPARE_M, 0.0),
            None => space_of_player(world, tuning, &world.actors[ActorId(id)], slack_m + SPARE_M, 0.0),
        };
        let room = rooms.room_at(world, motion.position);
        let height_m = motion.stance.height_m();

        // Walls stop only the middle of a body, so a creature's limbs or a prone player's legs may reach through one.
        let (space, may_stick_out) = match creature {
            Some(creature) => {
                let (radius_m, height_m) = world.creatures.species(creature.species()).shape().cylinder_m();
                let is_wide = radius_m > GIRTH_M;
                let girth_m = if is_wide { radius_m + SLACK_M } else { GIRTH_M };
                let may_stick_out =
                    is_wide && world.map().geometry.built.is_near(motion.position.xz(), girth_m);
                (feet.holding(radius_m, 0.0, height_m).reaching(Vec2::ZERO, girth_m), may_stick_out)
            }
            None if motion.stance == Stance::Prone => {
                let mut look = Input::default();
                look.set_look(body.state.placement().yaw_degrees, 0.0);
                let tail = -look.heading() * Hitboxes::PRONE_LENGTH_M;
                let space =
                    feet.holding(Hitboxes::PRONE_LENGTH_M, 0.0, height_m).reaching(tail.xz(), GIRTH_M);
                (space, rooms.room_at(world, motion.position + tail) != room)
            }
            None => (feet.holding(GIRTH_M, 0.0, height_m).reaching(Vec2::ZERO, GIRTH_M), false),
        };
        Self {
            id: Some(body.id),
            pose: body.state.pose(),
            seat_m: player.and_then(|player| seat_m(world, player)),
            slack_m,
            space,
            room,
            may_stick_out,
            made_at: world.clock.frame(),
            is_lasting: motion.grounded
                && motion.stance != Stance::Prone
                && world.map().geometry.fits(motion.position, motion.stance),
        }
    }

    /// It holds the vehicle's riders too, so that none is ever shown sitting on nothing.
    fn of_vehicle(
        world: &World,
        body: &Published,
        thing: &Thing,
        tuning: Option<&Tuning>,
        rooms: &mut RoomCache,
    ) -> Self {
        let chassis = &world.vehicle_kind(thing).expect("its table holds only vehicles").1.chassis;
        let radius_m = chassis.half_plan().length();
        let slack_m = slack_at(body.step.length() * world.clock.tick_rate() as f32);
        // The ground under its ends counts, since it tilts.
        let ground =
            space_of_feet(world, tuning, &Motion::at(thing.position()), radius_m + slack_m + SPARE_M, 0.0);
        Self {
            id: Some(body.id),
            pose: body.state.pose(),
            seat_m: None,
            slack_m,
            space: ground.holding(0.0, 0.0, chassis.headroom_m()).reaching(Vec2::ZERO, radius_m + slack_m),
            room: rooms.room_at(world, thing.position()),
            may_stick_out: false,
            made_at: world.clock.frame(),
            is_lasting: true,
        }
    }

    /// Returns whether it is still good for a body whose state has changed.
    pub(super) fn holds(&self, world: &World, body: &Published) -> bool {
        let shape = |pose: Pose| (pose.stance(), pose.is_airborne(), pose.warps());
        let sits_alike = || match (self.seat_m, player_of(world, body).and_then(|it| seat_m(world, it))) {
            (Some(kept_m), Some(now_m)) => (kept_m - now_m).abs() <= SPARE_M,
            (kept, now) => kept == now,
        };
        self.id == Some(body.id)
            && shape(self.pose) == shape(body.state.pose())
            && self.is_lasting
            && self.space.center().distance_squared(body.state.position().xz()) <= self.slack_m.powi(2)
            && sits_alike()
    }

    /// Returns whether it was made for a speed that the body may no longer have.
    pub(super) fn is_widened(&self) -> bool {
        self.slack_m > SLACK_M
    }

    /// Returns whether a piece may have changed what the body can climb, or which room it is in.
    pub(super) fn depends_on(&self, world: &World, reshape: &Reshape) -> bool {
        /// More than any viewer runs in its delay.
        const RUN_M: f32 = 8.0;
        let at = self.space.center();
        at.distance(reshape.at) <= RUN_M + 2.0 * PIECE_M
            || self.room.is_some_and(|room| room.structure == reshape.structure)
            || world.structures.get(reshape.structure).is_some_and(|it| it.distance_m(at) == 0.0)
    }
}

/// Returns everywhere that a player's feet can be. A rider's follow the ground at the height of their seat.
pub(super) fn space_of_player(
    world: &World,
    tuning: Option<&Tuning>,
    player: &Actor,
    run_m: f32,
    seconds: f32,
) -> Space {
    let lift_m = seat_m(world, player).map_or(0.0, |seat_m| seat_m + SPARE_M);
    space_of_feet(world, tuning, player.motion(), run_m, seconds).holding(0.0, 0.0, lift_m)
}

fn slack_at(driven_m_per_s: f32) -> f32 {
    (SLACK_M + driven_m_per_s * DRIVEN_SLACK_S).min(MAX_SLACK_M)
}

/// Returns the player whose body this is, unless it is a creature's or a vehicle.
fn player_of<'a>(world: &'a World, body: &Published) -> Option<&'a Actor> {
    let EntityId::Actor(id) = body.id else { return None };
    (!body.id.is_creature()).then(|| &world.actors[ActorId(id)])
}

fn seat_m(world: &World, player: &Actor) -> Option<f32> {
    let feet = player.position();
    player.riding().map(|_| feet.y - world.map().geometry.height_at(feet.x, feet.z))
}

/// Works as `Geometry::space_of_feet` does, and also in a game where nothing moves.
fn space_of_feet(world: &World, tuning: Option<&Tuning>, motion: &Motion, run_m: f32, seconds: f32) -> Space {
    match tuning {
        Some(tuning) => world.map().geometry.space_of_feet(tuning, motion, run_m, seconds),
        None => Space::level(motion.position, run_m),
    }
}
