//! Nothing and nobody passes a solid by way of a vehicle.

use lambeer_sim::messages::{Build, BuildMode, Hand};
use lambeer_sim::motion::Solid;
use lambeer_sim::structures::Slot;
use lambeer_sim::{Site, Stance, Vec3};
use lambeer_testkit::{Arrange, DONE, TICK_RATES, seeded, within};
use proptest::prelude::*;

use crate::{Motoring, at_the_wheel, beside, rules};

#[test]
fn the_thinnest_wall_stops_it_at_any_tick_rate_and_it_can_back_away() {
    for hz in TICK_RATES {
        let (mut play, pickup) = at_the_wheel(rules().hz(hz).solid([-20.0, 0.0, -60.02], [20.0, 3.0, -60.0]));
        play.drive(127, 0, 8.0);
        within(play.place_of(pickup).z.into(), -57.6, 0.02);
        // It hit at 12 m/s over the harmless speed, once.
        assert_eq!(play.gauge(pickup, "health"), 600.0 - 8.0 * 12.0);
        play.drive(-127, 0, 2.0);
        assert!(play.place_of(pickup).z > -53.0);
    }
}

#[test]
fn it_passes_over_a_kerb_but_not_under_a_beam_that_its_riders_would_hit() {
    let kerb = rules().solid([-20.0, 0.0, -11.0], [20.0, 0.1, -10.0]);
    let (mut play, pickup) = at_the_wheel(kerb.solid([-20.0, 1.7, -31.0], [20.0, 2.0, -30.0]));
    play.drive(127, 0, 8.0);
    within(play.place_of(pickup).z.into(), -27.6, 0.02);
}

#[test]
fn a_base_stops_it_and_takes_damage() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.command("Base hut 1.8 -70 Alice");
    play.drive(127, 0, 8.0);
    assert!(play.place_of(pickup).z > -66.5);
    // Wood takes half of a crash at 16 m/s.
    assert!(play.recorded("damage")[0].contains(": 48.0, 202 left"), "{:?}", play.recorded("damage"));
}

#[test]
fn the_edge_of_the_map_stops_it() {
    let (mut play, pickup) = at_the_wheel(rules());
    play.drive(127, 0, 80.0);
    let edge_m = play.world().map().geometry.size_m() / 2.0;
    assert!(play.place_of(pickup).z >= 2.4 - edge_m && play.gauge(pickup, "m_per_s") < 0.5);
}

#[test]
fn a_rider_gets_out_on_whichever_side_is_free() {
    // The pickup runs from 0.8 to 2.8 in X, and drives into a lane whose left wall is 5 cm from it.
    let left = || rules().solid([0.7, 0.0, -30.0], [0.75, 3.0, -10.0]);
    let (mut play, _) = at_the_wheel(left());
    play.drive(24, 0, 7.0);
    play.drive(0, 0, 2.0);
    assert_eq!(play.verb(play.alice, "get_out", 0), DONE);
    assert!(play.position().x > 3.1);

    let lane =
        left().solid([2.85, 0.0, -30.0], [2.9, 3.0, -10.0]).solid([0.0, 0.0, -30.1], [4.0, 3.0, -30.0]);
    let (mut play, pickup) = at_the_wheel(lane);
    play.drive(24, 0, 14.0);
    play.drive(0, 0, 1.0);
    assert_eq!(play.verb(play.alice, "get_out", 0), DONE);
    assert!(play.position().z > play.place_of(pickup).z + 2.4, "the only way out is over the back");
}

#[test]
fn with_no_free_spot_a_rider_stays_in_and_one_who_disconnects_stays_on_the_same_side_of_every_wall() {
    let walls = [
        ([0.7, -2.5], [0.75, 2.5]),
        ([2.85, -2.5], [2.9, 2.5]),
        ([0.7, -2.5], [2.9, -2.45]),
        ([0.7, 2.45], [2.9, 2.5]),
    ];
    let pen = walls
        .into_iter()
        .fold(rules(), |rules, ([x, z], [to_x, to_z])| rules.solid([x, 0.0, z], [to_x, 3.0, to_z]));
    let mut site = Site::new("vehicle", Vec3::X * 1.8);
    site.tag = "pickup".into();
    let mut play = pen.map(|map| map.sites.push(site)).play();
    play.command("Resume");
    let pickup = play.things("vehicle")[0];
    play.command("Teleport 1.8 0 0 Alice");
    assert_eq!(play.interact(pickup), DONE);
    assert_eq!(play.verb(play.alice, "get_out", 0), "no_way_out");
    play.game.leave(play.alice);
    play.alice = play.join("Alice");
    play.run(1.0);
    assert!(play.position().abs_diff_eq(Vec3::new(1.35, 0.0, -0.5), 0.01));
}

