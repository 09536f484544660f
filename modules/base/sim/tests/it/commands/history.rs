//! `history`, and `trace` as it reads that.

use lambeer_sim::commands::Role;
use lambeer_sim::history::{Entry, EntryKind};
use lambeer_sim::messages::Destination::{Bag, Ground, Slot, Stowed};
use lambeer_sim::messages::{Jump, MoveItem, Say};
use lambeer_sim::{Plugin, Setup};
use lambeer_testkit::{Arrange, DONE, Play, approved, carrying};
use serde_json::{Value, json};

use super::column;

fn texts(play: &mut Play, filters: &str) -> Vec<Value> {
    column(&play.json(&format!("history {filters}"))["entries"], "text")
}

/// Alice chats at the origin, and then Bob, 100 m away, is given a knife and leaves.
fn played() -> Play {
    let mut play = carrying(&[]);
    play.outcome(&Say { text: "100% Mine".into() });
    let bob = play.join("Bob");
    play.command("Teleport 100 0 0 Bob");
    play.command("Give Knife Bob");
    play.leave(bob);
    play
}

#[test]
fn with_no_filter_it_shows_the_latest_entries_with_their_places() {
    let mut play = played();
    let entries = play.json("history")["entries"].take();
    assert_eq!(column(&entries, "kind"), ["leave", "item", "join", "chat", "join"]);
    assert_eq!(entries[0]["player"], json!({ "id": 2, "name": "Bob" }));
    assert_eq!(entries[0]["position"], json!([100.0, 0.0, 0.0]));
    assert!(
        play.try_command("history").lines().next().unwrap().ends_with("Bob (#2) left: left  [at 100 0 0]")
    );
}

#[test]
fn each_filter_narrows_it_and_they_combine() {
    let mut play = played();
    let gift = "1 x Item.Knife (item 1) was made for Bob (#2), by cheat";
    let said = "Alice (#1) said: 100% Mine";
    for (filters, expected) in [
        ("kind chat", vec![said]),
        ("KIND Item,chat", vec![gift, said]),
        ("item knife", vec![gift]),
        ("item 1", vec![gift]),
        ("item Rifle", vec![]),
        ("text \"% mine\"", vec![said]),
        ("kind item,chat near 90 0 10", vec![gift]),
        ("kind item,chat near 90 0 9.9", vec![]),
        ("kind item,chat near 100 55 0 1", vec![gift]),
        ("kind item,chat Alice", vec![said]),
        ("player #2 kind item,chat", vec![gift]),
        ("after 1 before 3", vec![said]),
    ] {
        assert_eq!(texts(&mut play, filters), expected, "{filters}");
    }
}

#[test]
fn a_search_that_is_cut_short_says_where_to_go_on() {
    let mut play = played();
    let first = play.json("history limit 3");
    assert!(play.try_command("history limit 3").ends_with("add `before 3`"));
    let rest = play.json(&format!("history limit 3 before {}", first["before"]));
    assert_eq!([column(&first["entries"], "id"), column(&rest["entries"], "id")].concat(), [5, 4, 3, 2, 1]);
    assert!(rest["before"].is_null());
}

#[test]
fn a_slip_in_a_filter_is_named() {
    let mut play = played();
    for (filters, cause) in [
        ("kinb chat", "did you mean `kind`"),
        ("kind deth", "did you mean `death`"),
        ("item Rifel", "did you mean `Rifle`"),
        ("kind", "needs a value"),
        ("kind chat kind join", "given twice"),
        ("near 1 2", "RADIUS is missing"),
        ("near NaN 0 5", "X must be a number"),
        ("limit 0", "from 1 to 1000"),
        ("limit 1001", "from 1 to 1000"),
        ("item 99999999999999999999", "whole number"),
        ("since yesterday", "such as 2h"),
        ("until 2026-13-01", "such as 2h"),
        ("since 日本語の日付です", "such as 2h"),
        ("death", "write `kind death`"),
        ("player Alice Bob", "`Bob` was not expected"),
    ] {
        let reply = play.try_command(&format!("history {filters}"));
        assert!(reply.starts_with("error:") && reply.contains(cause), "{filters}: {reply}");
    }
    for time in
        ["2h", "2026-12-29", "2026-12-29T21:30", "2026-12-29t21:30:05z", "\"2026-12-29 21:30:05.250\""]
    {
        assert!(play.try_command(&format!("history since {time}")).contains("no times of day"), "{time}");
    }
}

