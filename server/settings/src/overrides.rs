//! Reads settings from environment variables and `--set`. Their values are bare text, so the key decides
//! the type: `007` is a number for a count and stays `007` for a password.

use lambeer_configs::advice::nearest;
use lambeer_layers::{RuleLayer, Value, ValueKind, parse_value};

use crate::SettingsError;
use crate::allowed::Shape;
use crate::document::unusable;
use crate::error::quoted;
use crate::merged::Merged;
use crate::schema::{Key, RULES, field_of, is_bare_key};

const PREFIX: &str = "LAMBEER_";
const SEPARATOR: &str = "__";

/// The flags that a host may expect to have variables.
const FLAGS: [&str; 3] = ["CONFIG", "DATA_DIR", "PRESET"];

pub(crate) fn variable(name: &str, text: &str, merged: &mut Merged) -> Result<(), SettingsError> {
    let Some(key) = key_of(name).filter(|_| !text.trim().is_empty()) else { return Ok(()) };
    assign(name.into(), &key, text, variable_for, merged)
}

/// Returns `None` for a variable that is not ours: Kubernetes, for one, adds `LAMBEER_SERVICE_HOST`.
fn key_of(variable: &str) -> Option<String> {
    let key = variable.strip_prefix(PREFIX).filter(|key| key.contains(SEPARATOR))?;
    Some(key.replace(SEPARATOR, ".").to_lowercase())
}

fn variable_for(key: &str) -> String {
    format!("{PREFIX}{}", key.replace('.', SEPARATOR).to_uppercase())
}

/// Returns what to tell a host about a variable that is not read, but looks as if it was meant to be.
pub(crate) fn near_miss(name: &str, text: &str) -> Option<String> {
    let upper = name.to_uppercase();
    let rest = upper.strip_prefix(PREFIX)?;
    if text.trim().is_empty() || key_of(name).is_some() {
        return None;
    }
    let advice = if let Some(rule) = rest.strip_prefix("RULES_") {
        let rule = rule.trim_start_matches('_').replace(SEPARATOR, ".");
        let rule = if rule.contains('.') { rule } else { rule.replacen('_', ".", 1) };
        let right = variable_for(&format!("rules.{rule}"));
        format!("write {right}, with two underscores for each dot of the key")
    } else if FLAGS.contains(&rest) {
        format!("use the flag --{}", rest.to_lowercase().replace('_', "-"))
    } else {
        let meant: Vec<_> = keys_like(rest)?.into_iter().map(variable_for).collect();
        format!("write {}", meant.join(" or "))
    };
    Some(format!("the variable {} is ignored: {advice}", quoted(name)))
}

/// Returns the keys that may be meant by a variable such as `GAME_PASSWORD`, `PASSWORD` or `SERVER_PASSWORD`.
fn keys_like(variable: &str) -> Option<Vec<&'static str>> {
    let keys: Vec<_> = crate::keys::all().iter().map(|(name, _)| *name).collect();
    let letters = |name: &str| name.replace(['_', '.', '-'], "").to_uppercase();
    let spelt_as = |typed: &str, part_of: fn(&str) -> &str| {
        let alike = keys.iter().copied().filter(|key| letters(part_of(key)) == letters(typed));
        Some(alike.collect::<Vec<_>>()).filter(|alike| !alike.is_empty())
    };
    let dotted = variable.replacen('_', ".", 1);
    spelt_as(variable, |key| key)
        .or_else(|| spelt_as(variable, field_of))
        .or_else(|| nearest(&dotted, keys.iter().copied()).map(|key| vec![key]))
        .or_else(|| spelt_as(field_of(&dotted), field_of))
}

pub(crate) fn set(argument: &str, merged: &mut Merged) -> Result<(), SettingsError> {
    // Only what can be a key is ever repeated: after a mistyped `=`, the rest may be the password.
    let argument = argument.trim_start();
    let key_bytes = argument.find(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    let (key, rest) = argument.split_at(key_bytes.unwrap_or(argument.len()));
    let origin = format!("--set {key}");
    match rest.trim_start().strip_prefix('=') {
        Some(text) => assign(origin, key, text, str::to_owned, merged),
        None => Err(SettingsError::new(origin, "expected KEY=VALUE, such as game.max_players=100")),
    }
}

/// Sets a setting or a rule. `spell` writes a key the way that this source would, for advice.
fn assign(
    origin: String,
    name: &str,
    text: &str,
    spell: fn(&str) -> String,
    merged: &mut Merged,
) -> Result<(), SettingsError> {
    if name.split('.').next() != Some(RULES) {
        let key = Key::find(name, spell).map_err(|problem| SettingsError::new(&origin, problem))?;
        merged.set(&key, Value::new(Some(&origin), typed(text, key.shape)));
    } else if name != RULES && is_bare_key(name) {
        merged.rules.push(RuleLayer::bare(origin, name, text));
    } else {
        let problem = format!("{} names no rule; write {}", quoted(name), spell("rules.MODULE.KEY"));
        return Err(SettingsError::new(origin, problem));
    }
    Ok(())
}

/// Text that does not fit the shape stays text, and is refused when the key is read.
fn typed(text: &str, shape: Shape) -> ValueKind {
    // A line end is left over from a secret or an environment file, and is never part of the password.
    let text = if shape == Shape::Secret { text.trim_end_matches(['\r', '\n']) } else { text.trim() };
    let as_toml = || parse_value(text, "").map(|value| value.kind).filter(|value| unusable(value).is_none());
    let value = match shape {
        Shape::Number => text
            .parse()
            .map(ValueKind::I128)
            .or_else(|_| text.parse().map(ValueKind::Float))
            .ok()
            .or_else(as_toml),
        Shape::Flag => flag(text).map(ValueKind::Boolean),
        Shape::List | Shape::SecretList if text.starts_with('[') => as_toml(),
        Shape::List | Shape::SecretList => {
            Some(text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect::<Vec<_>>().into())
        }
        Shape::Text | Shape::Path | Shape::Map => {
            as_toml().filter(|value| matches!(value, ValueKind::String(_)))
        }
        Shape::Secret => None,
    };
    value.unwrap_or_else(|| text.into())
}

fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
