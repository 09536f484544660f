//! The solids that come and go during play. They are no part of a map's hash.
//!
//! They are kept in chunks that copies share until one of them changes. So a copy is cheap, and the server keeps the
//! geometry of recent frames to judge shots by.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::ray::crossings;
use super::{Collider, HeightField, Solid};

const CELL_M: f32 = 4.0;
/// A chunk has this many cells a side.
const CHUNK_CELLS: i32 = 8;

/// Names what a built solid is part of. Several solids may share one, as those of a stair do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuiltId(pub u64);

/// The built solids of a [`Geometry`](super::Geometry).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Built {
    chunks: HashMap<IVec2, Arc<Chunk>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Chunk {
    solids: Vec<(BuiltId, Collider)>,
    /// The places in `solids` that no cell uses.
    vacant: Vec<u32>,
    /// Each cell lists the solids that a body in it could touch. They are in the order of their ids, so that a client
    /// pushes a body out of a corner exactly as the server does, in whatever order it heard of the walls.
    cells: [Vec<u32>; (CHUNK_CELLS * CHUNK_CELLS) as usize],
}

impl Default for Chunk {
    fn default() -> Self {
        Self { solids: Vec::new(), vacant: Vec::new(), cells: std::array::from_fn(|_| Vec::new()) }
    }
}

impl Built {
    /// Adds a solid.
    pub fn insert(&mut self, id: BuiltId, solid: &Solid) {
        let collider = Collider::new(solid);
        let cells = Cells::reached_by(&collider);
        for key in cells.chunks() {
            let chunk = Arc::make_mut(self.chunks.entry(key).or_default());
            let place = chunk.vacant.pop().unwrap_or(chunk.solids.len() as u32);
            match chunk.solids.get_mut(place as usize) {
                Some(vacant) => *vacant = (id, collider),
                None => chunk.solids.push((id, collider)),
            }
            for cell in cells.in_chunk(key) {
                let cell = &mut chunk.cells[cell];
                cell.insert(cell.partition_point(|other| chunk.solids[*other as usize].0 <= id), place);
            }
        }
    }

    /// Removes a solid that was added.
    pub fn remove(&mut self, id: BuiltId, solid: &Solid) {
        let collider = Collider::new(solid);
        let cells = Cells::reached_by(&collider);
        for key in cells.chunks() {
            let Some(chunk) = self.chunks.get_mut(&key).map(Arc::make_mut) else { continue };
            let mut listed = cells.in_chunk(key).flat_map(|cell| &chunk.cells[cell]).copied();
            let found = listed.find(|place| chunk.solids[*place as usize] == (id, collider));
            drop(listed);
            let Some(place) = found else { continue };
            cells.in_chunk(key).for_each(|cell| chunk.cells[cell].retain(|other| *other != place));
            chunk.vacant.push(place);
            if chunk.vacant.len() == chunk.solids.len() {
                self.chunks.remove(&key);
            }
        }
    }

    /// Returns whether any solid is within `radius_m` of a place along both axes, give or take a few metres.
    pub fn is_near(&self, at: Vec2, radius_m: f32) -> bool {
        !self.chunks.is_empty() && self.between(at - radius_m, at + radius_m).next().is_some()
    }

