//! What scripts keep in the world's checkpoint.
//!
//! It is in the world's notes, in rows that are saved only when they change. A script has a row for each player, and
//! its other values and its timers are each spread over several by their keys.

use std::collections::BTreeMap;

use lambeer_sim::{ActorId, Data, Key, Setup, World};
use serde::{Deserialize, Serialize};

use crate::Scripts;
use crate::program::file_of;
use crate::script::Script;

/// How many rows a script's world values are spread over, and its timers.
const BUCKETS: u64 = 64;

/// A checkpoint writes a changed row whole, so this bounds what one change costs.
const MAX_ROW_BYTES: usize = 256 * 1024;
const MAX_VALUE_BYTES: usize = 64 * 1024;

/// What an entry takes besides its key and its value.
const ENTRY_BYTES: usize = 16;

/// A note's number is this mark, which keeps it from other modules' notes, then its shelf, then its script's number.
const MARK: u64 = 1 << 62;
const SCRIPT_BITS: u32 = 20;

/// Each script that has ever been disabled or stored something, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Registry(BTreeMap<String, Account>);

impl Data for Registry {
    const NAME: &'static str = "scripts.registry";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Account {
    number: u64,
    is_disabled: bool,
    bytes: usize,
    /// The highest version that any of its values was stored with.
    version: u32,
}

/// Values by key, each as the version that it was stored with and its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Row(BTreeMap<String, Stored>);

pub(crate) type Stored = (u32, String);

impl Data for Row {
    const NAME: &'static str = "scripts.row";
}

/// One of the parts of a script's store, each of which has its own keys.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    World,
    Player(ActorId),
    Timers,
}

impl Section {
    fn shelves(self) -> std::ops::Range<u64> {
        match self {
            Self::World => 0..BUCKETS,
            Self::Timers => BUCKETS..2 * BUCKETS,
            Self::Player(ActorId(id)) => 2 * BUCKETS + u64::from(id)..2 * BUCKETS + u64::from(id) + 1,
        }
    }

    fn shelf_of(self, key: &str) -> u64 {
        let shelves = self.shelves();
        shelves.start + u64::from(crc32fast::hash(key.as_bytes())) % (shelves.end - shelves.start)
    }
}

impl Account {
    fn note(&self, shelf: u64) -> u64 {
        MARK | shelf << SCRIPT_BITS | self.number
    }
}

fn bytes_of(key: &str, (_, json): &Stored) -> usize {
    ENTRY_BYTES + key.len() + json.len()
}

#[derive(Clone, Copy)]
pub(crate) struct Store {
    registry: Key<Registry>,
    rows: Key<Row>,
}

impl Store {
    pub(crate) fn declare(setup: &mut Setup<Scripts>) -> Self {
        Self { registry: setup.data(), rows: setup.data() }
    }

    fn account(&self, world: &World, script: &str) -> Option<Account> {
        world.data.get(self.registry).0.get(script).copied()
    }

