//! The shape of a vehicle, and how it is driven.

mod drive;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use self::drive::{Crash, Drive, Obstacle};
use crate::{Aim, BODY_RADIUS_M, Geometry, Motion, Solid, Stance};

/// A solid that stands no higher than this above the ground passes under a vehicle. A foundation is higher.
const CLEARANCE_M: f32 = 0.15;

/// All that the driving step remembers about a vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VehicleMotion {
    /// The point of the terrain that is under its middle.
    pub position: Vec3,
    /// Which way it faces.
    pub yaw_degrees: f32,
    /// Its speed over the ground plan, which is negative in reverse.
    pub m_per_s: f32,
}

impl VehicleMotion {
    /// Makes a vehicle that stands still.
    pub fn at(position: Vec3, yaw_degrees: f32) -> Self {
        Self { position, yaw_degrees, m_per_s: 0.0 }
    }

    /// Returns the level unit vector that it faces along.
    pub fn heading(&self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.yaw_degrees.to_radians());
        Vec3::new(-sin, 0.0, -cos)
    }

    /// Returns where a place on its own plan is on the map's. On its own, +X is to the right and −Z is ahead.
    pub fn place(&self, own: Vec2) -> Vec2 {
        self.position.xz() + self.heading().xz().perp().rotate(own)
    }
}

/// The size, the seats and the handling of one kind of vehicle. The values come from the rule file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chassis {
    /// Its width, height and length.
    pub size_m: [f32; 3],
    /// Where each rider's feet are while it stands at the origin and faces −Z. The first seat is the driver's.
    pub seats: Vec<[f32; 3]>,
    /// Its top speed.
    pub top_m_per_s: f32,
    /// Its top speed in reverse.
    pub reverse_m_per_s: f32,
    /// How fast it gains speed.
    pub accelerates_m_per_s2: f32,
    /// How fast it loses speed with the throttle released.
    pub coasts_m_per_s2: f32,
    /// How hard its tyres can brake it or turn it.
    pub grip_m_per_s2: f32,
    /// The radius of its tightest turn.
    pub turn_radius_m: f32,
    /// The steepest terrain that it climbs.
    pub climbs_degrees: f32,
}

impl Chassis {
    /// The most seats that a vehicle has.
    const MAX_SEATS: usize = 16;
    /// No vehicle is wider, higher or longer than this.
    pub const MAX_SIZE_M: f32 = 12.0;

    /// Checks every value, and returns the name of the first bad one with what is wrong.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        let sides = self.size_m.map(|side_m| ("size_m", side_m, 0.8, Self::MAX_SIZE_M));
        let others = [
            ("top_m_per_s", self.top_m_per_s, 1.0, 40.0),
            ("reverse_m_per_s", self.reverse_m_per_s, 0.5, 40.0),
            ("accelerates_m_per_s2", self.accelerates_m_per_s2, 0.5, 50.0),
            ("coasts_m_per_s2", self.coasts_m_per_s2, 0.5, 50.0),
            ("grip_m_per_s2", self.grip_m_per_s2, 1.0, 50.0),
            ("turn_radius_m", self.turn_radius_m, 1.0, 50.0),
            ("climbs_degrees", self.climbs_degrees, 5.0, 60.0),
        ];
        for (field, value, least, most) in sides.into_iter().chain(others) {
            if !(least..=most).contains(&value) {
                return Err((field, format!("must be from {least} to {most}, not {value}")));
            }
        }
        if !(1..=Self::MAX_SEATS).contains(&self.seats.len()) {
            return Err(("seats", format!("there must be from 1 to {}", Self::MAX_SEATS)));
        }
        // Only the vehicle is stopped by walls, so a rider who stuck out of it could end up behind one.
        let room = self.half_plan() - BODY_RADIUS_M + f32::EPSILON;
        let is_inside = |[x, y, z]: [f32; 3]| {
            x.abs() <= room.x && z.abs() <= room.y && (0.0..=self.size_m[1]).contains(&y)
        };
        match self.seats.iter().find(|seat| !is_inside(**seat)) {
            Some(seat) => Err((
                "seats",
                format!("{seat:?} must be inside `size_m`, and {BODY_RADIUS_M} m from each side and end"),
            )),
            None => Ok(()),
        }
    }

    /// Returns half of its width and half of its length.
    pub fn half_plan(&self) -> Vec2 {
        Vec3::from(self.size_m).xz() / 2.0
    }

    /// Returns the height of its roof or of its riders' heads, whichever is more.
    pub fn headroom_m(&self) -> f32 {
        self.seats.iter().map(|seat| seat[1] + Stance::Crouched.height_m()).fold(self.size_m[1], f32::max)
    }

    /// Returns the box that stops shots and other vehicles.
    pub fn hull(&self, vehicle: &VehicleMotion) -> Solid {
        let half = Vec3::from(self.size_m) / 2.0;
        Solid::new(vehicle.position + Vec3::Y * half.y, half, vehicle.yaw_degrees)
    }

    /// Returns the box that must be clear of solids. On a slope it is taller than the hull, since the vehicle tilts.
    pub fn room(&self, map: &Geometry, vehicle: &VehicleMotion) -> Solid {
        let hull = self.hull(vehicle);
        let grounds = hull.corners(0.0).map(|corner| map.height_at(corner.x, corner.y));
        let bottom_y = grounds.into_iter().fold(vehicle.position.y, f32::min) + CLEARANCE_M;
        let top_y = grounds.into_iter().fold(vehicle.position.y, f32::max) + self.headroom_m();
        let half_y = (top_y - bottom_y) / 2.0;
        Solid::new(hull.center.with_y(bottom_y + half_y), hull.half.with_y(half_y), hull.yaw_degrees)
    }

    /// Returns where the feet of a seat's rider are, if there is such a seat.
    pub fn seat(&self, map: &Geometry, vehicle: &VehicleMotion, seat: usize) -> Option<Vec3> {
        let own = Vec3::from(*self.seats.get(seat)?);
        let at = vehicle.place(own.xz());
        Some(Vec3::new(at.x, map.height_at(at.x, at.y) + own.y, at.y))
    }

    /// Returns the motion of a body once it has been put in its seat.
    pub fn carry(&self, map: &Geometry, vehicle: &VehicleMotion, seat: usize, rider: &Motion) -> Motion {
        let position = self.seat(map, vehicle, seat).unwrap_or(vehicle.position);
        Motion {
            velocity: vehicle.heading() * vehicle.m_per_s,
            stance: Stance::Crouched,
            aim: Aim::Hip,
            grounded: true,
            breath: rider.breath,
            ..Motion::at(position)
        }
    }
}
