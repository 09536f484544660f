//! Activities, and what players know of the map.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod hunting;
mod knowledge;
mod picking;
mod scouting;
mod searching;
mod secrecy;
mod travel;
mod trips;
mod working;

use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::messages::{ActivityChange, Inspect, Pick, PlanTravel, Readout, TravelPlan};
use lambeer_sim::{Blueprint, Land, Map, Message};
use lambeer_testkit::{Arrange, Play, standard};

/// Returns the flat map, with the same value all over each of its layers.
fn land(value: f32) -> Blueprint {
    let land = Land::from_fn(1024, |_, _| value);
    standard()
        .hz(20)
        .map(|map| map.layers.extend(["wetness", "plants", "fish"].map(|name| (name.into(), land.clone()))))
}

/// Returns the island without its zombies, which would cut trips short.
fn island() -> Blueprint {
    Blueprint::new(Map::load("island", 1).unwrap(), lambeer_testkit::built_in_modules())
        .rule("rules.creatures.population.scale = 0")
}

fn pick(id: &str) -> Pick {
    Pick { id: id.into(), to: None }
}

fn travel(to: [f32; 2]) -> Pick {
    Pick { id: "travel".into(), to: Some(to) }
}

/// Takes a client's updates, and keeps each `M`.
fn heard<M: Message>(game: &mut Harness, client: Client) -> Vec<M> {
    let read = |update| if let Update::Message(message) = update { message.read() } else { None };
    game.updates(client).into_iter().filter_map(read).collect()
}

/// Asks for a plan, and waits for it.
#[track_caller]
fn plan(game: &mut Harness, client: Client, to: [f32; 2]) -> TravelPlan {
    game.queue(client, &PlanTravel { to });
    let answer = (0..200).find_map(|_| {
        game.step();
        heard(game, client).pop()
    });
    answer.expect("a plan is answered")
}

#[easy_ext::ext(Doing)]
impl Play {
    fn heard<M: Message>(&mut self) -> Vec<M> {
        heard(&mut self.game, self.alice)
    }

    /// Picks an activity that must not be refused.
    #[track_caller]
    fn begin(&mut self, id: &str) {
        assert_eq!(self.outcome(&pick(id)), "");
    }

    /// Returns what Alice's client believes that she is doing.
    fn doing(&self) -> String {
        self.client(self.alice).activities().join(" ")
    }

    /// Returns the starts and ends that Alice has been told of since she last looked.
    fn turns(&mut self) -> Vec<String> {
        let text = |ActivityChange { id, turn, label, reason }| format!("{id} {turn:?} [{label}] {reason}");
        self.heard().into_iter().map(|change| text(change).trim_end().to_owned()).collect()
    }

    /// Acts, and returns the starts and ends that follow at once.
    fn turns_on(&mut self, action: &impl Message) -> Vec<String> {
        self.game.act(self.alice, action);
        self.turns()
    }

    #[track_caller]
    fn readout(&mut self, at: [f32; 2]) -> Readout {
        self.game.act(self.alice, &Inspect { at });
        self.heard().pop().expect("an inspector is answered")
    }

    #[track_caller]
    fn read(&mut self, layer: &str, at: [f32; 2]) -> f64 {
        self.readout(at).values.iter().find(|(name, _)| name == layer).unwrap().1.into()
    }
}
