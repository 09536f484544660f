//! A map kept as a folder: `map.toml`, the heights, and a picture for each layer.

mod entries;
pub(crate) mod export;
mod groups;
mod heights;
mod layer;
mod manifest;
mod parse;
mod pieces;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use self::heights::Heights;
use crate::{Map, MapError};

const MAX_MANIFEST_MIB: u64 = 32;
/// Room for the largest height map with four channels and no compression.
const MAX_IMAGE_MIB: u64 = 160;
/// More would not be read.
const MAX_PROBLEMS: usize = 50;

pub(crate) fn load(folder: &Path) -> Result<Map, MapError> {
    if !folder.is_dir() {
        return Err(MapError::Unknown(folder.into()));
    }
    let mut mistakes = Vec::new();
    match read_all(folder, &mut mistakes) {
        Some(map) if mistakes.is_empty() => Ok(map),
        _ if mistakes.len() == 1 => Err(mistakes.remove(0)),
        _ => Err(MapError::Several(mistakes)),
    }
}

/// Reads as much as it can, so as to find every mistake.
fn read_all(folder: &Path, mistakes: &mut Vec<MapError>) -> Option<Map> {
    let toml = folder.join("map.toml");
    let in_toml = |problems: Vec<String>| problems.into_iter().map(|problem| blame(&toml)(problem));
    let bytes = read(&toml, MAX_MANIFEST_MIB).map_err(|problem| vec![problem]);
    let parsed = bytes.and_then(|bytes| parse::manifest(&bytes));
    let parsed = parsed.map_err(|problems| mistakes.extend(in_toml(problems))).ok();
    let heights = read_heights(folder).map_err(|mistake| mistakes.push(mistake)).ok();
    let (manifest, outline) = parsed?;

    let mut layers = BTreeMap::new();
    let names = manifest.layers().map_err(|problem| mistakes.push(blame(&toml)(problem)));
    for name in names.unwrap_or_default() {
        // The module that wants a missing one says so.
        let file = folder.join(format!("{name}.png"));
        if file.symlink_metadata().is_ok() {
            match read(&file, MAX_IMAGE_MIB).and_then(|bytes| layer::decode(&bytes, name == "wetness")) {
                Ok(land) => drop(layers.insert(name, land)),
                Err(problem) => mistakes.push(blame(&file)(problem)),
            }
        }
    }
    let rules = manifest.rules.map(|_| (toml.display().to_string(), outline));
    let map = manifest.build(heights?).map_err(|problems| mistakes.extend(in_toml(problems))).ok()?;
    Some(Map { layers, rules, ..map })
}

fn read_heights(folder: &Path) -> Result<Heights, MapError> {
    let png = folder.join("height.png");
    let r16 = folder.join("height.r16");
    if r16.exists() && !png.exists() {
        return read(&r16, MAX_IMAGE_MIB).and_then(|bytes| heights::decode_r16(&bytes)).map_err(blame(&r16));
    }
    if !png.exists() {
        return Err(blame(&png)("it is missing, and so is height.r16".into()));
    }
    if r16.exists() {
        tracing::warn!("{} is ignored, since height.png is beside it", r16.display());
    }
    read(&png, MAX_IMAGE_MIB).and_then(|bytes| heights::decode_png(&bytes)).map_err(blame(&png))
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
