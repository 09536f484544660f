//! Keeping the world on disk.

mod backups;
mod database;
mod saver;
pub(crate) mod tasks;

use anyhow::{Context, anyhow};
pub(crate) use backups::Backups;
use database::Database;
use lambeer_sim::{Blueprint, Game, SetupError};
pub(crate) use saver::{Saver, Ticket};

use crate::data_dir::DataDir;
use crate::failure::Failure;

const WORLD_FILE: &str = "world.db";

/// A backup that is about to become the world.
const RESTORING_FILE: &str = "restoring.db";

/// Opens the saved world, or makes a new one if there has never been one. A file that cannot be
/// opened whole is refused, and nothing is written to it.
pub(crate) fn open(blueprint: Blueprint, data: &DataDir) -> Result<(Game, Saver), Failure> {
    let path = data.file(WORLD_FILE);
    for folder in [".", "backups"] {
        database::sweep_drafts(&data.file(folder));
    }
    let game = if database::exists(&path) {
        let advice = "it was left as it is. `lambeer-server restore FILE` puts a backup in its place, and \
                      `lambeer-server wipe` starts again";
        read(blueprint, &path).map_err(|failure| failure.explained(|cause| format!("{cause:#}; {advice}")))?
    } else if data.file(RESTORING_FILE).exists() {
        let file = data.file(RESTORING_FILE);
        let advice = format!("run it again, or delete {} to start a new world", file.display());
        return Err(anyhow!("`lambeer-server restore` was interrupted; {advice}").into());
    } else {
        let mut game = Game::new(blueprint).map_err(Failure::settings)?;
        Database::create(&path, &game.checkpoint())
            .with_context(|| format!("cannot create {}", path.display()))?;
        game
    };
    let database =
        Database::open(&path).with_context(|| format!("cannot open {} for writing", path.display()))?;
    Ok((game, Saver::start(database)?))
}

fn read(blueprint: Blueprint, path: &std::path::Path) -> Result<Game, Failure> {
    let cannot_open = || format!("cannot open {}", path.display());
    let records = database::read(path).with_context(cannot_open)?;
    Game::open(blueprint, records).map_err(|error| match error {
        SetupError::Save(_) => Failure::Other(anyhow::Error::from(error).context(cannot_open())),
        other => Failure::settings(other),
    })
}
