//! Writing to the file. Changes are kept until they have been committed, so that a write that fails loses none.

use std::borrow::Cow;
use std::collections::HashMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use lambeer_limits::RateLimiter;
use lambeer_sim::Identity;
use lambeer_sim::history::archive::{Person, Record};
use rusqlite::{Connection, Params, Result, params};

use crate::schema::Rank;
use crate::{Limits, MAX_WAITING, to_millis};

/// How many entries of one [`Activity`] may be made in [`FLOOD_PERIOD`] before the rest count as a flood. It is more
/// than a fight makes.
const FLOOD_ENTRIES: u32 = 3000;
const FLOOD_PERIOD: Duration = Duration::from_secs(10 * 60);

/// While anybody is online the time is noted this often, so that a crash costs them no more of their play time.
const HEARTBEAT: Duration = Duration::from_secs(60);

/// A player's key, a kind of entry, and the other player's key. Each is counted apart, so that flooding one thing
/// does not make a flood of what the player then does to somebody else.
type Activity = ([u8; 32], Cow<'static, str>, Option<[u8; 32]>);

pub(crate) enum Change {
    Add(Box<Record>),
    Forget(Identity),
}

pub(crate) struct Database {
    pub(crate) connection: Connection,
    /// The changes since the last commit.
    unsaved: Vec<(Change, Rank)>,
    /// How many records have been committed in this run.
    pub(crate) written: u64,
    /// The row of each player who was lately written, and what it holds.
    pub(crate) people: HashMap<Identity, (i64, Person)>,
    floods: RateLimiter<Activity>,
    /// This world's row in `worlds`.
    pub(crate) world: i64,
    committed_at: SystemTime,
    /// When old rows were last looked for, and under which limits.
    pub(crate) aged: Option<(SystemTime, Limits)>,
}

impl Database {
    pub(crate) fn new(connection: Connection) -> Self {
        Self {
            connection,
            unsaved: Vec::new(),
            written: 0,
            people: HashMap::new(),
            floods: RateLimiter::new(FLOOD_ENTRIES, FLOOD_PERIOD),
            world: 0,
            committed_at: UNIX_EPOCH,
            aged: None,
        }
    }

    /// Runs one statement, and returns how many rows it changed.
    pub(crate) fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.connection.prepare_cached(sql)?.execute(values)
    }

    /// Returns the one number that a query gives, unless it gives none.
    pub(crate) fn number(&self, sql: &str, values: impl Params) -> Result<Option<i64>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_map(values, |row| row.get(0))?.next().transpose()?.flatten())
    }

    /// Returns the highest id that an entry has ever had.
    pub(crate) fn last_id(&self) -> Result<u64> {
        let sql = "SELECT max(last_entry, coalesce((SELECT max(id) FROM entries), 0)) FROM state";
        Ok(self.number(sql, [])?.unwrap_or(0) as u64)
    }

    /// Takes changes to make. Returns how many records there was no room for.
    pub(crate) fn accept(&mut self, changes: Vec<Change>) -> u64 {
        let mut dropped = 0;
        for change in changes {
            match &change {
                Change::Add(_) if self.unsaved.len() >= MAX_WAITING => dropped += 1,
                Change::Add(record) => {
                    let rank = self.rank(record);
                    self.unsaved.push((change, rank));
                }
                Change::Forget(_) => self.unsaved.push((change, Rank::Ordinary)),
            }
        }
        dropped
    }

    fn rank(&self, record: &Record) -> Rank {
        let now = Duration::from_millis(record.at.map_or(0, to_millis) as u64);
        let other = record.other.as_ref().map(|other| other.key.0);
        match record.player.as_ref().map(|player| (player.key.0, record.kind.clone(), other)) {
            _ if record.is_lasting => Rank::Lasting,
            Some(activity) if self.floods.is_spent(&activity, now) => Rank::Flood,
            Some(activity) => {
                self.floods.spend(activity, 1, now);
                Rank::Ordinary
            }
            None => Rank::Ordinary,
        }
    }

    /// Returns the records that are not in the file yet, newest first.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = &Record> {
        self.unsaved.iter().rev().filter_map(|(change, _)| match change {
            Change::Add(record) => Some(&**record),
            Change::Forget(_) => None,
        })
    }

    /// Runs queries in one transaction, which spares each of them locking the file.
    pub(crate) fn reading<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T, String> {
        let outcome = self.connection.unchecked_transaction().and_then(|_transaction| read());
        outcome.map_err(|error| format!("cannot read the history: {error}"))
    }

    /// Puts the changes on the disk, all or none.
    pub(crate) fn commit(&mut self, limits: Limits, now: SystemTime) -> Result<()> {
        if self.unsaved.is_empty() {
            if now.duration_since(self.committed_at).is_ok_and(|since| since < HEARTBEAT) {
                return Ok(());
            }
            if !self.is_anybody_online()? {
                self.committed_at = now;
                return Ok(());
            }
        }
        let records = self.unsaved().count();
        let changes = std::mem::take(&mut self.unsaved);
        if let Err(error) = self.write(&changes, limits, now) {
            // SQLite has already done so after some errors, and then this fails harmlessly.
            self.connection.execute_batch("ROLLBACK").ok();
            self.people.clear();
            self.unsaved = changes;
            return Err(error);
        }
        self.committed_at = now;
        self.written += records as u64;
        if records < changes.len() { self.scrub_log() } else { Ok(()) }
    }

    fn write(&mut self, changes: &[(Change, Rank)], limits: Limits, now: SystemTime) -> Result<()> {
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        for (change, rank) in changes {
            match change {
                Change::Add(record) => self.insert(record, *rank, limits)?,
                Change::Forget(key) => self.forget(*key)?,
            }
        }
        self.execute(
            "UPDATE state SET last_entry = ?, alive_at = ?",
            [self.last_id()? as i64, to_millis(now)],
        )?;
        self.connection.execute_batch("COMMIT")
    }

    /// Empties the write-ahead log, which still has the earlier form of every page that was changed lately.
    pub(crate) fn scrub_log(&self) -> Result<()> {
        self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    fn insert(&mut self, record: &Record, rank: Rank, limits: Limits) -> Result<()> {
        let at = record.at.map_or(0, to_millis);
        let player = record.player.as_ref().map(|person| self.row_of(person)).transpose()?;
        let other = record.other.as_ref().map(|person| self.row_of(person)).transpose()?;
        match (&*record.kind, player) {
            ("join", Some(person)) => {
                self.begin_session(person, at, record.address.filter(|_| !limits.keep_addresses.is_zero()))?
            }
            ("leave", Some(person)) => self.end_session(person, at)?,
            _ => {}
        }
        let [x, y, z] = [0, 1, 2].map(|axis| record.position.map(|position| position[axis]));
        self.execute(
            "INSERT INTO entries (id, at, kind, rank, player, other, x, y, z, item_kind, item, other_item, world,
                world_us, frame, ledger, text, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                record.id as i64,
                at,
                record.kind,
                rank as u8,
                player,
                other,
                x,
                y,
                z,
                record.item_kind.as_deref(),
                record.item.map(|item| item.0 as i64),
                record.other_item.map(|item| item.0 as i64),
                self.world,
                record.world_time.as_micros() as i64,
                record.frame,
                record.ledger as i64,
                record.text,
                serde_json::to_string(&record.details).expect("JSON is serialisable"),
            ],
        )
        .map(drop)
    }
}
