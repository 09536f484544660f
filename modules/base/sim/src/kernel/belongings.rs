//! What players held when they died, and giving that back.
//!
//! This is kept in the world and not in the history. So the copies, and the mark that says they were given, are in one
//! checkpoint, and no crash lets an item be given twice. It also lets a replay give them again.

mod compensate;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::compensate::{DeathAndItem, compensate, outer};
use super::Kernel;
use crate::commands::{Command, Outcome, Reply, rounded};
use crate::events::Forgetting;
use crate::history::archive::{Filter, show_place};
use crate::host::prelude::*;
use crate::{ActorId, Data, Holder, Item, ItemId, Key, Kinds, Place, Setup, Vec3, World};

/// How many of a player's deaths are kept. One at which they held nothing does not count.
const MAX_KEPT: usize = 10;

/// How many times a player has died.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct DeathCount(u32);

impl Data for DeathCount {
    const NAME: &'static str = "kernel.deaths";
}

/// One death.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Belongings {
    text: String,
    position: Vec3,
    /// The items as they were, each container before its contents.
    items: Vec<Item>,
    /// Those of them that have been given back, for this death or for another at which they were held.
    given: Vec<ItemId>,
}

/// The items never change, so their ids stand for them.
impl PartialEq for Belongings {
    fn eq(&self, other: &Self) -> bool {
        self.items.iter().map(Item::id).eq(other.items.iter().map(Item::id)) && self.given == other.given
    }
}

impl Data for Belongings {
    const NAME: &'static str = "kernel.belongings";
}

/// Returns the numbers of a player's notes. The first, plus the number of a death, is that death's. They are far from
/// the numbers that modules use, so that no change of theirs has one written again.
fn notes_of(actor: ActorId) -> RangeInclusive<u64> {
    let first = (1 << 61) + (u64::from(actor.0) << 28);
    first..=first + ((1 << 28) - 1)
}

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    setup.kernel_data::<DeathCount>();
    setup.kernel_data::<Belongings>();
    setup.on(|_, world, forgetting: &Forgetting| world.drop_oldest_belongings(forgetting.actor, 0));
    let help = "Lists a player's latest deaths, and what they held at each.";
    setup.player_command(Command::query("deaths", help).even_offline().giving_way(), (), deaths);
    let help = "Gives a player new copies of what they held at a death that `deaths` lists: all of it, or one item. \
                Each can be given once, and not while they have it again.";
    setup.player_command(
        Command::cheat("Compensate", help).even_offline().giving_way(),
        DeathAndItem,
        compensate,
    );
}

impl World {
    /// Notes what a dying player holds, and returns the number of this death.
    pub(crate) fn keep_belongings(&mut self, actor: ActorId, text: &str) -> u32 {
        let count = self.actors[actor].data.get_mut(self.hooks.kernel_value::<Key<DeathCount>>());
        count.0 += 1;
        let number = count.0;
        let held = self.items.held_by(Holder::Actor(actor));
        if !held.is_empty() {
            let was_given = |id: &&ItemId| self.belongings(actor).any(|(_, death)| death.given.contains(id));
            let given = held.iter().filter(was_given).copied().collect();
            let items = held.into_iter().map(|id| self.items[id].clone()).collect();
            let position = self.actors[actor].position();
            *self.notes.edit(self.hooks.kernel_value(), notes_of(actor).start() + u64::from(number)) =
                Belongings { text: text.to_owned(), position, items, given };
            self.drop_oldest_belongings(actor, MAX_KEPT);
        }
        number
    }

    fn mark_as_given(&mut self, actor: ActorId, items: &[ItemId]) {
        let numbers: Vec<_> = self.belongings(actor).map(|(number, _)| number).collect();
        for number in numbers {
            let death: &mut Belongings =
                self.notes.edit(self.hooks.kernel_value(), notes_of(actor).start() + number);
            death.given.extend(death.items.iter().map(Item::id).filter(|id| items.contains(id)));
        }
    }

    fn drop_oldest_belongings(&mut self, actor: ActorId, keep: usize) {
        let key: Key<Belongings> = self.hooks.kernel_value();
        let kept: Vec<_> = self.notes.within(key, notes_of(actor)).map(|(note, _)| note).collect();
        kept.into_iter().rev().skip(keep).for_each(|note| self.notes.remove(key, note));
    }

    /// Returns the deaths that are kept of a player, by number.
    fn belongings(&self, actor: ActorId) -> impl Iterator<Item = (u64, &Belongings)> {
        let notes = self.notes.within(self.hooks.kernel_value(), notes_of(actor));
        notes.map(move |(note, belongings)| (note - notes_of(actor).start(), belongings))
    }
}

fn deaths(_: &Kernel, world: &mut World, actor: ActorId, (): ()) -> Outcome {
    let rows: BTreeMap<_, _> =
        world.belongings(actor).map(|(number, death)| (number, death.show(number))).collect();
    let count = world.actors[actor].data.get(world.hooks.kernel_value::<Key<DeathCount>>()).0;
    let player = world.actors[actor].identity();
    let filter =
        Filter { kinds: vec!["death"], player, is_of_this_world: true, limit: 1000, ..Filter::default() };
    // Only the history knows the time of day.
    Ok(world.search_history(filter, move |found| {
        let own =
            found.records.iter().filter(|record| record.player.as_ref().map(|person| person.key) == player);
        let rows = rows.iter().rev().map(|(number, row)| {
            let record = own.clone().find(|record| record.details.get("death") == Some(&json!(number)));
            let when = record.map(|record| format!(", {}", record.when().trim_start())).unwrap_or_default();
            let at = record.and_then(|record| record.timestamp());
            row.clone().about(&format!("death {number}{when}"), json!({ "at": at }))
        });
        Reply::list("deaths", rows).about(&format!("deaths so far: {count}"), json!({ "count": count }))
    }))
}

impl Belongings {
    fn show(&self, number: u64) -> Reply {
        let (lines, items): (Vec<_>, Vec<_>) = self.items.iter().map(|item| self.show_item(item)).unzip();
        let position = self.position.to_array().map(rounded);
        Reply::new(
            format!("{}  [at {}]\n{}", self.text, show_place(self.position), lines.join("\n")),
            json!({ "death": number, "text": self.text, "position": position, "items": items }),
        )
    }

    fn show_item(&self, item: &Item) -> (String, serde_json::Value) {
        let kind = Kinds::full_id(item.kind());
        let is_given = self.given.contains(&item.id());
        let mut text = format!("{:>8}  {:>3} x {kind}", item.id().0, item.count());
        text.extend(outer(item).map(|outer| format!("  in {outer}")));
        text.extend(is_given.then_some("  (compensated)"));
        let json = json!({ "id": item.id(), "item": kind, "count": item.count(), "in": outer(item), "compensated": is_given });
        (text, json)
    }

    /// Returns whether an item was part of another, as a magazine is of a gun, and so comes only with that one.
    fn was_loaded(&self, world: &World, item: &Item) -> bool {
        let Place::Inside(outer, compartment) = item.place() else { return false };
        let container = self.items.iter().find(|other| other.id() == outer);
        container.and_then(|container| world.items.kinds().get(container.kind())?.bag()) != Some(compartment)
    }

    /// Returns an item and all that was inside it, without what has been given already.
    fn still_owed<'a>(&'a self, root: &'a Item) -> Vec<&'a Item> {
        let mut owed = vec![root];
        for item in self.items.iter().filter(|item| !self.given.contains(&item.id())) {
            if owed.iter().any(|container| Some(container.id()) == outer(item)) {
                owed.push(item);
            }
        }
        owed
    }
}
