//! The lasting history: what the game [records](lambeer_sim::history), with the time of day, in SQLite.
//!
//! The world's thread only adds to a queue, which [`History::upkeep`] writes every few seconds in one transaction. That
//! costs far less than writing each entry as it comes. A search looks in the queue too, so it misses nothing.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod database;
mod people;
mod prune;
mod schema;
mod search;
mod worlds;

use std::collections::HashMap;
use std::net::IpAddr;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use database::{Change, Database};
use lambeer_sim::Identity;
use lambeer_sim::history::archive::{Archive, Filter, Found, Record};
pub use people::{Profile, Session, Sighting};
pub use prune::Limits;
pub use worlds::WorldMark;

/// How many records may wait for the disk. More are dropped, and counted.
pub const MAX_WAITING: usize = 50_000;

type Clock = Box<dyn Fn() -> SystemTime + Send + Sync>;
type Watcher = Box<dyn Fn(&Record) + Send + Sync>;

/// A history that is open.
pub struct History {
    /// The world's thread locks this, so it is never held for long.
    shared: Mutex<Shared>,
    database: Mutex<Database>,
    clock: Clock,
    watcher: Option<Watcher>,
}

// A panic can at worst lose the changes that were being written.
impl RefUnwindSafe for History {}

#[derive(Default)]
struct Shared {
    queue: Vec<Change>,
    last_id: u64,
    limits: Limits,
    health: Health,
    /// Where and when each key last joined, for the commands that cannot wait for the database.
    last_joins: HashMap<Identity, (IpAddr, SystemTime)>,
}

/// How writing is going.
#[derive(Clone, Debug, Default)]
pub struct Health {
    /// Why the last write failed, if it did.
    pub error: Option<String>,
    /// How many records have been committed in this run.
    pub written: u64,
    /// How many have been dropped because too many were waiting.
    pub dropped: u64,
    /// How much of the file is in use.
    pub bytes: u64,
}

impl History {
    /// Opens the history of a world that is starting, in a file that may be empty, or with no `path` in memory.
    pub fn open(
        path: Option<&Path>,
        limits: Limits,
        world: &WorldMark,
        clock: impl Fn() -> SystemTime + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut database = Database::new(schema::open(path)?);
        let notices = database.begin_run(world)?;
        let last_joins = database.last_joins()?;
        let shared = Shared { last_id: database.last_id()?, limits, last_joins, ..Shared::default() };
        let history =
            Self { shared: shared.into(), database: database.into(), clock: Box::new(clock), watcher: None };
        notices.into_iter().for_each(|notice| history.append(notice));
        Ok(history)
    }

    /// Has `watch` called with the records that this run began with, and then with each new one, on the thread that
    /// adds it.
    pub fn watched_by(self, watch: impl Fn(&Record) + Send + Sync + 'static) -> Self {
        for change in &self.shared().queue {
            if let Change::Add(record) = change {
                watch(record);
            }
        }
        Self { watcher: Some(Box::new(watch)), ..self }
    }

    /// Changes how much is kept, from the next upkeep on.
    pub fn set_limits(&self, limits: Limits) {
        self.shared().limits = limits;
    }

    /// Returns how writing is going.
    pub fn health(&self) -> Health {
        self.shared().health.clone()
    }

    /// Erases a key's addresses, earlier names and totals. The entries about them stay, since others are in those too.
    pub fn forget(&self, key: Identity) {
        let mut shared = self.shared();
        shared.last_joins.remove(&key);
        shared.queue.push(Change::Forget(key));
    }

    /// Returns where a key last joined from. It never waits.
    pub fn last_address(&self, key: Identity) -> Option<IpAddr> {
        self.shared().last_joins.get(&key).map(|(address, _)| *address)
    }

    /// Returns what is known of a key.
    pub fn profile(&self, key: Identity) -> Result<Profile, String> {
        self.read(|database, now| database.profile(key, now))
    }

