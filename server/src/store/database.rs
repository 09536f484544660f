//! The save file: SQLite, with one row for each record.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lambeer_sim::host::save::{Record, Table};
use rusqlite::{Connection, OpenFlags};

use crate::disk;

/// Spells `LAMB`, and marks an SQLite file as a Lambeer world.
const APPLICATION_ID: i32 = 0x4c41_4d42;

/// Each step takes a file from the format of its index to the next; a new file runs them all.
/// A step that has been released never changes.
const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE world  (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
    CREATE TABLE actors (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
    CREATE TABLE things (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
    CREATE TABLE items  (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
    CREATE TABLE ledger (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
",
    "
    CREATE TABLE notes  (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
",
    "
    CREATE TABLE structures (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER NOT NULL) STRICT;
",
];

/// Returns a save file, and the two that SQLite keeps beside it while it is open or after a crash.
pub(super) fn files(path: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-shm"].map(|suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    })
}

/// Returns whether there is any trace of a save file. A link to a disk that is not mounted is one.
pub(super) fn exists(path: &Path) -> bool {
    files(path).iter().any(|file| file.symlink_metadata().is_ok())
}

/// Fails unless this user may write to a save file. SQLite would quietly open it for reading alone.
/// Call it only while this process has no connection to the file: closing a file drops SQLite's locks on it.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    for file in files(path).iter().filter(|file| file.symlink_metadata().is_ok()) {
        File::options().read(true).write(true).open(file).map_err(|error| disk::cannot_write(file, error))?;
    }
    Ok(())
}

/// A save file that is open for writing.
pub(super) struct Database(Connection);

impl Database {
    /// Makes a file that holds `records`. It appears whole, so an empty one is always a damaged one.
    pub(super) fn create(path: &Path, records: &[Record]) -> Result<()> {
        disk::write_whole(path, |draft| {
            let mut database = Self::open(draft)?;
            database.0.pragma_update(None, "application_id", APPLICATION_ID)?;
            database.write(records)?;
            database.close()
        })
    }

    /// A file must have been opened once before it becomes the world: a crash during the switch to WAL
    /// leaves a rollback journal, and [`read`] cannot get past one.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8000000;",
        )?;
        migrate(&mut connection)?;
        Ok(Self(connection))
    }

    /// Leaves everything in the one file. Dropping does so too, but says nothing if it fails.
    pub(super) fn close(self) -> Result<()> {
        Ok(self.0.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// No row of the table has a higher id than this.
    pub(super) fn highest_id(&self, table: Table) -> u64 {
        let query = format!("SELECT coalesce(max(id), 0) FROM {}", table.name());
        self.0.query_row(&query, [], |row| row.get(0)).map_or(u64::MAX, i64::cast_unsigned)
    }

    /// Writes all of `records`, or none.
    pub(super) fn write<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) -> Result<()> {
        let transaction = self.0.transaction()?;
        for Record { table, id, json, .. } in records {
            let table = table.name();
            let id = id.cast_signed();
            match json {
                Some(json) => transaction
                    .prepare_cached(&format!("REPLACE INTO {table} VALUES (?, ?, ?)"))?
                    .execute((id, json, crc32fast::hash(json.as_bytes())))?,
                None => {
                    transaction.prepare_cached(&format!("DELETE FROM {table} WHERE id = ?"))?.execute([id])?
                }
            };
        }
        Ok(transaction.commit()?)
    }
}

fn format_of(connection: &Connection) -> rusqlite::Result<usize> {
    connection
        .pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        .map(|format| format as usize)
}

fn migrate(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction()?;
    for (step, next) in MIGRATIONS.iter().zip(1_u32..).skip(format_of(&transaction)?) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    Ok(transaction.commit()?)
}

fn open_to_read(path: &Path) -> Result<Connection> {
    // SQLite would take an empty file for a new database, and delete the log beside it.
    ensure!(path.metadata()?.len() > 0, "it is empty");
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let application: i32 =
        connection.pragma_query_value(None, "application_id", |row| row.get(0)).map_err(damaged)?;
    ensure!(application == APPLICATION_ID, "it is not a Lambeer world");
    Ok(connection)
}

/// Gives `take` the records as another thread reads them. If the file is at fault, what it made of them is dropped.
pub(super) fn stream<T>(path: &Path, take: impl FnOnce(&mut dyn Iterator<Item = Record>) -> T) -> Result<T> {
    const READ_AHEAD: usize = 1024;
    std::thread::scope(|scope| {
        let (sender, records) = std::sync::mpsc::sync_channel(READ_AHEAD);
        let reader = scope.spawn(move || read(path, |record| drop(sender.send(record))));
        let taken = take(&mut records.into_iter());
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| taken)
    })
}

/// Reads and checks every record, without writing to the file. An older format is migrated in a copy.
pub(super) fn read(path: &Path, each: impl FnMut(Record)) -> Result<()> {
    let connection = open_to_read(path)?;
    let format = format_of(&connection)?;
    let newest = MIGRATIONS.len();
    ensure!(format <= newest, "a newer server saved it, in format {format}; this one reads up to {newest}");
    if format < newest {
        let folder = tempfile::tempdir()?;
        let draft = folder.path().join("world.db");
        copy(path, &draft)?;
        return check_records(&Database::open(&draft)?.0, each).map_err(damaged);
    }
    check_records(&connection, each).map_err(damaged)
}

/// Reads only the world's own record, which is quick however large the world is.
pub(super) fn read_header(path: &Path) -> Result<Record> {
    let json = open_to_read(path)?.query_row("SELECT json FROM world", [], |row| row.get(0));
    Ok(Record::stored(Table::World, 0, json.map_err(damaged)?))
}

fn check_records(connection: &Connection, mut each: impl FnMut(Record)) -> Result<()> {
    // One transaction, so that the tables agree even if a server is writing.
    let connection = connection.unchecked_transaction()?;
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "{}", verdict.replace('\n', " "));
    for table in Table::ALL {
        let mut statement =
            connection.prepare(&format!("SELECT id, json, crc FROM {} ORDER BY id", table.name()))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (id, json, crc): (i64, String, u32) = row.try_into()?;
            if crc32fast::hash(json.as_bytes()) != crc {
                bail!("record {id} of `{}` fails its checksum", table.name());
            }
            each(Record::stored(*table, id.cast_unsigned(), json));
        }
    }
    Ok(())
}

