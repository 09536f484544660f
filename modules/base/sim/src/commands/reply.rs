//! A command's reply, as text and as JSON, cut to fit one RCON packet.

use std::fmt::Display;
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::words::Format;
use crate::Actor;

/// Room kept on each page for saying how to get the next.
const FOOTER_BYTES: usize = 64;

/// A number without the rounding error of many ticks, for showing.
pub fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1e4).round() / 1e4 + 0.0
}

/// What a command answers.
#[derive(Clone, Debug)]
pub struct Reply {
    text: String,
    json: Map<String, Value>,
    pub(super) meanwhile: Option<Box<Reply>>,
}

impl Reply {
    /// `json` is an object. When it is too long, its longest array is what gets paged.
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        let json = match json {
            Value::Object(object) => object,
            other => Map::from_iter([("value".to_owned(), other)]),
        };
        Self { text: text.into(), json, meanwhile: None }
    }

    /// Reports a change of `what`.
    pub fn changed<T: Display + Into<Value>>(what: &str, before: T, after: T) -> Self {
        let text = format!("{what} {before} -> {after}");
        Self::new(text, json!({ "changed": what, "before": before.into(), "after": after.into() }))
    }

    /// A line for each key of an object.
    pub fn fields(json: Value) -> Self {
        let reply = Self::new("", json);
        let width = reply.json.keys().map(String::len).max().unwrap_or(0);
        let lines: Vec<_> =
            reply.json.iter().map(|(key, value)| format!("{key:width$}  {}", plain(value))).collect();
        Self { text: lines.join("\n"), ..reply }
    }

    /// Many replies as one: their lines in turn, and their objects in an array called `key`.
    pub fn list(key: &str, replies: impl IntoIterator<Item = Reply>) -> Self {
        let (lines, objects): (Vec<_>, Vec<_>) =
            replies.into_iter().map(|reply| (reply.text, reply.json)).unzip();
        let text = if lines.is_empty() { format!("no {key}") } else { lines.join("\n") };
        Self::new(text, json!({ key: objects }))
    }

    /// The same under a heading, with the keys of `json` first.
    pub fn about(self, heading: &str, json: Value) -> Self {
        let text = match self.text.contains('\n') {
            true => format!("{heading}\n  {}", self.text.replace('\n', "\n  ")),
            false => format!("{heading}: {}", self.text.trim_start()),
        };
        let mut reply = Self::new(text, json);
        reply.json.extend(self.json);
        reply
    }

    /// The same, saying which player it is about.
    pub fn about_player(self, actor: &Actor) -> Self {
        self.about(
            &format!("{} ({})", actor.name(), actor.id()),
            json!({ "id": actor.id(), "name": actor.name() }),
        )
    }

    /// For something slow: the host holds this reply until that is done, and gives `meanwhile` if it
    /// takes too long.
    #[doc(hidden)]
    pub fn or_meanwhile(self, meanwhile: Reply) -> Self {
        Self { meanwhile: Some(Box::new(meanwhile)), ..self }
    }

    pub(super) fn render(&self, format: &Format, pages: bool, limit: usize) -> Result<String, String> {
        let page = format.page.unwrap_or(1);
        if format.json { self.render_json(page, pages, limit) } else { self.render_text(page, pages, limit) }
    }

    fn render_text(&self, page: usize, pages: bool, limit: usize) -> Result<String, String> {
        if self.text.len() <= limit {
            return pick(&[&self.text], page).map(|text| (*text).clone());
        }
        let room = limit - FOOTER_BYTES;
        let lines: Vec<_> = self.text.lines().flat_map(|line| pieces(line, room - 1)).collect();
        let ranges = fill(lines.iter().map(|line| line.len() + 1), room);
        let range = pick(&ranges, page)?;
        let footer = match (pages, page < ranges.len()) {
            (false, _) => format!("... and {} more lines", lines.len() - range.end),
            (true, true) => format!("page {page} of {}; add --page {} for the next", ranges.len(), page + 1),
            (true, false) => format!("page {page} of {page}"),
        };
        Ok(format!("{}\n{footer}", lines[range.clone()].join("\n")))
    }

    fn render_json(&self, page: usize, pages: bool, limit: usize) -> Result<String, String> {
        let text = |object: &Map<String, Value>| serde_json::to_string(object).expect("JSON is serialisable");
        let whole = text(&self.json);
        let arrays = self
            .json
            .iter()
            .filter_map(|(key, value)| Some((key, value.as_array()?, value.to_string().len())));
        let Some((key, items, bytes)) =
            arrays.max_by_key(|(.., bytes)| *bytes).filter(|_| whole.len() > limit)
        else {
            return pick(&[whole], page).cloned();
        };
        let room = limit.saturating_sub(whole.len() - bytes + FOOTER_BYTES);
        let ranges = fill(items.iter().map(|item| item.to_string().len() + 1), room);
        let range = pick(&ranges, page)?;
        let mut object = self.json.clone();
        object.insert(key.clone(), items[range.clone()].into());
        if pages {
            object.extend([("page".into(), page.into()), ("pages".into(), ranges.len().into())]);
        } else {
            object.insert("omitted".into(), (items.len() - range.end).into());
        }
        let fits = |page: &String| page.len() <= limit;
        Some(text(&object))
            .filter(fits)
            .ok_or("one entry is too long for a page; name one player, and it can be paged".into())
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

fn pick<T>(pages: &[T], page: usize) -> Result<&T, String> {
    pages.get(page - 1).ok_or_else(|| format!("there is no page {page}; the last is {}", pages.len()))
}

/// Groups consecutive sizes into pages of at most `room`, and at least one item.
fn fill(sizes: impl Iterator<Item = usize>, room: usize) -> Vec<Range<usize>> {
    let (mut pages, mut page, mut used) = (Vec::new(), 0..0, 0);
    for size in sizes {
        if used + size > room && !page.is_empty() {
            pages.push(page.clone());
            (page, used) = (page.end..page.end, 0);
        }
        page.end += 1;
        used += size;
    }
    pages.push(page);
    pages
}

/// Cuts a line into pieces of at most `room` bytes, between characters.
fn pieces(line: &str, room: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest?;
        let (piece, after) = line.split_at(line.floor_char_boundary(room));
        rest = Some(after).filter(|after| !after.is_empty());
        Some(piece)
    })
}
