//! What players have built, building, and locks.

use lambeer_client::messages::{Alteration, EnterCode, SetCode};
use lambeer_client::view::{self, Piece};
use lambeer_client::{Session, Vec2};

use crate::arena::Arena;
use crate::client::{LambeerClient, Query, act, fill, with};
use crate::error::{END, Error, LambeerResult, Result, choose, finite};
use crate::pointers::LambeerText;

pub const LAMBEER_ALTER_REPAIR: u32 = 0;
pub const LAMBEER_ALTER_TAKE_BACK: u32 = 1;
/// To the next grade.
pub const LAMBEER_ALTER_UPGRADE: u32 = 2;

/// The pieces on one grid.
#[repr(C)]
pub struct LambeerStructure {
    pub size: u32,
    pub id: u32,
    /// It changes whenever any piece does, so what is made from them can be kept until then.
    pub revision: u64,
    /// The slot of each piece, for `lambeer_piece`.
    pub slots: *const u32,
    pub piece_count: u32,
    /// The height of its lowest floor. Each storey is 3 m above the last.
    pub floor_y: f32,
}

/// A foundation, a wall, a door or the like.
#[repr(C)]
pub struct LambeerPiece {
    pub size: u32,
    /// That of a first foundation's preview is 0.
    pub structure: u32,
    /// Its kind, such as `wall`, and its grade, such as `stone`.
    pub kind: LambeerText,
    pub grade: LambeerText,
    /// For a preview, why it may not be placed. It is empty if it may, and for a piece that stands.
    pub refusal: LambeerText,
    /// Seven numbers for each box: its middle, half its size, and its yaw. A door's are where they are while it is shut.
    pub boxes: *const f32,
    pub box_count: u32,
    pub slot: u32,
    pub storey: u32,
    /// 1 for a door that stands open, and otherwise 0.
    pub is_open: u32,
    /// The colour of its grade, as 0xRRGGBB.
    pub colour: u32,
    pub health: f32,
}

/// Lists the structures in range, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_structure(
    client: Option<&mut LambeerClient>,
    index: u32,
    out: *mut LambeerStructure,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        let (id, revision) = *view::structures_near(session, f32::INFINITY).get(index as usize).ok_or(END)?;
        let structure = view::structure(session, id).ok_or(END)?;
        let slots = arena.list(structure.pieces.iter().map(|piece| piece.slot).collect());
        Ok(LambeerStructure {
            size: 0,
            id,
            revision,
            slots,
            piece_count: structure.pieces.len() as u32,
            floor_y: structure.floor_y,
        })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Reads one piece of a structure; `LAMBEER_END` if there is none in that slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_piece(
    client: Option<&mut LambeerClient>,
    structure: u32,
    slot: u32,
    out: *mut LambeerPiece,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        Ok(describe(session, arena, &view::piece(session, structure, slot).ok_or(END)?, ""))
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Enters build mode with 1, drawing a carried hammer first, or leaves it with 0.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_set_build_mode(client: Option<&mut LambeerClient>, on: u32) -> LambeerResult {
    with(client, |client| {
        Ok(client.playing()?.session_mut().set_build_mode(choose("on", &[false, true], on)?)?)
    })
}

/// Says where a kind of piece goes for a player who points at a place, by the server's own check. A first foundation
/// takes `yaw`, and stairs climb toward the side that is nearest to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_preview(
    client: Option<&mut LambeerClient>,
    kind: LambeerText,
    x: f32,
    z: f32,
    yaw: f32,
    out: *mut LambeerPiece,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        let preview = preview(session, kind, [x, z, yaw])?;
        Ok(describe(session, arena, &preview.piece, preview.refusal.as_ref().map_or("", |why| &why.text)))
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Places the piece that `lambeer_preview` shows for the same arguments.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_build(
    client: Option<&mut LambeerClient>,
    kind: LambeerText,
    x: f32,
    z: f32,
    yaw: f32,
) -> LambeerResult {
    with(client, |client| {
        let session = client.playing()?.session_mut();
        let action = preview(session, kind, [x, z, yaw])?.action;
        Ok(session.act(&action)?)
    })
}

/// Changes a piece that stands. `how` is one of the `LAMBEER_ALTER_` constants.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_alter_piece(
    client: Option<&mut LambeerClient>,
    structure: u32,
    slot: u32,
    how: u32,
) -> LambeerResult {
    with(client, |client| {
        let session = client.playing()?.session_mut();
        let piece =
            view::piece(session, structure, slot).ok_or_else(|| Error::argument("slot", "has no piece"))?;
        let how = choose(
            "how",
            &[Alteration::Repair, Alteration::TakeBack, Alteration::Upgrade(piece.grade + 1)],
            how,
        )?;
        Ok(session.act(&piece.alter(how))?)
    })
}

/// Tries four digits on a thing's lock. Call it in place of the verb `enter_code`.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_enter_code(
    client: Option<&mut LambeerClient>,
    thing: u64,
    code: LambeerText,
) -> LambeerResult {
    act(client, || Ok(EnterCode { thing, code: code.required("code")? }))
}

/// Fits a carried lock to a thing, or changes its code. Call it in place of the verb `set_code`.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_set_code(
    client: Option<&mut LambeerClient>,
    thing: u64,
    code: LambeerText,
) -> LambeerResult {
    act(client, || Ok(SetCode { thing, code: code.required("code")? }))
}

fn preview(session: &Session, kind: LambeerText, [x, z, yaw]: [f32; 3]) -> Result<view::Preview> {
    let at = Vec2::new(finite("x", x)?, finite("z", z)?);
    let preview =
        view::preview(session, &kind.required("kind")?, at, finite("yaw", yaw)?, std::time::Instant::now());
    preview.ok_or_else(|| Error::argument("kind", "is not a kind of piece that this server has"))
}

fn describe(session: &Session, arena: &mut Arena, piece: &Piece, refusal: &str) -> LambeerPiece {
    let grade = view::grades(session).into_iter().nth(piece.grade.into());
    let [red, green, blue] = grade.as_ref().map_or([0; 3], |grade| grade.colour.rgb());
    let boxes = piece.boxes(session);
    let numbers = boxes
        .iter()
        .flat_map(|it| it.center.to_array().into_iter().chain(it.half.to_array()).chain([it.yaw_degrees]));
    LambeerPiece {
        size: 0,
        structure: piece.structure,
        kind: arena.text(&piece.kind),
        grade: arena.text(grade.as_ref().map_or("", |grade| &grade.id)),
        refusal: arena.text(refusal),
        boxes: arena.list(numbers.collect()),
        box_count: boxes.len() as u32,
        slot: piece.slot,
        storey: piece.storey.into(),
        is_open: piece.is_open.into(),
        colour: u32::from_be_bytes([0, red, green, blue]),
        health: piece.health,
    }
}
