//! Keeping the world on disk. Internal to Lambeer.

mod backups;
mod database;
pub(crate) mod ground;
mod off_site;
mod program;
mod saver;
pub(crate) mod tasks;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, anyhow};
pub(crate) use backups::{Backups, Outcomes};
use database::Database;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::{self, Record};
use lambeer_sim::{Blueprint, Game, Map, SetupError};
pub(crate) use off_site::{OffSite, Uploads};
pub(crate) use program::Program;
pub(crate) use saver::Ticket;
pub use saver::{CheckpointWriter, Saver};

use crate::data_dir::DataDir;
use crate::disk;
use crate::failure::Failure;

pub(crate) const WORLD_FILE: &str = "world.db";

/// A backup, or a new world, that is about to become the world.
const RESTORING_FILE: &str = "restoring.db";

/// Opens the saved world, or makes a new one if there has never been one. A file that cannot be
/// opened whole is refused, and nothing is written to it.
pub(crate) fn open(blueprint: Blueprint, data: &DataDir) -> Result<(Game, Saver), Failure> {
    let (game, database) = load(blueprint, data)?;
    Ok((game, Saver::start(database)?))
}

/// Opens the world as a server does, but starts no thread, so that a simulation can tell the time itself and decide
/// when the [`CheckpointWriter`] writes.
pub fn open_by_hand(
    blueprint: Blueprint,
    folder: &Path,
    now: Instant,
) -> anyhow::Result<(Game, Saver, CheckpointWriter)> {
    let (game, database) = load(blueprint, &DataDir::new(folder.to_owned()))
        .map_err(|(Failure::Settings(error) | Failure::Other(error))| error)?;
    let (saver, writer) = Saver::new(database, now);
    Ok((game, saver, writer))
}

/// Writes `records` as the world of a folder that has none.
pub fn create(folder: &Path, records: &[Record]) -> anyhow::Result<()> {
    check_vacant(&DataDir::new(folder.to_owned()))?;
    let path = folder.join(WORLD_FILE);
    Database::create(&path, records).with_context(|| format!("cannot create {}", path.display()))
}

/// Fails if a folder has a world.
pub(crate) fn check_vacant(data: &DataDir) -> anyhow::Result<()> {
    let path = data.file(WORLD_FILE);
    let advice = "name another folder, or `wipe` that one first";
    anyhow::ensure!(!database::exists(&path), "{} exists already; {advice}", path.display());
    Ok(())
}

/// Returns the secret from which the saved world generates its layers, if there is a world that has one.
pub(crate) fn secret(data: &DataDir) -> anyhow::Result<Option<u64>> {
    let path = data.file(WORLD_FILE);
    let header = database::exists(&path).then(|| database::read_header(&path)).transpose();
    Ok(header.with_context(|| format!("cannot open {}", path.display()))?.as_ref().and_then(save::secret))
}

/// Returns whether there is a saved world that can be read, and it is on other ground than this map's.
pub(crate) fn is_elsewhere(data: &DataDir, map: &Map) -> bool {
    let path = data.file(WORLD_FILE);
    let header = database::exists(&path).then(|| database::read_header(&path).ok()).flatten();
    header.is_some_and(|header| save::is_on(map, &header) == Some(false))
}

/// Fails if there is a saved world, and it was not made on `game`'s map.
pub(crate) fn check_ground(game: &Game, data: &DataDir) -> anyhow::Result<()> {
    let path = data.file(WORLD_FILE);
    if !database::exists(&path) {
        return Ok(());
    }
    let checked = database::read_header(&path).and_then(|header| Ok(game.check_ground(&header)?));
    checked.map_err(|cause| match database::is_the_systems_fault(&cause) {
        true => anyhow!("cannot read {}: {}", path.display(), with_advice(cause)),
        false => cause.context(format!("{} would be refused", path.display())),
    })
}

/// Returns the seed that a wipe gave the world in this file, which counts in place of `world.seed`. A file that cannot
/// be read has none, and is refused with its cause when it is opened.
pub(crate) fn own_seed(world: &Path) -> Option<u64> {
    save::own_seed(&database::read_header(world).ok()?)
}

/// Opens the saved world to look at, and writes nothing.
pub(crate) fn peek(blueprint: Blueprint, data: &DataDir) -> Result<Game, Failure> {
    read(blueprint, &data.file(WORLD_FILE))
}

fn load(blueprint: Blueprint, data: &DataDir) -> Result<(Game, Database), Failure> {
    let path = data.file(WORLD_FILE);
    for folder in [".", "backups"] {
        disk::sweep_drafts(&data.file(folder));
    }
    let game = if database::exists(&path) {
        database::check_writable(&path)?;
        read(blueprint, &path).map_err(|failure| failure.explained(with_advice))?
    } else if data.file(RESTORING_FILE).exists() {
        let file = data.file(RESTORING_FILE);
        let advice = format!("run it again, or delete {} to start a new world", file.display());
        return Err(anyhow!("`lambeer-server restore` or a wipe was interrupted; {advice}").into());
    } else {
        let mut game = Game::new(blueprint).map_err(Failure::settings)?;
        Database::create(&path, &game.checkpoint())
            .with_context(|| format!("cannot create {}", path.display()))?;
        game
    };
    let database =
        Database::open(&path).with_context(|| format!("cannot open {} for writing", path.display()))?;
    Ok((game, database))
}

fn read(blueprint: Blueprint, path: &Path) -> Result<Game, Failure> {
    read_with(path, |records| Game::open_from(blueprint, records))
}

/// Gives `open` a file's records, and tells a mistake in the settings from a fault of the file.
fn read_with<T>(
    path: &Path,
    open: impl FnOnce(&mut dyn Iterator<Item = Record>) -> Result<T, SetupError>,
) -> Result<T, Failure> {
    let cannot_open = || format!("cannot open {}", path.display());
    database::stream(path, open).with_context(cannot_open)?.map_err(|error| match error {
        SetupError::Save(_) => Failure::Other(anyhow::Error::from(error).context(cannot_open())),
        other => Failure::settings(other),
    })
}

fn with_advice(cause: anyhow::Error) -> String {
    let advice = if database::is_the_systems_fault(&cause) {
        "the world was left as it is, and may be sound. See that its disk and the temporary folder have room, \
         and that this user may write to them"
    } else {
        "it was left as it is. `lambeer-server restore FILE` puts a backup in its place, and \
         `lambeer-server wipe` starts again"
    };
    format!("{cause:#}; {advice}")
}
