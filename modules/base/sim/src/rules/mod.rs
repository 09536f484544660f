//! Rule files: a module's defaults, the host's overrides, and errors that say where a value came from.

mod bare;
mod chances;
mod mistakes;
mod per_stat;
mod reader;
pub(crate) mod reload;
pub(crate) mod sent;
mod values;

use std::collections::BTreeMap;

pub use chances::{EffectChances, LootTable};
pub use lambeer_actors::{Amount, Bounded, Points, Rate, Seconds, Share};
#[doc(hidden)]
pub use lambeer_configs::advice::slip_for;
pub use lambeer_configs::advice::suggest;
pub(crate) use lambeer_configs::advice::suggest_or_list;
pub use lambeer_layers::RuleLayer;
pub(crate) use mistakes::Mistakes;
pub use per_stat::PerStat;
pub(crate) use reader::Rules;
use serde::Serialize;
use serde_json::Value;

/// A rule as it stands after every override.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuleValue {
    /// The whole key, from `rules.` on.
    pub key: String,
    /// A number, text, a flag or a whole list.
    pub value: Value,
    /// The file and line, variable or flag that set it.
    pub origin: String,
}

/// A rule that a reload changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleChange {
    /// The whole key, from `rules.` on.
    pub key: String,
    /// The value before the reload, which is null for a new rule.
    pub before: Value,
    /// The value after the reload, which is null for a rule that is gone.
    pub after: Value,
}

pub(crate) fn changes(before: &[RuleValue], after: &[RuleValue]) -> Vec<RuleChange> {
    let mut pairs = BTreeMap::<&str, [&Value; 2]>::new();
    for (side, rules) in [before, after].into_iter().enumerate() {
        for rule in rules {
            pairs.entry(&rule.key).or_insert([&Value::Null; 2])[side] = &rule.value;
        }
    }
    // 1 and 1.0 are one number.
    let differ = |[a, b]: &[&Value; 2]| a != b && (a.as_f64().is_none() || a.as_f64() != b.as_f64());
    let change = |(key, [before, after]): (&str, [&Value; 2])| RuleChange {
        key: key.to_owned(),
        before: before.clone(),
        after: after.clone(),
    };
    // A table is listed only while it is empty. That it has gained its first key, or lost its last, is no change itself.
    let has_keys = |table: &str| {
        let prefix = format!("{table}.");
        pairs.range(prefix.as_str()..).next().is_some_and(|(key, _)| key.starts_with(&prefix))
    };
    let is_change = |(key, pair): &(&str, [&Value; 2])| {
        differ(pair) && !(pair.iter().any(|side| side.is_object()) && has_keys(key))
    };
    pairs.iter().map(|(key, pair)| (*key, *pair)).filter(is_change).map(change).collect()
}

/// A rule that cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{origin}: {key}: {problem}")]
#[non_exhaustive]
pub struct RuleError {
    /// The file and line, variable or flag.
    pub origin: String,
    /// The whole key, from `rules.` on.
    pub key: String,
    /// What is wrong with the value, often with advice on what to write instead.
    pub problem: String,
}
