//! Rays against the terrain and the solids.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{BuiltId, Geometry, SKIN_M};

/// Longer than any line within a map.
const MAX_RANGE_M: f32 = 50_000.0;

impl Geometry {
    /// Returns how far along a ray the first surface is, if within `max_m`. From inside something, it is 0.
    pub fn cast_ray(&self, origin: Vec3, unit_direction: Vec3, max_m: f32) -> Option<f32> {
        self.first_surface(origin, unit_direction, max_m).map(|(_, distance_m)| distance_m)
    }

    /// Works as [`Geometry::cast_ray`] does, and also says what the surface is part of, if it was built.
    #[doc(hidden)]
    pub fn first_surface(
        &self,
        origin: Vec3,
        unit_direction: Vec3,
        max_m: f32,
    ) -> Option<(Option<BuiltId>, f32)> {
        if !(origin.is_finite() && unit_direction.is_finite() && max_m >= 0.0) {
            return None;
        }
        let max_m = max_m.min(MAX_RANGE_M);
        let map_m = self.cast_at_map(origin, unit_direction, max_m);
        let built = self.built.cast_ray(origin, unit_direction, map_m.unwrap_or(max_m));
        built.map(|(id, distance_m)| (Some(id), distance_m)).or(map_m.map(|distance_m| (None, distance_m)))
    }

    /// Returns the number of the map's solid that a point is on or in, such as the end of a ray. There is none on bare
    /// terrain, or on what players have built.
    pub fn solid_at(&self, point: Vec3) -> Option<usize> {
        const TOUCHING_M: f32 = 0.01;
        let mut near = self.grid.numbered_near(point.xz());
        let found = near.find(|(_, solid)| {
            (solid.bottom_y - TOUCHING_M..=solid.top_y + TOUCHING_M).contains(&point.y)
                && solid.is_within(point.xz(), TOUCHING_M)
        });
        found.map(|(number, _)| number)
    }

    /// Returns whether nothing lies between two points. Either may rest on a surface.
    pub fn in_sight(&self, a: Vec3, b: Vec3) -> bool {
        const MARGIN_M: f32 = 0.02;
        let (direction, distance_m) = (b - a).normalize_and_length();
        (b - a).is_finite()
            && self.cast_ray(a + direction * MARGIN_M, direction, distance_m - 2.0 * MARGIN_M).is_none()
    }

    /// Returns whether a point shows from `eye`. One inside something built, such as a door, shows if that does.
    #[doc(hidden)]
    pub fn shows(&self, eye: Vec3, point: Vec3) -> bool {
        let Some(around) = self.built.at(point) else { return self.in_sight(eye, point) };
        let (direction, distance_m) = (point - eye).normalize_and_length();
        self.first_surface(eye, direction, distance_m).is_none_or(|(first, _)| first == Some(around))
    }

    /// Returns all that has been built on the line between two points, nearest first, unless the map is in the way too.
    #[doc(hidden)]
    pub fn built_between(&self, a: Vec3, b: Vec3) -> Option<Vec<BuiltId>> {
        let (direction, distance_m) = (b - a).normalize_and_length();
        if self.cast_at_map(a, direction, distance_m).is_some() {
            return None;
        }
        let mut met: Vec<_> = self.built.along(a, direction, distance_m).flatten().collect();
        met.sort_by_key(|(id, distance_m)| (*id, distance_m.to_bits()));
        met.dedup_by_key(|(id, _)| *id);
        met.sort_by(|a, b| a.1.total_cmp(&b.1));
        Some(met.into_iter().map(|(id, _)| id).collect())
    }

    fn cast_at_map(&self, origin: Vec3, direction: Vec3, max_m: f32) -> Option<f32> {
        let solid_m = self.cast_at_solids(origin, direction, max_m);
        self.cast_at_terrain(origin, direction, solid_m.unwrap_or(max_m)).or(solid_m)
    }

