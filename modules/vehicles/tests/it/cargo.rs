//! What a vehicle carries, which exists exactly once whatever happens to it.

use lambeer_sim::messages::Destination;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Stat, Vec3};
use lambeer_testkit::{Arrange, DONE};

use crate::{Motoring, at_the_wheel, beside, rules};

const INGOT: &str = "rules.catalogue.items.Ingot = { label = 'Ingot', kg = 10, stack = 50 }";

#[test]
fn a_pickup_takes_200_kg_by_any_way_in() {
    let (mut play, pickup) = beside(rules().rule(INGOT));
    assert_eq!(play.load(pickup, "Ingot", 20), DONE);
    assert_eq!(play.load(pickup, "Ingot", 1), "cargo_full");
    assert_eq!(play.cargo(pickup, "Ingot"), 20);
    let stack = play.inventory().loot().next().unwrap().id;
    assert_eq!(play.shift(play.id("Ingot"), 1, Destination::Stack(stack)), "cargo_full");
    assert_eq!((play.gauge(pickup, "cargo_kg"), play.count("Ingot")), (200.0, 1));
}

#[test]
fn one_that_a_reload_has_overloaded_can_still_be_unloaded() {
    let (mut play, pickup) = beside(rules().rule(INGOT));
    play.load(pickup, "Ingot", 20);
    let weaker =
        format!("{INGOT}\nrules.vehicles.kinds.pickup.cargo_kg = 50\nrules.catalogue.pocket_room = 255");
    play.reload(vec![RuleLayer::new("test.toml", weaker)]).unwrap();
    assert_eq!(play.cargo(pickup, "Ingot"), 20);
    let stack = play.inventory().loot().next().unwrap().id;
    assert_eq!(play.shift(stack, 1, Destination::Stowed), DONE);
}

#[test]
fn a_restart_while_seated_at_speed_leaves_it_stopped_with_its_fuel_its_damage_and_its_cargo_once() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.load(pickup, "Scrap", 5);
    play.stranger("Bob", 1.8, -10.0);
    play.drive(127, 0, 3.0);
    play.drive(127, 40, 3.0);
    play.save();
    let saved = play.vehicle(pickup);
    let items = play.present();
    play.drive(127, 0, 1.0);

    play.crash(rules());
    play.command("Resume");
    play.run(1.0);
    let found = play.vehicle(pickup);
    for key in ["position", "yaw", "fuel_litres", "health", "cargo_kg"] {
        assert_eq!(found[key], saved[key], "{key}");
    }
    assert!(saved["fuel_litres"].as_f64() < Some(40.0) && saved["health"].as_f64() < Some(600.0));
    assert_eq!((play.gauge(pickup, "m_per_s"), play.seat_of(play.alice)), (0.0, None));
    assert_eq!((play.present(), play.cargo(pickup, "Scrap")), (items, 5));
    assert_eq!((play.position().y, play.get(Stat::Health)), (0.0, 100.0));
    assert_eq!(play.interact(pickup), DONE);
}

#[test]
fn a_wreck_drops_its_cargo_once_and_puts_its_riders_out_however_often_it_is_hit_in_that_tick() {
    let frail = rules().rule("rules.vehicles.kinds.pickup.health = 5");
    let (mut play, pickup) = at_the_wheel(frail);
    let bob = play.passenger("Bob", pickup);
    play.load(pickup, "Scrap", 5);
    play.stranger("Carol", 1.3, -60.0);
    play.stranger("Dave", 2.3, -60.0);
    while !play.vehicles().is_empty() {
        play.drive(127, 0, 0.05);
    }
    play.drive(0, 0, 1.0);
    assert_eq!([play.seat_of(play.alice), play.seat_of(bob)], [None; 2]);
    assert_eq!(Vec::from_iter(play.lying().iter().map(|lying| lying.count)), [5]);
    assert!(play.position().distance(Vec3::NEG_Z * 58.0) < 5.0);
    assert_eq!(play.metric("lambeer_vehicles_wrecks_total"), Some(1.0));
    assert_eq!(play.present(), 5);
}

#[test]
fn a_vehicle_takes_60_stacks_however_light_they_are() {
    let (mut play, pickup) =
        beside(rules().rule("rules.catalogue.items.Pin = { label = 'Pin', kg = 0.01, stack = 1 }"));
    let outcomes = [(); 61].map(|()| play.load(pickup, "Pin", 1));
    assert_eq!(outcomes[..], [vec![DONE; 60], vec!["no_room"]].concat());
    assert_eq!((play.cargo(pickup, "Pin"), play.count("Pin")), (60, 1));
}
