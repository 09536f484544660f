//! What a zombie notices, and for how long.

use lambeer_sim::messages::Strike;
use lambeer_sim::{Blueprint, Gait, Stance, Vec3};
use lambeer_testkit::{Arrange, Play, TICK_RATES, within};

use super::{Admin, Fighting, exact};

/// Returns a walker that stands at the origin and faces +Z, with Alice far in front of it.
fn watcher(rules: Blueprint) -> (Play, u64) {
    let mut play = rules.play();
    play.command("Teleport 0 0 100 Alice");
    let id = play.make("walker", 0.0, 0.0);
    (play, id)
}

fn is_seen(rules: Blueprint, stance: Stance, degrees: f32, distance_m: f32) -> bool {
    let (mut play, id) = watcher(rules);
    play.steer(|input| input.stance = stance);
    play.advance(0.1);
    let (sin, cos) = degrees.to_radians().sin_cos();
    play.command(&format!("Teleport {} 0 {} Alice", sin * distance_m, cos * distance_m));
    play.advance(1.0);
    play.state(id) == "chasing"
}

#[test]
fn it_sees_thirty_metres_and_less_of_a_player_who_is_low() {
    for (stance, limit_m) in [(Stance::Standing, 30.0), (Stance::Crouched, 18.0), (Stance::Prone, 9.0)] {
        assert!(is_seen(exact(), stance, 0.0, limit_m - 0.2), "{stance:?}");
        assert!(!is_seen(exact(), stance, 0.0, limit_m + 0.2), "{stance:?}");
    }
}

#[test]
fn it_sees_only_within_its_cone_and_never_through_a_solid() {
    for (degrees, expected) in [(59.0, true), (-59.0, true), (61.0, false), (-61.0, false), (180.0, false)] {
        assert_eq!(is_seen(exact(), Stance::Standing, degrees, 10.0), expected, "{degrees}");
    }
    let wall = |height_m| exact().solid([-5.0, 0.0, 9.0], [5.0, height_m, 9.3]);
    assert!(!is_seen(wall(2.0), Stance::Standing, 0.0, 10.0));
    assert!(is_seen(wall(1.3), Stance::Standing, 0.0, 10.0));
    assert!(!is_seen(wall(1.3), Stance::Crouched, 0.0, 10.0));
}

#[test]
fn neither_night_nor_rain_changes_what_it_sees() {
    let (mut play, id) = watcher(exact());
    play.commands(&["Time 01:00", "Rain 1", "Teleport 0 0 29.8 Alice"]);
    play.advance(1.0);
    assert_eq!(play.state(id), "chasing");
}

/// Returns whether a walker hears Alice pass behind it at a distance.
fn hears_steps(prepare: impl Fn(&mut Play), stance: Stance, gait: Gait, distance_m: f32) -> bool {
    let (mut play, id) = watcher(exact());
    prepare(&mut play);
    play.steer(|input| {
        input.stance = stance;
        input.set_look(-90.0, 0.0);
    });
    play.command(&format!("Teleport -2 0 {} Alice", -distance_m));
    play.hold(Some(gait));
    play.advance(2.5);
    play.state(id) != "idle"
}

#[test]
fn footsteps_carry_by_gait() {
    use {Gait::*, Stance::*};
    for (stance, gait, radius_m) in
        [(Crouched, Walk, 2.0), (Standing, Walk, 4.0), (Standing, Jog, 10.0), (Standing, Sprint, 15.0)]
    {
        assert!(hears_steps(|_| {}, stance, gait, radius_m - 0.2), "{stance:?} {gait:?}");
        assert!(!hears_steps(|_| {}, stance, gait, radius_m + 0.2), "{stance:?} {gait:?}");
    }
}

#[test]
fn the_footsteps_of_a_screamers_killer_carry_less_far() {
    let slay = |play: &mut Play| {
        let screamer = play.make("screamer", 200.0, 200.0);
        play.command(&format!("Strike {screamer} 800 Alice"));
    };
    assert!(hears_steps(slay, Stance::Standing, Gait::Jog, 6.8));
    assert!(!hears_steps(slay, Stance::Standing, Gait::Jog, 7.2));
}

#[test]
fn a_shot_carries_further_than_a_suppressed_one() {
    use lambeer_sim::messages::{Handle, Work};
    for (is_suppressed, distance_m, expected) in
        [(false, 149.0, true), (true, 39.0, true), (true, 41.0, false)]
    {
        let (mut play, id) = watcher(exact());
        play.command(&format!("Teleport 0 0 {distance_m} Alice"));
        play.arm("Pistol");
        if is_suppressed {
            let work = Work::Attach(play.give("Suppressor", 1));
            let item = play.id("Pistol");
            play.outcome(&Handle { item, work });
            play.advance(3.0);
        }
        play.attack_at(Vec3::new(0.0, 0.0, 300.0), Strike::Primary);
        play.advance(0.1);
        assert_eq!(play.state(id) == "investigating", expected, "{is_suppressed} {distance_m}");
    }
}

