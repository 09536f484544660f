//! Proving that nothing in one [`Space`] can see anything in another.
//!
//! Every line between two spaces lies in the shaft that joins them, and so does every way that their bodies can move. If
//! an upright plane cuts that shaft between the two bodies, and the cut is solid all over, then nobody gets past it and
//! no line does either. Rays could never show as much, since a gap may lie between any two of them.

use glam::{Vec2, Vec3Swizzles};

use super::patch::Patch;
use super::ray::crossings;
use super::{Collider, Geometry, SKIN_M, Space};

/// The terrain is searched for its best ridge at so many places, and no closer together than this.
const RIDGE_SAMPLES: f32 = 32.0;
const RIDGE_STEP_M: f32 = 3.0;

/// How much lower a ridge is likely to be, for each metre to one side.
const LIKELY_FALL: f32 = 0.1;

/// Walls are looked for along a line this far under the top of the shaft, which passes over crates and kerbs.
const WALL_LINE_M: f32 = 0.7;

/// Only so many of the solids on that line are tried.
const MAX_WALLS: usize = 4;

/// Only so many solids make up one screen, and it is no wider than this.
const MAX_SOLIDS: usize = 48;
const MAX_WIDTH_M: f32 = 48.0;

/// A screen is first tried this much wider on each side than it has to be, so that it lasts while the bodies move.
const SPARE_M: f32 = 2.0;

/// Part of an upright plane that is all ground or solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    plane: Plane,
    patch: Patch,
    /// Whether the plane runs through a solid, and not just through a hill.
    is_wall: bool,
    /// Whether it needs something that players have built.
    is_built: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Plane {
    origin: Vec2,
    /// A level unit vector in it.
    along: Vec2,
}

impl Screen {
    /// Returns whether it hides two spaces from each other.
    pub fn parts(&self, a: &Space, b: &Space) -> bool {
        self.plane.cut(a, b).is_some_and(|cut| self.patch.contains(&cut))
    }

    /// Returns whether a change to what has been built, within `radius_m` of a place, may have opened it.
    pub fn depends_on(&self, at: Vec2, radius_m: f32) -> bool {
        let Plane { origin, along } = self.plane;
        let nearest_m = (at - origin).dot(along).max(self.patch.low.x).min(self.patch.high.x);
        self.is_built && at.distance(origin + along * nearest_m) <= radius_m
    }
}

impl Plane {
    /// Returns a rectangle around where it cuts the shaft between two spaces, if their bodies are on opposite sides.
    fn cut(&self, a: &Space, b: &Space) -> Option<Patch> {
        let across = self.along.perp() * self.along.perp().dot(b.center - a.center).signum();
        let [a_m, b_m] = [a, b].map(|space| (space.center - self.origin).dot(across));
        let is_parted =
            a_m + a.tail.dot(across).max(0.0) <= -a.girth_m && b_m + b.tail.dot(across).min(0.0) >= b.girth_m;
        if !is_parted {
            return None;
        }
        // The shaft is a row of cylinders from `a` to `b`. These are the shares of the way at which they touch the plane.
        let growth_m = b.radius_m - a.radius_m;
        let first = if a_m + a.radius_m >= 0.0 { 0.0 } else { -(a_m + a.radius_m) / (b_m - a_m + growth_m) };
        let last = if b_m <= b.radius_m { 1.0 } else { (a.radius_m - a_m) / (b_m - a_m - growth_m) };
        let middle_m = |share: f32| (a.center.lerp(b.center, share) - self.origin).dot(self.along);
        let radius_m = |share: f32| a.radius_m + growth_m * share;
        let side_of = |share: f32| {
            let between = |a_y: f32, b_y: f32| a_y * (1.0 - share) + b_y * share;
            Patch {
                low: Vec2::new(middle_m(share) - radius_m(share), between(a.bottom_y, b.bottom_y)),
                high: Vec2::new(middle_m(share) + radius_m(share), between(a.top_y, b.top_y)),
            }
        };
        let mut cut = side_of(first).union(&side_of(last));

        // Where the plane is aslant, the width of the shaft is the closer bound.
        let crossing_m = middle_m(-a_m / (b_m - a_m));
        let half_width_m = radius_m(first).max(radius_m(last)) * a.center.distance(b.center) / (b_m - a_m);
        cut.low.x = cut.low.x.max(crossing_m - half_width_m);
        cut.high.x = cut.high.x.min(crossing_m + half_width_m);
        Some(cut)
    }
}

