//! Cutting a reply into pages that each fit one RCON packet.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::{Outcome, Reply};

/// Room kept on each page for saying how to get the next.
const FOOTER_BYTES: usize = 64;

/// Goes before a line that a client would take for a failure or a footer.
const QUOTE_MARK: &str = "> ";

/// Marks a later part of an entry that is longer than a page. Its value is the key of the array that goes on.
const CONTINUES: &str = "continues";

/// How a reply is to be written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) json: bool,
    pub(super) page_bytes: usize,
    /// A change has one page, which says how much was left out.
    pub(super) is_change: bool,
}

/// All the pages of one reply.
#[derive(Debug)]
pub struct Pages(Result<Vec<String>, String>);

impl Pages {
    /// Returns one page, from 1. A failure is the same on every page.
    pub fn page(&self, number: usize) -> String {
        match &self.0 {
            Ok(pages) => pages
                .get(number.wrapping_sub(1))
                .cloned()
                .unwrap_or_else(|| format!("error: there is no page {number}; the last is {}", pages.len())),
            Err(failure) => failure.clone(),
        }
    }

    /// Returns how many there are.
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, Vec::len)
    }

    /// Returns the length of them all.
    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().map(String::len).sum()
    }
}

impl Layout {
    pub(super) fn write(self, outcome: Outcome) -> Pages {
        Pages(outcome.and_then(Reply::into_content).map_err(|error| self.failure(&error)).map(|content| {
            if self.json { self.json_pages(content.json) } else { self.text_pages(&content.text) }
        }))
    }

    fn failure(self, error: &str) -> String {
        let mut text = format!("error: {error}");
        text.truncate(text.floor_char_boundary(self.page_bytes));
        text
    }

    fn text_pages(self, text: &str) -> Vec<String> {
        let whole = text.split('\n').map(escape_line).collect::<Vec<_>>().join("\n");
        if whole.len() <= self.page_bytes {
            return vec![whole];
        }
        let room = self.page_bytes - FOOTER_BYTES;
        let longest = room - QUOTE_MARK.len() - 1;
        let lines: Vec<_> = text.lines().flat_map(|line| pieces(line, longest)).map(escape_line).collect();
        let ranges = fill(lines.iter().map(|line| line.len() + 1), room);
        let count = ranges.len();
        let page = |(number, range): (usize, Range<usize>)| {
            let footer = match (self.is_change, number < count) {
                (true, _) => format!("... and {} more lines", lines.len() - range.end),
                (false, true) => format!("page {number} of {count}; add --page {} for the next", number + 1),
                (false, false) => format!("page {number} of {count}"),
            };
            format!("{}\n{footer}", lines[range].join("\n"))
        };
        (1..).zip(ranges).take(self.most_pages()).map(page).collect()
    }

    /// Each entry is written once, however it is then measured and placed.
    fn json_pages(self, mut object: Map<String, Value>) -> Vec<String> {
        let Some((key, entries, written)) = take_longest_array(&mut object) else {
            return vec![to_text(&object)];
        };
        let rest_bytes = to_text(&object).len();
        // The last entry has no comma after it.
        let array_bytes = written.iter().map(|entry| size_in_array(entry)).sum::<usize>().saturating_sub(1);
        if rest_bytes + array_bytes <= self.page_bytes {
            return vec![with_array(&object, &key, &written)];
        }
        let room = self.page_bytes.saturating_sub(rest_bytes + FOOTER_BYTES);
        let parts = |(entry, written): (Value, Box<RawValue>)| match size_in_array(&written) > room {
            true => split_entry(entry, room),
            false => vec![written],
        };
        let items: Vec<_> = entries.into_iter().zip(written).flat_map(parts).collect();
        let ranges = fill(items.iter().map(|item| size_in_array(item)), room);
        let count = ranges.len();
        let page = |(number, range): (usize, Range<usize>)| {
            if self.is_change {
                object.insert("omitted".into(), (items.len() - range.end).into());
            } else {
                object.extend([("page".into(), number.into()), ("pages".into(), count.into())]);
            }
            Some(with_array(&object, &key, &items[range]))
                .filter(|page| page.len() <= self.page_bytes)
                .unwrap_or_else(|| self.failure("one entry is too long for a page; raise rcon.page_bytes"))
        };
        (1..).zip(ranges).take(self.most_pages()).map(page).collect()
    }

    fn most_pages(self) -> usize {
        if self.is_change { 1 } else { usize::MAX }
    }
}

/// Many lines start with a player's name, and a player may be called `error: x` or `page 1 of 2`.
fn escape_line(line: &str) -> Cow<'_, str> {
    let is_footer = line.strip_prefix("page ").is_some_and(|rest| rest.contains(" of "));
    if line.starts_with("error:") || is_footer { format!("{QUOTE_MARK}{line}").into() } else { line.into() }
}

fn to_text(object: &Map<String, Value>) -> String {
    serde_json::to_string(object).expect("JSON is serialisable")
}

/// Writes an object, with `items` as its array called `key`.
fn with_array(object: &Map<String, Value>, key: &str, items: &[Box<RawValue>]) -> String {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Field<'a> {
        Plain(&'a Value),
        Array(&'a [Box<RawValue>]),
    }
    let field =
        |(name, value): (_, _)| (name, if name == key { Field::Array(items) } else { Field::Plain(value) });
    let mut bytes = Vec::new();
    serde_json::Serializer::new(&mut bytes)
        .collect_map(object.iter().map(field))
        .expect("JSON is serialisable");
    String::from_utf8(bytes).expect("JSON is text")
}

fn written(item: &Value) -> Box<RawValue> {
    to_raw_value(item).expect("JSON is serialisable")
}

fn size_in_array(item: &RawValue) -> usize {
    item.get().len() + 1
}

/// Empties an object's longest array. Returns its key, and what it held both as values and as text.
fn take_longest_array(object: &mut Map<String, Value>) -> Option<(String, Vec<Value>, Vec<Box<RawValue>>)> {
    let arrays = object.iter_mut().filter_map(|(key, value)| Some((key, value.as_array_mut()?)));
    let arrays = arrays.map(|(key, items)| (key, items.iter().map(written).collect::<Vec<_>>(), items));
    let (key, texts, items) =
        arrays.max_by_key(|(_, texts, _)| texts.iter().map(|text| size_in_array(text)).sum::<usize>())?;
    Some((key.clone(), std::mem::take(items), texts))
}

/// Makes an entry that is too long for a page into several, each with a part of its longest array.
fn split_entry(mut entry: Value, room: usize) -> Vec<Box<RawValue>> {
    let Some((key, items, texts)) = entry.as_object_mut().and_then(take_longest_array) else {
        return vec![written(&entry)];
    };
    let mut later = entry.clone();
    later[CONTINUES] = key.as_str().into();
    let room = room.saturating_sub(size_in_array(&written(&later)));
    let part = |range: Range<usize>| {
        let mut part = if range.start == 0 { entry.clone() } else { later.clone() };
        part[&key] = items[range].into();
        written(&part)
    };
    fill(texts.iter().map(|text| size_in_array(text)), room).into_iter().map(part).collect()
}

/// Groups consecutive sizes into pages of at most `room`, and at least one item.
fn fill(sizes: impl Iterator<Item = usize>, room: usize) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    let mut page = 0..0;
    let mut used = 0;
    for size in sizes {
        if used + size > room && !page.is_empty() {
            pages.push(page.clone());
            page = page.end..page.end;
            used = 0;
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
