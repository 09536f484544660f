//! The kinds of value that a setting can allow.

use std::fmt::Display;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use lambeer_layers::ValueKind;

/// Names travel in single datagrams, and passwords in single packets.
const MAX_TEXT_BYTES: usize = 255;

/// A line of a command, a program's argument or a URL may be longer.
const MAX_LONG_TEXT_BYTES: usize = 2000;

/// How a source must treat a value before it is merged.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Number,
    Flag,
    Text,
    /// Text that is never trimmed or shown.
    Secret,
    /// Text that is relative to the file that holds it.
    Path,
    /// A path, or the name of a built-in map.
    Map,
    List,
    /// A list that is never shown.
    SecretList,
}

impl Shape {
    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::SecretList)
    }
}

/// How the log is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogFormat {
    /// Lines are written for people to read.
    Text,
    /// One object a line.
    Json,
}

/// What a webhook's requests hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WebhookFormat {
    /// A message for people, as Discord takes it.
    Discord,
    /// The entries as `history --json` gives them.
    Json,
}

/// Gives the setting's value, or `None` if what was written is not allowed.
type Read<T> = Box<dyn Fn(&ValueKind) -> Option<T>>;

/// What one setting allows, and how to read it as a `T`.
pub(crate) struct Allowed<T> {
    pub(crate) shape: Shape,
    /// Completes the sentence "it must be ...".
    pub(crate) description: String,
    pub(crate) read: Read<T>,
    /// Says what is wrong with some text, where the description alone would not show that.
    pub(crate) explain: fn(&str) -> Option<String>,
}

pub(crate) fn allowed<T>(
    shape: Shape,
    description: impl Into<String>,
    read: impl Fn(&ValueKind) -> Option<T> + 'static,
) -> Allowed<T> {
    Allowed { shape, description: description.into(), read: Box::new(read), explain: |_| None }
}

pub(crate) fn one_line(given: &ValueKind) -> Option<&str> {
    match given {
        ValueKind::String(text) if !text.trim().is_empty() && !text.contains(char::is_control) => Some(text),
        _ => None,
    }
}

fn short_line(given: &ValueKind) -> Option<String> {
    one_line(given).filter(|text| text.len() <= MAX_TEXT_BYTES).map(String::from)
}

fn long_line(given: &ValueKind) -> Option<String> {
    one_line(given).filter(|text| text.len() <= MAX_LONG_TEXT_BYTES).map(String::from)
}

/// Reads a list whose every item is allowed.
pub(crate) fn list<T>(given: &ValueKind, item: impl Fn(&ValueKind) -> Option<T>) -> Option<Vec<T>> {
    let ValueKind::Array(items) = given else { return None };
    items.iter().map(|each| item(&each.kind)).collect()
}

pub(crate) fn whole<T: TryFrom<i128> + PartialOrd + Display + 'static>(
    range: RangeInclusive<T>,
) -> Allowed<T> {
    allowed(
        Shape::Number,
        format!("a whole number from {} to {}", range.start(), range.end()),
        move |given| {
            let ValueKind::I128(number) = *given else { return None };
            T::try_from(number).ok().filter(|number| range.contains(number))
        },
    )
}

pub(crate) fn number(range: RangeInclusive<f32>) -> Allowed<f32> {
    allowed(Shape::Number, format!("a number from {} to {}", range.start(), range.end()), move |given| {
        let number = match *given {
            ValueKind::I128(number) => number as f32,
            ValueKind::Float(number) => number as f32,
            _ => return None,
        };
        // No range contains NaN.
        range.contains(&number).then_some(number)
    })
}

pub(crate) fn flag() -> Allowed<bool> {
    allowed(Shape::Flag, "true or false", |given| {
        if let ValueKind::Boolean(flag) = *given { Some(flag) } else { None }
    })
}

pub(crate) fn text() -> Allowed<String> {
    allowed(Shape::Text, format!("one line of text, 1 to {MAX_TEXT_BYTES} bytes"), short_line)
}

pub(crate) fn password() -> Allowed<String> {
    allowed(
        Shape::Secret,
        format!("one line of text, up to {MAX_TEXT_BYTES} bytes, quoted in a file"),
        short_line,
    )
}

