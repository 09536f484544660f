//! Food going off. It ages while a player who is online carries it, or it lies where a player left it.

use std::time::Duration;

use lambeer_sim::commands::rounded;
use lambeer_sim::events::Product;
use lambeer_sim::messages::Freshness;
use lambeer_sim::{Data, Field, Holder, Item, Refusal, Setup, World};
use serde::{Deserialize, Serialize};

use crate::{CORPSE, CRATE, Inventory};

/// The holders take turns within a step, so that no tick ages them all.
const MAX_TURNS: u64 = 60;

/// How long a stack has been ageing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Age {
    seconds: u64,
    /// The rules' `alike_s` when it last aged. Stacks are compared where no rules can be read.
    #[serde(default = "first_released_alike_s")]
    alike_s: u32,
}

/// The first release saved none, and had this one in its code.
fn first_released_alike_s() -> u32 {
    600
}

impl Data for Age {
    const NAME: &'static str = "inventory.age";

    fn stacks_with(&self, other: &Self) -> bool {
        self.seconds.abs_diff(other.seconds) <= self.older(other).alike_s.into()
    }

    /// A stack is as old as its oldest part, so fresh food cannot redeem spoiled.
    fn merge(&mut self, other: &Self, _: f64) {
        *self = *self.older(other);
    }
}

impl Age {
    fn older<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.seconds >= other.seconds { self } else { other }
    }
}

pub(crate) fn declare(setup: &mut Setup<Inventory>) {
    setup.item_state(|this, _, item| Some(Freshness { percent: this.percent_fresh(item)? }));
    setup.item_field(Field::new("freshness", "{}% fresh"), |this, _, item| {
        this.percent_fresh(item).filter(|percent| *percent > 0)
    });
    setup.item_field(Field::new("spoiled", "spoiled"), |this, _, item| {
        (this.percent_fresh(item)? == 0).then_some(true)
    });
    setup.review(Inventory::inherit_age);
    setup.item_line("freshness", |this, _, item| Some(rounded(this.freshness(item)?).into()));
}

impl Inventory {
    /// Returns how fresh an item is, from 1 down to 0, which is spoiled. An item that does not spoil has none.
    pub(crate) fn freshness(&self, item: &Item) -> Option<f64> {
        let keeps_s = self.tuning.uses.get(&item.kind())?.keeps_s?;
        Some((1.0 - item.data.get(self.age).seconds as f64 / *keeps_s).max(0.0))
    }

    fn aged(&self, seconds: u64) -> Age {
        Age { seconds, alike_s: self.tuning.spoiled.alike_s }
    }

    /// Rounds up, so that only spoiled food shows as 0.
    fn percent_fresh(&self, item: &Item) -> Option<u8> {
        Some((self.freshness(item)? * 100.0).ceil() as u8)
    }

    /// Food is as far gone as the worst of what it is made of, so cooking redeems nothing.
    fn inherit_age(&self, world: &World, product: &mut Product) -> Result<(), Refusal> {
        let shares = product.ingredients.iter().filter_map(|id| self.freshness(world.items.get(*id)?));
        let freshness = shares.fold(1.0, f64::min);
        if let Some(keeps_s) = self.tuning.uses.get(&product.kind).and_then(|rule| rule.keeps_s)
            && freshness < 1.0
        {
            *product.data.get_mut(self.age) = self.aged(((1.0 - freshness) * *keeps_s).ceil() as u64);
        }
        Ok(())
    }

    pub(crate) fn spoil(&self, world: &mut World) {
        let step_s = u64::from(self.tuning.spoiled.step_s.get());
        let turns = step_s.min(MAX_TURNS);
        let turn_length = Duration::from_secs(step_s) / turns as u32;
        let turn = world.clock().now().div_duration_f64(turn_length) as u64;
        if turn == (world.clock().now() - world.clock().elapsed()).div_duration_f64(turn_length) as u64 {
            return;
        }
        let things =
            [World::DROPPED, CORPSE, CRATE].into_iter().flat_map(|kind| world.things.ids_of_kind(kind));
        let holders = (world.actors.active().map(|id| (u64::from(id.0), Holder::Actor(id))))
            .chain(things.map(|id| (id.0, Holder::Thing(id))))
            .filter(|(number, _)| number % turns == turn % turns);
        let items = holders.flat_map(|(_, holder)| world.items.held_by(holder));
        let ageing: Vec<_> =
            items.filter(|id| self.freshness(&world.items[*id]).is_some_and(|left| left > 0.0)).collect();
        for id in ageing {
            if let Some((_, data)) = world.items.edit(id) {
                *data.get_mut(self.age) = self.aged(data.get(self.age).seconds + step_s);
            }
        }
    }
}
