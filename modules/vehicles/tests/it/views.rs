//! What onlookers, admins and the history are told.

use lambeer_sim::harness::{Client, Update};
use lambeer_sim::messages::Sound;
use lambeer_sim::{EntityId, Vec3};
use lambeer_testkit::{Arrange, Play};

use crate::{Motoring, at_the_wheel, beside, rules};

fn seen_at(play: &Play, viewer: Client, vehicle: u64) -> Option<Vec3> {
    Some(play.client(viewer).entity(EntityId::Thing(vehicle))?.placement().position)
}

#[test]
fn a_vehicle_is_seen_as_far_as_a_body_and_in_every_frame() {
    let (mut play, pickup) = at_the_wheel(rules());
    let bob = play.stranger("Bob", 150.0, 0.0);
    let carol = play.stranger("Carol", 250.0, 0.0);
    play.run(1.0);
    for _ in 0..60 {
        play.drive(127, 0, 0.05);
        assert!(seen_at(&play, bob, pickup).unwrap().distance(play.place_of(pickup)) < 0.01);
    }
    assert_eq!(seen_at(&play, carol, pickup), None);
}

#[test]
fn a_parked_vehicle_adds_nothing_to_a_snapshot() {
    let mut play = rules().play();
    play.run(2.0);
    let without = play.game.seat(play.alice).datagram_bytes;
    play.make("pickup", "Alice");
    play.run(2.0);
    assert_eq!(play.game.seat(play.alice).datagram_bytes, without);
}

#[test]
fn behind_a_wall_a_vehicle_and_its_driver_are_only_heard_and_are_shown_before_they_come_out() {
    let (mut play, pickup) = at_the_wheel(rules().solid([20.0, 0.0, -60.0], [21.0, 8.0, 60.0]));
    let bob = play.stranger("Bob", 45.0, 0.0);
    play.run(4.0);
    play.updates(bob);
    play.drive(127, 0, 3.0);
    assert_eq!(play.client(bob).entities().count(), 0);
    let sound = |update| if let Update::Event(event) = update { event.read::<Sound>() } else { None };
    assert!(play.updates(bob).into_iter().filter_map(sound).any(|sound| sound.kind == "engine"));

    let eye = play.client(bob).motion().unwrap().eye();
    loop {
        play.drive(127, 0, 0.05);
        let nose = play.place_of(pickup) + Vec3::new(1.0, 1.6, -2.4);
        if play.world().map().geometry.in_sight(eye, nose) {
            break assert!(seen_at(&play, bob, pickup).is_some());
        }
    }
}

#[test]
fn at_any_speed_and_from_any_start_a_driver_and_an_onlooker_have_each_other_before_the_wall_ends() {
    for length_m in [8.0, 23.0, 41.0, 60.0, 90.0, 91.0, 92.0, 93.0] {
        let (mut play, pickup) = at_the_wheel(rules().solid([20.0, 0.0, -length_m], [21.0, 8.0, 60.0]));
        let bob = play.stranger("Bob", 45.0, 0.0);
        play.run(4.0);
        let eye = play.client(bob).motion().unwrap().eye();
        let head = |play: &Play| play.client(play.alice).motion().unwrap().eye();
        while !play.world().map().geometry.in_sight(eye, head(&play)) {
            play.drive(127, 0, 0.03);
        }
        assert!(seen_at(&play, bob, pickup).is_some(), "{length_m}");
        assert!(play.client(bob).entity(EntityId::Actor(1)).is_some(), "{length_m}");
        assert!(play.client(play.alice).entity(EntityId::Actor(2)).is_some(), "{length_m}");
    }
}

#[test]
fn a_vehicle_that_stops_dead_is_hidden_as_well_as_one_that_was_parked_there() {
    // It runs at full speed into a fence. The wall beyond is 8 m wide, which is too little to hide it at speed.
    let walls =
        rules().solid([-2.2, 0.0, -108.0], [5.8, 8.0, -107.0]).solid([-5.0, 0.0, -101.0], [9.0, 1.0, -100.0]);
    let (mut play, pickup) = at_the_wheel(walls.rule("[rules]\nvehicles.impacts.crash = 0"));
    let bob = play.stranger("Bob", 1.8, -150.0);
    while play.place_of(pickup).z > -97.0 {
        play.drive(127, 0, 0.03);
    }
    assert!(seen_at(&play, bob, pickup).is_some());
    play.drive(0, 0, 4.0);
    assert_eq!(play.client(bob).entities().count(), 0);
}

#[test]
fn a_rider_whose_head_shows_over_a_wall_is_not_hidden() {
    // A crouched body on the ground would be well hidden by this, but a seat lifts it by 0.45 m.
    let (mut play, _) = at_the_wheel(rules().solid([3.5, 0.0, -60.0], [4.0, 1.5, 60.0]));
    let bob = play.stranger("Bob", 60.0, 0.0);
    play.run(8.0);
    assert!(play.client(bob).entity(EntityId::Actor(1)).is_some());
}

#[test]
fn the_history_and_the_listing_say_who_did_what() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.passenger("Bob", pickup);
    assert_eq!(
        play.try_command("vehicles"),
        format!(
            "pickup {pickup} at 2 0 0: 40.0 L, 600 of 600 Health, 0.0 kg, Alice (#1) drives, Bob (#2) rides"
        )
    );
    play.interact(pickup);
    let did = ["Alice (#1) took the wheel of", "Bob (#2) took a seat in", "Alice (#1) left"];
    assert_eq!(play.recorded("vehicle"), did.map(|did| format!("{did} pickup {pickup}")));
}

#[test]
fn the_cheat_names_what_is_wrong() {
    let (mut play, _) = beside(rules());
    assert!(play.try_command("Vehicle pikup Alice").contains("did you mean `pickup`?"));
    assert!(play.try_command("Vehicle QUAD Alice").contains("quad"));
    let replies = [(); 4].map(|()| play.try_command("Vehicle pickup Alice"));
    assert!(replies[3].contains("has no room for one beside them"), "{replies:?}");
}
