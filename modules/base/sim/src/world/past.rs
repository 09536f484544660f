//! Bodies as a player saw them.

use lambeer_wire::entities::MAX_AGE;
use serde::{Deserialize, Serialize};

use crate::motion::{Chassis, Hitboxes, Solid, VehicleMotion};
use crate::replication::{Board, Segment, creature_state, state_of};
use crate::{ActorId, Creature, CreatureId, Doing, EntityId, Placement, Pose, ThingId, Vec3, World};

/// Covers the rounding of published positions.
const MARGIN_M: f32 = 0.1;

/// Which records of a body one client has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Drawn {
    pub(crate) body: u32,
    /// Bit `n` of `received` stands for the record of frame `newest - n`.
    pub(crate) newest: u32,
    pub(crate) received: u32,
}

impl Drawn {
    /// The most that are kept for one client.
    pub(crate) const MAX: usize = 32;

    /// A client draws bodies less than this many frames behind its newest snapshot.
    pub(crate) const FRAMES_BEHIND: u32 = 3;
}

impl World {
    /// A body is taken to be where a client drew it only if that is this near where it really was.
    #[doc(hidden)]
    pub const MAX_DRAWING_ERROR_M: f32 = 0.75;

    /// Returns where one client drew a player or a creature, if it lacked some of its records and so drew it elsewhere
    /// than [`World::body_at`] says. This is known only in a frame in which that client acts or holds a trigger.
    #[doc(hidden)]
    pub fn drawn_by(&self, viewer: ActorId, body: u32, frame: f64) -> Option<Placement> {
        let drawn = self.drawn.get(&viewer)?.iter().find(|drawn| drawn.body == body)?;
        let (board, frame) = self.published(frame)?;
        let table = if EntityId::Actor(body).is_creature() { &board.creatures } else { &board.actors };
        let real = table.placement_at(body, frame)?;
        let drawn = table.placement_as_drawn(drawn, frame)?;
        // A change of pose is sent at once, so only a lost snapshot or two can have kept it from the client.
        let posture = |pose: Pose| (pose.stance(), pose.doing());
        let mut lately = (0..3).filter_map(|back| table.placement_at(body, frame - f64::from(back)));
        let is_believed = drawn.pose.warps() == real.pose.warps()
            && drawn.position.distance(real.position) <= Self::MAX_DRAWING_ERROR_M
            && lately.any(|real| posture(real.pose) == posture(drawn.pose));
        is_believed.then_some(drawn)
    }

    /// Returns each body of which one client's oldest record in the last second is from just after `frame`, and the frame of
    /// that record. A client draws a new body at once, a little ahead of the rest. This is known when [`World::drawn_by`] is.
    #[doc(hidden)]
    pub fn drawn_early_by(&self, viewer: ActorId, frame: f64) -> impl Iterator<Item = (u32, f64)> {
        self.drawn.get(&viewer).into_iter().flatten().filter_map(move |drawn| {
            let first = f64::from(drawn.newest.checked_sub(drawn.received.checked_ilog2()?)?);
            let is_present =
                EntityId::Actor(drawn.body).is_creature() || self.actors.is_present(ActorId(drawn.body));
            (is_present && frame < first && first < frame + f64::from(Drawn::FRAMES_BEHIND))
                .then_some((drawn.body, first))
        })
    }

    /// Returns every player's body, as [`World::body_at`] gives it, that may reach within `radius_m` of a line between
    /// two points.
    pub fn bodies_along(&self, from: Vec3, to: Vec3, radius_m: f32, frame: f64) -> Vec<(ActorId, Hitboxes)> {
        let line = Segment::new(from, to);
        let reach_m = radius_m + Hitboxes::EXTENT_M + MARGIN_M;
        let mut near: Vec<_> = match self.published(frame) {
            Some((board, frame)) => (board.actors.bodies_near(frame as u32, reach_m, line))
                .map(ActorId)
                .filter(|id| self.actors.is_present(*id))
                .collect(),
            None => self
                .actors
                .present()
                .filter(|id| line.distance_m(self.actors[*id].position()) <= reach_m)
                .collect(),
        };
        near.sort_unstable();
        near.into_iter().filter_map(|id| Some((id, self.body_at(id, frame)?))).collect()
    }

