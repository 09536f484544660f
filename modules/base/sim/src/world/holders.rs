//! Who or what has an item, in words, and the history's entries for items that change hands.

use lambeer_items::{Transfer, What};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::events::Owned;
use crate::history::Entry;
use crate::{ActorId, Data, Holder, Key, Kinds, ThingId, Vec3, World};

/// The player whom a thing is of, as a corpse is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner(Option<ActorId>);

impl Data for Owner {
    const NAME: &'static str = "kernel.owner";
}

impl World {
    /// Says whose a thing is, so that admins see it by that name and find what was taken from it in that player's
    /// history. It gives the player no right to it.
    pub fn set_owner(&mut self, thing: ThingId, player: ActorId) {
        let key: Key<Owner> = self.hooks.kernel_value();
        if let Some(thing) = self.things.edit(thing) {
            *thing.data.get_mut(key) = Owner(Some(player));
            let thing = thing.id();
            self.emit(Owned { thing, player });
        }
    }

    /// Returns [whose](World::set_owner) a thing is.
    pub fn owner_of(&self, thing: ThingId) -> Option<ActorId> {
        self.player_behind(Holder::Thing(thing))
    }

    /// Returns the player who is a holder, or whose thing it is.
    pub(crate) fn player_behind(&self, holder: Holder) -> Option<ActorId> {
        match holder {
            Holder::Actor(actor) => Some(actor),
            Holder::Thing(id) => self.things.get(id)?.data.get(self.hooks.kernel_value::<Key<Owner>>()).0,
        }
    }

    /// Returns a holder as admins see it, such as `Alice (#2)`, `corpse 472 of Bob (#1)` or `the ground`.
    pub(crate) fn name_of_holder(&self, holder: Holder) -> String {
        let id = match holder {
            Holder::Actor(actor) => return self.name_of(actor),
            Holder::Thing(id) => id,
        };
        let Some(thing) = self.things.get(id) else { return "something that is gone".into() };
        if self.hooks.thing_kinds.get(thing.kind()).is_some_and(|kind| kind.is_heap) {
            return "the ground".into();
        }
        let owner = self.player_behind(holder).map(|owner| format!(" of {}", self.name_of(owner)));
        format!("{} {id}{}", thing.kind(), owner.unwrap_or_default())
    }

    pub(crate) fn position_of(&self, holder: Holder) -> Option<Vec3> {
        match holder {
            Holder::Actor(id) => self.actors.get(id).map(|actor| actor.position()),
            Holder::Thing(id) => self.things.get(id).map(|thing| thing.position()),
        }
    }

    pub(super) fn record_transfer(&mut self, transfer: Transfer) {
        let Transfer { entry, from, to, within, original, .. } = transfer;
        let journey = match [from, to].map(|holder| holder.map(|holder| self.name_of_holder(holder))) {
            [Some(from), Some(to)] => format!("went from {from} to {to}"),
            [None, Some(to)] => format!("was made for {to}"),
            [Some(from), None] => format!("vanished from {from}"),
            [None, None] => return,
        };
        let (what, stack) = match from {
            Some(_) => describe_change(entry.what),
            None => ("created", describe_change(entry.what).1),
        };
        let mut text =
            format!("{} x {} (item {}) {journey}", entry.count, Kinds::full_id(entry.kind), entry.item);
        text.extend(within.map(|outer| format!(", inside item {outer}")));
        text.extend(original.map(|original| format!(", as a copy of item {original}")));
        match (what, stack) {
            ("merged", Some(stack)) => text += &format!(", and is now part of item {stack}"),
            ("split", Some(stack)) => text += &format!(", split off item {stack}"),
            _ => {}
        }
        text += &format!(", by {}", entry.cause);

        // Of two holders, a body is the one that acted and a thing is where it did.
        let mut holders: Vec<_> = to.into_iter().chain(from).collect();
        holders.sort_by_key(|holder| matches!(holder, Holder::Thing(_)));
        let is_a_deed =
            matches!(holders[0], Holder::Actor(_)) && within.is_none() && &*entry.cause != "death";
        let mut players = holders.iter().filter_map(|holder| self.player_behind(*holder));
        let recorded = Entry {
            position: holders.last().and_then(|holder| self.position_of(*holder)),
            item: Some(entry.item),
            other_item: original.or(stack),
            ..Entry::new(if is_a_deed { "item" } else { "loot" }, text)
        };
        let recorded = (recorded.player(players.next()).other(players.next()).item(entry.kind))
            .with("what", what)
            .with("count", entry.count)
            .with("cause", &*entry.cause)
            .with("place", entry.place.to_string())
            .with("from", holder_json(from))
            .with("to", holder_json(to));
        self.record_at_ledger(recorded, transfer.serial + 1);
    }
}

/// Returns the word for a change in the ledger, and the other stack that it involved.
pub(crate) fn describe_change(what: What) -> (&'static str, Option<crate::ItemId>) {
    match what {
        What::Created => ("created", None),
        What::SplitFrom(stack) => ("split", Some(stack)),
        What::MergedInto(stack) => ("merged", Some(stack)),
        What::Destroyed => ("destroyed", None),
        _ => ("moved", None),
    }
}

pub(crate) fn holder_json(holder: Option<Holder>) -> Value {
    match holder {
        Some(Holder::Actor(id)) => json!({ "player": id }),
        Some(Holder::Thing(id)) => json!({ "thing": id }),
        None => Value::Null,
    }
}
