//! Commands on players who have left.

use lambeer_sim::Stat;
use lambeer_sim::messages::Say;
use lambeer_testkit::{Play, approved, carrying};
use serde_json::json;

use super::column;

/// Bob has left with a knife, and that has been saved.
fn without_bob() -> Play {
    let mut play = carrying(&[]);
    let bob = play.join("Bob");
    play.command("Give Knife Bob");
    play.leave(bob);
    play.save();
    play
}

#[test]
fn what_is_done_to_an_offline_player_is_saved_and_waits_for_them() {
    let mut play = without_bob();
    for line in
        ["Give Bandage 3", "SetStat Hunger 40", "Survival Fracture", "Teleport 5 0 7", "Blood 0.5", "mute"]
    {
        play.command(&format!("{line} Bob"));
    }
    play.advance(600.0);
    play.restart(approved());
    let stats = play.json("stats Bob");
    assert_eq!(
        [&stats["online"], &stats["muted"], &stats["blood"]],
        [&json!(false), &json!(true), &json!(0.5)]
    );
    assert_eq!(column(&play.json("inventory Bob")["items"], "count"), [1, 3]);
    assert_eq!(play.present(), 4);

    let bob = play.join("Bob");
    assert_eq!((play.client(bob).stat(Stat::Hunger), play.count_of(bob, "Bandage")), (Some(40.0), 3));
    assert_eq!(play.json("stats Bob")["position"], json!([5.0, 0.0, 7.0]));
    assert!(play.json("stats Bob")["effects"].as_array().unwrap().contains(&json!("fracture")));
    assert_eq!(play.outcome_for(bob, &Say { text: "hello".into() }), "muted");
}

#[test]
fn an_offline_player_who_is_killed_leaves_one_corpse_and_can_be_respawned() {
    let mut play = without_bob();
    play.command("Kill Bob");
    play.restart(approved());
    assert_eq!((play.things("corpse").len(), play.present()), (1, 1));
    assert_eq!(play.json("inventory Bob")["items"], json!([]));
    play.command("Respawn Bob");
    play.restart(approved());
    let bob = play.join("Bob");
    assert!(play.client(bob).is_alive());
    assert_eq!(play.things("corpse").len(), 1);
}

#[test]
fn what_needs_a_body_or_a_listener_says_that_they_are_offline() {
    let mut play = without_bob();
    for line in ["Damage 5 Bob", "kick Bob", "tell Bob hello", "Activity rest Bob"] {
        assert!(play.try_command(line).contains("is offline"), "{line}");
    }
    play.command("Give Stone @all");
    assert_eq!(play.present(), 2, "@all is those who are online");
}

#[test]
fn a_forgotten_character_takes_no_command() {
    let mut play = without_bob();
    play.command("forget Bob");
    for line in ["Give Stone #2", "stats #2", "mute #2", "TeleportTo #2 Alice", "deaths #2", "history #2"] {
        assert_eq!(play.try_command(line).lines().next(), Some("error: #2 has been forgotten"), "{line}");
    }
}

#[test]
fn characters_lists_everybody_by_any_part_of_a_name() {
    let mut play = without_bob();
    for (line, names) in [
        ("characters", vec!["Alice", "Bob"]),
        ("characters offline", vec!["Bob"]),
        ("characters LIC", vec!["Alice"]),
        ("characters #2", vec!["Bob"]),
        ("characters offline lic", vec![]),
    ] {
        assert_eq!(column(&play.json(line)["characters"], "name"), names, "{line}");
    }
}

#[test]
fn a_selected_player_stands_in_only_where_no_name_is_needed() {
    let mut play = without_bob();
    play.command("--selected #2 Give Stone 2");
    play.command("--selected #2 Give Stone 5 Alice");
    assert_eq!(column(&play.json("--selected #2 inventory")["items"], "count"), [1, 2]);
    assert_eq!(play.count("Stone"), 5);
    assert!(play.try_command("--selected #1 kick").contains("PLAYER is missing"));
}