pub(crate) fn path() -> Allowed<PathBuf> {
    allowed(Shape::Path, "a path", |given| one_line(given).map(PathBuf::from))
}

pub(crate) fn map() -> Allowed<String> {
    allowed(Shape::Map, "a built-in map's name or a folder's path", |given| one_line(given).map(String::from))
}

pub(crate) fn names() -> Allowed<Vec<String>> {
    allowed(Shape::List, r#"a list of names, such as ["survival"] or []"#, |given| list(given, short_line))
}

pub(crate) fn command() -> Allowed<String> {
    allowed(Shape::Text, r#"one command, such as "restart""#, long_line)
}

/// Its arguments may hold a password. One that is never given the file would seem to work, and copy nothing.
pub(crate) fn program() -> Allowed<Vec<String>> {
    let description = r#"a list of a program and its arguments, with {file} in one, such as ["cp", "{file}", "/mnt/backups"]"#;
    allowed(Shape::SecretList, description, |given| {
        let names_the_file = |words: &Vec<String>| words.iter().skip(1).any(|word| word.contains("{file}"));
        list(given, long_line).filter(|words| words.is_empty() || names_the_file(words))
    })
}

pub(crate) fn entry_kinds() -> Allowed<Vec<String>> {
    allowed(Shape::List, r#"a list of one or more kinds of history entry, such as ["death"]"#, |given| {
        Some(list(given, |kind| Some(short_line(kind)?.to_lowercase()))?).filter(|kinds| !kinds.is_empty())
    })
}

/// Whoever has a webhook's URL can post to it, so it is as secret as a password.
pub(crate) fn url() -> Allowed<String> {
    allowed(Shape::Secret, "a URL that begins with https:// or http://", |given| {
        let url = long_line(given)?.trim().to_owned();
        let parts: http::Uri = url.parse().ok()?;
        (matches!(parts.scheme_str()?, "http" | "https") && !parts.host()?.is_empty()).then_some(url)
    })
}

pub(crate) fn webhook_format() -> Allowed<WebhookFormat> {
    allowed(Shape::Text, r#""discord" or "json""#, |given| match &*one_line(given)?.trim().to_lowercase() {
        "discord" => Some(WebhookFormat::Discord),
        "json" => Some(WebhookFormat::Json),
        _ => None,
    })
}

pub(crate) fn log_level() -> Allowed<tracing::Level> {
    let description = r#""error", "warn", "info", "debug" or "trace""#;
    allowed(Shape::Text, description, |given| one_line(given)?.trim().parse().ok())
}

pub(crate) fn log_format() -> Allowed<LogFormat> {
    allowed(Shape::Text, r#""text" or "json""#, |given| match &*one_line(given)?.trim().to_lowercase() {
        "text" => Some(LogFormat::Text),
        "json" => Some(LogFormat::Json),
        _ => None,
    })
}

/// No host name is looked up, so that the same settings always mean the same interface.
pub(crate) fn address() -> Allowed<SocketAddr> {
    allowed(Shape::Text, r#"IP:PORT, such as "0.0.0.0:7777" or "localhost:7777""#, |given| {
        let address = one_line(given)?.trim().to_lowercase();
        match address.strip_prefix("localhost:") {
            Some(port) => Some(([127, 0, 0, 1], port.parse().ok()?).into()),
            None => address.parse().ok(),
        }
    })
}

/// Lets a setting be left out, or made empty to undo an earlier layer.
pub(crate) fn optional<T: 'static>(inner: Allowed<T>) -> Allowed<Option<T>> {
    allowed(inner.shape, inner.description, move |given| match given {
        ValueKind::Nil => Some(None),
        ValueKind::String(text) if text.trim().is_empty() => Some(None),
        _ => (inner.read)(given).map(Some),
    })
}

/// Gives a default to a key of a named section, which has no place among the built-in settings to get one from.
pub(crate) fn or<T: Clone + 'static>(inner: Allowed<T>, default: T) -> Allowed<T> {
    allowed(inner.shape, inner.description, move |given| match given {
        ValueKind::Nil => Some(default.clone()),
        _ => (inner.read)(given),
    })
}
