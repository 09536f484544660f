//! The only way in which items are made, moved and destroyed.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::time::Duration;

use lambeer_actors::internals::*;
use lambeer_actors::{Attachments, Stains};

use crate::items::MAX_DEPTH;
use crate::stow::UNPLACED;
use crate::{Entry, Holder, Item, ItemId, Items, Name, Place, Reason, Transfer, What};

/// Changes to items that happen together or not at all. It reads as [`Items`], changes included.
///
/// Whether everything fits is checked at the end, so that two items can swap places.
#[derive(Debug)]
pub struct Transaction<'a> {
    items: &'a mut Items,
    log: Log,
}

/// What a transaction has done, and how to take it back.
#[derive(Debug, Default)]
pub struct Log {
    at: Duration,
    cause: Name,
    undo: Vec<(ItemId, Option<Item>)>,
    pub(crate) entries: Vec<Entry>,
    /// For each entry, who had the item before it and after it.
    pub(crate) routes: Vec<[Option<Holder>; 2]>,
    /// Each item that was made as a copy, and its original.
    pub(crate) copies: Vec<(ItemId, ItemId)>,
    holders: BTreeSet<Holder>,
}

impl Log {
    /// Returns whether a holder has been given anything that it did not have.
    pub fn gives_to(&self, holder: Holder) -> bool {
        self.routes.iter().any(|[from, to]| *to == Some(holder) && from != to)
    }
}

/// A point that a transaction can go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark(usize, usize);

impl Deref for Transaction<'_> {
    type Target = Items;

    fn deref(&self) -> &Items {
        self.items
    }
}

impl Transaction<'_> {
    /// Makes one stack, with what its kind comes with.
    pub fn create(&mut self, kind: Name, count: u32, place: Place) -> Result<ItemId, Reason> {
        let kinds = self.items.kinds.clone();
        let described = kinds.get(kind).ok_or("no_such_item")?;
        if !(1..=described.stack).contains(&count) {
            return Err("bad_count");
        }
        self.holder_of(place).ok_or("too_deep")?;
        let id = self.next_id();
        let arrival = self.next_arrival();
        self.write(Item {
            id,
            kind,
            count,
            place,
            arrival,
            stains: Stains::default(),
            data: Attachments::default(),
        });
        self.record(id, count, What::Created, [None, self.holder(id)]);
        for (compartment, (inner, count)) in &described.comes_with {
            self.create(*inner, *count, Place::Inside(id, *compartment))?;
        }
        Ok(id)
    }

    /// Moves `count` of an item, with its contents. Part of a stack becomes a new item, whose id is returned.
    pub fn put(&mut self, id: ItemId, count: u32, place: Place) -> Result<ItemId, Reason> {
        let item = self.some_of(id, count)?;
        if self.encloses(id, place) {
            return Err("inside_itself");
        }
        let (moved, what) =
            if count == item.count { (id, What::Moved) } else { (self.next_id(), What::SplitFrom(id)) };
        let from = self.holder(id);
        if moved != id {
            self.reduce(id, count);
        }
        let arrival = self.next_arrival();
        self.write(Item { id: moved, count, place, arrival, ..item });
        self.record(moved, count, what, [from, self.holder(moved)]);
        if self.is_too_deep(moved) { Err("too_deep") } else { Ok(moved) }
    }

    /// Adds `count` of one stack to another of the same kind.
    pub fn merge(&mut self, id: ItemId, count: u32, onto: ItemId) -> Result<(), Reason> {
        let item = self.some_of(id, count)?;
        if self.room_on(onto, &item).ok_or("different_items")? < count {
            return Err("stack_full");
        }
        let mut stack = self[onto].clone();
        stack.count += count;
        let share = f64::from(count) / f64::from(stack.count);
        let from = item.stains;
        let to = stack.stains;
        stack.data.merge(&item.data, share);
        stack.stains.add((from.blood() - to.blood()) * share, (from.wetness() - to.wetness()) * share);
        self.write(stack);
        self.record(id, count, What::MergedInto(onto), [self.holder(id), self.holder(onto)]);
        self.reduce(id, count);
        Ok(())
    }

    /// Destroys `count` of an item, and anything inside it.
    pub fn destroy(&mut self, id: ItemId, count: u32) -> Result<(), Reason> {
        self.some_of(id, count)?;
        for inner in self.inside(id).collect::<Vec<_>>() {
            self.destroy(inner, self[inner].count)?;
        }
        self.record(id, count, What::Destroyed, [self.holder(id), None]);
        self.reduce(id, count);
        Ok(())
    }

    /// Replaces the modules' data of an item.
    pub(crate) fn set_data(&mut self, id: ItemId, data: Attachments) {
        self.write(Item { data, ..self[id].clone() });
    }

    pub(crate) fn some_of(&self, id: ItemId, count: u32) -> Result<Item, Reason> {
        let item = self.get(id).ok_or("no_such_item")?;
        (1..=item.count).contains(&count).then(|| item.clone()).ok_or("bad_count")
    }

    fn encloses(&self, id: ItemId, place: Place) -> bool {
        let outer = |place: &Place| if let Place::Inside(outer, _) = place { Some(*outer) } else { None };
        let outwards = std::iter::successors(outer(&place), |inner| outer(&self.get(*inner)?.place));
        outwards.take(MAX_DEPTH + 1).any(|container| container == id)
    }

    fn is_too_deep(&self, id: ItemId) -> bool {
        self.holder(id).is_none() || self.inside(id).any(|inner| self.is_too_deep(inner))
    }

    fn reduce(&mut self, id: ItemId, by: u32) {
        let rest = Item { count: self[id].count - by, ..self[id].clone() };
        self.swap(id, Some(rest).filter(|rest| rest.count > 0));
    }

    fn write(&mut self, item: Item) {
        self.swap(item.id, Some(item));
    }

    fn swap(&mut self, id: ItemId, new: Option<Item>) {
        self.log.holders.extend(self.items.holder(id));
        self.log.undo.push((id, self.items.replace(id, new)));
        self.log.holders.extend(self.items.holder(id));
    }

    fn record(&mut self, item: ItemId, count: u32, what: What, route: [Option<Holder>; 2]) {
        let is_followed = !self.is_ammunition_or_water(item);
        let nowhere = self.holder_of(UNPLACED);
        self.log.routes.push(route.map(|holder| holder.filter(|_| is_followed && holder != nowhere)));
        let Log { at, cause, .. } = &self.log;
        let Item { kind, place, .. } = &self.items[item];
        self.log.entries.push(Entry {
            at: *at,
            item,
            kind: *kind,
            count,
            what,
            place: *place,
            cause: *cause,
        });
    }

    fn next_id(&mut self) -> ItemId {
        self.items.ledger.totals.last_item += 1;
        ItemId(self.items.ledger.totals.last_item)
    }

    fn next_arrival(&mut self) -> u64 {
        self.items.ledger.totals.last_arrival += 1;
        self.items.ledger.totals.last_arrival
    }

    /// Runs `change`, and takes it back unless everything that it moved fits.
    pub fn attempt<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, Reason>) -> Result<T, Reason> {
        let mark = Mark(self.log.undo.len(), self.log.entries.len());
        let result = change(self).and_then(|value| self.check_since(mark).map(|()| value));
        if result.is_err() {
            self.items.rewind(&mut self.log, mark);
        }
        result
    }

    fn check_since(&self, mark: Mark) -> Result<(), Reason> {
        let arrived = self.log.entries[mark.1..].iter().filter_map(|entry| match entry.what {
            What::Destroyed => None,
            What::MergedInto(stack) => Some(stack),
            _ => Some(entry.item),
        });
        arrived.filter(|id| self.get(*id).is_some()).try_for_each(|id| self.check(id))
    }
}

