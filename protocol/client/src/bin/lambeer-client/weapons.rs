//! The lines that fight, and work on weapons.

use std::time::Instant;

use anyhow::{Result, bail};
use lambeer_client::messages::{Hand, Handle, Strike, Work};
use lambeer_client::{BodyPart, Session, Vec3, view};

use crate::items::{Missing, carried, in_use, spare};

/// Returns whether the line was one of these.
pub(crate) fn run(words: &[&str], session: &mut Session) -> Result<bool> {
    let now = Instant::now();
    match *words {
        ["attack", ref side @ ..] => session.attack(now, hand(session, side)?, Strike::Primary)?,
        ["heavy", ref side @ ..] => session.attack(now, hand(session, side)?, Strike::Heavy)?,
        ["throw", ref side @ ..] => session.attack(now, hand(session, side)?, Strike::Throw)?,
        ["shove"] => session.attack(now, Hand::Right, Strike::Shove)?,
        ["kick"] => session.attack(now, Hand::Right, Strike::Kick)?,
        [verb @ ("hold" | "release"), ref side @ ..] => {
            session.hold_trigger(hand(session, side)?, verb == "hold")
        }
        ["shoulder", side @ ("left" | "right")] => session.set_left_shoulder(side == "left"),
        [verb @ ("face" | "target"), ref name @ ..] => face(session, now, &name.join(" "), verb == "target")?,
        ["reload", ref side @ ..] => on_held(session, side, Work::Reload)?,
        ["charge", ref side @ ..] => on_held(session, side, Work::Charge)?,
        ["bolt", ref side @ ..] => on_held(session, side, Work::ReleaseBolt)?,
        ["check", ref side @ ..] => on_held(session, side, Work::Check)?,
        ["mode", ref side @ ..] => on_held(session, side, Work::SwitchMode)?,
        ["remove", ref side @ ..] => on_held(session, side, Work::Remove)?,
        ["insert", item, ref side @ ..] => on_held(session, side, Work::Insert(spare(session, item)?.id))?,
        ["attach", item, ref side @ ..] => on_held(session, side, Work::Attach(spare(session, item)?.id))?,
        ["detach", item, ref side @ ..] => {
            let fitted = carried(session, item).find(|item| session.mirror().inventory().is_loaded(item));
            let work = Work::Detach(fitted.ok_or(Missing("not_carried"))?.id);
            on_held(session, side, work)?;
        }
        ["load", item, rounds] => {
            session.act(&Handle {
                item: spare(session, item)?.id,
                work: Work::Load(spare(session, rounds)?.id),
            })?;
        }
        ["unload", item] => session.act(&Handle { item: spare(session, item)?.id, work: Work::Unload })?,
        ["repair", item, with] => {
            session.act(&Handle {
                item: in_use(session, item)?.id,
                work: Work::Repair(spare(session, with)?.id),
            })?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Left out, it is the right hand, unless only the left holds anything.
fn hand(session: &Session, side: &[&str]) -> Result<Hand> {
    let holds = |hand: Hand| session.mirror().inventory().slot(hand.slot()).is_some();
    match side {
        ["left"] => Ok(Hand::Left),
        [] if holds(Hand::Left) && !holds(Hand::Right) => Ok(Hand::Left),
        ["right"] | [] => Ok(Hand::Right),
        _ => bail!("`{}` is not one of left, right", side.join(" ")),
    }
}

fn on_held(session: &mut Session, side: &[&str], work: Work) -> Result<()> {
    let item = session.mirror().inventory().slot(hand(session, side)?.slot()).ok_or(Missing("not_held"))?.id;
    Ok(session.act(&Handle { item, work })?)
}

/// Aims at the nearest body in view that has this name or id: at its torso, or at its weak spot.
fn face(session: &mut Session, now: Instant, name: &str, is_high: bool) -> Result<()> {
    let name = name.trim_matches('"');
    let is_meant = |body: &view::Body| {
        body.name.to_lowercase() == name
            || format!("#{}", body.id) == name
            || body.creature.as_ref().is_some_and(|creature| creature.species.eq_ignore_ascii_case(name))
    };
    let id = view::bodies(session, now)
        .into_iter()
        .find(|body| body.is_alive && is_meant(body))
        .map(|body| body.id);
    let (id, body) =
        session.bodies(now).find(|(other, _)| Some(*other) == id).ok_or(Missing("not_in_view"))?;
    match session.weak_spot(now, id).filter(|_| is_high) {
        Some(spot) => aim_at(session, spot),
        None => session.look_at(body.center(BodyPart::Torso)),
    }
    Ok(())
}

/// Aims whatever the player holds at a point.
pub(crate) fn aim_at(session: &mut Session, point: Vec3) {
    if held_weapons(session).any(|weapon| weapon.is_firearm) {
        session.look_at(point)
    } else {
        session.swing_toward(point)
    }
}

pub(crate) fn held_weapons(session: &Session) -> impl Iterator<Item = view::Weapon> {
    let held = Hand::BOTH.into_iter().filter_map(|hand| session.mirror().inventory().slot(hand.slot()));
    held.filter_map(|item| view::item_kind(session, item.kind)?.weapon)
}
