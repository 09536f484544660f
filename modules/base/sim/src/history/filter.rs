//! What to look for in the history, and the words in which an admin says that.

use std::time::{Duration, SystemTime};

use super::archive::{Person, Record};
use crate::commands::{KnownPlayer, Number, Params, Span, Words, find_item_kind, known, take_center};
use crate::rules::suggest_or_list;
use crate::{Identity, ItemId, Name, Vec2, World};

const KEYWORDS: [&str; 10] =
    ["player", "kind", "item", "since", "until", "near", "text", "before", "after", "limit"];

/// The most entries that one search returns.
const MAX_LIMIT: u64 = 1000;

const LONGEST_AGO: Duration = Duration::from_secs(3650 * 24 * 60 * 60);

/// A time that is cut short, as a day is, takes the rest from one of these. So `since` and `until` both include it.
const FIRST_MOMENT: &str = "1970-01-01T00:00:00";
const LAST_MOMENT: &str = "1970-01-01T23:59:59.999";

/// A time of day. The game has no clock, so only an archive can tell what "an hour ago" is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// This long before the search.
    Ago(Duration),
    /// At this time.
    At(SystemTime),
}

/// The conditions that a record must all meet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// It is of one of these kinds.
    pub kinds: Vec<&'static str>,
    /// This key is that of its player, or of the other one.
    pub player: Option<Identity>,
    /// It is about this kind of item.
    pub item_kind: Option<Name>,
    /// It names this item of this world.
    pub item: Option<ItemId>,
    /// It is no older than this.
    pub since: Option<Moment>,
    /// It is no newer than this.
    pub until: Option<Moment>,
    /// It happened within so many metres of a point on the ground plan.
    pub near: Option<(Vec2, f32)>,
    /// Its text has this in it. The case of A to Z does not matter.
    pub text: Option<String>,
    /// Its id is lower than this.
    pub before: Option<u64>,
    /// Its id is higher than this.
    pub after: Option<u64>,
    /// It happened in this world, and not in one that was wiped.
    pub is_of_this_world: bool,
    /// The most records to return.
    pub limit: usize,
}

/// The argument that reads a [`Filter`] from keywords and their values, with this as its usual limit. It leaves a
/// last word that stands alone, which may be a player's name. Its `kinds` are empty unless some were named.
pub struct Filters(pub usize);

impl Params for Filters {
    type Value = Filter;

    fn usage(&self) -> String {
        "[FILTER]...".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Filter, String> {
        let mut filter = Filter { limit: self.0, ..Filter::default() };
        let mut given = Vec::new();
        while words.remaining().nth(1).is_some() {
            let keyword = words.take("a filter")?.to_lowercase();
            match keyword.as_str() {
                _ if given.contains(&keyword) => return Err(format!("`{keyword}` is given twice")),
                "player" => filter.player = Some(take_player(words, world)?),
                "kind" => filter.kinds = take_kinds(words, world)?,
                "item" => match words.take("ITEM")? {
                    word if word.starts_with(|c: char| c == '#' || c.is_ascii_digit()) => {
                        filter.item = Some(ItemId(whole_number(
                            "item",
                            word.trim_start_matches('#'),
                            i64::MAX as u64,
                        )?));
                    }
                    word => filter.item_kind = Some(find_item_kind(world, &word)?),
                },
                "since" => filter.since = Some(take_moment(words, world, FIRST_MOMENT)?),
                "until" => filter.until = Some(take_moment(words, world, LAST_MOMENT)?),
                "near" => {
                    let center = take_center(words, world)?;
                    filter.near =
                        Some((center, Number("RADIUS", 0.0..=100_000.0).take(words, world)? as f32));
                }
                "text" => filter.text = Some(words.take("TEXT")?),
                "before" => {
                    filter.before = Some(whole_number("before", &words.take("ID")?, i64::MAX as u64)?)
                }
                "after" => filter.after = Some(whole_number("after", &words.take("ID")?, i64::MAX as u64)?),
                "limit" => filter.limit = whole_number("limit", &words.take("N")?, MAX_LIMIT)? as usize,
                _ => {
                    return Err(format!(
                        "`{keyword}` is no filter{}\nA player's name comes last, in quotes if it has spaces.",
                        suggest_or_list(&keyword, &KEYWORDS)
                    ));
                }
            }
            given.push(keyword);
        }
        match words.peek().filter(|word| KEYWORDS.contains(word) && world.actors.by_name(word).is_none()) {
            Some(keyword) => Err(format!("`{keyword}` needs a value after it")),
            None => Ok(filter),
        }
    }
}

impl Filter {
    /// Returns whether a record of this world meets every condition but those of time.
    pub fn matches(&self, record: &Record) -> bool {
        let is = |person: &Option<Person>| person.as_ref().map(|person| person.key) == self.player;
        let place = record.position.map(|position| Vec2::new(position.x, position.z));
        (self.player.is_none() || is(&record.player) || is(&record.other))
            && self.kinds.contains(&&*record.kind)
            && self.before.is_none_or(|before| record.id < before)
            && self.after.is_none_or(|after| record.id > after)
            && self.item_kind.is_none_or(|kind| record.item_kind == Some(kind))
            && self.item.is_none_or(|item| [record.item, record.other_item].contains(&Some(item)))
            && self
                .near
                .is_none_or(|(center, radius_m)| place.is_some_and(|at| at.distance(center) <= radius_m))
            && (self.text.as_ref())
                .is_none_or(|text| record.text.to_ascii_lowercase().contains(&text.to_ascii_lowercase()))
    }

