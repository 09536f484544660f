//! All the structures of a world, or all that one client has been told of.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_motion::{Built, Geometry, Solid, Vec2, Vec3, Vec3Swizzles};

use crate::{CELL_M, Frame, Kinds, Piece, PieceId, Slot, Structure, StructureId};

/// The side of the squares by which structures are found near a place.
const SQUARE_M: f32 = 64.0;

/// No piece is further than this from its structure's origin.
const MAX_RADIUS_M: f32 = (Slot::MAX_CELLS + 1) as f32 * CELL_M * std::f32::consts::SQRT_2;

/// Structures, with the rules that give their pieces a shape. Each change is given the [`Built`] solids to keep in step.
#[derive(Clone, Debug, Default)]
pub struct Structures {
    kinds: Kinds,
    all: BTreeMap<StructureId, Structure>,
    /// Each structure, after the square that its origin is in.
    by_square: BTreeSet<([i32; 2], StructureId)>,
    pieces: usize,
    revision: u64,
}

impl Structures {
    /// Returns the kinds and grades of piece.
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Returns the structure with this id.
    pub fn get(&self, id: StructureId) -> Option<&Structure> {
        self.all.get(&id)
    }

    /// Returns every structure, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (StructureId, &Structure)> {
        self.all.iter().map(|(id, structure)| (*id, structure))
    }

    /// Returns how many pieces there are in all.
    pub fn count_pieces(&self) -> usize {
        self.pieces
    }

    /// Returns a number that changes whenever anything here does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the structures that come within `radius_m` of a place, each with [how near](Structure::distance_m).
    pub fn near(&self, at: Vec2, radius_m: f32) -> impl Iterator<Item = (StructureId, f32)> + use<'_> {
        let [left, back] = square_of(at - (radius_m + MAX_RADIUS_M));
        let [right, front] = square_of(at + (radius_m + MAX_RADIUS_M));
        let columns = (left..=right).flat_map(move |x| {
            self.by_square.range(([x, back], StructureId(0))..=([x, front], StructureId(u32::MAX)))
        });
        columns
            .map(move |(_, id)| (*id, self.all[id].distance_m(at)))
            .filter(move |(_, away_m)| *away_m <= radius_m)
    }

    /// Returns the piece with this id.
    pub fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.get(id.structure)?.pieces().get(&id.slot)
    }

    /// Returns where a piece stands and which way it faces.
    pub fn frame_of(&self, id: PieceId) -> Option<Frame> {
        Some(self.get(id.structure)?.frame().of_piece(id.slot, self.piece(id)?.turn))
    }

    /// Returns the boxes of a piece. Those of a door are where they are while it is shut.
    pub fn boxes_of(&self, id: PieceId) -> Vec<Solid> {
        let found = self.piece(id).zip(self.frame_of(id));
        found.into_iter().flat_map(|(piece, frame)| self.kinds.boxes(piece.kind, frame)).collect()
    }

    /// Returns the first piece along a ray and how far away it is, unless something else is met first.
    pub fn cast_ray(
        geometry: &Geometry,
        origin: Vec3,
        direction: Vec3,
        max_m: f32,
    ) -> Option<(PieceId, f32)> {
        let (built, distance_m) = geometry.first_surface(origin, direction, max_m)?;
        Some((built?.try_into().ok()?, distance_m))
    }

    /// Takes new rules. If those change any shape, every solid is made again.
    pub fn set_kinds(&mut self, kinds: Kinds, built: &mut Built) {
        let shapes =
            |kinds: &Kinds| Vec::from_iter(kinds.pieces.iter().map(|(id, kind)| (*id, kind.boxes.clone())));
        let is_reshaped = shapes(&kinds) != shapes(&self.kinds);
        self.kinds = kinds;
        self.revision += 1;
        if is_reshaped {
            *built = Built::default();
            for (id, structure) in &self.all {
                for (slot, piece) in structure.pieces() {
                    let id = PieceId { structure: *id, slot: *slot }.into();
                    self.kinds
                        .solids(structure.frame(), *slot, piece)
                        .for_each(|solid| built.insert(id, &solid));
                }
            }
        }
    }

    /// Adds a structure with no pieces, in place of any that has the id.
    pub fn insert(&mut self, id: StructureId, frame: Frame, built: &mut Built) {
        self.remove(id, built);
        self.by_square.insert((square_of(frame.origin.xz()), id));
        self.all.insert(id, Structure::new(frame));
    }

    /// Removes a structure, with its pieces.
    pub fn remove(&mut self, id: StructureId, built: &mut Built) {
        let Some(structure) = self.all.remove(&id) else { return };
        for (slot, piece) in structure.pieces() {
            let id = PieceId { structure: id, slot: *slot }.into();
            self.kinds.solids(structure.frame(), *slot, piece).for_each(|solid| built.remove(id, &solid));
        }
        self.by_square.remove(&(square_of(structure.frame().origin.xz()), id));
        self.pieces -= structure.pieces().len();
        self.revision += 1;
    }

    /// Returns whether putting `piece` in a slot would change any solid. Damage and upgrades do not.
    pub fn reshapes(&self, id: PieceId, piece: Option<&Piece>) -> bool {
        let shape = |piece: &Piece| (piece.kind, piece.turn, piece.is_open);
        self.piece(id).map(shape) != piece.map(shape)
    }

    /// Fills a slot or empties it, and returns what was there. It does nothing if there is no such structure.
    pub fn set(&mut self, id: PieceId, piece: Option<Piece>, built: &mut Built) -> Option<Piece> {
        let reshapes = self.reshapes(id, piece.as_ref());
        let structure = self.all.get_mut(&id.structure)?;
        let before = structure.set(id.slot, piece);
        self.revision += 1;
        structure.revision = self.revision;
        self.pieces = self.pieces + usize::from(piece.is_some()) - usize::from(before.is_some());
        if reshapes {
            let solids = |piece: &Piece| self.kinds.solids(structure.frame(), id.slot, piece);
            before.iter().flat_map(solids).for_each(|solid| built.remove(id.into(), &solid));
            piece.iter().flat_map(solids).for_each(|solid| built.insert(id.into(), &solid));
        }
        before
    }
}

fn square_of(at: Vec2) -> [i32; 2] {
    (at / SQUARE_M).floor().as_ivec2().into()
}
