//! Teams, as players and admins see them.

mod joining;
mod together;

use lambeer_sim::Blueprint;
use lambeer_sim::harness::Client;
use lambeer_sim::serde_json::{Value, json};
use lambeer_testkit::{Arrange, DONE, Play, approved};

fn rules() -> Blueprint {
    approved().hz(20)
}

/// Returns a game with Alice, Bob and Carol, who are strangers.
fn three(rules: Blueprint) -> (Play, [Client; 3]) {
    let mut play = rules.play();
    let all = [play.alice, play.stranger("Bob", 5.0, 0.0), play.stranger("Carol", 10.0, 0.0)];
    (play, all)
}

/// Returns the names in each team, by `teams`.
fn teams(play: &mut Play) -> Vec<String> {
    let names = |team: &Value| {
        let members = team["members"].as_array().unwrap().iter();
        Vec::from_iter(members.map(|member| member["name"].as_str().unwrap())).join(" ")
    };
    play.json("teams")["teams"].as_array().unwrap().iter().map(names).collect()
}
