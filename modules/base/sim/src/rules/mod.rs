//! Rule files: a module's defaults, the host's overrides, and errors that say where a value came from.

mod advice;
mod tree;

use std::collections::BTreeMap;

pub use advice::suggest;
use advice::with_advice;
pub use lambeer_actors::{Amount, Bounded, Points, Rate, Seconds, Share};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tree::Tree;

/// A TOML document that overrides rule files.
#[derive(Clone, Serialize, Deserialize)]
pub struct RuleLayer {
    origin: String,
    text: String,
    /// The module whose rule file it is laid out as; without one, it has a `rules` table.
    module: Option<String>,
}

impl RuleLayer {
    /// A document whose `rules` table holds overrides, module by module. `origin` is what an error
    /// calls it: a path, a variable or a flag.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into(), module: None }
    }

    /// A host's copy of one module's rule file, whole or in part. These apply before all other layers.
    pub fn file(module: impl Into<String>, origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { module: Some(module.into()), ..Self::new(origin, text) }
    }

    /// The same layer, without whatever else its document holds.
    pub(crate) fn only_rules(&self) -> Self {
        let mut document: toml::Table = self.text.parse().unwrap_or_default();
        document.retain(|key, _| self.module.is_some() || key == "rules");
        Self { text: document.to_string(), ..self.clone() }
    }
}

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
    /// The whole key.
    pub key: String,
    /// Null for a new rule.
    pub before: Value,
    /// Null for one that is gone.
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
    pairs.into_iter().filter(|(_, pair)| differ(pair)).map(change).collect()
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
    /// What is wrong.
    pub problem: String,
}

/// The overrides, and what each module has read so far.
pub(crate) struct Rules {
    overrides: Vec<Tree>,
    read: BTreeMap<&'static str, Tree>,
    /// Each module's own rule file.
    pub(crate) files: Vec<(&'static str, String)>,
}

impl Rules {
    pub(crate) fn new(
        layers: &[RuleLayer],
        of_map: Option<&RuleLayer>,
        modules: &[&str],
    ) -> Result<Self, RuleError> {
        let (files, others): (Vec<_>, Vec<_>) = layers.iter().partition(|layer| layer.module.is_some());
        let mut overrides = Vec::new();
        for RuleLayer { origin, text, module } in files.into_iter().chain(of_map).chain(others) {
            let whole = Tree::parse(origin, text)?;
            let rules = match module {
                Some(module) => whole.under(module),
                None => match whole.child("rules") {
                    Some(rules) => rules.clone(),
                    None => continue,
                },
            };
            let names = rules.keys().ok_or_else(|| rules.error("rules", "", "must be a table".into()))?;
            if let Some(unknown) = { names }.find(|name| !modules.contains(name)) {
                let problem = format!("there is no such module{}", suggest(unknown, modules.iter().copied()));
                return Err(rules.error("rules", unknown, problem));
            }
            overrides.push(rules);
        }
        Ok(Self { overrides, read: BTreeMap::new(), files: Vec::new() })
    }

    pub(crate) fn read<T: DeserializeOwned>(
        &mut self,
        module: &'static str,
        file: &str,
    ) -> Result<T, RuleError> {
        let mut tree = Tree::parse(&format!("built-in {module}.toml"), file)?;
        self.files.push((module, file.to_owned()));
        for layer in self.overrides.iter().filter_map(|rules| rules.child(module)) {
            tree.merge(layer);
        }
        let value = tree.to_json(&format!("rules.{module}"))?;
        self.read.insert(module, tree);
        serde_path_to_error::deserialize(value).map_err(|error| {
            self.error(module, &error.path().to_string(), with_advice(error.inner().to_string()))
        })
    }

    pub(crate) fn values(&self) -> Vec<RuleValue> {
        let mut values = Vec::new();
        self.read.iter().for_each(|(module, tree)| tree.flatten(format!("rules.{module}"), &mut values));
        values
    }

    pub(crate) fn error(&self, module: &str, key: &str, problem: String) -> RuleError {
        let root = format!("rules.{module}");
        match self.read.get(module) {
            Some(tree) => tree.error(&root, key.trim_matches('.'), problem),
            None => RuleError { origin: format!("module {module}"), key: format!("{root}.{key}"), problem },
        }
    }
}
