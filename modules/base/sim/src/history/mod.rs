//! The history, which is what admins read to learn what happened while they were away.
//!
//! The kernel records joins, chat, hits, deaths and items that change hands. A module adds its own kinds:
//!
//! ```
//! use lambeer_sim::events::Respawned;
//! use lambeer_sim::history::{Entry, EntryKind};
//! use lambeer_sim::{Module, Setup, rules::RuleError};
//!
//! struct Omens;
//!
//! impl Module for Omens {
//!     const NAME: &'static str = "omens";
//!
//!     fn build(setup: &mut Setup<Self>) -> Result<Self, RuleError> {
//!         setup.history_kind(EntryKind::new("omen", "A player saw an omen."));
//!         setup.on(|_, world, event: &Respawned| {
//!             let text = format!("{} saw a crow", world.name_of(event.actor));
//!             world.record(Entry::new("omen", text).player(event.actor).with("bird", "crow"));
//!         });
//!         Ok(Self)
//!     }
//! }
//! ```
//!
//! The game only writes to the history and never acts on it, so it is no part of a save or of a replay's hashes.

mod filter;
mod memory;
mod record;

use serde_json::{Map, Value};

use crate::{ActorId, ItemId, Name, Vec3};

/// What a store of the history and a command that reads it need. It is not part of the public API.
#[doc(hidden)]
pub mod archive {
    pub use super::filter::{Filter, Filters, Moment};
    pub use super::memory::Memory;
    pub use super::record::{Archive, Found, Person, Record, show_place, show_time};
}

/// A kind of entry, as a module [declares](crate::Setup::history_kind) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryKind {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) is_detail: bool,
    pub(crate) is_lasting: bool,
    pub(crate) shown_with: Option<&'static str>,
}

impl EntryKind {
    /// Makes a kind. Its name is one lower-case word, and `help` is a sentence that says what it records.
    pub fn new(name: &'static str, help: &'static str) -> Self {
        Self { name, help, is_detail: false, is_lasting: false, shown_with: None }
    }

    /// Leaves the kind out of the live feed, and out of `history` unless it is asked for. This suits what happens
    /// many times a second.
    pub fn detail(self) -> Self {
        Self { is_detail: true, ..self }
    }

    /// Keeps its entries however old they are, and drops them last when the history is full.
    pub fn lasting(self) -> Self {
        Self { is_lasting: true, ..self }
    }

    /// Shows its entries only to the admins who may run this command.
    pub fn shown_with(self, command: &'static str) -> Self {
        Self { shown_with: Some(command), ..self }
    }
}

/// Something that has happened, ready to be [recorded](crate::World::record).
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    pub(crate) player: Option<ActorId>,
    pub(crate) other: Option<ActorId>,
    pub(crate) position: Option<Vec3>,
    pub(crate) item_kind: Option<Name>,
    pub(crate) item: Option<ItemId>,
    pub(crate) other_item: Option<ItemId>,
    pub(crate) details: Map<String, Value>,
}

impl Entry {
    /// Makes an entry of a declared kind. `text` says what happened in one line, without the time or the place.
    pub fn new(kind: &'static str, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }

    /// Says whom it is about. Unless it is given a place, it happened where they stand.
    pub fn player(self, player: impl Into<Option<ActorId>>) -> Self {
        Self { player: player.into(), ..self }
    }

    /// Names a second player, so that a search for either finds it.
    pub fn other(self, other: impl Into<Option<ActorId>>) -> Self {
        Self { other: other.into(), ..self }
    }

    /// Says where it happened.
    pub fn at(self, position: Vec3) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Names the kind of item that it is about, such as a weapon.
    pub fn item(self, kind: impl Into<Option<Name>>) -> Self {
        Self { item_kind: kind.into(), ..self }
    }

    /// Adds a value to the `details` that programs read.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        if self.details.is_empty() {
            // Few entries have more, and growing the map is most of what recording one would cost.
            self.details = Map::with_capacity(7);
        }
        self.details.insert(key.to_owned(), value.into());
        self
    }
}
