//! Picking up, dropping, equipping, moving, splitting and merging.

use lambeer_sim::events::{Intent, Litter};
use lambeer_sim::messages::{Destination, MoveItem, Outcome};
use lambeer_sim::{ActorId, DryRun, Holder, ItemId, Place, Refusal, Slot, ThingId, Transaction, World};

use crate::Inventory;

/// A move whose item and destination the player can reach. Whether it fits is for its transaction to say.
struct Move {
    actor: ActorId,
    item: ItemId,
    count: u32,
    to: Resolved,
}

enum Resolved {
    Place(Place),
    Stowed,
    Slot(Slot),
    Stack(ItemId),
    Ground,
}

impl Move {
    fn stage(&self, items: &mut Transaction) -> Result<(), &'static str> {
        let &Self { actor, item, count, .. } = self;
        match self.to {
            Resolved::Place(place) => items.put(item, count, place).map(drop),
            Resolved::Stowed => items.stow(item, count, actor),
            Resolved::Slot(slot) => self.equip(items, slot),
            Resolved::Stack(onto) => items.merge(item, count, onto),
            // The ground has no place until a pile is made there, which `World::let_fall` does.
            Resolved::Ground => Err("no_such_place"),
        }
    }

    /// What was in the slot changes places with the newcomer if that came from a slot that suits it, and is
    /// stowed otherwise.
    fn equip(&self, items: &mut Transaction, slot: Slot) -> Result<(), &'static str> {
        let from = items[self.item].place();
        let displaced = items.gear(self.actor).slot(slot).filter(|other| *other != self.item);
        items.put(self.item, self.count, Place::Slot(self.actor, slot))?;
        let Some(other) = displaced else { return Ok(()) };
        let all = items[other].count();
        if matches!(from, Place::Slot(..)) && items.attempt(|items| items.put(other, all, from)).is_ok() {
            return Ok(());
        }
        items.stow(other, all, self.actor)
    }
}

impl Inventory {
    pub(crate) fn move_item(
        &self,
        world: &mut World,
        actor: ActorId,
        action: MoveItem,
    ) -> Result<(), Refusal> {
        let moving = self.resolve(world, actor, &action)?;
        let from = match world.items.holder(moving.item) {
            Some(Holder::Thing(thing)) => Some(thing),
            _ => None,
        };
        let into = if let Destination::Thing(thing) = action.to { Some(ThingId(thing)) } else { None };
        if let Some(thing) = from.or(into) {
            world.turn_to(actor, world.things[thing].position());
        }
        if !matches!(moving.to, Resolved::Ground) {
            let cause = if world.carries(actor, moving.item) { "hand" } else { "pick_up" };
            return world.transact(cause, |items| moving.stage(items));
        }
        let kind = world.items[moving.item].kind();
        world.let_fall(actor, "drop", |items, ground| items.put(moving.item, moving.count, ground))?;
        world.announce_deed(actor, Outcome::Drop, Some(kind), self.tuning.drop_heard_m.f32());
        Ok(())
    }

    /// Says whether a move would work.
    pub(crate) fn check_move(
        &self,
        world: &mut DryRun,
        actor: ActorId,
        action: &MoveItem,
    ) -> Result<(), Refusal> {
        let moving = self.resolve(world, actor, action)?;
        match moving.to {
            Resolved::Ground => world.attempt(&mut Litter::dropping(actor, moving.item)),
            _ => world.rehearse(|items| moving.stage(items)),
        }
    }

    fn resolve(&self, world: &World, actor: ActorId, action: &MoveItem) -> Result<Move, Refusal> {
        let item = in_reach(world, actor, action.item)?;
        let is_carried = world.carries(actor, item);
        if !is_carried && world.items.kind_of(item).is_some_and(|kind| kind.fixed) {
            return Err("fixed".into());
        }
        let to = match action.to {
            Destination::Pockets => Resolved::Place(Place::Pockets(actor)),
            Destination::Bag(bag) => {
                let bag = in_reach(world, actor, bag)?;
                let compartment = world.items.kind_of(bag).and_then(|kind| kind.bag());
                Resolved::Place(Place::Inside(bag, compartment.ok_or("not_a_container")?))
            }
            Destination::Thing(thing) => Resolved::Place(container_with_room(world, actor, ThingId(thing))?),
            Destination::Stowed => Resolved::Stowed,
            Destination::Slot(slot) => Resolved::Slot(slot),
            Destination::Stack(onto) => Resolved::Stack(in_reach(world, actor, onto)?),
            // Or any weight could be dragged along at a sprint, by dropping it again and again.
            Destination::Ground if !is_carried => return Err("not_carried".into()),
            Destination::Ground => Resolved::Ground,
        };
        Ok(Move { actor, item, count: action.count, to })
    }

    pub(crate) fn pick_up(&self, world: &mut World, actor: ActorId, heap: ThingId) -> Result<(), Refusal> {
        world.access(actor, heap, Intent::Take)?;
        let id = *world.items.at(Place::Thing(heap)).first().ok_or("out_of_reach")?;
        world.transact("pick_up", |items| items.stow(id, items[id].count(), actor))
    }
}

fn container_with_room(world: &World, actor: ActorId, thing: ThingId) -> Result<Place, Refusal> {
    let kind = world.access(actor, thing, Intent::Open)?.kind();
    match world.room_in(thing).ok_or("not_a_container")? {
        0 => {
            Err(Refusal::from("no_room")
                .saying(format!("The {kind} is full. Take something out of it first.")))
        }
        _ => Ok(Place::Thing(thing)),
    }
}

/// Returns an item that the player carries or can reach, and may take hold of.
///
/// One that they are not shown gets the same refusal as one that does not exist, so ids cannot be probed.
fn in_reach(world: &World, actor: ActorId, item: u64) -> Result<ItemId, Refusal> {
    let id = ItemId(item);
    match world.items.holder(id) {
        Some(Holder::Actor(owner)) if owner == actor => {}
        Some(Holder::Thing(thing))
            if world.looting(&world.actors[actor]) == Some(thing) || world.lying_in(thing) == Some(id) =>
        {
            world.access(actor, thing, Intent::Take)?;
        }
        _ => return Err("out_of_reach".into()),
    }
    if world.items.is_loaded(id) { Err("loaded".into()) } else { Ok(id) }
}
