//! Structures and builders' permits, to and from their messages.

use lambeer_motion::{Built, Vec3Swizzles};
pub use lambeer_structures::*;

use crate::Malformed;
use crate::descriptions::Topic;
use crate::messages::{BuildPermit, PieceView, ReserveView, StructureChanges};

/// Twice what a world may have. A server that sends more is not believed.
const MAX_PIECES: usize = 2_000_000;

/// The most solids in one place. Structures that do not overlap cannot reach it, and more would stall each step of a body.
const MAX_CROWD: usize = 32_768;

impl Topic for Kinds {
    const TOPIC: &'static str = "pieces";
}

/// Describes a whole structure. One that is gone comes out as one to forget.
pub fn whole(structures: &Structures, id: StructureId) -> StructureChanges {
    let slots = structures.get(id).into_iter().flat_map(|structure| structure.pieces().keys().copied());
    StructureChanges { is_whole: true, gone: Vec::new(), ..changes(structures, id, slots) }
}

/// Describes some slots of a structure as they are now.
pub fn changes(
    structures: &Structures,
    id: StructureId,
    slots: impl Iterator<Item = Slot>,
) -> StructureChanges {
    let Frame { origin, yaw_degrees } = structures.get(id).map(Structure::frame).unwrap_or_default();
    let mut message =
        StructureChanges { id: id.0, origin: origin.into(), yaw: yaw_degrees, ..Default::default() };
    for slot in slots {
        match structures
            .piece(PieceId { structure: id, slot })
            .and_then(|piece| view(structures.kinds(), slot, piece))
        {
            Some(view) => message.pieces.push(view),
            None => message.gone.push(slot.into()),
        }
    }
    message
}

/// A piece of a kind that the rules have lost has no solids, so clients are not told of it.
fn view(kinds: &Kinds, slot: Slot, piece: &Piece) -> Option<PieceView> {
    Some(PieceView {
        slot: slot.into(),
        kind: kinds.pieces.keys().position(|kind| *kind == piece.kind)? as u8,
        grade: kinds.grades.iter().position(|grade| grade.id == piece.grade).unwrap_or(0) as u8,
        turn: piece.turn,
        is_open: piece.is_open,
        health: piece.health.ceil() as u16,
    })
}

/// Brings a client's structures up to date.
pub(crate) fn apply(
    structures: &mut Structures,
    built: &mut Built,
    message: &StructureChanges,
) -> Result<(), Malformed> {
    const NOT_VALID: Malformed = Malformed("a structure is not valid");
    let id = StructureId(message.id);
    let frame = Frame { origin: message.origin.into(), yaw_degrees: message.yaw };
    if !frame.is_on_a_map() || structures.count_pieces().max(structures.all().len()) > MAX_PIECES {
        return Err(NOT_VALID);
    }
    match (message.is_whole, message.pieces.is_empty()) {
        (true, true) => structures.remove(id, built),
        (true, false) => structures.insert(id, frame, built),
        (false, _) => {}
    }
    let at = |slot| Slot::of_built_piece(slot).map(|slot| PieceId { structure: id, slot }).ok_or(NOT_VALID);
    for slot in &message.gone {
        structures.set(at(*slot)?, None, built);
    }
    for view in &message.pieces {
        let kinds = structures.kinds();
        let piece = Piece {
            kind: *kinds.pieces.keys().nth(view.kind.into()).ok_or(NOT_VALID)?,
            grade: kinds.grades.get(usize::from(view.grade)).ok_or(NOT_VALID)?.id,
            turn: view.turn,
            is_open: view.is_open,
            health: view.health.into(),
            provenance: Provenance::default(),
        };
        let id = at(view.slot)?;
        structures.set(id, Some(piece), built);
        if structures.boxes_of(id).iter().any(|solid| built.count_near(solid.center.xz()) > MAX_CROWD) {
            return Err(NOT_VALID);
        }
    }
    Ok(())
}

/// Describes the permit of a player who is in build mode.
pub fn write_permit(permit: &Permit) -> BuildPermit {
    let number_of = |refusal| Permit::REFUSALS.iter().position(|known| *known == refusal).unwrap_or(0) as u8;
    let view = |reserve: &Reserve| ReserveView {
        center: reserve.center.into(),
        radius_m: reserve.radius_m,
        refusal: reserve.refusal.map(number_of),
    };
    BuildPermit {
        is_building: true,
        pieces_left: permit.pieces_left,
        reserves: permit.reserves.iter().map(view).collect(),
    }
}

/// Reads one. A refusal that is newer than this client is taken for a site's.
pub fn read_permit(message: &BuildPermit) -> Permit {
    let reserve = |view: &ReserveView| Reserve {
        center: view.center.into(),
        radius_m: view.radius_m,
        refusal: view
            .refusal
            .map(|number| *Permit::REFUSALS.get(usize::from(number)).unwrap_or(&"near_site")),
    };
    Permit { pieces_left: message.pieces_left, reserves: message.reserves.iter().map(reserve).collect() }
}
