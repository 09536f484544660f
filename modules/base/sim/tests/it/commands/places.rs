//! Looking at places and items, and taking them away.

use lambeer_sim::harness::Update;
use lambeer_testkit::{Arrange, DONE, approved, carrying, with_site};
use serde_json::json;

use super::column;

#[test]
fn near_lists_players_and_things_by_distance_and_contents_looks_inside() {
    let mut play = carrying(&[("Stone", 3), ("Knife", 1)]);
    assert_eq!(play.drop_at("Stone", 10), DONE);
    play.command("Teleport 20 0 0 Alice");
    play.command("Kill Alice");
    let bob = play.join("Bob");
    play.leave(bob);

    let nearby = play.json("near 4 0 16")["nearby"].take();
    assert_eq!(column(&nearby, "kind"), ["item", "player", "corpse", "player"]);
    assert_eq!(column(&nearby, "distance_m"), [6.0, 16.0, 16.0, 4.0], "those who are offline come last");
    assert_eq!(column(&play.json("near 5 Bob")["nearby"], "name"), ["Bob"]);
    assert_eq!(play.json("near")["nearby"].as_array().unwrap().len(), 4);

    let corpse = &nearby[2]["id"];
    assert_eq!(
        column(&play.json(&format!("contents {corpse}"))["items"], "item"),
        ["Item.Stone", "Item.Knife"]
    );
    assert!(
        play.try_command(&format!("contents {corpse}"))
            .starts_with(&format!("corpse {corpse} of Alice (#1)"))
    );
    let found = play.json("find stone")["items"].take();
    assert_eq!(column(&found, "holder"), [json!({ "thing": nearby[0]["id"] }), json!({ "thing": corpse })]);
}

#[test]
fn take_destroys_an_item_with_its_contents_or_part_of_a_stack() {
    let mut play = carrying(&[("Stone", 5), ("Rifle", 1)]);
    let (stones, rifle) = (play.id("Stone"), play.id("Rifle"));
    for count in ["0", "6", "1.5", "4294967296"] {
        assert!(play.try_command(&format!("take {stones} {count}")).starts_with("error:"), "{count}");
    }
    assert!(play.command(&format!("take {stones} 2")).ends_with("count 5 -> 3"));
    play.command(&format!("take {rifle}"));
    assert_eq!((play.count("Stone"), play.present()), (3, 3));
    assert_eq!(play.json("find Rifle")["stacks"], 0);
    assert!(play.try_command(&format!("trace {rifle}")).contains("vanished from Alice (#1), by admin"));
    assert!(play.try_command(&format!("take {rifle}")).contains("there is no item"));
}

#[test]
fn remove_frees_a_sleeper_and_spares_the_maps_own_things() {
    let mut play = with_site(approved(), "bed", "").play();
    let of_the_map = play.things("bed")[0];
    assert!(play.try_command(&format!("remove {of_the_map}")).contains("part of the map"));
    let spawned = play.spawn("bed");
    assert_eq!(play.interact(spawned), DONE);
    play.command(&format!("remove {spawned}"));
    assert_eq!((play.things("bed"), play.shown("activity")), (vec![of_the_map], json!("idle")));
}

#[test]
fn a_player_can_be_sent_to_another_and_told_something_alone() {
    let mut play = carrying(&[]);
    let bob = play.join("Bob");
    play.command("Teleport 30 0 -40 Bob");
    play.command("TeleportTo Bob Alice");
    assert_eq!(play.shown("position"), json!([30.0, 0.0, -40.0]));

    play.command("tell Bob only for you");
    let heard = |update: &Update| matches!(update, Update::Chat(chat) if chat.text == "only for you");
    assert_eq!([play.alice, bob].map(|client| play.updates(client).iter().any(heard)), [false, true]);
}
