//! Pieces stop bodies, shots, throws, reach and rain, and have no seams.

use lambeer_sim::Stat;
use lambeer_sim::messages::{MoveItem, PlanTravelTo, TravelPlan, TravelTo};
use lambeer_sim::structures::Frame;
use lambeer_testkit::{seeded, within};
use proptest::prelude::*;

use super::*;

#[test]
fn a_shut_door_stops_a_walker_and_an_open_one_does_not() {
    let mut play = in_hut(rules());
    let alice = play.alice;
    play.walk(alice, 0.0, 3.0);
    within(play.position().z.into(), -1.5 + 0.05 + 0.3, 0.01);
    let door = play.only("door");
    assert_eq!(play.use_thing(alice, door), DONE);
    play.walk(alice, 0.0, 0.2);
    assert_eq!(play.use_thing(alice, door), "in_body", "it must not shut on her");
    play.walk(alice, 0.0, 0.8);
    assert_eq!((play.use_thing(alice, door), play.position().y), (DONE.into(), 0.0));
    play.walk(alice, 180.0, 3.0);
    assert!(play.position().z < -1.8);
}

#[test]
fn a_trip_goes_through_a_door_once_it_is_open_and_up_the_stairs() {
    let mut play = rules().play();
    let alice = play.alice;
    play.command(&format!("Base house {X} 0 Alice"));
    play.go(X, 0.0, -3.0);
    let to = [X + 0.5, FLOOR_Y + 3.0, 0.0];
    play.act(alice, &PlanTravelTo { to });
    play.run(2.0);
    assert!(!play.client(alice).state::<TravelPlan>().unwrap().reachable);

    let door = play.only("door");
    play.use_thing(alice, door);
    assert_eq!(play.outcome(&TravelTo { to }), DONE);
    play.advance(30.0);
    assert!(play.position().distance(to.into()) < 0.5, "{}", play.position());
}

#[test]
fn a_built_roof_keeps_off_rain() {
    let mut play = in_hut(rules());
    play.command("Rain 1");
    play.advance(30.0);
    assert_eq!(play.number("wetness"), 0.0);
    play.smash(ROOF, 250.0);
    play.advance(30.0);
    within(play.number("wetness"), 0.5, 0.001);
}

#[test]
fn nothing_is_looted_slept_in_or_placed_from_outside_a_shut_hut() {
    let mut play = in_hut(rules());
    let (thing, rifle) = play.stock_a_box();
    play.go(X - 0.9, FLOOR_Y, 0.0);
    let bed = play.spawn("bed");
    let bob = play.join("Bob");
    play.equip(bob, "Hammer", Hand::Right);
    play.command("Give Wood 20 Bob");
    play.act(bob, &BuildMode { is_on: true });
    // All round the hut, and most closely at its corners and the edges of its door.
    for step in 0..80 {
        let (sin, cos) = (step as f32 * 4.5).to_radians().sin_cos();
        let scale = 1.91 / sin.abs().max(cos.abs());
        play.command(&format!("Teleport {} 0 {} Bob", X + cos * scale, sin * scale));
        let tried = [
            play.outcome_for(bob, &Interact { thing }),
            play.outcome_for(bob, &Interact { thing: bed }),
            play.outcome_for(bob, &MoveItem { item: rifle, count: 1, to: Destination::Stowed }),
            play.outcome_for(bob, &piece("box", HOME.with(Socket::NorthEast))),
        ];
        assert!(tried.iter().all(|reason| reason.starts_with("out_of_")), "{step}: {tried:?}");
    }
}

#[test]
fn a_wall_inside_cannot_be_placed_from_outside_by_its_end() {
    let mut play = builder(rules());
    play.command(&format!("Base house {X} 0 Alice"));
    for z in [0.5, 1.45, 1.5, 1.55, 3.0] {
        play.go(X - 2.0, 0.0, z);
        assert_eq!(play.outcome(&piece("wall", wall(Side::South))), "out_of_sight", "{z}");
    }
}

#[test]
fn an_open_box_is_lost_to_a_looter_when_the_door_between_shuts() {
    let mut play = in_hut(rules());
    let alice = play.alice;
    play.build("box", HOME.with(Socket::NorthEast));
    let [thing, door] = ["box", "door"].map(|kind| play.only(kind));
    let rifle = play.give("Rifle", 1);
    play.shift(rifle, 1, Destination::Thing(thing));
    let bob = play.join_at("Bob", X - 0.3, 0.0, -1.95);
    play.use_thing(alice, door);
    assert_eq!(play.use_thing(bob, thing), DONE);
    assert!(play.client(bob).inventory().get(rifle).is_some());
    play.use_thing(alice, door);
    assert_eq!(play.client(bob).inventory().looting(), None);
    assert_eq!(
        play.outcome_for(bob, &MoveItem { item: rifle, count: 1, to: Destination::Stowed }),
        "out_of_reach"
    );
}

