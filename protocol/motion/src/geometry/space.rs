//! Where a body can get to in a moment.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Geometry;
use crate::{BODY_RADIUS_M, Motion, Tuning};

/// Ground further away than this is not looked at. A body that can get that far can be anywhere.
const MAX_RUN_M: f32 = 16.0;

/// An upright cylinder that holds everywhere that a body, or a camera, can be for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Space {
    /// Where the body is now, on the ground plan.
    pub center: Vec2,
    /// How far the cylinder reaches from there.
    pub radius_m: f32,
    /// The height of its bottom.
    pub bottom_y: f32,
    /// The height of its top.
    pub top_y: f32,
    /// How far from `center` the body ends. Walls do not stop the legs of one that lies down.
    pub tail: Vec2,
    /// How far the body reaches on each side of the line from `center` to its tail.
    pub girth_m: f32,
}

impl Space {
    /// Widens and raises the space of a body's feet, to hold what is so far from those and between two heights above them.
    pub fn holding(self, radius_m: f32, low_m: f32, high_m: f32) -> Self {
        Self {
            radius_m: self.radius_m + radius_m,
            bottom_y: self.bottom_y + low_m,
            top_y: self.top_y + high_m,
            ..self
        }
    }

    pub(super) fn at_height(&self, y: f32) -> Vec3 {
        Vec3::new(self.center.x, y, self.center.y)
    }
}

#[doc(hidden)]
impl Geometry {
    /// Returns everywhere that a body's feet can be within `seconds`, if it covers at most `run_m` of ground. It may
    /// turn, jump, vault, climb and fall.
    pub fn space_of_feet(&self, tuning: &Tuning, motion: &Motion, run_m: f32, seconds: f32) -> Space {
        let feet = motion.position;
        let center = feet.xz();
        let anywhere = (f32::MIN, f32::MAX);
        let ground = if run_m <= MAX_RUN_M { self.terrain.range_around(center, run_m) } else { None };
        let (bottom_y, top_y) = ground.map_or(anywhere, |(lowest_y, highest_y)| {
            let gravity = tuning.gravity_m_per_s2;
            let rise_m = |m_per_s: f32| {
                let rising_s = seconds.min(m_per_s.max(0.0) / gravity);
                m_per_s * rising_s - gravity * rising_s * rising_s / 2.0
            };
            let peak_y = motion.vault.map_or(feet.y + rise_m(motion.velocity.y), |vault| vault.target.y);
            let (floor_y, ledge_y) = self.highest_footing(tuning, center, run_m, peak_y.max(highest_y));
            let steepest = libm::tanf(tuning.max_slope_degrees.to_radians());
            let fall_m = (gravity * seconds / 2.0 - motion.velocity.y.min(0.0)) * seconds;
            let bottom_y = lowest_y.max(feet.y - run_m * steepest - tuning.step_height_m - fall_m);
            (bottom_y, ledge_y.max(floor_y + rise_m(tuning.jump_m_per_s)))
        });
        Space { center, radius_m: run_m, bottom_y, top_y, tail: Vec2::ZERO, girth_m: BODY_RADIUS_M }
    }

    /// Returns the highest floor that steps lead up to from `floor_y`, and the highest ledge that a vault then reaches.
    fn highest_footing(&self, tuning: &Tuning, at: Vec2, run_m: f32, floor_y: f32) -> (f32, f32) {
        /// A vault begins up to this far from its ledge.
        const LEDGE_M: f32 = 0.9;
        let reach_m = run_m + LEDGE_M;
        let near = self.between(at - reach_m, at + reach_m).map(|(solid, _)| solid);
        let mut tops: Vec<_> = near
            .filter(|solid| solid.top_y > floor_y && solid.is_within(at, reach_m))
            .map(|it| it.top_y)
            .collect();
        tops.sort_unstable_by(f32::total_cmp);
        let climb = |from_y: f32, top_y: &f32, most_m: f32| *top_y <= from_y + most_m + super::SKIN_M;
        let floor_y = tops
            .iter()
            .fold(floor_y, |y, top_y| if climb(y, top_y, tuning.step_height_m) { *top_y } else { y });
        let ledge = tops.iter().rfind(|top_y| climb(floor_y, top_y, tuning.vault_height_m));
        (floor_y, ledge.copied().unwrap_or(floor_y))
    }
}
