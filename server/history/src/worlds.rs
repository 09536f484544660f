//! Fitting the history to the world that is starting. It outlasts a wipe, a restore and a crash, and after each of
//! those the world hands out ids that the history has seen before.

use std::collections::HashMap;
use std::time::Duration;

use lambeer_sim::history::archive::{Person, Record};
use lambeer_sim::host::prelude::*;
use lambeer_sim::{ActorId, Game, Identity};
use rusqlite::{Result, params};

use crate::database::Database;
use crate::{from_millis, search};

/// A crash loses less than this, which is not worth a notice.
const NOTICEABLE: Duration = Duration::from_secs(2);

/// Which world is starting, and how far it has got.
#[derive(Clone, Debug, Default)]
pub struct WorldMark {
    id: u64,
    time: Duration,
    ledger: u64,
    players: HashMap<Identity, ActorId>,
}

impl WorldMark {
    /// Takes the mark of a game that has just been made or opened.
    pub fn of(game: &Game) -> Self {
        let world = game.world();
        Self {
            id: game.world_id(),
            time: world.clock().now(),
            ledger: world.items.ledger().next_serial(),
            players: world.actors.all().filter_map(|actor| Some((actor.identity()?, actor.id()))).collect(),
        }
    }
}

impl Database {
    /// Returns the records that the run begins with. One without a time is of now.
    pub(crate) fn begin_run(&mut self, world: &WorldMark) -> Result<Vec<Record>> {
        let notice = |kind: &'static str, text| Record {
            kind: kind.into(),
            text,
            world_time: world.time,
            ledger: world.ledger,
            ..Record::default()
        };
        let is_new =
            self.execute("INSERT OR IGNORE INTO worlds (mark) VALUES (?)", [world.id.cast_signed()])? > 0;
        self.world =
            self.number("SELECT id FROM worlds WHERE mark = ?", [world.id.cast_signed()])?.unwrap_or(0);
        let transaction = self.connection.unchecked_transaction()?;
        let mut text = "The server started".to_owned();
        if self.number("SELECT world FROM state", [])?.is_some_and(|last| last != self.world) {
            text += ", with another world than before";
        }
        text.extend(if is_new { None } else { self.go_back_to(world)? });
        self.execute("UPDATE state SET world = ?", [self.world])?;
        self.renumber_people(world)?;
        transaction.commit()?;

        let alive_at = self.number("SELECT alive_at FROM state", [])?.map(from_millis);
        let online = "SELECT key, actor, name FROM people WHERE online_since IS NOT NULL";
        let cut_off = |person: Person| {
            let id = person.id.map(|id| format!(" ({id})")).unwrap_or_default();
            let text = format!("{}{id} left: the server ended without warning", person.name);
            Record { at: alive_at, player: Some(person), ..notice("leave", text) }
        };
        let cut_off = self.rows(online, [], |row| search::person(row, 0))?.into_iter().flatten().map(cut_off);
        Ok(cut_off.chain([notice("server", text)]).collect())
    }

    /// Gives each key the id that it has in this world, if it has one.
    fn renumber_people(&self, world: &WorldMark) -> Result<()> {
        let people: Vec<([u8; 32], Option<u32>)> =
            self.rows("SELECT key, actor FROM people", [], |row| row.try_into())?;
        for (key, stored) in people {
            let id = world.players.get(&Identity(key)).map(|id| id.0);
            if id != stored {
                self.execute("UPDATE people SET actor = ? WHERE key = ?", params![id, key])?;
            }
        }
        Ok(())
    }

    /// Unties the entries that the world has lost from the ids of their items. Returns what to say of it.
    fn go_back_to(&self, world: &WorldMark) -> Result<Option<String>> {
        let kept = "SELECT id FROM entries WHERE world = ? AND ledger <= ? ORDER BY id DESC";
        let last_kept = self.number(kept, [self.world, world.ledger as i64])?.unwrap_or(0);
        self.execute(
            "UPDATE entries NOT INDEXED SET item = NULL, other_item = NULL
                WHERE id > ? AND world = ? AND item IS NOT NULL",
            [last_kept, self.world],
        )?;
        let latest = "SELECT world_us FROM entries WHERE world = ? ORDER BY id DESC";
        let reached = self.number(latest, [self.world])?.unwrap_or(0);
        let lost = Duration::from_micros(reached as u64).saturating_sub(world.time);
        Ok((lost > NOTICEABLE)
            .then(|| format!(", from an earlier save: the last {} s of play are undone", lost.as_secs())))
    }
}
