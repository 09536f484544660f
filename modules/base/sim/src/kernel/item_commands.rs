//! The commands that show, find, prove, make and take items.

use serde_json::{Value, json};

use super::Catalogue;
use super::trace::{trace, whereabouts};
use crate::commands::{Command, Count, Outcome, Reply, Word, find_item_kind, rounded, take_id};
use crate::commands::{Number, Optional};
use crate::host::prelude::*;
use crate::world::holder_json;
use crate::{ActorId, Holder, Item, ItemId, Kinds, Place, Setup, ThingId, World};

const MAX_GIVEN: u32 = 10_000;

/// How many stacks `audit items` looks at in one step, so that no frame waits long for it.
const AUDIT_STEP: usize = 4096;

/// How many stacks `find` lists.
const MAX_FOUND: usize = 200;

pub(super) fn declare(setup: &mut Setup<Catalogue>) {
    setup.player_command(
        Command::query("inventory", "Lists everything that a player carries.").even_offline(),
        (),
        inventory,
    );
    setup.command(Command::query("items", "Lists the kinds of item."), (), kinds);
    setup.command(
        Command::query("audit items", "Recounts every item, and compares that with the ledger."),
        (),
        audit,
    );
    setup.command(Command::query("trace", "Shows the history of one item."), Word("ITEM-ID"), trace);
    setup.player_command(
        Command::cheat("Give", "Puts new items in the inventory.").even_offline(),
        (Word("ITEM"), Count(MAX_GIVEN)),
        give,
    );
    let help = "Lists everything in a corpse, a container or a pile, whose id `near` shows.";
    setup.command(Command::query("contents", help).giving_way(), Word("THING-ID"), contents);
    let help = "Lists where the items of a kind are, newest first.";
    setup.command(Command::query("find", help).giving_way(), Word("ITEM"), find);
    let help = "Destroys an item or part of a stack, with what is inside it, wherever it is.";
    let count = Optional(Number("COUNT", 1.0..=f64::from(u32::MAX)));
    setup.command(Command::change("take", help).giving_way(), (Word("ITEM-ID"), count), take);
}

fn inventory(_: &Catalogue, world: &mut World, actor: ActorId, (): ()) -> Outcome {
    let weight_kg = world.items.gear(actor).weight_kg();
    Ok(list_items(world, Holder::Actor(actor))
        .about(&format!("{weight_kg} kg"), json!({ "weight_kg": weight_kg })))
}

fn contents(_: &Catalogue, world: &mut World, word: String) -> Outcome {
    let id = ThingId(take_id(&word, "THING-ID", "near")?);
    let thing = world.things.get(id).ok_or_else(|| format!("there is no thing {id}; it may have decayed"))?;
    let holder = Holder::Thing(id);
    let json =
        json!({ "id": id, "kind": thing.kind(), "position": thing.position().to_array().map(rounded) });
    Ok(list_items(world, holder).about(&world.name_of_holder(holder), json))
}

fn list_items(world: &World, holder: Holder) -> Reply {
    let row = |item: &Item| {
        let (place, within) = match item.place() {
            Place::Slot(_, slot) => (slot.name().to_owned(), None),
            Place::Inside(outer, compartment) => (compartment.to_string(), Some(outer)),
            Place::Thing(_) => ("contents".to_owned(), None),
            _ => ("pockets".to_owned(), None),
        };
        let id = item.id();
        let kind = Kinds::full_id(item.kind());
        let count = item.count();
        let mut json = json!({ "id": id, "item": kind, "count": count, "place": place });
        let stains = [("blood", item.stains.blood()), ("wetness", item.stains.wetness())];
        let extras = (stains
            .into_iter()
            .filter(|(_, share)| *share > 0.0)
            .map(|(key, share)| (key, json!(rounded(share)))))
        .chain(within.map(|outer| ("in", json!(outer))))
        .chain(world.hooks.item_lines.iter().filter_map(|(key, read)| Some((*key, read(world, item)?))))
        .chain(world.items.kind_of(id).is_none().then_some(("inert", Value::Bool(true))));
        let mut text = format!("{id:>8}  {count:>3} x {kind:<22} {place}", id = id.0);
        for (key, value) in extras {
            text += &format!("  {key} {value}");
            json[key] = value;
        }
        Reply::new(text, json)
    };
    Reply::list("items", world.items.held_by(holder).into_iter().map(|id| row(&world.items[id])))
}

