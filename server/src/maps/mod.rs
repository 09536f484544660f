//! `lambeer-server map`: making a map folder, and putting a saved world on changed ground.

mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use lambeer_sim::Map;
use lambeer_sim::host::prelude::*;

pub(crate) use self::report::report;
use crate::data_dir::DataDir;
use crate::new_files::NewFiles;
use crate::store;

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Writes a small sample map to change; it overwrites nothing
    New {
        /// A folder that is empty, or is not there yet
        dir: PathBuf,
    },
    /// Writes the map that world.map names, such as the island, as a folder to edit; it overwrites nothing
    Export {
        /// A folder that is empty, or is not there yet
        dir: PathBuf,
    },
    /// Backs the world up and puts it on the ground that world.map has now, moving what would be buried or would float
    Accept {
        /// Only lists what would move; the server may be running
        #[arg(long)]
        dry_run: bool,
    },
}

pub(crate) fn write_sample(folder: &Path) -> Result<()> {
    write(folder, lambeer_configs::maps::SAMPLE.iter().copied())?.keep();
    println!("Wrote the sample map to {}. Play it with {}", folder.display(), flag_for(folder));
    Ok(())
}

/// The folder is kept only if it loads back to the same ground.
pub(crate) fn export(map: &Map, data: &DataDir, folder: &Path) -> Result<()> {
    let secret = store::secret(data)?;
    let files = map.export(secret.unwrap_or_else(rand::random));
    let written = write(folder, files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())))?;
    let loaded = Map::load(&as_setting(folder), 0).context("this map cannot be written as a folder")?;
    ensure!(loaded.geometry.encode() == map.geometry.encode(), "this map's ground cannot be written exactly");
    written.keep();
    println!("Wrote the map `{}` to {}. Play it with {}", map.name, folder.display(), flag_for(folder));
    if loaded.layers != map.layers {
        let source = match secret {
            Some(_) => format!("are those of the world in {}", data.file(store::WORLD_FILE).display()),
            None => "are newly drawn, since the data directory has no world".to_owned(),
        };
        println!("Its layers {source}. They show where to search, so keep them from players.");
    }
    if store::is_elsewhere(data, map) {
        eprintln!(
            "warning: the world in {} is on other ground, and will not open on this folder; \
             to export its map, give the flags that you run the server with",
            data.file(store::WORLD_FILE).display()
        );
    }
    Ok(())
}

/// Another map's pictures would be taken for this one's, so the folder must be empty.
fn write<'a>(folder: &Path, files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<NewFiles> {
    let is_in_use = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!is_in_use, "{} is not empty, so nothing was written; name a new folder", folder.display());
    let mut written = NewFiles::default();
    for (name, bytes) in files {
        written.write(&folder.join(name), bytes)?;
    }
    Ok(written)
}

/// Returns the value of `world.map` that names a folder, even one that is called as a built-in map is.
fn as_setting(folder: &Path) -> String {
    let path = folder.display().to_string();
    if Map::BUILT_IN.contains(&path.as_str()) { format!("./{path}") } else { path }
}

fn flag_for(folder: &Path) -> String {
    format!("--set \"world.map={}\"", as_setting(folder))
}
