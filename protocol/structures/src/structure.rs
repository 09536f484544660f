//! One structure and its pieces.

use std::collections::BTreeMap;
use std::fmt;

use lambeer_motion::{BuiltId, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{CELL_M, Frame, Id, Slot};

/// A structure's id, never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StructureId(pub u32);

impl fmt::Display for StructureId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names a piece by where it is. One that is built where another stood has the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId {
    /// The structure that it is part of.
    pub structure: StructureId,
    /// Its place there.
    pub slot: Slot,
}

impl From<PieceId> for BuiltId {
    fn from(id: PieceId) -> Self {
        Self(u64::from(id.structure.0) << 32 | u64::from(u32::from(id.slot)))
    }
}

impl TryFrom<BuiltId> for PieceId {
    type Error = &'static str;

    fn try_from(BuiltId(number): BuiltId) -> Result<Self, Self::Error> {
        Ok(Self { structure: StructureId((number >> 32) as u32), slot: (number as u32).try_into()? })
    }
}

/// A foundation, a wall, a door or the like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedPiece", into = "SavedPiece")]
pub struct Piece {
    /// The name of its kind.
    pub kind: Id,
    /// The name of its grade.
    pub grade: Id,
    /// How many quarters it is turned to the left, if it fills a cell or a corner.
    pub turn: u8,
    /// Whether it is a door that stands open.
    pub is_open: bool,
    /// The Health that it has left.
    pub health: f32,
    /// What only the server knows of it.
    pub provenance: Provenance,
}

/// Who built a piece, and what has happened to it. Times are milliseconds of world time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The id of the player who owns it.
    pub builder: u32,
    /// When it was built.
    pub placed_ms: u64,
    /// Whether a cheat built it, so that taking it back must give nothing.
    pub is_free: bool,
    /// When it was last hit.
    pub damaged_ms: Option<u64>,
    /// The id of the thing by which players use it, as they do a door or a box.
    pub thing: Option<u64>,
}

/// A world may have 200,000 pieces, so one is saved as a list and not with the names of its fields.
#[derive(Serialize, Deserialize)]
struct SavedPiece(Id, Id, u8, bool, f32, u32, u64, bool, Option<u64>, Option<u64>);

impl From<Piece> for SavedPiece {
    fn from(Piece { kind, grade, turn, is_open, health, provenance }: Piece) -> Self {
        let Provenance { builder, placed_ms, is_free, damaged_ms, thing } = provenance;
        Self(kind, grade, turn, is_open, health, builder, placed_ms, is_free, damaged_ms, thing)
    }
}

impl From<SavedPiece> for Piece {
    fn from(saved: SavedPiece) -> Self {
        let SavedPiece(kind, grade, turn, is_open, health, builder, placed_ms, is_free, damaged_ms, thing) =
            saved;
        let provenance = Provenance { builder, placed_ms, is_free, damaged_ms, thing };
        Self { kind, grade, turn, is_open, health, provenance }
    }
}

/// The pieces on one grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Structure {
    frame: Frame,
    pieces: BTreeMap<Slot, Piece>,
    /// Two corners of the rectangle around its cells, in its own coordinates.
    bounds: Option<[Vec2; 2]>,
    pub(crate) revision: u64,
}

impl Structure {
    /// Makes one that has no pieces yet.
    pub fn new(frame: Frame) -> Self {
        Self { frame, ..Self::default() }
    }

    /// Returns where its grid lies.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// Returns its pieces, from the bottom up.
    pub fn pieces(&self) -> &BTreeMap<Slot, Piece> {
        &self.pieces
    }

    /// Returns a number that changes whenever any of its pieces does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the corners of the rectangle around its cells, unless it has no pieces.
    pub fn outline(&self) -> Option<[Vec2; 4]> {
        let [low, high] = self.bounds?;
        let corners = [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)];
        Some(corners.map(|corner| self.frame.to_world(Vec3::new(corner.x, 0.0, corner.y)).xz()))
    }

    /// Returns how far a place is from that rectangle. With no pieces, it is infinitely far.
    pub fn distance_m(&self, at: Vec2) -> f32 {
        let Some([low, high]) = self.bounds else { return f32::INFINITY };
        let local = self.frame.to_local(Vec3::new(at.x, 0.0, at.y)).xz();
        local.distance(local.max(low).min(high))
    }

    /// Fills a slot or empties it, and returns what was there. It makes no solids: [`Structures`](crate::Structures)
    /// does that.
    pub fn set(&mut self, slot: Slot, piece: Option<Piece>) -> Option<Piece> {
        let Some(piece) = piece else {
            let removed = self.pieces.remove(&slot);
            let [own_low, own_high] = extent(slot);
            if self.bounds.is_some_and(|[low, high]| (own_low.cmple(low) | own_high.cmpge(high)).any()) {
                self.bounds = self.pieces.keys().copied().map(extent).reduce(union);
            }
            return removed;
        };
        self.bounds = self.bounds.into_iter().chain([extent(slot)]).reduce(union);
        self.pieces.insert(slot, piece)
    }
}

/// Returns two corners of a slot's cell, or the two ends of its edge.
fn extent(slot: Slot) -> [Vec2; 2] {
    let [own, beyond] = slot.floors().map(|floor| floor.place().xz());
    [own - CELL_M / 2.0, beyond + CELL_M / 2.0]
}

fn union(a: [Vec2; 2], b: [Vec2; 2]) -> [Vec2; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
