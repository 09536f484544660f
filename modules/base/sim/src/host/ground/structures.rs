//! Moving the structures that new ground has buried, undermined or cut off. Each moves whole, and does not turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::footing::{JUMP_M, SEARCH_M, outward_from};
use super::{Cause, Move, Subject};
use crate::events::Access;
use crate::motion::{BODY_RADIUS_M, Built, Geometry, Solid, Vec3Swizzles};
use crate::structures::{Fit, Frame, PieceId, Reason, Spot, Structure, StructureId, Structures};
use crate::{Map, Vec2, Vec3, World};

/// The least that a foundation stands above the ground, so that rounding cannot put it under.
const CLEARANCE_M: f32 = 0.01;

/// A structure that moves sideways keeps each foundation this far from where players appear.
const SPAWN_CLEARANCE_M: f32 = 10.0;

/// The structures that have been moved, and where everything stood before.
pub(super) struct Resettled {
    pub(super) moves: Vec<Move>,
    offsets: BTreeMap<StructureId, Vec3>,
    structures_before: Structures,
    map_before: Arc<Map>,
}

impl Resettled {
    pub(super) fn structures(&self) -> BTreeSet<StructureId> {
        self.offsets.keys().copied().collect()
    }

    /// Returns where a place has gone, if it was on a structure that has moved, or within its outline.
    pub(super) fn carry(&self, at: Vec3) -> Option<Vec3> {
        let built = &self.map_before.geometry.built;
        let touching = |center: Vec3, half: Vec3| {
            let piece = built.overlapping(&Solid::new(center, half, 0.0)).next()?;
            Some(PieceId::try_from(piece).ok()?.structure)
        };
        let beneath =
            || touching(at - Vec3::Y * JUMP_M / 2.0, Vec3::new(BODY_RADIUS_M, JUMP_M / 2.0, BODY_RADIUS_M));
        let around = || {
            let is_above =
                |id| self.structures_before.get(id).is_some_and(|it| at.y > it.frame().origin.y - JUMP_M);
            self.structures_before.near(at.xz(), 0.0).map(|(id, _)| id).find(|id| is_above(*id))
        };
        let carrier = touching(at, Vec3::splat(0.15)).or_else(beneath).or_else(around)?;
        Some(at + *self.offsets.get(&carrier)?)
    }
}

/// Moves each structure that could not be built where it stands. `bare` is the new ground with nothing built on it.
pub(super) fn resettle(world: &mut World, bare: &Geometry) -> Resettled {
    let mut resettled = Resettled {
        moves: Vec::new(),
        offsets: BTreeMap::new(),
        structures_before: world.structures.clone(),
        map_before: world.map().clone(),
    };
    for (id, structure) in resettled.structures_before.all() {
        let from = structure.frame();
        let Err(reason) = Plan { world, id, structure }.check(bare, from) else { continue };
        let (to, flaw) = Plan { world, id, structure }.find_place();
        world.move_structure(id, to);
        let cause = match reason {
            "off_the_map" => Cause::OffTheMap,
            "in_water" => Cause::InTheSea,
            "in_ground" => Cause::Buried,
            "too_steep" => Cause::Floating,
            _ => Cause::InASolid,
        };
        let owner = world.title(id).map(|title| world.name_of(title.owner)).unwrap_or_default();
        let name = format!("structure {id} of {owner}");
        let (subject, from, to) = (Subject::Structure, from.origin, to.origin);
        resettled.moves.push(Move { subject, name, from, to, cause, flaw });
        resettled.offsets.insert(id, to - from);
    }
    resettled
}

/// A structure that is being tried in other places.
struct Plan<'a> {
    world: &'a World,
    id: StructureId,
    structure: &'a Structure,
}

