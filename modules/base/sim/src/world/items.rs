//! Changing items.

use lambeer_items::Transfer;

use crate::events::{Carry, ItemMoved, Litter, Stow, ToolUse};
use crate::host::prelude::*;
use crate::kernel::looks;
use crate::{ActorId, Holder, ItemId, Name, Place, Refusal, Stains, ThingId, Transaction, Vec3, World};

impl World {
    /// The kind of thing that a dropped item lies in. It goes when the item does.
    pub const DROPPED: &str = "item";

    /// Makes, moves and destroys items, all or nothing. `cause` goes into the ledger.
    ///
    /// It is refused if anything ends up where it does not fit, or a module refuses a [`Carry`].
    pub fn transact<T>(
        &mut self,
        cause: &str,
        change: impl FnOnce(&mut Transaction) -> Result<T, &'static str>,
    ) -> Result<T, Refusal> {
        let (value, log) = self.stage(cause, change)?;
        self.commit(log);
        Ok(value)
    }

    fn commit(&mut self, log: lambeer_items::Log) {
        let holders = log.holders().clone();
        for transfer in self.items.commit(log) {
            self.record_transfer(transfer);
            self.emit(item_moved(transfer));
        }
        for holder in holders {
            let Holder::Thing(id) = holder else { continue };
            if self.things.edit(id).is_some_and(|thing| thing.kind() == Self::DROPPED)
                && self.items.at(Place::Thing(id)).is_empty()
            {
                self.things.remove(id);
            }
        }
    }

    /// Says whether [`World::transact`] would succeed, and changes nothing.
    pub fn rehearse<T>(
        &mut self,
        change: impl FnOnce(&mut Transaction) -> Result<T, &'static str>,
    ) -> Result<(), Refusal> {
        // It gives back the ids that it used, so that a world comes out the same however often clients ask.
        let before = self.items.id_counters().map(|counter| *counter);
        let outcome = self.stage("", change).map(|(_, log)| self.items.revert(log));
        self.items.id_counters().into_iter().zip(before).for_each(|(counter, value)| *counter = value);
        outcome
    }

    /// Runs a transaction that may put an item on the floor under `position`, which `change` gets as a place.
    ///
    /// For what a player lets go of, use [`World::let_fall`].
    pub fn on_ground<T>(
        &mut self,
        position: Vec3,
        cause: &str,
        change: impl FnOnce(&mut Transaction, Place) -> Result<T, &'static str>,
    ) -> Result<ThingId, Refusal> {
        let thing = self.spawn_pile(position);
        let result = self.transact(cause, |items| change(items, Place::Thing(thing)));
        if self.items.at(Place::Thing(thing)).is_empty() {
            self.things.remove(thing);
        }
        result.map(|_| thing)
    }

    /// Works as [`World::on_ground`] does, at a player's feet. If anything falls, it is their [`Litter`], which a
    /// module may refuse.
    pub fn let_fall<T>(
        &mut self,
        actor: ActorId,
        cause: &str,
        change: impl FnOnce(&mut Transaction, Place) -> Result<T, &'static str>,
    ) -> Result<(), Refusal> {
        let pile = self.spawn_pile(self.actors[actor].position());
        let is_empty = |world: &Self| world.items.at(Place::Thing(pile)).is_empty();
        let mut litter = Litter::new(actor, Some(pile));
        let result = self.stage(cause, |items| change(items, Place::Thing(pile))).and_then(|(_, log)| {
            let verdict = if is_empty(self) { Ok(()) } else { self.attempt(&mut litter) };
            match verdict {
                Ok(()) => self.commit(log),
                Err(_) => self.items.revert(log),
            }
            verdict
        });
        if is_empty(self) {
            self.things.remove(pile);
        } else {
            self.emit(litter);
        }
        result
    }

    fn spawn_pile(&mut self, position: Vec3) -> ThingId {
        self.spawn(Self::DROPPED, position.with_y(self.map.geometry.floor_at(position)), 0.0)
    }

