//! `deaths` and `Compensate`.

use lambeer_sim::messages::Destination::Stowed;
use lambeer_testkit::{DONE, Play, approved, carrying};
use serde_json::{Value, json};

use super::column;

/// Returns what `inventory` shows of each item, without the ids.
fn carried(play: &mut Play) -> Vec<Value> {
    let mut items = play.json("inventory Alice")["items"].as_array().unwrap().clone();
    for item in &mut items {
        item["id"].take();
        item["in"].take();
    }
    items
}

#[test]
fn a_dead_offline_player_gets_copies_of_what_they_held_once() {
    let mut play = carrying(&[("Backpack", 1), ("Rifle", 1), ("Shirt", 1), ("Knife", 20), ("Waterskin", 1)]);
    play.command("Damage 9");
    let rifle = play.id("Rifle");
    let (held, present) = (carried(&mut play), play.present());
    play.command("Kill");
    play.restart(approved());
    play.game.leave(play.alice);

    let given = play.json("Compensate 1 Alice")["given"].take();
    let copy = &given.as_array().unwrap().iter().find(|row| row["original"] == rifle).unwrap()["id"];
    assert_eq!((carried(&mut play), play.present()), (held.clone(), 2 * present));
    for id in [&json!(rifle), copy] {
        assert!(play.try_command(&format!("trace {id}")).contains(&format!("as a copy of item {rifle}")));
    }

    play.restart(approved());
    assert!(play.try_command("Compensate 1 Alice").contains("already"));
    play.command("Respawn");
    assert_eq!((carried(&mut play), play.present()), (held, 2 * present));
}

#[test]
fn a_crash_undoes_the_copies_and_the_mark_together() {
    let mut play = carrying(&[("Knife", 1)]);
    play.command("Kill");
    play.save();
    play.command("Compensate 1");
    play.crash(approved());
    play.command("Compensate 1");
    assert_eq!(play.present(), 2);
}

#[test]
fn one_item_can_be_given_and_the_rest_later() {
    let mut play = carrying(&[("Rifle", 1), ("Stone", 2)]);
    let rifle = play.id("Rifle");
    play.command("Kill");
    play.command("Respawn");
    play.command(&format!("Compensate 1 {rifle}"));
    assert_eq!(["Rifle", "RifleRound", "Stone"].map(|kind| play.count(kind)), [1, 31, 0]);
    play.command("Compensate 1");
    assert_eq!(["Rifle", "RifleRound", "Stone"].map(|kind| play.count(kind)), [1, 31, 2]);
    for line in ["Compensate 2", "Compensate 1 999", "Compensate first", "Compensate -1"] {
        assert!(play.try_command(line).starts_with("error:"), "{line}");
    }
}

#[test]
fn what_does_not_fit_stays_owed() {
    let mut play = carrying(&[("Stone", 30), ("Bandage", 1)]);
    play.command("Kill");
    play.command("Respawn");
    let stones = play.give("Stone", 45);
    let reply = play.command("Compensate 1");
    assert!(reply.contains("given 1 x Item.Bandage") && reply.contains("cannot take"), "{reply}");
    assert!(play.count("Stone") < 75);

    let own: Vec<_> =
        play.inventory().all_of("Stone").map(|stack| stack.id).filter(|id| *id <= stones).collect();
    for stack in own {
        play.command(&format!("take {stack}"));
    }
    play.command("Compensate 1");
    assert_eq!((play.count("Stone"), play.count("Bandage")), (30, 1));
}

#[test]
fn the_last_ten_deaths_with_items_are_kept_until_the_player_is_forgotten() {
    let mut play = carrying(&[]);
    for death in 1..=14 {
        if death != 13 {
            play.give("Stone", death);
        }
        play.command("Kill");
        play.command("Respawn");
    }
    let deaths = play.json("deaths");
    assert_eq!(column(&deaths["deaths"], "death"), [14, 12, 11, 10, 9, 8, 7, 6, 5, 4]);
    assert_eq!(deaths["count"], 14);

    play.game.leave(play.alice);
    play.command("forget Alice");
    assert_eq!(
        lambeer_sim::host::prelude::NotesInternals::count(&play.game.game().world().notes),
        1,
        "the map's sites"
    );
}

#[test]
fn an_item_that_was_recovered_or_lost_twice_is_given_once_at_most() {
    let mut play = carrying(&[("Knife", 1)]);
    let knife = play.id("Knife");
    let recover = |play: &mut Play| {
        play.command("Respawn");
        let corpse = play.json(&format!("trace {knife}"))["holder"]["thing"].as_u64().unwrap();
        play.interact(corpse);
        assert_eq!(play.shift(knife, 1, Stowed), DONE);
    };
    play.command("Kill");
    recover(&mut play);
    assert!(play.try_command("Compensate 1").contains("has that again"));

    play.command("Kill");
    play.command("Compensate 1");
    assert!(play.try_command("Compensate 2").contains("already"));
    recover(&mut play);
    play.command("Kill");
    assert!(play.try_command(&format!("Compensate 3 {knife}")).contains("already"));
    assert_eq!(play.present(), 2);
}
