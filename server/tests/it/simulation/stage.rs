//! Where a seed is played. Most use a flat map, which is quick, and the rest a different part of the island each.

use std::sync::LazyLock;

use lambeer_sim::{Blueprint, Land, Map, Plugin, Site, Vec3};

use super::motoring;

/// One seed in so many is on the island.
const ISLAND_EVERY: u64 = 10;

static ISLAND: LazyLock<Map> = LazyLock::new(|| Map::load("island", 1).unwrap());

#[derive(Clone)]
pub(super) struct Stage {
    pub(super) blueprint: Blueprint,
    /// What the players, and all that admins make, are brought together around.
    pub(super) center: Vec3,
    pub(super) is_island: bool,
}

impl Stage {
    pub(super) fn of(seed: u64) -> Self {
        let is_island = seed % ISLAND_EVERY == ISLAND_EVERY - 1;
        let map = if is_island { ISLAND.clone() } else { flat() };
        // Loot lies in the houses, at the camps and in the fields.
        let spots: Vec<_> = map.sites.iter().filter(|site| site.kind == "loot").collect();
        let spot = spots.iter().cycle().nth((seed / ISLAND_EVERY * 37) as usize % spots.len().max(1));
        let center = spot.map_or(Vec3::ZERO, |site| site.position);
        let mut modules = lambeer_server::built_in_modules();
        modules.push(Plugin::of::<motoring::Witness>());
        Self { blueprint: Blueprint::new(map, modules), center, is_island }
    }

    /// Returns the place on the ground that is so far from the centre, as a command takes it.
    pub(super) fn place(&self, east_m: i32, south_m: i32) -> String {
        let [x, z] = [self.center.x + east_m as f32, self.center.z + south_m as f32];
        let floor_y = self.blueprint.map.geometry.floor_at(Vec3::new(x, self.center.y, z));
        format!("{x} {floor_y} {z}")
    }
}

fn flat() -> Map {
    let mut map = Map::flat();
    let land = Land::from_fn(1024, |_, _| 0.9);
    map.layers.extend(["wetness", "plants", "fish"].map(|name| (name.into(), land.clone())));
    map.sites.push(Site::new("bird", Vec3::ZERO));
    map
}
