//! The `Compensate` cheat, which gives a player copies of what they lost.

use std::collections::BTreeMap;

use serde_json::json;

use crate::commands::{Outcome, Params, Reply, Words, take_id};
use crate::host::prelude::*;
use crate::kernel::Kernel;
use crate::{ActorId, Holder, Item, ItemId, Kinds, Place, Transaction, World};

pub(super) fn outer(item: &Item) -> Option<ItemId> {
    if let Place::Inside(outer, _) = item.place() { Some(outer) } else { None }
}

/// The number of a death, and perhaps the id of one item that was held at it.
pub(super) struct DeathAndItem;

impl Params for DeathAndItem {
    type Value = (u64, Option<ItemId>);

    fn usage(&self) -> String {
        "DEATH [ITEM-ID]".into()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<Self::Value, String> {
        let word = words.take("DEATH")?;
        let death =
            word.parse().map_err(|_| format!("DEATH is the number that `deaths` shows, not `{word}`"))?;
        let has_item =
            words.peek().is_some_and(crate::game::looks_like_a_number) || words.remaining().count() == 2;
        let item = has_item.then(|| take_id(&words.take("ITEM-ID")?, "ITEM-ID", "deaths")).transpose()?;
        Ok((death, item.map(ItemId)))
    }
}

pub(super) fn compensate(
    _: &Kernel,
    world: &mut World,
    actor: ActorId,
    (number, only): (u64, Option<ItemId>),
) -> Outcome {
    let found = world.belongings(actor).find(|(kept, _)| *kept == number).map(|(_, death)| death.clone());
    let mut death = found
        .ok_or_else(|| format!("nothing is kept of a death {number}; `deaths {actor}` lists what is"))?;
    for item in &mut death.items {
        item.data.wake(&world.hooks.schema)?;
    }
    // What the player has got back by themselves is passed over as if it had been given.
    let is_held = |id: &ItemId| world.items.holder(*id) == Some(Holder::Actor(actor));
    let held: Vec<_> = death.items.iter().map(Item::id).filter(is_held).collect();
    death.given.extend(&held);
    let already = death.given.len();
    let wanted: Vec<Item> = match only {
        Some(id) => {
            let root = death.items.iter().find(|item| item.id() == id);
            death
                .still_owed(root.ok_or_else(|| format!("held no item {id} at death {number}"))?)
                .into_iter()
                .cloned()
                .collect()
        }
        None => death.items.clone(),
    };
    let mut given = Vec::new();
    let mut refused = Vec::new();
    // A bag that does not fit is passed over, and its contents then get a turn of their own.
    for item in &wanted {
        if death.given.contains(&item.id()) || (only != Some(item.id()) && death.was_loaded(world, item)) {
            continue;
        }
        let owed = death.still_owed(item);
        match world.transact("compensation", |items| give_copies(items, &owed, actor)) {
            Ok(copy) => {
                let ids: Vec<_> = owed.iter().map(|item| item.id()).collect();
                death.given.extend(ids);
                given.push((item, copy));
            }
            Err(refusal) => refused.push((item, refusal.to_string())),
        }
    }
    let name = |item: &Item| format!("{} x {}", item.count(), Kinds::full_id(item.kind()));
    let left: Vec<_> = refused.iter().map(|(item, reason)| format!("{} ({reason})", name(item))).collect();
    let left = (!left.is_empty())
        .then(|| format!("cannot take {}; run this again once that is mended", left.join(", ")));
    if given.is_empty() {
        let is_held = wanted.first().is_some_and(|first| held.contains(&first.id()));
        let why = if is_held { "has that again" } else { "has been compensated for that already" };
        return Err(left.unwrap_or_else(|| why.into()));
    }
    world.mark_as_given(actor, &death.given[already..]);
    let row = |(item, copy): &(&Item, ItemId)| {
        Reply::new(
            format!("given {} as item {copy}, in place of item {}", name(item), item.id()),
            json!({ "id": copy, "original": item.id(), "item": Kinds::full_id(item.kind()), "count": item.count() }),
        )
    };
    let owed: Vec<_> = refused.iter().map(|(item, _)| item.id()).collect();
    Ok(Reply::list("given", given.iter().map(row)).ending_with(left.as_deref(), json!({ "owed": owed })))
}

/// Copies an item and its contents onto a body: where it was if that is free, and else wherever there is room.
fn give_copies(items: &mut Transaction, originals: &[&Item], actor: ActorId) -> Result<ItemId, &'static str> {
    let mut copies = BTreeMap::new();
    for original in originals {
        let place = match original.place() {
            Place::Inside(outer, compartment) => {
                copies.get(&outer).map(|copy| Place::Inside(*copy, compartment))
            }
            _ => None,
        };
        copies.insert(original.id(), items.copy(original, place)?);
    }
    let root = originals[0];
    let copy = copies[&root.id()];
    if outer(root).is_some() || items.attempt(|items| items.put(copy, root.count(), root.place())).is_err() {
        items.stow(copy, root.count(), actor)?;
    }
    Ok(copy)
}
