//! Respawning at a bed.

use lambeer_sim::messages::{PlaceItem, RespawnAtBed};
use lambeer_sim::{Blueprint, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved};

/// Returns a game in which Alice has placed a bed at each of these places on the X axis, and is dead.
fn dead_with_beds(rules: Blueprint, places: &[u32]) -> Play {
    let mut play = rules.hz(20).play();
    for x in places {
        play.command(&format!("Teleport {x} 0 1 Alice"));
        let item = play.give("Bed", 1);
        assert_eq!(play.outcome(&PlaceItem { item }), DONE);
    }
    play.command("Kill Alice");
    play
}

#[test]
fn a_player_respawns_at_a_bed_of_their_own_once_in_five_minutes() {
    let mut play = dead_with_beds(approved(), &[50, 80]);
    let older = play.client(play.alice).player_state().fields["beds"][1]["id"].as_u64().unwrap();
    assert_eq!((play.outcome(&RespawnAtBed { bed: 0 }), play.position()), (DONE.into(), Vec3::X * 80.0));
    assert_eq!(play.outcome(&RespawnAtBed { bed: 0 }), "alive");
    play.command("Kill Alice");
    play.advance(299.0);
    play.restart(approved());
    assert_eq!(play.outcome(&RespawnAtBed { bed: older }), "too_soon");
    play.advance(1.0);
    assert_eq!((play.outcome(&RespawnAtBed { bed: older }), play.position()), (DONE.into(), Vec3::X * 50.0));
}

#[test]
fn nobody_respawns_at_anothers_bed() {
    let mut play = dead_with_beds(approved(), &[50]);
    let bed = play.things("bed")[0];
    let bob = play.join("Bob");
    play.command("Kill Bob");
    assert_eq!([0, bed].map(|bed| play.outcome_for(bob, &RespawnAtBed { bed })), ["no_bed"; 2]);
}

#[test]
fn a_bed_does_not_cut_short_the_hosts_wait() {
    let mut play = dead_with_beds(approved().rule("rules.spawning.delay_s = 10"), &[50]);
    assert_eq!(play.outcome(&RespawnAtBed { bed: 0 }), "too_soon");
    play.advance(10.0);
    assert_eq!(play.outcome(&RespawnAtBed { bed: 0 }), DONE);
}

#[test]
fn a_seventeenth_bed_makes_a_player_forget_their_first() {
    // As shipped, placing a seventh thing would remove the first.
    let rules = approved().rule("rules.crafting.placing.per_player = 20");
    let mut play = dead_with_beds(rules, &Vec::from_iter((1..=17).map(|number| number * 10)));
    let beds = play.field(play.alice, "beds");
    let places =
        Vec::from_iter(beds.as_array().unwrap().iter().map(|bed| bed["position"][0].as_f64().unwrap()));
    assert_eq!(places, Vec::from_iter((2..=17).rev().map(|number| f64::from(number * 10))));
}
