//! Loot appearing at the map's sites, and coming back.

use std::collections::BTreeSet;
use std::time::Duration;

use lambeer_sim::{Data, ItemId, Place, Setup, Supply, Thing, ThingId, World};
use serde::{Deserialize, Serialize};

use crate::tuning::Tuning;
use crate::{CRATE, Inventory, LOOT, PROP, WELL};

/// The kinds of thing that loot appears in.
pub(crate) const SPOTS: [&str; 3] = [LOOT, PROP, CRATE];

/// How many spots are topped up at a time after the multiplier has risen. A whole map at once would make a tick late.
const MAX_TOP_UPS: usize = 200;

/// Where a loot spot or a crate is in its cycle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Restock {
    /// Some of its loot is missing, and is replaced at this world time.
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

/// A stack that appeared in a spot, and its [`pieces`] then.
type Drawn = (ItemId, u32);

/// A draw that gave nothing.
const NOTHING: Drawn = (ItemId(0), 0);

/// The loot of a spot. Only this keeps new loot from coming, so neither what a player puts in nor what they leave
/// over does. A saved world may have a filled spot with no such record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stock(Option<Vec<Drawn>>);

impl Data for Stock {
    const NAME: &'static str = "inventory.stock";
}

/// Declares the loot tables that the map's sites use, and its wells.
pub(crate) fn declare_supplies(setup: &mut Setup<Inventory>, tuning: &Tuning) {
    let loot = &tuning.loot;
    let sites: BTreeSet<_> =
        setup.map().sites.iter().map(|site| (site.kind.as_str(), site.tag.as_str())).collect();
    let is_stocked = |kind: &str| match kind {
        LOOT => *loot.multiplier > 0.0,
        CRATE => *loot.multiplier > 0.0 && loot.crate_rolls > 0,
        other => other == PROP,
    };
    let supply = |(kind, tag): (&str, &str)| match kind {
        WELL => Some(Supply::of("well", kind, [tuning.well.fill])),
        _ => {
            let table = loot.table_for(kind, tag).filter(|_| is_stocked(kind))?;
            Some(Supply::of("loot", tag, table.items().map(|(_, item, _)| item)))
        }
    };
    let supplies: Vec<_> = sites.into_iter().filter_map(supply).collect();
    supplies.into_iter().for_each(|supply| setup.supply(supply));
}

impl Inventory {
    pub(crate) fn restock(&self, world: &mut World) {
        let now = world.clock().now();
        let spots = SPOTS.into_iter().flat_map(|kind| world.things.of_kind(kind));
        let has_work = |spot: &&Thing| match *spot.data.get(self.restock) {
            Restock::Filled => {
                !spot.data.get(self.stock).0.as_ref().is_some_and(|stock| self.is_whole(world, spot, stock))
            }
            Restock::Due(at) => at <= now,
        };
        let mut top_ups = 0;
        for id in spots.filter(has_work).map(Thing::id).collect::<Vec<_>>() {
            let spot = &world.things[id];
            let mut stock = self.stock_of(world, spot);
            let next = match *spot.data.get(self.restock) {
                Restock::Filled if self.is_whole(world, spot, &stock) => Restock::Filled,
                Restock::Filled if self.is_only_short(world, spot) => {
                    top_ups += 1;
                    if top_ups > MAX_TOP_UPS {
                        continue;
                    }
                    self.fill(world, id, &mut stock)
                }
                Restock::Filled => Restock::Due(now + self.tuning.loot.returns_s.duration()),
                Restock::Due(_) => {
                    self.write_off_leftovers(world, id, &mut stock);
                    self.fill(world, id, &mut stock)
                }
            };
            let data = &mut world.things.edit(id).expect("a spot lasts").data;
            *data.get_mut(self.restock) = next;
            *data.get_mut(self.stock) = Stock(Some(stock));
        }
    }

