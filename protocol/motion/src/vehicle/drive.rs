//! One tick of one vehicle's movement. It never leaves the terrain, and it stops dead at whatever is in its way.

use glam::{Vec2, Vec3Swizzles};

use super::{Chassis, VehicleMotion};
use crate::geometry::Ground;
use crate::{BuiltId, Geometry, Input, Solid};

/// No vehicle is as short as this, so none gets past a wall between two moves.
const MAX_MOVE_M: f32 = 0.6;

/// What a vehicle has run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Terrain that is too steep, or the edge of the map.
    Ground,
    /// One of the map's solids.
    Map,
    /// Something that was built.
    Built(BuiltId),
    /// The vehicle at this place in [`Drive::others`].
    Vehicle(usize),
}

/// How a step ended early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crash {
    /// What stopped the vehicle.
    pub into: Obstacle,
    /// How fast it was going.
    pub m_per_s: f32,
}

/// What a step of driving depends on, besides the input.
pub struct Drive<'a> {
    /// The ground and the solids.
    pub map: &'a Geometry,
    /// What is being driven.
    pub chassis: &'a Chassis,
    /// Whether its engine runs. Without that it can still steer and brake.
    pub is_powered: bool,
    /// The hulls of the other vehicles nearby.
    pub others: &'a [Solid],
}

impl Drive<'_> {
    /// Moves a vehicle by one tick. The input's `forward` is the throttle and the brake, and its `right` is the wheel.
    /// With no input, nobody is driving, and the vehicle brakes.
    pub fn step(&self, vehicle: &mut VehicleMotion, input: Option<&Input>, dt_s: f32) -> Option<Crash> {
        let axis = |value: i8| f32::from(value.max(-127)) / 127.0;
        vehicle.m_per_s = self.next_speed(vehicle.m_per_s, input.map(|input| axis(input.forward)), dt_s);
        if vehicle.m_per_s == 0.0 {
            return None;
        }
        // At speed it is the tyres, and not the steering, that limit a turn.
        let radius_m =
            self.chassis.turn_radius_m.max(vehicle.m_per_s * vehicle.m_per_s / self.chassis.grip_m_per_s2);
        let wheel = input.map_or(0.0, |input| axis(input.right));
        let moves = ((vehicle.m_per_s * dt_s).abs() / MAX_MOVE_M).ceil();
        let move_m = vehicle.m_per_s * dt_s / moves;
        for _ in 0..moves as u32 {
            let mut next = *vehicle;
            next.yaw_degrees =
                (next.yaw_degrees - (wheel * move_m / radius_m).to_degrees()).rem_euclid(360.0);
            next.position += next.heading() * move_m;
            next.position.y = self.map.height_at(next.position.x, next.position.z);
            if let Some(into) = self.obstacle(vehicle, &next) {
                return Some(Crash { into, m_per_s: std::mem::take(&mut vehicle.m_per_s).abs() });
            }
            *vehicle = next;
        }
        None
    }

    /// Returns the solid, the vehicle or the edge of the map that a vehicle would overlap where it is.
    pub fn overlap(&self, vehicle: &VehicleMotion) -> Option<Obstacle> {
        let hull = self.chassis.hull(vehicle);
        let other = || self.others.iter().position(|other| other.overlaps(&hull)).map(Obstacle::Vehicle);
        self.solid_at(vehicle).or_else(other)
    }

    fn next_speed(&self, m_per_s: f32, throttle: Option<f32>, dt_s: f32) -> f32 {
        let chassis = self.chassis;
        let m_per_s = m_per_s.clamp(-chassis.reverse_m_per_s, chassis.top_m_per_s);
        let (wanted, m_per_s2) = match throttle {
            None => (0.0, chassis.grip_m_per_s2),
            Some(throttle) if throttle * m_per_s < 0.0 => (0.0, chassis.grip_m_per_s2 * throttle.abs()),
            Some(throttle) => {
                let top = if throttle < 0.0 { chassis.reverse_m_per_s } else { chassis.top_m_per_s };
                let wanted = if self.is_powered { throttle * top } else { 0.0 };
                let is_gaining = wanted.abs() > m_per_s.abs();
                (wanted, if is_gaining { chassis.accelerates_m_per_s2 } else { chassis.coasts_m_per_s2 })
            }
        };
        let most = m_per_s2 * dt_s;
        wanted.min(m_per_s + most).max(m_per_s - most)
    }

    fn obstacle(&self, from: &VehicleMotion, to: &VehicleMotion) -> Option<Obstacle> {
        let [before, after] = [from, to].map(|vehicle| self.chassis.hull(vehicle));
        // Two that overlap already, as they can after a reload has made them larger, must be able to part.
        let meets = |other: &Solid| other.overlaps(&after) && !other.overlaps(&before);
        (self.is_too_steep(from, to).then_some(Obstacle::Ground))
            .or_else(|| self.solid_at(to))
            .or_else(|| self.others.iter().position(meets).map(Obstacle::Vehicle))
    }

    /// It goes by how steep the ground is and not by the rise along the way, or a cliff could be climbed in zigzags. Nor
    /// does it go down what it could not climb, since its riders could not get out there. One that is on such ground
    /// already may roll off it.
    fn is_too_steep(&self, from: &VehicleMotion, to: &VehicleMotion) -> bool {
        let max_grade = libm::tanf(self.chassis.climbs_degrees.to_radians());
        let is_steep = |ground: Ground| ground.gradient.length_squared() > max_grade * max_grade;
        let leading_end = Vec2::new(0.0, -self.chassis.half_plan().y.copysign(to.m_per_s));
        [Vec2::ZERO, leading_end].into_iter().any(|own| {
            let ahead = self.map.ground(to.place(own));
            let rolls_off = |here: Ground| is_steep(here) && ahead.y <= here.y;
            is_steep(ahead) && !rolls_off(self.map.ground(from.place(own)))
        })
    }

    fn solid_at(&self, vehicle: &VehicleMotion) -> Option<Obstacle> {
        let edge_m = self.map.size_m() / 2.0 - self.chassis.half_plan().length();
        if vehicle.position.xz().abs().max_element() > edge_m {
            return Some(Obstacle::Ground);
        }
        let room = self.chassis.room(self.map, vehicle);
        // Of several pieces, the one with the lowest id is taken, in whatever order they were built.
        let built = || self.map.built.overlapping(&room).min().map(Obstacle::Built);
        self.map.overlaps_map_solid(&room).then_some(Obstacle::Map).or_else(built)
    }
}
