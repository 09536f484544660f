//! Merging the overrides into each module's rule file, as the module asks for it.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use lambeer_actors::Table;
use lambeer_configs::advice::{reworded, suggest_or_list};
use lambeer_layers::{Value, merge, remove_switched_off, tree};
use serde::de::DeserializeOwned;

use super::{Mistakes, RuleError, RuleLayer, RuleValue, bare, values};

/// What modules have worked out from the map and the rules, by type.
type Precomputed = Table<TypeId, Arc<dyn Any + Send + Sync>>;

/// The overrides, and what each module has read so far. It keeps the results of all that is slow, so building
/// the modules from it a second time is quick.
#[derive(Default)]
pub(crate) struct Rules {
    /// The `rules` table of each layer. A later one wins.
    overrides: Vec<Value>,
    /// The layers of flags and variables, with their values as they were typed.
    bare: Vec<Value>,
    /// The rules of each module that has asked for them, in the order of asking.
    modules: Vec<ModuleRules>,
    precomputed: Precomputed,
}

#[derive(Clone)]
struct ModuleRules {
    module: &'static str,
    /// The text of the module's own rule file, of which `defaults` is the tree.
    file: String,
    defaults: Value,
    merged: Value,
    /// `merged` in the form that the module deserializes, once that has been made.
    json: Option<serde_json::Value>,
}

impl Rules {
    /// Parses the layers. One that is unsound is noted as a mistake, and left out.
    pub(crate) fn new(
        layers: &[RuleLayer],
        of_map: Option<&RuleLayer>,
        modules: &[&str],
        mistakes: &mut Mistakes,
    ) -> Self {
        let (files, others): (Vec<_>, Vec<_>) = layers.iter().partition(|layer| layer.module.is_some());
        let mut overrides = Vec::new();
        for layer in files.into_iter().chain(of_map).chain(others) {
            match rules_table(layer) {
                Ok(None) => {}
                Ok(Some(rules)) => {
                    let names = tree::entries(&rules).into_iter().flatten().map(|(name, _)| name.as_str());
                    for name in names.filter(|name| !modules.contains(name)).take(Mistakes::MAX) {
                        let problem = format!("there is no such module{}", suggest_or_list(name, modules));
                        mistakes.add(values::error(&rules, "rules", name, problem));
                    }
                    overrides.push(rules);
                }
                Err(error) => mistakes.add(error),
            }
        }
        let bare = layers.iter().filter_map(RuleLayer::parse_as_typed).collect();
        Self { overrides, bare, ..Self::default() }
    }

    /// Copies the rules without what was precomputed, for a build with other modules.
    pub(crate) fn unread(&self) -> Self {
        Self {
            overrides: self.overrides.clone(),
            bare: self.bare.clone(),
            modules: self.modules.clone(),
            ..Self::default()
        }
    }

    /// Lends a module's merged rules to be changed, beside its defaults, and forgets what was worked out from them.
    pub(super) fn edit(&mut self, module: &str) -> Option<(&mut Value, &mut Value)> {
        self.precomputed.clear();
        let rules = self.modules.iter_mut().rfind(|rules| rules.module.eq_ignore_ascii_case(module))?;
        rules.json = None;
        Some((&mut rules.merged, &mut rules.defaults))
    }

    /// Reads a module's rules: its own `file`, with every override laid on top.
    pub(crate) fn read<T: DeserializeOwned>(
        &mut self,
        module: &'static str,
        file: &str,
    ) -> Result<T, RuleError> {
        let known = self.modules.iter().position(|rules| rules.module == module && rules.file == file);
        let index = known.unwrap_or(self.modules.len());
        if known.is_none() {
            let defaults = parse(&RuleLayer::new(format!("built-in {module}.toml"), file))?;
            let mut merged = defaults.clone();
            let overrides: Vec<_> =
                self.overrides.iter().filter_map(|layer| tree::child(layer, module)).collect();
            overrides.iter().for_each(|over| merge(&mut merged, over));
            remove_switched_off(&mut merged, &[&overrides[..], &[&defaults]].concat());
            self.modules.push(ModuleRules { module, file: file.to_owned(), defaults, merged, json: None });
        }
        let ModuleRules { merged, json, .. } = &mut self.modules[index];
        if let Some(Ok(rules)) = json.as_ref().map(T::deserialize) {
            return Ok(rules);
        }
        let root = format!("rules.{module}");
        // Only the module's own type knows which bare values are lists or text.
        loop {
            let error = match serde_path_to_error::deserialize(&*json.insert(values::to_json(merged, &root)?))
            {
                Ok(rules) => return Ok(rules),
                Err(error) => error,
            };
            let key = error.path().to_string();
            let problem = error.inner().to_string();
            if !bare::retype(merged, module, &key, &problem, &mut self.bare) {
                return Err(values::error(merged, &root, key.trim_matches('.'), reworded(problem)));
            }
        }
    }

    /// Returns the `T` that was worked out from these rules before, or else the result of `work`.
    pub(crate) fn precompute<T: Any + Send + Sync>(&mut self, work: impl FnOnce() -> T) -> Arc<T> {
        let kept = self.precomputed.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(work()));
        kept.clone().downcast().expect("filed by its type")
    }

    /// Returns the keys that a table has in a module's own rule file, before any override.
    pub(crate) fn default_keys(&self, module: &str, table: &str) -> Vec<String> {
        let rules = self.modules.iter().rfind(|rules| rules.module == module);
        let entries = rules.and_then(|rules| tree::entries(tree::child(&rules.defaults, table)?));
        entries.into_iter().flatten().map(|(key, _)| key.clone()).collect()
    }

    /// Returns each module's own rule file.
    pub(crate) fn files(&self) -> Vec<(&'static str, String)> {
        self.modules.iter().map(|rules| (rules.module, rules.file.clone())).collect()
    }

    /// Lists every rule in force, with the modules in order of name.
    pub(crate) fn values(&self) -> Vec<RuleValue> {
        let by_name: BTreeMap<_, _> =
            self.modules.iter().map(|rules| (rules.module, &rules.merged)).collect();
        let mut all = Vec::new();
        by_name
            .into_iter()
            .for_each(|(module, rules)| values::flatten(rules, format!("rules.{module}"), &mut all));
        all
    }

    pub(crate) fn error(&self, module: &str, key: &str, problem: String) -> RuleError {
        let root = format!("rules.{module}");
        match self.modules.iter().rfind(|rules| rules.module == module) {
            Some(rules) => values::error(&rules.merged, &root, key.trim_matches('.'), problem),
            None => RuleError { origin: format!("module {module}"), key: format!("{root}.{key}"), problem },
        }
    }
}

/// Returns a layer's overrides, module by module, if it has any.
fn rules_table(layer: &RuleLayer) -> Result<Option<Value>, RuleError> {
    let whole = parse(layer)?;
    if let Some(module) = &layer.module {
        return Ok(Some(tree::nest(&[module], whole)));
    }
    match tree::child(&whole, "rules") {
        Some(rules) if tree::entries(rules).is_none() => {
            Err(values::error(rules, "rules", "", "must be a table".into()))
        }
        rules => Ok(rules.cloned()),
    }
}

fn parse(layer: &RuleLayer) -> Result<Value, RuleError> {
    layer.parse().map_err(|error| RuleError {
        origin: layer.line_namer()(error.line),
        key: "rules".into(),
        problem: error.message,
    })
}
