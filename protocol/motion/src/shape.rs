//! The hitboxes of a species.

use glam::Vec3;

use crate::BodyPart;
use crate::hitboxes::Hitbox;

/// The capsules that make up a creature, as it stands at the origin and faces −Z.
///
/// They are held inline, so that [`Hitboxes`](crate::Hitboxes) can be copied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    hitboxes: [Hitbox; Self::MAX_HITBOXES],
    count: usize,
    extent_m: f32,
}

impl Shape {
    /// The most capsules that a shape has.
    pub const MAX_HITBOXES: usize = 10;

    /// Makes a shape out of each capsule's part, two ends and radius. Any beyond the limit are left out.
    pub fn new(capsules: impl IntoIterator<Item = (BodyPart, [f32; 3], [f32; 3], f32)>) -> Self {
        let unused = (BodyPart::Torso, [0.0; 3], [0.0; 3], 0.0);
        let mut shape = Self { hitboxes: [unused; Self::MAX_HITBOXES], count: 0, extent_m: 0.0 };
        for (place, capsule) in shape.hitboxes.iter_mut().zip(capsules) {
            let (_, from, to, radius_m) = capsule;
            *place = capsule;
            shape.count += 1;
            shape.extent_m =
                shape.extent_m.max(Vec3::from(from).length().max(Vec3::from(to).length()) + radius_m);
        }
        shape
    }

    /// Returns how far its furthest point is from its feet.
    #[doc(hidden)]
    pub fn extent_m(&self) -> f32 {
        self.extent_m
    }

    /// Returns the radius and the height of the upright cylinder around it.
    #[doc(hidden)]
    pub fn cylinder_m(&self) -> (f32, f32) {
        let ends =
            self.hitboxes().iter().flat_map(|&(_, from, to, radius_m)| [(from, radius_m), (to, radius_m)]);
        ends.fold((0.0, 0.0), |(widest_m, highest_m), ([x, y, z], radius_m)| {
            (libm::hypotf(x, z).max(widest_m - radius_m) + radius_m, (y + radius_m).max(highest_m))
        })
    }

    pub(crate) fn hitboxes(&self) -> &[Hitbox] {
        &self.hitboxes[..self.count]
    }
}