#[test]
fn a_vehicle_that_is_seen_through_a_window_cannot_be_entered_through_it() {
    let sill = rules().solid([3.0, 0.0, -9.0], [3.1, 0.7, 9.0]);
    let (mut play, pickup) = beside(sill);
    play.command("Teleport 3.5 0 0 Alice");
    assert_eq!(play.interact(pickup), "no_way_in");
}

#[test]
fn nobody_gets_into_a_base_by_leaving_a_vehicle_at_its_wall() {
    // The hut's east wall is a little over 1.5 m from its middle, so the driver's door is right against it.
    for gap_cm in [12, 20, 30, 45] {
        let (mut play, _) = at_the_wheel(rules());
        let middle_x = 0.8 - 1.5 - gap_cm as f32 / 100.0;
        play.stranger("Bob", 100.0, 100.0);
        play.command(&format!("Base hut {middle_x} -50 Bob"));
        while play.position().z > -48.5 {
            play.drive(24, 0, 0.05);
        }
        play.drive(0, 0, 2.0);
        assert_eq!(play.verb(play.alice, "get_out", 0), DONE);
        play.run(1.0);
        assert!(play.position().x > middle_x + 1.5, "with a gap of {gap_cm} cm");
    }
}

#[test]
fn nothing_is_built_into_a_vehicle_and_nothing_is_spent() {
    let mut play = rules().play();
    play.command("Teleport 100 0 0 Alice");
    play.make("pickup", "Alice");
    play.wield("Hammer", Hand::Right);
    play.give("Wood", 10);
    play.outcome(&BuildMode { is_on: true });
    let foundation = |x| Build {
        kind: "foundation".into(),
        structure: 0,
        slot: Slot::default().into(),
        turn: 0,
        at: [x, 0.0],
        yaw: 0.0,
    };
    assert_eq!(play.outcome(&foundation(103.0)), "in_vehicle");
    assert_eq!(play.count("Wood"), 10);
    assert_eq!(play.outcome(&foundation(97.5)), DONE);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn however_it_is_driven_in_a_yard_neither_it_nor_its_driver_is_ever_in_a_solid_or_outside(
        legs in prop::collection::vec((any::<i8>(), any::<i8>(), 1..60_u8, any::<bool>()), 30),
    ) {
        let walls = [([-9.0, -9.05], [9.0, -9.0]), ([-9.0, 9.0], [9.0, 9.05]), ([-9.05, -9.0], [-9.0, 9.0]), ([9.0, -9.0], [9.05, 9.0]), ([-4.0, -4.0], [-3.9, -3.9])];
        let sturdy = rules().rule("rules.vehicles.impacts = { crash = 0, fall_m = 0 }");
        let yard = walls.into_iter().fold(sturdy, |rules, ([x, z], [to_x, to_z])| rules.solid([x, 0.0, z], [to_x, 3.0, to_z]));
        let (mut play, pickup) = at_the_wheel(yard);
        for (throttle, wheel, frames, leaves) in legs {
            play.drive(throttle, wheel, f64::from(frames) / 20.0);
            if leaves {
                play.drive(0, 0, 3.0);
                play.verb(play.alice, "get_out", 0);
            }
            let feet = play.position();
            let hull = Solid::new(play.place_of(pickup) + Vec3::Y, Vec3::new(0.99, 0.5, 2.39), play.gauge(pickup, "yaw") as f32);
            let map = &play.world().map().geometry;
            prop_assert!(map.fits(feet, Stance::Crouched) && feet.abs().max_element() < 9.0, "she is at {feet}");
            prop_assert!(map.solids().iter().all(|solid| !solid.overlaps(&hull)));
            if leaves {
                prop_assert_eq!(play.interact(pickup), DONE);
            }
        }
    }
}
