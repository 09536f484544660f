//! What players have built, and the preview of a piece.

use std::time::Instant;

use lambeer_motion::Vec3Swizzles;
use lambeer_wire::messages::{AlterPiece, Alteration, Build, BuildPermit};
use lambeer_wire::structures::{self as shared, Builder, Id, PieceId, StructureId};
use serde::Serialize;

use crate::descriptions::{Colour, Explanation};
use crate::{EntityId, Session, Solid, Vec2, Vec3};

/// One kind of piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PieceKind {
    /// Its name for programs, such as `wall`.
    pub id: String,
    /// Its name for players.
    pub label: String,
    /// Where it goes: `ground`, `edge`, `ceiling`, `cell`, `doorway` or `corner`.
    pub fits: &'static str,
    /// Two opposite corners of each of its boxes, for a piece that stands at the origin with a yaw of 0.
    pub boxes: Vec<[Vec3; 2]>,
}

/// What a piece can be made of.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// Its name for programs, such as `stone`.
    pub id: String,
    /// Its name for players.
    pub label: String,
    /// The colour to draw it in.
    pub colour: Colour,
    /// The Health of a whole piece.
    pub health: f32,
    /// What a piece costs: a kind of item, and how many.
    pub cost: (u16, u32),
}

/// The pieces on one grid.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Structure {
    /// Its id, which is never reused.
    pub id: u32,
    /// The height of its lowest floor. Each storey is 3 m above the last.
    pub floor_y: f32,
    /// Its pieces, from the bottom up.
    pub pieces: Vec<Piece>,
}

/// A foundation, a wall, a door or the like.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Piece {
    /// The id of its structure.
    pub structure: u32,
    /// Its place in that structure, as actions name it.
    pub slot: u32,
    /// The id of its [kind](PieceKind).
    pub kind: String,
    /// Its [grade's](Grade) place in the list of [`grades`].
    pub grade: u8,
    /// The storey that it is on, or is the floor of.
    pub storey: u8,
    /// The middle of its foot.
    pub position: Vec3,
    /// Which way it faces, in degrees.
    #[serde(rename = "yaw")]
    pub yaw_degrees: f32,
    /// The Health that it has left.
    pub health: f32,
    /// Whether it is a door that stands open, and so stops nothing.
    pub is_open: bool,
}

/// Where a piece would go, and whether it may.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// The piece as it would stand. The structure of a first foundation is 0.
    pub piece: Piece,
    /// Why the server would refuse it. This is the server's own check, on what this client has been told.
    pub refusal: Option<Explanation>,
    /// The action that places it.
    #[serde(skip)]
    pub action: Build,
}

impl Piece {
    /// Returns the action that repairs it, upgrades it or takes it back.
    pub fn alter(&self, how: Alteration) -> AlterPiece {
        AlterPiece { structure: self.structure, slot: self.slot, how }
    }

    /// Returns its boxes, where they are in the world. Those of a door are where they are while it is shut.
    pub fn boxes(&self, session: &Session) -> Vec<Solid> {
        let frame = shared::Frame { origin: self.position, yaw_degrees: self.yaw_degrees };
        session.mirror().structures().kinds().boxes(Id::from(&self.kind).unwrap_or_default(), frame).collect()
    }
}

/// Describes the kinds of piece, in the order in which one would build them.
pub fn piece_kinds(session: &Session) -> Vec<PieceKind> {
    let mut kinds: Vec<_> = session.mirror().structures().kinds().pieces.iter().collect();
    kinds.sort_by_key(|(_, kind)| (kind.fits, kind.boxes.len()));
    let describe = |(id, kind): (&Id, &shared::PieceKind)| PieceKind {
        id: id.to_string(),
        label: kind.label.clone(),
        fits: ["ground", "edge", "ceiling", "cell", "doorway", "corner"][kind.fits as usize],
        boxes: kind.boxes.clone(),
    };
    kinds.into_iter().map(describe).collect()
}

/// Describes the grades, weakest first. A new piece has the first.
pub fn grades(session: &Session) -> Vec<Grade> {
    let describe = |grade: &shared::Grade| Grade {
        id: grade.id.to_string(),
        label: grade.label.clone(),
        colour: grade.colour.clone().try_into().unwrap_or_default(),
        health: grade.health,
        cost: grade.cost,
    };
    session.mirror().structures().kinds().grades.iter().map(describe).collect()
}

