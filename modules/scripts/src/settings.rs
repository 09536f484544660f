//! Laying a host's settings over a script's defaults, which also say what shape those must have.

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::serde_json::{Map, json};

use crate::Json;
use crate::sandbox::values::tag_of;

/// The key at fault, and what is wrong with it.
pub(crate) type Mistake = (String, String);

/// A table is merged key by key, and anything else is replaced. Keys match in any case, since variables have none.
pub(crate) fn merge(defaults: &Json, overrides: &Map<String, Json>, path: &str) -> Result<Json, Mistake> {
    let mut merged = defaults.as_object().cloned().unwrap_or_default();
    for (typed, value) in overrides {
        let path = format!("{path}.{typed}");
        let key = find(merged.keys(), typed, &path)?;
        merged[&key] = match (&merged[&key], value) {
            (default @ Json::Object(_), Json::Object(inner)) if tag_of(default).is_none() => {
                merge(default, inner, &path)?
            }
            (default, _) => like(&[default], value, &path)?,
        };
    }
    Ok(merged.into())
}

fn find<'a>(keys: impl Iterator<Item = &'a String>, typed: &str, path: &str) -> Result<String, Mistake> {
    let mut keys: Vec<_> = keys.map(String::as_str).collect();
    keys.sort_unstable();
    keys.dedup();
    let found = keys.iter().find(|key| key.eq_ignore_ascii_case(typed)).map(|key| (*key).to_owned());
    found.ok_or_else(|| {
        (path.to_owned(), format!("the script has no such setting{}", suggest_or_list(typed, &keys)))
    })
}

/// Checks that a value has the shape of some examples. The entries of a list are examples of what it may hold.
fn like(examples: &[&Json], value: &Json, path: &str) -> Result<Json, Mistake> {
    let Some(example) = examples.first() else { return Ok(value.clone()) };
    match value {
        Json::Array(axes)
            if tag_of(example).is_some() && axes.len() == 3 && axes.iter().all(Json::is_number) =>
        {
            Ok(json!({ "$vector": axes }))
        }
        _ if tag_of(value).is_some() || examples.iter().all(|example| noun(example) != noun(value)) => {
            Err((path.to_owned(), format!("must be {}, not {}", noun(example), noun(value))))
        }
        Json::Array(items) => {
            let examples: Vec<_> = examples.iter().filter_map(|list| list.as_array()).flatten().collect();
            items
                .iter()
                .enumerate()
                .map(|(index, item)| like(&examples, item, &format!("{path}[{index}]")))
                .collect()
        }
        Json::Object(fields) => table_like(examples, fields, path),
        _ => Ok(value.clone()),
    }
}

/// A table in a list may have any key that one of the examples has, and must have those that all of them have.
fn table_like(examples: &[&Json], fields: &Map<String, Json>, path: &str) -> Result<Json, Mistake> {
    let keys = || examples.iter().filter_map(|example| example.as_object()).flat_map(Map::keys);
    let mut checked = Map::new();
    for (typed, value) in fields {
        let path = format!("{path}.{typed}");
        let key = find(keys(), typed, &path)?;
        let examples: Vec<_> = examples.iter().filter_map(|example| example.get(&key)).collect();
        checked.insert(key, like(&examples, value, &path)?);
    }
    let is_needed = |key: &&String| examples.iter().all(|example| example.get(key).is_some());
    match keys().filter(is_needed).find(|key| !checked.contains_key(*key)) {
        Some(key) => Err((path.to_owned(), format!("it needs a `{key}`"))),
        None => Ok(checked.into()),
    }
}

fn noun(value: &Json) -> &'static str {
    match value {
        _ if tag_of(value).is_some_and(|(tag, _)| tag == "$vector") => "a position such as [10, 0, -20]",
        Json::Bool(_) => "true or false",
        Json::Number(_) => "a number",
        Json::String(_) => "text in quotes",
        Json::Array(_) => "a list",
        Json::Object(_) | Json::Null => "a table",
    }
}