#[test]
fn it_goes_to_where_a_noise_was_and_gives_up_ten_seconds_later() {
    for hz in TICK_RATES {
        let (mut play, id) = watcher(exact().hz(hz));
        play.command("Lambeer.Noise 19 20 0 0");
        play.advance(1.0);
        assert_eq!(play.state(id), "idle");
        play.command("Lambeer.Noise 21 20 0 0");
        play.advance(5.0);
        within(play.place_of(id).x.into(), 16.0, 0.3);
        assert_eq!(play.about(id)["because"], "it heard a noise (noise) 5 s ago");
        play.advance(4.9);
        assert!(play.state(id) == "investigating" && play.place_of(id).distance(Vec3::X * 20.0) < 1.2);
        play.advance(0.2);
        assert_eq!(play.state(id), "idle");
    }
}

#[test]
fn a_bottle_draws_it_to_where_it_lands_and_not_to_the_thrower() {
    let (mut play, id) = watcher(exact());
    play.command("Teleport -20 0 -12 Alice");
    play.arm("Bottle");
    play.attack_at(Vec3::new(10.0, 15.0, -12.0), Strike::Throw);
    play.steer(|input| input.stance = Stance::Prone);
    play.advance(9.0);
    let bottle = super::place(
        &play.json("near 0 0 100")["nearby"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["kind"] == "item")
            .unwrap()
            .clone(),
    );
    assert!(bottle.x > 0.0 && play.place_of(id).distance(bottle) < 1.5, "{bottle} {}", play.about(id));
}

#[test]
fn it_goes_to_where_it_last_saw_its_prey_and_then_loses_interest() {
    let (mut play, id) = watcher(exact());
    play.command("Teleport 0 0 20 Alice");
    play.advance(1.0);
    play.command("Teleport 100 0 -50 Alice");
    play.advance(9.0);
    assert!(play.state(id) == "investigating" && play.place_of(id).distance(Vec3::Z * 20.0) < 1.2);
    play.advance(1.2);
    assert_eq!(play.state(id), "idle");
}

#[test]
fn it_comes_for_whoever_hurt_it_from_beyond_its_sight() {
    let (mut play, id) = watcher(exact());
    play.command(&format!("Strike {id} 10 Alice"));
    play.advance(2.0);
    assert_eq!(play.about(id)["because"], "it was hit by Alice (#1) 2 s ago");
    within(play.place_of(id).z.into(), 6.4, 0.3);
}

#[test]
fn it_leaves_alone_a_player_whom_nothing_can_hurt() {
    let haven = "rules.zones.places.haven = { effect = 'safe_zone', center = [0, 10], radius_m = 2 }";
    assert!(!is_seen(exact().rule(haven), Stance::Standing, 0.0, 10.0));
    assert!(is_seen(exact().rule(haven), Stance::Standing, 0.0, 13.0));
}

#[test]
fn struck_from_behind_it_turns_on_its_attacker_at_once() {
    let (mut play, id) = watcher(exact());
    play.arm("Knife");
    play.step_to(0.0, -1.0);
    play.attack_at(Vec3::Y, Strike::Primary);
    play.advance(1.0);
    assert_eq!((play.health(id), play.state(id)), (78.0, "attacking".into()));
}

#[test]
fn players_who_are_hidden_do_not_hide_one_who_is_not() {
    let mut play = exact().solid([0.5, 0.0, 2.0], [5.0, 3.0, 2.2]).play();
    (1..=5).for_each(|number| _ = play.join_at(&format!("P{number}"), 2.0, 2.5 + number as f32 * 0.5));
    play.step_to(0.0, 20.0);
    let id = play.make("walker", 0.0, 0.0);
    play.advance(1.0);
    assert_eq!(play.about(id)["prey"], 1);
}

#[test]
fn a_player_in_a_safe_zone_neither_draws_nor_staggers_it() {
    let (mut play, id) = watcher(
        exact().rule("rules.zones.places.haven = { effect = 'safe_zone', center = [0, 0], radius_m = 50 }"),
    );
    play.step_to(0.0, -1.0);
    play.attack_at(Vec3::Y, Strike::Shove);
    play.advance(0.5);
    assert_ne!(play.state(id), "stunned");
    play.advance(12.0);
    play.hold(Some(Gait::Sprint));
    play.advance(1.0);
    assert_eq!(play.state(id), "idle");
}
