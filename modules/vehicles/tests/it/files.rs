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
fn a_slip_in_a_site_is_doubted_as_the_maps() {
    let site = |kind: &str, tag: &str, x, y| {
        let mut site = Site::new(kind, Vec3::new(x, y, 0.0));
        site.tag = tag.into();
        site
    };
    for (second, problem) in [
        (site("vehicle", "pikup", 30.0, 0.0), "did you mean `pickup`?"),
        (site("vehicle", "", 30.0, 0.0), "one of `pickup`, `quad`"),
        (site("quad", "", 30.0, 0.0), "and `quad` as its tag"),
        (site("vehicle", "quad", 30.0, 3.0), "must be on the terrain"),
        (site("vehicle", "pickup", 10.0, 0.0), "has no room for a pickup"),
        (site("vehicle", "quad", 21.0, 0.0), "has no room for a quad"),
    ] {
        let place = format!("the map `flat`: the `{}` site at x {}, z 0: ", second.kind, second.position.x);
        let walled = strictly(standard()).solid([10.5, 0.0, 0.0], [11.0, 2.0, 1.0]);
        let map = walled.map(|map| map.sites.extend([site("vehicle", "pickup", 20.0, 0.0), second]));
        let mistake = Game::new(map).err().unwrap().to_string();
        assert!(mistake.contains(&place) && mistake.contains(problem), "{mistake}");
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
    assert_eq!(play.gauge(truck, "m_per_s"), 12.0);

    play.restart(rules());
    assert_eq!((play.vehicle(truck)["kind"].take(), play.cargo(truck, "Scrap")), ("pickup".into(), 5));
}

#[test]
fn a_slip_in_what_riders_may_not_do_is_doubted() {
    let slip = strictly(standard()).rule("rules.vehicles.not_while_riding = ['crafting.kraft/1']");
    let doubt = Game::new(slip).err().unwrap().to_string();
    assert!(
        doubt.contains("not_while_riding") && doubt.contains("did you mean `crafting.craft/1`?"),
        "{doubt}"
    );
}

#[test]
fn a_world_has_1000_vehicles_at_most_from_its_map_or_from_an_admin() {
    let with_sites = |count: u16| {
        let site = |number: u16| {
            let mut site = Site::new(
                "vehicle",
                Vec3::new(f32::from(number % 32 + 3), 0.0, f32::from(number / 32)) * 8.0,
            );
            site.tag = "quad".into();
            site
        };
        strictly(standard()).map(|map| map.sites.extend((0..count).map(site)))
    };
    assert!(Game::new(with_sites(1000)).is_ok());
    let mistake = Game::new(with_sites(1001)).err().unwrap().to_string();
    assert!(mistake.contains("no more than 1000 vehicles"), "{mistake}");

    let mut play = with_sites(999).play();
    play.advance(2.0);
    play.make("quad", "Alice");
    play.command("Teleport -20 0 0 Alice");
    assert!(play.try_command("Vehicle quad Alice").ends_with("a world may have 1000 vehicles"));
}

#[test]
fn the_rules_may_have_64_kinds() {
    let (_, example) = include_str!("../../README.md").split_once("```toml\n").unwrap();
    let (truck, _) = example.split_once("```").unwrap();
    // The pickup and the quad are the first two.
    let kinds =
        |count| String::from_iter((2..count).map(|number| truck.replace("truck", &format!("a{number}"))));
    assert!(Game::new(standard().rule(&kinds(64))).is_ok());
    assert!(mistake_in(&kinds(65)).contains("kinds: there must be from 1 to 64"));
}
