//! The lines for activities and the map, and showing what comes back.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lambeer_client::messages::{
    Activities, ActivityChange, Inspect, InspectGrid, Overlay, Pick, PlanTravel, PlanTravelTo, Readout,
    Searched, TravelPlan, TravelTo,
};
use lambeer_client::{Received, Session};
use serde_json::{Value, json};

use crate::lines::number;
use crate::print::{Printer, rounded};

/// Cells a side of an overlay, unless the line says.
const OVERLAY_SIDE: u8 = 16;

/// How long a toggle that has not been answered is taken to have worked.
const PATIENCE: Duration = Duration::from_secs(2);

thread_local! {
    /// Whether inspecting was last turned on or off, and when, until the server answers. Lines outrun answers.
    static TOGGLED: Cell<Option<(bool, Instant)>> = const { Cell::new(None) };
}

/// Returns whether the line was one of these.
pub(crate) fn run(words: &[&str], session: &mut Session, printer: &Printer) -> Result<bool> {
    let here = session.motion().map_or([0.0; 2], |motion| [motion.position.x, motion.position.z]);
    let place = |x, z| anyhow::Ok([number(x)?, number(z)?]);
    match *words {
        ["activity", "inspect"] => toggle_inspecting(session)?,
        ["activity", id] => session.act(&Pick { id: id.to_owned(), to: None })?,
        ["activity", id, x, z] | [id @ "travel", x, z] => {
            session.act(&Pick { id: id.to_owned(), to: Some(place(x, z)?) })?
        }
        ["plan", x, z] => session.act(&PlanTravel { to: place(x, z)? })?,
        ["plan", x, y, z] => session.act(&PlanTravelTo { to: [number(x)?, number(y)?, number(z)?] })?,
        ["travel", x, y, z] => session.act(&TravelTo { to: [number(x)?, number(y)?, number(z)?] })?,
        ["inspect"] => inspect(session, &Inspect { at: here })?,
        ["inspect", x, z] => inspect(session, &Inspect { at: place(x, z)? })?,
        ["overlay", layer, ref side @ ..] if side.len() <= 1 => {
            let side = side
                .first()
                .map_or(Ok(OVERLAY_SIDE), |side| side.parse())
                .context("an overlay has 1 to 64 cells a side")?;
            inspect(session, &InspectGrid { layer: layer.to_owned(), around: here, side })?;
        }
        ["activities"] => {
            let Activities { activities, layers } = session.mirror().state().unwrap_or_default();
            let offered: Vec<_> =
                activities.iter().filter(|text| text.in_panel).map(|text| &text.id).collect();
            printer.event(
                "activities",
                json!({ "offered": offered, "layers": layers, "doing": session.mirror().activities() }),
            );
        }
        ["knowledge"] => {
            let knowledge = session.mirror().knowledge();
            let side = session.mirror().knowledge().shape().side;
            let known = (0..side).flat_map(|z| (0..side).filter(move |x| knowledge.at([*x, z]) > 0)).count();
            printer.event("knowledge", json!({ "side": side, "known_cells": known }));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Turns inspecting on first, if it is off.
fn inspect(session: &mut Session, question: &impl lambeer_client::Message) -> Result<()> {
    if !is_inspecting(session) {
        toggle_inspecting(session)?;
    }
    Ok(session.act(question)?)
}

fn is_inspecting(session: &Session) -> bool {
    let unanswered = TOGGLED.get().filter(|(_, at)| at.elapsed() < PATIENCE);
    unanswered
        .map_or_else(|| session.mirror().activities().iter().any(|id| id == "inspect"), |(is_on, _)| is_on)
}

fn toggle_inspecting(session: &mut Session) -> Result<()> {
    session.act(&Pick { id: "inspect".into(), to: None })?;
    TOGGLED.set(Some((!is_inspecting(session), Instant::now())));
    Ok(())
}

pub(crate) fn show(message: &Received, session: &Session, printer: &Printer) {
    if let Some(ActivityChange { id, turn, label, reason }) = message.read() {
        if id == "inspect" {
            TOGGLED.set(TOGGLED.get().filter(|(is_on, _)| *is_on != reason.is_empty()));
        }
        let reason = Some(reason).filter(|reason| !reason.is_empty());
        printer.event("activity", json!({ "id": id, "change": turn, "label": label, "reason": reason }));
    } else if let Some(plan) = message.read::<TravelPlan>() {
        let mut fields = json!({ "to": plan.to.map(rounded), "reachable": plan.reachable });
        if plan.reachable {
            fields["steps"] = json!(plan.steps.len());
            fields["ticks"] = json!(plan.ticks);
            fields["effects"] = json!(plan.effects);
            for (key, value) in [
                ("distance_m", plan.distance_m),
                ("seconds", plan.seconds),
                ("hunger", plan.hunger),
                ("thirst", plan.thirst),
                ("energy", plan.energy),
            ] {
                fields[key] = rounded(value).into();
            }
        }
        printer.event("plan", fields);
    } else if let Some(Searched { kind, count }) = message.read() {
        printer.event(
            "searched",
            json!({ "item": session.mirror().inventory().kind(kind).map(|kind| &kind.id), "count": count }),
        );
    } else if let Some(Readout { at, knowledge, values }) = message.read() {
        let values: Value = values.into_iter().map(|(layer, value)| (layer, rounded(value))).collect();
        printer.event(
            "readout",
            json!({ "at": at.map(rounded), "knowledge": rounded(knowledge), "values": values }),
        );
    } else if let Some(Overlay { layer, origin, cell_m, side, values }) = message.read() {
        let rows: Vec<Vec<_>> = values
            .chunks(side.max(1).into())
            .map(|row| row.iter().map(|value| value.map(rounded)).collect())
            .collect();
        printer.event(
            "overlay",
            json!({ "layer": layer, "origin": origin.map(rounded), "cell_m": rounded(cell_m), "rows": rows }),
        );
    }
}
