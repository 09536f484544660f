//! The vehicles that a client knows of, and what a driver's prediction needs.

use std::time::Instant;

use lambeer_motion::{Chassis, Drive, Geometry, Input, Solid, VehicleMotion};

use crate::prediction::Moment;
use crate::{EntityId, Mirror, Session};

/// A vehicle further away than this cannot be reached before the next snapshot.
const NEAR_M: f32 = 50.0;

/// The vehicle that the player steers, and its surroundings, as of the newest snapshot.
#[derive(Debug)]
pub(crate) struct Driving {
    chassis: Chassis,
    is_powered: bool,
    others: Vec<Solid>,
}

impl Driving {
    pub(crate) fn of(mirror: &Mirror) -> Option<Self> {
        let ride = mirror.ride().filter(|ride| ride.is_steering)?;
        let own = EntityId::Thing(ride.thing);
        // One that moves is known only where it was a while ago, and a convoy would seem to crash into that.
        let parked = mirror.entities().filter_map(|entity| {
            let placed = entity.placement();
            let is_near = placed.position.distance(ride.position.into()) <= NEAR_M;
            let (_, kind) = (is_near && entity.id() != own && !placed.pose.is_moving())
                .then(|| mirror.vehicle(entity))??;
            Some(kind.chassis.hull(&VehicleMotion::at(placed.position, placed.yaw_degrees)))
        });
        let chassis = mirror.vehicle(mirror.entity(own)?)?.1.chassis.clone();
        Some(Self { chassis, is_powered: ride.is_powered, others: parked.collect() })
    }

    /// Moves the vehicle by one tick, and its driver with it.
    pub(crate) fn step(&self, map: &Geometry, moment: &mut Moment, input: &Input, dt_s: f32) {
        let Some(vehicle) = &mut moment.vehicle else { return };
        let drive = Drive { map, chassis: &self.chassis, is_powered: self.is_powered, others: &self.others };
        drive.step(vehicle, Some(input), dt_s);
        moment.body = self.chassis.carry(map, vehicle, 0, &moment.body);
    }
}

impl Session {
    /// Returns the vehicles in range as they are drawn at `now`, each with its id and its chassis.
    pub(crate) fn vehicles(&self, now: Instant) -> impl Iterator<Item = (u64, &Chassis, VehicleMotion)> {
        let frame = self.view_frame(now);
        self.mirror().entities().filter_map(move |entity| {
            let EntityId::Thing(id) = entity.id() else { return None };
            let (_, kind) = self.mirror().vehicle(entity)?;
            let drawn = entity.placement_at(frame);
            Some((id, &kind.chassis, VehicleMotion::at(drawn.position, drawn.yaw_degrees)))
        })
    }
}
