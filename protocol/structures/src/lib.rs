//! What players build: the grid that pieces snap to, what holds them up, and the check of a new one.
//!
//! The server and its clients both run this code, so a preview says what the placing will. It keeps to the same
//! arithmetic as `lambeer-motion`, so that both ends make the same solids to the bit.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod check;
mod grid;
mod kinds;
mod rooms;
mod snap;
mod structure;
mod structures;
mod support;

pub use check::{Builder, Permit, Reason, Reserve, Spot};
pub use grid::{CELL_M, Frame, STOREY_M, Side, Slot, Socket};
pub use kinds::{Fit, Grade, Id, Kinds, PieceKind};
pub use rooms::Rooms;
pub use structure::{Piece, PieceId, Provenance, Structure, StructureId};
pub use structures::Structures;
