//! The type of `scripts.toml`, and of the layer in which a host hands over its scripts.

use std::collections::BTreeMap;

use lambeer_sim::rules::{Bounded, RuleError, RuleLayer};
use lambeer_sim::serde_json::{Map, Value};
use lambeer_sim::{Module, Setup, ThingStyle};
use serde::{Deserialize, Serialize};

use crate::Scripts;
use crate::groups::Group;
use crate::sandbox::Limits;

/// How many scripts a server may have.
pub const MAX_SCRIPTS: usize = 64;

/// With `script.` in front, a name this long still fits the ledger's word for a cause.
const MAX_NAME_BYTES: usize = 21;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuning {
    pub(crate) may_restart: Vec<String>,
    pub(crate) limits: Allowance,
    pub(crate) settings: BTreeMap<String, Map<String, Value>>,
    pub(crate) groups: BTreeMap<String, Group>,
    pub(crate) things: BTreeMap<String, ThingStyle>,
    #[serde(default)]
    pub(crate) sources: BTreeMap<String, Source>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowance {
    fuel_per_call: Bounded<10_000, 100_000_000>,
    fuel_per_tick: Bounded<10_000, 100_000_000>,
    ms_per_tick: Bounded<5, 1000>,
    memory_mb: Bounded<1, 256>,
    pub(crate) errors_per_minute: Bounded<1, 1000>,
    pub(crate) store_mb: Bounded<0, 256>,
}

impl Allowance {
    pub(crate) fn of_sandbox(&self) -> Limits {
        Limits {
            fuel_per_call: *self.fuel_per_call as u64,
            fuel_per_tick: *self.fuel_per_tick as u64,
            time_per_tick: self.ms_per_tick.duration() / 1000,
            memory_bytes: (*self.memory_mb * 1_048_576.0) as usize,
        }
    }
}

impl Tuning {
    pub(crate) fn check(&self, setup: &Setup<Scripts>) -> Result<(), RuleError> {
        if self.limits.fuel_per_tick < self.limits.fuel_per_call {
            return Err(setup.bad_rule("limits.fuel_per_tick", "must be at least `fuel_per_call`"));
        }
        if self.sources.len() > MAX_SCRIPTS {
            return Err(setup.bad_rule("sources", format!("a server may have {MAX_SCRIPTS} scripts at most")));
        }
        let mut names = self.sources.keys();
        names.try_for_each(|name| check_name(name).map_err(|problem| setup.bad_rule("sources", problem)))
    }
}

/// What a host found in a script's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The script.
    Text(String),
    /// Why the file could not be read.
    Unreadable(String),
}

/// The start of the keys of the rules that hold sources. They are too long to show.
pub const SOURCES_KEY: &str = "rules.scripts.sources.";

/// Makes the layer of the rules that holds these scripts. As rules, they are reloaded and replayed with the rest.
pub fn layer(sources: &BTreeMap<String, Source>) -> RuleLayer {
    let text = toml::to_string(&BTreeMap::from([("sources", sources)])).expect("it has only tables and text");
    RuleLayer::file(Scripts::NAME, "the scripts folder", text)
}

/// Fails unless a script may have this name.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_allowed) {
        return Ok(());
    }
    let name = name.escape_debug();
    Err(format!(
        "`{name}` cannot be a name: use up to {MAX_NAME_BYTES} lower-case letters, digits, `_` and `-`"
    ))
}
