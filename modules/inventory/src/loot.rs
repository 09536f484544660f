//! Loot appearing, and litter going.

use std::time::Duration;

use lambeer_sim::{ActorId, Data, Place, Thing, ThingId, World};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::{CORPSE, CRATE, Inventory, LOOT, PROP};

/// The most litter of a kind that is cleared at once, so that no tick clears a whole battlefield.
const MAX_CLEARED: usize = 64;

/// Where a loot spot or a crate is in its cycle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Restock {
    /// It has been empty, and is filled at this world time.
    Due(Duration),
    Filled,
}

impl Default for Restock {
    fn default() -> Self {
        Self::Due(Duration::ZERO)
    }
}

impl Data for Restock {
    const NAME: &'static str = "inventory.restock";
}

/// What a player has dropped, oldest first. Some of it may be gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drops(Vec<ThingId>);

impl Data for Drops {
    const NAME: &'static str = "inventory.drops";
}

impl Inventory {
    pub(crate) fn restock(&self, world: &mut World) {
        let now = world.clock().now();
        let spots = [LOOT, PROP, CRATE].into_iter().flat_map(|kind| world.things.ids_of_kind(kind));
        for spot in spots.filter(|spot| world.items.at(Place::Thing(*spot)).is_empty()).collect::<Vec<_>>() {
            let next = match *world.things[spot].data.get(self.restock) {
                Restock::Filled => Restock::Due(now + self.tuning.loot.returns_s.duration()),
                Restock::Due(at) if at <= now => {
                    self.fill(world, spot);
                    Restock::Filled
                }
                Restock::Due(_) => continue,
            };
            *world.things.edit(spot).expect("a spot lasts").data.get_mut(self.restock) = next;
        }
    }

    fn fill(&self, world: &mut World, spot: ThingId) {
        let (thing, loot) = (&world.things[spot], &self.tuning.loot);
        let Some(table) = loot.tables.get(&thing.tag).or_else(|| loot.tables.get(thing.kind())) else {
            return;
        };
        for _ in 0..if thing.kind() == CRATE { loot.crate_rolls } else { 1 } {
            let rng = world.rng(self.dice);
            let Ok((kind, _, most)) = table.choose_weighted(rng, |(_, weight, _)| u64::from(weight.get()))
            else {
                return;
            };
            let count = rng.random_range(1..=most.get());
            let made = world.transact("loot", |items| items.create(*kind, count.into(), Place::Thing(spot)));
            made.expect("the tables were checked against the catalogue");
        }
    }

    /// A player who drops too much loses their own oldest, and so cannot push out everyone else's.
    pub(crate) fn note_drop(&self, world: &mut World, actor: ActorId, pile: ThingId) {
        let Drops(drops) = world.actors[actor].data.get_mut(self.drops);
        drops.retain(|earlier| world.things.get(*earlier).is_some());
        drops.push(pile);
        let excess = drops.len().saturating_sub(self.tuning.litter.per_player.get().into());
        for oldest in drops.drain(..excess).collect::<Vec<_>>() {
            world.remove_thing(oldest, "litter");
        }
    }

    pub(crate) fn clear_litter(&self, world: &mut World) {
        let (litter, now) = (&self.tuning.litter, world.clock().now());
        let lifetime = |world: &World, thing: &Thing| match thing.kind() {
            CORPSE if world.items.at(Place::Thing(thing.id())).is_empty() => litter.empty_corpse_s,
            CORPSE => litter.corpse_s,
            _ => litter.item_s,
        };
        for (kind, most) in [(World::DROPPED, litter.most_items), (CORPSE, litter.most_corpses)] {
            let excess = world.things.ids_of_kind(kind).count().saturating_sub(most.into());
            let oldest_first = world.things.of_kind(kind).enumerate();
            let old = oldest_first.filter(|(rank, thing)| {
                *rank < excess || now >= thing.made_at() + lifetime(world, thing).duration()
            });
            for thing in old.take(MAX_CLEARED.max(excess)).map(|(_, thing)| thing.id()).collect::<Vec<_>>() {
                world.remove_thing(thing, "litter");
            }
        }
    }
}
