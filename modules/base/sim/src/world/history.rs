//! Writing to the history, and reading it for an admin.

use std::sync::Arc;

use crate::commands::Reply;
use crate::history::archive::{Archive, Filter, Found, Person, Record};
use crate::history::{Entry, EntryKind};
use crate::host::prelude::*;
use crate::{ActorId, World};

/// A longer text is cut short.
const MAX_TEXT_BYTES: usize = 1000;

impl World {
    /// Adds an entry to the [history](crate::history). Its kind must have been declared.
    pub fn record(&mut self, entry: Entry) {
        self.record_at_ledger(entry, self.items.ledger().next_serial());
    }

    /// Records that an admin has dealt with a player. `what` follows "was", as in `muted for 10m`.
    pub fn record_sanction(&mut self, player: ActorId, what: &str) {
        let admin = self.caller.account.clone();
        let text = format!("{} was {what} (by {admin})", self.name_of(player));
        self.record(Entry::new("sanction", text).player(player).with("by", admin));
    }

    /// Returns a player as admins see them, such as `Alice (#2)`.
    pub fn name_of(&self, player: ActorId) -> String {
        match self.actors.get(player).map_or("", |actor| actor.name()) {
            "" => format!("somebody ({player})"),
            name => format!("{name} ({player})"),
        }
    }

    /// Replies with what `show` makes of a search. The search is made later, off the world's thread.
    #[doc(hidden)]
    pub fn search_history(
        &self,
        filter: Filter,
        show: impl Fn(Found) -> Reply + Send + Sync + std::panic::RefUnwindSafe + 'static,
    ) -> Reply {
        let archive = self.archive.clone();
        Reply::deferred(move || archive.search(&filter).map_or_else(Reply::failed, &show))
    }

    pub(crate) fn archive(&self) -> Arc<dyn Archive> {
        self.archive.clone()
    }

    /// Returns the kinds of entry that the admin whose command is running may see.
    pub(crate) fn visible_kinds(&self) -> impl Iterator<Item = &EntryKind> {
        self.kinds_shown_to(&self.caller)
    }

    pub(crate) fn kinds_shown_to(&self, caller: &crate::host::Caller) -> impl Iterator<Item = &EntryKind> {
        let kinds = self.hooks.history_kinds.values();
        kinds.filter(move |kind| kind.shown_with.is_none_or(|command| caller.may_run_named(self, command)))
    }

    pub(super) fn record_at_ledger(&mut self, entry: Entry, ledger: u64) {
        let kind = self.hooks.history_kinds.get(entry.kind);
        let kind = kind.unwrap_or_else(|| panic!("the kind of entry `{}` was not declared", entry.kind));
        self.record_as(*kind, entry, ledger);
    }

    /// Records an entry of a kind that this game need not have declared.
    pub(crate) fn record_as(&mut self, kind: EntryKind, entry: Entry, ledger: u64) {
        let body = entry.player.and_then(|id| self.actors.get(id));
        let mut text = entry.text;
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        // Some of a text may come from a client, which must not be able to forge a line.
        if text.contains(char::is_control) {
            text = text.replace(char::is_control, " ");
        }
        self.archive.append(Record {
            id: 0,
            at: None,
            world_time: self.clock.now(),
            frame: self.clock.frame(),
            ledger,
            kind: entry.kind.into(),
            is_lasting: kind.is_lasting,
            is_detail: kind.is_detail,
            text,
            player: entry.player.and_then(|id| self.person(id)),
            other: entry.other.filter(|_| entry.other != entry.player).and_then(|id| self.person(id)),
            address: entry.player.filter(|_| entry.kind == "join").and_then(|id| self.address_of(id)),
            position: entry.position.or(body.map(|body| body.position())).filter(|at| at.is_finite()),
            item_kind: entry.item_kind,
            item: entry.item,
            other_item: entry.other_item,
            details: entry.details,
        });
    }

    fn person(&self, id: ActorId) -> Option<Person> {
        let actor = self.actors.get(id)?;
        Some(Person { key: actor.identity()?, id: Some(id), name: actor.name().to_owned() })
    }
}
