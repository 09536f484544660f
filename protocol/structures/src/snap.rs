//! Turning the place that a player points at into a slot. Only clients do this: the server is told the slot.

use lambeer_motion::{Geometry, Vec2, Vec3, Vec3Swizzles};

use crate::{
    CELL_M, Fit, Id, PieceId, STOREY_M, Side, Slot, Socket, Spot, Structure, StructureId, Structures,
};

/// A piece snaps to a structure that comes this near the place.
const SNAP_M: f32 = CELL_M;

/// A door goes to a doorway that is this near the place, though another edge may be nearer.
const DOORWAY_M: f32 = 2.0;

/// A piece counts as pointed at from this near.
const POINTED_M: f32 = 0.35;

impl Structure {
    /// Returns the storey that feet at this height are on. Stairs belong to the upper one for their last metre.
    fn storey_at(&self, y: f32) -> u8 {
        ((y - self.frame().origin.y + 1.0) / STOREY_M) as u8
    }

    /// Returns the floor of the cell that a point is in, and the point's offset from the middle of that.
    fn cell_at(&self, point: Vec3) -> (Slot, Vec2) {
        let local = self.frame().to_local(point).xz();
        let [x, z] = (local / CELL_M).round().to_array().map(|cells| cells as i8);
        let floor = Slot::floor(x, self.storey_at(point.y), z);
        (floor, local - floor.place().xz())
    }
}

impl Structures {
    /// Returns where a piece goes for a builder who points at a place. `point` is that place, at the height of their
    /// feet. A first foundation takes `yaw_degrees`, and stairs climb toward the side that is nearest to it.
    pub fn snap(&self, geometry: &Geometry, kind: Id, point: Vec3, yaw_degrees: f32) -> Option<Spot> {
        let fits = self.kinds().pieces.get(&kind)?.fits;
        let Some((id, structure)) = self.nearest(point) else {
            // Anything but a foundation is then refused, as having no support.
            let first = Spot::first(geometry, self.kinds(), kind, point.xz(), yaw_degrees);
            let slot = self.slot_for(&Structure::new(first.grid), fits, first.grid.origin);
            return Some(Spot { slot, ..first });
        };
        let quarters = ((yaw_degrees - structure.frame().yaw_degrees) / 90.0).round().rem_euclid(4.0) as u8;
        let slot = self.slot_for(structure, fits, point);
        Some(Spot {
            structure: Some(id),
            grid: structure.frame(),
            slot,
            turn: if fits == Fit::Cell { quarters } else { 0 },
        })
    }

    /// Returns the piece of the builder's storey that is at a place. `point` is as for [`Structures::snap`]. A door comes
    /// before its doorway, and anything before the floor. With `is_above`, it is the ceiling there.
    pub fn pointed_at(&self, point: Vec3, is_above: bool) -> Option<PieceId> {
        let (id, structure) = self.nearest(point)?;
        let (floor, offset) = structure.cell_at(point);
        let edge = floor.edge(nearest_side(offset));
        let slots = match is_above {
            true => vec![Slot { storey: floor.storey.saturating_add(1), ..floor }],
            false => vec![
                edge.partner(),
                edge,
                floor.with(nearest_corner(offset)),
                floor.with(Socket::Middle),
                floor,
            ],
        };
        slots.into_iter().map(|slot| PieceId { structure: id, slot }).find(|piece| {
            let boxes = self.boxes_of(*piece);
            boxes.iter().any(|solid| solid.nearest_point(point, 0.0).xz().distance(point.xz()) <= POINTED_M)
        })
    }

    /// Returns the structure that has a piece nearest to a place, if one is near enough to snap to.
    fn nearest(&self, point: Vec3) -> Option<(StructureId, &Structure)> {
        let near = self.near(point.xz(), SNAP_M).filter_map(|(id, _)| {
            let structure = self.get(id)?;
            let local = structure.frame().to_local(point).xz();
            let away_m = |slot: &Slot| {
                (slot.with(Socket::Floor).place().xz() - local).abs().max_element() - CELL_M / 2.0
            };
            let floors = structure.pieces().keys().filter(|slot| slot.socket == Socket::Floor);
            Some((floors.map(away_m).reduce(f32::min).filter(|away_m| *away_m <= SNAP_M)?, id, structure))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, structure)| (id, structure))
    }

    fn slot_for(&self, structure: &Structure, fits: Fit, point: Vec3) -> Slot {
        let (floor, offset) = structure.cell_at(point);
        let has = |slot: Slot| structure.pieces().contains_key(&slot);
        match fits {
            Fit::Ground => Slot { storey: 0, ..floor },
            Fit::Edge => floor.edge(nearest_side(offset)),
            Fit::Cell => floor.with(Socket::Middle),
            Fit::Corner => floor.with(nearest_corner(offset)),
            // A gap in the builder's own floor is filled first, unless stairs come up through it.
            Fit::Ceiling => match floor.storey.checked_sub(1) {
                Some(storey) if !has(floor) && !has(Slot { storey, ..floor.with(Socket::Middle) }) => floor,
                _ => Slot { storey: floor.storey.saturating_add(1), ..floor },
            },
            Fit::Doorway => {
                let away_m = |edge: &Slot| edge.place().xz().distance(floor.place().xz() + offset);
                let takes_door = |edge: &Slot| {
                    let wall =
                        structure.pieces().get(edge).and_then(|wall| self.kinds().pieces.get(&wall.kind));
                    wall.is_some_and(|wall| wall.takes_door) && away_m(edge) <= DOORWAY_M
                };
                let doorways = Side::ALL.into_iter().map(|side| floor.edge(side)).filter(takes_door);
                let doorway = doorways.min_by(|a, b| away_m(a).total_cmp(&away_m(b)));
                doorway.unwrap_or(floor.edge(nearest_side(offset))).partner()
            }
        }
    }
}

fn nearest_side(offset: Vec2) -> Side {
    match offset.x.abs() > offset.y.abs() {
        true if offset.x < 0.0 => Side::West,
        true => Side::East,
        false if offset.y > 0.0 => Side::South,
        false => Side::North,
    }
}

fn nearest_corner(offset: Vec2) -> Socket {
    match (offset.x > 0.0, offset.y > 0.0) {
        (false, false) => Socket::NorthWest,
        (false, true) => Socket::SouthWest,
        (true, true) => Socket::SouthEast,
        (true, false) => Socket::NorthEast,
    }
}