impl Plan<'_> {
    /// Prefers to go straight up or down, then to the nearest fair ground, and then to anywhere that has room.
    fn find_place(&self) -> (Frame, Option<&'static str>) {
        let geometry = &self.world.map().geometry;
        let kinds = self.world.structures.kinds();
        let here = self.structure.frame().origin.xz();
        let start = self.inside_the_edges(geometry);
        let mut fair = outward_from(start, SEARCH_M).flat_map(|at| {
            // The ground may be so uneven that the usual lift would leave a foundation hanging.
            [kinds.lift_m, CLEARANCE_M].map(|lift_m| self.resting_at(at, lift_m))
        });
        let may_go_to = |grid: &Frame| grid.origin.xz() == here || self.is_allowed(*grid);
        if let Some(grid) = fair.find(|grid| self.check(geometry, *grid).is_ok() && may_go_to(grid)) {
            return (grid, None);
        }
        let mut anywhere =
            outward_from(start, 1.5 * geometry.size_m()).map(|at| self.resting_at(at, CLEARANCE_M));
        match anywhere.find(|grid| self.has_room(geometry, *grid) && may_go_to(grid)) {
            Some(grid) if self.check(geometry, grid).is_ok() => (grid, None),
            Some(grid) => {
                (grid, Some("no ground within 100 m suits it, so it stands on a steep slope or in the sea"))
            }
            None => (
                self.resting_at(start, CLEARANCE_M),
                Some("the map has no room for it, so it overlaps a solid, a structure or the edge"),
            ),
        }
    }

    /// Runs the check that each piece passed when it was built.
    fn check(&self, geometry: &Geometry, grid: Frame) -> Result<(), Reason> {
        self.structure.pieces().iter().try_for_each(|(slot, piece)| {
            let spot = Spot { structure: Some(self.id), grid, slot: *slot, turn: piece.turn };
            self.world.structures.check_room(geometry, piece.kind, &spot)
        })
    }

    /// Returns whether it would be on the map and clear of solids, whatever the terrain is like.
    fn has_room(&self, geometry: &Geometry, grid: Frame) -> bool {
        let is_clear_of = |built: &Built, solid: &Solid| {
            built
                .overlapping(solid)
                .all(|other| PieceId::try_from(other).is_ok_and(|it| it.structure == self.id))
        };
        self.boxes(grid).all(|solid| {
            solid.corners(0.0).iter().all(|corner| corner.abs().max_element() <= geometry.size_m() / 2.0)
                && !geometry.overlaps_map_solid(&solid)
                && is_clear_of(&geometry.built, &solid)
        })
    }

    /// Returns whether it would be clear of the spawns, and the modules would let its owner build there. That keeps it out
    /// of others' claims.
    fn is_allowed(&self, grid: Frame) -> bool {
        let Some(title) = self.world.title(self.id) else { return true };
        let floors = self.structure.pieces().keys().filter(|slot| Fit::of(**slot) == Fit::Ground);
        floors.map(|slot| grid.to_world(slot.place())).all(|floor| {
            self.world.map().spawns.iter().all(|spawn| spawn.xz().distance(floor.xz()) > SPAWN_CLEARANCE_M)
                && self.world.attempt(&mut Access::to_build(title.owner, floor)).is_ok()
        })
    }

    /// Returns its grid with the origin at a place, and `lift_m` above the highest ground under its foundations.
    fn resting_at(&self, at: Vec2, lift_m: f32) -> Frame {
        let geometry = &self.world.map().geometry;
        let kinds = self.world.structures.kinds();
        let level = Frame { origin: Vec3::new(at.x, 0.0, at.y), ..self.structure.frame() };
        let foundations = self.structure.pieces().iter().filter(|(slot, _)| Fit::of(**slot) == Fit::Ground);
        let grounds = foundations.map(|(slot, piece)| {
            let place = level.to_world(slot.place()).xz();
            Spot::first(geometry, kinds, piece.kind, place, level.yaw_degrees).grid.origin.y - kinds.lift_m
        });
        let ground_y = grounds.reduce(f32::max).unwrap_or(geometry.height_at(at.x, at.y));
        Frame { origin: level.origin.with_y(ground_y + lift_m), ..level }
    }

    /// Returns the nearest place for its origin at which all of it is within the map's edges, if it is small enough.
    fn inside_the_edges(&self, geometry: &Geometry) -> Vec2 {
        let edge = Vec2::splat(geometry.size_m() / 2.0 - CLEARANCE_M);
        let grid = self.structure.frame();
        let corners = self.boxes(grid).flat_map(|solid| solid.corners(0.0));
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        grid.origin.xz() + (-edge - low).max(Vec2::ZERO) + (edge - high).min(Vec2::ZERO)
    }

    fn boxes(&self, grid: Frame) -> impl Iterator<Item = Solid> {
        let kinds = self.world.structures.kinds();
        let pieces = self.structure.pieces().iter();
        pieces.flat_map(move |(slot, piece)| kinds.boxes(piece.kind, grid.of_piece(*slot, piece.turn)))
    }
}
