//! The shape of a body. Every player has the same one, and a creature has its species'.

use glam::Vec3;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Capsule;
use serde::{Deserialize, Serialize};

use crate::{Shape, Stance};

/// The part of a body that was hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyPart {
    /// This is the smallest part, at the top.
    Head,
    /// This is the trunk, from the hips to the neck.
    Torso,
    /// An arm or a leg.
    Limb,
}

/// A capsule: its part, its two ends and its radius, for a body at the origin that faces −Z.
pub(crate) type Hitbox = (BodyPart, [f32; 3], [f32; 3], f32);

const STANDING: [Hitbox; 6] = [
    (BodyPart::Head, [0.0, 1.62, 0.0], [0.0, 1.68, 0.0], 0.12),
    (BodyPart::Torso, [0.0, 1.0, 0.0], [0.0, 1.32, 0.0], 0.2),
    (BodyPart::Limb, [-0.25, 0.9, 0.0], [-0.25, 1.38, 0.0], 0.06),
    (BodyPart::Limb, [0.25, 0.9, 0.0], [0.25, 1.38, 0.0], 0.06),
    (BodyPart::Limb, [-0.09, 0.1, 0.0], [-0.09, 0.8, 0.0], 0.1),
    (BodyPart::Limb, [0.09, 0.1, 0.0], [0.09, 0.8, 0.0], 0.1),
];

const CROUCHED: [Hitbox; 6] = [
    (BodyPart::Head, [0.0, 1.02, 0.0], [0.0, 1.08, 0.0], 0.12),
    (BodyPart::Torso, [0.0, 0.5, 0.1], [0.0, 0.72, 0.0], 0.2),
    (BodyPart::Limb, [-0.25, 0.45, -0.15], [-0.25, 0.8, 0.0], 0.06),
    (BodyPart::Limb, [0.25, 0.45, -0.15], [0.25, 0.8, 0.0], 0.06),
    (BodyPart::Limb, [-0.09, 0.1, 0.1], [-0.11, 0.32, -0.2], 0.1),
    (BodyPart::Limb, [0.09, 0.1, 0.1], [0.11, 0.32, -0.2], 0.1),
];

const PRONE: [Hitbox; 6] = [
    (BodyPart::Head, [0.0, 0.32, 0.0], [0.0, 0.38, 0.0], 0.12),
    (BodyPart::Torso, [0.0, 0.2, 0.28], [0.0, 0.2, 0.62], 0.2),
    (BodyPart::Limb, [-0.25, 0.1, -0.15], [-0.25, 0.2, 0.25], 0.06),
    (BodyPart::Limb, [0.25, 0.1, -0.15], [0.25, 0.2, 0.25], 0.06),
    (BodyPart::Limb, [-0.09, 0.1, 0.85], [-0.12, 0.1, 1.5], 0.1),
    (BodyPart::Limb, [0.09, 0.1, 0.85], [0.12, 0.1, 1.5], 0.1),
];

/// A body as something to hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hitboxes {
    /// Where the body's feet are.
    pub position: Vec3,
    /// Which way it faces.
    pub yaw_degrees: f32,
    /// Whether it stands, crouches or lies prone.
    pub stance: Stance,
    /// A creature's shape, which is the same in any stance.
    shape: Option<Shape>,
}

/// Where a ray met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How far along the ray.
    pub distance_m: f32,
    /// The part of the body that was met.
    pub part: BodyPart,
    /// The middle of that hitbox.
    pub center: Vec3,
    /// The number of that hitbox in the body's [`Shape`].
    pub hitbox: usize,
}

impl Hitboxes {
    /// No part of a player is further than this from its feet.
    pub const EXTENT_M: f32 = 1.9;

    /// A prone player's legs end this far behind where they are.
    #[doc(hidden)]
    pub const PRONE_LENGTH_M: f32 = 1.62;

    /// Makes a body with its feet at `position`.
    pub fn new(position: Vec3, yaw_degrees: f32, stance: Stance) -> Self {
        Self { position, yaw_degrees, stance, shape: None }
    }

    /// Gives the body a creature's shape.
    pub fn shaped(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Returns the middle of the head or torso, or of a limb. For a creature without that part, any other stands in.
    pub fn center(&self, part: BodyPart) -> Vec3 {
        let mut parts = self.capsules().iter().map(|hitbox| hitbox.0);
        // A shape lists its main hitboxes before its details, such as a weak point.
        let found = if self.shape.is_some() {
            parts.position(|it| it == part)
        } else {
            parts.rposition(|it| it == part)
        };
        self.center_of(found.unwrap_or(0))
    }

    /// Returns the middle of a hitbox by its number, or the feet if there is no such hitbox.
    pub fn center_of(&self, hitbox: usize) -> Vec3 {
        let middle = self.capsules().get(hitbox).map(|&(_, a, b, _)| Vec3::from(a).midpoint(b.into()));
        self.position + self.turned(middle.unwrap_or_default(), 1.0)
    }

    /// Returns the first part that a ball of `radius_m` meets, going from `origin` along a unit `direction`.
    pub fn cast(&self, origin: Vec3, direction: Vec3, max_m: f32, radius_m: f32) -> Option<Contact> {
        let offset = self.position - origin;
        let extent_m = self.shape.as_ref().map_or(Self::EXTENT_M, Shape::extent_m) + radius_m;
        let nearest_m = offset.dot(direction).clamp(0.0, max_m.max(0.0));
        if offset.distance_squared(direction * nearest_m) > extent_m * extent_m {
            return None;
        }
        // Starting near the body keeps the arithmetic exact at any range.
        let skipped_m = (nearest_m - extent_m).max(0.0);
        let ray = Ray::new(self.turned(direction * skipped_m - offset, -1.0), self.turned(direction, -1.0));
        let contacts =
            self.capsules().iter().enumerate().filter_map(|(hitbox, &(part, a, b, own_radius_m))| {
                let capsule = Capsule::new(a.into(), b.into(), own_radius_m + radius_m);
                let distance_m = skipped_m + capsule.cast_local_ray(&ray, max_m - skipped_m, true)?;
                Some(Contact { distance_m, part, center: self.center_of(hitbox), hitbox })
            });
        contacts.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    fn capsules(&self) -> &[Hitbox] {
        match (&self.shape, self.stance) {
            (Some(shape), _) => shape.hitboxes(),
            (None, Stance::Standing) => &STANDING,
            (None, Stance::Crouched) => &CROUCHED,
            (None, Stance::Prone) => &PRONE,
        }
    }

    /// Turns a vector by the body's yaw, or with a `sign` of −1 back again.
    fn turned(&self, vector: Vec3, sign: f32) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.yaw_degrees.to_radians() * sign);
        Vec3::new(vector.x * cos + vector.z * sin, vector.y, vector.z * cos - vector.x * sin)
    }
}
