//! Whether a body or a thing can stay where it is, and the nearest place where it could be instead.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Cause;
use super::enclosure::Enclosures;
use crate::motion::{BODY_RADIUS_M, Motion, Solid, Tuning, Vec3Swizzles};
use crate::structures::{PieceId, StructureId};
use crate::{Map, Stance, Vec2, Vec3, World};

/// Whatever is this near a floor rests on it.
const RESTING_M: f32 = 0.05;

/// [`Geometry::floor_at`](crate::motion::Geometry::floor_at) starts looking this far above a point.
pub(super) const FLOOR_REACH_M: f32 = 0.5;

/// A body that was saved in mid-jump may be this far above its floor.
pub(super) const JUMP_M: f32 = 2.0;

/// Nothing is put on terrain that is steeper than this share of what a body would slide from.
const SAFE_SLOPE_SHARE: f32 = 0.8;

/// Nothing is put further under the sea than this.
const WADING_M: f32 = 1.0;

/// How far a good place is looked for.
pub(super) const SEARCH_M: f32 = 100.0;

/// Judges places on a map whose structures are where they will stay.
pub(super) struct Surveyor {
    map: Arc<Map>,
    /// The structures that have moved, and so may have come down on something.
    moved: BTreeSet<StructureId>,
    enclosures: Enclosures,
    max_slope_degrees: f32,
}

impl Surveyor {
    pub(super) fn new(world: &World, moved: BTreeSet<StructureId>) -> Self {
        let map = world.map().clone();
        // With no module to move bodies, nobody slides and no wall matters.
        let (climb_m, slope_degrees) = match world.hooks.shared::<Tuning>() {
            Some(tuning) => (tuning.vault_height_m.max(tuning.step_height_m), tuning.max_slope_degrees),
            None => (map.geometry.size_m(), 90.0),
        };
        let max_slope_degrees = SAFE_SLOPE_SHARE * slope_degrees;
        Self { enclosures: Enclosures::new(&map, climb_m), map, moved, max_slope_degrees }
    }

    /// Returns why a body that has this motion could not be at `feet`, if it could not.
    pub(super) fn misfit_of_body(&mut self, feet: Vec3, motion: &Motion) -> Option<Cause> {
        let geometry = &self.map.geometry;
        let is_jumping = !motion.grounded && motion.velocity != Vec3::ZERO;
        let is_supported = geometry.carries(feet, motion.stance)
            || feet.y - geometry.floor_at(feet) <= if is_jumping { JUMP_M } else { RESTING_M };
        // A trunk as wide as the body would also meet the walls that it only touches.
        let half =
            Vec3::new(BODY_RADIUS_M / 2.0, motion.stance.height_m() / 2.0 - RESTING_M, BODY_RADIUS_M / 2.0);
        let trunk = Solid::new(feet + Vec3::Y * (half.y + RESTING_M), half, 0.0);
        self.misfit(feet, &trunk, is_supported)
    }

    /// Returns why a thing could not be at `base`, if it could not. One that `may_cling` is held by any piece beside it.
    pub(super) fn misfit_of_thing(&mut self, base: Vec3, may_cling: bool) -> Option<Cause> {
        let geometry = &self.map.geometry;
        // A corpse lies where its body stood, which may have been on the very edge of a ledge.
        let mut around = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter();
        let is_supported = around.any(|side| {
            let below = base + side * BODY_RADIUS_M + Vec3::Y * (RESTING_M - FLOOR_REACH_M);
            (base.y - geometry.floor_at(below)).abs() <= RESTING_M
        });
        let clings =
            || geometry.built.overlapping(&Solid::new(base, Vec3::splat(0.15), 0.0)).next().is_some();
        let core = Solid::new(base + Vec3::Y * 2.0 * RESTING_M, Vec3::splat(0.01), 0.0);
        self.misfit(base, &core, is_supported || (may_cling && clings()))
    }