/// Copies a world, as of its last checkpoint, into one self-contained file. A server may be running on it.
pub(super) fn copy(from: &Path, to: &Path) -> Result<()> {
    disk::write_whole(to, |draft| {
        open_to_read(from)?.execute("VACUUM INTO ?", [draft.to_str().context("its path is not Unicode")?])?;
        // Unchecked, copies of a world that was damaged while running would push out every good backup.
        let copy = open_to_read(draft)?;
        if format_of(&copy)? == MIGRATIONS.len() {
            check_records(&copy, drop).map_err(damaged)?;
        }
        Ok(())
    })
}

/// Returns whether an error comes from a full disk, a missing right or the like, and says nothing of what a file holds.
pub(super) fn is_the_systems_fault(error: &anyhow::Error) -> bool {
    use rusqlite::ErrorCode::*;
    error.chain().any(|cause| {
        match (cause.downcast_ref::<rusqlite::Error>(), cause.downcast_ref::<io::Error>()) {
            (Some(error), _) => matches!(
                error.sqlite_error_code(),
                Some(
                    DiskFull
                        | ReadOnly
                        | CannotOpen
                        | PermissionDenied
                        | SystemIoFailure
                        | DatabaseBusy
                        | OutOfMemory
                )
            ),
            (_, Some(error)) => error.kind() != io::ErrorKind::NotFound,
            _ => false,
        }
    })
}

/// Calls a file that could not be read damaged, unless the fault may lie elsewhere.
fn damaged(error: impl Into<anyhow::Error>) -> anyhow::Error {
    let error = error.into();
    if is_the_systems_fault(&error) { error } else { error.context("it is damaged") }
}
