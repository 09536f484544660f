//! Proving that nothing in one [`Space`] can see anything in another.
//!
//! Every line between two spaces lies in the shaft that joins them. An occluder is something that stops all of those
//! lines. Rays could never show as much, since a gap may lie between any two of them.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3Swizzles};

use super::fence::Fence;
use super::ray::crossings;
use super::screen::{Plane, Screen};
use super::{Collider, Geometry, Space};

/// The terrain is searched for its best ridge at so many places, and no closer together than this.
const RIDGE_SAMPLES: f32 = 16.0;
const RIDGE_STEP_M: f32 = 3.0;

/// A sample that comes this near the top of the shaft is looked at more closely.
const NEAR_MISS_M: f32 = 0.8;

/// Walls are looked for along a line this far under the top of the shaft, which passes over crates and kerbs.
const WALL_LINE_M: f32 = 0.3;

/// Only so many of the solids on that line are tried.
const MAX_WALLS: usize = 4;

/// What hides two spaces from each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Occluder(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Screen(Screen),
    Fence(Fence),
}

impl Occluder {
    /// Returns whether it hides two spaces from each other. It is quick, and reads no geometry.
    pub fn parts(&self, a: &Space, b: &Space) -> bool {
        match &self.0 {
            Kind::Screen(screen) => screen.parts(a, b),
            Kind::Fence(fence) => fence.parts(a, b),
        }
    }

    /// Returns whether a change to what has been built, within `radius_m` of a place, may have opened it.
    pub fn depends_on(&self, at: Vec2, radius_m: f32) -> bool {
        match &self.0 {
            Kind::Screen(screen) => screen.depends_on(at, radius_m),
            Kind::Fence(fence) => fence.depends_on(at, radius_m),
        }
    }
}

#[doc(hidden)]
impl Geometry {
    /// Looks for what [parts](Occluder::parts) two spaces. Finding nothing does not mean that they are in sight.
    pub fn find_occluder(&self, a: &Space, b: &Space) -> Option<Occluder> {
        if a.top_y().max(b.top_y()) > Self::MAX_HEIGHT_M {
            return None;
        }
        let ridge = self.best_ridge(a, b).and_then(|plane| self.screen_on(plane, a, b));
        ridge.map(Kind::Screen).or_else(|| self.find_walls(a, b)).map(Occluder)
    }

    /// Works as [`Geometry::find_occluder`] does, but quickly, since it looks only beside one that used to do.
    pub fn shift_occluder(&self, last: &Occluder, a: &Space, b: &Space) -> Option<Occluder> {
        let Kind::Screen(screen) = &last.0 else { return None };
        Some(Occluder(Kind::Screen(self.screen_on(screen.plane, a, b)?)))
    }

    /// Returns the plane across the shaft where the terrain stands highest above it.
    fn best_ridge(&self, a: &Space, b: &Space) -> Option<Plane> {
        let (direction, length_m) = (b.center - a.center).normalize_and_length();
        let steps = (length_m / RIDGE_STEP_M).min(RIDGE_SAMPLES).floor();
        let gradient = direction * (b.top_y() - a.top_y()) / length_m;
        let [a_y, b_y] = [a, b].map(|space| space.top_under(gradient));
        let sample = |share: f32| {
            let at = a.center.lerp(b.center, share);
            (self.height_at(at.x, at.y) - (a_y + (b_y - a_y) * share), share)
        };
        let higher = |best: (f32, f32), other: (f32, f32)| if other.0 > best.0 { other } else { best };
        let mut best = (1..steps as u32).map(|step| sample(step as f32 / steps)).reduce(higher)?;
        // A sharp crest may lie between two samples.
        for step in [0.5 / steps, 0.25 / steps] {
            if best.0.abs() < NEAR_MISS_M {
                best = [best.1 - step, best.1 + step].map(sample).into_iter().fold(best, higher);
            }
        }
        let origin = (best.0 > 0.0).then(|| a.center.lerp(b.center, best.1))?;
        let along = direction.perp();
        let half_width_m = a.radius_m.midpoint(b.radius_m);
        let [left_y, right_y] =
            [-half_width_m, half_width_m].map(|at_m| self.ground(origin + along * at_m).y);
        Some(Plane { origin, along, tilt: (right_y - left_y) / (2.0 * half_width_m), is_wall: false })
    }

    fn find_walls(&self, a: &Space, b: &Space) -> Option<Kind> {
        let origin = a.at_height(a.top_y() - WALL_LINE_M);
        let (direction, length_m) = (b.at_height(b.top_y() - WALL_LINE_M) - origin).normalize_and_length();
        let of_map = crossings(self.size_m(), self.grid.side, origin.xz(), direction.xz(), length_m)
            .flat_map(|cell| self.grid.in_cell(cell.column, cell.row));
        let mut walls = ArrayVec::<(&Collider, Vec2), MAX_WALLS>::new();
        let end_y = origin.y + direction.y * length_m;
        let is_level =
            |solid: &&Collider| solid.top_y >= origin.y.min(end_y) && solid.bottom_y <= origin.y.max(end_y);
        for solid in of_map.chain(self.built.near_line(origin, direction, length_m)).filter(is_level) {
            let Some(distance_m) = solid.cast_ray(origin, direction, length_m) else { continue };
            if walls.iter().all(|(other, _)| *other != solid) {
                walls.push((solid, (origin + direction * distance_m).xz()));
            }
            if walls.len() == MAX_WALLS {
                break;
            }
        }
        if walls.is_empty() {
            return None;
        }
        let places: ArrayVec<_, MAX_WALLS> = walls.iter().map(|(_, at)| *at).collect();
        let screen = |(solid, _): &(&Collider, Vec2)| {
            let (origin, along) = solid.widest_plane(direction.xz());
            self.screen_on(Plane { origin, along, tilt: 0.0, is_wall: true }, a, b)
        };
        let fence = || self.fence_around(&places, a, b).map(Kind::Fence);
        let screen = || walls.iter().find_map(screen).map(Kind::Screen);
        // A house has windows, and so usually needs a fence. A base has long flat sides, and hundreds of solids to gather one from.
        match self.built.count_near(places[0]) {
            0 => fence().or_else(screen),
            _ => screen().or_else(fence),
        }
    }
}
