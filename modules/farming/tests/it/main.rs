//! Plots and crops, as players and admins see them.

mod digging;
mod growing;
mod tending;

use lambeer_sim::Blueprint;
use lambeer_sim::harness::Target;
use lambeer_sim::serde_json::Value;
use lambeer_testkit::{Arrange, DONE, Play, approved};

const MINUTE: f64 = 60.0;

/// Returns the approved game, in which Alice needs no food, water or sleep.
fn rules() -> Blueprint {
    approved().hz(20).rule("rules.survival.upkeep = { energy = 0, hunger = 0, thirst = 0, sleep = 0 }")
}

/// Returns a game with a sown, dry plot of potatoes 1 m ahead of Alice, and the plot's id.
fn sown(rules: Blueprint) -> (Play, u64) {
    let mut play = rules.play();
    let plot = play.json("Plant potato Alice")["plot"].as_u64().unwrap();
    play.run(0.5);
    (play, plot)
}

/// Works as [`sown`] does, with the potatoes ripe.
fn ripe() -> (Play, u64) {
    let (mut play, plot) = sown(rules());
    play.command("Rain 1");
    play.advance(30.0 * MINUTE);
    play.command("Rain 0");
    (play, plot)
}

#[easy_ext::ext(Farming)]
impl Play {
    fn plots(&mut self) -> Vec<Value> {
        self.json("plots")["plots"].as_array().unwrap().clone()
    }

    /// Returns the first plot's growth and its seconds of water, by `plots`.
    fn state(&mut self) -> [f64; 2] {
        let plot = self.plots().swap_remove(0);
        ["growth", "water_s"].map(|key| plot[key].as_f64().unwrap())
    }

    /// Alice is given a bottle, and pours it.
    #[track_caller]
    fn pour(&mut self, plot: u64) {
        self.give("Water", 1);
        assert_eq!(self.do_verb(Target::Thing(plot), "water"), DONE);
    }

    /// Alice digs with a shovel that she carries.
    fn dig(&mut self) -> String {
        self.do_verb(Target::Item(self.id("Shovel")), "dig")
    }
}
