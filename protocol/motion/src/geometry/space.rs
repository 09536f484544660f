//! Where a body can get to in a moment.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Geometry, SKIN_M};
use crate::{BODY_RADIUS_M, Motion, Tuning};

/// Ground further away than this is not looked at. A body that can get that far can be anywhere.
const MAX_RUN_M: f32 = 16.0;

/// A vault begins up to this far from its ledge.
const LEDGE_M: f32 = 0.9;

/// An upright cylinder that holds everywhere that a body, or a camera, can be for a while. Its top slopes as the ground
/// does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Space {
    pub(super) center: Vec2,
    /// How far the feet can get from there, and how far the cylinder reaches.
    run_m: f32,
    pub(super) radius_m: f32,
    pub(super) bottom_y: f32,
    /// Its top while the body follows the terrain: the height of that over `center`, and its gradient.
    on_ground_y: f32,
    slope: Vec2,
    /// Whether the body may leave the ground, and so not follow it downhill.
    may_jump: bool,
    /// Its top while the body is on a solid, or in the air already.
    aloft_y: f32,
    /// How far from `center` the body now ends, and how far it reaches on each side of the line to there.
    pub(super) tail: Vec2,
    pub(super) girth_m: f32,
}

impl Space {
    /// Makes the space of feet that stay at one height.
    pub fn level(feet: Vec3, run_m: f32) -> Self {
        let at_height = Self { bottom_y: feet.y, on_ground_y: feet.y, aloft_y: feet.y, ..Self::default() };
        Self { center: feet.xz(), run_m, radius_m: run_m, girth_m: BODY_RADIUS_M, ..at_height }
    }

    /// Widens and raises the space of a body's feet, to hold what is so far from those and between two heights above them.
    pub fn holding(self, radius_m: f32, low_m: f32, high_m: f32) -> Self {
        Self {
            radius_m: self.radius_m + radius_m,
            bottom_y: self.bottom_y + low_m,
            on_ground_y: self.on_ground_y + high_m,
            aloft_y: self.aloft_y + high_m,
            ..self
        }
    }

    /// Says how far the body reaches through a wall that it stands at: to its `tail`, and `girth_m` around the line to that.
    pub fn reaching(self, tail: Vec2, girth_m: f32) -> Self {
        Self { tail, girth_m, ..self }
    }

    /// Returns where the body was when this was made, on the ground plan.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// Returns how high, over its centre, a plane with this gradient must be to pass over all of it.
    pub(super) fn top_under(&self, gradient: Vec2) -> f32 {
        let grade = gradient.length();
        let gain = self.slope.distance(gradient).max(if self.may_jump { grade } else { 0.0 });
        (self.on_ground_y + (gain - grade) * self.run_m).max(self.aloft_y) + grade * self.radius_m
    }

    /// Returns the height of its top over its centre.
    pub(super) fn top_y(&self) -> f32 {
        self.on_ground_y.max(self.aloft_y)
    }

    pub(super) fn at_height(&self, y: f32) -> Vec3 {
        Vec3::new(self.center.x, y, self.center.y)
    }
}

#[doc(hidden)]
impl Geometry {
    /// Returns everywhere that a body's feet can be if it covers at most `run_m` of ground. Given any `seconds`, it may
    /// also jump, vault and fall for that long.
    pub fn space_of_feet(&self, tuning: &Tuning, motion: &Motion, run_m: f32, seconds: f32) -> Space {
        let feet = motion.position;
        let level = Space::level(feet, run_m);
        let anywhere = Space { bottom_y: -Self::MAX_HEIGHT_M, aloft_y: 2.0 * Self::MAX_HEIGHT_M, ..level };
        let rise = |way: Vec2| {
            let [ahead, behind] = [way, -way].map(|way| self.ground(feet.xz() + way * run_m).y);
            (ahead - behind) / (2.0 * run_m)
        };
        let slope = Vec2::new(rise(Vec2::X), rise(Vec2::Y));
        let ground = (run_m <= MAX_RUN_M).then(|| self.terrain.range_around(feet.xz(), run_m, slope));
        let Some((lowest_y, highest_y)) = ground.flatten() else { return anywhere };
        let tilt_m = slope.length() * run_m;

        let gravity = tuning.gravity_m_per_s2;
        let rise_m = |m_per_s: f32| {
            let rising_s = seconds.min(m_per_s.max(0.0) / gravity);
            m_per_s * rising_s - gravity * rising_s * rising_s / 2.0
        };
        let jump_m = rise_m(tuning.jump_m_per_s);
        let steepest = libm::tanf(tuning.max_slope_degrees.to_radians());
        let fall_m = (gravity * seconds / 2.0 - motion.velocity.y.min(0.0)) * seconds;
        let bottom_y = (lowest_y - tilt_m).max(feet.y - run_m * steepest - tuning.step_height_m - fall_m);

        let peak_y = motion.vault.map_or(feet.y + rise_m(motion.velocity.y), |vault| vault.target.y);
        let may_jump = seconds > 0.0;
        let (floor_y, ledge_y) =
            self.highest_footing(tuning, &level, peak_y.max(highest_y + tilt_m), may_jump);
        let aloft_y = ledge_y.max(floor_y + jump_m).max(if motion.grounded { f32::MIN } else { peak_y });
        Space { bottom_y, on_ground_y: highest_y + jump_m, slope, may_jump, aloft_y, ..level }
    }

    /// Returns the highest solid that steps lead up to from `from_y`, and the highest ledge that a vault then reaches.
    fn highest_footing(&self, tuning: &Tuning, feet: &Space, from_y: f32, may_vault: bool) -> (f32, f32) {
        let at = feet.center;
        let reach_m = feet.run_m + if may_vault { LEDGE_M } else { BODY_RADIUS_M };
        let near = self.between(at - reach_m, at + reach_m).map(|(solid, _)| solid);
        let mut tops: Vec<_> = near.filter(|solid| solid.is_within(at, reach_m)).map(|it| it.top_y).collect();
        tops.sort_unstable_by(f32::total_cmp);
        let climbs = |floor_y: f32, top_y: f32, most_m: f32| top_y <= floor_y.max(from_y) + most_m + SKIN_M;
        let step = |floor_y, top_y: &f32| {
            if climbs(floor_y, *top_y, tuning.step_height_m) { *top_y } else { floor_y }
        };
        let floor_y = tops.iter().fold(f32::MIN, step);
        let ledge = tops.iter().rfind(|top_y| may_vault && climbs(floor_y, **top_y, tuning.vault_height_m));
        (floor_y, ledge.copied().unwrap_or(floor_y))
    }
}
