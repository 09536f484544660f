//! Rule files: a module's defaults, the host's overrides, and errors that say where a value came from.

mod tree;

use std::collections::BTreeMap;

pub use lambeer_actors::{Amount, Bounded, Points, Rate, Seconds, Share};
use serde::de::DeserializeOwned;
use tree::Tree;

/// A TOML document whose `rules` table overrides rule files, module by module.
#[derive(Clone)]
pub struct RuleLayer {
    origin: String,
    text: String,
}

impl RuleLayer {
    /// `origin` is what an error calls it: a path, a variable or a flag.
    pub fn new(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into() }
    }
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
}

impl Rules {
    pub(crate) fn new(layers: &[RuleLayer], modules: &[&str]) -> Result<Self, RuleError> {
        let mut overrides = Vec::new();
        for RuleLayer { origin, text } in layers {
            let Some(rules) = Tree::parse(origin, text, Some("rules"))? else { continue };
            let names = rules.keys().ok_or_else(|| rules.error("rules", "", "must be a table".into()))?;
            if let Some(unknown) = { names }.find(|name| !modules.contains(name)) {
                let problem = format!("there is no such module{}", suggest(unknown, modules.iter().copied()));
                return Err(rules.error("rules", unknown, problem));
            }
            overrides.push(rules);
        }
        Ok(Self { overrides, read: BTreeMap::new() })
    }

    pub(crate) fn read<T: DeserializeOwned>(
        &mut self,
        module: &'static str,
        file: &str,
    ) -> Result<T, RuleError> {
        let mut tree = Tree::parse(&format!("{module}.toml"), file, None)?.expect("a document is a table");
        for layer in self.overrides.iter().filter_map(|rules| rules.child(module)) {
            tree.merge(layer);
        }
        let value = tree.to_json(&format!("rules.{module}"))?;
        self.read.insert(module, tree);
        serde_path_to_error::deserialize(value).map_err(|error| {
            self.error(module, &error.path().to_string(), with_advice(error.inner().to_string()))
        })
    }

    pub(crate) fn error(&self, module: &str, key: &str, problem: String) -> RuleError {
        let root = format!("rules.{module}");
        match self.read.get(module) {
            Some(tree) => tree.error(&root, key.trim_matches('.'), problem),
            None => RuleError { origin: format!("module {module}"), key: format!("{root}.{key}"), problem },
        }
    }
}

/// Turns serde's list of every valid name, each in backticks after the wrong one, into the nearest.
fn with_advice(problem: String) -> String {
    let mut quoted = problem.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(wrong) if problem.starts_with("unknown ") => {
            let what = if problem.starts_with("unknown field") { "key" } else { "name" };
            format!("unknown {what} `{wrong}`{}", suggest(wrong, quoted))
        }
        _ => problem.replace("f64", "a number").replace("f32", "a number"),
    }
}

/// "; did you mean `x`?" for the candidate nearest to `wrong`, or nothing if there is none.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&wrong, &candidate.to_lowercase());
    let nearest = candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}