    /// Returns how many stacks appear in a spot.
    fn rolls(&self, spot: &Thing) -> usize {
        let loot = &self.tuning.loot;
        let usual = match spot.kind() {
            PROP => return 1,
            CRATE => loot.crate_rolls.into(),
            _ => 1.0,
        };
        // A spot cannot hold half a stack, so each rounds in its own way. Multiples of this number are spread evenly
        // between two whole ones, which makes the map's total come out right.
        let share = (spot.id().0 as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        (usual * *loot.multiplier + share) as usize
    }

    /// Returns whether nobody has taken from a spot that lacks something, as happens when the rules come to give more.
    fn is_only_short(&self, world: &World, spot: &Thing) -> bool {
        let table = self.tuning.loot.table_for(spot.kind(), &spot.tag);
        let is_all_there =
            |stock: &Vec<Drawn>| stock.iter().all(|drawn| is_untouched(world, spot.id(), *drawn));
        table.is_some() && spot.data.get(self.stock).0.as_ref().is_some_and(is_all_there)
    }

    fn is_whole(&self, world: &World, spot: &Thing, stock: &[Drawn]) -> bool {
        stock.len() >= self.rolls(spot) && stock.iter().all(|drawn| is_untouched(world, spot.id(), *drawn))
    }

    fn stock_of(&self, world: &World, spot: &Thing) -> Vec<Drawn> {
        match &spot.data.get(self.stock).0 {
            Some(stock) => stock.clone(),
            // With no record, the stacks that came first are the likeliest to be its own.
            None if *spot.data.get(self.restock) == Restock::Filled => {
                let first = world.items.at(Place::Thing(spot.id())).iter().take(self.rolls(spot));
                first.map(|id| (*id, pieces(world, *id))).collect()
            }
            None => Vec::new(),
        }
    }

    /// Takes the stacks that have been taken from out of `stock`. What is left of one falls to the ground if there
    /// is no room for it: a spot in the open shows one stack, and a crate must not fill without bound.
    fn write_off_leftovers(&self, world: &mut World, spot: ThingId, stock: &mut Vec<Drawn>) {
        let place = Place::Thing(spot);
        let position = world.things[spot].position();
        let room = if world.things[spot].kind() == CRATE { self.tuning.crate_stacks.into() } else { 0 };
        stock.retain(|drawn| *drawn != NOTHING);
        let touched: Vec<_> = stock.extract_if(.., |drawn| !is_untouched(world, spot, *drawn)).collect();
        for (id, _) in touched {
            let there = world.items.at(place);
            if there.contains(&id) && there.len() > room {
                let moved = world
                    .on_ground(position, "spill", |items, ground| items.put(id, items[id].count(), ground));
                moved.expect("anything may lie on the ground");
            }
        }
    }

    /// Draws what is missing from `stock`. A draw that gives nothing stands until the spot's loot next returns.
    fn fill(&self, world: &mut World, id: ThingId, stock: &mut Vec<Drawn>) -> Restock {
        let spot = &world.things[id];
        let Some(table) = self.tuning.loot.table_for(spot.kind(), &spot.tag) else { return Restock::Filled };
        for _ in stock.len()..self.rolls(spot) {
            let Some((kind, count)) = table.draw(world, self.dice) else {
                stock.push(NOTHING);
                continue;
            };
            let made = world.transact("loot", |items| items.create(kind, count, Place::Thing(id)));
            let made = made.expect("the tables were checked against the catalogue");
            stock.push((made, pieces(world, made)));
        }
        // Nobody can take from a spot that got nothing at all, so its wait begins now.
        match !stock.is_empty() && stock.iter().all(|drawn| *drawn == NOTHING) {
            true => Restock::Due(world.clock().now() + self.tuning.loot.returns_s.duration()),
            false => Restock::Filled,
        }
    }
}

fn is_untouched(world: &World, spot: ThingId, (id, count): Drawn) -> bool {
    (id, count) == NOTHING
        || world
            .items
            .get(id)
            .is_some_and(|item| item.place() == Place::Thing(spot) && pieces(world, id) >= count)
}

/// Returns how many items a stack is, with all that is inside it. A magazine that was emptied and put back has been
/// taken from.
fn pieces(world: &World, id: ItemId) -> u32 {
    world.items[id].count() + world.items.inside(id).map(|inner| pieces(world, inner)).sum::<u32>()
}
