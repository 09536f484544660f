//! Finds the solids near a place.
//!
//! A solid is listed in every cell from which a body could touch it, so a query reads one cell.

use glam::Vec2;

use super::{Collider, Solid};

const CELL_M: f32 = 4.0;
/// Cells grow on maps that would need more.
const MAX_SIDE: usize = 1024;
/// Bounds the grid's memory.
const MAX_ENTRIES: usize = 8_000_000;
/// Bounds the work of one step.
const MAX_PER_CELL: u32 = 2048;

#[derive(Clone, PartialEq)]
pub(super) struct Grid {
    pub(super) side: usize,
    cells_per_m: f32,
    colliders: Vec<Collider>,
    /// Cell `n` owns `entries[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    /// Indices into `colliders`.
    entries: Vec<u32>,
}

impl Grid {
    pub(super) fn new(size_m: f32, solids: &[Solid]) -> Result<Self, String> {
        let side = if solids.is_empty() { 1 } else { ((size_m / CELL_M) as usize).clamp(1, MAX_SIDE) };
        let mut grid = Self {
            side,
            cells_per_m: side as f32 / size_m,
            colliders: solids.iter().map(Collider::new).collect(),
            starts: vec![0; side * side + 1],
            entries: Vec::new(),
        };

        // A counting sort: count each cell's entries, find where each cell ends, and fill backwards.
        let mut total = 0;
        for (collider, solid) in grid.colliders.iter().zip(solids) {
            for cell in grid.cells_of(collider) {
                grid.starts[cell] += 1;
                total += 1;
                if grid.starts[cell] > MAX_PER_CELL {
                    return Err(format!("more than {MAX_PER_CELL} are near {}", solid.center));
                }
            }
            if total > MAX_ENTRIES {
                return Err(format!("together they cover more than {MAX_ENTRIES} grid cells"));
            }
        }
        for cell in 1..grid.starts.len() {
            grid.starts[cell] += grid.starts[cell - 1];
        }
        grid.entries = vec![0; total];
        for (index, collider) in grid.colliders.iter().enumerate() {
            for cell in grid.cells_of(collider) {
                grid.starts[cell] -= 1;
                grid.entries[grid.starts[cell] as usize] = index as u32;
            }
        }
        Ok(grid)
    }

    pub(super) fn near(&self, at: Vec2) -> impl Iterator<Item = &Collider> {
        self.in_cell(self.line_of(at.x), self.line_of(at.y))
    }

    /// Returns the solids that may be near a place, each with its number.
    pub(super) fn numbered_near(&self, at: Vec2) -> impl Iterator<Item = (usize, &Collider)> {
        let cell = self.line_of(at.y) * self.side + self.line_of(at.x);
        let entries = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        entries.iter().map(|&index| (index as usize, &self.colliders[index as usize]))
    }

    /// Returns the numbers of the solids that may be in a rectangle. One may come several times.
    pub(super) fn numbers_between(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
        let [left, right] = [low.x, high.x].map(|x| self.line_of(x));
        let rows = (self.line_of(low.y)..=self.line_of(high.y)).map(|row| row * self.side);
        let spans =
            rows.map(move |row| self.starts[row + left] as usize..self.starts[row + right + 1] as usize);
        spans.flat_map(|span| &self.entries[span]).map(|&index| index as usize)
    }

    pub(super) fn collider(&self, number: usize) -> &Collider {
        &self.colliders[number]
    }

    pub(super) fn in_cell(&self, column: usize, row: usize) -> impl Iterator<Item = &Collider> {
        let cell = row * self.side + column;
        let entries = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        entries.iter().map(|&index| &self.colliders[index as usize])
    }

    fn cells_of(&self, collider: &Collider) -> impl Iterator<Item = usize> + use<> {
        let (low, high) = collider.reach();
        let side = self.side;
        let columns = self.line_of(low.x)..=self.line_of(high.x);
        (self.line_of(low.y)..=self.line_of(high.y))
            .flat_map(move |row| columns.clone().map(move |column| row * side + column))
    }

    /// Returns the column of an x, or the row of a z. Beyond an edge, it is the edge's.
    fn line_of(&self, coordinate_m: f32) -> usize {
        ((coordinate_m * self.cells_per_m + self.side as f32 / 2.0) as usize).min(self.side - 1)
    }
}
