//! An entry as it is kept and shown, and the store that keeps it.

use std::borrow::Cow;
use std::net::IpAddr;
use std::panic::RefUnwindSafe;
use std::time::{Duration, SystemTime};

use serde_json::{Map, Value, json};

use super::EntryKind;
use super::archive::Filter;
use crate::commands::{Reply, rounded};
use crate::{ActorId, Identity, ItemId, Kinds, Name, Vec3};

/// Where a game's history is kept. The host supplies one that lasts.
pub trait Archive: Send + Sync + RefUnwindSafe {
    /// Takes a record, and gives it its id and its time of day. The world's thread calls this, so it never waits.
    fn append(&self, record: Record);

    /// Returns the newest records that match. It may take a second, so only a deferred reply calls it.
    fn search(&self, filter: &Filter) -> Result<Found, String>;

    /// Returns when each of these players was last online, if that is known.
    fn last_seen(&self, keys: &[Identity]) -> Vec<Option<SystemTime>> {
        vec![None; keys.len()]
    }
}

/// The result of a search.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The records, newest first.
    pub records: Vec<Record>,
    /// Set if the search stopped before the oldest record. It goes on with this as its `before`.
    pub before: Option<u64>,
}

/// A player in a record. They are known by their key, which outlasts a wipe.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    /// The hash of their public key.
    pub key: Identity,
    /// Their id in this world, if they have a character in it.
    pub id: Option<ActorId>,
    /// The name that they last had.
    pub name: String,
}

/// One entry of the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Its number, which is higher for a later one.
    pub id: u64,
    /// The time of day. A test or a replay has no clock, and so has none.
    pub at: Option<SystemTime>,
    /// The world time.
    pub world_time: Duration,
    /// The frame, counted from the start of that run.
    pub frame: u32,
    /// How many entries the ledger had had, counting the one that this is about, if any.
    pub ledger: u64,
    /// The name of its kind.
    pub kind: Cow<'static, str>,
    /// Whether its kind is kept whatever its age.
    pub is_lasting: bool,
    /// Whether its kind is left out of the live feed. An archive need not keep this.
    pub is_detail: bool,
    /// What happened, in one line.
    pub text: String,
    /// Whom it is about.
    pub player: Option<Person>,
    /// A second player.
    pub other: Option<Person>,
    /// Where a joining player connects from. An archive keeps this apart, and no search returns it.
    pub address: Option<IpAddr>,
    /// Where it happened.
    pub position: Option<Vec3>,
    /// The kind of item that it is about.
    pub item_kind: Option<Name>,
    /// The very item.
    pub item: Option<ItemId>,
    /// The stack that the item left or joined, or the item that it is a copy of.
    pub other_item: Option<ItemId>,
    /// Whatever else its kind records.
    pub details: Map<String, Value>,
}

impl Record {
    /// Returns when it happened: the time of day, or else the world time.
    pub fn when(&self) -> String {
        self.at.map_or_else(|| format!("{:>9.2} s", self.world_time.as_secs_f64()), show_time)
    }

    /// Returns what happened, and where.
    pub fn what_and_where(&self) -> String {
        let place = self.position.map(|position| format!("  [at {}]", show_place(position)));
        format!("{}{}", self.text, place.unwrap_or_default())
    }

    /// Returns the time of day as JSON has it.
    pub fn timestamp(&self) -> Option<String> {
        self.at.map(|at| humantime::format_rfc3339_millis(at).to_string())
    }

    /// Returns it as `history` shows it.
    pub fn reply(&self) -> Reply {
        Reply::new(format!("{}  {:<8} {}", self.when(), self.kind, self.what_and_where()), self.json())
    }

    /// Returns it as programs read it.
    pub fn json(&self) -> Value {
        let person = |person: &Person| json!({ "id": person.id, "name": person.name });
        json!({
            "id": self.id,
            "at": self.timestamp(),
            "at_s": rounded(self.world_time.as_secs_f64()),
            "frame": self.frame,
            "kind": self.kind,
            "text": self.text,
            "player": self.player.as_ref().map(person),
            "other": self.other.as_ref().map(person),
            "position": self.position.map(|position| position.to_array().map(rounded)),
            "item": self.item_kind.map(Kinds::full_id),
            "item_id": self.item,
            "details": self.details,
        })
    }
}

impl Found {
    /// Lists the records as `show` writes them, and says how to go on if there may be more.
    pub fn reply(&self, show: impl Fn(&Record) -> Option<Reply>) -> Reply {
        let more = self.before.map(|id| format!("for older entries, add `before {id}`"));
        Reply::list("entries", self.records.iter().filter_map(show))
            .ending_with(more.as_deref(), json!({ "before": self.before }))
    }
}

impl EntryKind {
    pub(crate) fn reply(&self) -> Reply {
        let Self { name, help, is_detail, .. } = self;
        let note = if *is_detail { " It is shown only when asked for." } else { "" };
        Reply::new(
            format!("{name:<9} {help}{note}"),
            json!({ "kind": name, "help": help, "detail": is_detail }),
        )
    }
}

/// Writes a time of day as a filter takes it, such as `2026-12-29T21:30:05Z`.
pub fn show_time(at: SystemTime) -> String {
    humantime::format_rfc3339_seconds(at).to_string()
}

/// Writes a position in whole metres, as `Teleport` takes it.
pub fn show_place(position: Vec3) -> String {
    let [x, y, z] = position.round().to_array().map(|metres| metres as i32);
    format!("{x} {y} {z}")
}
