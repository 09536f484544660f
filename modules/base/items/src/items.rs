//! The table of items, and what is derived from it.

use std::collections::BTreeSet;
use std::ops::Index;
use std::rc::Rc;

use lambeer_actors::{ActorId, Attachments, Stains, Table, ThingId};
use lambeer_wire::messages::Slot;

use crate::recount::Recount;
use crate::{Holder, Item, ItemId, Kind, Kinds, Ledger, Name, Place};

/// How many items deep one may lie: a round in a magazine in a gun in a bag is 3.
pub(crate) const MAX_DEPTH: usize = 6;

/// A summary of what one body carries, worked out again whenever that changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gear {
    slots: [Option<ItemId>; Slot::ALL.len()],
    grams: u64,
}

impl Gear {
    /// Returns what is in a slot.
    pub fn slot(&self, slot: Slot) -> Option<ItemId> {
        self.slots[slot as usize]
    }

    /// Returns the filled slots.
    pub fn filled(self) -> impl Iterator<Item = (Slot, ItemId)> {
        Slot::ALL.into_iter().filter_map(move |slot| Some((slot, self.slot(slot)?)))
    }

    /// Returns what is in the hands.
    pub fn held(self) -> impl Iterator<Item = ItemId> {
        lambeer_wire::messages::Hand::BOTH.into_iter().filter_map(move |hand| self.slot(hand.slot()))
    }

    /// Returns what is worn, bags included.
    pub fn worn(self) -> impl Iterator<Item = ItemId> {
        self.filled().filter(|(slot, _)| slot.is_worn()).map(|(_, item)| item)
    }

    /// Returns the weight of everything carried.
    pub fn weight_kg(&self) -> f64 {
        self.grams as f64 / 1000.0
    }
}

/// Every item in the world, those of players who are away included.
#[derive(Debug)]
pub struct Items {
    pub(crate) kinds: Rc<Kinds>,
    pub(crate) rows: Table<ItemId, Item>,
    /// By arrival, and never empty.
    pub(crate) by_place: Table<Place, Vec<ItemId>>,
    by_kind: Table<Name, BTreeSet<ItemId>>,
    /// The compartments that hold anything. The catalogue cannot say, since it may have lost them.
    pub(crate) compartments: Table<ItemId, BTreeSet<Name>>,
    /// By actor id, as is `carriers`. Every tick reads both for every body.
    gear: Vec<Gear>,
    /// For each body, and each thing that holds anything, the value of `changes` when what it has last changed.
    carriers: Vec<u64>,
    containers: Table<ThingId, u64>,
    changes: u64,
    pub(crate) ledger: Ledger,
    pub(crate) unsaved: BTreeSet<ItemId>,
    pub(crate) recount: Option<Recount>,
}

impl Items {
    /// Returns the weight of everything that a holder has, counted afresh.
    #[doc(hidden)]
    pub fn count_grams(&self, holder: Holder) -> u64 {
        let grams = |id: ItemId| self.kind_of(id).map_or(0, Kind::grams) * u64::from(self[id].count);
        self.held_by(holder).into_iter().map(grams).sum()
    }

    /// Returns the catalogue of the kinds of item.
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Returns the item with this id, if it still exists.
    pub fn get(&self, id: ItemId) -> Option<&Item> {
        self.rows.get(&id)
    }

