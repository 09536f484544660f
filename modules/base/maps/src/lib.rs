//! Maps as the server sees them: geometry, and the places on it that the game uses.
//!
//! Two are built in, and any other is a folder; `docs/hosts/maps.md` describes them all.
//!
//! This crate is internal to Lambeer: use what `lambeer-sim` re-exports.

mod error;
mod flat;
mod folder;
mod frame;
mod island;
mod land;

use std::collections::BTreeMap;
use std::path::Path;

pub use error::MapError;
pub use folder::export::ExportMap;
use lambeer_motion::{Geometry, Vec2, Vec3};
pub use land::{Land, SampleLand};

/// A map that has been read and checked: its geometry, and everything that stands on it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// What players and saves know it as.
    pub name: String,
    /// Its terrain and solids, which clients download and predict against.
    pub geometry: Geometry,
    /// What the solids are made of, in their order: each entry is a material and how many in a row have it.
    pub materials: Vec<(String, u32)>,
    /// The height at which clients draw a sea, if the map has one.
    pub sea_level_m: Option<f32>,
    /// Where players may appear. Never empty.
    pub spawns: Vec<Vec3>,
    /// Where modules may put things.
    pub sites: Vec<Site>,
    /// Regions that modules may treat specially.
    pub zones: Vec<Zone>,
    /// What the land is like, by name: `wetness`, `plants` and any others. No client is sent these.
    pub layers: BTreeMap<String, Land>,
    /// The name and text of a document whose `rules` table overrides the rules on this map.
    pub rules: Option<(String, String)>,
}

impl Map {
    /// The names that [`load`](Self::load) takes for built-in maps rather than folders.
    pub const BUILT_IN: [&str; 2] = [flat::NAME, island::NAME];

    /// Makes a built-in map, or reads a map folder. Only the island depends on `seed`.
    pub fn load(name_or_folder: &str, seed: u64) -> Result<Self, MapError> {
        match name_or_folder {
            flat::NAME => Ok(Self::flat()),
            island::NAME => Ok(island::generate(seed)),
            folder => folder::load(Path::new(folder)),
        }
    }

    /// Returns how many pixels a side its finest layer has, if it has any.
    pub fn pixels(&self) -> Option<u32> {
        self.layers.values().map(Land::pixels).max()
    }

    /// Returns the level, empty map.
    pub fn flat() -> Self {
        flat::generate()
    }
}

/// Notes the material of one more solid.
fn push_material(runs: &mut Vec<(String, u32)>, material: &str) {
    match runs.last_mut() {
        Some((last, count)) if last == material => *count += 1,
        _ => runs.push((material.to_owned(), 1)),
    }
}

/// A place for something, such as a bed or loot. It blocks nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// What belongs here. Modules look for the kinds they know.
    pub kind: String,
    /// Where its base is.
    pub position: Vec3,
    /// Which way it faces.
    pub yaw_degrees: f32,
    /// Which sort of its kind it is, or empty.
    pub tag: String,
}

impl Site {
    /// Makes a site that has no tag, and faces -Z.
    pub fn new(kind: impl Into<String>, position: Vec3) -> Self {
        Self { kind: kind.into(), position, yaw_degrees: 0.0, tag: String::new() }
    }
}

/// A round region, at every height.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// What it is, such as `snow`.
    pub kind: String,
    /// Its middle, as `(x, z)`.
    pub center: Vec2,
    /// How far it reaches.
    pub radius_m: f32,
}

impl Zone {
    /// Makes a zone of this kind around `center`.
    pub fn new(kind: impl Into<String>, center: Vec2, radius_m: f32) -> Self {
        Self { kind: kind.into(), center, radius_m }
    }

    /// Returns whether `point` is in the zone.
    pub fn contains(&self, point: Vec3) -> bool {
        self.center.distance_squared(Vec2::new(point.x, point.z)) <= self.radius_m * self.radius_m
    }
}
