//! The line under the crosshair, and recoil: what a client must draw exactly as the server judges it.

use glam::Vec3;

use crate::{Aim, Contact, Geometry, Hitboxes, Input, Motion, Solid};

/// The third-person camera's line passes this far to the side of the eye, and this far above it.
const SHOULDER_SIDE_M: f32 = 0.45;
const SHOULDER_UP_M: f32 = 0.3;

/// How far the camera keeps from a wall beside the body.
const CLEARANCE_M: f32 = 0.05;

/// A ray. As the crosshair's line it starts beside the body: the camera may be anywhere behind that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// The point at which the line starts.
    pub origin: Vec3,
    /// The direction of the line, as a unit vector.
    pub direction: Vec3,
}

/// Where a [`Sight`] ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sighting<T> {
    /// The line ends on this body.
    Body(T, Contact),
    /// On the ground or a wall, this far away.
    World(f32),
    /// The line meets nothing within its range.
    Nothing,
}

impl<T> Sighting<T> {
    /// Returns how far away it ends, if it does.
    pub fn distance_m(&self) -> Option<f32> {
        match self {
            Self::Body(_, contact) => Some(contact.distance_m),
            Self::World(distance_m) => Some(*distance_m),
            Self::Nothing => None,
        }
    }
}

impl Sight {
    /// How far to the side of the eye a camera can be, and how far above it.
    #[doc(hidden)]
    pub const SHOULDER_M: (f32, f32) = (SHOULDER_SIDE_M, SHOULDER_UP_M);

    /// Starts the line at the eye when aiming down the sights, and over a shoulder otherwise.
    pub fn new(geometry: &Geometry, motion: &Motion, look: &Input, left_shoulder: bool) -> Self {
        let eye = motion.eye();
        let direction = look.look_direction();
        if motion.aim == Aim::Ads {
            return Self { origin: eye, direction };
        }
        let side_m = if left_shoulder { -SHOULDER_SIDE_M } else { SHOULDER_SIDE_M };
        let (out, full_m) =
            (look.heading().cross(Vec3::Y) * side_m + Vec3::Y * SHOULDER_UP_M).normalize_and_length();
        let free_m = geometry
            .cast_ray(eye, out, full_m + CLEARANCE_M)
            .map_or(full_m, |wall_m| (wall_m - CLEARANCE_M).max(0.0));
        Self { origin: eye + out * free_m, direction }
    }

    /// Returns this line, turned left and up by so many degrees.
    pub fn deflected(self, [left_degrees, up_degrees]: [f32; 2]) -> Self {
        let left = Vec3::Y.cross(self.direction).normalize_or(Vec3::X);
        let [left_by, up_by] = [left_degrees, up_degrees].map(|degrees| libm::tanf(degrees.to_radians()));
        let turned = self.direction + left * left_by + self.direction.cross(left) * up_by;
        Self { direction: turned.normalize_or(self.direction), ..self }
    }

    /// Returns the point so far along it.
    pub fn at(&self, distance_m: f32) -> Vec3 {
        self.origin + self.direction * distance_m
    }

    /// Returns the first thing that a ball of `radius_m` meets among `bodies`, unless the world is in the way.
    pub fn trace<T>(
        &self,
        geometry: &Geometry,
        bodies: impl IntoIterator<Item = (T, Hitboxes)>,
        range_m: f32,
        radius_m: f32,
    ) -> Sighting<T> {
        let wall_m = geometry.cast_ray(self.origin, self.direction, range_m);
        let contacts = bodies.into_iter().filter_map(|(id, body)| {
            Some((id, body.cast(self.origin, self.direction, wall_m.unwrap_or(range_m), radius_m)?))
        });
        match contacts.min_by(|(_, a), (_, b)| a.distance_m.total_cmp(&b.distance_m)) {
            Some((id, contact)) => Sighting::Body(id, contact),
            None => wall_m.map_or(Sighting::Nothing, Sighting::World),
        }
    }

    /// Returns the first of some vehicles' hulls that the line meets within `max_m`, and how far away it is.
    ///
    /// A vehicle is no cover for a `target` that is in it. Bodies walk through a parked one, and could lie there unhurt.
    /// In return, it does not stop a line that starts in it.
    #[doc(hidden)]
    pub fn first_hull<T>(
        &self,
        hulls: impl IntoIterator<Item = (T, Solid)>,
        max_m: f32,
        target: Option<Vec3>,
    ) -> Option<(T, f32)> {
        let met =
            |(id, hull): (T, Solid)| Some((id, hull.shields(target, self.origin, self.direction, max_m)?));
        hulls.into_iter().filter_map(met).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns where the line ends once vehicles are allowed for, given where it [would](Sight::trace) without them.
    #[doc(hidden)]
    pub fn among_hulls<T, V>(
        &self,
        sighting: Sighting<T>,
        hulls: impl IntoIterator<Item = (V, Solid)>,
        range_m: f32,
    ) -> Sighting<T> {
        let target = if let Sighting::Body(_, contact) = &sighting { Some(contact.center) } else { None };
        let hull = self.first_hull(hulls, sighting.distance_m().unwrap_or(range_m), target);
        hull.map_or(sighting, |(_, distance_m)| Sighting::World(distance_m))
    }
}

/// How far one hand is into a burst of fire.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Burst {
    shots: usize,
    last_shot_s: f64,
}

impl Burst {
    /// Returns the recoil, in degrees left and up, of a shot at `now_s`. The first of a burst has none, each later one
    /// takes the next step of `pattern`, and a pause of `settle_s` starts a new burst.
    pub fn recoil(&self, pattern: &[[f32; 2]], settle_s: f32, now_s: f64) -> [f32; 2] {
        let step = self.shots_before(settle_s, now_s).min(pattern.len()).checked_sub(1);
        step.map_or([0.0; 2], |step| pattern[step])
    }

    /// Counts a shot.
    pub fn fire(&mut self, settle_s: f32, now_s: f64) {
        *self = Self { shots: self.shots_before(settle_s, now_s) + 1, last_shot_s: now_s };
    }

    fn shots_before(&self, settle_s: f32, now_s: f64) -> usize {
        if now_s - self.last_shot_s >= settle_s.into() { 0 } else { self.shots }
    }
}
