//! The kinds and grades of piece, as the rules give them and as clients are told them.

use std::collections::BTreeMap;

use arrayvec::ArrayString;
use lambeer_motion::{Solid, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Frame, Piece, Slot, Socket};

/// The name of a kind or a grade, such as `wall` or `stone`.
pub type Id = ArrayString<16>;

/// All that a client needs of the rules in order to draw, predict against and preview pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kinds {
    /// The kinds of piece. Messages name one by its place in this order.
    pub pieces: BTreeMap<Id, PieceKind>,
    /// The grades, weakest first. A new piece has the first.
    pub grades: Vec<Grade>,
    /// The kinds of item that can be built with, by their numbers in the catalogue.
    pub tools: Vec<u16>,
    /// How near a builder's eye must be to a piece.
    pub reach_m: f32,
    /// How far the top of a first foundation is above the highest ground under it.
    pub lift_m: f32,
    /// How many cells a floor may be from what holds it up.
    pub overhang: u8,
    /// How many storeys of walls a structure may have.
    pub storeys: u8,
    /// How many pieces a structure may have.
    pub most_pieces: u32,
    /// Nothing is founded on ground below this.
    pub sea_level_m: Option<f32>,
}

/// One kind of piece.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PieceKind {
    /// Its name for players.
    pub label: String,
    /// Which slots it goes in.
    pub fits: Fit,
    /// Two opposite corners of each of its boxes, in the [piece's frame](Frame::of_piece).
    pub boxes: Vec<[Vec3; 2]>,
    /// Whether a door can be hung in it.
    pub takes_door: bool,
    /// Whether a structure may have only one.
    pub is_single: bool,
}

/// The slots that a kind of piece goes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// The floor of the lowest storey.
    #[default]
    Ground,
    /// The edge between two cells.
    Edge,
    /// The floor of any higher storey.
    Ceiling,
    /// A whole cell, facing any of its sides.
    Cell,
    /// A piece that takes a door.
    Doorway,
    /// A quarter of a cell.
    Corner,
}

impl Fit {
    /// Returns the fit of the pieces that a slot takes.
    pub fn of(slot: Slot) -> Self {
        match slot.socket {
            Socket::Floor if slot.storey == 0 => Self::Ground,
            Socket::Floor => Self::Ceiling,
            Socket::North | Socket::West => Self::Edge,
            Socket::NorthDoor | Socket::WestDoor => Self::Doorway,
            Socket::Middle => Self::Cell,
            _ => Self::Corner,
        }
    }
}

/// What a piece is made of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grade {
    /// Its name for programs.
    pub id: Id,
    /// Its name for players.
    pub label: String,
    /// The colour to draw it in, written `#rrggbb`.
    pub colour: String,
    /// The Health of a whole piece.
    pub health: f32,
    /// What a piece costs: the number of a kind of item in the catalogue, and how many.
    pub cost: (u16, u32),
}

impl Kinds {
    /// The most kinds, and the most grades, that the rules may have.
    pub const MAX: usize = 32;
    /// The most boxes that a kind may have.
    pub const MAX_BOXES: usize = 16;
    /// No box reaches further than this from its slot, along any axis.
    pub const MAX_EXTENT_M: f32 = 3.5;

    /// Returns the grade with this name.
    pub fn grade(&self, id: Id) -> Option<&Grade> {
        self.grades.iter().find(|grade| grade.id == id)
    }

    /// Returns the boxes of a kind in a [piece's frame](Frame::of_piece). A kind that the rules have lost has none.
    pub fn boxes(&self, kind: Id, frame: Frame) -> impl Iterator<Item = Solid> + use<'_> {
        let boxes = self.pieces.get(&kind).into_iter().flat_map(|kind| &kind.boxes);
        boxes.map(move |[a, b]| {
            Solid::new(frame.to_world(a.midpoint(*b)), (*b - *a).abs() / 2.0, frame.yaw_degrees)
        })
    }

    /// Returns what a piece stops bodies and bullets with, which for an open door is nothing.
    pub fn solids(&self, grid: Frame, slot: Slot, piece: &Piece) -> impl Iterator<Item = Solid> + use<'_> {
        let is_solid = !piece.is_open;
        self.boxes(piece.kind, grid.of_piece(slot, piece.turn)).filter(move |_| is_solid)
    }

    /// Returns whether these are within the bounds that make them safe to build with.
    pub fn are_sound(&self) -> bool {
        self.pieces.len().max(self.grades.len()) <= Self::MAX
            && self.pieces.values().all(PieceKind::is_sound)
            && (0.0..=100.0).contains(&self.reach_m)
    }
}

impl PieceKind {
    /// Returns whether it has a fair number of boxes, each near its slot and at least 5 cm thick.
    pub fn is_sound(&self) -> bool {
        let is_near = |corner: &Vec3| corner.abs().cmple(Vec3::splat(Kinds::MAX_EXTENT_M)).all();
        (1..=Kinds::MAX_BOXES).contains(&self.boxes.len())
            && self
                .boxes
                .iter()
                .all(|[a, b]| is_near(a) && is_near(b) && (*b - *a).abs().min_element() > 0.049)
    }
}
