//! What is kept of each key: its names, addresses and play time. Addresses are in one table and nowhere else, so that
//! they can be erased.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use lambeer_limits::network_of;
use lambeer_sim::Identity;
use lambeer_sim::history::archive::{Filter, Person, Record};
use rusqlite::{Params, Result, Row, params};

use crate::database::Database;
use crate::search::{self, SELECT_RECORDS};
use crate::{from_millis, to_millis};

/// How many of a key's addresses, and of its names, are kept. Those that were used longest ago go.
const MAX_PER_KEY: u32 = 50;

/// How many rows of `people` are remembered, to save looking them up.
const MAX_CACHED: usize = 10_000;

const MAX_SESSIONS: usize = 5;
const MAX_SIGHTINGS: u32 = 1000;
const MAX_LASTING: u32 = 1000;

/// What is known of a key. Everything is empty for one that the history has never seen.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The names that it has joined with, in any world, the latest first.
    pub names: Vec<String>,
    /// When it first joined.
    pub first_seen: Option<SystemTime>,
    /// When it last joined or left.
    pub last_seen: Option<SystemTime>,
    /// How many times it has joined.
    pub joins: u32,
    /// How long it has been online in all.
    pub play_time: Duration,
    /// Its last few sessions, the latest first.
    pub sessions: Vec<Session>,
    /// The lasting entries about it, such as sanctions, the latest first.
    pub lasting: Vec<Record>,
}

/// One stay online.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Session {
    /// When it began.
    pub joined: SystemTime,
    /// When it ended, unless it goes on.
    pub left: Option<SystemTime>,
}

/// A key that has joined from an address.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Whose key it is.
    pub person: Person,
    /// The address, as text.
    pub address: String,
    /// When it first joined from there.
    pub first_seen: SystemTime,
    /// When it last did.
    pub last_seen: SystemTime,
    /// How many times it has.
    pub joins: u32,
}

/// Writing.
impl Database {
    /// Returns a player's row, made or brought up to date if need be.
    pub(crate) fn row_of(&mut self, person: &Person) -> Result<i64> {
        if let Some((row, _)) = self.people.get(&person.key).filter(|(_, stored)| stored == person) {
            return Ok(*row);
        }
        let sql = "INSERT INTO people (key, actor, name) VALUES (?1, ?2, ?3)
            ON CONFLICT (key) DO UPDATE SET actor = ?2, name = ?3 RETURNING id";
        let values = params![person.key.0, person.id.map(|id| id.0), person.name];
        let row = self.connection.prepare_cached(sql)?.query_row(values, |row| row.get(0))?;
        if self.people.len() >= MAX_CACHED {
            self.people.clear();
        }
        self.people.insert(person.key, (row, person.clone()));
        Ok(row)
    }

    pub(crate) fn begin_session(&self, person: i64, at: i64, address: Option<IpAddr>) -> Result<()> {
        self.execute(
            "UPDATE people SET first_seen = coalesce(first_seen, ?2), last_seen = ?2, online_since = ?2,
                sessions = sessions + 1 WHERE id = ?1",
            [person, at],
        )?;
        self.execute("REPLACE INTO names SELECT id, name, ?2 FROM people WHERE id = ?1", [person, at])?;
        if let Some(address) = address {
            self.execute(
                "INSERT INTO addresses VALUES (?1, ?2, ?3, ?4, ?4, 1)
                    ON CONFLICT DO UPDATE SET last_seen = ?4, joins = joins + 1",
                params![person, address.to_string(), network_of(address).to_string(), at],
            )?;
        }
        for (table, column) in [("names", "name"), ("addresses", "address")] {
            let latest = format!(
                "SELECT {column} FROM {table} WHERE person = ?1 ORDER BY last_seen DESC LIMIT {MAX_PER_KEY}"
            );
            self.execute(
                &format!("DELETE FROM {table} WHERE person = ?1 AND {column} NOT IN ({latest})"),
                [person],
            )?;
        }
        Ok(())
    }

    pub(crate) fn end_session(&self, person: i64, at: i64) -> Result<()> {
        let sql =
            "UPDATE people SET last_seen = ?2, play_ms = play_ms + max(0, ?2 - coalesce(online_since, ?2)),
            online_since = NULL WHERE id = ?1";
        self.execute(sql, [person, at]).map(drop)
    }

    pub(crate) fn forget(&mut self, key: Identity) -> Result<()> {
        self.people.remove(&key);
        let Some(person) = self.find_person(key)? else { return Ok(()) };
        self.execute("DELETE FROM addresses WHERE person = ?", [person])?;
        self.execute("DELETE FROM names WHERE person = ?", [person])?;
        let sql = "UPDATE people SET actor = NULL, first_seen = NULL, last_seen = NULL, sessions = 0, play_ms = 0 WHERE id = ?";
        self.execute(sql, [person]).map(drop)
    }
}

