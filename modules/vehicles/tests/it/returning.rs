//! Vehicles at their sites, and coming back to them.

use lambeer_sim::harness::Target;
use lambeer_sim::messages::SetCode;
use lambeer_sim::{Map, Site, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, standard};

use crate::{Motoring, at_the_wheel, rules, with_site};

/// Returns a game in which Alice has fuelled the site's pickup, loaded it, locked it, and left it some 30 m away.
fn left_far_away(more_rules: &str) -> (Play, u64) {
    let mut play = with_site(rules()).rule("rules.vehicles.abandoned_s = 100").rule(more_rules).play();
    play.command("Resume");
    let pickup = play.things("vehicle")[0];
    play.give("FuelCan", 1);
    play.give("CodeLock", 1);
    play.do_verb(Target::Thing(pickup), "refuel");
    play.load(pickup, "Scrap", 5);
    assert_eq!(play.outcome(&SetCode { thing: pickup, code: "1234".into() }), DONE);
    play.interact(pickup);
    play.drive(127, 0, 3.0);
    play.drive(0, 0, 5.0);
    assert_eq!(play.interact(pickup), DONE);
    (play, pickup)
}

#[test]
fn one_that_is_left_comes_back_at_its_site_as_new_and_its_cargo_stays_behind() {
    let (mut play, pickup) = left_far_away("");
    play.advance(98.0);
    assert!(play.place_of(pickup).z < -30.0);
    play.advance(4.0);
    assert_eq!((play.place_of(pickup), play.gauge(pickup, "fuel_litres")), (Vec3::X * 2.0, 0.0));
    assert_eq!(Vec::from_iter(play.lying().iter().map(|lying| lying.count)), [5]);
    play.passenger("Bob", pickup);
}

#[test]
fn the_shipped_wait_is_a_day_and_it_outlasts_a_restart() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.interact(pickup);
    play.restart(rules());
    assert!((86_390.0..=86_400.0).contains(&play.gauge(pickup, "due_s")));
}

#[test]
fn using_its_cargo_or_sitting_in_it_keeps_it() {
    let (mut play, pickup) = left_far_away("");
    play.advance(90.0);
    play.load(pickup, "Cloth", 1);
    play.advance(90.0);
    assert_eq!(play.interact(pickup), DONE);
    play.advance(250.0);
    assert_eq!(play.seat_of(play.alice), Some(0));
}

#[test]
fn a_wreck_comes_back_after_its_wait_but_not_onto_another_vehicle() {
    let frail = "rules.vehicles = { wreck_returns_s = 50, kinds.pickup.health = 1 }";
    let (mut play, pickup) = left_far_away(frail);
    let z = play.place_of(pickup).z;
    play.stranger("Bob", 2.0, z - 20.0);
    play.run(1.0);
    play.interact(pickup);
    play.drive(127, 0, 4.0);
    play.drive(0, 0, 0.1);
    assert_eq!(play.vehicle(pickup)["away"], true);
    assert!(play.things("vehicle").is_empty());

    play.command("Teleport 0 0 0 Alice");
    play.make("quad", "Alice");
    play.advance(60.0);
    assert_eq!(play.vehicle(pickup)["away"], true);
    // The quad has no site, so being abandoned is the end of it.
    play.advance(600.0);
    assert_eq!(play.things("vehicle"), [pickup]);
    assert_eq!(play.gauge(pickup, "health"), 1.0);
}

#[test]
fn a_saved_world_gains_the_vehicles_of_new_sites_except_in_a_claim() {
    let mut play = rules().play();
    play.command("Base house 100 0 Alice");
    let mut claimed = Site::new("vehicle", Vec3::new(100.0, 0.0, 14.0));
    claimed.tag = "quad".into();
    play.restart(with_site(rules()).map(|map| map.sites.push(claimed)));
    let found = Vec::from_iter(play.vehicles().iter().map(|row| format!("{} {}", row["kind"], row["away"])));
    assert_eq!(found, ["\"pickup\" false", "\"quad\" true"]);
}

#[test]
fn every_island_has_a_few_of_each_kind_with_room_to_stand() {
    for seed in 0..6 {
        let island = Map::load("island", seed).unwrap();
        let mut play = lambeer_testkit::strictly(standard()).map(|map| *map = island).play();
        let rows = play.vehicles();
        for kind in ["pickup", "quad"] {
            let count = rows.iter().filter(|row| row["kind"] == kind && row["away"] == false).count();
            assert!((3..=5).contains(&count), "seed {seed} has {count} of {kind}");
        }
    }
}

#[test]
fn an_admin_sends_one_back_with_nothing_lost() {
    let (mut play, pickup) = left_far_away("");
    assert!(play.try_command("vehicles return 999").contains("there is no vehicle 999"));
    play.command(&format!("vehicles return {pickup}"));
    play.run(1.5);
    assert_eq!((play.place_of(pickup), play.vehicle(pickup)["away"].take()), (Vec3::X * 2.0, false.into()));
    assert_eq!(Vec::from_iter(play.lying().iter().map(|lying| lying.count)), [5]);
}

#[test]
fn one_that_a_restored_wall_would_cut_in_two_is_sent_back() {
    let mut play = with_site(rules()).play();
    play.command("Resume");
    let pickup = play.things("vehicle")[0];
    play.give("FuelCan", 1);
    play.do_verb(Target::Thing(pickup), "refuel");
    play.interact(pickup);
    play.command("Base hut 2 -30 Alice");
    play.command("structures remove 1");
    while play.place_of(pickup).z > -28.0 {
        play.drive(30, 0, 0.1);
    }
    play.drive(0, 0, 0.1);

    play.command("structures restore 1");
    play.run(1.5);
    assert_eq!((play.place_of(pickup), play.seat_of(play.alice)), (Vec3::X * 2.0, None));
}

#[test]
fn none_is_made_where_it_may_have_no_room() {
    let reply = rules().play().try_command("Spawn vehicle");
    assert!(reply.starts_with("error:") && reply.contains("Lambeer.Vehicle"), "{reply}");
}
