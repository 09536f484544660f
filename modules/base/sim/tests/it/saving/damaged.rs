//! Saved rows that are sound JSON, and say what cannot be.

use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::{Record, Stored, Table};
use lambeer_sim::serde_json::{Value, json};
use lambeer_sim::{Game, SetupError};
use lambeer_testkit::{Arrange, Play, standard};

/// Opens a game's save with a value replaced, in the one row of a table that has it.
fn open_with(mut play: Play, table: Table, pointer: &str, value: Value) -> Result<Game, SetupError> {
    let mut stored = Stored::default();
    stored.apply(play.game.game().checkpoint());
    let mut records = stored.into_records();
    let read = |record: &Record| record.json.as_ref().unwrap().parse::<Value>().unwrap();
    let row = records.iter_mut().find(|it| it.table == table && read(it).pointer(pointer).is_some()).unwrap();
    let mut json = read(row);
    *json.pointer_mut(pointer).unwrap() = value;
    row.json = Some(json.to_string());
    Game::open(standard(), records)
}

#[test]
fn a_structure_that_is_off_any_map_is_refused() {
    let mut play = standard().play();
    play.command("Base hut 100 0 Alice");
    let error = open_with(play, Table::Structures, "/frame/origin/0", json!(1e30)).err().unwrap();
    assert!(error.to_string().contains("record 1 of `structures`: it is damaged"), "{error}");
}

#[test]
fn a_piece_that_is_too_far_out_or_too_high_is_refused() {
    // A slot's lowest byte is its cell to the east, and its highest is its storey.
    for slot in [21, 21 << 24] {
        let mut play = standard().play();
        play.command("Base hut 100 0 Alice");
        let error = open_with(play, Table::Structures, "/pieces/0/0", json!(slot)).err().unwrap();
        assert!(error.to_string().contains("outside its structure's grid"), "{error}");
    }
}

#[test]
fn a_teammate_who_never_was_is_passed_over() {
    let mut play = standard().play();
    play.stranger("Bob", 5.0, 0.0);
    play.command("Team Alice Bob");
    let mut game = Harness::of(open_with(play, Table::Notes, "/teams.roster/1", json!([1, 2, 99])).unwrap());
    game.connect("Alice", "Alice");
    game.step();
    assert_eq!(game.json("teams")["teams"][0]["members"].as_array().unwrap().len(), 2);
    game.command("teams remove Bob");
    assert_eq!(game.json("teams")["teams"], json!([]));
}
