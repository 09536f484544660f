//! The lines that build, and those that work locks.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lambeer_client::descriptions::Target;
use lambeer_client::messages::{Alteration, EnterCode, SetCode};
use lambeer_client::view::{self, Piece};
use lambeer_client::{Session, Vec2, Vec3};
use serde_json::{Value, json};

use crate::items::Missing;
use crate::lines::{Next, number};
use crate::print::{Printer, rounded};

/// How long the next line waits, so that it sees the piece that this one placed.
const SETTLE: Duration = Duration::from_millis(300);

/// Runs a line, if it is one of these.
pub(crate) fn run(words: &[&str], session: &mut Session, printer: &Printer) -> Result<Option<Next>> {
    match *words {
        ["pieces"] => list_kinds(session, printer),
        ["structures"] => list_structures(session, printer),
        ["structures", id] => {
            let structure = id.parse().ok().and_then(|id| view::structure(session, id));
            let structure = structure.with_context(|| format!("no structure `{id}` is in range"))?;
            structure.pieces.iter().for_each(|piece| printer.event("piece", describe(session, piece)));
        }
        ["build", ref rest @ ..] => return build(rest, session, printer).map(|()| Some(Next::Wait(SETTLE))),
        ["lock", code, ref named @ ..] if named.len() <= 1 => {
            session.act(&SetCode { thing: lockable(session, "set_code", named)?, code: code.into() })?
        }
        ["code", code, ref named @ ..] if named.len() <= 1 => {
            session.act(&EnterCode { thing: lockable(session, "enter_code", named)?, code: code.into() })?
        }
        _ => return Ok(None),
    }
    Ok(Some(Next::Line))
}

fn build(words: &[&str], session: &mut Session, printer: &Printer) -> Result<()> {
    match *words {
        [] | ["on"] => session.set_build_mode(true)?,
        ["stop" | "off"] => session.set_build_mode(false)?,
        [how @ ("upgrade" | "repair" | "remove"), ref rest @ ..] => {
            let place = rest.strip_prefix(&["above"]);
            let piece = piece_meant(session, place.unwrap_or(rest), place.is_some())?;
            let how = match how {
                "upgrade" => Alteration::Upgrade(piece.grade + 1),
                "repair" => Alteration::Repair,
                _ => Alteration::TakeBack,
            };
            session.set_build_mode(true)?;
            session.act(&piece.alter(how))?;
        }
        ["check", kind, ref place @ ..] => {
            let preview = preview(session, kind, place)?;
            let mut line = describe(session, &preview.piece);
            line["reason"] = json!(preview.refusal.as_ref().map(|why| &why.reason));
            line["text"] = json!(preview.refusal.map(|why| why.text));
            printer.event("preview", line);
        }
        [kind, ref place @ ..] => {
            // It is sent whatever the preview says, so that the server's refusal is printed like any other.
            let action = preview(session, kind, place)?.action;
            if !session.is_building() {
                session.set_build_mode(true)?;
            }
            session.act(&action)?;
        }
    }
    Ok(())
}

fn preview(session: &Session, kind: &str, place: &[&str]) -> Result<view::Preview> {
    let kinds = view::piece_kinds(session);
    anyhow::ensure!(!kinds.is_empty(), "nothing can be built on this server");
    let unknown = || {
        format!("`{kind}` is not one of {}", Vec::from_iter(kinds.iter().map(|it| it.id.as_str())).join(", "))
    };
    // What fills a cell goes in the next one, so that the builder is not in its way.
    let ahead_m = match kinds.iter().find(|known| known.id == kind).with_context(unknown)?.fits {
        "ground" | "cell" => 3.0,
        "ceiling" => 0.0,
        _ => 1.4,
    };
    let at = place_meant(session, place, ahead_m)?;
    view::preview(session, kind, at, session.input().yaw_degrees(), Instant::now()).with_context(unknown)
}

fn place_meant(session: &Session, place: &[&str], ahead_m: f32) -> Result<Vec2> {
    let here = session.motion().map_or(Vec3::ZERO, |motion| motion.position);
    let ahead = here + session.input().heading() * ahead_m;
    match *place {
        [] => Ok(Vec2::new(ahead.x, ahead.z)),
        [x, z] => Ok(Vec2::new(number(x)?, number(z)?)),
        _ => anyhow::bail!("a place is an X and a Z"),
    }
}

/// Returns the piece at a place. With no place it is the first ahead that is not a floor, or else the floor underfoot.
fn piece_meant(session: &Session, place: &[&str], is_above: bool) -> Result<Piece> {
    let at = |ahead_m| place_meant(session, place, ahead_m).map(|at| view::piece_at(session, at, is_above));
    let own = at(0.0)?;
    let kinds = view::piece_kinds(session);
    let stands = |piece: &Piece| {
        kinds.iter().any(|kind| kind.id == piece.kind && !matches!(kind.fits, "ground" | "ceiling"))
    };
    let ahead = || (1..=12).filter_map(|step| at(step as f32 * 0.25).ok()?);
    Ok(ahead().find(stands).or(own).or_else(|| ahead().next()).ok_or(Missing("no_piece"))?)
}

/// Returns a thing in reach that has a verb, or else one that could, so that the server says why not. A door comes first,
/// and then the nearest.
fn lockable(session: &Session, verb: &str, named: &[&str]) -> Result<u64> {
    let mut things = view::things(session, Instant::now());
    things.sort_by_key(|thing| thing.kind != "door");
    let is_named =
        |thing: &&view::Thing| named.iter().all(|name| *name == thing.kind || *name == thing.id.to_string());
    let has = |thing: &view::Thing, verb| view::find_verb(session, Target::Thing(thing.id), verb).is_some();
    let near = things.iter().filter(is_named).filter(|thing| thing.is_in_reach);
    let found = near
        .clone()
        .find(|it| has(it, verb))
        .or_else(|| near.clone().find(|it| has(it, "set_code") || has(it, "enter_code")));
    Ok(found.ok_or(Missing("out_of_reach"))?.id)
}

fn list_kinds(session: &Session, printer: &Printer) {
    for kind in view::piece_kinds(session) {
        printer.event("piece_kind", json!({ "id": kind.id, "label": kind.label, "fits": kind.fits }));
    }
    for grade in view::grades(session) {
        let item = session.mirror().inventory().kind(grade.cost.0).map(|kind| &kind.id);
        printer.event(
            "grade",
            json!({ "id": grade.id, "health": grade.health, "item": item, "count": grade.cost.1 }),
        );
    }
}

fn list_structures(session: &Session, printer: &Printer) {
    for structure in view::structures_near(session, f32::INFINITY)
        .into_iter()
        .filter_map(|(id, _)| view::structure(session, id))
    {
        let position = structure.pieces.first().map(|piece| piece.position.to_array().map(rounded));
        printer.event(
            "structure",
            json!({ "id": structure.id, "position": position, "pieces": structure.pieces.len() }),
        );
    }
}

fn describe(session: &Session, piece: &Piece) -> Value {
    json!({
        "structure": piece.structure,
        "kind": piece.kind,
        "grade": view::grades(session).get(usize::from(piece.grade)).map(|grade| &grade.id),
        "storey": piece.storey,
        "position": piece.position.to_array().map(rounded),
        "health": piece.health,
        "open": piece.is_open,
    })
}
