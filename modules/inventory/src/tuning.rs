//! The type of `inventory.toml`, which explains each value.

use std::collections::{BTreeMap, BTreeSet};
use std::num::{NonZeroU8, NonZeroU16};

use lambeer_sim::rules::{
    Amount, Bounded, EffectChances, LootTable, PerStat, Points, RuleError, Seconds, Share, slip_for, suggest,
};
use lambeer_sim::{Effect, Name, Setup, Site, ThingStyle};
use serde::Deserialize;

use crate::Inventory;
use crate::loot::SPOTS;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Bounded<0, 20>,
    pub(crate) drop_heard_m: Bounded<0, 5000>,
    pub(crate) crate_stacks: u8,
    pub(crate) side_effects: bool,
    pub(crate) load: Load,
    pub(crate) uses: BTreeMap<Name, Use>,
    pub(crate) spoiled: Spoiled,
    pub(crate) tending: Tending,
    pub(crate) well: Well,
    pub(crate) warmth: BTreeMap<Name, Share>,
    pub(crate) appearance: Choices,
    pub(crate) leaving: Leaving,
    pub(crate) litter: Litter,
    pub(crate) loot: Loot,
    pub(crate) effects: BTreeMap<String, Effect>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Load {
    pub(crate) free_kg: Amount,
    pub(crate) heavy_kg: Amount,
    pub(crate) limit_kg: Amount,
    pub(crate) heavy_speed: Share,
    pub(crate) limit_speed: Share,
    pub(crate) heavy_stamina_cost: Bounded<0, 100>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Use {
    pub(crate) gives: PerStat<Bounded<-100, 100>>,
    pub(crate) applies: EffectChances,
    pub(crate) cures: Vec<String>,
    pub(crate) immunity_cost: Points,
    pub(crate) cooldown: Option<String>,
    pub(crate) keeps_s: Option<Bounded<1, 31_536_000>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spoiled {
    pub(crate) immunity_cost: Points,
    pub(crate) step_s: NonZeroU16,
    pub(crate) alike_s: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tending {
    pub(crate) seconds: Bounded<0, 3600>,
    pub(crate) reach_m: Bounded<0, 5>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Well {
    pub(crate) drink: Name,
    pub(crate) fill: Name,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choices {
    pub(crate) hair: NonZeroU8,
    pub(crate) skin: NonZeroU8,
    pub(crate) eyes: NonZeroU8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Leaving {
    pub(crate) fight_s: Seconds,
    pub(crate) linger_s: Seconds,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Litter {
    pub(crate) item_s: Seconds,
    pub(crate) corpse_s: Seconds,
    pub(crate) empty_corpse_s: Seconds,
    pub(crate) fresh_s: Seconds,
    pub(crate) most_items: u16,
    pub(crate) most_corpses: u16,
    pub(crate) per_player: NonZeroU16,
    pub(crate) pile_m: Bounded<0, 2>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loot {
    pub(crate) multiplier: lambeer_sim::rules::Bounded<0, 10>,
    pub(crate) returns_s: Seconds,
    pub(crate) crate_rolls: u8,
    pub(crate) tables: BTreeMap<String, LootTable>,
    weights: BTreeMap<String, BTreeMap<Name, u16>>,
}

impl Loot {
    /// Returns the table that a site's tag names, or else the one named for its kind.
    pub(crate) fn table_for(&self, kind: &str, tag: &str) -> Option<&LootTable> {
        self.tables.get(tag).or_else(|| self.tables.get(kind))
    }

    /// Changes the tables as `weights` says.
    pub(crate) fn reweigh(&mut self, setup: &Setup<Inventory>) -> Result<(), RuleError> {
        for (name, weights) in &self.weights {
            let key = format!("loot.weights.{name}");
            let advice = suggest(name, self.tables.keys().map(String::as_str));
            let table = self.tables.get_mut(name);
            let table =
                table.ok_or_else(|| setup.bad_rule(&key, format!("there is no such loot table{advice}")))?;
            table.reweigh(setup, &key, weights)?;
        }
        Ok(())
    }

    /// Doubts each tag that leaves its site with no loot or looks misspelt. Others are free text, for other modules.
    pub(crate) fn check_sites(&self, setup: &mut Setup<Inventory>) {
        /// Each costs a search of the rule files, and more would not be read.
        const MAX_LISTED: usize = 50;
        let tables = self.tables.keys().map(String::as_str);
        let mut seen = BTreeSet::new();
        let tagged = (setup.map().sites.iter())
            .filter(|site| SPOTS.contains(&site.kind.as_str()) && !site.tag.is_empty())
            .filter(|site| seen.insert((&site.kind, &site.tag)));
        let is_doubtful = |Site { kind, tag, .. }: &&Site| {
            self.table_for(kind, tag).is_none() || slip_for(tag, tables.clone()).is_some()
        };
        let doubt = |Site { kind, tag, position, .. }: &Site| {
            let site = format!("the map's `{kind}` site at [{}, {}]", position.x, position.z);
            let advice = suggest(tag, tables.clone());
            setup.bad_rule(
                "loot.tables",
                format!("{site} is tagged `{tag}`, and there is no such loot table{advice}"),
            )
        };
        let doubts: Vec<_> = tagged.filter(is_doubtful).take(MAX_LISTED).map(doubt).collect();
        doubts.into_iter().for_each(|doubt| setup.doubt(doubt));
    }
}

impl Tuning {
    /// Checks what one value cannot say of itself.
    pub(crate) fn check(&self, setup: &Setup<Inventory>) -> Result<(), RuleError> {
        if !(self.load.free_kg < self.load.heavy_kg && self.load.heavy_kg < self.load.limit_kg) {
            return Err(setup.bad_rule("load", "free_kg, heavy_kg and limit_kg must rise in that order"));
        }
        for (id, rule) in &self.uses {
            setup.item(&format!("uses.{id}"), *id)?;
            rule.cures
                .iter()
                .try_for_each(|effect| setup.check_effect(&format!("uses.{id}.cures"), effect))?;
        }
        for id in self.warmth.keys() {
            setup.item(&format!("warmth.{id}"), *id)?;
        }
        if !self.uses.contains_key(&self.well.drink) {
            return Err(setup.bad_rule("well.drink", "must be one of `uses`"));
        }
        if !setup.item("well.fill", self.well.fill)?.liquid {
            return Err(setup.bad_rule("well.fill", "must be a liquid"));
        }
        for (name, table) in &self.loot.tables {
            for (index, id, most) in table.items() {
                let key = format!("loot.tables.{name}[{index}]");
                let kind = setup.item(&key, id)?;
                if kind.liquid || most > kind.stack {
                    return Err(setup.bad_rule(&key, format!("{most} of `{id}` cannot lie in one stack")));
                }
            }
        }
        Ok(())
    }
}
