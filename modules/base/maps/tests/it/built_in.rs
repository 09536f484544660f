use lambeer_maps::Map;
use lambeer_motion::{Geometry, Stance, Vec3};

const SEEDS: [u64; 6] = [0, 1, 2, 42, 1234, u64::MAX];

fn island(seed: u64) -> Map {
    Map::load("island", seed).unwrap()
}

fn count(map: &Map, kind: &str, tag: Option<&str>) -> usize {
    map.sites.iter().filter(|site| site.kind == kind && tag.is_none_or(|tag| site.tag == tag)).count()
}

#[test]
fn flat_is_level_and_empty_with_spawns_in_the_middle() {
    let map = Map::load("flat", 7).unwrap();
    assert_eq!(map, Map::flat());
    assert_eq!((map.geometry.size_m(), map.geometry.height_at(321.0, -499.0)), (1000.0, 0.0));
    assert!(map.geometry.solids().is_empty() && map.sites.is_empty() && map.zones.is_empty());
    assert_eq!(map.spawns.len(), 64);
    assert!(map.spawns.iter().all(|spawn| spawn.y == 0.0 && spawn.length() <= 10.0));
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    assert!(Map::load("iland", 0).unwrap_err().to_string().contains("flat, island"));
}

#[test]
fn the_seed_decides_the_island() {
    assert!(island(1) == island(1));
    assert!(island(1).geometry != island(2).geometry);
}

#[test]
fn the_island_is_a_small_exact_download() {
    let geometry = island(1).geometry;
    let bytes = geometry.encode();
    assert!(bytes.len() < 250_000, "{} bytes", bytes.len());
    assert_eq!(Geometry::decode(&bytes).unwrap(), geometry);
}

#[test]
fn every_island_has_everything() {
    for seed in SEEDS {
        let map = island(seed);
        assert_eq!((count(&map, "water", None), count(&map, "barber", None)), (5, 5));
        assert!((180..=220).contains(&count(&map, "loot", None)) && count(&map, "bed", None) > 22);
        assert!(["stove", "campfire", "crate"].iter().all(|kind| count(&map, kind, None) >= 5));
        assert!(["chair", "microwave", "bottle"].iter().all(|tag| count(&map, "prop", Some(tag)) >= 5));
        assert!(
            ["house", "medical", "military", "field"].iter().all(|tag| count(&map, "loot", Some(tag)) >= 10)
        );
        assert!(map.zones.iter().map(|zone| &zone.kind).eq(["snow", "desert"]));
        assert!(map.spawns.len() >= 150);

        let land = &map.geometry;
        let mut places = (-100..100).flat_map(|x| (-100..100).map(move |z| (x as f32 * 4.0, z as f32 * 4.0)));
        assert!(places.any(|(x, z)| land.slope_degrees_at(x, z) > 55.0), "seed {seed} has no cliff");
        assert!((-1.0..0.0).contains(&land.height_at(495.0, 0.0)));
    }
}

#[test]
fn spawns_and_sites_are_on_free_dry_floor() {
    for seed in SEEDS {
        let Map { geometry, spawns, sites, zones, .. } = island(seed);
        for point in spawns.iter().copied().chain(sites.iter().map(|site| site.position)) {
            assert!(geometry.fits(point, Stance::Standing), "seed {seed}: {point}");
            assert!(
                point.y > 0.0 && (geometry.floor_at(point) - point.y).abs() < 0.001,
                "seed {seed}: {point}"
            );
        }
        for &spawn in &spawns {
            assert!(!geometry.roofed(spawn) && geometry.slope_degrees_at(spawn.x, spawn.z) < 20.0);
            assert!(!zones.iter().any(|zone| zone.contains(spawn)));
        }
        for bed in sites.iter().filter(|site| site.kind == "bed") {
            assert!(geometry.roofed(bed.position) && !zones.iter().any(|zone| zone.contains(bed.position)));
        }
    }
}

#[test]
fn spawns_and_sites_can_be_walked_to_from_the_middle() {
    // Neighbours half a metre apart cannot both be clear of a wall that lies between them.
    const SIDE: usize = 1601;
    let line = |coordinate_m: f32| ((coordinate_m + 400.0) * 2.0).round() as usize;
    let Map { geometry, spawns, sites, .. } = island(42);
    let walkable = |column: usize, row: usize| {
        let [x, z] = [column, row].map(|line| line as f32 / 2.0 - 400.0);
        geometry.slope_degrees_at(x, z) < 45.0
            && geometry.fits(Vec3::new(x, geometry.height_at(x, z), z), Stance::Standing)
    };

    let mut reached = vec![[false; SIDE]; SIDE];
    let mut frontier = vec![(line(0.0), line(0.0))];
    while let Some((x, z)) = frontier.pop() {
        for (x, z) in [(x + 1, z), (x.wrapping_sub(1), z), (x, z + 1), (x, z.wrapping_sub(1))] {
            if x < SIDE && z < SIDE && !reached[x][z] && walkable(x, z) {
                reached[x][z] = true;
                frontier.push((x, z));
            }
        }
    }
    for point in spawns.into_iter().chain(sites.iter().map(|site| site.position)) {
        assert!(reached[line(point.x)][line(point.z)], "{point}");
    }
}
