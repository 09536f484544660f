//! What `suspects` tells an admin.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod aim;
mod input;

use lambeer_sim::harness::Harness;
use lambeer_sim::serde_json::Value;
use lambeer_testkit::{Arrange, approved, mistake_in};

/// Returns the names of the flagged players, each with the measure that tells most against them.
fn flagged(game: &mut Harness) -> Vec<String> {
    let rows = game.json("suspects")["suspects"].take();
    let flagged = rows.as_array().unwrap().iter().filter(|row| row["flagged"] == true);
    let words =
        |row: &Value| [&row["name"], &row["evidence"][0]["measure"]].map(|it| it.as_str().unwrap()).join(" ");
    flagged.map(words).collect()
}

/// Returns one measure of a player, or null if there are no samples of it.
fn measure(game: &mut Harness, name: &str, measure: &str) -> Value {
    let evidence = game.json(&format!("suspects show {name}"))["evidence"].take();
    evidence.as_array().unwrap().iter().find(|it| it["measure"] == measure).cloned().unwrap_or_default()
}

#[test]
fn a_player_of_whom_nothing_is_known_is_listed_with_no_evidence() {
    let mut play = approved().play();
    let reply = play.command("suspects");
    assert!(reply.starts_with("0 of 1 players flagged") && reply.contains(" 0.00  Alice"), "{reply}");
}

#[test]
fn bands_of_range_must_rise() {
    assert!(mistake_in("rules.suspects.aim.ranges_m = [10, 5, 50, 100]").contains("must rise"));
}
