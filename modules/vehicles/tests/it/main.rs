//! The rules of vehicles, through what players and admins see.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod cargo;
mod driving;
mod files;
mod impacts;
mod returning;
mod seats;
mod shots;
mod solids;
mod views;

use lambeer_sim::harness::{Client, Target};
use lambeer_sim::messages::{Destination, Interact, Invoke};
use lambeer_sim::serde_json::{Value, from_value};
use lambeer_sim::{Blueprint, Site, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved};

/// Returns the approved game with no spread, injuries, wandering or limit on what a player carries.
fn rules() -> Blueprint {
    approved().hz(20).rule(
        "[rules]
        combat.spread.scale = 0
        survival.hit = { bleeding_chance = 0, fracture_chance = 0 }
        creatures.species.walker.m_per_s.wander = 0
        catalogue.pocket_room = 255
        inventory.load = { free_kg = 900, heavy_kg = 950, limit_kg = 1000 }",
    )
}

/// Adds a site for a pickup, 2 m to the right of Alice.
fn with_site(rules: Blueprint) -> Blueprint {
    let mut site = Site::new("vehicle", Vec3::X * 2.0);
    site.tag = "pickup".into();
    rules.map(|map| map.sites.push(site))
}

/// Returns a running game in which Alice stands at the origin, and the id of a fuelled pickup 1.8 m to her right. Both
/// face −Z.
fn beside(rules: Blueprint) -> (Play, u64) {
    let mut play = rules.play();
    play.command("Resume");
    let pickup = play.make("pickup", "Alice");
    (play, pickup)
}

/// Works as [`beside`] does, with Alice at the wheel.
fn at_the_wheel(rules: Blueprint) -> (Play, u64) {
    let (mut play, pickup) = beside(rules);
    assert_eq!(play.interact(pickup), DONE);
    (play, pickup)
}

#[easy_ext::ext(Motoring)]
impl Play {
    fn make(&mut self, kind: &str, player: &str) -> u64 {
        let id = self.json(&format!("Vehicle {kind} {player}"))["vehicle"].as_u64().unwrap();
        self.step();
        id
    }

    fn vehicles(&mut self) -> Vec<Value> {
        from_value(self.json("vehicles")["vehicles"].take()).unwrap()
    }

    #[track_caller]
    fn vehicle(&mut self, id: u64) -> Value {
        self.vehicles().into_iter().find(|row| row["id"] == id).expect("it is listed")
    }

    #[track_caller]
    fn gauge(&mut self, id: u64, key: &str) -> f64 {
        self.vehicle(id)[key].as_f64().unwrap()
    }

    fn place_of(&mut self, id: u64) -> Vec3 {
        from_value(self.vehicle(id)["position"].take()).unwrap()
    }

    fn position_of(&mut self, name: &str) -> Vec3 {
        from_value(self.json(&format!("stats {name}"))["position"].take()).unwrap()
    }

    /// Has Alice hold the throttle and the wheel for a while.
    fn drive(&mut self, throttle: i8, wheel: i8, seconds: f64) {
        let input = &mut self.game.seat(self.alice).input;
        input.forward = throttle;
        input.right = wheel;
        self.run(seconds);
    }

    /// Has a new player get in, from beside where a pickup is made.
    #[track_caller]
    fn passenger(&mut self, name: &str, vehicle: u64) -> Client {
        let client = self.stranger(name, 3.5, 0.0);
        assert_eq!(self.outcome_for(client, &Interact { thing: vehicle }), DONE);
        client
    }

    fn verb(&mut self, client: Client, verb: &str, target: u64) -> String {
        self.outcome_for(client, &Invoke { verb: verb.into(), target })
    }

    fn seat_of(&self, client: Client) -> Option<u8> {
        self.client(client).ride().map(|ride| ride.seat)
    }

    /// Has Alice put new items into a vehicle, and returns why that was refused, or [`DONE`].
    fn load(&mut self, vehicle: u64, kind: &str, count: u32) -> String {
        let item = self.give(kind, count);
        self.shift(item, count, Destination::Thing(vehicle))
    }

    /// Returns how many of a kind Alice finds in a vehicle's cargo.
    fn cargo(&mut self, vehicle: u64, kind: &str) -> u32 {
        assert_eq!(self.do_verb(Target::Thing(vehicle), "open_cargo"), DONE);
        let inventory = self.inventory();
        let loot =
            inventory.loot().filter(|item| inventory.kind(item.kind).unwrap().id == format!("Item.{kind}"));
        loot.map(|item| item.count).sum()
    }
}
