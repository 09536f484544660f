//! Rectangles on a plane, and whether some cover another.

use glam::Vec2;

/// A crack this narrow between two rectangles is only rounding.
const SEAM_M: f32 = 0.001;

/// A rectangle, by two of its corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    /// The corner with the lowest coordinates.
    pub low: Vec2,
    /// The opposite one.
    pub high: Vec2,
}

impl Patch {
    /// Returns whether every point of it is in one of `others`.
    pub fn is_covered_by(&self, others: &[Patch]) -> bool {
        // It is swept from left to right in strips, each as wide as one stack of the others stays the same.
        let mut left = self.low.x;
        loop {
            let mut right = f32::MAX;
            let mut reached = self.low.y;
            loop {
                let here = Vec2::new(left, reached) + SEAM_M;
                let at_here =
                    others.iter().filter(|it| it.low.cmple(here).all() && it.high.cmpgt(here).all());
                let Some(tallest) = at_here.max_by(|a, b| a.high.y.total_cmp(&b.high.y)) else {
                    return false;
                };
                reached = tallest.high.y;
                right = right.min(tallest.high.x);
                if reached + SEAM_M >= self.high.y {
                    break;
                }
            }
            if right + SEAM_M >= self.high.x {
                return true;
            }
            left = right;
        }
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.low.cmple(other.low).all() && self.high.cmpge(other.high).all()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.low.cmplt(other.high).all() && self.high.cmpgt(other.low).all()
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}
