//! An occluder that is one upright plane: a cut through a hill, or through a wall.
//!
//! The shaft between two spaces also holds every way that their bodies can move. So if the plane cuts the shaft between the
//! two bodies, and the cut is solid all over, nobody gets past it and no line does either. That holds even for a body
//! that stands right against it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3Swizzles};

use super::{Collider, Geometry, Patch, SKIN_M, Space};

/// Only so many solids make up one screen, and it is no wider than this.
const MAX_SOLIDS: usize = 48;
const MAX_WIDTH_M: f32 = 48.0;

/// Where it can, a screen is made this much wider and higher than it has to be, so that it lasts while the bodies move.
const SPARE_M: Vec2 = Vec2::new(2.0, 0.25);

/// Part of a plane that is all ground or solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Screen {
    pub(super) plane: Plane,
    patch: Patch,
    /// Whether it needs something that players have built.
    is_built: bool,
}

/// A point on it is so many metres along from its origin, and so high above a line that rises by `tilt` from a height of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plane {
    pub(super) origin: Vec2,
    /// A level unit vector in it.
    pub(super) along: Vec2,
    /// On a hillside both the ridge and the tops of the spaces slope, and level rectangles would waste much of the ridge.
    pub(super) tilt: f32,
    /// Whether it runs through a solid, and not just through a hill. Then it has no tilt.
    pub(super) is_wall: bool,
}

impl Screen {
    pub(super) fn parts(&self, a: &Space, b: &Space) -> bool {
        self.plane.cut(a, b).is_some_and(|cut| self.patch.contains(&cut))
    }

    pub(super) fn depends_on(&self, at: Vec2, radius_m: f32) -> bool {
        let Plane { origin, along, .. } = self.plane;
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
        let [first, last] = touching_shares([a_m, b_m], [a.radius_m, b.radius_m]);
        // A body at a wall has no slope to gain from, and would only lose by one.
        let is_at_wall = self.is_wall && (first == 0.0 || last == 1.0);
        let gradient = if is_at_wall { Vec2::ZERO } else { self.gradient_between(a, b, across) };
        let [a_top_y, b_top_y] =
            [a, b].map(|it| it.top_under(gradient) - gradient.dot(it.center - self.origin));
        let middle_m = |share: f32| (a.center.lerp(b.center, share) - self.origin).dot(self.along);
        let radius_m = |share: f32| a.radius_m + (b.radius_m - a.radius_m) * share;
        let side_of = |share: f32| {
            let between = |a_y: f32, b_y: f32| a_y * (1.0 - share) + b_y * share;
            let bottom_y = if self.is_wall { between(a.bottom_y, b.bottom_y) } else { f32::MIN };
            Patch {
                low: Vec2::new(middle_m(share) - radius_m(share), bottom_y),
                high: Vec2::new(middle_m(share) + radius_m(share), between(a_top_y, b_top_y)),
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

    /// Returns the slope that heights are measured against. On the plane it is the tilt, and across it, it rises as the shaft
    /// does. Any slope would be sound, and this one makes the top of the shaft level, which wastes least.
    fn gradient_between(&self, a: &Space, b: &Space, across: Vec2) -> Vec2 {
        let tilt = self.along * self.tilt;
        let way = b.center - a.center;
        tilt + across * (b.top_y() - a.top_y() - tilt.dot(way)) / way.dot(across)
    }

    fn ends(&self, patch: &Patch) -> [Vec2; 2] {
        [patch.low.x, patch.high.x].map(|at_m| self.origin + self.along * at_m)
    }
}

/// The shaft is a row of cylinders from one space to the other. Given how far each space is beyond a plane, this returns the
/// shares of the way at which the first and the last of them touch it.
fn touching_shares([a_m, b_m]: [f32; 2], [a_radius_m, b_radius_m]: [f32; 2]) -> [f32; 2] {
    let growth_m = b_radius_m - a_radius_m;
    let first = if a_m + a_radius_m >= 0.0 { 0.0 } else { -(a_m + a_radius_m) / (b_m - a_m + growth_m) };
    let last = if b_m <= b_radius_m { 1.0 } else { (a_radius_m - a_m) / (b_m - a_m - growth_m) };
    [first, last]
}

impl Geometry {
    pub(super) fn screen_on(&self, plane: Plane, a: &Space, b: &Space) -> Option<Screen> {
        let cut = plane.cut(a, b).filter(|cut| cut.high.x - cut.low.x <= MAX_WIDTH_M)?;
        let generous = Patch { low: cut.low - SPARE_M, high: cut.high + SPARE_M };
        let over = |wanted| self.screen_over(plane, wanted, cut.high.y);
        // A hill usually fills the generous patch, and most walls do not even fill the cut. Each tries the likely outcome first.
        match plane.is_wall {
            true => over(cut).map(|least| over(generous).unwrap_or(least)),
            false => over(generous).or_else(|| over(cut)),
        }
    }

    /// Returns a screen that is as wide as `wanted`. If it is all ground, it need only be as high as the cut, at `top_y`.
    fn screen_over(&self, plane: Plane, wanted: Patch, top_y: f32) -> Option<Screen> {
        let (ground_y, _) =
            self.terrain.range_along(plane.ends(&wanted), plane.origin, plane.along * plane.tilt)?;
        // A ray goes this far into the ground before it stops.
        let buried_y = ground_y - 2.0 * SKIN_M;
        if buried_y >= top_y {
            let patch = Patch { low: wanted.low.with_y(f32::MIN), high: wanted.high.with_y(buried_y) };
            return Some(Screen { plane, patch, is_built: false });
        }
        if !plane.is_wall {
            return None;
        }
        let above_ground = Patch { low: wanted.low.with_y(wanted.low.y.max(ground_y + SKIN_M)), ..wanted };
        let mut slices = ArrayVec::<_, MAX_SOLIDS>::new();
        let mut is_built = false;
        let mut add = |solid: &Collider, is_piece: bool| {
            let slice = solid.slice(plane.origin, plane.along).filter(|slice| slice.overlaps(&above_ground));
            if let Some(slice) = slice.filter(|it| slices.len() < MAX_SOLIDS && !slices.contains(it)) {
                slices.push(slice);
                is_built |= is_piece;
            }
        };
        let [from, to] = plane.ends(&wanted);
        // In a tall base, most solids are on other storeys, and that is the quickest thing to tell.
        let is_level = |solid: &&Collider| solid.top_y > above_ground.low.y && solid.bottom_y < wanted.high.y;
        let of_map = self.grid.numbers_between(from.min(to), from.max(to)).map(|it| self.grid.collider(it));
        of_map.filter(is_level).for_each(|solid| add(solid, false));
        let [start, along] = [from, plane.along].map(|it| it.extend(0.0).xzy());
        let pieces = self.built.near_line(start, along, wanted.high.x - wanted.low.x);
        pieces.filter(is_level).for_each(|solid| add(solid, true));
        above_ground.is_covered_by(&slices).then_some(Screen { plane, patch: wanted, is_built })
    }
}
