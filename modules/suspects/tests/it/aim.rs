//! A player's aim, beside everybody else's.

use lambeer_sim::harness::Client;
use lambeer_sim::messages::{Attack, Hand};
use lambeer_sim::motion::Aim;
use lambeer_sim::{Input, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved};

use super::{flagged, measure};

const HEAD: Vec3 = Vec3::new(0.0, 1.65, 0.0);
const CHEST: Vec3 = Vec3::new(0.0, 1.2, 0.0);
const WIDE: Vec3 = Vec3::new(0.8, 1.2, 0.0);

/// Alice stands at the origin, and cannot die. A wall hides her from the south.
fn range() -> Play {
    let rules = approved().solid([-9.0, 0.0, 3.0], [9.0, 4.0, 3.2]).rule(
        "[rules]
        combat.firearms.Rifle = { settle_s = 0.05, wear = 0 }
        suspects.unusual.baseline = 60",
    );
    let mut play = rules.play();
    play.command("God Alice");
    play.command("Resume");
    play
}

/// Has a player stand so far north of Alice, or south if that is positive, and look down a rifle's sights.
fn shooter(play: &mut Play, name: &str, x: f32, z: f32) -> Client {
    let client = play.stranger(name, x, z);
    play.equip(client, "Rifle", Hand::Right);
    play.seat(client).input.aim = Aim::Ads;
    client
}

fn look_at(play: &mut Play, client: Client, point: Vec3) {
    let line = (point - play.client(client).motion().unwrap().eye()).normalize();
    play.seat(client).input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees());
}

/// Fires 30 shots, at each of the points in turn.
fn fire(play: &mut Play, client: Client, points: &[Vec3]) {
    for point in points.iter().cycle().take(30) {
        look_at(play, client, *point);
        play.run(0.2);
        let Input { yaw, pitch, .. } = play.seat(client).input;
        assert_eq!(
            play.outcome_for(client, &Attack { yaw, pitch, view: u64::MAX, ..Attack::default() }),
            DONE
        );
    }
}

#[test]
fn shots_are_compared_with_those_of_others_at_the_same_range() {
    let mut play = range();
    // Everybody hits from 8 m, and from 60 m the others hit one shot in five.
    let cast: [(&str, f32, &[Vec3]); 6] = [
        ("Near", -8.0, &[CHEST]),
        ("Close", -8.5, &[CHEST]),
        ("Far", -60.0, &[CHEST, WIDE, WIDE, WIDE, WIDE]),
        ("Distant", -61.0, &[CHEST, WIDE, WIDE, WIDE, WIDE]),
        ("Sniper", -62.0, &[CHEST]),
        ("Headhunter", -9.0, &[HEAD]),
    ];
    for (name, z, points) in cast {
        let client = shooter(&mut play, name, 0.0, z);
        fire(&mut play, client, points);
        play.command(&format!("Teleport 100 0 {z} {name}"));
        if name == "Close" {
            assert!(measure(&mut play, name, "accuracy")["expected"].is_null(), "30 shots are no baseline");
        }
    }
    assert_eq!(flagged(&mut play), ["Headhunter head_shots", "Sniper accuracy"]);
    let accuracy = measure(&mut play, "Far", "accuracy");
    assert_eq!([&accuracy["count"], &accuracy["samples"]], [6, 30]);
    assert!(play.command("suspects").contains("30 of 30 shots at players were on target (100%); others: "));
}

#[test]
fn turns_that_end_on_a_player_in_one_tick_are_snaps_and_slow_ones_are_not() {
    let mut play = range();
    for (name, x, turns, point) in [("Careless", -20.0, 70, HEAD * 4.0), ("Snapper", 20.0, 20, CHEST)] {
        let client = shooter(&mut play, name, x, -20.0);
        for _ in 0..turns / 2 {
            play.seat(client).input.set_look(0.0, 0.0);
            play.run(0.1);
            look_at(&mut play, client, point);
            play.run(0.1);
        }
    }
    let steady = shooter(&mut play, "Steady", 0.0, -20.0);
    for step in 0..200 {
        play.seat(steady).input.set_look(step as f32 * 18.0, -1.0);
        play.step();
    }
    assert!(measure(&mut play, "Steady", "snaps").is_null());
    let snaps = measure(&mut play, "Snapper", "snaps");
    assert_eq!([&snaps["count"], &snaps["samples"]], [10, 19]);
    assert_eq!(flagged(&mut play), [""; 0], "19 samples are too few");

    let snapper = play.join("Snapper");
    play.seat(snapper).input.aim = Aim::Ads;
    play.run(0.1);
    look_at(&mut play, snapper, CHEST);
    play.run(0.1);
    assert_eq!(flagged(&mut play), ["Snapper snaps"]);
}

#[test]
fn following_a_body_through_a_wall_is_evidence_unless_it_is_a_teammate_or_the_view_holds_still() {
    let mut play = range();
    let cast = [("Passer", -6.0), ("Watcher", -3.0), ("Starer", 3.0), ("Friend", 6.0)];
    let [passer, watcher, starer, friend] = cast.map(|(name, x)| shooter(&mut play, name, x, 30.0));
    play.command("Team Alice Friend");
    for step in 0..200 {
        let sway = Vec3::Y * 0.01 * (step % 7) as f32;
        look_at(&mut play, passer, CHEST + Vec3::X * 5.0 + sway);
        look_at(&mut play, starer, CHEST);
        [watcher, friend].into_iter().for_each(|client| look_at(&mut play, client, CHEST + sway));
        play.run(0.1);
    }
    assert_eq!(flagged(&mut play), ["Watcher tracking"]);
}