    fn cast_at_solids(&self, origin: Vec3, direction: Vec3, max_m: f32) -> Option<f32> {
        crossings(self.size_m(), self.grid.side, origin.xz(), direction.xz(), max_m).find_map(|cell| {
            // A hit beyond this cell must wait: the next one may hold something nearer.
            self.grid
                .in_cell(cell.column, cell.row)
                .filter_map(|solid| solid.cast_ray(origin, direction, cell.exit_m))
                .reduce(f32::min)
        })
    }

    /// Over one triangle the ray's clearance is linear, so a change of sign finds the hit. Testing
    /// the triangles one by one would instead let rounding slip a ray between two of them.
    fn cast_at_terrain(&self, origin: Vec3, direction: Vec3, max_m: f32) -> Option<f32> {
        let cells = self.terrain.side - 1;
        let cell_m = self.size_m() / cells as f32;
        let clearance_m = |along_m: f32| {
            let point = origin + direction * along_m;
            point.y - self.height_at(point.x, point.z)
        };
        let mut previous = None;
        crossings(self.size_m(), cells, origin.xz(), direction.xz(), max_m).find_map(|cell| {
            let diagonal_offset_m = (cell.column as f32 - cell.row as f32) * cell_m;
            let diagonal_m = (diagonal_offset_m - (origin.x - origin.z)) / (direction.x - direction.z);
            let (mut from_m, mut above_m) =
                previous.unwrap_or_else(|| (cell.entry_m, clearance_m(cell.entry_m)));
            if above_m < -SKIN_M {
                return Some(from_m);
            }
            for to_m in [diagonal_m, cell.exit_m] {
                if to_m > from_m && to_m <= cell.exit_m {
                    let next_m = clearance_m(to_m);
                    if next_m < -SKIN_M {
                        return Some(from_m + (to_m - from_m) * (above_m / (above_m - next_m)).max(0.0));
                    }
                    from_m = to_m;
                    above_m = next_m;
                }
            }
            previous = Some((from_m, above_m));
            None
        })
    }
}

/// The stretch of a ray that is over one cell.
pub(super) struct Crossing {
    pub(super) column: usize,
    pub(super) row: usize,
    entry_m: f32,
    pub(super) exit_m: f32,
}

/// Returns the cells of a `side` by `side` grid over the map that a ray passes, nearest first.
pub(super) fn crossings(
    size_m: f32,
    side: usize,
    origin: Vec2,
    direction: Vec2,
    max_m: f32,
) -> impl Iterator<Item = Crossing> {
    let edge_m = size_m / 2.0;
    let cell_m = size_m / side as f32;
    let mut entry_m = 0.0_f32;
    let mut end_m = max_m;
    for axis in 0..2 {
        if direction[axis] != 0.0 {
            let [a, b] = [-edge_m, edge_m].map(|edge_m| (edge_m - origin[axis]) / direction[axis]);
            entry_m = entry_m.max(a.min(b));
            end_m = end_m.min(a.max(b));
        } else if origin[axis].abs() > edge_m {
            end_m = -1.0;
        }
    }
    let start = (origin + direction * entry_m + edge_m) / cell_m;
    let mut next = (entry_m <= end_m).then(|| start.to_array().map(|line| (line as usize).min(side - 1)));

    std::iter::from_fn(move || {
        let mut cell = next.take()?;
        let leaves_m = [0, 1].map(|axis| {
            let line = cell[axis] + usize::from(direction[axis] > 0.0);
            let distance_m = (line as f32 * cell_m - edge_m - origin[axis]) / direction[axis];
            if direction[axis] == 0.0 { f32::INFINITY } else { distance_m }
        });
        let axis = usize::from(leaves_m[1] < leaves_m[0]);
        let exit_m = leaves_m[axis].max(entry_m).min(end_m);
        let crossing = Crossing { column: cell[0], row: cell[1], entry_m, exit_m };

        cell[axis] = cell[axis].wrapping_add_signed(if direction[axis] > 0.0 { 1 } else { -1 });
        next = (exit_m < end_m && cell[axis] < side).then_some(cell);
        entry_m = exit_m;
        Some(crossing)
    })
}
