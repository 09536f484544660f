//! Who is said to have killed whom, with what and from where.

use lambeer_sim::Blueprint;
use lambeer_sim::harness::Client;
use lambeer_testkit::{Arrange, Play, approved};
use serde_json::{Value, json};

use super::{CHEST_M, Fighting, duel, exact};

fn bloody() -> Blueprint {
    approved().hz(20).rule("[rules]\ncombat.spread.scale = 0\nsurvival.hit.bleeding_chance = 1")
}

/// Alice shoots Bob once in the chest from 10 m, when he has so much Health.
fn shot(rules: Blueprint, health: u32) -> (Play, Client) {
    let (mut play, _, bob) = duel(rules, "Pistol", 10.0);
    play.command(&format!("SetStat Health {health} Bob"));
    play.sight_on([0.0, CHEST_M, -10.0]);
    play.expend(1);
    (play, bob)
}

fn last_death(play: &mut Play) -> Value {
    play.json("history kind death Bob")["entries"][0].take()
}

#[test]
fn a_kill_names_the_killer_the_weapon_and_both_places_after_both_have_left() {
    let (mut play, bob) = shot(exact(), 5);
    [play.alice, bob].into_iter().for_each(|client| play.leave(client));
    play.advance(60.0);
    let death = last_death(&mut play);
    assert_eq!(
        death["text"],
        "Bob (#2) was killed by Alice (#1) with Item.Pistol from 0 0 0 (10.0 m away); death 1"
    );
    assert_eq!(
        [&death["position"], &death["details"]["from"]],
        [&json!([0.0, 0.0, -10.0]), &json!([0.0, 0.0, 0.0])]
    );

    let log = play.json("combatlog Bob")["entries"].take();
    let [kill] = &log.as_array().unwrap()[..] else { panic!("{log}") };
    assert_eq!([&kill["what"], &kill["attacker"], &kill["victim"]], [&json!("kill"), &json!(1), &json!(2)]);
    assert!(play.try_command("combatlog Bob").contains("Alice (#1) hit Bob (#2) with Item.Pistol"));
    for (filter, what) in [("limit 1", "kill"), ("kind death", "death")] {
        assert_eq!(play.json(&format!("combatlog {filter} Bob"))["entries"][0]["what"], what);
    }
}

#[test]
fn a_death_by_bleeding_is_credited_to_its_wound_even_after_a_restart() {
    let (mut play, bob) = shot(bloody(), 30);
    play.seat(bob).mute = true;
    play.restart(bloody());
    play.command("Teleport 300 0 0 Alice");
    let bob = play.join("Bob");
    play.advance(90.0);
    play.step();

    let expected =
        "Bob (#2) died of bleeding, wounded by Alice (#1) with Item.Pistol from 0 0 0 (10.0 m away); death 1";
    assert_eq!(last_death(&mut play)["text"], expected);
    assert!(!play.client(bob).is_alive());
    let line = play.json("combatlog Alice")["entries"][0].take();
    assert_eq!(
        [&line["what"], &line["attacker"], &line["means"]],
        [&json!("death"), &json!(1), &json!("bleeding")]
    );
}

#[test]
fn a_wound_that_was_bandaged_or_has_killed_already_earns_nothing() {
    for ending in [["Survival Clear Bob", "Survival Bleed Bob"], ["Kill Bob", "Respawn Bob"]] {
        let (mut play, _) = shot(bloody(), 100);
        for line in ending.into_iter().chain(["SetStat Health 1 Bob"]) {
            play.command(line);
        }
        play.advance(20.0);
        let death = last_death(&mut play);
        assert_eq!(
            [&death["details"]["cause"], &death["other"]],
            [&json!("bleeding"), &Value::Null],
            "{ending:?}"
        );
    }
}

#[test]
fn a_hit_that_did_nothing_says_why() {
    let (mut play, _, _) = duel(exact(), "Pistol", 10.0);
    play.command("God Bob");
    play.sight_on([0.0, CHEST_M, -10.0]);
    play.expend(1);
    assert!(play.try_command("combatlog kind hit Bob").contains("0.0 to the torso (god)"));
}

#[test]
fn the_log_reaches_past_its_first_hundred_entries() {
    let (mut play, _) = shot(exact(), 100);
    play.sight_on([50.0, CHEST_M, -10.0]);
    for _ in 0..120 {
        play.pull();
        play.run(1.0);
    }
    let first = play.json("combatlog limit 1 kind hit Alice")["entries"][0].take();
    assert_eq!(first["victim"], 2);
}

#[test]
fn a_weapon_may_start_an_effect_and_is_credited_with_what_that_does() {
    let barbed = || exact().rule("rules.combat.firearms.Pistol.applies.bleeding = 1");
    let (mut play, bob) = shot(barbed(), 30);
    assert!(play.client(bob).has_effect("bleeding"));
    play.advance(120.0);
    assert!(last_death(&mut play)["text"].as_str().unwrap().contains("bleeding, wounded by Alice"));

    let (mut play, _, bob) = duel(barbed(), "Pistol", 10.0);
    play.command("God Bob");
    play.sight_on([0.0, CHEST_M, -10.0]);
    play.expend(1);
    assert!(!play.client(bob).has_effect("bleeding"));
}
