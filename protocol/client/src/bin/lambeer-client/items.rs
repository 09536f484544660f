//! The lines that handle items.

use anyhow::{Context, Result, anyhow};
use lambeer_client::messages::{
    Appearance, Craft, Destination, ItemView, Location, Lying, MoveItem, PlaceItem, QueueCraft, Slot,
    UseItem, WeaponState,
};
use lambeer_client::{Session, view};
use serde_json::{Value, json};

use crate::print::{Printer, add_fields, add_verbs};

/// The item that a line names is not there. It is shown as the server's own refusals are.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Missing(pub(crate) &'static str);

/// Returns whether the line was one of these.
pub(crate) fn run(words: &[&str], session: &mut Session, printer: &Printer) -> Result<bool> {
    match *words {
        ["use", item] => session.act(&UseItem { item: spare(session, item)?.id })?,
        ["place", item] => session.act(&PlaceItem { item: spare(session, item)?.id })?,
        ["drop", item, ref count @ ..] => {
            session.act(&moving(spare(session, item)?, count, Destination::Ground)?)?
        }
        ["equip" | "wear", item, ref slot @ ..] if slot.len() <= 1 => {
            equip(session, item, slot.first().copied())?
        }
        ["stow", item] => session.act(&moving(in_use(session, item)?, &[], Destination::Stowed)?)?,
        ["take", item, ref count @ ..] => take(session, item, count)?,
        ["put", item, ref count @ ..] => {
            let container = session.mirror().inventory().looting().ok_or(Missing("not_looting"))?;
            session.act(&moving(spare(session, item)?, count, Destination::Thing(container))?)?;
        }
        ["split", item, count] => {
            let item = spare(session, item)?;
            let beside = if let Location::Inside(bag, _) = item.location {
                Destination::Bag(bag)
            } else {
                Destination::Pockets
            };
            session.act(&moving(item, &[count], beside)?)?;
        }
        ["merge", item, onto] => {
            let item = spare(session, item)?;
            let onto =
                carried(session, onto).find(|other| other.id != item.id).ok_or(Missing("not_carried"))?;
            session.act(&moving(item, &[], Destination::Stack(onto.id))?)?;
        }
        ["craft", recipe, count] => {
            let count = count.parse().ok().filter(|count| (1..=100).contains(count));
            let count =
                count.context("give a recipe as `recipes` lists it, and then a count from 1 to 100")?;
            session.act(&QueueCraft { recipe: recipe.to_owned(), count })?
        }
        ["craft", recipe] => session.act(&Craft { recipe: recipe.to_owned() })?,
        ["style", base @ ("male" | "female"), hair, skin, eyes] => {
            let [hair, skin, eyes] =
                [hair, skin, eyes].map(|pick| pick.parse().context("a style is a number from 0"));
            session.act(&Appearance { female: base == "female", hair: hair?, skin: skin?, eyes: eyes? })?;
        }
        ["inventory"] => show_inventory(session, printer),
        ["recipes"] => show_recipes(session, printer),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Returns whether `word`, an id or a kind, means this item.
fn means(session: &Session, word: &str, id: u64, kind: u16) -> bool {
    word.parse() == Ok(id) || session.mirror().inventory().kind_number(word) == Some(kind)
}

pub(crate) fn carried<'a>(session: &'a Session, word: &'a str) -> impl Iterator<Item = &'a ItemView> {
    session.mirror().inventory().carried().filter(move |item| means(session, word, item.id, item.kind))
}

/// Of the items that `word` means, returns one that is least in use: packed, then slung or worn, then held, then
/// loaded.
pub(crate) fn spare<'a>(session: &'a Session, word: &'a str) -> Result<&'a ItemView, Missing> {
    let inventory = session.mirror().inventory();
    let busyness = |item: &&ItemView| match &item.location {
        Location::Slot(slot) => 1 + u8::from(slot.other_hand().is_some()),
        _ if inventory.is_loaded(item) => 3,
        _ => 0,
    };
    carried(session, word).min_by_key(busyness).ok_or(Missing("not_carried"))
}

pub(crate) fn in_use<'a>(session: &'a Session, word: &'a str) -> Result<&'a ItemView, Missing> {
    let idleness = |item: &&ItemView| {
        if let Location::Slot(slot) = item.location { u8::from(slot.other_hand().is_none()) } else { 2 }
    };
    carried(session, word).min_by_key(idleness).ok_or(Missing("not_carried"))
}

fn count_or(all: u32, words: &[&str]) -> Result<u32> {
    match words {
        [] => Ok(all),
        [count] => count.parse().with_context(|| format!("`{count}` is not a count")),
        _ => Err(anyhow!("only a count may follow the item")),
    }
}

fn moving(item: &ItemView, count: &[&str], to: Destination) -> Result<MoveItem> {
    Ok(MoveItem { item: item.id, count: count_or(item.count, count)?, to })
}

fn equip(session: &mut Session, word: &str, slot: Option<&str>) -> Result<()> {
    let item = spare(session, word)?;
    let worn = session.mirror().inventory().kind(item.kind).and_then(|kind| kind.worn);
    let slot = match slot {
        None => worn.unwrap_or(Slot::RightHand),
        Some("left") => Slot::LeftHand,
        Some("right") => Slot::RightHand,
        Some(name) => Slot::ALL.into_iter().find(|slot| slot.name() == name).ok_or_else(|| {
            anyhow!("`{name}` is not one of left, right, {}", Slot::ALL.map(Slot::name).join(", "))
        })?,
    };
    Ok(session.act(&moving(item, &[], Destination::Slot(slot))?)?)
}

/// Takes from the open container, or else the nearest such item that lies in the open.
fn take(session: &mut Session, word: &str, count: &[&str]) -> Result<()> {
    let mirror = session.mirror();
    let is_wanted = |id, kind| word == "all" || means(session, word, id, kind);
    let loot = mirror.inventory().loot().filter(|item| match item.location {
        Location::Thing(_) => is_wanted(item.id, item.kind),
        _ => word != "all" && !mirror.inventory().is_loaded(item) && is_wanted(item.id, item.kind),
    });
    let mut found: Vec<_> =
        loot.map(|item| (item.id, item.count)).take(if word == "all" { usize::MAX } else { 1 }).collect();
    if found.is_empty() {
        let lying = |entity| mirror.public(entity).filter(|lying: &Lying| is_wanted(lying.item, lying.kind));
        let here = session.motion().map(|motion| motion.position).unwrap_or_default();
        let piles = mirror
            .entities()
            .filter_map(|entity| Some((entity.placement().position.distance(here), lying(entity)?)));
        let (_, nearest) = piles.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Missing("out_of_reach"))?;
        found.push((nearest.item, nearest.count));
    }
    for (item, all) in found {
        session.act(&MoveItem { item, count: count_or(all, count)?, to: Destination::Stowed })?;
    }
    Ok(())
}

/// Describes an item as a line of JSON.
pub(crate) fn describe(session: &Session, item: &view::Item) -> Value {
    let kind = session.mirror().inventory().kind(item.kind).map(|kind| &kind.id);
    let mut line = json!({ "id": item.id, "item": kind, "count": item.count, "place": item.place });
    if let Some(outer) = item.within {
        line["in"] = json!(outer);
    }
    if let Some(WeaponState { condition, automatic, bolt_locked }) = item.weapon {
        line["condition"] = json!(f64::from(condition) / 100.0);
        for (key, _) in
            [("automatic", automatic), ("bolt_locked", bolt_locked)].into_iter().filter(|(_, is_so)| *is_so)
        {
            line[key] = json!(true);
        }
    }
    if let Some(percent) = item.freshness {
        line["freshness"] = json!(f64::from(percent) / 100.0);
    }
    add_fields(&mut line, &item.fields);
    line
}

fn show_inventory(session: &Session, printer: &Printer) {
    let inventory = view::inventory(session);
    let in_full = |item: &view::Item| {
        let mut line = describe(session, item);
        line["label"] = json!(item.label);
        line["weight_kg"] = json!(item.weight_kg);
        if let Some(description) = session.mirror().descriptions().items.get(&item.kind) {
            line["description"] = json!(description);
        }
        add_verbs(&mut line, &item.verbs);
        line
    };
    let items: Vec<_> = inventory.carried.iter().map(in_full).collect();
    let mut line = json!({ "items": items, "weight_kg": inventory.weight_kg });
    add_fields(&mut line, &inventory.fields);
    printer.event("inventory", line);
}

fn show_recipes(session: &Session, printer: &Printer) {
    let inventory = session.mirror().inventory();
    let side = |items: &[(u16, u32)]| -> Value {
        items.iter().filter_map(|(kind, count)| Some((&inventory.kind(*kind)?.id, *count))).collect()
    };
    for recipe in view::recipes(session) {
        let line = json!({
            "id": recipe.id,
            "inputs": side(&recipe.inputs),
            "outputs": side(&recipe.outputs),
            "seconds": recipe.seconds,
            "heat": recipe.needs_heat,
            "refusal": recipe.verb.and_then(|verb| verb.refusal),
        });
        printer.event("recipe", line);
    }
}