    fn account_mut<'a>(&self, world: &'a mut World, script: &str) -> &'a mut Account {
        let Registry(accounts) = world.data.get_mut(self.registry);
        let number = accounts.len() as u64;
        accounts.entry(script.to_owned()).or_insert(Account { number, ..Account::default() })
    }

    pub(crate) fn is_disabled(&self, world: &World, script: &str) -> bool {
        self.account(world, script).is_some_and(|account| account.is_disabled)
    }

    pub(crate) fn set_disabled(&self, world: &mut World, script: &str, is_disabled: bool) {
        if self.is_disabled(world, script) != is_disabled {
            self.account_mut(world, script).is_disabled = is_disabled;
        }
    }

    pub(crate) fn bytes(&self, world: &World, script: &str) -> usize {
        self.account(world, script).map_or(0, |account| account.bytes)
    }

    /// Fails if a later version of a script has stored values, which this one would misread.
    pub(crate) fn check_version(&self, world: &World, script: &Script) -> Result<(), String> {
        let name = script.name();
        let known = script.version();
        match self.account(world, name).map(|account| account.version).filter(|stored| *stored > known) {
            Some(stored) => Err(format!(
                "{}: it knows its store up to version {known}, and that has version {stored}; put the later script \
                 back, or delete the values with `script forget {name}`",
                file_of(name)
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn get(&self, world: &World, script: &str, section: Section, key: &str) -> Option<Stored> {
        let note = self.account(world, script)?.note(section.shelf_of(key));
        world.notes.get(self.rows, note).0.get(key).cloned()
    }

    /// Returns all of a section, in the order of its keys.
    pub(crate) fn all<'a>(
        &self,
        world: &'a World,
        script: &str,
        section: Section,
    ) -> BTreeMap<&'a str, &'a Stored> {
        let account = self.account(world, script);
        let notes = section.shelves().filter_map(|shelf| Some(account?.note(shelf)));
        let rows = notes.flat_map(|note| world.notes.within(self.rows, note..=note));
        rows.flat_map(|(_, row)| &row.0).map(|(key, stored)| (key.as_str(), stored)).collect()
    }

    /// Stores a value or deletes it, and returns what was there. If there is no room, nothing changes.
    pub(crate) fn set(
        &self,
        world: &mut World,
        script: &Script,
        section: Section,
        key: &str,
        json: Option<String>,
    ) -> Result<Option<Stored>, String> {
        let version = if matches!(section, Section::Timers) { 0 } else { script.version() };
        let new = json.map(|json| (version, json));
        let old = self.get(world, script.name(), section, key);
        if new == old {
            return Ok(old);
        }
        let [old_bytes, new_bytes] = [&old, &new].map(|it| it.as_ref().map_or(0, |it| bytes_of(key, it)));
        let account = *self.account_mut(world, script.name());
        let note = account.note(section.shelf_of(key));
        if let Some(growth) = new_bytes.checked_sub(old_bytes).filter(|growth| *growth > 0) {
            let row = world.notes.get(self.rows, note);
            script.sandbox.burn(row.0.len() / 8)?;
            let row_bytes: usize = row.0.iter().map(|(key, stored)| bytes_of(key, stored)).sum();
            if new_bytes > MAX_VALUE_BYTES {
                return Err(format!(
                    "a value may take {} KB at most; split it over keys",
                    MAX_VALUE_BYTES / 1024
                ));
            } else if (account.bytes + growth) as f64 > *script.program.limits.store_mb * 1_048_576.0 {
                return Err("the script's store is full, by `limits.store_mb`".into());
            } else if row_bytes + growth > MAX_ROW_BYTES {
                return Err("this part of the script's store is full; keep fewer or smaller values".into());
            }
        }
        *self.account_mut(world, script.name()) = Account {
            bytes: (account.bytes + new_bytes).saturating_sub(old_bytes),
            version: account.version.max(version),
            ..account
        };
        let Row(row) = world.notes.edit(self.rows, note);
        match new {
            Some(new) => drop(row.insert(key.to_owned(), new)),
            None => drop(row.remove(key)),
        }
        if row.is_empty() {
            world.notes.remove(self.rows, note);
        }
        Ok(old)
    }

    /// Deletes what every script has kept for a player.
    pub(crate) fn forget_player(&self, world: &mut World, player: ActorId) {
        for script in world.data.get(self.registry).0.keys().cloned().collect::<Vec<_>>() {
            self.clear(world, &script, Section::Player(player));
        }
    }

    /// Deletes all of a script's values and timers.
    pub(crate) fn forget_script(&self, world: &mut World, script: &str) {
        if self.account(world, script).is_none() {
            return;
        }
        let players: Vec<_> = world.actors.all().map(|actor| Section::Player(actor.id())).collect();
        for section in [Section::World, Section::Timers].into_iter().chain(players) {
            self.clear(world, script, section);
        }
        self.account_mut(world, script).version = 0;
    }

    fn clear(&self, world: &mut World, script: &str, section: Section) {
        let bytes: usize =
            self.all(world, script, section).into_iter().map(|(key, it)| bytes_of(key, it)).sum();
        if bytes > 0 {
            let account = self.account_mut(world, script);
            account.bytes = account.bytes.saturating_sub(bytes);
            let account = *account;
            section.shelves().for_each(|shelf| world.notes.remove(self.rows, account.note(shelf)));
        }
    }
}

impl Script {
    /// Returns the version that it stores values with.
    pub(crate) fn version(&self) -> u32 {
        self.manifest.borrow().version.map_or(1, |(version, _)| version)
    }
}