    /// Returns the item that a [heap](crate::Setup::heap_kind) shows to everyone near it.
    pub fn lying_in(&self, thing: ThingId) -> Option<ItemId> {
        self.hooks.thing_kinds.get(self.things.get(thing)?.kind()).filter(|kind| kind.is_heap)?;
        self.items.at(Place::Thing(thing)).first().copied()
    }

    /// Finds a tool of a kind that a player carries and may use. [Emit](World::emit) the result once the work is done,
    /// and the tool wears.
    pub fn find_tool(&self, actor: ActorId, kind: Name) -> Result<ToolUse, Refusal> {
        let label = self.items.kinds().get(kind).map_or(&*kind, |kind| &kind.label);
        let sentence = format!("{} ({label})", self.hooks.descriptions.sentence("missing_tool"));
        let mut refusal = Refusal::from("missing_tool").saying(sentence);
        for item in self.items.held_by(Holder::Actor(actor)) {
            let mut tool = ToolUse::new(actor, item);
            match (self.items[item].kind() == kind).then(|| self.attempt(&mut tool)) {
                Some(Ok(())) => return Ok(tool),
                Some(Err(why)) => refusal = why,
                None => {}
            }
        }
        Err(refusal)
    }

    /// Adds blood and wetness to an item; a negative amount takes away.
    pub fn stain(&mut self, item: ItemId, blood: f64, wetness: f64) {
        let Some(before) = self.items.get(item).map(|item| item.stains) else { return };
        let mut after = before;
        after.add(blood, wetness);
        // Rain stains all that everybody wears on every tick, and a change has their whole inventory looked over.
        let seen = |stains: &Stains| (looks(stains), stains.wetness() == 0.0, stains.wetness() == 1.0);
        if seen(&after) != seen(&before) {
            self.items.edit(item).into_iter().for_each(|(stains, _)| *stains = after);
        } else if after != before {
            self.items.stain_quietly(item, after);
        }
    }

    fn stage<T>(
        &mut self,
        cause: &str,
        change: impl FnOnce(&mut Transaction) -> Result<T, &'static str>,
    ) -> Result<(T, lambeer_items::Log), Refusal> {
        let (value, log) = self.items.stage(self.clock.now(), cause, change)?;
        match log.holders().iter().try_for_each(|holder| self.review_holder(*holder, &log)) {
            Ok(()) => Ok((value, log)),
            Err(refusal) => {
                self.items.revert(log);
                Err(refusal)
            }
        }
    }

    fn review_holder(&self, holder: Holder, log: &lambeer_items::Log) -> Result<(), Refusal> {
        match holder {
            Holder::Actor(actor) if self.actors.get(actor).is_some() => {
                let weight_kg = self.items.count_grams(holder) as f64 / 1000.0;
                let is_heavier = weight_kg > self.items.gear(actor).weight_kg();
                if is_heavier { self.attempt(&mut Carry { actor, weight_kg }) } else { Ok(()) }
            }
            Holder::Thing(thing) if self.things.get(thing).is_some() => {
                if log.gives_to(holder) {
                    self.attempt(&mut Stow { thing })
                } else {
                    Ok(())
                }
            }
            _ if self.items.outermost(holder).is_empty() => Ok(()),
            _ => Err("no_such_place".into()),
        }
    }

    /// Recounts every item, and compares that with the ledger.
    pub(crate) fn audit(&self) -> lambeer_items::Audit {
        let bodies = self.actors.all().map(|actor| Holder::Actor(actor.id()));
        self.items.audit(bodies.chain(self.things.all().map(|thing| Holder::Thing(thing.id()))))
    }
}

fn item_moved(Transfer { entry, from, to, .. }: Transfer) -> ItemMoved {
    let player = |holder| if let Some(Holder::Actor(id)) = holder { Some(id) } else { None };
    let thing = |holder| if let Some(Holder::Thing(id)) = holder { Some(id) } else { None };
    ItemMoved {
        item: entry.item,
        kind: entry.kind,
        count: entry.count,
        from_player: player(from),
        from_thing: thing(from),
        to_player: player(to),
        to_thing: thing(to),
        cause: entry.cause,
    }
}
