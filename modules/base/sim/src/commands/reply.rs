//! A command's reply, as text and as JSON.

use std::fmt::{self, Display};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::Actor;

/// Returns a number without the rounding error of many ticks, for showing.
pub fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1e4).round() / 1e4 + 0.0
}

/// What a command answers.
#[derive(Clone, Debug)]
pub struct Reply {
    body: Body,
    pub(super) meanwhile: Option<Box<Reply>>,
    /// Set by a query that has done only part of its work, and must be run again.
    pub(super) is_unfinished: bool,
}

#[derive(Clone)]
enum Body {
    Written(Content),
    /// A deferred reply turned out to be this error.
    Failed(String),
    Deferred(Arc<dyn Fn() -> Reply + Send + Sync + RefUnwindSafe>),
}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Written(content) => content.fmt(f),
            Self::Failed(error) => f.write_str(error),
            Self::Deferred(_) => f.write_str("Deferred"),
        }
    }
}

/// A reply in both of its forms.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub(super) text: String,
    pub(super) json: Map<String, Value>,
}

impl Reply {
    /// Makes a reply. `json` is an object. When it is too long, its longest array is what gets paged.
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self::of(Body::Written(Content { text: text.into(), json: into_object(json) }))
    }

    /// Makes a long reply, which `write` makes from a copy of its data. The host calls that off the world's thread.
    pub fn deferred(write: impl Fn() -> Reply + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self::of(Body::Deferred(Arc::new(write)))
    }

    /// Makes the reply of a query that works in steps. `progress` is the error to show if the host gives up waiting.
    pub(crate) fn unfinished(progress: String) -> Self {
        Self { is_unfinished: true, ..Self::new(progress, json!({})) }
    }

    /// Makes the error that a deferred reply has come to.
    #[doc(hidden)]
    pub fn failed(error: String) -> Self {
        Self::of(Body::Failed(error))
    }

    fn of(body: Body) -> Self {
        Self { body, meanwhile: None, is_unfinished: false }
    }

    /// Reports a change of `what`.
    pub fn changed<T: Display + Into<Value>>(what: &str, before: T, after: T) -> Self {
        let text = format!("{what} {before} -> {after}");
        Self::new(text, json!({ "changed": what, "before": before.into(), "after": after.into() }))
    }

    /// Makes a line for each key of an object.
    pub fn fields(json: Value) -> Self {
        let json = into_object(json);
        let width = json.keys().map(String::len).max().unwrap_or(0);
        let lines: Vec<_> =
            json.iter().map(|(key, value)| format!("{key:width$}  {}", plain(value))).collect();
        Self::new(lines.join("\n"), json.into())
    }

    /// Returns many replies as one: their lines in turn, and their objects in an array called `key`.
    pub fn list(key: &str, replies: impl IntoIterator<Item = Reply>) -> Self {
        let replies: Vec<_> = replies.into_iter().collect();
        if replies.iter().any(Self::is_deferred) {
            let key = key.to_owned();
            return Self::deferred(move || Self::list(&key, replies.iter().cloned().map(Self::written)));
        }
        let contents = match replies.into_iter().map(Self::into_content).collect::<Result<Vec<_>, _>>() {
            Ok(contents) => contents.into_iter(),
            Err(error) => return Self::failed(error),
        };
        let (lines, objects): (Vec<_>, Vec<_>) = contents.map(|content| (content.text, content.json)).unzip();
        let text = if lines.is_empty() { format!("no {key}") } else { lines.join("\n") };
        Self::new(text, Value::from_iter([(key, objects)]))
    }

    /// Puts the reply under a heading, with the keys of `json` first.
    pub fn about(self, heading: &str, json: Value) -> Self {
        let heading = heading.to_owned();
        self.rewritten(move |content| {
            let text = match content.text.contains('\n') {
                true => format!("{heading}\n  {}", content.text.replace('\n', "\n  ")),
                false => format!("{heading}: {}", content.text.trim_start()),
            };
            let mut json = into_object(json.clone());
            json.extend(content.json);
            Content { text, json }
        })
    }

    /// Adds a last line, if there is one, and the keys of `json`.
    pub(crate) fn ending_with(self, line: Option<&str>, json: Value) -> Self {
        let line = line.map(|line| format!("\n{line}"));
        self.rewritten(move |mut content| {
            content.text.extend(line.clone());
            content.json.extend(into_object(json.clone()));
            content
        })
    }

    /// Changes the reply: now, or once it has been written.
    fn rewritten(self, change: impl Fn(Content) -> Content + Send + Sync + RefUnwindSafe + 'static) -> Self {
        let is_deferred = self.is_deferred();
        let apply = move |reply: Self| {
            Self::of(reply.into_content().map(&change).map_or_else(Body::Failed, Body::Written))
        };
        if is_deferred { Self::deferred(move || apply(self.clone())) } else { apply(self) }
    }

    /// Puts the reply under a heading that says which player it is about.
    pub fn about_player(self, actor: &Actor) -> Self {
        self.about(
            &format!("{} ({})", actor.name(), actor.id()),
            json!({ "id": actor.id(), "name": actor.name() }),
        )
    }

    /// Returns whether it has yet to be written, or has more text than `bytes`.
    pub(super) fn may_exceed(&self, bytes: usize) -> bool {
        !matches!(&self.body, Body::Written(content) if content.text.len() <= bytes)
    }

    pub(super) fn into_content(self) -> Result<Content, String> {
        match self.body {
            Body::Written(content) => Ok(content),
            Body::Failed(error) => Err(error),
            Body::Deferred(write) => write().into_content(),
        }
    }

    fn is_deferred(&self) -> bool {
        matches!(self.body, Body::Deferred(_))
    }

    fn written(self) -> Self {
        Self::of(self.into_content().map_or_else(Body::Failed, Body::Written))
    }
}

fn into_object(json: Value) -> Map<String, Value> {
    match json {
        Value::Object(object) => object,
        other => Map::from_iter([("value".to_owned(), other)]),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => {
            number.as_f64().map_or_else(|| number.to_string(), |number| number.to_string())
        }
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Null => "-".into(),
        other => other.to_string(),
    }
}

/// For the host's own commands, whose work goes on after they have returned.
#[easy_ext::ext(SlowReply)]
pub impl Reply {
    /// Marks the reply to something slow. The host holds it until that is done, and gives `meanwhile` if it takes too
    /// long.
    fn or_meanwhile(self, meanwhile: Reply) -> Self {
        Self { meanwhile: Some(Box::new(meanwhile)), ..self }
    }
}
