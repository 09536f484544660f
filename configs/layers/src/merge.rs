//! Laying one tree over another.

use std::collections::BTreeMap;

use config::{Config, Map, Source, Value, ValueKind};

use crate::tree;

/// `config` reads a top-level key as a path, such as `a.b[9]`, and deeper keys as they are. So both trees go under this.
const ROOT: &str = "root";

/// Lays `over` on `base`. Tables merge key by key, and any other value replaces what was there, origin and all.
///
/// Keys match in any case, since environment variables have none, and keep the spelling that came first.
pub fn merge(base: &mut Value, over: &Value) {
    let mut layer = Config::default();
    layer.cache = tree::nest(&[ROOT], respelt(over, base));
    let mut merged = tree::nest(&[ROOT], std::mem::take(base));
    layer.collect_to(&mut merged).expect("a layer is a table");
    copy_table_origins(&mut merged, &layer.cache);
    *base = std::mem::take(tree::find_mut(&mut merged, &[ROOT]).expect("both trees were put there"));
}

/// Takes out of `merged` each `false` that stands where one of its `layers` has a table. That is how a later layer
/// removes an entry, such as a recipe.
pub fn remove_switched_off(merged: &mut Value, layers: &[&Value]) {
    let ValueKind::Table(table) = &mut merged.kind else { return };
    table.retain(|key, value| {
        let is_off = matches!(value.kind, ValueKind::Boolean(false));
        if !is_off && !has_false(value) {
            return true;
        }
        let entries = layers.iter().filter_map(|layer| tree::entries(layer)).flatten();
        let alike = entries.filter(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, child)| child);
        let tables: Vec<_> = alike.filter(|child| tree::entries(child).is_some()).collect();
        remove_switched_off(value, &tables);
        !is_off || tables.is_empty()
    });
}

fn has_false(value: &Value) -> bool {
    matches!(value.kind, ValueKind::Boolean(false))
        || tree::entries(value).is_some_and(|table| table.values().any(has_false))
}

/// Copies `over` with its keys spelt as `base` spells them, because `config` matches keys exactly.
fn respelt(over: &Value, base: &Value) -> Value {
    let (ValueKind::Table(theirs), ValueKind::Table(ours)) = (&over.kind, &base.kind) else {
        return over.clone();
    };
    let mut spellings: BTreeMap<_, _> =
        ours.keys().rev().map(|key| (key.to_ascii_lowercase(), key)).collect();
    let mut table = Map::with_capacity(theirs.len());
    for (key, value) in theirs {
        let key = *spellings.entry(key.to_ascii_lowercase()).or_insert(key);
        let value = ours.get(key).map_or_else(|| value.clone(), |existing| respelt(value, existing));
        // One layer may spell a key in two ways.
        table.entry(key.clone()).and_modify(|earlier| merge(earlier, &value)).or_insert(value);
    }
    tree::with_origin_of(over, ValueKind::Table(table))
}

/// `config` carries origins for all but tables. A table gets that of the last layer that touched it, since an error
/// about a table as a whole is likelier the fault of the override than of the default.
fn copy_table_origins(merged: &mut Value, over: &Value) {
    let (ValueKind::Table(ours), ValueKind::Table(theirs)) = (&mut merged.kind, &over.kind) else { return };
    for (key, child) in theirs.iter().filter(|(_, child)| tree::entries(child).is_some()) {
        copy_table_origins(&mut ours[key], child);
    }
    *merged = tree::with_origin_of(over, std::mem::take(&mut merged.kind));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Merges layers that are named `0`, `1` and so on.
    fn merged(layers: &[&str]) -> Value {
        let mut merged = Value::default();
        for (name, text) in layers.iter().enumerate() {
            merge(&mut merged, &crate::parse(text, |line| format!("{name}:{line}")).unwrap());
        }
        merged
    }

    #[test]
    fn keys_match_in_any_case_and_keep_their_first_spelling_and_place() {
        let merged =
            merged(&["RawMeat = { kg = 1, cal = 2 }\nAxe = 3", "Bow = 4\nrawmeat.KG = 5\nRAWMEAT.cal = 6"]);
        assert_eq!(merged.to_string(), "{ RawMeat => { kg => 5, cal => 6,  }, Axe => 3, Bow => 4,  }");
    }

    #[test]
    fn a_key_that_looks_like_a_path_is_only_a_key() {
        let merged = merged(&["a.b = 1", "'a.b' = 2\n'c[9]' = 3"]);
        assert_eq!(merged.to_string(), "{ a => { b => 1,  }, a.b => 2, c[9] => 3,  }");
    }

    #[test]
    fn values_and_tables_have_the_origin_of_the_last_layer_that_set_them() {
        let merged = merged(&["[a]\nx = 1\ny = 2", "\n\n\n[a]\ny = 3\n[a.new]"]);
        let origins =
            ["a", "a.x", "a.y", "a.new"].map(|key| tree::get(&merged, key).unwrap().origin().unwrap());
        assert_eq!(origins, ["1:4", "0:2", "1:5", "1:6"]);
    }
}
