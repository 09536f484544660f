//! `lambeer-server backup`, `restore` and `wipe`, and the wipe between two runs. Each returns the backup that it made.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save;
use lambeer_sim::{Blueprint, Game};

use super::{Backups, Database, RESTORING_FILE, WORLD_FILE, backups, database};
use crate::data_dir::DataDir;
use crate::disk;
use crate::failure::Failure;

const BEFORE_WIPE: &str = "before-wipe";

/// Copies the world to the backups folder, whether or not a server is running on it.
pub(crate) fn backup(data: &DataDir) -> Result<PathBuf> {
    ensure!(data.file(WORLD_FILE).exists(), "there is no world at {}", data.file(WORLD_FILE).display());
    let to = Backups::manual_path(data);
    backups::write(data, &to)?;
    println!("Backed up to {}", to.display());
    Ok(to)
}

/// The backup must open whole under these settings before anything is touched.
pub(crate) fn restore(blueprint: Blueprint, data: &DataDir, file: &Path) -> Result<Option<PathBuf>, Failure> {
    let _lock = data.lock()?;
    // A server's own advice, to accept the new ground, would be about the world and not this backup.
    if database::read_header(file).is_ok_and(|header| save::is_on(&blueprint.map, &header) == Some(false)) {
        let problem = format!(
            "{} was not made on the map `{}` as it is now: restore it with world.map and world.seed as they were \
             then. After that, `lambeer-server map accept` can put it on today's ground",
            file.display(),
            blueprint.map.name
        );
        return Err(anyhow::Error::msg(problem).into());
    }
    super::read(blueprint, file)?;
    let world = data.file(WORLD_FILE);
    let incoming = data.file(RESTORING_FILE);
    database::copy(file, &incoming)
        .and_then(|()| Database::open(&incoming)?.close())
        .with_context(|| format!("cannot copy {}", file.display()))?;
    let kept = set_aside(data, "before-restore")?.inspect(|kept| say_where(kept));
    fs::rename(incoming, &world).with_context(|| format!("cannot write {}", world.display()))?;
    println!("Restored {}", file.display());
    Ok(kept)
}

/// Only the world goes: the certificate, the password, backups and every other file stay.
pub(crate) fn wipe(data: &DataDir) -> Result<Option<PathBuf>> {
    let world = data.file(WORLD_FILE);
    ensure!(database::exists(&world), "there is no world at {}", world.display());
    let _lock = data.lock()?;
    ensure!(world.exists() || !world.is_symlink(), "{} links to a file that is not there", world.display());
    let kept = set_aside(data, BEFORE_WIPE)?.inspect(|kept| say_where(kept));
    println!("Wiped. The next start makes a new world.");
    Ok(kept)
}

/// Puts a new world in the old one's place, for a server that has the lock and is between two runs. The old one stays
/// unless the new one is ready and the backup has worked.
pub(crate) fn replace_world(
    blueprint: Blueprint,
    own_seed: Option<u64>,
    data: &DataDir,
) -> Result<Option<PathBuf>> {
    let mut game = Game::new(blueprint)?;
    game.keep_seed(own_seed);
    let incoming = data.file(RESTORING_FILE);
    Database::create(&incoming, &game.checkpoint()).context("cannot make the new world")?;
    let kept = set_aside(data, BEFORE_WIPE).inspect_err(|_| drop(fs::remove_file(&incoming)))?;
    fs::rename(incoming, data.file(WORLD_FILE)).context("cannot put the new world in place")?;
    Ok(kept)
}

fn say_where(kept: &Path) {
    println!("The world as it was is kept in {}", kept.display());
}

/// Takes the world out of use and keeps it: as a backup, or as the files that it is if it is damaged.
fn set_aside(data: &DataDir, occasion: &str) -> Result<Option<PathBuf>> {
    let world = data.file(WORLD_FILE);
    let kept = backups::new_path(data, occasion);
    let is_sound = database::read(&world, drop).is_ok();
    if is_sound {
        backups::write(data, &kept)?;
    }
    // The log goes last: a crash midway must leave a world that is refused, and not one that is stale.
    for (file, kept_as) in
        database::files(&world).into_iter().zip(database::files(&kept)).filter(|(file, _)| file.exists())
    {
        let moved = match is_sound {
            true => fs::remove_file(&file),
            false => disk::create_folder(&data.file("backups")).and_then(|()| fs::rename(&file, kept_as)),
        };
        moved.with_context(|| format!("cannot move {}", file.display()))?;
    }
    Ok(kept.exists().then_some(kept))
}
