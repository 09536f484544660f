//! A weapon takes half a second to draw, and an aim mode a quarter to help.

use lambeer_sim::messages::Hand::Right;
use lambeer_sim::messages::{Destination, Impact};
use lambeer_sim::motion::Aim;
use lambeer_sim::{Blueprint, Stat};
use lambeer_testkit::{Arrange, DONE, Play};

use super::{Fighting, armed, duel, events, exact};

fn timed() -> Blueprint {
    exact().rule("rules.combat.handling = { draw_s = 0.5, aim_s = 0.25 }")
}

fn attacks(play: &mut Play) -> u64 {
    let totals = play.json("combatstats");
    totals["shots"].as_u64().unwrap() + totals["swings"].as_u64().unwrap()
}

#[test]
fn a_press_or_a_held_trigger_waits_until_the_weapon_is_drawn() {
    for (kind, is_held) in [("Pistol", false), ("Knife", false), ("Rifle", true)] {
        let (mut play, _) = armed(timed(), kind);
        match is_held {
            true => play.game.seat(play.alice).buttons = Right.trigger(),
            false => assert_eq!([play.pull(), play.pull()], [DONE; 2]),
        }
        play.step();
        play.advance(0.45);
        assert_eq!(attacks(&mut play), 0, "{kind}");
        play.advance(0.05);
        assert_eq!(attacks(&mut play), 1, "{kind}");
    }
}

#[test]
fn putting_a_weapon_away_drops_the_press_and_drawing_it_again_takes_the_whole_time() {
    let (mut play, gun) = armed(timed(), "Pistol");
    play.advance(0.4);
    assert_eq!(play.pull(), DONE);
    assert_eq!(play.shift(gun, 1, Destination::Stowed), DONE);
    assert_eq!(play.shift(gun, 1, Destination::Slot(Right.slot())), DONE);
    play.advance(0.45);
    assert_eq!(play.pull(), DONE);
    assert_eq!(attacks(&mut play), 0);
    play.advance(1.0);
    assert_eq!(attacks(&mut play), 1);
}

#[test]
fn a_player_who_joins_with_a_weapon_in_hand_can_use_it_at_once() {
    let (mut play, _, _) = duel(timed(), "Pistol", 10.0);
    play.restart(timed());
    let bob = play.join("Bob");
    play.take_aim(Aim::Ads);
    assert_eq!(play.pull(), DONE);
    assert!(play.stat(bob, Stat::Health) < 100.0);
}

#[test]
fn sights_narrow_the_spread_only_once_they_have_been_up_for_their_time() {
    let widest_degrees = |aimed_s: f64| {
        let rules =
            timed().rule("rules.combat.spread.scale = 1").solid([-20.0, 0.0, -11.0], [20.0, 20.0, -10.0]);
        let (mut play, _) = armed(rules, "Rifle");
        let shot = |_| {
            play.take_aim(Aim::Hip);
            play.advance(1.0);
            play.take_aim(Aim::Ads);
            play.advance(aimed_s);
            play.game.updates(play.alice);
            let attack = play.attack_of(play.alice, Right, Default::default());
            play.game.act(play.alice, &attack);
            let [x, y, z] = events::<Impact>(&play.game.updates(play.alice))[0].position;
            x.hypot(y - 1.65).atan2(-z).to_degrees()
        };
        (0..20).map(shot).fold(0.0, f32::max)
    };
    // The rifle's bloom is 2.5 degrees from the hip, and 0.12 down the sights.
    assert!((1.5..2.51).contains(&widest_degrees(0.2)));
    assert!(widest_degrees(0.3) < 0.13);
}
