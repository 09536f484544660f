//! The file's tables. Times are milliseconds since 1970, and `player`, `other` and `person` are ids in `people`.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

/// Spells `LAMH`, and marks an SQLite file as a Lambeer history.
const APPLICATION_ID: i32 = 0x4c41_4d48;

/// Each step takes a file from the format of its index to the next; a new file runs them all.
/// A step that has been released never changes.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE state (world INTEGER, last_entry INTEGER NOT NULL, alive_at INTEGER NOT NULL) STRICT;
    INSERT INTO state VALUES (NULL, 0, 0);

    CREATE TABLE worlds (id INTEGER PRIMARY KEY, mark INTEGER NOT NULL UNIQUE) STRICT;

    CREATE TABLE people (id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, actor INTEGER, name TEXT NOT NULL,
        first_seen INTEGER, last_seen INTEGER, online_since INTEGER,
        sessions INTEGER NOT NULL DEFAULT 0, play_ms INTEGER NOT NULL DEFAULT 0) STRICT;

    CREATE TABLE names (person INTEGER NOT NULL, name TEXT NOT NULL, last_seen INTEGER NOT NULL,
        PRIMARY KEY (person, name)) STRICT, WITHOUT ROWID;

    CREATE TABLE addresses (person INTEGER NOT NULL, address TEXT NOT NULL, network TEXT NOT NULL,
        first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL, joins INTEGER NOT NULL,
        PRIMARY KEY (person, address)) STRICT, WITHOUT ROWID;
    CREATE INDEX by_network ON addresses (network);

    CREATE TABLE entries (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, kind TEXT NOT NULL, rank INTEGER NOT NULL,
        player INTEGER, other INTEGER, x REAL, y REAL, z REAL, item_kind TEXT, item INTEGER, other_item INTEGER,
        world INTEGER NOT NULL, world_us INTEGER NOT NULL, frame INTEGER NOT NULL, ledger INTEGER NOT NULL,
        text TEXT NOT NULL, details TEXT NOT NULL) STRICT;
    CREATE INDEX by_at ON entries (at);
    CREATE INDEX by_kind ON entries (kind);
    CREATE INDEX by_player ON entries (player) WHERE player IS NOT NULL;
    CREATE INDEX by_other ON entries (other) WHERE other IS NOT NULL;
    CREATE INDEX by_item ON entries (item) WHERE item IS NOT NULL;
    CREATE INDEX by_other_item ON entries (other_item) WHERE other_item IS NOT NULL;
    CREATE INDEX floods ON entries (id) WHERE rank = 0;
    CREATE INDEX lasting ON entries (player) WHERE rank = 2;
"];

/// Says which entries go first when the history is full. It is stored as its number, which queries
/// must spell out for SQLite to use the indexes `floods` and `lasting`.
#[derive(Clone, Copy)]
pub(crate) enum Rank {
    /// Its player was making more entries than play does.
    Flood = 0,
    Ordinary = 1,
    /// It is kept whatever its age.
    Lasting = 2,
}

/// Opens a file, and brings it up to date. One that is not a history is left as it is.
pub(crate) fn open(path: Option<&Path>) -> Result<Connection> {
    let mut connection = match path {
        Some(path) => Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?,
        None => Connection::open_in_memory()?,
    };
    let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty = number("schema_version")? == 0;
    ensure!(is_empty || number("application_id")? == APPLICATION_ID, "it is not a Lambeer history");
    let format = number("user_version")? as usize;
    ensure!(format <= MIGRATIONS.len(), "a newer server wrote it, in format {format}");
    // A power cut may lose the last moments, but cannot damage the file. What is deleted is overwritten, because some
    // of it is addresses.
    connection.execute_batch(
        "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
         PRAGMA journal_size_limit = 8000000; PRAGMA secure_delete = ON;",
    )?;
    // Otherwise SQLite plans a query afresh for each set of values, and every search names its index anyway.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.set_prepared_statement_cache_capacity(48);
    let transaction = connection.transaction()?;
    for (step, next) in MIGRATIONS.iter().zip(1_u32..).skip(format) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    transaction.commit()?;
    Ok(connection)
}
