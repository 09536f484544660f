//! What players are offered to do with items and containers, and what they are shown of them.

use lambeer_sim::messages::{Destination, Interact, MoveItem, UseItem};
use lambeer_sim::{ActorId, DryRun, Field, Holder, ItemId, Offers, Place, Setup, Slot, ThingId, World};

use crate::using::liquid_compartment;
use crate::{CORPSE, CRATE, Inventory, LOOT, PROP, WELL};

const QUICK_SLOTS: [Slot; 4] = [Slot::Quick1, Slot::Quick2, Slot::Quick3, Slot::Quick4];

pub(crate) fn declare(setup: &mut Setup<Inventory>) {
    for kind in [World::DROPPED, LOOT, PROP] {
        setup.thing_offers(kind, Inventory::offer_pick_up);
    }
    for (kind, label) in [(CRATE, "Search the crate"), (CORPSE, "Search the corpse")] {
        setup.thing_offers(kind, move |_, _, _, thing, offers| {
            offers.add_default("search", label, &Interact { thing: thing.0 }, Ok(()));
        });
    }
    setup.thing_offers(WELL, Inventory::offer_water);
    setup.item_offers(Inventory::offer_use);
    setup.item_offers(Inventory::offer_moves);
    setup.item_field(Field::new("liquid", "{}"), |_, world, item| {
        let (compartment, room) = liquid_compartment(world, item.id())?;
        Some(format!("{}/{room}", world.items.count_at(Place::Inside(item.id(), compartment))))
    });
}

impl Inventory {
    fn offer_pick_up(&self, world: &mut DryRun, actor: ActorId, heap: ThingId, offers: &mut Offers) {
        let Some(item) = world.lying_in(heap) else { return };
        let count = world.items[item].count();
        let name = world.items.kind_of(item).map_or("it", |kind| &kind.label);
        let label = if count > 1 { format!("Take {name} ×{count}") } else { format!("Take {name}") };
        let check = world.rehearse(|items| items.stow(item, count, actor));
        offers.add_default("take", &label, &Interact { thing: heap.0 }, check);
    }

    fn offer_water(&self, world: &mut DryRun, actor: ActorId, well: ThingId, offers: &mut Offers) {
        let action = Interact { thing: well.0 };
        match self.room_for_water(world, actor) {
            0 => offers.add_default("drink", "Drink", &action, Ok(())),
            room => {
                let check = world.rehearse(|items| items.give(self.tuning.well.fill, room, actor));
                offers.add_default("fill", "Fill your containers", &action, check);
            }
        }
    }

    fn offer_use(&self, world: &mut DryRun, actor: ActorId, item: ItemId, offers: &mut Offers) {
        if let Some(label) = self.use_label(world, item).filter(|_| world.carries(actor, item)) {
            let check = self.check_use(world, actor, item).map(drop);
            // The obvious thing to do with a container is to drink one's fill.
            match liquid_compartment(world, item) {
                Some(_) => offers.add("use", label, &UseItem { item: item.0 }, check),
                None => offers.add_default("use", label, &UseItem { item: item.0 }, check),
            }
        }
    }

    fn offer_moves(&self, world: &mut DryRun, actor: ActorId, item: ItemId, offers: &mut Offers) {
        for (verb, label, action) in moves(world, actor, item) {
            let check = self.check_move(world, actor, &action);
            if matches!(verb, "take" | "wear") {
                offers.add_default(verb, label, &action, check);
            } else {
                offers.add(verb, label, &action, check);
            }
        }
    }
}

/// Lists the moves that make sense for an item where it is, each with its verb and its label.
fn moves(world: &World, actor: ActorId, id: ItemId) -> Vec<(&'static str, &'static str, MoveItem)> {
    let item = &world.items[id];
    let all_to = |to| MoveItem { item: id.0, count: item.count(), to };
    if !world.carries(actor, id) {
        return vec![("take", "Take", all_to(Destination::Stowed))];
    }
    let gear = world.items.gear(actor);
    let slot = if let Place::Slot(_, slot) = item.place() { Some(slot) } else { None };
    let into = |wanted: Slot| (slot != Some(wanted)).then(|| all_to(Destination::Slot(wanted)));
    let worn = world.items.kind_of(id).and_then(|kind| kind.worn);
    let is_ready = slot.is_some_and(|slot| QUICK_SLOTS.contains(&slot));
    let free_quick_slot = QUICK_SLOTS.into_iter().find(|slot| gear.slot(*slot).is_none());
    // Stowing would put a worn or slung item back where it is, so only a held one is stowed.
    let away =
        |slot: Slot| if slot.other_hand().is_some() { Destination::Stowed } else { Destination::Pockets };
    let beside =
        if let Place::Inside(bag, _) = item.place() { Destination::Bag(bag.0) } else { Destination::Pockets };
    let opened = world.looting(&world.actors[actor]).filter(|thing| world.room_in(*thing).is_some());
    let listed = [
        ("wear", "Wear", worn.and_then(into)),
        ("hold", "Hold", into(Slot::RightHand)),
        ("hold_left", "Left hand", into(Slot::LeftHand)),
        ("ready", "Quick slot", free_quick_slot.filter(|_| !is_ready && worn.is_none()).and_then(into)),
        ("stow", "Stow", slot.map(|slot| all_to(away(slot)))),
        (
            "split",
            "Split",
            (item.count() > 1).then(|| MoveItem { count: item.count() / 2, ..all_to(beside) }),
        ),
        ("merge", "Merge", merge(world, actor, id)),
        ("put", "Put in", opened.map(|thing| all_to(Destination::Thing(thing.0)))),
        ("drop", "Drop", Some(all_to(Destination::Ground))),
    ];
    listed.into_iter().filter_map(|(verb, label, action)| Some((verb, label, action?))).collect()
}

/// Returns the move that tops up another carried stack from this one, if any has room.
fn merge(world: &World, actor: ActorId, id: ItemId) -> Option<MoveItem> {
    let items = &world.items;
    items.kind_of(id).filter(|kind| kind.stack > 1)?;
    let mut loose = items.held_by(Holder::Actor(actor)).into_iter().filter(|other| !items.is_loaded(*other));
    let onto = loose.find(|other| items.mergeable(id, *other) > 0)?;
    Some(MoveItem { item: id.0, count: items.mergeable(id, onto), to: Destination::Stack(onto.0) })
}
