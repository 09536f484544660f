//! Groups, which are written once and placed many times.

use lambeer_motion::Vec3;

use crate::folder::{MANIFEST, assert_refused, grey, load, manuals_example};

/// A wall 4 m ahead of the group's origin, a floor slab, and a bed 2 m to the right.
const HUT: &str = "[groups.hut]
solids = [
  { center = { x = 0, z = -4 }, size_m = { x = 2, y = 3, z = 0.2 }, material = 'wood' },
  { center = { x = 0, y = 0, z = 0 }, size_m = { x = 6, y = 0.6, z = 6 }, yaw_degrees = 10 },
]
sites = [{ kind = 'bed', position = { x = 2, z = 0 }, yaw_degrees = 300 }]
";

fn with_huts(placements: &str) -> String {
    format!("{MANIFEST}placements = [{placements}]\n{HUT}")
}

#[test]
fn a_placement_moves_and_turns_its_groups_solids_and_sites() {
    let placements = "{ group = 'hut', position = { x = 20, z = 10 }, yaw_degrees = 90 },
        { group = 'hut', position = { x = -20, y = 8, z = 0 } }";
    let map = load(with_huts(placements), &grey()).unwrap();

    // The ramp is 7 m high at x = 20. Turned left, ahead is -X and right is -Z.
    let expected = [
        (Vec3::new(16.0, 8.5, 10.0), 90.0),
        (Vec3::new(20.0, 7.0, 10.0), 100.0),
        (Vec3::new(-20.0, 9.5, -4.0), 0.0),
        (Vec3::new(-20.0, 8.0, 0.0), 10.0),
        (Vec3::new(20.0, 7.3, 8.0), 30.0),
        (Vec3::new(-18.0, 8.3, 0.0), 300.0),
    ];
    let solids = map.geometry.solids().iter().map(|solid| (solid.center, solid.yaw_degrees));
    let placed: Vec<_> =
        solids.chain(map.sites.iter().map(|site| (site.position, site.yaw_degrees))).collect();
    assert_eq!(placed.len(), expected.len());
    for ((at, yaw), (expected_at, expected_yaw)) in placed.into_iter().zip(expected) {
        assert!(at.abs_diff_eq(expected_at, 0.01) && yaw == expected_yaw, "{at} {yaw}");
    }
    assert_eq!(map.materials, ["wood", "", "wood", ""].map(|material| (material.to_owned(), 1)));
}

#[test]
fn placements_may_be_written_under_headers_too() {
    let headed = format!("{MANIFEST}{HUT}[[placements]]\ngroup = 'hut'\nposition = {{ x = 20, z = 10 }}\n");
    let inline = with_huts("{ group = 'hut', position = { x = 20, z = 10 } }");
    assert_eq!(load(headed, &grey()).unwrap(), load(inline, &grey()).unwrap());
}

#[test]
fn a_mistake_names_the_group_and_the_entry_once() {
    let sound = with_huts(
        "{ group = 'hut', position = { x = 20, z = 0 } }, { group = 'hut', position = { x = 30, z = 7 } }",
    );
    for (from, to, expected) in [
        ("x = 2, y = 3", "x = 0, y = 3", "groups.hut.solids[0]: size_m.x must be from 0.01"),
        ("kind = 'bed'", "kind = ''", "groups.hut.sites[0]: kind must be"),
        ("x = 2, z = 0", "x = nan, z = 0", "groups.hut.sites[0]: x must be"),
        ("z = 7", "z = -48", "placements[1]: groups.hut.solids[0]: z must be from -50 to 50, not -52"),
        ("z = 7", "y = 7999, z = 7", "placements[1]: groups.hut.solids[0]: "),
        ("x = 30", "x = 60", "placements[1]: x must be from -50 to 50"),
        ("'hut', position = { x = 30", "'hutt', position = { x = 30", "no group `hutt`; did you mean `hut`?"),
        ("sites =", "placements =", "line 12: unknown key `placements`"),
        ("[groups.hut]", "[groups.bare]\n[groups.hut]", "groups.bare: it has no solids and no sites"),
        ("spawns = [{ x = 0, z = 0", "spawns = [{ x = 20, z = -4", "spawns[0]: a body at"),
    ] {
        let error = load(sound.replace(from, to), &grey()).unwrap_err();
        assert!(error.contains(expected) && error.lines().count() == 1, "{error:?} lacks {expected:?}");
    }
}

#[test]
fn what_groups_come_to_counts_toward_the_limits() {
    let solid = "{ center = { x = 0, z = 0 }, size_m = { x = 1, y = 1, z = 1 } },";
    let site = "{ kind = 'tree', position = { x = 0, z = 0 } },";
    for (list, entry) in [("solids", solid), ("sites", site)] {
        let placements = "{ group = 'heap', position = { x = 9, z = 9 } },\n".repeat(400);
        let group = format!("[groups.heap]\n{list} = [{}]", entry.repeat(500));
        assert_refused(
            load(format!("{MANIFEST}{list} = [{entry}]\nplacements = [{placements}]\n{group}"), &grey()),
            &format!("placements: they bring the map to 200001 {list}, and it may have 200000"),
        );
    }
}

#[test]
fn a_map_may_have_a_thousand_groups() {
    let group =
        |number| format!("groups.g{number}.sites = [{{ kind = 'tree', position = {{ x = 0, z = 0 }} }}]\n");
    let with = |count| load(MANIFEST.to_owned() + &(0..count).map(group).collect::<String>(), &grey());
    with(1000).unwrap();
    assert_refused(with(1001), "groups: a map may have 1000");
}

#[test]
fn the_manuals_example_loads_even_as_windows_saves_it() {
    let map =
        load(format!("\u{feff}{}{}", MANIFEST.replace("100", "512"), manuals_example(2)), &grey()).unwrap();
    assert_eq!((map.geometry.solids().len(), map.sites.len()), (4, 2));
}