    /// Returns every item, oldest first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = &Item> {
        // A rehearsal shuffles the table, and must not show.
        let mut all: Vec<_> = self.rows.values().collect();
        all.sort_unstable_by_key(|item| item.id);
        all.into_iter()
    }

    /// Returns how many stacks there are in the world.
    #[doc(hidden)]
    pub fn stacks(&self) -> usize {
        self.rows.len()
    }

    /// Returns an item's kind; none if the catalogue has lost it, which leaves the item inert.
    pub fn kind_of(&self, id: ItemId) -> Option<&Kind> {
        self.kinds.get(self.get(id)?.kind)
    }

    /// Returns the items directly in a place, the last to come last.
    pub fn at(&self, place: Place) -> &[ItemId] {
        self.by_place.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Returns how many there are in a place, counting every one of a stack.
    pub fn count_at(&self, place: Place) -> u32 {
        self.at(place).iter().map(|id| self[*id].count).sum()
    }

    /// Returns what a body carries, in summary.
    pub fn gear(&self, actor: ActorId) -> &Gear {
        const NOTHING: Gear = Gear { slots: [None; Slot::ALL.len()], grams: 0 };
        self.gear.get(actor.0 as usize).unwrap_or(&NOTHING)
    }

    /// Returns who or what has an item in the end.
    pub fn holder(&self, id: ItemId) -> Option<Holder> {
        self.holder_of(self.get(id)?.place)
    }

    /// Returns the items that a holder has directly, and not inside others.
    pub fn outermost(&self, holder: Holder) -> Vec<ItemId> {
        match holder {
            Holder::Thing(thing) => self.at(Place::Thing(thing)).to_vec(),
            Holder::Actor(actor) => {
                let places =
                    Slot::ALL.map(|slot| Place::Slot(actor, slot)).into_iter().chain([Place::Pockets(actor)]);
                places.flat_map(|place| self.at(place)).copied().collect()
            }
        }
    }

    /// Returns everything that a holder has, each container before its contents.
    pub fn held_by(&self, holder: Holder) -> Vec<ItemId> {
        self.with_contents(self.outermost(holder))
    }

    /// Returns some items, and after them all that is inside them.
    pub(crate) fn with_contents(&self, mut items: Vec<ItemId>) -> Vec<ItemId> {
        let mut next = 0;
        while let Some(id) = items.get(next) {
            let inside = self.inside(*id);
            items.extend(inside);
            next += 1;
        }
        items
    }

    /// Returns the items directly inside one.
    pub fn inside(&self, id: ItemId) -> impl Iterator<Item = ItemId> + use<'_> {
        let compartments = self.compartments.get(&id).into_iter().flatten();
        compartments.flat_map(move |name| self.at(Place::Inside(id, *name))).copied()
    }

    /// Returns a number that changes whenever anything that a holder has does, except for a stain too slight to see.
    pub fn revision(&self, holder: Holder) -> u64 {
        let revision = match holder {
            Holder::Actor(actor) => self.carriers.get(actor.0 as usize),
            Holder::Thing(thing) => self.containers.get(&thing),
        };
        revision.copied().unwrap_or(0)
    }

    /// Returns who or what holds a place. There is none for a place inside an item that does not exist, or that lies
    /// too deep.
    pub(crate) fn holder_of(&self, mut place: Place) -> Option<Holder> {
        for _ in 0..=MAX_DEPTH {
            match place {
                Place::Slot(actor, _) | Place::Pockets(actor) => return Some(Holder::Actor(actor)),
                Place::Thing(thing) => return Some(Holder::Thing(thing)),
                Place::Inside(outer, _) => place = self.get(outer)?.place,
            }
        }
        None
    }
}

impl Items {
    /// Returns an item's stains and module data. Its kind, count and place change only in a transaction.
    pub fn edit(&mut self, id: ItemId) -> Option<(&mut Stains, &mut Attachments)> {
        self.revise(self.holder(id)?);
        self.unsaved.insert(id);
        self.rows.get_mut(&id).map(|item| (&mut item.stains, &mut item.data))
    }

    fn summarise_all(&mut self) {
        let holders: BTreeSet<_> = self.by_place.keys().filter_map(|place| self.holder_of(*place)).collect();
        holders.into_iter().for_each(|holder| self.summarise(holder));
    }

