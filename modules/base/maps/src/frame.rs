//! Local coordinates, in which a house is described wherever it stands.

use lambeer_motion::{Vec2, Vec3};

/// A place on the ground and a way to face. In its own coordinates, -Z is ahead and +X to the right.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) origin: Vec3,
    pub(crate) yaw_degrees: f32,
}

impl Frame {
    /// Returns the frame at `local`, turned further to the left.
    pub(crate) fn child(self, local: Vec3, turn_degrees: f32) -> Self {
        let ahead = heading(self.yaw_degrees);
        let offset = ahead.perp() * local.x - ahead * local.z;
        Self {
            origin: self.origin + Vec3::new(offset.x, local.y, offset.y),
            yaw_degrees: (self.yaw_degrees + turn_degrees) % 360.0,
        }
    }
}

/// Returns the direction on the ground plan that a yaw faces.
pub(crate) fn heading(yaw_degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(yaw_degrees.to_radians());
    Vec2::new(-sin, -cos)
}
