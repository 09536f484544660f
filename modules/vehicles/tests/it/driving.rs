//! Speed, steering, slopes, fuel and noise.

use lambeer_sim::harness::Target;
use lambeer_sim::motion::{Geometry, HeightField};
use lambeer_sim::{Blueprint, Stat};
use lambeer_testkit::{Arrange, DONE, TICK_RATES, within};

use crate::{Motoring, at_the_wheel, rules, with_site};

#[test]
fn a_pickup_reaches_16_metres_a_second_in_four_seconds_at_any_tick_rate() {
    for hz in TICK_RATES {
        let (mut play, pickup) = at_the_wheel(rules().hz(hz));
        play.drive(127, 0, 6.0);
        assert_eq!(play.gauge(pickup, "m_per_s"), 16.0);
        // That is 32 m while it gains speed, and 32 m more.
        within(play.place_of(pickup).z.into(), -64.0, 0.5);
        within(play.position().z.into(), -64.5, 0.5);
    }
}

#[test]
fn it_coasts_brakes_and_reverses() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.drive(127, 0, 5.0);
    play.drive(0, 0, 1.0);
    within(play.gauge(pickup, "m_per_s"), 13.0, 0.01);
    play.drive(-127, 0, 1.0);
    within(play.gauge(pickup, "m_per_s"), 1.0, 0.01);
    play.drive(-127, 0, 3.0);
    assert_eq!(play.gauge(pickup, "m_per_s"), -4.0);
}

#[test]
fn it_turns_tightly_when_slow_and_as_its_grip_allows_when_fast() {
    for (throttle, radius_m) in [(32, 5.0), (127, 16.0 * 16.0 / 12.0)] {
        let (mut play, pickup) = at_the_wheel(rules());
        play.drive(throttle, 0, 5.0);
        let mut rightmost = f32::MIN;
        for _ in 0..200 {
            play.drive(throttle, 127, 0.05);
            rightmost = rightmost.max(play.place_of(pickup).x);
        }
        within(f64::from(rightmost) - 1.8, 2.0 * radius_m, 0.1);
    }
}

/// Makes the ground rise or fall toward −Z from 20 m ahead.
fn ramp(degrees: f32) -> Blueprint {
    let side = 101;
    let rows = (0..side).map(|row| (80.0 - 2.0 * row as f32).max(0.0) * degrees.to_radians().tan());
    let samples = rows.flat_map(|height_m| vec![((height_m + 96.0) * 256.0).round() as u16; side]).collect();
    let terrain = HeightField { size_m: 200.0, side, lowest_m: -96.0, step_m: 1.0 / 256.0, samples };
    rules().map(|map| map.geometry = Geometry::new(terrain, Vec::new()).unwrap())
}

#[test]
fn it_climbs_30_degrees_and_no_more_even_in_zigzags() {
    let (mut play, pickup) = at_the_wheel(ramp(29.5));
    play.drive(127, 0, 6.0);
    let place = play.place_of(pickup);
    assert!(place.z < -60.0);
    within(place.y.into(), f64::from((-place.z - 20.0) * 29.5_f32.to_radians().tan()), 0.02);

    for swerve_s in [0.0, 2.2] {
        let (mut play, pickup) = at_the_wheel(ramp(31.0));
        play.drive(32, 127, swerve_s);
        play.drive(127, 0, 8.0);
        assert_eq!((play.place_of(pickup).y, play.gauge(pickup, "health")), (0.0, 600.0));
    }
}

#[test]
fn it_stops_at_the_top_of_what_it_could_not_climb() {
    let (mut play, pickup) = at_the_wheel(ramp(-45.0));
    play.drive(127, 0, 8.0);
    within(play.place_of(pickup).z.into(), -17.6, 0.02);
}

#[test]
fn a_vehicle_from_a_site_goes_nowhere_until_it_is_fuelled_and_a_can_lasts_its_distance() {
    let mut play = with_site(rules()).rule("rules.vehicles.kinds.pickup.litres_per_km = 50").play();
    play.command("Resume");
    let pickup = play.things("vehicle")[0];
    assert_eq!(play.do_verb(Target::Thing(pickup), "refuel"), "no_fuel_can");
    play.interact(pickup);
    play.drive(127, 0, 2.0);
    assert_eq!(play.place_of(pickup).z, 0.0);

    play.drive(0, 0, 0.1);
    play.give("FuelCan", 1);
    assert_eq!(play.do_verb(Target::Thing(pickup), "refuel"), DONE);
    assert_eq!((play.count("FuelCan"), play.gauge(pickup, "fuel_litres")), (0, 5.0));
    play.drive(127, 0, 20.0);
    // Five litres last 100 m, and it then coasts from 16 m/s at 3 m/s².
    within(play.place_of(pickup).z.into(), -100.0 - 16.0 * 16.0 / 6.0, 1.0);
    assert_eq!(play.field(play.alice, "fuel_litres"), 0);
}

#[test]
fn a_can_that_would_overflow_is_kept() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.give("FuelCan", 1);
    assert_eq!(play.do_verb(Target::Thing(pickup), "refuel"), "tank_full");
    assert_eq!(play.count("FuelCan"), 1);
}

#[test]
fn riding_costs_no_more_than_standing() {
    let (mut play, _) = at_the_wheel(rules());
    let bob = play.stranger("Bob", 30.0, 0.0);
    play.command("ResetStats @all");
    play.game.seat(play.alice).input.gait = lambeer_sim::Gait::Sprint;
    play.drive(127, 0, 10.0);
    for stat in [Stat::Energy, Stat::Stamina, Stat::Thirst] {
        assert_eq!(play.get(stat), play.stat(bob, stat), "{stat:?}");
    }
}

#[test]
fn an_engine_draws_zombies_within_its_noise_and_only_while_it_is_driven() {
    let (mut play, _) = at_the_wheel(rules());
    for x in [70, 100] {
        play.command(&format!("Creature walker {x} 0 0"));
    }
    let states = |play: &mut lambeer_testkit::Play| {
        let listed = play.json("creatures")["creatures"].take();
        Vec::from_iter(listed.as_array().unwrap().iter().map(|it| it["state"].as_str().unwrap().to_owned()))
    };
    play.run(2.0);
    assert_eq!(states(&mut play), ["idle", "idle"]);
    play.drive(10, 0, 2.0);
    assert_eq!(states(&mut play), ["investigating", "idle"]);
}
