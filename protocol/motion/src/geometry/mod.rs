//! The shape of a map: terrain with boxes on it, and what has been built there.

mod built;
mod codec;
mod fence;
mod grid;
mod occluder;
mod patch;
mod ray;
mod screen;
mod solid;
mod space;
mod terrain;
mod walk;

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use self::built::{Built, BuiltId};
use self::grid::Grid;
pub use self::occluder::Occluder;
pub use self::patch::Patch;
pub(crate) use self::solid::Collider;
pub use self::solid::Solid;
pub use self::space::Space;
pub(crate) use self::terrain::Ground;
pub use self::terrain::HeightField;
pub use self::walk::Walker;
use crate::{BODY_RADIUS_M, Stance};

/// How far a body may overlap a surface and still only touch it. Covers rounding on the largest map.
pub(crate) const SKIN_M: f32 = 0.005;
/// How far above a point [`Geometry::floor_at`] starts looking.
const FLOOR_REACH_M: f32 = 0.5;

/// Why geometry was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// The height field is not usable.
    #[error("the terrain {0}")]
    Terrain(String),
    /// One solid is not usable.
    #[error("solid {index}: {problem}")]
    Solid {
        /// Its place in the list, from 0.
        index: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The solids would take too much memory or time.
    #[error("the solids are too many, too large or too crowded: {0}")]
    Crowded(String),
    /// The bytes did not come from [`Geometry::encode`].
    #[error("the encoded map is damaged: {0}")]
    Damaged(&'static str),
}

/// Everything on a map that stops a body or a bullet.
#[derive(Clone, PartialEq)]
pub struct Geometry {
    // The parts that never change are shared, so that a copy costs only what has been built.
    terrain: Arc<HeightField>,
    solids: Arc<[Solid]>,
    grid: Arc<Grid>,
    /// What players have built. Every query of the geometry meets it too.
    #[doc(hidden)]
    pub built: Built,
}

impl Geometry {
    /// The most solids a map may have.
    pub const MAX_SOLIDS: usize = 200_000;
    /// How far above or below zero terrain and solids may reach.
    pub const MAX_HEIGHT_M: f32 = 8000.0;

    /// Checks the parts and indexes the solids.
    pub fn new(terrain: HeightField, solids: Vec<Solid>) -> Result<Self, GeometryError> {
        terrain.validate().map_err(GeometryError::Terrain)?;
        if solids.len() > Self::MAX_SOLIDS {
            return Err(GeometryError::Crowded(format!("a map may have {}", Self::MAX_SOLIDS)));
        }
        for (index, solid) in solids.iter().enumerate() {
            solid.validate(terrain.size_m).map_err(|problem| GeometryError::Solid { index, problem })?;
        }
        let grid = Grid::new(terrain.size_m, &solids).map_err(GeometryError::Crowded)?;
        Ok(Self {
            terrain: terrain.into(),
            solids: solids.into(),
            grid: grid.into(),
            built: Built::default(),
        })
    }

    /// Returns the length of a side. The map is centred on the origin.
    pub fn size_m(&self) -> f32 {
        self.terrain.size_m
    }

    /// Returns the terrain's samples.
    pub fn terrain(&self) -> &HeightField {
        &self.terrain
    }

    /// Returns the map's own boxes, without those that players have built.
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Returns whether `point` is within the edges, and not absurdly far under the terrain or up in the sky.
    pub fn contains(&self, point: Vec3) -> bool {
        const DEPTH_M: f32 = 100.0;
        const SKY_M: f32 = 100.0;
        point.xz().abs().cmple(Vec2::splat(self.size_m() / 2.0)).all()
            && (self.terrain.lowest_m - DEPTH_M..=Self::MAX_HEIGHT_M + SKY_M).contains(&point.y)
    }

    /// Returns the terrain's height. Beyond an edge, it is the edge's.
    pub fn height_at(&self, x: f32, z: f32) -> f32 {
        self.terrain.height_at(x, z)
    }

    /// Returns how steep the terrain is.
    pub fn slope_degrees_at(&self, x: f32, z: f32) -> f32 {
        self.terrain.slope_degrees_at(x, z)
    }

    /// Returns the highest surface no more than half a metre above `point`, or else the terrain.
    pub fn floor_at(&self, point: Vec3) -> f32 {
        self.top_below(point.xz(), 0.0, point.y + FLOOR_REACH_M).max(self.height_at(point.x, point.z))
    }

    /// Returns whether a solid is above `point`.
    pub fn roofed(&self, point: Vec3) -> bool {
        self.near(point.xz()).any(|solid| solid.bottom_y > point.y && solid.is_within(point.xz(), 0.0))
    }

    /// Returns whether a body with its feet at `feet` is on the map, above the terrain and clear of solids.
    pub fn fits(&self, feet: Vec3, stance: Stance) -> bool {
        self.contains(feet)
            && feet.y >= self.height_at(feet.x, feet.z) - SKIN_M
            && self.overlapping(feet, stance).next().is_none()
    }

    /// Returns whether a body that stands at `feet` has room there, and something under it.
    #[doc(hidden)]
    pub fn carries(&self, feet: Vec3, stance: Stance) -> bool {
        let floor_y = self.height_at(feet.x, feet.z).max(self.platform(feet.xz(), feet.y));
        self.fits(feet, stance) && feet.y - floor_y <= SKIN_M
    }

    /// Returns whether a box overlaps one of the map's own.
    #[doc(hidden)]
    pub fn overlaps_map_solid(&self, solid: &Solid) -> bool {
        let collider = Collider::new(solid);
        let (low, high) = collider.reach();
        self.grid.numbers_between(low, high).any(|number| self.grid.collider(number).overlaps(&collider))
    }

    pub(crate) fn ground(&self, at: Vec2) -> Ground {
        self.terrain.ground(at)
    }

    /// Returns the nearest place where a whole body is within the edges.
    pub(crate) fn keep_inside(&self, at: Vec2) -> Vec2 {
        let edge = Vec2::splat(self.size_m() / 2.0 - BODY_RADIUS_M);
        at.max(-edge).min(edge)
    }

    /// Returns every solid that a body at `at` might touch, at any height.
    pub(crate) fn near(&self, at: Vec2) -> impl Iterator<Item = &Collider> {
        self.grid.near(at).chain(self.built.near(at).map(|(_, solid)| solid))
    }

    /// Returns the solids that may be in a rectangle, each with whether it was built. One may come several times.
    fn between(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = (&Collider, bool)> {
        let of_map = self.grid.numbers_between(low, high).map(|number| (self.grid.collider(number), false));
        of_map.chain(self.built.between(low, high).map(|(_, solid)| (solid, true)))
    }

    /// Returns the solids that a body is inside.
    pub(crate) fn overlapping(&self, feet: Vec3, stance: Stance) -> impl Iterator<Item = &Collider> {
        self.near(feet.xz()).filter(move |solid| solid.overlaps_body(feet, stance))
    }

    /// Returns the highest top of a solid within `radius_m` and not above `limit_y`, or minus infinity.
    pub(crate) fn top_below(&self, at: Vec2, radius_m: f32, limit_y: f32) -> f32 {
        self.near(at)
            .filter(|solid| solid.top_y <= limit_y && solid.is_within(at, radius_m))
            .fold(f32::NEG_INFINITY, |highest, solid| highest.max(solid.top_y))
    }

    /// Returns the highest solid that would carry a body and is not above `limit_y`, or minus infinity.
    pub(crate) fn platform(&self, at: Vec2, limit_y: f32) -> f32 {
        self.top_below(at, BODY_RADIUS_M - SKIN_M, limit_y + SKIN_M)
    }

    /// Returns the lowest underside over a body's head, or infinity.
    pub(crate) fn ceiling(&self, at: Vec2, head_y: f32) -> f32 {
        self.near(at)
            .filter(|solid| solid.bottom_y >= head_y - SKIN_M && solid.is_within(at, BODY_RADIUS_M - SKIN_M))
            .fold(f32::INFINITY, |lowest, solid| lowest.min(solid.bottom_y))
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry")
            .field("size_m", &self.size_m())
            .field("side", &self.terrain.side)
            .field("solids", &self.solids.len())
            .finish_non_exhaustive()
    }
}
