//! The sources merged, and the settings that are read from them.

use lambeer_configs::advice::BACKSLASHES;
use lambeer_layers::{RuleLayer, Value, ValueKind, merge, tree};

use crate::SettingsError;
use crate::allowed::{Allowed, Shape};
use crate::error::clipped;
use crate::schema::Key;

/// One setting as it stands. It has no `Debug`, because it may be a password.
#[derive(Clone)]
pub struct Setting {
    /// The whole key, as `section.field`.
    pub key: String,
    /// The file and line, variable or flag that set it.
    pub origin: String,
    shape: Shape,
    value: ValueKind,
}

impl Setting {
    /// Returns the value as a file would give it, unless it is secret or not set.
    pub fn shown(&self) -> String {
        match &self.value {
            ValueKind::Nil => "(not set)".into(),
            ValueKind::Array(items) if items.is_empty() => "[]".into(),
            _ if self.shape.is_secret() => "(hidden)".into(),
            ValueKind::String(text) => toml::Value::from(text.as_str()).to_string(),
            ValueKind::Array(items) => {
                toml::Value::from(items.iter().map(Value::to_string).collect::<Vec<_>>()).to_string()
            }
            other => other.to_string(),
        }
    }

    /// Returns whether any source gives it a value.
    pub fn is_set(&self) -> bool {
        self.value != ValueKind::Nil
    }

    /// Returns whether the two have other values, wherever those came from.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.value.to_string() != other.value.to_string()
    }
}

/// What the sources have come to so far. Each adds to it in turn, so a later one wins.
#[derive(Clone, Default)]
pub(crate) struct Merged {
    values: Value,
    pub(crate) rules: Vec<RuleLayer>,
    pub(crate) mistakes: Vec<SettingsError>,
}

impl Merged {
    pub(crate) fn set(&mut self, key: &Key, value: Value) {
        merge(&mut self.values, &tree::nest(&tree::steps(&key.name).collect::<Vec<_>>(), value));
    }

    pub(crate) fn clear(&mut self, section: &str) {
        tree::find_mut(&mut self.values, &[section]).map(std::mem::take);
    }

    pub(crate) fn read<T>(&self, key: &str, allowed: Allowed<T>) -> Result<T, SettingsError> {
        let given = self.value(key);
        (allowed.read)(given).ok_or_else(|| {
            let found = describe(given, allowed.shape);
            let mut problem = format!("`{key}` is {found}; it must be {}", allowed.description);
            // "C:\new" is valid TOML, and holds a line end.
            if matches!(given, ValueKind::String(text) if text.contains(char::is_control)) {
                problem = format!("{problem}. {BACKSLASHES}");
            }
            if let ValueKind::String(text) = given {
                problem.extend((allowed.explain)(text).map(|cause| format!(". {cause}")));
            }
            SettingsError::new(self.origin(key), problem)
        })
    }

    pub(crate) fn settings(&self) -> Vec<Setting> {
        let setting = |Key { name: key, shape }| Setting {
            shape,
            value: self.value(&key).clone(),
            origin: self.origin(&key).to_owned(),
            key,
        };
        let fixed = crate::keys::all().into_iter().map(|(name, shape)| Key { name: name.to_owned(), shape });
        fixed.chain(crate::named::keys(self)).map(setting).collect()
    }

    /// Returns the names that have been given in a named section.
    pub(crate) fn names_in(&self, section: &str) -> Vec<String> {
        tree::get(&self.values, section)
            .and_then(tree::entries)
            .into_iter()
            .flat_map(|names| names.keys().cloned())
            .collect()
    }

    fn value(&self, key: &str) -> &ValueKind {
        tree::get(&self.values, key).map_or(&ValueKind::Nil, |value| &value.kind)
    }

    /// A key that a named section lacks has the origin of that section.
    pub(crate) fn origin(&self, key: &str) -> &str {
        let section =
            key.rsplit_once('.').map(|(section, _)| section).filter(|section| section.contains('.'));
        let value = tree::get(&self.values, key).or_else(|| tree::get(&self.values, section?));
        value.and_then(Value::origin).unwrap_or("built-in settings")
    }
}

fn describe(given: &ValueKind, shape: Shape) -> String {
    let is_quoted = |text: &str| match shape {
        Shape::Number => text.parse().is_ok_and(f64::is_finite),
        Shape::Flag => text.parse::<bool>().is_ok(),
        _ => false,
    };
    match given {
        ValueKind::Nil => "missing".into(),
        _ if shape.is_secret() => "not valid".into(),
        ValueKind::String(text) if is_quoted(text) => {
            format!("the text {:?} (remove the quotes)", clipped(text))
        }
        ValueKind::String(text) => format!("the text {:?}", clipped(text)),
        ValueKind::Float(number) => format!("{number:?}"),
        ValueKind::Array(items) => {
            let items: Vec<_> = items.iter().map(Value::to_string).collect();
            format!("the list [{}]", clipped(&items.join(", ")).escape_debug())
        }
        other => other.to_string(),
    }
}
