//! A map that is written as a folder loads back as it was.

use lambeer_maps::{ExportMap, Map, SampleLand};
use lambeer_motion::Vec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{MANIFEST, grey, load, load_files};

fn exported(map: &Map, secret: u64) -> Map {
    let files = map.export(secret);
    load_files(&Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())))).unwrap()
}

/// A saved world knows its ground by a hash of the encoded bytes, and its objects by their sites.
#[track_caller]
fn assert_same_but_for_layers(copy: &Map, map: &Map) {
    assert!(copy.geometry.encode() == map.geometry.encode(), "the ground differs");
    assert_eq!(copy.sites.iter().zip(&map.sites).find(|(ours, theirs)| ours != theirs), None);
    let rest =
        |it: &Map| (it.name.clone(), it.sea_level_m, it.sites.len(), it.spawns.clone(), it.zones.clone());
    assert_eq!((rest(copy), &copy.materials), (rest(map), &map.materials));
}

#[test]
fn an_island_keeps_its_ground_and_all_that_stands_on_it() {
    for seed in 1..=4 {
        let mut island = Map::load("island", seed).unwrap();
        island.layers.clear();
        assert_same_but_for_layers(&exported(&island, 0), &island);
    }
    assert_eq!(exported(&Map::flat(), 0), Map::flat());
}

#[test]
fn an_islands_layers_are_drawn_as_the_world_with_that_secret_has_them() {
    let mut island = Map::load("island", 1).unwrap();
    island.layers.retain(|name, _| name == "plants");
    let copy = exported(&island, 7);
    let places = (0..400).map(|at| Vec2::new((at % 20) as f32, (at / 20) as f32) * 41.3 - 400.0);
    let apart = |secret: u64| {
        let at = |map: &Map, at| map.layers["plants"].at(map, secret, at);
        places.clone().map(|place| (at(&copy, place) - at(&island, place)).abs()).fold(0.0, f64::max)
    };
    assert!(apart(7) <= 1.0 / 65535.0 && apart(8) > 0.1);
    assert_eq!(copy.pixels(), island.pixels());
}

#[test]
fn a_folder_keeps_its_layers_and_its_rules() {
    let mut files = lambeer_configs::maps::SAMPLE.to_vec();
    let manifest = [files[0].1, b"\n[rules.activity.discovery]\nradius_pixels = 20\n"].concat();
    files[0].1 = &manifest;
    let sample = load_files(&files).unwrap();
    let copy = exported(&sample, 0);
    assert_same_but_for_layers(&copy, &sample);
    assert!(copy.layers.len() == 3 && copy.layers == sample.layers);
    assert!(copy.rules.unwrap().1.contains("radius_pixels = 20"));
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_heights_and_any_solid_come_back_to_the_bit(
        lowest in -3000.0..3000.0_f32,
        range in prop_oneof![0.0..1.0_f32, 0.0..4000.0_f32],
        [x, z] in [10.0..40.0_f32, -40.0..40.0_f32],
        y in proptest::option::of(-50.0..50.0_f32),
        size in 0.01..5.0_f32,
        yaw in prop_oneof![Just(-0.0), -360.0..360.0_f32],
        material in "[a-z'\" é\\\\]{0,8}x",
    ) {
        let heights = format!("min_height_m = {lowest:?}\nmax_height_m = {:?}", lowest + range);
        let y = y.map(|y| format!("y = {y:?},")).unwrap_or_default();
        let manifest = format!(
            "{}[[solids]]\ncenter = {{ x = {x:?}, {y} z = {z:?} }}\nsize_m = {{ x = {size:?}, y = {size:?}, z = 1 }}\n\
             yaw_degrees = {yaw:?}\nmaterial = {material:?}",
            MANIFEST.replace("min_height_m = 0\nmax_height_m = 10", &heights),
        );
        let map = load(manifest, &grey()).unwrap();
        assert_same_but_for_layers(&exported(&map, 0), &map);
    }
}