#[doc(hidden)]
impl Geometry {
    /// Looks for a screen that [parts](Screen::parts) two spaces. Finding none does not mean that they are in sight.
    pub fn find_screen(&self, a: &Space, b: &Space) -> Option<Screen> {
        if a.top_y.max(b.top_y) > Self::MAX_HEIGHT_M {
            return None;
        }
        let ridge = self.best_ridge(a, b).and_then(|plane| self.screen_on(plane, false, a, b));
        ridge.or_else(|| self.find_wall(a, b))
    }

    /// Works as [`Geometry::find_screen`] does, but quickly, since it looks only beside a screen that used to do.
    pub fn shift_screen(&self, screen: &Screen, a: &Space, b: &Space) -> Option<Screen> {
        self.screen_on(screen.plane, screen.is_wall, a, b)
    }

    /// Returns the plane across the shaft where the terrain stands highest above it.
    fn best_ridge(&self, a: &Space, b: &Space) -> Option<Plane> {
        let (direction, length_m) = (b.center - a.center).normalize_and_length();
        let steps = (length_m / RIDGE_STEP_M).min(RIDGE_SAMPLES).floor();
        let mut best = (f32::MIN, None);
        for step in 1..steps as u32 {
            let share = step as f32 / steps;
            let at = a.center.lerp(b.center, share);
            let above_m = self.height_at(at.x, at.y) - (a.top_y + (b.top_y - a.top_y) * share);
            let likely_m = above_m - LIKELY_FALL * (b.radius_m - a.radius_m) * share;
            if above_m > 0.0 && likely_m > best.0 {
                best = (likely_m, Some(Plane { origin: at, along: direction.perp() }));
            }
        }
        best.1
    }

    fn find_wall(&self, a: &Space, b: &Space) -> Option<Screen> {
        let origin = a.at_height(a.top_y - WALL_LINE_M);
        let (direction, length_m) = (b.at_height(b.top_y - WALL_LINE_M) - origin).normalize_and_length();
        let of_map = crossings(self.size_m(), self.grid.side, origin.xz(), direction.xz(), length_m)
            .flat_map(|cell| self.grid.in_cell(cell.column, cell.row));
        let mut tried: [Option<&Collider>; MAX_WALLS] = [None; MAX_WALLS];
        for solid in of_map.chain(self.built.near_line(origin, direction, length_m)) {
            if solid.cast_ray(origin, direction, length_m).is_some() && !tried.contains(&Some(solid)) {
                *tried.iter_mut().find(|place| place.is_none())? = Some(solid);
                let (origin, along) = solid.widest_plane(direction.xz());
                if let Some(screen) = self.screen_on(Plane { origin, along }, true, a, b) {
                    return Some(screen);
                }
            }
        }
        None
    }

    fn screen_on(&self, plane: Plane, is_wall: bool, a: &Space, b: &Space) -> Option<Screen> {
        let cut = plane.cut(a, b).filter(|cut| cut.high.x - cut.low.x <= MAX_WIDTH_M)?;
        let spare = Vec2::new(SPARE_M, SPARE_M / 8.0);
        let ends = |patch: &Patch| [patch.low.x, patch.high.x].map(|at_m| plane.origin + plane.along * at_m);
        let generous = Patch { low: cut.low - spare, high: cut.high + spare };

        let mut solids = Vec::new();
        let mut is_built = false;
        if is_wall {
            let [from, to] = ends(&generous);
            for (solid, is_piece) in self.between(from.min(to), from.max(to)) {
                let slice = solid.slice(plane.origin, plane.along).filter(|slice| slice.overlaps(&generous));
                if let Some(slice) = slice.filter(|it| solids.len() < MAX_SOLIDS && !solids.contains(it)) {
                    solids.push(slice);
                    is_built |= is_piece;
                }
            }
        }
        let patch = [generous, cut].into_iter().find_map(|wanted| {
            let [from, to] = ends(&wanted);
            let (ground_y, _) = self.terrain.range_along(from, to)?;
            // A ray goes this far into the ground before it stops.
            let buried_y = ground_y - 2.0 * SKIN_M;
            if buried_y >= cut.high.y {
                return Some(Patch { low: wanted.low.with_y(f32::MIN), high: wanted.high.with_y(buried_y) });
            }
            let above_ground = Patch { low: wanted.low.with_y(wanted.low.y.max(ground_y)), ..wanted };
            above_ground.is_covered_by(&solids).then_some(wanted)
        })?;
        Some(Screen { plane, patch, is_wall, is_built })
    }
}
