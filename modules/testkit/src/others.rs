//! Other players, and what is said and written of them.

use lambeer_sim::harness::{Client, Update};
use lambeer_sim::messages::Say;
use serde_json::Value;

use crate::Play;

impl Play {
    /// Has a player join, on the ground at a place.
    pub fn stranger(&mut self, name: &str, x: f32, z: f32) -> Client {
        let client = self.join(name);
        self.command(&format!("Teleport {x} 0 {z} {name}"));
        client
    }

    /// Works as [`Play::stranger`] does, and puts them in Alice's team.
    pub fn teammate(&mut self, name: &str, x: f32, z: f32) -> Client {
        let client = self.stranger(name, x, z);
        self.command(&format!("Team Alice {name}"));
        client
    }

    /// Says a line once the chat's rate limit allows it, and returns why it was refused, or [`DONE`](crate::DONE).
    pub fn say(&mut self, client: Client, text: &str) -> String {
        self.run(2.0);
        self.outcome_for(client, &Say { text: text.into() })
    }

    /// Returns the lines of chat that a player has had since last asked, each after its sender's name if it has one.
    pub fn lines(&mut self, client: Client) -> Vec<String> {
        self.step();
        let line = |update| match update {
            Update::Chat(chat) if chat.from.is_empty() => Some(chat.text),
            Update::Chat(chat) => Some(format!("{}: {}", chat.from, chat.text)),
            _ => None,
        };
        self.updates(client).into_iter().filter_map(line).collect()
    }

    /// Returns one of a player's own fields once their view has caught up, or null if they have none of that name.
    pub fn field(&mut self, client: Client, key: &str) -> Value {
        self.run(1.5);
        self.client(client).player_state().fields.get(key).cloned().unwrap_or_default()
    }

    /// Returns the texts of the history's entries of a kind, oldest first.
    pub fn recorded(&mut self, kind: &str) -> Vec<String> {
        let entries = self.json(&format!("history kind {kind} limit 200"))["entries"].take();
        let texts =
            entries.as_array().unwrap().iter().map(|entry| entry["text"].as_str().unwrap().to_owned());
        texts.rev().collect()
    }
}
