//! Getting a teammate up.

use lambeer_testkit::{TICK_RATES, within};

use super::*;

#[test]
fn it_takes_six_seconds_and_leaves_20_health_and_the_injuries() {
    for hz in TICK_RATES {
        let (mut play, bob) = fallen(rules().hz(hz));
        play.command("Survival Fracture Alice");
        play.help(bob);
        play.advance(5.9);
        assert_eq!(play.fate(), "down");
        play.advance(0.1);
        assert_eq!((play.fate(), play.has("fracture"), play.count("Knife")), ("up", true, 1));
        within(play.get(Stat::Health), 20.0, 0.01);
        assert_eq!(play.recorded("revive"), ["Alice (#1) was revived by Bob (#2)"]);
    }
}

#[test]
fn only_a_teammate_in_reach_and_in_sight_can() {
    let (mut play, bob) = fallen(rules().solid([-1.0, 0.0, -1.0], [1.0, 3.0, -0.9]));
    let carol = play.stranger("Carol", -1.0, 0.0);
    let can = |play: &mut Play, helper| {
        play.run(0.5);
        play.verbs(helper, Target::Body(1)).iter().any(|verb| verb.id == "revive" && verb.refusal.is_none())
    };
    assert!(!can(&mut play, carol));
    for (place, is_possible) in [("1.9 0 0", true), ("2.1 0 0", false), ("0 0 -1.5", false)] {
        play.command(&format!("Teleport {place} Bob"));
        assert_eq!(can(&mut play, bob), is_possible, "{place}");
    }
}

#[test]
fn a_helper_who_is_hit_or_goes_away_must_begin_again() {
    for mishap in ["Damage 1 Bob", "Teleport 5 0 0 Bob"] {
        let (mut play, bob) = fallen(rules());
        play.help(bob);
        play.advance(5.0);
        play.command(mishap);
        play.advance(5.0);
        play.command("Teleport 1 0 0 Bob");
        play.help(bob);
        play.advance(5.9);
        assert_eq!(play.fate(), "down", "{mishap}");
        play.advance(0.1);
        assert_eq!(play.fate(), "up");
    }
}

#[test]
fn two_helpers_make_one_revive_and_none_raises_the_dead() {
    let (mut play, bob) = fallen(rules());
    let carol = play.teammate("Carol", -1.0, 0.0);
    [bob, carol].into_iter().for_each(|helper| play.help(helper));
    play.advance(7.0);
    assert_eq!(play.recorded("revive").len(), 1);

    let (mut play, bob) = fallen(rules());
    play.advance(40.0);
    play.help(bob);
    play.advance(7.0);
    assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]));
    assert!(play.client(bob).activities().iter().all(|id| id != "revive"));
}

#[test]
fn a_second_fall_within_two_minutes_kills_even_after_a_relog() {
    for (between_s, fate) in [(119.0, "dead"), (121.0, "down")] {
        let (mut play, bob) = fallen(rules());
        play.help(bob);
        play.advance(10.0);
        play.relog(between_s - 10.0);
        play.fell();
        assert_eq!(play.fate(), fate);
    }
}

#[test]
fn a_new_life_may_go_down_again_at_once() {
    let (mut play, _) = fallen(rules());
    play.fell();
    play.command("Respawn Alice");
    play.fell();
    assert_eq!(play.fate(), "down");
}
