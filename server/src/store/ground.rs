//! `lambeer-server map accept`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use lambeer_settings::Settings;
use lambeer_sim::host::ground::{self, Accepted};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::{self, Stored};
use lambeer_sim::{Blueprint, Game};
use tracing::subscriber::{NoSubscriber, with_default};

use super::{Database, WORLD_FILE, backups, database};
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::maps;

/// Puts the saved world on the blueprint's ground, in one transaction. Returns the backup that it made first.
pub(crate) fn accept(
    blueprint: Blueprint,
    settings: &Settings,
    data: &DataDir,
    is_dry_run: bool,
) -> Result<Option<PathBuf>, Failure> {
    let world = data.file(WORLD_FILE);
    if !database::exists(&world) {
        return Err(anyhow!("there is no world at {}; a new one needs no accepting", world.display()).into());
    }
    let _lock = if is_dry_run { None } else { Some(data.lock()?) };
    let header = database::read_header(&world).with_context(|| format!("cannot open {}", world.display()))?;
    if save::is_on(&blueprint.map, &header) == Some(true) {
        println!(
            "The world is on the ground of `{}` already, so there is nothing to do.",
            blueprint.map.name
        );
        if let Some(seed) = save::own_seed(&header) {
            println!("A wipe gave it the seed {seed}, so world.seed is not used.");
        }
        return Ok(None);
    }
    let name = blueprint.map.name.clone();
    let new_ground = match settings.world.map.as_str() {
        "island" => format!("`island`, with the seed {}", settings.world.seed),
        map => format!("`{map}`"),
    };
    let say = |text: &str| _ = writeln!(std::io::stdout(), "{text}");
    let old = save::map_name(&header).unwrap_or_default();
    say(&format!("The world was made on `{old}`. Its new ground is that of {new_ground}."));
    let accepted = work_out(blueprint, &world)?;
    if is_dry_run {
        say(&maps::report(&accepted, false));
        say("That was a dry run, and nothing has changed.");
        return Ok(None);
    }

    database::check_writable(&world)?;
    let kept = backups::new_path(data, "before-accept");
    backups::write(data, &kept)?;
    let cannot_write = || format!("cannot write {}, which is still on its old ground", world.display());
    let mut database = Database::open(&world).with_context(cannot_write)?;
    database.write(&accepted.changes).with_context(cannot_write)?;
    say(&maps::report(&accepted, true));
    say(&format!("The world as it was is kept in {}", kept.display()));
    say(&format!("The world is now on the ground of `{name}`."));
    Ok(Some(kept))
}

/// Works out the changes, and proves that a server would open the world that they make.
fn work_out(blueprint: Blueprint, world: &Path) -> Result<Accepted, Failure> {
    let mut stored = Stored::default();
    let accepted = super::read_with(world, |records| {
        ground::accept(&blueprint, records.inspect(|record| stored.apply([record.clone()])))
    })?;
    stored.apply(accepted.changes.iter().cloned());
    // The modules have given their warnings once already.
    let trial = with_default(NoSubscriber::new(), || Game::open(blueprint, stored.into_records()));
    trial.context("the world would not open on the new ground, so it was left as it is")?;
    Ok(accepted)
}
