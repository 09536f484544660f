//! How near a place is to a line of fire.

use crate::Vec3;

/// A straight line between two points.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    from: Vec3,
    direction: Vec3,
    length_m: f32,
    /// A level unit vector across it, or zero if it is upright.
    across: Vec3,
}

impl Segment {
    pub(crate) fn new(from: Vec3, to: Vec3) -> Self {
        let (direction, length_m) = (to - from).normalize_and_length();
        Self { from, direction, length_m, across: direction.cross(Vec3::Y).normalize_or_zero() }
    }

    pub(crate) fn distance_m(&self, point: Vec3) -> f32 {
        let offset = point - self.from;
        offset.distance(self.direction * offset.dot(self.direction).min(self.length_m).max(0.0))
    }

    /// Returns whether a body may have come within `radius_m` while it moved between two places.
    #[inline]
    pub(super) fn may_pass(&self, [from, to]: [Vec3; 2], radius_m: f32) -> bool {
        // Nearly every body is far to one side, which shows without a square root.
        (from - self.from).dot(self.across).abs() <= radius_m + (to - from).abs().element_sum()
            && self.distance_m(from) <= radius_m + from.distance(to)
    }
}