    /// Returns what the solids that overlap `solid` are part of. One may come several times.
    pub fn overlapping(&self, solid: &Solid) -> impl Iterator<Item = BuiltId> + use<'_> {
        let collider = Collider::new(solid);
        let (low, high) = collider.reach();
        self.between(low, high).filter(move |(_, other)| other.overlaps(&collider)).map(|(id, _)| *id)
    }

    /// Returns how many solids a query at this place goes through, which is what it costs.
    pub fn count_near(&self, at: Vec2) -> usize {
        self.near(at).size_hint().0
    }

    /// Returns what a point is inside.
    pub fn at(&self, point: Vec3) -> Option<BuiltId> {
        self.near(point.xz()).find(|(_, solid)| solid.contains(point)).map(|(id, _)| *id)
    }

    /// Returns every solid that a body at `at` might touch, at any height.
    #[inline]
    pub(super) fn near(&self, at: Vec2) -> impl Iterator<Item = &(BuiltId, Collider)> {
        self.in_cell(if self.chunks.is_empty() { IVec2::ZERO } else { cell_of(at) })
    }

    /// Returns the solids that may be in a rectangle. One may come several times.
    pub(super) fn between(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = &(BuiltId, Collider)> {
        square(cell_of(low), cell_of(high)).flat_map(|cell| self.in_cell(cell))
    }

    /// Returns the first solid along a ray, and how far away it is.
    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3, max_m: f32) -> Option<(BuiltId, f32)> {
        if self.chunks.is_empty() {
            return None;
        }
        self.along(origin, direction, max_m).find_map(|hits| hits.min_by(|a, b| a.1.total_cmp(&b.1)))
    }

    /// Returns the solids that a ray may meet, nearest first. One may come several times.
    pub(super) fn near_line(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_m: f32,
    ) -> impl Iterator<Item = &Collider> {
        let cells = (!self.chunks.is_empty()).then(|| cells_along(origin, direction, max_m));
        cells.into_iter().flatten().flat_map(|(cell, _)| self.in_cell(cell)).map(|(_, solid)| solid)
    }

    /// Returns, for each cell along a ray in turn, the solids that it has met by the time it leaves that cell.
    pub(super) fn along(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_m: f32,
    ) -> impl Iterator<Item = impl Iterator<Item = (BuiltId, f32)>> {
        cells_along(origin, direction, max_m).map(move |(cell, exit_m)| {
            self.in_cell(cell)
                .filter_map(move |(id, solid)| Some((*id, solid.cast_ray(origin, direction, exit_m)?)))
        })
    }

    #[inline]
    fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = &(BuiltId, Collider)> {
        let (solids, places) = match self.chunks.get(&chunk_of(cell)) {
            Some(chunk) => (&chunk.solids[..], &chunk.cells[index_of(cell)][..]),
            None => (&[][..], &[][..]),
        };
        places.iter().map(move |place| &solids[*place as usize])
    }
}

/// A rectangle of cells, by two of its corners.
#[derive(Clone, Copy)]
struct Cells(IVec2, IVec2);

impl Cells {
    fn reached_by(collider: &Collider) -> Self {
        let (low, high) = collider.reach();
        Self(cell_of(low), cell_of(high))
    }

    fn chunks(self) -> impl Iterator<Item = IVec2> {
        square(chunk_of(self.0), chunk_of(self.1))
    }

    /// Returns those that are in one chunk, by their index there.
    fn in_chunk(self, chunk: IVec2) -> impl Iterator<Item = usize> {
        let first = chunk * CHUNK_CELLS;
        square(self.0.max(first), self.1.min(first + CHUNK_CELLS - 1)).map(index_of)
    }
}

/// Returns each cell along a ray, with how far along it the ray leaves that cell.
fn cells_along(origin: Vec3, direction: Vec3, max_m: f32) -> impl Iterator<Item = (IVec2, f32)> {
    const SIDE: i32 = (HeightField::MAX_SIZE_M / CELL_M) as i32;
    crossings(HeightField::MAX_SIZE_M, SIDE as usize, origin.xz(), direction.xz(), max_m)
        .map(|cell| (IVec2::new(cell.column as i32, cell.row as i32) - SIDE / 2, cell.exit_m))
}

fn square(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

fn cell_of(at: Vec2) -> IVec2 {
    (at / CELL_M).floor().as_ivec2()
}

fn chunk_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(CHUNK_CELLS))
}

fn index_of(cell: IVec2) -> usize {
    (cell.y.rem_euclid(CHUNK_CELLS) * CHUNK_CELLS + cell.x.rem_euclid(CHUNK_CELLS)) as usize
}
