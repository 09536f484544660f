//! Sleeping in a bed.

mod respawning;

use lambeer_sim::Gait::{Jog, Walk};
use lambeer_sim::Stat::{Energy, Hunger, Sleep};
use lambeer_sim::harness::Client;
use lambeer_sim::messages::{Interact, Jump};
use lambeer_sim::{Blueprint, EntityId, Site, Vec3};
use lambeer_testkit::{Arrange, Play, TICK_RATES, approved, near, standard};

/// Returns a game with a bed so far ahead of Alice, and the action that uses it.
fn bedroom(rules: Blueprint, ahead_m: f32) -> (Play, Interact) {
    let position = Vec3::NEG_Z * ahead_m;
    let bed = Site::new("bed", position);
    let mut play = rules.map(|map| map.sites.push(bed)).play();
    play.run(0.5);
    let seen = play.client(play.alice).entities().next().map(|entity| entity.id());
    let Some(EntityId::Thing(thing)) = seen else { panic!("Alice sees no bed") };
    (play, Interact { thing })
}

fn asleep(rules: Blueprint) -> (Play, Interact) {
    let (mut play, bed) = bedroom(rules, 1.0);
    play.game.act(play.alice, &bed);
    assert!(play.has("sleeping"));
    (play, bed)
}

fn sleeps(play: &Play, client: Client) -> bool {
    play.client(client).has_effect("sleeping")
}

#[test]
fn sleep_restores_its_totals_and_upkeep_goes_on() {
    for hz in TICK_RATES {
        let (mut play, _) = asleep(standard().hz(hz));
        play.set(Energy, 0.0);
        play.set(Sleep, 0.0);
        play.advance(60.0);
        near(play.get(Energy), 5.0);
        near(play.get(Sleep), 10.0);
        near(play.get(Hunger), 99.5);
    }
}

#[test]
fn refills_take_twenty_and_ten_minutes() {
    for (stat, seconds) in [(Energy, 1200.0), (Sleep, 600.0)] {
        let (mut play, _) = asleep(approved());
        play.set(stat, 0.0);
        play.advance(seconds - 1.0);
        assert!(play.get(stat) < 100.0);
        play.advance(1.0);
        assert_eq!(play.get(stat), 100.0);
        play.advance(10.0);
        assert!(play.has("sleeping"));
    }
}

#[test]
fn hunger_makes_sleep_less_restful() {
    let [hungry, starving] = [30.0, 10.0].map(|hunger| {
        let (mut play, _) = asleep(standard());
        play.set(Energy, 50.0);
        play.set(Hunger, hunger);
        play.change(Energy, 60.0)
    });
    assert!(0.0 < starving && starving < hungry && hungry < 5.0);
}

#[test]
fn a_bed_must_be_within_two_metres_and_in_sight() {
    let walled = approved().solid([-3.0, 0.0, -1.1], [3.0, 3.0, -0.9]);
    let cases = [
        (approved(), 2.0, None),
        (approved(), 2.01, Some("out_of_reach")),
        (walled, 1.9, Some("out_of_sight")),
    ];
    for (rules, ahead_m, refusal) in cases {
        let (mut play, bed) = bedroom(rules, ahead_m);
        play.game.act(play.alice, &bed);
        assert_eq!(play.game.refusals(play.alice), Vec::from_iter(refusal));
        assert_eq!(play.has("sleeping"), refusal.is_none());
    }
}

#[test]
fn a_key_held_on_lying_down_is_ignored_until_released() {
    for gait in [Walk, Jog] {
        let (mut play, bed) = bedroom(approved(), 5.0);
        play.command("Resume");
        play.hold(Some(gait));
        while play.position().z > -3.1 {
            play.step();
        }
        play.game.act(play.alice, &bed);
        let lying_at = play.position();
        play.run(5.0);
        assert_eq!((play.position(), play.rate(Energy)), (lying_at, 5.0));
        play.hold(None);
        assert!(play.has("sleeping"));
        play.hold(Some(gait));
        assert!(!play.has("sleeping"));
    }
}

#[test]
fn a_second_key_is_fresh_movement() {
    let (mut play, bed) = bedroom(approved(), 1.0);
    play.hold(Some(Walk));
    play.game.act(play.alice, &bed);
    assert!(play.has("sleeping"));
    play.game.seat(play.alice).input.right = 127;
    play.step();
    assert!(!play.has("sleeping"));
}

#[test]
fn whatever_ends_sleep_frees_the_bed() {
    let endings: [fn(&mut Play, &Interact); 7] = [
        |play, _| play.hold(Some(Walk)),
        |play, _| drop(play.command("Damage 1 Alice")),
        |play, _| drop(play.command("Kill Alice")),
        |play, _| drop(play.command("kick Alice")),
        |play, _| play.game.leave(play.alice),
        |play, _| play.game.act(play.alice, &Jump {}),
        |play, bed| play.game.act(play.alice, bed),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let (mut play, bed) = asleep(approved());
        let bob = play.join("Bob");
        play.act(bob, &bed);
        assert_eq!(play.refusals(bob), ["occupied"]);
        end(&mut play, &bed);
        play.act(bob, &bed);
        assert!(sleeps(&play, bob), "ending {index}");
    }
}

#[test]
fn neither_a_drain_nor_looking_around_wakes_a_sleeper() {
    let (mut play, _) = asleep(approved());
    play.game.seat(play.alice).input.set_look(90.0, 30.0);
    play.command("Survival Bleed");
    play.advance(60.0);
    assert!(play.has("sleeping"));
}

#[test]
fn of_two_who_take_a_bed_in_one_tick_one_sleeps() {
    let (mut play, bed) = bedroom(approved(), 1.0);
    let both = [play.alice, play.join("Bob")];
    both.into_iter().for_each(|client| play.queue(client, &bed));
    play.step();
    let mut outcomes = both.map(|client| (sleeps(&play, client), play.refusals(client)));
    outcomes.sort();
    assert_eq!(outcomes, [(false, vec!["occupied".to_owned()]), (true, vec![])]);
}

#[test]
fn sleep_dims_the_screen_and_skips_no_time() {
    let (mut play, _) = asleep(approved());
    assert_eq!(play.client(play.alice).effect_text("sleeping").unwrap().screen_dim, 0.22);
    play.command("Resume");
    let before = play.number("next_infection_check_s");
    play.run(10.0);
    near(before - play.number("next_infection_check_s"), 10.0);
}

#[test]
fn a_bed_is_offered_to_whoever_could_use_it_and_shows_its_sleeper() {
    let mut play = standard().play();
    let bob = play.join("Bob");
    let bed = lambeer_sim::harness::Target::Thing(play.spawn("bed"));
    play.do_verb(bed, "sleep");
    assert_eq!(play.offered(bed), ["wake: Get up"]);
    assert_eq!(
        play.verbs(bob, bed)[0].refusal.as_deref(),
        Some("Somebody is asleep in that bed. Find another.")
    );
    let seen = play.client(bob);
    let alice = seen.entity(lambeer_sim::EntityId::Actor(play.actor(play.alice).0)).unwrap();
    assert_eq!(seen.entity_fields(alice)["asleep"], true);
    play.do_verb(bed, "wake");
    assert!(!play.has("sleeping"));
}
