//! Mistakes in the rules and on the map, and a host's own kinds.

use lambeer_sim::{Game, Site, Vec3};
use lambeer_testkit::{Arrange, DONE, mistake_in, standard, strictly};

use crate::{Motoring, rules};

#[test]
fn a_mistake_names_its_key_and_its_cause() {
    for (rule, problem) in [
        ("kinds.pickup.chassis.top_m_per_s = 400", "top_m_per_s: must be from 1 to 40, not 400"),
        ("kinds.pickup.chassis.grip_m_per_s2 = nan", "grip_m_per_s2"),
        ("kinds.pickup.chassis.seats = []", "there must be from 1 to 16"),
        ("kinds.pickup.chassis.seats = [[0.9, 0.4, 0]]", "0.3 m from each side and end"),
        ("kinds.quad.tank_litres = 2", "must hold one can"),
        ("reach_m = 1.5", "must be within `reach_m`"),
        ("fuel.item = 'FuelCann'", "did you mean `FuelCan`?"),
    ] {
        let mistake = mistake_in(&format!("rules.vehicles.{rule}"));
        assert!(mistake.contains(problem), "{rule}: {mistake}");
    }
}

#[test]
fn a_site_with_a_wrong_tag_or_no_room_is_doubted() {
    for (tag, problem) in [("pikup", "did you mean `pickup`?"), ("pickup", "has no room for a pickup")] {
        let mut site = Site::new("vehicle", Vec3::X * 10.0);
        site.tag = tag.into();
        let map =
            strictly(standard()).solid([10.5, 0.0, 0.0], [11.0, 2.0, 1.0]).map(|map| map.sites.push(site));
        let mistake = Game::new(map).err().unwrap().to_string();
        assert!(mistake.contains("site at [10, 0]") && mistake.contains(problem), "{mistake}");
    }
}

#[test]
fn the_manuals_new_kind_can_be_driven_and_keeps_its_cargo_when_the_kind_is_removed() {
    let (_, example) = include_str!("../../README.md").split_once("```toml\n").unwrap();
    let mut play = strictly(rules()).rule(example.split_once("```").unwrap().0).play();
    play.command("Resume");
    let truck = play.make("truck", "Alice");
    assert_eq!(play.interact(truck), DONE);
    play.load(truck, "Scrap", 5);
    play.drive(127, 0, 8.0);
    assert_eq!(play.gauge(truck, "speed"), 12.0);

    play.restart(rules());
    assert_eq!((play.vehicle(truck)["kind"].take(), play.cargo(truck, "Scrap")), ("pickup".into(), 5));
}
