//! Reads settings from a TOML document: the defaults, a preset or the host's file.

use std::path::Path;

use lambeer_configs::advice;
use lambeer_layers::{RuleLayer, Value, ValueKind, tree};

use crate::allowed::Shape;
use crate::error::{MAX_MISTAKES, quoted};
use crate::keys::{NAMED_SECTIONS, SECTIONS};
use crate::merged::Merged;
use crate::schema::{Key, RULES, is_bare_key, unknown_key};
use crate::{SettingsError, named};

const BUILT_IN_MAPS: [&str; 2] = ["island", "flat"];

/// More than any named section may have, so that a file with too many is told so.
const MAX_NAMES: usize = 200;

pub(crate) struct Document<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    /// What its paths are relative to, if it is a file.
    pub(crate) folder: Option<&'a Path>,
}

impl Document<'_> {
    /// Adds what the document sets. A key with a mistake is noted and left out, and only bad TOML is an error.
    pub(crate) fn apply(&self, merged: &mut Merged) -> Result<(), SettingsError> {
        let root = self.parse()?;
        // Advice takes time to work out, so no more keys are looked at than it takes to fill the list of mistakes.
        let most = SECTIONS.len() + crate::keys::all().len() + MAX_MISTAKES;
        for (section, content) in tree::entries(&root).into_iter().flatten().take(most) {
            let mut refuse = |problem| merged.mistakes.push(SettingsError::at(content, problem));
            let is_named = NAMED_SECTIONS.contains(&section.as_str());
            match (tree::entries(content), SECTIONS.contains(&section.as_str())) {
                (Some(_), true) if section == RULES => {
                    merged.rules.push(RuleLayer::new(self.name, self.text))
                }
                (Some(tables), true) if is_named => {
                    for (name, table) in tables.iter().take(MAX_NAMES) {
                        self.apply_named(section, name, table, merged);
                    }
                }
                (None, true) if is_named => refuse(named::needs_a_name(section)),
                (Some(fields), true) => {
                    for (field, value) in fields.iter().take(most) {
                        self.apply_field(&format!("{section}.{field}"), value, merged);
                    }
                }
                (Some(_), false) => refuse(unknown_section(section)),
                (None, true) => refuse(format!("`{section}` is a section; write [{section}] above its keys")),
                (None, false) => refuse(unknown_key(section, str::to_owned)),
            }
        }
        Ok(())
    }

    /// The parser's own report of an error quotes the line, which may hold the password, so this names only the
    /// key.
    pub(crate) fn parse(&self) -> Result<Value, SettingsError> {
        let origin = |line| format!("{}:{line}", self.name);
        lambeer_layers::parse(self.text, origin).map_err(|error| {
            let line = self.text.lines().nth(error.line - 1).unwrap_or_default();
            let key = line.split_once('=').map(|(key, _)| key.trim()).filter(|key| is_bare_key(key));
            let place = key.map(|key| format!(" at {}", quoted(key))).unwrap_or_default();
            let advice = match line.trim().starts_with('[') && error.message.contains("duplicate") {
                true => "That heading is higher up in the file already, so put these keys under it there",
                false => advice::for_syntax(line),
            };
            let problem = format!("not valid TOML{place}: {}. {advice}", error.message);
            SettingsError::new(origin(error.line), problem)
        })
    }

    fn apply_named(&self, section: &str, name: &str, table: &Value, merged: &mut Merged) {
        let fields = tree::entries(table).ok_or_else(|| named::needs_a_name(section));
        let fields = match fields.and_then(|fields| named::check_name(name).map(|()| fields)) {
            Ok(fields) => fields,
            Err(problem) => return merged.mistakes.push(SettingsError::at(table, problem)),
        };
        for (field, value) in fields.iter().take(MAX_MISTAKES) {
            self.apply_field(&format!("{section}.{name}.{field}"), value, merged);
        }
        // This gives the heading's line to an error about a key that is missing, even if all are.
        let heading = Key { name: format!("{section}.{name}"), shape: Shape::Text };
        merged.set(&heading, tree::with_origin_of(table, ValueKind::Table(Default::default())));
    }

    fn apply_field(&self, name: &str, value: &Value, merged: &mut Merged) {
        let problem = match (Key::find(name, str::to_owned), unusable(&value.kind)) {
            (Ok(key), None) => {
                return merged
                    .set(&key, tree::with_origin_of(value, self.resolve(value.kind.clone(), key.shape)));
            }
            (Ok(_), Some(found)) => format!("`{name}` cannot be {found}"),
            (Err(problem), _) => problem,
        };
        merged.mistakes.push(SettingsError::at(value, problem));
    }

    /// Makes a path relative to this file, so that it means the same wherever the server is started.
    fn resolve(&self, value: ValueKind, shape: Shape) -> ValueKind {
        let (ValueKind::String(text), Some(folder)) = (&value, self.folder) else { return value };
        let path = folder.join(text);
        let is_path = match shape {
            Shape::Path => true,
            Shape::Map => text.contains(['/', '\\']) || (!BUILT_IN_MAPS.contains(&&**text) && path.is_dir()),
            _ => false,
        };
        if is_path && !text.trim().is_empty() { path.display().to_string().into() } else { value }
    }
}

fn unknown_section(name: &str) -> String {
    let guess = advice::nearest(name, SECTIONS.iter().copied());
    format!(
        "unknown section {}{} The sections are {} (as in [rules.survival])",
        quoted(name),
        guess.map_or(".".into(), |guess| format!("; did you mean `{guess}`?")),
        SECTIONS.join(", ")
    )
}

/// Describes a value that no setting could hold.
pub(crate) fn unusable(value: &ValueKind) -> Option<&'static str> {
    match value {
        ValueKind::Nil => Some("a date or a time; put it in quotes if it is text"),
        ValueKind::Table(_) => Some("a table; write it as key = value"),
        ValueKind::Float(number) if number.is_infinite() => Some("so large a number"),
        ValueKind::Array(items) => items.iter().find_map(|item| unusable(&item.kind)),
        _ => None,
    }
}