    /// This is the one function that puts an item somewhere, or removes it. Returns what it was before.
    pub(crate) fn replace(&mut self, id: ItemId, new: Option<Item>) -> Option<Item> {
        if let Some(recount) = &mut self.recount {
            recount.before_replacing(&self.rows, id, new.as_ref());
        }
        let old = self.rows.swap_remove(&id);
        match (&old, &new) {
            (None, Some(new)) => _ = self.by_kind.entry(new.kind).or_default().insert(id),
            (Some(old), None) => _ = self.by_kind[&old.kind].remove(&id),
            _ => {}
        }
        if let Some(old) = &old {
            let neighbours = &mut self.by_place[&old.place];
            neighbours.retain(|other| *other != id);
            if neighbours.is_empty() {
                self.by_place.swap_remove(&old.place);
                if let Place::Inside(outer, name) = old.place {
                    self.compartments[&outer].remove(&name);
                    if self.compartments[&outer].is_empty() {
                        self.compartments.swap_remove(&outer);
                    }
                }
            }
        }
        if let Some(new) = new {
            let neighbours = self.by_place.entry(new.place).or_default();
            neighbours.insert(neighbours.partition_point(|other| self.rows[other].arrival < new.arrival), id);
            if let Place::Inside(outer, name) = new.place {
                self.compartments.entry(outer).or_default().insert(name);
            }
            self.rows.insert(id, new);
        }
        old
    }

    /// Works out again what is derived from a holder's items.
    pub(crate) fn summarise(&mut self, holder: Holder) {
        self.revise(holder);
        match holder {
            Holder::Actor(actor) => {
                let slots = Slot::ALL.map(|slot| self.at(Place::Slot(actor, slot)).first().copied());
                *grown_to(&mut self.gear, actor) = Gear { slots, grams: self.count_grams(holder) };
            }
            Holder::Thing(thing) if self.at(Place::Thing(thing)).is_empty() => {
                _ = self.containers.swap_remove(&thing)
            }
            Holder::Thing(_) => {}
        }
    }

    fn revise(&mut self, holder: Holder) {
        self.changes += 1;
        match holder {
            Holder::Actor(actor) => *grown_to(&mut self.carriers, actor) = self.changes,
            Holder::Thing(thing) => _ = self.containers.insert(thing, self.changes),
        }
    }
}

fn grown_to<T: Clone + Default>(rows: &mut Vec<T>, actor: ActorId) -> &mut T {
    rows.resize(rows.len().max(actor.0 as usize + 1), T::default());
    &mut rows[actor.0 as usize]
}

impl Index<ItemId> for Items {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.rows[&id]
    }
}

/// How the kernel loads, saves and inspects the items.
#[easy_ext::ext(ItemsInternals)]
pub impl Items {
    /// Returns the record of every item that was made, moved or destroyed.
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Returns how many stacks there are of a kind, and the stacks, newest first.
    fn of_kind(&self, kind: Name) -> (usize, impl Iterator<Item = &Item>) {
        let ids = self.by_kind.get(&kind);
        (ids.map_or(0, BTreeSet::len), ids.into_iter().flatten().rev().map(|id| &self[*id]))
    }

    /// Sets an item's stains, for saving, without counting that as a change to what its holder has.
    fn stain_quietly(&mut self, id: ItemId, stains: Stains) {
        self.rows[&id].stains = stains;
        self.unsaved.insert(id);
    }

    /// Returns the table of a saved world, or with no items of a new one.
    fn load(kinds: Rc<Kinds>, ledger: Ledger, saved: Vec<Item>) -> Self {
        let mut items = Self {
            kinds,
            rows: Table::with_capacity_and_hasher(saved.len(), Default::default()),
            by_place: Table::default(),
            by_kind: Table::default(),
            compartments: Table::default(),
            gear: Vec::new(),
            carriers: Vec::new(),
            containers: Table::default(),
            changes: 0,
            ledger,
            unsaved: BTreeSet::new(),
            recount: None,
        };
        for item in saved {
            items.replace(item.id, Some(item));
        }
        items.summarise_all();
        items
    }

    /// Takes a new catalogue.
    fn bind(&mut self, kinds: Rc<Kinds>) {
        self.kinds = kinds;
        self.summarise_all();
    }

    /// Returns the items changed or destroyed since the last call, and the ledger.
    fn take_unsaved(&mut self) -> (BTreeSet<ItemId>, &mut Ledger) {
        (std::mem::take(&mut self.unsaved), &mut self.ledger)
    }
}