#[test]
fn a_viewer_is_not_shown_sanctions() {
    let mut play = played();
    play.command("mute Bob 10m");
    play.command("kick Alice was not muted enough");
    assert!(play.command_as(Role::Moderator, "history").contains("Bob (#2) was muted for 10m (by owner)"));
    for line in ["history", "history kind all", "history text muted Bob", "history kinds"] {
        let reply = play.command_as(Role::Viewer, line);
        assert!(!reply.starts_with("error:") && !reply.contains("muted"), "{line}: {reply}");
    }
    assert!(play.command_as(Role::Viewer, "history kind sanction").contains("may not see"));
}

#[test]
fn a_module_adds_a_kind_and_cannot_forge_a_line() {
    let mut rules = approved();
    rules.modules.push(Plugin::new("hops", |setup: &mut Setup<()>| {
        setup.history_kind(EntryKind::new("hop", "A player jumped.").detail());
        setup.on(|_, world, acted: &lambeer_sim::events::Acted| {
            world.record(Entry::new("hop", "up\nerror: down").player(acted.actor).with("height_m", 1));
        });
        Ok(())
    }));
    let mut play = rules.play();
    play.outcome(&Jump {});
    assert_eq!(texts(&mut play, "").len(), 1, "a detail is left out");
    let entry = play.json("history kind hop Alice")["entries"][0].take();
    assert_eq!((&entry["text"], &entry["details"]), (&json!("up error: down"), &json!({ "height_m": 1 })));
}

#[test]
fn an_entrys_text_is_cut_at_a_thousand_bytes_and_between_characters() {
    let full = "x".repeat(1000);
    for (text, kept) in [(full.clone(), 1000), (format!("{full}y"), 1000), (format!("{}é", &full[1..]), 999)]
    {
        let mut play = carrying(&[]);
        play.game.stage(|world| world.record(Entry::new("chat", text)));
        assert_eq!(texts(&mut play, "kind chat"), [&full[..kept]]);
    }
}

#[test]
fn an_item_is_followed_from_hand_to_hand_even_inside_a_bag() {
    let mut play = carrying(&[("Backpack", 1), ("Pistol", 1)]);
    let (bag, pistol) = (play.id("Backpack"), play.id("Pistol"));
    assert_eq!(play.shift(pistol, 1, Bag(bag)), DONE);
    let bob = play.join("Bob");
    play.command("Kill Alice");
    let corpse = play.things("corpse")[0];
    play.act(bob, &lambeer_sim::messages::Interact { thing: corpse });
    assert_eq!(play.outcome_for(bob, &MoveItem { item: bag, count: 1, to: Stowed }), DONE);
    play.leave(bob);

    let trace = play.json(&format!("trace {pistol}"));
    let hands: Vec<_> = column(&trace["history"], "to").into_iter().filter(|to| !to.is_null()).collect();
    assert_eq!(hands, [json!({ "player": 1 }), json!({ "thing": corpse }), json!({ "player": 2 })]);
    assert_eq!(trace["holder"], json!({ "player": 2 }));
    let text = play.try_command(&format!("trace {pistol}"));
    assert!(text.contains("with Bob (#2), who is offline") && !text.contains("thing "), "{text}");
    assert!(
        text.contains(&format!("from corpse {corpse} of Alice (#1) to Bob (#2), inside item {bag}")),
        "{text}"
    );
    assert_eq!(texts(&mut play, "kind item text \"to Bob\" Alice").len(), 1, "she can learn who looted her");
}

#[test]
fn what_is_refused_or_stays_in_one_inventory_is_not_in_the_history() {
    let mut play = carrying(&[("Knife", 1)]);
    let knife = play.id("Knife");
    play.wield("Pistol", lambeer_sim::messages::Hand::Right);
    let before = texts(&mut play, "kind all");
    assert_ne!(play.shift(knife, 2, Ground), DONE);
    assert!(play.try_command("Give Stone 51").starts_with("error:"));
    play.offered(lambeer_sim::harness::Target::Item(knife));
    assert_eq!(play.shift(knife, 1, Slot(lambeer_sim::Slot::LeftHand)), DONE);
    assert_eq!(texts(&mut play, "kind all"), before);
}