/// How the kernel gives a player back what they lost.
#[easy_ext::ext(CopyItems)]
pub impl Transaction<'_> {
    /// Makes a new item that is like `original` in all but its id, and is empty. Without a place it is nowhere, until
    /// it is put or stowed.
    fn copy(&mut self, original: &Item, place: Option<Place>) -> Result<ItemId, Reason> {
        self.kinds().get(original.kind).ok_or("no_such_item")?;
        let id = self.next_id();
        let arrival = self.next_arrival();
        self.write(Item { id, arrival, place: place.unwrap_or(UNPLACED), ..original.clone() });
        self.record(id, original.count, What::Created, [None, self.holder(id)]);
        self.log.copies.push((id, original.id));
        Ok(id)
    }
}

/// How the kernel runs a transaction. Between `stage` and `commit`, it has the result reviewed.
#[easy_ext::ext(StageItems)]
pub impl Items {
    /// Runs `change`. On success the items are as it left them, and must be committed or reverted.
    fn stage<T>(
        &mut self,
        at: Duration,
        cause: &str,
        change: impl FnOnce(&mut Transaction) -> Result<T, Reason>,
    ) -> Result<(T, Log), Reason> {
        let log = Log { at, cause: cause.into(), ..Log::default() };
        let mut transaction = Transaction { items: self, log };
        let value = transaction.attempt(change)?;
        Ok((value, transaction.log))
    }

    /// Keeps what was staged, and writes it to the ledger. Returns what changed hands.
    fn commit(&mut self, log: Log) -> Vec<Transfer> {
        let transfers = self.transfers(&log);
        self.unsaved.extend(log.undo.iter().map(|(id, _)| *id));
        log.entries.into_iter().for_each(|entry| self.ledger.record(entry));
        log.holders.into_iter().for_each(|holder| self.summarise(holder));
        transfers
    }

    /// Undoes what was staged.
    fn revert(&mut self, mut log: Log) {
        self.rewind(&mut log, Mark::default());
    }

    /// Returns the counters that staging advances and reverting leaves alone, so that a rehearsal can put them back.
    fn id_counters(&mut self) -> [&mut u64; 2] {
        let totals = &mut self.ledger.totals;
        [&mut totals.last_item, &mut totals.last_arrival]
    }
}

impl Items {
    fn rewind(&mut self, log: &mut Log, mark: Mark) {
        for (id, before) in log.undo.drain(mark.0..).rev() {
            self.replace(id, before);
        }
        log.entries.truncate(mark.1);
        log.routes.truncate(mark.1);
    }
}

impl Log {
    /// Returns everyone and everything whose items changed.
    pub fn holders(&self) -> &BTreeSet<Holder> {
        &self.holders
    }
}
