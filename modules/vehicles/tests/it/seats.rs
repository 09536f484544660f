//! Getting in and out.

use lambeer_sim::harness::Target;
use lambeer_sim::messages::{Craft, EnterCode, Interact, Pick, QueueCraft, SetCode};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Stat, Vec3};
use lambeer_testkit::{Arrange, DONE, within};

use crate::{Motoring, at_the_wheel, beside, rules};

#[test]
fn interacting_fills_the_four_seats_from_the_drivers_on_and_gets_a_rider_out() {
    let (mut play, pickup) = beside(rules());
    assert_eq!(play.offered(Target::Thing(pickup))[0], "drive: Drive the pickup");
    assert_eq!(play.interact(pickup), DONE);
    let others = ["Bob", "Carol", "Dave"].map(|name| play.passenger(name, pickup));
    assert_eq!(others.map(|client| play.seat_of(client)), [Some(1), Some(2), Some(3)]);
    let eve = play.stranger("Eve", 3.5, 0.0);
    assert_eq!(play.outcome_for(eve, &Interact { thing: pickup }), "no_seat");
    assert_eq!(play.shown("vehicle"), pickup);

    assert_eq!(play.interact(pickup), DONE);
    assert_eq!(play.seat_of(play.alice), None);
    assert!(play.position().x < 1.8 - 1.0 - 0.3, "she is clear of its left side");
    play.run(1.0);
    assert_eq!(play.verb(others[0], "drive", pickup), DONE);
    assert_eq!(play.seat_of(others[0]), Some(0));
}

#[test]
fn of_two_who_take_the_wheel_in_one_tick_one_gets_it() {
    let (mut play, pickup) = beside(rules());
    let bob = play.stranger("Bob", 3.5, 0.0);
    play.queue(bob, &Interact { thing: pickup });
    play.interact(pickup);
    let mut seats = [play.seat_of(play.alice), play.seat_of(bob)];
    seats.sort();
    assert_eq!(seats, [Some(0), Some(1)]);
}

#[test]
fn a_passenger_is_carried_and_does_not_steer() {
    let (mut play, pickup) = at_the_wheel(rules());
    let bob = play.passenger("Bob", pickup);
    play.seat(bob).input.right = 127;
    play.seat(bob).input.forward = -127;
    play.drive(127, 0, 3.0);
    let place = play.place_of(pickup);
    assert_eq!(place.x, 1.8);
    assert!(play.position_of("Bob").abs_diff_eq(place + Vec3::new(0.45, 0.45, -0.5), 0.002));
}

#[test]
fn getting_out_at_speed_is_a_fall_and_the_empty_vehicle_stops() {
    // A fall hurts by 10 for each metre over 4, and 16 m/s counts as 9.6 m.
    for (throttle, damage) in [(48, 0.0), (127, 56.0)] {
        let (mut play, pickup) = at_the_wheel(rules());
        play.drive(throttle, 0, 5.0);
        assert_eq!(play.verb(play.alice, "get_out", 0), DONE);
        assert_eq!(play.interact(pickup), "moving");
        play.drive(0, 0, 2.0);
        within(100.0 - play.get(Stat::Health), damage, 0.1);
        assert_eq!(play.gauge(pickup, "m_per_s"), 0.0);
    }
}

#[test]
fn a_vehicle_whose_driver_disconnects_at_speed_stops_within_its_braking_distance() {
    let (mut play, pickup) = at_the_wheel(rules());
    let bob = play.passenger("Bob", pickup);
    play.drive(127, 0, 5.0);
    let left_at = play.place_of(pickup);
    play.game.lose(play.alice);
    play.run(3.0);
    assert_eq!(play.gauge(pickup, "m_per_s"), 0.0);
    within(play.place_of(pickup).distance(left_at).into(), 16.0 * 16.0 / 24.0, 0.5);
    assert_eq!(play.seat_of(bob), Some(1));

    play.alice = play.join("Alice");
    play.run(1.0);
    assert_eq!((play.seat_of(play.alice), play.get(Stat::Health)), (None, 100.0));
    assert!(play.position().abs_diff_eq(left_at + Vec3::new(-0.45, 0.0, -0.5), 0.01));
}