    /// Returns every address of a key, and every other key that was seen at one of them, the latest first.
    pub fn sightings_around(&self, key: Identity) -> Result<Vec<Sighting>, String> {
        self.read(|database, _| database.sightings_around(key))
    }

    /// Returns the keys that were seen at an address, the latest first.
    pub fn sightings_at(&self, address: IpAddr) -> Result<Vec<Sighting>, String> {
        self.read(|database, _| database.sightings_at(address))
    }

    /// Commits what has been recorded, and drops some of what is too old or too much. Returns whether it should be
    /// called again at once. What cannot be written waits for the next call.
    pub fn upkeep(&self) -> bool {
        let (mut database, limits) = self.caught_up();
        let now = (self.clock)();
        let written = database.commit(limits, now);
        let pruned = database.prune(limits, now);
        let bytes = database.used_bytes();
        let total_written = database.written;
        drop(database);

        let mut shared = self.shared();
        if pruned.as_ref().is_ok_and(|pruned| pruned.has_erased_addresses) {
            shared.last_joins.retain(|_, (_, at)| *at + limits.keep_addresses > now);
        }
        let error = written.as_ref().err().or(pruned.as_ref().err()).map(ToString::to_string);
        let health = &mut shared.health;
        health.written = total_written;
        health.bytes = bytes.unwrap_or(health.bytes);
        let earlier = std::mem::replace(&mut health.error, error.clone());
        drop(shared);
        match (earlier, &error) {
            (None, Some(cause)) => tracing::error!("cannot write the history: {cause}; trying again"),
            (Some(_), None) => tracing::info!("the history is being written again"),
            _ => {}
        }
        error.is_none() && pruned.is_ok_and(|pruned| pruned.has_more)
    }

    /// Returns the database, once it has been handed the queue.
    fn caught_up(&self) -> (MutexGuard<'_, Database>, Limits) {
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shared = self.shared();
        let queue = std::mem::take(&mut shared.queue);
        let limits = shared.limits;
        drop(shared);
        let dropped = database.accept(queue);
        self.shared().health.dropped += dropped;
        (database, limits)
    }

    /// Reads what is known of people, which only the file can tell.
    fn read<T>(&self, read: impl FnOnce(&Database, SystemTime) -> rusqlite::Result<T>) -> Result<T, String> {
        let (mut database, limits) = self.caught_up();
        let now = (self.clock)();
        // What is on the disk can still be read when nothing more can be written, and `upkeep` reports that.
        database.commit(limits, now).ok();
        database.reading(|| read(&database, now))
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Archive for History {
    fn append(&self, mut record: Record) {
        let at = *record.at.get_or_insert_with(&self.clock);
        let mut shared = self.shared();
        shared.last_id += 1;
        record.id = shared.last_id;
        if let Some((player, address)) = record.player.as_ref().zip(record.address)
            && !shared.limits.keep_addresses.is_zero()
        {
            shared.last_joins.insert(player.key, (address, at));
        }
        self.watcher.iter().for_each(|watch| watch(&record));
        if shared.queue.len() < MAX_WAITING {
            shared.queue.push(Change::Add(Box::new(record)));
        } else {
            shared.health.dropped += 1;
        }
    }

    fn search(&self, filter: &Filter) -> Result<Found, String> {
        let (database, _) = self.caught_up();
        database.reading(|| database.search(filter, (self.clock)()))
    }

    fn last_seen(&self, keys: &[Identity]) -> Vec<Option<SystemTime>> {
        let seen = self.read(|database, _| keys.iter().map(|key| database.last_seen(*key)).collect());
        seen.unwrap_or_else(|_| vec![None; keys.len()])
    }
}

/// Times are stored as milliseconds since 1970.
fn to_millis(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64
}

fn from_millis(millis: i64) -> SystemTime {
    /// The end of the year 9999. A later time cannot be shown, and only a damaged file has one.
    const LATEST: i64 = 253_402_300_799_000;
    UNIX_EPOCH + Duration::from_millis(millis.clamp(0, LATEST) as u64)
}
