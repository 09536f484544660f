//! Items. Scripts only make and destroy them, through the ledger and all or nothing.

use lambeer_sim::rules::suggest;
use lambeer_sim::serde_json::json;
use lambeer_sim::{Holder, Item, ItemId, Name, Place, Transaction, World};
use serde::Deserialize;

use super::players::{if_alive, no_such};
use super::world::list;
use super::{Answer, CHANGE, Call, Entry, LOOK, one};
use crate::Json;
use crate::sandbox::values::Tagged;

const MAX_COUNT: i32 = 10_000;

/// What finding a place for one stack costs.
const FUEL_PER_STACK: usize = 200;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "Player:give",
        signature: "(item: string | { Stack }, count: number?) -> (boolean, string?)",
        help: "Puts new items in their inventory: one kind, or a list such as `{ { item = \"Knife\" } }`. If any has no room or is too heavy, none is given.",
        fuel: CHANGE,
        run: |call| transact(call, |items, player, kind, count| items.give(kind, count, player)),
    },
    Entry {
        path: "Player:take",
        signature: "(item: string | { Stack }, count: number?) -> (boolean, string?)",
        help: "Destroys items that they carry loose, which is not worn, loaded or holding others. If any is missing, none \
               is taken.",
        fuel: CHANGE,
        run: |call| transact(call, |items, player, kind, count| items.consume(kind, count, player)),
    },
    Entry {
        path: "Player:count",
        signature: "(item: string) -> number",
        help: "Counts the items of a kind that they have anywhere.",
        fuel: CHANGE / 3,
        run: |call| {
            let holder = Holder::Actor(call.player("self")?);
            let kind = call.arguments.text("item").and_then(|typed| kind(call, &typed))?;
            let items = &call.world()?.items;
            let held = items.held_by(holder).into_iter().map(|id| &items[id]);
            one(held.filter(|item| item.kind() == kind).map(Item::count).sum::<u32>())
        },
    },
    Entry {
        path: "Player:items",
        signature: "() -> { Item }",
        help: "Lists all the stacks that they have.",
        fuel: CHANGE / 3,
        run: |call| call.player("self").and_then(|player| held_by(call, Holder::Actor(player))),
    },
    Entry {
        path: "lambeer.find_item",
        signature: "(name: string) -> ItemKind?",
        help: "Finds a kind of item by its id, in any case. It works while a script loads, so settings can be checked.",
        fuel: LOOK,
        run: |call| {
            let kinds = &call.script.program.known.items;
            let found = kinds.find(&call.arguments.text("name")?).and_then(|id| Some((id, kinds.get(id)?)));
            one(found.map(
                |(id, kind)| json!({ "id": id, "label": kind.label, "kg": kind.kg, "stack": kind.stack }),
            ))
        },
    },
    Entry {
        path: "Item.id",
        signature: "number",
        help: "The number that `trace` takes.",
        fuel: LOOK,
        run: |call| one(call.arguments.handle("self", "Item")?),
    },
    Entry {
        path: "Item.exists",
        signature: "boolean",
        help: "Whether the stack is still there. If it is not, reading its kind or its count raises an error.",
        fuel: LOOK,
        run: |call| one(read(call, |_| Json::Null).is_ok()),
    },
    Entry {
        path: "Item.kind",
        signature: "string",
        help: "The id of its kind, such as `Bandage`.",
        fuel: LOOK,
        run: |call| read(call, |item| json!(item.kind())),
    },
    Entry {
        path: "Item.count",
        signature: "number",
        help: "How many are in the stack.",
        fuel: LOOK,
        run: |call| read(call, |item| item.count().into()),
    },
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stack {
    item: String,
    count: Option<u16>,
}

fn kind(call: &Call, typed: &str) -> Result<Name, String> {
    let kinds = call.world()?.items.kinds();
    kinds.find(typed).ok_or_else(|| {
        let advice = |typed: &str| suggest(typed, kinds.iter().map(|(id, _)| &**id));
        // Finding advice looks at every kind.
        call.burn(kinds.iter().count() * 20).err().unwrap_or_else(|| no_such("item", typed, advice))
    })
}

/// Finds the kinds of some stacks, and pays for placing them.
pub(super) fn resolve(call: &Call, stacks: Vec<Stack>) -> Result<Vec<(Name, u32)>, String> {
    let resolve = |Stack { item, count }| {
        let kind = kind(call, &item)?;
        let count = u32::from(count.unwrap_or(1));
        let per_stack = call.world()?.items.kinds().get(kind).map_or(1, |kind| kind.stack);
        // No inventory or crate holds more than this, so no more are ever tried.
        call.burn(count.div_ceil(per_stack).min(100) as usize * FUEL_PER_STACK)?;
        Ok((kind, count))
    };
    stacks.into_iter().map(resolve).collect()
}

type Change = fn(&mut Transaction, lambeer_sim::ActorId, Name, u32) -> Result<(), &'static str>;

fn transact(call: &mut Call, change: Change) -> Answer {
    let player = call.body()?;
    let stacks = match call.arguments.peek().is_table() {
        true => call.arguments.table("item")?,
        false => vec![Stack {
            item: call.arguments.text("item")?,
            count: call.arguments.optional(|it| it.whole("count", 0..=MAX_COUNT))?.map(|count| count as u16),
        }],
    };
    let stacks = resolve(call, stacks)?;
    let cause = call.label()?;
    if_alive(call, player, |world| {
        world.transact(cause, |items| {
            stacks.iter().try_for_each(|(kind, count)| change(items, player, *kind, *count))
        })
    })
}

/// Makes items in a thing, in as many stacks as they take, up to a limit.
pub(super) fn fill(
    world: &mut World,
    cause: &str,
    place: Place,
    stacks: &[(Name, u32)],
) -> Result<(), String> {
    const MAX_STACKS: usize = 64;
    let per_stack = |kind| world.items.kinds().get(kind).map_or(1, |kind| kind.stack);
    let portions = stacks.iter().flat_map(|&(kind, count)| {
        let most = per_stack(kind);
        (0..count.div_ceil(most)).map(move |done| (kind, most.min(count - done * most)))
    });
    let portions: Vec<_> = portions.take(MAX_STACKS + 1).collect();
    if portions.len() > MAX_STACKS {
        return Err(format!("a crate holds {MAX_STACKS} stacks at most"));
    }
    let made = world.transact(cause, |items| {
        portions.iter().try_for_each(|(kind, count)| items.create(*kind, *count, place).map(drop))
    });
    made.map_err(|refusal| format!("those items cannot lie in a crate: {refusal}"))
}

pub(super) fn held_by(call: &Call, holder: Holder) -> Answer {
    list(call, call.world()?.items.held_by(holder).into_iter().map(Tagged::tagged))
}

fn read(call: &mut Call, property: fn(&Item) -> Json) -> Answer {
    let id = ItemId(call.arguments.handle("self", "Item")?);
    one(property(call.world()?.items.get(id).ok_or("that item is gone; ask `exists` first")?))
}
