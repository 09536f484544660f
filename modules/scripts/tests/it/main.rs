//! Scripts, as players, admins and their authors meet them.

mod commands;
mod events;
mod faults;
mod generated;
mod keeping;
mod limits;
mod plugins;
mod replay;
mod sandbox;
mod settings;
mod world;

use lambeer_scripts::{Source, layer};
use lambeer_sim::Blueprint;
use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::messages::Say;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::serde_json::Value;

/// Returns the rules that hold these scripts, and what a settings file says beside them.
fn rules(scripts: &[(&str, &str)], settings: &str) -> Vec<RuleLayer> {
    let sources = scripts.iter().map(|(name, text)| ((*name).to_owned(), Source::Text((*text).to_owned())));
    vec![layer(&sources.collect()), RuleLayer::new("server.toml", settings)]
}

fn blueprint(scripts: &[(&str, &str)], settings: &str) -> Blueprint {
    let mut blueprint = lambeer_testkit::standard();
    blueprint.rules.extend(rules(scripts, settings));
    blueprint
}

/// Starts a game with these scripts, and Alice in it.
fn with_all(scripts: &[(&str, &str)]) -> (Harness, Client) {
    let mut game = Harness::new(blueprint(scripts, ""));
    let alice = game.join("Alice");
    (game, alice)
}

/// Starts a game with one script, called `mine`, which must load.
#[track_caller]
fn with(source: &str) -> (Harness, Client) {
    let (mut game, alice) = with_all(&[("mine", source)]);
    assert_eq!(row(&mut game, "mine")["error"], Value::Null);
    (game, alice)
}

/// Returns a script whose admin command `go` runs `body`, which is all on the first line, with `alice` at hand.
fn going(body: &str) -> String {
    format!(
        "lambeer.command('go', '', function(words) local alice = lambeer.find_player('Alice'); {body} end)"
    )
}

/// Returns the reply to that command, in a new game.
#[track_caller]
fn run(body: &str) -> String {
    with(&going(body)).0.try_command("go")
}

/// Returns what `scripts` says of one.
fn row(game: &mut Harness, name: &str) -> Value {
    game.json("scripts")["scripts"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name)
        .unwrap()
        .clone()
}

fn heard(game: &mut Harness, client: Client) -> Vec<String> {
    let line = |update| if let Update::Chat(chat) = update { Some(chat.text) } else { None };
    game.updates(client).into_iter().filter_map(line).collect()
}

/// Says a line, and returns the chat that follows.
fn say(game: &mut Harness, client: Client, text: &str) -> Vec<String> {
    heard(game, client);
    game.act(client, &Say { text: text.into() });
    heard(game, client)
}

fn count(game: &mut Harness, player: &str, item: &str) -> u64 {
    let items = game.json(&format!("inventory {player}"))["items"].take();
    let stacks = items.as_array().unwrap().iter().filter(|stack| stack["item"] == format!("Item.{item}"));
    stacks.map(|stack| stack["count"].as_u64().unwrap()).sum()
}

#[track_caller]
fn has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}
