//! What a restart keeps.

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::messages::{Destination, Interact, MoveItem};
use lambeer_sim::{Blueprint, CloseCode, Stat};
use serde_json::Value;

use super::{mark, marked_world, marks, save, standard};
use crate::process::Server;
use lambeer_testkit::restart;

fn paused(blueprint: Blueprint) -> (Harness, Client) {
    let mut game = Harness::new(blueprint);
    game.command("Pause");
    let alice = game.join("Alice");
    (game, alice)
}

fn stats(game: &mut Harness) -> Value {
    let mut stats = game.json("stats Alice");
    stats["frame"].take();
    stats
}

fn id_of(game: &Harness, client: Client, kind: &str) -> u64 {
    game.client(client).inventory().all_of(kind).next().unwrap().id
}

#[test]
fn stats_effects_place_and_the_infection_timer_are_kept() {
    let (mut game, _) = paused(standard());
    for line in ["Teleport 12 0 -34", "Advance 599s", "Survival Bleed", "Survival Fracture", "Blood 0.5"] {
        game.command(line);
    }
    game.command("SetStat Hunger 41.5");
    let before = stats(&mut game);
    assert_eq!(before["next_infection_check_s"], 1.0);

    let alice = restart(&mut game, standard());
    assert_eq!(stats(&mut game), before);
    assert!(game.client(alice).has_effect("bleeding") && game.client(alice).has_effect("fracture"));
    game.command("Advance 1s");
    assert_eq!(stats(&mut game)["next_infection_check_s"], 600.0);
}

#[test]
fn players_keep_their_ids_and_names_and_the_dead_stay_dead() {
    let (mut game, alice) = paused(standard());
    let bob = game.join("Bob");
    game.command("Kill Bob");
    game.leave(bob);
    let ids = [alice, bob].map(|client| game.actor(client));

    let alice = restart(&mut game, standard());
    let stranger = game.connect("another key", "Bob");
    assert!(matches!(game.seat(stranger).closed, Some((CloseCode::BadName, _))));
    let carol = game.join("Carol");
    let bob = game.join("Bob");
    assert_eq!([alice, bob].map(|client| game.actor(client)), ids);
    assert!(!ids.contains(&game.actor(carol)));
    assert_eq!(game.json("stats Bob")["alive"], false);
}

#[test]
fn items_things_and_the_ledger_are_kept() {
    let (mut game, alice) = paused(standard());
    for line in ["Give Backpack", "Give Rifle", "Give Waterskin", "Give Stone 5", "Spawn campfire"] {
        game.command(line);
    }
    game.save();
    let stones = id_of(&game, alice, "Stone");
    game.act(alice, &MoveItem { item: stones, count: 2, to: Destination::Ground });
    let shown = |game: &mut Harness| {
        let things = serde_json::to_value(game.game().world().things.all().collect::<Vec<_>>()).unwrap();
        // The harness keeps no history through a restart, so only what the ledger adds to a trace is compared.
        let trace = game.json(&format!("trace {stones}"))["history"].take();
        let ledger: Vec<_> = (trace.as_array().unwrap().iter())
            .map(|step| {
                ["at_s", "id", "count", "what", "stack", "place", "cause"].map(|key| step[key].clone())
            })
            .collect();
        (["inventory", "audit items"].map(|line| game.json(line)), things, ledger)
    };
    let before = shown(&mut game);
    assert!(before.2.len() >= 2);
    assert_eq!(before.1.as_array().unwrap().len(), 2);

    restart(&mut game, standard());
    assert_eq!(shown(&mut game), before);
}

#[test]
fn a_crash_undoes_both_halves_of_a_handover() {
    let (mut game, alice) = paused(standard());
    let bob = game.join("Bob");
    game.command("Teleport 0 0 0 @all");
    game.command("Give Rifle 1 Alice");
    game.save();
    let item = id_of(&game, alice, "Rifle");
    game.act(alice, &MoveItem { item, count: 1, to: Destination::Ground });
    game.act(bob, &MoveItem { item, count: 1, to: Destination::Stowed });
    assert_eq!(id_of(&game, bob, "Rifle"), item);
    game.leave(bob);

    game.reopen(standard());
    let rifles = ["Alice", "Bob"].map(|name| {
        let client = game.join(name);
        game.client(client).inventory().all_of("Rifle").count()
    });
    assert_eq!(rifles, [1, 0]);
}

#[test]
fn the_weather_is_kept() {
    let (mut game, _) = paused(standard());
    game.command("Rain 0.37");
    restart(&mut game, standard());
    let reply = game.command("Rain 0");
    assert!(reply.contains("0.37"), "{reply}");
}

#[test]
fn the_bed_is_free() {
    let (mut game, alice) = paused(standard());
    game.command("Teleport 0 0 0");
    game.command("Spawn bed");
    let bed = Interact { thing: game.game().world().things.ids_of_kind("bed").next().unwrap().0 };
    game.act(alice, &bed);
    assert!(game.client(alice).has_effect("sleeping"));

    let alice = restart(&mut game, standard());
    assert!(!game.client(alice).has_effect("sleeping"));
    let bob = game.join("Bob");
    game.command("Teleport 0 0 0 Bob");
    game.act(bob, &bed);
    assert!(game.client(bob).has_effect("sleeping"));
}

#[test]
fn another_tick_rate_changes_no_timer_or_rate() {
    let [same, slower, faster] = [30, 20, 128].map(|tick_rate| {
        let (mut game, _) = paused(standard());
        game.command("Survival Bleed");
        game.command("Advance 60s");
        let mut blueprint = standard();
        blueprint.tick_rate = tick_rate;
        let alice = restart(&mut game, blueprint);
        game.command("Advance 60s");
        assert_eq!(game.game().world().clock().now().as_secs_f64(), 120.0);
        assert_eq!(stats(&mut game)["next_infection_check_s"], 480.0);
        game.stat(alice, Stat::Health)
    });
    assert!(same < 95.0 && (slower - same).abs() < 0.01 && (faster - same).abs() < 0.01);
}

#[test]
fn the_real_server_keeps_what_was_stopped_or_saved() {
    let dir = marked_world();
    let server = Server::start_in(dir.clone(), &["--set", "game.tick_rate=20"]);
    assert_eq!(marks(&server), 1);
    mark(&server);
    save(&server);
    drop(server);
    assert_eq!(marks(&Server::start_in(dir, &[])), 2);
}
