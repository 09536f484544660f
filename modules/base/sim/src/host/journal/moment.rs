//! What a replay hands over of the moment at which it stopped, so that a live server can start from there.

use serde_json::{Map, Value};

use crate::rules::{Mistakes, RuleLayer, Rules};
use crate::{Blueprint, Plugin, SetupError};

/// Returns the `rules` table of one document that has the same effect as all the blueprint's overrides together.
pub(super) fn overrides(blueprint: &Blueprint) -> Result<Map<String, Value>, SetupError> {
    let (_, mut in_force) = blueprint.build()?;
    let names: Vec<_> = blueprint.modules.iter().map(Plugin::name).collect();
    let of_map = blueprint.map.rules.as_ref().map(|(origin, text)| RuleLayer::new(origin, text));
    let mut beneath = Rules::new(&[], of_map.as_ref(), &names, &mut Mistakes::default());
    let mut modules = Map::new();
    for (module, file) in in_force.files() {
        let changed = difference(&beneath.read(module, &file)?, in_force.read(module, &file)?);
        modules.extend(changed.map(|changed| (module.to_owned(), changed)));
    }
    Ok(modules)
}

/// Returns what must be laid over `base` to make `wanted`, unless they are the same.
fn difference(base: &Value, wanted: Value) -> Option<Value> {
    let (base, wanted) = match (base, wanted) {
        (Value::Object(base), Value::Object(wanted)) => (base, wanted),
        (base, wanted) => return (*base != wanted).then_some(wanted),
    };
    // An override removes an entry by setting it to false.
    let removed = base.keys().filter(|key| !wanted.contains_key(*key));
    let mut table: Map<_, _> = removed.map(|key| (key.clone(), false.into())).collect();
    table.extend(wanted.into_iter().filter_map(|(key, value)| {
        let changed = difference(base.get(&key).unwrap_or(&Value::Null), value)?;
        Some((key, changed))
    }));
    (!table.is_empty()).then(|| table.into())
}
