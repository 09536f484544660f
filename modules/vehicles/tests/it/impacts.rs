//! Running bodies down, crashes and repairs.

use lambeer_sim::Stat;
use lambeer_sim::harness::Target;
use lambeer_testkit::{Arrange, DONE, within};

use crate::{Motoring, at_the_wheel, rules};

#[test]
fn above_four_metres_a_second_it_hurts_a_player_once_and_itself() {
    // The throttle's 127 is 16 m/s.
    for (throttle, excess) in [(31, 0.0), (64, 64.0 / 127.0 * 16.0 - 4.0)] {
        let (mut play, pickup) = at_the_wheel(rules());
        let bob = play.stranger("Bob", 1.8, -20.0);
        let carol = play.stranger("Carol", 3.2, -20.0);
        play.drive(throttle, 0, 8.0);
        within(100.0 - play.stat(bob, Stat::Health), 10.0 * excess, 0.1);
        within(600.0 - play.gauge(pickup, "health"), excess, 0.01);
        assert_eq!(play.stat(carol, Stat::Health), 100.0);
    }
}

#[test]
fn a_kill_is_the_drivers_even_after_they_have_jumped_out() {
    let (mut play, _) = at_the_wheel(rules());
    play.drive(127, 0, 5.0);
    let ahead = play.position().z - 8.0;
    play.stranger("Bob", 1.8, ahead);
    play.command("Damage 50 Bob");
    play.verb(play.alice, "get_out", 0);
    play.run(1.0);
    assert_eq!(play.recorded("vehicle").last().unwrap(), "Alice (#1) drove pickup 1 into Bob (#2)");
    assert!(play.recorded("death")[0].starts_with("Bob (#2) was killed by Alice (#1)"));
}

#[test]
fn with_pvp_off_it_hurts_no_player() {
    let (mut play, pickup) = at_the_wheel(rules().rule("rules.combat.pvp = false"));
    let bob = play.stranger("Bob", 1.8, -40.0);
    play.drive(127, 0, 6.0);
    assert_eq!((play.stat(bob, Stat::Health), play.gauge(pickup, "health")), (100.0, 600.0));
}

#[test]
fn it_runs_a_zombie_down() {
    let (mut play, _) = at_the_wheel(rules().rule("rules.vehicles.kinds.pickup.noise_m = 0"));
    play.command("Creature walker 1.8 0 -60");
    play.drive(127, 0, 7.0);
    assert_eq!(play.json("creatures")["creatures"].as_array().unwrap().len(), 0);
    assert!(play.recorded("hit")[0].starts_with("Alice (#1) hit Walker"));
}

#[test]
fn two_vehicles_stop_each_other_and_both_are_hurt_and_parts_repair_them() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.stranger("Bob", 0.4, -60.0);
    let quad = play.make("quad", "Bob");
    play.drive(127, 0, 7.0);
    play.drive(0, 0, 1.0);
    assert!(play.place_of(pickup).z > -60.0 + 1.0 + 2.39);
    assert_eq!([pickup, quad].map(|id| play.gauge(id, "health")), [600.0 - 96.0, 250.0 - 96.0]);

    assert_eq!(play.do_verb(Target::Thing(pickup), "fit_parts"), "no_parts");
    play.give("VehicleParts", 2);
    assert_eq!(play.do_verb(Target::Thing(pickup), "fit_parts"), DONE);
    assert_eq!(play.do_verb(Target::Thing(pickup), "fit_parts"), "undamaged");
    assert_eq!((play.gauge(pickup, "health"), play.count("VehicleParts")), (600.0, 1));
}

#[test]
fn ramming_a_base_ends_a_new_lifes_protection() {
    let (mut play, _) = at_the_wheel(rules().rule("rules.spawning.protection_s = 60"));
    play.command("Base hut 1.8 -40 Alice");
    play.drive(127, 0, 2.0);
    assert!(play.has("spawn_protection"));
    play.drive(127, 0, 4.0);
    assert!(!play.has("spawn_protection"));
}