fn find(_: &Catalogue, world: &mut World, typed: String) -> Outcome {
    let kind = find_item_kind(world, &typed)?;
    let (stacks, items) = world.items.of_kind(kind);
    let row = |item: &Item| {
        let holder = world.items.holder(item.id());
        let position =
            holder.and_then(|holder| world.position_of(holder)).map(|at| at.to_array().map(rounded));
        let text = whereabouts(world, item);
        Reply::new(
            format!("{:>8}  {text}", item.id().0),
            json!({ "id": item.id(), "count": item.count(), "holder": holder_json(holder), "position": position, "where": text }),
        )
    };
    let more = (stacks > MAX_FOUND).then(|| format!("and {} older stacks", stacks - MAX_FOUND));
    let json = json!({ "item": Kinds::full_id(kind), "stacks": stacks });
    Ok(Reply::list("items", items.take(MAX_FOUND).map(row)).ending_with(more.as_deref(), json))
}

fn take(_: &Catalogue, world: &mut World, (word, count): (String, Option<f64>)) -> Outcome {
    let id = ItemId(take_id(&word, "ITEM-ID", "inventory")?);
    let item =
        world.items.get(id).ok_or_else(|| format!("there is no item {id}; `trace {id}` may say why"))?;
    let before = item.count();
    let count = count.unwrap_or(before.into());
    if count.fract() != 0.0 || count > before.into() {
        return Err(format!("COUNT must be a whole number up to {before}, which is all of that stack"));
    }
    let heading = format!("item {id}, {}", whereabouts(world, item));
    let json = json!({ "id": id, "item": Kinds::full_id(item.kind()), "holder": holder_json(world.items.holder(id)) });
    world
        .transact("admin", |items| items.destroy(id, count as u32))
        .map_err(|refusal| refusal.to_string())?;
    Ok(Reply::changed("count", before, before - count as u32).about(&heading, json))
}

fn kinds(_: &Catalogue, world: &mut World, (): ()) -> Outcome {
    let rows = world.items.kinds().iter().map(|(id, kind)| {
        let id = Kinds::full_id(*id);
        let text = format!("{id:<24} {} kg, size {}, stacks to {}", kind.kg, kind.size, kind.stack);
        Reply::new(text, json!({ "item": id, "kg": kind.kg, "size": kind.size, "stack": kind.stack }))
    });
    Ok(Reply::list("kinds", rows))
}

fn audit(_: &Catalogue, world: &mut World, (): ()) -> Outcome {
    let World { items, actors, things, .. } = world;
    let exists = |holder| match holder {
        Holder::Actor(actor) => actors.get(actor).is_some(),
        Holder::Thing(thing) => things.get(thing).is_some(),
    };
    let Some(audit) = items.recount(AUDIT_STEP, exists) else {
        return Ok(Reply::unfinished(
            "the recount is not finished; ask again, and it goes on from there".into(),
        ));
    };
    let total = audit.total();
    let wrong = audit.kinds.iter().filter(|(_, balance)| balance.imbalance() > 0);
    Ok(Reply::fields(json!({
        "created": total.created,
        "destroyed": total.destroyed,
        "present": total.present,
        "balanced": audit.imbalance() == 0,
        "imbalance": audit.imbalance(),
        "unbalanced": wrong.map(|(kind, _)| Kinds::full_id(*kind)).collect::<Vec<_>>(),
        "stacks": world.items.stacks(),
    })))
}

fn give(_: &Catalogue, world: &mut World, actor: ActorId, (typed, count): (String, u32)) -> Outcome {
    let kind = find_item_kind(world, &typed)?;
    world.living(actor)?;
    let carried = |world: &World| -> u32 {
        let items = world.items.held_by(Holder::Actor(actor)).into_iter().map(|id| &world.items[id]);
        items.filter(|item| item.kind() == kind).map(Item::count).sum()
    };
    let before = carried(world);
    let given = world.transact("cheat", |items| items.give(kind, count, actor));
    given.map_err(|refusal| format!("cannot take {count} x {}: {refusal}", Kinds::full_id(kind)))?;
    Ok(Reply::changed(&Kinds::full_id(kind), before, carried(world)))
}
