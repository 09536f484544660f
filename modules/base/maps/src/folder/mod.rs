//! A map kept as a folder: `map.toml`, `height.png`, and a picture for each layer.

mod heights;
mod layer;
mod manifest;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use self::manifest::Manifest;
use crate::{Map, MapError};

const MAX_MANIFEST_MIB: u64 = 32;
/// Room for the largest height map with four channels and no compression.
const MAX_IMAGE_MIB: u64 = 160;

pub(crate) fn load(folder: &Path) -> Result<Map, MapError> {
    if !folder.is_dir() {
        return Err(MapError::Unknown(folder.into()));
    }
    let (toml, png) = (folder.join("map.toml"), folder.join("height.png"));
    let bytes = read(&toml, MAX_MANIFEST_MIB).map_err(blame(&toml))?;
    let manifest = Manifest::parse(&bytes).map_err(blame(&toml))?;
    let text = || String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
    let rules = manifest.rules.map(|_| (toml.display().to_string(), text()));
    let heights = read(&png, MAX_IMAGE_MIB).and_then(|bytes| heights::decode(&bytes)).map_err(blame(&png))?;
    let mut layers = BTreeMap::new();
    for name in manifest.layers().map_err(blame(&toml))? {
        // The module that wants a missing one says so.
        let file = folder.join(format!("{name}.png"));
        if file.symlink_metadata().is_ok() {
            let land = read(&file, MAX_IMAGE_MIB).and_then(|bytes| layer::decode(&bytes, name == "wetness"));
            layers.insert(name, land.map_err(blame(&file))?);
        }
    }
    Ok(Map { layers, rules, ..manifest.build(heights).map_err(blame(&toml))? })
}

fn blame(file: &Path) -> impl FnOnce(String) -> MapError {
    |problem| MapError::File { file: file.into(), problem }
}

fn read(file: &Path, max_mib: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    // Opening a pipe would wait for ever.
    let metadata = fs::metadata(file).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a regular file".into());
    }
    if metadata.len() > max_mib << 20 {
        return Err(format!("is larger than {max_mib} MiB"));
    }
    let mut bytes = Vec::new();
    File::open(file).and_then(|file| file.take(max_mib << 20).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}
