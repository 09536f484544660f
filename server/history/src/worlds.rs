//! Fitting the history to the world that is starting. It outlasts a wipe, a restore and a crash, and after each of
//! those the world hands out ids that the history has seen before.

use std::time::Duration;

use lambeer_sim::Game;
use lambeer_sim::history::archive::{Person, Record};
use lambeer_sim::host::prelude::*;
use rusqlite::Result;

use crate::database::Database;
use crate::{from_millis, search};

/// A crash loses less than this, which is not worth a notice.
const NOTICEABLE: Duration = Duration::from_secs(2);

/// Which world is starting, and how far it has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldMark {
    id: u64,
    time: Duration,
    ledger: u64,
    actors: usize,
}

impl WorldMark {
    /// Takes the mark of a game that has just been made or opened.
    pub fn of(game: &Game) -> Self {
        let world = game.world();
        Self {
            id: game.world_id(),
            time: world.clock().now(),
            ledger: world.items.ledger().next_serial(),
            actors: world.actors.all().len(),
        }
    }
}

impl Database {
    /// Returns the records that the run begins with. One without a time is of now.
    pub(crate) fn begin_run(&mut self, world: WorldMark) -> Result<Vec<Record>> {
        let notice = |kind: &'static str, text| Record {
            kind: kind.into(),
            text,
            world_time: world.time,
            ledger: world.ledger,
            ..Record::default()
        };
        let transaction = self.connection.unchecked_transaction()?;
        let news = match self.number("SELECT world FROM state", [])? {
            Some(id) if id == world.id.cast_signed() => self.go_back_to(world)?,
            earlier => {
                let first = self.last_id()? as i64 + 1;
                self.execute("UPDATE state SET world = ?, first_entry = ?", [world.id.cast_signed(), first])?;
                self.execute("UPDATE people SET actor = NULL", [])?;
                earlier.map(|_| ", with another world than before".to_owned())
            }
        };
        transaction.commit()?;
        self.first_entry = self.number("SELECT first_entry FROM state", [])?.unwrap_or(1);

        let alive_at = self.number("SELECT alive_at FROM state", [])?.map(from_millis);
        let online = "SELECT key, actor, name FROM people WHERE online_since IS NOT NULL";
        let cut_off = |person: Person| {
            let id = person.id.map(|id| format!(" ({id})")).unwrap_or_default();
            let text = format!("{}{id} left: the server ended without warning", person.name);
            Record { at: alive_at, player: Some(person), ..notice("leave", text) }
        };
        let cut_off = self.rows(online, [], |row| search::person(row, 0))?.into_iter().flatten().map(cut_off);
        Ok(cut_off
            .chain([notice("server", format!("The server started{}", news.unwrap_or_default()))])
            .collect())
    }

    /// Unties the entries that the world has lost from the ids of their items and players. Returns what to say of it.
    fn go_back_to(&self, world: WorldMark) -> Result<Option<String>> {
        let kept = "SELECT id FROM entries WHERE ledger <= ? OR id < (SELECT first_entry FROM state) ORDER BY id DESC";
        let last_kept = self.number(kept, [world.ledger as i64])?.unwrap_or(0);
        self.execute(
            "UPDATE entries NOT INDEXED SET item = NULL, other_item = NULL WHERE id > ? AND item IS NOT NULL",
            [last_kept],
        )?;
        self.execute("UPDATE people SET actor = NULL WHERE actor > ?", [world.actors as i64])?;
        let reached = self.number("SELECT world_us FROM entries ORDER BY id DESC", [])?.unwrap_or(0);
        let lost = Duration::from_micros(reached as u64).saturating_sub(world.time);
        Ok((lost > NOTICEABLE)
            .then(|| format!(", from an earlier save: the last {} s of play are undone", lost.as_secs())))
    }
}
