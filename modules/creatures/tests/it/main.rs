//! The rules of zombies, bosses and animals, through what players and admins see.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod animals;
mod blows;
mod bosses;
mod files;
mod hits;
mod limits;
mod paths;
mod population;
mod senses;
mod views;

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::motion::Aim;
use lambeer_sim::{Blueprint, Input, Map, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved, built_in_modules};
use serde_json::Value;

/// Returns the approved game with no wandering, spread or injuries, so that places and Health show the rules exactly.
fn exact() -> Blueprint {
    let still = ["walker", "runner", "brute", "screamer", "deer", "boar"]
        .map(|id| format!("creatures.species.{id}.m_per_s.wander = 0\n"));
    let plain = "combat.spread.scale = 0\nsurvival.hit = { bleeding_chance = 0, fracture_chance = 0 }\n";
    let mut blueprint = approved().rule(&format!("[rules]\n{plain}{}", still.concat()));
    blueprint.page_bytes = 1 << 24;
    blueprint
}

fn island() -> Blueprint {
    let mut blueprint = Blueprint::new(Map::load("island", 1).unwrap(), built_in_modules());
    blueprint.page_bytes = 1 << 24;
    blueprint
}

fn place(of: &Value) -> Vec3 {
    Vec3::from_array(serde_json::from_value(of["position"].clone()).unwrap())
}

#[easy_ext::ext(Admin)]
impl Harness {
    /// Makes a creature on the ground, which faces the nearest player, and returns its id.
    #[track_caller]
    fn make(&mut self, species: &str, x: f32, z: f32) -> u64 {
        let id = self.json(&format!("Lambeer.Creature {species} {x} 0 {z}"))["id"].as_u64().unwrap();
        self.step();
        id
    }

    #[track_caller]
    fn commands(&mut self, lines: &[&str]) {
        lines.iter().for_each(|line| _ = self.command(line));
    }

    fn creatures(&mut self) -> Vec<Value> {
        serde_json::from_value(self.json("creatures")["creatures"].take()).unwrap()
    }

    fn places(&mut self) -> Vec<Vec3> {
        self.creatures().iter().map(place).collect()
    }

    #[track_caller]
    fn about(&mut self, id: u64) -> Value {
        self.json(&format!("creatures why {id}"))
    }

    #[track_caller]
    fn state(&mut self, id: u64) -> String {
        self.about(id)["state"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn health(&mut self, id: u64) -> f64 {
        self.about(id)["health"].as_f64().unwrap()
    }

    #[track_caller]
    fn place_of(&mut self, id: u64) -> Vec3 {
        place(&self.about(id))
    }

    fn join_at(&mut self, name: &str, x: f32, z: f32) -> Client {
        let client = self.join(name);
        self.command(&format!("Teleport {x} 0 {z} {name}"));
        client
    }
}

#[easy_ext::ext(Fighting)]
impl Play {
    /// Changes what Alice holds down, with no time passing.
    fn steer(&mut self, change: impl FnOnce(&mut Input)) {
        change(&mut self.game.seat(self.alice).input);
        self.step();
    }

    /// Gives Alice a weapon, and has her look down its sights if it is a gun.
    fn arm(&mut self, kind: &str) {
        self.wield(kind, Hand::Right);
        if kind.contains("Rifle") || kind.contains("Pistol") {
            self.steer(|input| input.aim = Aim::Ads);
            self.advance(0.05);
        }
    }

    /// Puts Alice somewhere, and gives her a tick to raise her gun again.
    fn step_to(&mut self, x: f32, z: f32) {
        self.command(&format!("Teleport {x} 0 {z} Alice"));
        self.advance(0.05);
    }

    /// Turns Alice's eye to a point and has her attack, with no time passing.
    #[track_caller]
    fn attack_at(&mut self, point: Vec3, strike: Strike) {
        let line = (point - self.client(self.alice).motion().unwrap().eye()).normalize();
        self.steer(|input| input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees()));
        let Input { yaw, pitch, .. } = self.game.seat(self.alice).input;
        let view = u64::from(self.client(self.alice).frame()) * 256;
        assert_eq!(self.outcome(&Attack { hand: Hand::Right, strike, yaw, pitch, view }), DONE);
    }

    /// Fires at a creature so far above its feet, and returns the Health that it loses.
    #[track_caller]
    fn shoot(&mut self, id: u64, height_m: f32) -> f64 {
        let before = self.health(id);
        let point = self.place_of(id) + Vec3::Y * height_m;
        self.attack_at(point, Strike::Primary);
        before - self.health(id)
    }

    /// Runs the world until a creature is in a state, and returns how many seconds that took.
    #[track_caller]
    fn until(&mut self, id: u64, state: &str) -> f64 {
        let tick_s = self.game.game().world().clock().dt_s();
        let ticks = (0..1000).find(|_| {
            self.state(id) == state || {
                self.advance(tick_s);
                false
            }
        });
        f64::from(ticks.unwrap_or_else(|| panic!("it is never {state}: {}", self.about(id)))) * tick_s
    }
}