#[test]
fn a_driver_who_goes_silent_coasts_to_a_stop() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.drive(127, 0, 5.0);
    play.game.seat(play.alice).mute = true;
    play.run(6.0);
    assert_eq!(play.gauge(pickup, "m_per_s"), 0.0);
}

#[test]
fn a_hit_leaves_a_rider_seated_but_death_and_a_teleport_do_not() {
    for (line, seat) in [("Damage 10 Bob", Some(1)), ("Damage 200 Bob", None), ("Teleport 50 0 50 Bob", None)]
    {
        let (mut play, pickup) = at_the_wheel(rules());
        let bob = play.passenger("Bob", pickup);
        play.drive(127, 0, 5.0);
        play.command(line);
        play.run(1.0);
        assert_eq!(play.seat_of(bob), seat, "{line}");
        assert_eq!(play.position_of("Bob").y == 0.0, seat.is_none(), "{line}");
    }
}

#[test]
fn a_rider_who_goes_down_is_not_run_over_by_their_own_vehicle() {
    let (mut play, pickup) = at_the_wheel(rules().rule("rules.teams.friendly_fire = true"));
    let bob = play.passenger("Bob", pickup);
    play.command("Team Alice Bob");
    play.drive(127, 0, 5.0);
    play.command("Damage 200 Bob");
    play.run(2.0);
    assert!(play.client(bob).is_alive() && play.client(bob).has_effect("downed"));
}

#[test]
fn a_rider_can_begin_nothing_that_would_throw_them_out() {
    let (mut play, _) = at_the_wheel(rules());
    play.give("Cloth", 2);
    let bed = play.spawn("bed");
    assert_eq!(play.outcome(&Pick { id: "forage".into(), to: None }), "riding");
    assert_eq!(play.outcome(&Craft { recipe: "bandage".into() }), "riding");
    assert_eq!(play.outcome(&QueueCraft { recipe: "bandage".into(), count: 1 }), "riding");
    assert_eq!(play.interact(bed), "riding");
    assert_eq!(play.seat_of(play.alice), Some(0));
}

#[test]
fn a_seat_is_taken_once_a_second_and_never_to_break_a_fall() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.interact(pickup);
    assert_eq!(play.interact(pickup), "too_fast");
    play.command("Teleport 0 12 0 Alice");
    while play.position().y > 2.5 {
        play.step();
    }
    assert_eq!(play.interact(pickup), "falling");
}

#[test]
fn a_lock_keeps_strangers_from_the_seats_the_cargo_and_the_tank_but_keeps_nobody_in() {
    let (mut play, pickup) = beside(rules());
    let bob = play.passenger("Bob", pickup);
    play.give("CodeLock", 1);
    assert_eq!(play.outcome(&SetCode { thing: pickup, code: "1234".into() }), DONE);
    assert_eq!(play.vehicle(pickup)["owner_id"], 1);
    assert_eq!(play.verbs(bob, Target::Thing(pickup))[0].id, "get_out");
    assert_eq!(play.verb(bob, "open_cargo", pickup), "locked");
    assert_eq!(play.outcome_for(bob, &Interact { thing: pickup }), DONE);
    play.run(1.0);
    for verb in ["drive", "ride", "open_cargo", "refuel"] {
        assert_eq!(play.verb(bob, verb, pickup), "locked", "{verb}");
    }
    assert_eq!(play.outcome_for(bob, &EnterCode { thing: pickup, code: "1234".into() }), DONE);
    assert_eq!(play.verb(bob, "drive", pickup), DONE);
    assert_eq!(play.recorded("code")[0], format!("Alice (#1) fitted a lock to vehicle {pickup}"));
}

#[test]
fn a_reload_that_takes_a_seat_away_puts_its_rider_out() {
    let (mut play, pickup) = at_the_wheel(rules());
    let bob = play.passenger("Bob", pickup);
    let layer = RuleLayer::new("test.toml", "rules.vehicles.kinds.pickup.chassis.seats = [[0, 0.4, 0]]");
    play.reload(vec![layer]).unwrap();
    play.run(0.5);
    assert_eq!([play.seat_of(play.alice), play.seat_of(bob)], [Some(0), None]);
}
