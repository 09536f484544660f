//! Worlds that the real server saved, one in each format. Every later release must open them, so when
//! this fails, write a migration and leave the files alone.

use std::fs;
use std::sync::Arc;

use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::{Record, Table};
use lambeer_sim::{Blueprint, Game, Holder, Map, Stat, World};
use tempfile::TempDir;

use super::{stop, world_file};
use crate::process::Server;

pub(super) const ISLAND: &[&str] = &["--set", "world.map=island"];

/// Makes a data directory with a copy of the oldest fixture.
pub(super) fn island() -> Arc<TempDir> {
    folder_with(include_bytes!("../../fixtures/island-format-1.db"))
}

fn folder_with(world: &[u8]) -> Arc<TempDir> {
    let dir = TempDir::new().unwrap();
    fs::write(world_file(&dir), world).unwrap();
    Arc::new(dir)
}

fn held_by(world: &World, holder: Holder) -> Vec<String> {
    let items = world.items.held_by(holder).into_iter().map(|id| &world.items[id]);
    let mut items: Vec<_> = items.map(|item| format!("{} {}", item.count(), &*item.kind())).collect();
    items.sort();
    items
}

fn open(dir: &TempDir) -> Game {
    let file = rusqlite::Connection::open(world_file(dir)).unwrap();
    let mut records = Vec::new();
    for table in Table::ALL {
        let mut rows = file.prepare(&format!("SELECT id, json FROM {} ORDER BY id", table.name())).unwrap();
        let rows =
            rows.query_map([], |row| Ok(Record::stored(*table, row.get::<_, i64>(0)? as u64, row.get(1)?)));
        records.extend(rows.unwrap().map(Result::unwrap));
    }
    let blueprint = Blueprint::new(Map::load("island", 1).unwrap(), lambeer_server::built_in_modules());
    Game::open(blueprint, records).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn format_1_opens_whole() {
    let server = Server::start_in(island(), ISLAND);
    assert_eq!(server.json("audit items")["balanced"], true);
    let game = open(&stop(server));
    let world = game.world();
    let [alice, bob, mira] =
        ["Alice", "Bob", "Mira"].map(|name| &world.actors[world.actors.by_name(name).unwrap()]);

    let carried = |holder| held_by(world, holder);
    for item in ["1 Backpack", "1 Jacket", "1 Rifle", "3 CookedMeat"] {
        assert!(carried(Holder::Actor(alice.id())).contains(&item.to_owned()), "{item}");
    }
    assert_eq!(carried(Holder::Actor(bob.id())), ["1 Waterskin", "3 Stone", "40 Sip"]);
    let corpse = world.things.ids_of_kind("corpse").next().unwrap();
    assert_eq!(carried(Holder::Thing(corpse)), ["1 Knife"]);
    let dropped = world.things.ids_of_kind("item").next().unwrap();
    assert_eq!(carried(Holder::Thing(dropped)), ["2 Stone"]);
    let stones = world.items.held_by(Holder::Thing(dropped))[0];
    assert_eq!(world.items.ledger().trace(stones).last().unwrap().1.cause.to_string(), "drop");
    assert!(world.things.near("campfire", alice.position(), 2.0).next().is_some());

    assert_eq!(alice.stat(Stat::Hunger), 61.0);
    assert!(["bleeding", "fracture"].iter().all(|id| bob.effects.has(world.find_effect(id).unwrap())));
    assert!(!mira.is_alive());
}

/// Alice has fired a pistol beside a campfire, and Bob has gathered near his bed.
#[test]
fn format_2_opens_whole() {
    let server = Server::start_in(folder_with(include_bytes!("../../fixtures/island-format-2.db")), ISLAND);
    assert_eq!(server.json("audit items")["balanced"], true);
    assert_eq!(server.command("Rain 0").trim(), "rain 0.5 -> 0");
    let game = open(&stop(server));
    let world = game.world();
    let [alice, bob] = ["Alice", "Bob"].map(|name| &world.actors[world.actors.by_name(name).unwrap()]);

    let rounds = ["1 PistolRound", "5 PistolRound", "13 PistolRound", "15 PistolRound"];
    for item in ["1 Pistol", "1 Suppressor", "2 RawMeat"].into_iter().chain(rounds) {
        assert!(held_by(world, Holder::Actor(alice.id())).contains(&item.to_owned()), "{item}");
    }
    let gathered = ["1 Backpack", "10 RawTomato", "2 RawCabbage", "3 RawCorn", "6 RawPotato"];
    assert_eq!(held_by(world, Holder::Actor(bob.id())), gathered);
    assert!(world.things.near("campfire", alice.position(), 2.0).next().is_some());
    assert!(world.things.near("bed", bob.position(), 15.0).next().is_some());
    assert!((bob.stat(Stat::Thirst) - 47.0).abs() < 0.01);
    assert_eq!(world.notes.rows().len(), 4 + 9 + 1, "Bob's stocks, the tiles that both know, and the sites");
    assert!(world.things.count_of_kind("tree") > 500, "an island from before there were trees gains them");
}

/// Alice has a locked house with a rifle in its box and 12 Wood in its post. Bob has blown out a wall, which brought down
/// the one above it, and his second charge is burning.
#[test]
fn format_3_opens_whole() {
    let dir = folder_with(include_bytes!("../../fixtures/island-format-3.db"));
    let game = open(&dir);
    let world = game.world();
    let only = |kind| world.things.ids_of_kind(kind).next().unwrap();
    assert_eq!((world.structures().count_pieces(), world.things.count_of_kind("charge")), (19, 1));
    assert!(held_by(world, Holder::Thing(only("box"))).contains(&"1 Rifle".to_owned()));
    assert_eq!(held_by(world, Holder::Thing(only("claim_post"))), ["12 Wood"]);
    let door = serde_json::to_value(&world.things[only("door")].data).unwrap();
    assert_eq!(door["building.lock"][1]["code"], 451);

    let server = Server::start_in(dir, ISLAND);
    server.command("Advance 10s");
    let house = server.json("structures show 1");
    assert_eq!((&house["listed"][0]["name"], &house["raiders"][0]["broken"]), (&"Alice".into(), &2.into()));
    assert_eq!(server.json("structures restore 1")["after"], 21);
    assert_eq!(server.json("audit items")["balanced"], true);
}

/// Alice leads a team, and has locked a quad with 4 Scrap in it, and wounded a Brute by 100. Bob has died with a knife, ten rainy
/// minutes after he sowed corn. A script named `keeper` has stored 7, and it is half past nine at night.
#[test]
fn format_3_keeps_farms_vehicles_teams_skills_bosses_and_scripts_data() {
    let dir = folder_with(include_bytes!("../../fixtures/island-format-3-homestead.db"));
    let game = open(&dir);
    let world = game.world();
    let quad = world.things.ids_of_kind("vehicle").max().unwrap();
    assert_eq!(held_by(world, Holder::Thing(quad)), ["4 Scrap"]);
    assert_eq!(serde_json::to_value(&world.things[quad].data).unwrap()["building.lock"][1]["code"], 1234);
    assert!(world.creatures.all().any(|creature| creature.health() == 1500.0 - 100.0));

    let mut game = Harness::of(game);
    let vehicles = game.json("vehicles")["vehicles"].take();
    let quad = vehicles.as_array().unwrap().iter().find(|row| row["id"] == quad.0).unwrap();
    assert_eq!(
        (&quad["kind"], &quad["fuel_litres"], &quad["owner"]),
        (&"quad".into(), &15.0.into(), &"Alice".into())
    );
    let plot = game.json("plots")["plots"][0].take();
    assert!(
        plot["crop"] == "corn" && (plot["growth"].as_f64().unwrap() - 600.0 / 1800.0).abs() < 0.01,
        "{plot}"
    );
    for (line, part) in [
        ("teams", "Alice (#1), Bob (#2)"),
        ("skills Alice --json", r#""level":3"#),
        ("deaths Bob", "Item.Knife"),
        ("script data keeper --json", r#""value":7"#),
        ("Time 12:00", "hour 21:30 ->"),
    ] {
        let reply = game.command(line);
        assert!(reply.contains(part), "{line}: {reply}");
    }
}
