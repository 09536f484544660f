//! `trace`, which follows one item.
//!
//! It has two sources. The history lasts, and knows names, places and times of day, but has only changes of hands. The
//! ledger also has the moves within one inventory, but keeps only the latest.

use std::collections::BTreeMap;

use lambeer_items::Entry;
use serde_json::{Value, json};

use super::Catalogue;
use crate::commands::{Outcome, Reply, rounded, take_id};
use crate::history::archive::{Filter, Found, Record, show_place};
use crate::host::prelude::*;
use crate::world::{describe_change, holder_json};
use crate::{Holder, Item, ItemId, Kinds, Place, World};

/// The most changes of hands that are shown. `history item ID` goes further back.
const MAX_RECORDS: usize = 500;

/// One line, by the ledger's count after it and the item that it is about.
type Steps = BTreeMap<(u64, ItemId), (Option<String>, Value)>;

pub(super) fn trace(_: &Catalogue, world: &mut World, word: String) -> Outcome {
    let id = ItemId(take_id(&word, "ITEM-ID", "inventory")?);
    let step = |(serial, entry): (u64, &Entry)| ((serial + 1, entry.item), from_ledger(world, entry));
    let recent: Steps = world.items.ledger().trace(id).map(step).collect();
    let item = world.items.get(id);
    let exists = item.is_some();
    let heading = format!("item {id} is {}", item.map_or("gone".into(), |item| whereabouts(world, item)));
    let holder = world.items.holder(id);
    let now = json!({
        "id": id,
        "now": item.map(|item| format!("{} x {} in {}", item.count(), Kinds::full_id(item.kind()), item.place())),
        "where": heading,
        "holder": holder_json(holder),
        "position": holder.and_then(|holder| world.position_of(holder)).map(|at| at.to_array().map(rounded)),
    });
    let filter = Filter {
        kinds: vec!["item", "loot"],
        item: Some(id),
        is_of_this_world: true,
        limit: MAX_RECORDS,
        ..Filter::default()
    };
    Ok(world.search_history(filter, move |found| match merge(recent.clone(), &found) {
        steps if steps.is_empty() && !exists => {
            Reply::failed(format!("there is no item {id}, and no record of one"))
        }
        steps => {
            let older =
                found.before.map(|before| format!("`history item {id} before {before}` has older entries"));
            let (lines, rows): (Vec<_>, Vec<_>) = steps.into_values().unzip();
            let lines = older.into_iter().chain(lines.into_iter().flatten());
            let text = lines.fold(heading.clone(), |text, line| format!("{text}\n  {line}"));
            let mut json = now.clone();
            json["history"] = rows.into();
            Reply::new(text, json)
        }
    }))
}

/// Says what an item is, who or what has it, and where they are.
pub(super) fn whereabouts(world: &World, item: &Item) -> String {
    let what = format!("{} x {}", item.count(), Kinds::full_id(item.kind()));
    let Some(holder) = world.items.holder(item.id()) else { return what };
    let with = match holder {
        Holder::Actor(actor) if world.actors.is_active(actor) => format!("with {}", world.name_of(actor)),
        Holder::Actor(actor) => format!("with {}, who is offline", world.name_of(actor)),
        Holder::Thing(thing) if world.lying_in(thing).is_some() => "on the ground".into(),
        Holder::Thing(_) => format!("in {}", world.name_of_holder(holder)),
    };
    let within = within(item.place()).map(|within| format!(", in the {within}"));
    let at = world.position_of(holder).map(|position| format!("  [at {}]", show_place(position)));
    format!("{what}, {with}{}{}", within.unwrap_or_default(), at.unwrap_or_default())
}

/// Names a place as far as it tells more than its holder does.
fn within(place: Place) -> Option<String> {
    match place {
        Place::Slot(_, slot) => Some(format!("{} slot", slot.name())),
        Place::Pockets(_) => Some("pockets".into()),
        Place::Inside(outer, compartment) => Some(format!("{compartment} of item {outer}")),
        _ => None,
    }
}

fn from_ledger(world: &World, entry: &Entry) -> (Option<String>, Value) {
    let Entry { item, count, place, cause, .. } = *entry;
    let (what, stack) = describe_change(entry.what);
    let kind = Kinds::full_id(entry.kind);
    let holder = match place {
        Place::Slot(actor, _) | Place::Pockets(actor) => Some(format!(" of {}", world.name_of(actor))),
        _ => None,
    };
    let whither = match place {
        Place::Thing(thing) => (thing.0 > 0).then(|| world.name_of_holder(Holder::Thing(thing))),
        _ => within(place).map(|within| within + &holder.unwrap_or_default()),
    };
    let with = stack.map(|stack| format!(" (stack {stack})")).unwrap_or_default();
    let text = whither.map(|whither| {
        format!("{:22}{count} x {kind} (item {item}) {what}{with}: {whither}, by {cause}", "")
    });
    let at_s = rounded(entry.at.as_secs_f64());
    let place = place.to_string();
    let json = json!({ "at_s": at_s, "id": item, "item": kind, "count": count, "what": what, "stack": stack, "place": place, "cause": cause });
    (text, json)
}

/// Adds the history's records to the ledger's steps. Where both have a step, the history's words are used.
fn merge(mut steps: Steps, found: &Found) -> Steps {
    for record in &found.records {
        let Some(item) = record.item else { continue };
        let (text, json) = steps.entry((record.ledger, item)).or_insert_with(|| (None, ledger_keys(record)));
        *text = Some(format!("{}  {}", record.when(), record.what_and_where()));
        json["at"] = json!(record.timestamp());
        json["text"] = json!(record.text);
        json["position"] = json!(record.position.map(|position| position.to_array().map(rounded)));
        for key in ["from", "to"] {
            json[key] = json!(record.details.get(key));
        }
    }
    steps
}

fn ledger_keys(record: &Record) -> Value {
    let detail = |key| record.details.get(key);
    json!({
        "at_s": rounded(record.world_time.as_secs_f64()),
        "id": record.item,
        "item": record.item_kind.map(Kinds::full_id),
        "count": detail("count"),
        "what": detail("what"),
        "stack": record.other_item,
        "place": detail("place"),
        "cause": detail("cause"),
    })
}