/// Returns the id of each structure within `radius_m` of the player, nearest first. With it comes a number that changes
/// whenever the structure does, so that a front end can keep what it makes of one.
pub fn structures_near(session: &Session, radius_m: f32) -> Vec<(u32, u64)> {
    let structures = session.mirror().structures();
    let Some(motion) = session.motion() else { return Vec::new() };
    let mut near: Vec<_> =
        structures.all().map(|(id, it)| (it.distance_m(motion.position.xz()), id.0, it.revision())).collect();
    near.retain(|(away_m, ..)| *away_m <= radius_m);
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.into_iter().map(|(_, id, revision)| (id, revision)).collect()
}

/// Describes a structure that is in range.
pub fn structure(session: &Session, id: u32) -> Option<Structure> {
    let known = session.mirror().structures().get(StructureId(id))?;
    let pieces = known.pieces().keys().filter_map(|slot| piece(session, id, (*slot).into()));
    Some(Structure { id, floor_y: known.frame().origin.y, pieces: pieces.collect() })
}

/// Describes one piece.
pub fn piece(session: &Session, structure: u32, slot: u32) -> Option<Piece> {
    let id = PieceId { structure: StructureId(structure), slot: slot.try_into().ok()? };
    let structures = session.mirror().structures();
    Some(describe(session, id, structures.piece(id)?, structures.frame_of(id)?))
}

/// Returns the piece at a place on the player's own storey, or with `is_above` the ceiling there.
pub fn piece_at(session: &Session, at: Vec2, is_above: bool) -> Option<Piece> {
    let point = Vec3::new(at.x, session.motion()?.position.y, at.y);
    let id = session.mirror().structures().pointed_at(point, is_above)?;
    piece(session, id.structure.0, id.slot.into())
}

/// Says where a kind of piece goes for a player who points at a place, and whether it may. A first foundation takes
/// `yaw_degrees`, and stairs climb toward the side that is nearest to it. There is none for a kind that does not exist.
pub fn preview(session: &Session, kind: &str, at: Vec2, yaw_degrees: f32, now: Instant) -> Option<Preview> {
    let mirror = session.mirror();
    let structures = mirror.structures();
    let (geometry, own) =
        session.geometry().zip(session.motion()).filter(|_| at.is_finite() && yaw_degrees.is_finite())?;
    let kind = Id::from(kind).ok()?;
    let yaw = yaw_degrees.rem_euclid(360.0);
    let spot = structures.snap(geometry, kind, Vec3::new(at.x, own.position.y, at.y), yaw)?;
    let grade = structures.kinds().grades.first()?;

    let living = session
        .others(now)
        .filter(|(entity, drawn)| matches!(entity.id(), EntityId::Actor(_)) && drawn.pose.is_alive());
    let bodies =
        living.map(|(_, drawn)| (drawn.position, drawn.pose.stance())).chain([(own.position, own.stance)]);
    let carried: u32 =
        mirror.inventory().carried().filter(|item| item.kind == grade.cost.0).map(|item| item.count).sum();
    let permit: BuildPermit = mirror.state().unwrap_or_default();
    let builder = Builder {
        eye: own.eye(),
        permit: &shared::read_permit(&permit),
        bodies: &Vec::from_iter(bodies),
        vehicles: &Vec::from_iter(
            session.vehicles(now).map(|(_, chassis, drawn)| chassis.room(geometry, &drawn)),
        ),
        can_pay: carried >= grade.cost.1,
    };
    let verdict = if permit.is_building {
        structures.check(geometry, &builder, kind, &spot)
    } else {
        Err("not_building")
    };

    let id = PieceId { structure: spot.structure.unwrap_or_default(), slot: spot.slot };
    let piece = shared::Piece { kind, grade: grade.id, health: grade.health, ..Default::default() };
    Some(Preview {
        piece: describe(session, id, &piece, spot.frame()),
        refusal: verdict.err().map(|reason| {
            let mut refusal = Explanation::default();
            refusal.reason = reason.to_owned();
            refusal.text = mirror.descriptions().sentence(reason);
            refusal
        }),
        action: Build {
            kind: kind.to_string(),
            structure: id.structure.0,
            slot: id.slot.into(),
            turn: spot.turn,
            at: at.into(),
            yaw,
        },
    })
}

fn describe(session: &Session, id: PieceId, piece: &shared::Piece, frame: shared::Frame) -> Piece {
    let grades = &session.mirror().structures().kinds().grades;
    Piece {
        structure: id.structure.0,
        slot: id.slot.into(),
        kind: piece.kind.to_string(),
        grade: grades.iter().position(|grade| grade.id == piece.grade).unwrap_or(0) as u8,
        storey: id.slot.storey,
        position: frame.origin,
        yaw_degrees: frame.yaw_degrees,
        health: piece.health,
        is_open: piece.is_open,
    }
}