    /// Takes a last word, if there is one, as the player to look for.
    pub(crate) fn take_last_player(&mut self, words: &mut Words, world: &World) -> Result<(), String> {
        if words.peek().is_some() && self.player.is_none() {
            self.player = Some(take_player(words, world)?);
        }
        Ok(())
    }
}

fn take_player(words: &mut Words, world: &World) -> Result<Identity, String> {
    words.has_sought_player = true;
    if let Some(word) = words.peek().filter(|word| known(world, word).is_none()) {
        return Err(format!(
            "no player of this world is called `{word}`. To find it as a kind or in the text, write `kind {word}` or \
             `text {word}`. A value that has spaces needs double quotes"
        ));
    }
    let id = KnownPlayer.take(words, world)?;
    world.actors[id].identity().ok_or("that is not a player".into())
}

fn take_kinds(words: &mut Words, world: &World) -> Result<Vec<&'static str>, String> {
    let visible: Vec<_> = world.visible_kinds().map(|kind| kind.name).collect();
    let typed = words.take("KIND")?.to_lowercase();
    if typed == "all" {
        return Ok(visible);
    }
    let find = |typed: &str| match visible.iter().find(|kind| **kind == typed) {
        Some(kind) => Ok(*kind),
        None if world.hooks.history_kinds.contains_key(typed) => {
            Err(format!("your role may not see entries of the kind `{typed}`"))
        }
        None => Err(format!("there is no kind of entry `{typed}`{}", suggest_or_list(typed, &visible))),
    };
    typed.split(',').map(find).collect()
}

fn take_moment(words: &mut Words, world: &World, template: &str) -> Result<Moment, String> {
    let ago = Span(LONGEST_AGO).take(&mut words.clone(), world).map(Moment::Ago);
    let word = words.take("TIME")?;
    ago.or_else(|_| {
        let typed = word.to_ascii_uppercase();
        let typed = typed.trim_end_matches('Z');
        let whole = format!("{typed}{}", template.get(typed.len().max(10)..).unwrap_or_default());
        humantime::parse_rfc3339_weak(&whole).map(Moment::At).map_err(|_| {
            format!(
                "a time is how long ago, such as 2h, or is in UTC, such as 2026-12-29T21:30, not `{word}`"
            )
        })
    })
}

fn whole_number(keyword: &str, word: &str, most: u64) -> Result<u64, String> {
    let number = word.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("`{keyword}` takes a whole number from 1 to {most}, not `{word}`"))
}
