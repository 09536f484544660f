//! Listing what happens in a replay, as it happens.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use lambeer_sim::World;
use lambeer_sim::history::archive::{Archive, Filter, Found, Memory, Record};
use lambeer_sim::host::journal::Replay;
use lambeer_sim::host::prelude::*;

use super::until::time_into_run;

/// Prints the entries of a replay's history. It keeps the latest ones too, for `--ask history`.
pub(super) struct Listing {
    /// With none, every kind is listed but those that `history` leaves out.
    kinds: Vec<String>,
    is_json: bool,
    unprinted: Mutex<Vec<Record>>,
    latest: Memory,
}

impl Listing {
    pub(super) fn new(kinds: Vec<String>, is_json: bool) -> Self {
        Self { kinds, is_json, unprinted: Mutex::default(), latest: Memory::default() }
    }

    /// Refuses a kind that this world could never record.
    pub(super) fn check_kinds(&self, world: &World) -> Result<()> {
        let mut of_modules = self.kinds.iter().filter(|kind| !Replay::OWN_KINDS.contains(&kind.as_str()));
        of_modules.try_for_each(|kind| world.check_history_kind(kind)).map_err(anyhow::Error::msg)
    }

    /// Prints what has been recorded since the last call. Call it on each tick, since only the replay can date one.
    pub(super) fn print(&self, replay: &Replay) {
        let tick_rate = replay.blueprint().tick_rate;
        for record in std::mem::take(&mut *self.unprinted.lock().unwrap_or_else(PoisonError::into_inner)) {
            let record = Record { at: replay.time_of(record.frame), ..record };
            let line = if self.is_json {
                let mut json = record.json();
                json.as_object_mut().map(|entry| entry.shift_remove("id"));
                json.to_string()
            } else {
                let Record { frame, kind, .. } = &record;
                let (into_run, at) =
                    (time_into_run(*frame, tick_rate), record.timestamp().unwrap_or_default());
                format!("{frame:>7} {into_run:>8}  {at}  {kind:<8} {}", record.what_and_where())
            };
            writeln!(std::io::stdout(), "{line}").ok();
        }
    }
}

impl Archive for Listing {
    fn append(&self, record: Record) {
        let is_wanted = match self.kinds.as_slice() {
            [] => !record.is_detail,
            kinds => kinds.iter().any(|kind| *kind == record.kind),
        };
        if is_wanted {
            self.unprinted.lock().unwrap_or_else(PoisonError::into_inner).push(record.clone());
        }
        self.latest.append(record);
    }

    fn search(&self, filter: &Filter) -> Result<Found, String> {
        self.latest.search(filter)
    }
}
