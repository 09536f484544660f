//! What `map.toml` holds, and the checks on it. Each problem names its key, with entries counted from 0.

use std::collections::BTreeMap;

use lambeer_motion::{Geometry, GeometryError, HeightField, Solid};
use serde::Deserialize;

use super::entries::{HEIGHTS_M, Position, SiteEntry, SolidEntry, ZoneEntry, each, label, number};
use super::groups::{Group, PlacementEntry, Placements};
use super::heights::Heights;
use crate::Map;

const MAX_LAYERS: usize = 14;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    name: String,
    size_m: f32,
    min_height_m: f32,
    max_height_m: f32,
    sea_level_m: Option<f32>,
    #[serde(default)]
    spawns: Vec<Position>,
    #[serde(default)]
    solids: Vec<SolidEntry>,
    #[serde(default)]
    sites: Vec<SiteEntry>,
    #[serde(default)]
    zones: Vec<ZoneEntry>,
    #[serde(default)]
    groups: BTreeMap<String, Group>,
    #[serde(default)]
    placements: Vec<PlacementEntry>,
    #[serde(default)]
    layers: Vec<String>,
    /// The modules check these.
    pub(super) rules: Option<serde::de::IgnoredAny>,
}

/// Entries of the long lists, which are parsed apart from the rest.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entries {
    spawns: Vec<Position>,
    solids: Vec<SolidEntry>,
    sites: Vec<SiteEntry>,
    zones: Vec<ZoneEntry>,
    placements: Vec<PlacementEntry>,
}

impl Entries {
    pub(super) fn append(&mut self, more: Self) {
        self.spawns.extend(more.spawns);
        self.solids.extend(more.solids);
        self.sites.extend(more.sites);
        self.zones.extend(more.zones);
        self.placements.extend(more.placements);
    }
}

impl Manifest {
    pub(super) fn with(mut self, entries: Entries) -> Self {
        self.spawns.extend(entries.spawns);
        self.solids.extend(entries.solids);
        self.sites.extend(entries.sites);
        self.zones.extend(entries.zones);
        self.placements.extend(entries.placements);
        self
    }

    /// Returns the names of the layers to look for.
    pub(super) fn layers(&self) -> Result<Vec<String>, String> {
        let is_plain = |name: &String| {
            (1..=32).contains(&name.len())
                && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        if self.layers.len() > MAX_LAYERS || !self.layers.iter().all(is_plain) {
            return Err(format!(
                "layers: give up to {MAX_LAYERS} names of lower-case letters, digits and _, without .png"
            ));
        }
        Ok(["wetness", "plants"].map(String::from).into_iter().chain(self.layers.clone()).collect())
    }

    pub(super) fn build(self, heights: Heights) -> Result<Map, Vec<String>> {
        let mut problems = Vec::from_iter(label("name", self.name.clone()).err());
        if self.spawns.is_empty() {
            problems.push("spawns: a map needs at least one".into());
        }
        let sea_level_m = self.sea_level_m.map(|level| number("sea_level_m", level, HEIGHTS_M)).transpose();
        let sea_level_m = sea_level_m.unwrap_or_else(|problem| {
            problems.push(problem);
            None
        });
        // Everything else lies on the terrain, or on the solids.
        let land = self.terrain(heights).map_err(|problem| [&problems[..], &[problem]].concat())?;
        let earlier_problems = problems.len();
        let written = [self.solids.len(), self.sites.len()];
        let placed = Placements::new(&self.groups, &self.placements, written, &land, &mut problems);
        let mut materials = Vec::new();
        let all_solids = self.solids.iter().chain(placed.solid_entries());
        all_solids.for_each(|solid| crate::push_material(&mut materials, &solid.material));
        let mut solids = each("solids", &self.solids, &mut problems, |solid| solid.build(&land));
        solids.extend(placed.solids(&land, &mut problems));
        let name_solid = |index: usize| match index.checked_sub(self.solids.len()) {
            Some(index) => placed.name_solid(index),
            None => format!("solids[{index}]"),
        };
        let geometry = match assemble(land.terrain().clone(), solids, name_solid) {
            Ok(geometry) => geometry,
            // Once some are left out, an error would give the wrong index, so it waits until those are mended.
            Err(_) if problems.len() > earlier_problems => land,
            Err(problem) => return Err([&problems[..], &[problem]].concat()),
        };
        let spawns = each("spawns", &self.spawns, &mut problems, |spawn| spawn.for_standing(&geometry));
        let mut sites = each("sites", &self.sites, &mut problems, |site| site.build(&geometry));
        sites.extend(placed.sites(&geometry, &mut problems));
        let map = Map {
            name: self.name,
            materials,
            sea_level_m: sea_level_m.or_else(|| dips_below_zero(geometry.terrain()).then_some(0.0)),
            spawns,
            sites,
            zones: each("zones", &self.zones, &mut problems, |zone| zone.build(&geometry)),
            geometry,
            layers: Default::default(),
            rules: None,
        };
        if problems.is_empty() { Ok(map) } else { Err(problems) }
    }

    fn terrain(&self, Heights { side, samples }: Heights) -> Result<Geometry, String> {
        let size_m = number("size_m", self.size_m, HeightField::MIN_SIZE_M..=HeightField::MAX_SIZE_M)?;
        let lowest_m = number("min_height_m", self.min_height_m, HEIGHTS_M)?;
        let highest_m = number("max_height_m", self.max_height_m, lowest_m..=Geometry::MAX_HEIGHT_M)?;
        let step_m = step_between(lowest_m, highest_m);
        Geometry::new(HeightField { size_m, side, lowest_m, step_m, samples }, Vec::new())
            .map_err(|error| error.to_string())
    }
}

/// Returns the height that each unit of a sample adds, given those of black and white.
pub(super) fn step_between(lowest_m: f32, highest_m: f32) -> f32 {
    (highest_m - lowest_m) / f32::from(u16::MAX)
}

/// A map that names no sea level has its sea at zero, if any of its ground is lower than that.
fn dips_below_zero(terrain: &HeightField) -> bool {
    terrain.samples.iter().any(|sample| terrain.lowest_m + f32::from(*sample) * terrain.step_m < 0.0)
}

fn assemble(
    terrain: HeightField,
    solids: Vec<Solid>,
    name_solid: impl Fn(usize) -> String,
) -> Result<Geometry, String> {
    Geometry::new(terrain, solids).map_err(|error| match error {
        GeometryError::Solid { index, problem } => format!("{}: {problem}", name_solid(index)),
        other => other.to_string(),
    })
}
