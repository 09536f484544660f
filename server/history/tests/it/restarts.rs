//! The history under a real game, through restarts, crashes, restores and wipes.

use std::sync::Arc;
use std::time::Duration;

use lambeer_history::{History, WorldMark};
use lambeer_sim::harness::Harness;
use lambeer_sim::history::archive::Filter;
use lambeer_sim::host::prelude::*;
use lambeer_testkit::approved;
use serde_json::json;

use super::{ROOMY, Site, everything, settle, texts};

fn attach(site: &Site, game: &mut Harness) -> Arc<History> {
    let history = Arc::new(site.try_open(ROOMY, WorldMark::of(game.game())).unwrap());
    game.game().keep_history_in(history.clone());
    history
}

/// Starts a world in which Alice has been given a knife, which is item 1.
fn begin(site: &Site) -> (Harness, Arc<History>) {
    let mut game = Harness::new(approved());
    let history = attach(site, &mut game);
    let alice = game.join("Alice");
    game.command("Give Knife Alice");
    game.seat(alice).mute = true;
    (game, history)
}

#[test]
fn a_crash_ends_each_session_at_about_when_it_happened() {
    let site = Site::new();
    let (mut game, history) = begin(&site);
    game.save();
    for _ in 0..30 {
        site.wait(Duration::from_secs(20));
        settle(&history);
    }
    site.wait(Duration::from_secs(7200));
    game.reopen(approved());
    drop(history);
    let history = attach(&site, &mut game);

    assert!(
        game.try_command("history kind leave Alice")
            .contains("Alice (#1) left: the server ended without warning")
    );
    let key = game.game().world().actors.all().next().unwrap().identity().unwrap();
    assert!((540..=600).contains(&history.profile(key).unwrap().play_time.as_secs()));
}

#[test]
fn an_id_that_a_restored_world_hands_out_again_has_no_past() {
    let site = Site::new();
    let (mut game, history) = begin(&site);
    game.save();
    game.command("Advance 1m");
    let bob = game.join("Bob");
    game.command("Give Crowbar Bob");
    game.seat(bob).mute = true;
    settle(&history);
    game.reopen(approved());
    drop(history);
    let history = attach(&site, &mut game);

    game.join("Carol");
    game.command("Give Stone Carol");
    let trace = game.try_command("trace 2");
    assert!(trace.contains("Carol (#2)") && !trace.contains("Bob"), "{trace}");
    assert!(game.try_command("trace 1").contains("was made for Alice"));
    assert!(!game.try_command("history #2").contains("Bob"));
    assert_eq!(
        game.json("history text Crowbar")["entries"][0]["player"],
        json!({ "id": null, "name": "Bob" })
    );
    let notice = Filter { kinds: vec!["server"], ..everything() };
    assert!(texts(&history, notice)[0].contains("the last 60 s of play are undone"));
}

#[test]
fn after_a_wipe_a_key_keeps_its_record_and_an_item_does_not() {
    let site = Site::new();
    let (mut game, history) = begin(&site);
    game.command("mute Alice");
    settle(&history);
    drop((game, history));

    let mut rules = approved();
    rules.secret_seed = 2;
    let mut game = Harness::new(rules);
    let history = attach(&site, &mut game);
    game.join("Bob");
    game.join("Alice");
    game.command("Give Stone Bob");
    settle(&history);
    assert!(!game.try_command("trace 1").contains("Knife"));
    assert!(!game.try_command("history Bob").contains("Alice"));
    assert_eq!(game.json("history kind sanction Alice")["entries"][0]["player"]["id"], 2);
}

#[test]
fn a_world_that_is_restored_after_a_wipe_has_its_history_back() {
    let site = Site::new();
    let (mut game, history) = begin(&site);
    game.save();
    settle(&history);
    game.reopen(approved());
    drop(history);

    let mut rules = approved();
    rules.secret_seed = 2;
    let mut wiped = Harness::new(rules);
    let history = attach(&site, &mut wiped);
    wiped.join("Bob");
    wiped.command("Give Stone Bob");
    settle(&history);
    drop((wiped, history));

    let _history = attach(&site, &mut game);
    let entries = game.json("history item 1")["entries"].take();
    let [entry] = &entries.as_array().unwrap()[..] else { panic!("{entries}") };
    assert_eq!([&entry["item"], &entry["player"]["id"]], [&json!("Item.Knife"), &json!(1)]);
}