#[test]
fn a_window_lets_a_shot_through_its_opening_and_not_its_edge() {
    let mut play = in_hut(rules());
    play.smash(wall(Side::East), 250.0);
    play.build("window", wall(Side::East));
    let bob = play.join_at("Bob", X + 6.0, 0.0, 0.0);
    play.arm(bob, "Pistol");
    for (z, is_hit) in [(0.95, false), (0.0, true)] {
        play.go(X, FLOOR_Y, z);
        play.attack(bob, Vec3::new(X, 1.5, z));
        assert_eq!(play.get(Stat::Health) < 100.0, is_hit, "{z}");
    }
}

#[test]
fn a_door_is_as_the_shooter_last_saw_it() {
    // The shot is fired on the frame of the door's move, before the shooter can know of it, or on the next.
    for (was_open, frames_later, is_hit) in
        [(true, 0, true), (true, 1, false), (false, 0, false), (false, 1, true)]
    {
        // Players act in a random order, so over a few rounds the door moves both before the shot and after.
        for round in 0..4 {
            let mut play = in_hut(rules());
            let alice = play.alice;
            let door = play.only("door");
            let bob = play.join_at("Bob", X, 0.0, -6.0);
            play.arm(bob, "Pistol");
            if was_open {
                play.use_thing(alice, door);
            }
            play.command("Resume");
            play.run(0.5);
            for _ in 0..round {
                [alice, bob].into_iter().for_each(|client| play.queue(client, &BuildMode { is_on: false }));
                play.step();
            }
            let mut attack = play.aim(bob, Vec3::new(X, 1.4, 0.0));
            play.queue(alice, &Interact { thing: door });
            (0..frames_later).for_each(|_| play.step());
            attack.view += frames_later * 256;
            play.act(bob, &attack);
            assert_eq!(play.get(Stat::Health) < 100.0, is_hit, "{was_open} {frames_later} {round}");
        }
    }
}

#[test]
fn a_throw_stops_at_a_wall() {
    let mut play = in_hut(rules());
    let bob = play.join_at("Bob", X + 6.0, 0.0, 0.0);
    play.equip(bob, "Bottle", Hand::Right);
    let attack = play.aim(bob, Vec3::new(X, 1.6, 0.0));
    play.act(bob, &Attack { strike: Strike::Throw, ..attack });
    play.advance(2.0);
    let bottle = play.only("item");
    assert!(play.client(bob).entity(EntityId::Thing(bottle)).unwrap().placement().position.x > X + 1.6);
    assert_eq!(play.get(Stat::Health), 100.0);
}

#[test]
fn no_ray_leaves_a_shut_structure_at_any_yaw() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(12));
    let outcome = runner.run(&(0.0_f32..360.0, 100.0_f32..480.0), |(yaw_degrees, x)| {
        let mut play = builder(rules());
        let frame = Frame { origin: Vec3::new(x, FLOOR_Y, 0.0), yaw_degrees };
        play.go(x, 0.0, 4.0);
        play.outcome(&foundation_at(x, 0.0, yaw_degrees));
        play.go(x, FLOOR_Y, 0.0);
        let south = HOME.beside(Side::South);
        play.build("foundation", south);
        play.build("doorway", wall(Side::North));
        play.build("door", DOOR);
        for edge in [
            wall(Side::West),
            wall(Side::East),
            south.edge(Side::West),
            south.edge(Side::East),
            south.edge(Side::South),
        ] {
            play.build("wall", edge);
        }
        [ROOF, ROOF.beside(Side::South)].into_iter().for_each(|slot| play.build("floor", slot));

        // Each ray goes at a seam between pieces, or a hair to one side of it.
        let geometry = &play.game.game().world().map().geometry;
        let xs = [-1.6, -1.5, -1.4, -0.65, -0.6, 0.0, 0.6, 1.4, 1.5, 1.595];
        for (across, up) in
            xs.into_iter().flat_map(|across| [0.0, 1.0, 2.2, 2.25, 2.8, 3.0].map(|up| (across, up)))
        {
            for along in [-1.6, -1.5, 1.5, 4.4, 4.5] {
                let eye = frame.to_world(Vec3::new(0.0, 1.0, 1.5));
                let direction = (frame.to_world(Vec3::new(across, up, along)) - eye).normalize_or(Vec3::Y);
                let first = geometry.first_surface(eye, direction, 10.0);
                prop_assert!(matches!(first, Some((Some(_), _))), "{across} {up} {along}");
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn what_lies_inside_a_wall_or_a_shut_door_is_not_reached_from_outside() {
    // The south wall is from z = 1.4 to 1.6, and the door from -1.55 to -1.45.
    for (kind, lying, z) in [("Pistol", "item", 1.45), ("bed", "bed", -1.5)] {
        let mut play = rules().play();
        play.go(X + 0.2, 0.0, z + 1.0);
        play.spawn(kind);
        let thing = play.only(lying);
        play.command(&format!("Base hut {X} 0 Alice"));
        play.go(X, 0.0, z * 1.8);
        assert_eq!(play.interact(thing), "out_of_sight");
    }
}
