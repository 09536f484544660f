//! Tables of chances, which several modules' rule files have.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Deserialize;

use super::{RuleError, Share};
use crate::{Dice, EffectId, Name, Setup, World};

/// What a loot table has in place of an item, for a draw that gives none.
const NOTHING: &str = "nothing";

/// The items that a draw may give.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct LootTable(Vec<Row>);

/// An item, its weight in the draw, and the most in its stack.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(expecting = "a list such as [\"Bandage\", 4, 2]")]
struct Row(Name, NonZeroU16, #[serde(default = "one")] NonZeroU16);

fn one() -> NonZeroU16 {
    NonZeroU16::MIN
}

impl LootTable {
    /// Returns each row that gives an item: its place in the table, the item, and the most in its stack.
    #[doc(hidden)]
    pub fn items(&self) -> impl Iterator<Item = (usize, Name, u32)> {
        let rows =
            self.0.iter().enumerate().map(|(index, Row(item, _, most))| (index, *item, most.get().into()));
        rows.filter(|(_, item, _)| &**item != NOTHING)
    }

    /// Sets the weights that the rule file has at `key`. A list can only be replaced whole, so this is how an override
    /// changes one row. A weight of 0 removes an item, and an item that the table lacks is added, one at a time.
    #[doc(hidden)]
    pub fn reweigh<M: 'static>(
        &mut self,
        setup: &Setup<M>,
        key: &str,
        weights: &BTreeMap<Name, u16>,
    ) -> Result<(), RuleError> {
        for (typed, weight) in weights {
            let item = setup.catalogue().find(typed).unwrap_or(*typed);
            let key = format!("{key}.{typed}");
            if &*item != NOTHING && setup.item(&key, item)?.liquid {
                return Err(setup.bad_rule(&key, "a liquid cannot lie by itself"));
            }
            let most = self.0.iter().find(|row| row.0 == item).map_or(one(), |row| row.2);
            self.0.retain(|row| row.0 != item);
            self.0.extend(NonZeroU16::new(*weight).map(|weight| Row(item, weight, most)));
        }
        Ok(())
    }

    /// Draws an item and a count, or nothing.
    pub fn draw(&self, world: &mut World, dice: Dice) -> Option<(Name, u32)> {
        let rng = world.rng(dice);
        let Row(item, _, most) = self.0.choose_weighted(rng, |row| u64::from(row.1.get())).ok()?;
        (&**item != NOTHING).then(|| (*item, rng.random_range(1..=most.get()).into()))
    }
}

/// The effects that something applies, each with its chance.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct EffectChances(BTreeMap<String, Share>);

impl EffectChances {
    /// Requires each of the effects, which the rule file has at `key`.
    pub fn expect<M: 'static>(&self, setup: &mut Setup<M>, key: &str) {
        self.0.keys().for_each(|id| setup.expect_effect(&format!("{key}.{id}"), id));
    }

    /// Returns whether no effect has any chance.
    pub fn is_empty(&self) -> bool {
        self.0.values().all(|chance| **chance == 0.0)
    }

    /// Rolls for each effect, and returns those that come up.
    pub fn roll(&self, world: &mut World, dice: Dice) -> Vec<EffectId> {
        let roll =
            |(id, chance): (&String, &Share)| world.find_effect(id).filter(|_| world.roll(dice, **chance));
        self.0.iter().filter_map(roll).collect()
    }
}
