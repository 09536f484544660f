//! The type of `resources.toml`, which explains each value.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use lambeer_sim::rules::{Bounded, Points};
use lambeer_sim::{Name, Setup, Supply, ThingStyle};
use serde::Deserialize;

use crate::Resources;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) reach_m: Bounded<0, 20>,
    pub(crate) noise_m: Bounded<0, 1000>,
    pub(crate) stroke_s: Bounded<0, 60>,
    pub(crate) stamina: Points,
    pub(crate) kinds: BTreeMap<String, Resource>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    pub(crate) refusals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resource {
    pub(crate) verb: String,
    pub(crate) gives: Name,
    pub(crate) holds: NonZeroU16,
    pub(crate) returns_s: Bounded<1, 31_536_000>,
    pub(crate) tools: BTreeMap<Name, u16>,
}

impl Resource {
    /// Returns how many are left. There is always one, even if the rules have been lowered since the rest were taken.
    pub(crate) fn left_after(&self, taken: u32) -> u32 {
        u32::from(self.holds.get()).saturating_sub(taken).max(1)
    }
}

impl Tuning {
    pub(crate) fn declare_supplies(&self, setup: &mut Setup<Resources>) {
        for (kind, resource) in &self.kinds {
            if setup.map().sites.iter().any(|site| site.kind == *kind) {
                for (tool, _) in resource.tools.iter().filter(|(_, each_stroke)| **each_stroke > 0) {
                    setup.supply(Supply::of("resource", kind, [resource.gives]).needing([*tool]));
                }
            }
        }
    }

    pub(crate) fn expect_items(&self, setup: &mut Setup<Resources>) {
        for (kind, resource) in &self.kinds {
            setup.expect_item(&format!("kinds.{kind}.gives"), resource.gives);
            resource
                .tools
                .keys()
                .for_each(|tool| setup.expect_item(&format!("kinds.{kind}.tools.{tool}"), *tool));
        }
    }
}