    /// Returns a body as clients drew it at a fractional `frame`, from the very states that they were sent. None if it
    /// was dead then, or has died or teleported since.
    pub fn body_at(&self, id: ActorId, frame: f64) -> Option<Hitboxes> {
        let now = state_of(self.actors.get(id).filter(|actor| actor.is_alive())?).placement();
        let then = match self.published(frame) {
            Some((board, frame)) => board.actors.placement_at(id.0, frame)?,
            None => now,
        };
        (then.pose.is_alive() && then.pose.warps() == now.pose.warps()).then(|| then.hitboxes())
    }

    /// Works as [`World::bodies_along`] does, for the creatures that are awake. Each comes with what it was doing.
    pub fn creatures_along(
        &self,
        from: Vec3,
        to: Vec3,
        radius_m: f32,
        frame: f64,
    ) -> Vec<(CreatureId, Hitboxes, Doing)> {
        let line = Segment::new(from, to);
        let largest_m = self.creatures.all_species().map(|(_, it)| it.shape().extent_m()).fold(0.0, f32::max);
        let reach_m = radius_m + largest_m + MARGIN_M;
        let mut near: Vec<_> = match self.published(frame) {
            Some((board, frame)) => {
                board.creatures.bodies_near(frame as u32, reach_m, line).map(CreatureId).collect()
            }
            None => self
                .creatures
                .awake()
                .filter(|it| line.distance_m(it.position()) <= reach_m)
                .map(Creature::id)
                .collect(),
        };
        near.sort_unstable();
        let rewound = |id| self.creature_at(id, frame).map(|(body, doing)| (id, body, doing));
        near.into_iter().filter_map(rewound).collect()
    }

    /// Works as [`World::body_at`] does, for a creature that is awake. It also says what the creature was doing.
    pub fn creature_at(&self, id: CreatureId, frame: f64) -> Option<(Hitboxes, Doing)> {
        let creature = self.creatures.get(id).filter(|creature| creature.is_awake())?;
        let then = match self.published(frame) {
            Some((board, frame)) => board.creatures.placement_at(id.0, frame)?,
            None => creature_state(creature).placement(),
        };
        Some((then.hitboxes().shaped(self.creatures.species(creature.species()).shape()), then.pose.doing()))
    }

    /// Returns the hull of every vehicle that clients drew near a line at a fractional `frame`, and that is still there.
    #[doc(hidden)]
    pub fn hulls_along(&self, from: Vec3, to: Vec3, frame: f64) -> Vec<(ThingId, Solid)> {
        let published = self.published(frame);
        let near: Vec<_> = match published {
            Some((board, frame)) => {
                let near = board.vehicles.near(frame as u32, Chassis::MAX_SIZE_M, Segment::new(from, to));
                near.filter_map(|id| if let EntityId::Thing(id) = id { Some(ThingId(id)) } else { None })
                    .collect()
            }
            None => self.things.ids_of_kind(Self::VEHICLE).collect(),
        };
        let hull = |id: ThingId| {
            let thing = self.things.get(id).filter(|thing| !thing.is_hidden())?;
            let motion = match published {
                Some((board, frame)) => {
                    let then = board.vehicles.placement_of(EntityId::Thing(id.0), frame)?;
                    VehicleMotion::at(then.position, then.yaw_degrees)
                }
                None => VehicleMotion::at(thing.position(), thing.yaw_degrees),
            };
            Some((id, self.vehicle_kind(thing)?.1.chassis.hull(&motion)))
        };
        near.into_iter().filter_map(hull).collect()
    }

    /// Returns the board, and the nearest frame to this one that it remembers, unless the present must be used.
    fn published(&self, frame: f64) -> Option<(&Board, f64)> {
        let board = self.board.as_ref().expect("the board is away only while it is being published");
        let frame = frame.max(board.frame().saturating_sub(MAX_AGE).into());
        // While world time does not follow frames, what was published says nothing of where bodies were.
        (self.clock.is_running() && frame < board.frame().into()).then_some((board, frame))
    }
}
