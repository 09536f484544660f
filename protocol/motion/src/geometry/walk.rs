//! Whether a straight line can be walked, for finding paths. It is stricter than the movement step.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Geometry, SKIN_M, Solid};
use crate::{BODY_RADIUS_M, Stance, Tuning};

/// The share of the steepest possible slope that a path may use.
const SLOPE_MARGIN: f32 = 0.9;

/// Slopes are felt this far to each side, since a body strays from a line that runs along the edge of a
/// cliff's triangle. It is askew, so that it crosses every sort of edge.
const FEELER_M: Vec2 = Vec2::new(0.15, 0.05);

/// What a standing body can walk over without a jump, a slide or a fall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    kerb_m: f32,
    max_grade: f32,
}

impl Walker {
    /// A line is checked at points this far apart, which no wall fits between.
    pub const STRIDE_M: f32 = 0.25;

    /// Makes a body that moves by these rules.
    pub fn new(tuning: &Tuning) -> Self {
        Self {
            kerb_m: tuning.step_height_m,
            max_grade: libm::tanf(tuning.max_slope_degrees.to_radians()) * SLOPE_MARGIN,
        }
    }

    /// Returns the height of the tallest step that it takes in its stride.
    pub fn kerb_m(&self) -> f32 {
        self.kerb_m
    }

    /// Returns whether the difference in height between two places is small enough for a slope or a stair between them.
    pub fn could_join(&self, a: Vec3, b: Vec3) -> bool {
        (a.y - b.y).abs() <= 2.0 * self.kerb_m + a.xz().distance(b.xz()) * self.max_grade.max(1.0)
    }

    /// Returns the places, one on each floor, where a body can stand at `at`. The lowest comes first.
    pub fn floors(&self, map: &Geometry, at: Vec2) -> Vec<Vec3> {
        self.floors_between(map, at, f32::NEG_INFINITY, f32::INFINITY)
    }

    /// Works as [`Walker::floors`] does, for the floors between two heights.
    pub fn floors_between(&self, map: &Geometry, at: Vec2, low_y: f32, high_y: f32) -> Vec<Vec3> {
        let tops = map.near(at).filter(|solid| solid.is_within(at, BODY_RADIUS_M - SKIN_M));
        let mut heights: Vec<_> = tops.map(|solid| solid.top_y).chain([map.ground(at).y]).collect();
        heights.retain(|y| (low_y - 2.0 * self.kerb_m..=high_y).contains(y));
        heights.sort_by(f32::total_cmp);
        heights.dedup();
        let mut floors: Vec<_> = heights.into_iter().filter_map(|y| self.stand(map, at, y)).collect();
        floors.retain(|feet| (low_y..=high_y).contains(&feet.y));
        floors.dedup();
        floors
    }

    /// Returns the solids that may come within `radius_m` of a place along both axes: the map's, in its order, and
    /// then the built ones.
    pub fn solids_around(&self, map: &Geometry, at: Vec2, radius_m: f32) -> Vec<Solid> {
        let mut numbers: Vec<_> = map.grid.numbers_between(at - radius_m, at + radius_m).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut built: Vec<_> = map.built.between(at - radius_m, at + radius_m).collect();
        built.sort_by_key(|(id, _)| *id);
        let of_each = built.chunk_by(|a, b| a.0 == b.0);
        let distinct = of_each
            .flat_map(|all| (0..all.len()).filter(|at| !all[..*at].contains(&all[*at])).map(|at| all[at]));
        numbers
            .into_iter()
            .map(|number| map.solids[number])
            .chain(distinct.map(|(_, it)| it.to_solid()))
            .collect()
    }

    /// Returns where the feet would be at `at`, coming from a floor at `from_y`, if a body can stand there.
    pub fn stand(&self, map: &Geometry, at: Vec2, from_y: f32) -> Option<Vec3> {
        let ground = map.ground(at);
        let platform_y = map.platform(at, from_y + self.kerb_m);
        let is_cliff =
            |side: Vec2| map.ground(at + side).gradient.length_squared() > self.max_grade * self.max_grade;
        let is_steep = ground.y > platform_y
            && [FEELER_M, -FEELER_M, FEELER_M.perp(), -FEELER_M.perp()].into_iter().any(is_cliff);
        let feet = Vec3::new(at.x, ground.y.max(platform_y), at.y);
        let is_level = (feet.y - from_y).abs() <= self.kerb_m + Self::STRIDE_M * self.max_grade;
        // A body is carried until it is nearly off a ledge, but between two checks it would then fall at a corner.
        let is_firm = || {
            let firm_y =
                map.top_below(at, BODY_RADIUS_M - Self::STRIDE_M / 2.0 - 4.0 * SKIN_M, feet.y + SKIN_M);
            feet.y - firm_y.max(ground.y) <= self.kerb_m + SKIN_M
        };
        let is_clear =
            || map.keep_inside(at) == at && map.overlapping(feet, Stance::Standing).next().is_none();
        (is_level && !is_steep && (feet.y == ground.y || is_firm()) && is_clear()).then_some(feet)
    }

    /// Returns where the feet end up after walking straight from `from` to `to`, if nothing is in the way.
    pub fn walk(&self, map: &Geometry, from: Vec3, to: Vec2) -> Option<Vec3> {
        self.walk_until_blocked(map, from, to).ok()
    }

    /// Works as [`Walker::walk`] does. If something is in the way, the error is the last place before it.
    pub fn walk_until_blocked(&self, map: &Geometry, from: Vec3, to: Vec2) -> Result<Vec3, Vec3> {
        let strides = (from.xz().distance(to) / Self::STRIDE_M).ceil().max(1.0);
        let stand = |stride: f32, feet: Vec3| self.stand(map, from.xz().lerp(to, stride / strides), feet.y);
        (1..=strides as u32).try_fold(from, |feet, stride| {
            // A line that comes at a stair from the side may graze the second step before it has mounted the first.
            let is_sure = |next: &Vec3| {
                next.y <= feet.y
                    || next.y == map.ground(next.xz()).y
                    || [0.75, 0.5, 0.25]
                        .into_iter()
                        .try_fold(feet, |feet, back| stand(stride as f32 - back, feet))
                        .is_some()
            };
            stand(stride as f32, feet).filter(is_sure).ok_or(feet)
        })
    }
}