/// Reading.
impl Database {
    pub(crate) fn find_person(&self, key: Identity) -> Result<Option<i64>> {
        self.number("SELECT id FROM people WHERE key = ?", [key.0])
    }

    pub(crate) fn last_seen(&self, key: Identity) -> Result<Option<SystemTime>> {
        Ok(self.number("SELECT last_seen FROM people WHERE key = ?", [key.0])?.map(from_millis))
    }

    pub(crate) fn is_anybody_online(&self) -> Result<bool> {
        Ok(self.number("SELECT id FROM people WHERE online_since IS NOT NULL", [])?.is_some())
    }

    pub(crate) fn last_joins(&self) -> Result<HashMap<Identity, (IpAddr, SystemTime)>> {
        let sql = "SELECT key, address, a.last_seen FROM addresses a JOIN people ON id = person ORDER BY a.last_seen";
        let rows: Vec<([u8; 32], String, i64)> = self.rows(sql, [], |row| row.try_into())?;
        let join = |(key, address, at): (_, String, _)| {
            Some((Identity(key), (address.parse().ok()?, from_millis(at))))
        };
        Ok(rows.into_iter().filter_map(join).collect())
    }

    pub(crate) fn profile(&self, key: Identity, now: SystemTime) -> Result<Profile> {
        let Some(person) = self.find_person(key)? else { return Ok(Profile::default()) };
        let sql = "SELECT first_seen, last_seen, sessions, play_ms + max(0, ?2 - coalesce(online_since, ?2))
            FROM people WHERE id = ?1";
        let (first_seen, last_seen, joins, play_ms): (Option<i64>, Option<i64>, u32, i64) =
            self.connection.prepare_cached(sql)?.query_row([person, to_millis(now)], |row| row.try_into())?;
        // Those from before the key was forgotten are still among the entries.
        let mut sessions = self.sessions(key, now)?;
        sessions.retain(|session| first_seen.is_some_and(|first| to_millis(session.joined) >= first));
        let names = "SELECT name FROM names WHERE person = ? ORDER BY last_seen DESC";
        let lasting = format!("{SELECT_RECORDS} WHERE e.id IN (
            SELECT id FROM entries INDEXED BY lasting WHERE rank = 2 AND player = ?) ORDER BY e.id DESC LIMIT {MAX_LASTING}");
        Ok(Profile {
            names: self.rows(names, [person], |row| row.get(0))?,
            first_seen: first_seen.map(from_millis),
            last_seen: last_seen.map(from_millis),
            joins,
            play_time: Duration::from_millis(play_ms as u64),
            sessions,
            lasting: self.rows(&lasting, [person], search::record)?,
        })
    }

    fn sessions(&self, key: Identity, now: SystemTime) -> Result<Vec<Session>> {
        let kinds = vec!["join", "leave"];
        let filter = Filter { kinds, player: Some(key), limit: 2 * MAX_SESSIONS, ..Filter::default() };
        let mut sessions = Vec::new();
        let mut left = None;
        for record in self.search(&filter, now)?.records {
            match record.at.filter(|_| record.kind == "join") {
                Some(joined) => sessions.push(Session { joined, left: left.take() }),
                None => left = record.at,
            }
        }
        Ok(sessions)
    }

    pub(crate) fn sightings_around(&self, key: Identity) -> Result<Vec<Sighting>> {
        let networks = "SELECT network FROM addresses JOIN people ON id = person WHERE key = ?1";
        // The key's own come first, so that no crowd at one address can push them past the limit.
        self.sightings(&format!("network IN ({networks})"), "key = ?1 DESC, a.last_seen DESC", [key.0])
    }

    pub(crate) fn sightings_at(&self, address: IpAddr) -> Result<Vec<Sighting>> {
        self.sightings("network = ?", "a.last_seen DESC", [network_of(address).to_string()])
    }

    fn sightings(&self, condition: &str, order: &str, values: impl Params) -> Result<Vec<Sighting>> {
        let sql = format!(
            "SELECT key, actor, name, address, a.first_seen, a.last_seen, joins FROM addresses a JOIN people ON id = person
                WHERE {condition} ORDER BY {order} LIMIT {MAX_SIGHTINGS}"
        );
        self.rows(&sql, values, |row| {
            Ok(Sighting {
                person: search::person(row, 0)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?,
                address: row.get(3)?,
                first_seen: from_millis(row.get(4)?),
                last_seen: from_millis(row.get(5)?),
                joins: row.get(6)?,
            })
        })
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_map(values, read)?.collect()
    }
}
