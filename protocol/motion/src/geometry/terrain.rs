//! The height field and its triangles.

use glam::Vec2;

use super::Geometry;

/// Bounds the search of a map whose cells are tiny.
const MAX_CELLS_SEARCHED: f32 = 48.0;

/// A square of evenly spaced heights, centred on the origin.
///
/// Each cell is two triangles, split along the diagonal from its (-X, -Z) corner to its (+X, +Z) one.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField {
    /// The distance from the first sample of a row to the last.
    pub size_m: f32,
    /// How many samples a row has, and how many rows there are.
    pub side: usize,
    /// The height of a sample of 0.
    pub lowest_m: f32,
    /// The height that each unit of a sample adds.
    pub step_m: f32,
    /// Rows from -Z to +Z, each from -X to +X.
    pub samples: Vec<u16>,
}

/// The terrain at one place.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub(crate) y: f32,
    /// Points uphill, and is as long as the rise over the run.
    pub(crate) gradient: Vec2,
}

impl HeightField {
    /// The most samples a side may have.
    pub const MAX_SIDE: usize = 4097;
    /// No map may have a shorter side than this.
    pub const MIN_SIZE_M: f32 = 8.0;
    /// The largest map. Farther out, an `f32` is too coarse for one tick of crawling.
    pub const MAX_SIZE_M: f32 = 16384.0;

    /// Returns level terrain at a height of zero.
    pub fn level(size_m: f32) -> Self {
        Self { size_m, side: 2, lowest_m: 0.0, step_m: 0.0, samples: vec![0; 4] }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let Self { size_m, side, lowest_m, step_m, ref samples } = *self;
        if !(Self::MIN_SIZE_M..=Self::MAX_SIZE_M).contains(&size_m) {
            return Err(format!("must be {} to {} m wide, not {size_m}", Self::MIN_SIZE_M, Self::MAX_SIZE_M));
        }
        if !(2..=Self::MAX_SIDE).contains(&side) {
            return Err(format!("must have 2 to {} samples a side, not {side}", Self::MAX_SIDE));
        }
        if samples.len() != side * side {
            return Err(format!("must have {side} by {side} samples, not {}", samples.len()));
        }
        let highest_m = lowest_m + step_m * f32::from(samples.iter().copied().max().unwrap_or(0));
        let limit_m = Geometry::MAX_HEIGHT_M;
        if !(-limit_m <= lowest_m && lowest_m <= highest_m && highest_m <= limit_m) {
            return Err(format!("must lie within {limit_m} m of zero, not from {lowest_m} to {highest_m}"));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn height_at(&self, x: f32, z: f32) -> f32 {
        self.ground(Vec2::new(x, z)).y
    }

    pub(super) fn slope_degrees_at(&self, x: f32, z: f32) -> f32 {
        libm::atanf(self.ground(Vec2::new(x, z)).gradient.length()).to_degrees()
    }

    /// Returns the lowest and the highest of the terrain on a line, unless that crosses too many cells to look at. Each
    /// height is first followed down a `slope` to `origin`.
    pub(super) fn range_along(&self, [from, to]: [Vec2; 2], origin: Vec2, slope: Vec2) -> Option<(f32, f32)> {
        let [start, end] = [from, to].map(|at| self.in_cells(at)).map(|at| [at.x, at.y, at.x - at.y]);
        let mut range = (f32::MAX, f32::MIN);
        let mut include = |share: f32| {
            let at = from.lerp(to, share);
            range = widened(range, self.ground(at).y - slope.dot(at - origin));
        };
        include(0.0);
        include(1.0);
        // It bends only where it crosses a column, a row or a diagonal.
        for (start, end) in start.into_iter().zip(end).filter(|(start, end)| start != end) {
            if (end - start).abs() > MAX_CELLS_SEARCHED {
                return None;
            }
            for line in start.min(end).ceil() as i32..=start.max(end).floor() as i32 {
                include((line as f32 - start) / (end - start));
            }
        }
        Some(range)
    }

    /// Works as [`HeightField::range_along`] does, for the octagon around a disc.
    pub(super) fn range_around(&self, center: Vec2, radius_m: f32, slope: Vec2) -> Option<(f32, f32)> {
        const HALF_SIDE: f32 = std::f32::consts::SQRT_2 - 1.0;
        let mut corner = Vec2::new(1.0, -HALF_SIDE) * radius_m;
        let mut range = (f32::MAX, f32::MIN);
        for _ in 0..8 {
            let next = corner.rotate(Vec2::splat(std::f32::consts::FRAC_1_SQRT_2));
            let (lowest_y, highest_y) = self.range_along([center + corner, center + next], center, slope)?;
            range = widened(widened(range, lowest_y), highest_y);
            corner = next;
        }
        let middle = self.in_cells(center);
        let radius = self.in_cells(center + corner).distance(middle);
        let lines = |at: f32| (at - radius).ceil() as usize..=((at + radius) as usize).min(self.side - 1);
        for row in lines(middle.y) {
            for column in lines(middle.x) {
                let offset = Vec2::new(column as f32, row as f32) - middle;
                if offset.length_squared() <= radius * radius {
                    let rise_m = slope.dot(offset) * self.size_m / self.cells();
                    let sample = self.samples[row * self.side + column];
                    range = widened(range, self.lowest_m + f32::from(sample) * self.step_m - rise_m);
                }
            }
        }
        Some(range)
    }

    /// Returns a place as a fractional column and row.
    fn in_cells(&self, at: Vec2) -> Vec2 {
        at * (self.cells() / self.size_m) + self.cells() / 2.0
    }

    /// Returns how many cells a row has.
    fn cells(&self) -> f32 {
        f32::from(self.side as u16 - 1)
    }

    /// Hiding calls this in tight loops, at places that follow no pattern, so it does not branch on the triangle.
    #[inline]
    pub(super) fn ground(&self, at: Vec2) -> Ground {
        let cells = self.cells();
        let cells_per_m = cells / self.size_m;
        let place = self.in_cells(at).max(Vec2::ZERO).min(Vec2::splat(cells));
        let cell = place.min(Vec2::splat(cells - 1.0)).as_ivec2();
        let within = place - cell.as_vec2();

        let start = cell.y as usize * self.side + cell.x as usize;
        let corner = |x: usize, z: usize| f32::from(self.samples[start + z * self.side + x]);
        let first = corner(0, 0);
        let last = corner(1, 1);
        let rise = std::hint::select_unpredictable(
            within.x >= within.y,
            Vec2::new(corner(1, 0) - first, last - corner(1, 0)),
            Vec2::new(last - corner(0, 1), corner(0, 1) - first),
        );
        Ground {
            y: self.lowest_m + (first + rise.dot(within)) * self.step_m,
            gradient: rise * (self.step_m * cells_per_m),
        }
    }
}

fn widened((low, high): (f32, f32), value: f32) -> (f32, f32) {
    (low.min(value), high.max(value))
}