    fn misfit(&mut self, base: Vec3, bulk: &Solid, is_supported: bool) -> Option<Cause> {
        let geometry = &self.map.geometry;
        let mut pieces = geometry.built.overlapping(bulk).filter_map(|id| PieceId::try_from(id).ok());
        if base.xz().abs().max_element() > geometry.size_m() / 2.0 {
            Some(Cause::OffTheMap)
        } else if base.y < geometry.height_at(base.x, base.z) - RESTING_M {
            Some(Cause::Buried)
        } else if geometry.overlaps_map_solid(bulk) || pieces.any(|id| self.moved.contains(&id.structure)) {
            Some(Cause::InASolid)
        } else if !is_supported {
            Some(Cause::Floating)
        } else {
            self.enclosures.close_in(base).then_some(Cause::WalledIn)
        }
    }

    /// Returns the nearest place at ground level where a body can stand and walk away. If there is none, it returns
    /// the nearest spawn, and says so.
    ///
    /// It never picks a higher floor: that could be a roof with no way up, or the inside of somebody's base.
    pub(super) fn footing_near(&mut self, at: Vec3) -> (Vec3, Option<&'static str>) {
        let Map { geometry, sea_level_m, spawns, .. } = &*self.map;
        let edge_m = geometry.size_m() / 2.0 - 2.0 * BODY_RADIUS_M;
        let start = at.xz().clamp(Vec2::splat(-edge_m), Vec2::splat(edge_m));
        let good = outward_from(start, SEARCH_M).find_map(|Vec2 { x, y: z }| {
            let terrain = Vec3::new(x, geometry.height_at(x, z), z);
            let feet = terrain.with_y(geometry.floor_at(terrain));
            let is_good = x.abs().max(z.abs()) <= edge_m
                && (feet.y > terrain.y || geometry.slope_degrees_at(x, z) <= self.max_slope_degrees)
                && sea_level_m.is_none_or(|sea_m| feet.y >= sea_m - WADING_M)
                && geometry.fits(feet, Stance::Standing)
                && geometry.built.at(feet - Vec3::Y * RESTING_M / 2.0).is_none()
                && !self.enclosures.close_in(feet);
            is_good.then_some(feet)
        });
        let nearest_spawn = || {
            let spawn =
                spawns.iter().min_by(|a, b| a.xz().distance(start).total_cmp(&b.xz().distance(start)));
            (
                *spawn.expect("a map has a spawn point"),
                Some("there is no room within 100 m, so it went to a spawn"),
            )
        };
        good.map_or_else(nearest_spawn, |feet| (feet, None))
    }
}

/// Returns `center`, and then places in rings around it. The rings get sparser, so even a whole map has few.
pub(super) fn outward_from(center: Vec2, radius_m: f32) -> impl Iterator<Item = Vec2> {
    /// The cosine and the sine of a 32nd of a turn.
    const TURN: Vec2 = Vec2::new(0.980_785_3, 0.195_090_32);
    let radii = std::iter::successors(Some(0.5_f32), |last| Some(last + (last * 0.15).max(0.5)));
    let rings = radii.take_while(move |ring_m| *ring_m <= radius_m).flat_map(|ring_m| {
        std::iter::successors(Some(Vec2::X * ring_m), |last| Some(last.rotate(TURN))).take(32)
    });
    [Vec2::ZERO].into_iter().chain(rings).map(move |offset| center + offset)
}

impl World {
    /// Returns a place that a module has stored, or else the nearest one where a body can stand, if the ground there
    /// has [changed](super::GroundChanged). It is too slow for a tick.
    #[doc(hidden)]
    pub fn back_on_the_ground(&self, place: Vec3) -> Vec3 {
        let mut surveyor = Surveyor::new(self, BTreeSet::new());
        surveyor.misfit_of_thing(place, false).map_or(place, |_| surveyor.footing_near(place).0)
    }
}
