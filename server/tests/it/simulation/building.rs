//! Players who build, lock and raid at random, and what must hold of what they make.

use std::collections::BTreeSet;
use std::time::Instant;

use lambeer_client::messages::{Alteration, Destination, EnterCode, Interact, Invoke, MoveItem, SetCode};
use lambeer_client::{ActionError, Input, Session, Vec2, Vec3, view};
use lambeer_sim::{Holder, ThingId, World};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Happened;

pub(super) fn is_at_a_fixture(session: &Session, now: Instant) -> bool {
    view::things(session, now)
        .iter()
        .any(|thing| thing.is_in_reach && ["box", "door"].contains(&&*thing.kind))
}

/// Does one thing to a structure, which may well be refused. Returns how many milliseconds to leave for it.
pub(super) fn act(session: &mut Session, now: Instant, rng: &mut StdRng) -> Result<u64, ActionError> {
    let here = session.motion().map_or(Vec3::ZERO, |it| it.position);
    let near =
        |rng: &mut StdRng| Vec2::new(here.x, here.z) + Vec2::from(rng.random::<[f32; 2]>()) * 7.0 - 3.5;
    let things = view::things(session, now).into_iter();
    let fixtures = things.filter(|it| it.is_in_reach && ["door", "box", "claim_post"].contains(&&*it.kind));
    let fixture = fixtures.choose(rng).map(|thing| thing.id);
    let inventory = session.mirror().inventory();
    let charge = inventory.all_of("TimedCharge").next().map(|item| item.id);
    let carried = inventory.carried().choose(rng).map_or(0, |item| item.id);
    let code = ["1234", "0000"].choose(rng).unwrap().to_string();
    session.set_input(Input { forward: 0, right: 0, ..session.input() });
    match (rng.random_range(0..20), fixture) {
        (0..3, Some(thing)) => session.act(&Interact { thing })?,
        (3..5, Some(thing)) => session.act(&SetCode { thing, code })?,
        (5..7, Some(thing)) => session.act(&EnterCode { thing, code })?,
        (7..11, Some(thing)) => {
            session.act(&MoveItem { item: carried, count: 1, to: Destination::Thing(thing) })?
        }
        (11..14, Some(_)) | (11, None) => {
            session.set_build_mode(false)?;
            session.act(&Invoke { verb: "set_charge".into(), target: charge.unwrap_or(0) })?
        }
        _ if !session.is_building() => session.set_build_mode(true)?,
        (12..15, _) => {
            let how = *[Alteration::Repair, Alteration::TakeBack].choose(rng).unwrap();
            if let Some(piece) = view::piece_at(session, near(rng), false) {
                session.act(&piece.alter(how))?;
            }
            session.set_build_mode(false)?;
        }
        _ => {
            let kinds = view::piece_kinds(session).into_iter();
            let previews = kinds.filter_map(|kind| view::preview(session, &kind.id, near(rng), 30.0, now));
            let allowed: Vec<_> = previews.filter(|preview| preview.refusal.is_none()).collect();
            if let Some(preview) = allowed.choose(rng) {
                session.act(&preview.action)?;
            }
            session.set_build_mode(false)?;
        }
    }
    Ok(150)
}

/// Every piece must have some Health, and every door, box and post that is in the world must be one piece's.
pub(super) fn check(world: &World, happened: &mut Happened) {
    let structures = world.structures();
    let mut fixtures = BTreeSet::new();
    for piece in structures.all().flat_map(|(_, structure)| structure.pieces().values()) {
        let full = structures.kinds().grade(piece.grade).unwrap().health;
        assert!(piece.health > 0.0 && piece.health <= full, "{piece:?}");
        assert!(piece.provenance.thing.is_none_or(|thing| fixtures.insert(ThingId(thing))), "{piece:?}");
        happened.extend((!piece.provenance.is_free).then(|| "piece built".into()));
        happened.extend((piece.health < full).then(|| "piece damaged".into()));
        happened.extend(piece.is_open.then(|| "door opened".into()));
    }
    let things = ["door", "box", "claim_post"].into_iter().flat_map(|kind| world.things.of_kind(kind));
    assert_eq!(BTreeSet::from_iter(things.filter(|it| !it.is_hidden()).map(|it| it.id())), fixtures);
    let is_filled = |thing: &ThingId| !world.items.held_by(Holder::Thing(*thing)).is_empty();
    happened.extend(fixtures.iter().any(is_filled).then(|| "item stored".into()));
    happened.extend((world.things.count_of_kind("charge") > 0).then(|| "charge set".into()));
}
