//! What a player sees is what is hit: real clients over a simulated link.

mod accuracy;
mod creatures;
mod events;
mod firing;
mod gaps;
mod melee;
mod rewind;
mod silhouette;

use std::ops::{Deref, DerefMut};

use lambeer_client::messages::{Destination, Hand, Impact, MoveItem, Strike};
use lambeer_client::{Aim, BodyPart, Gait, Hitboxes, Input, Message, Session, Update, Vec3};
use lambeer_sim::Blueprint;
use lambeer_transport::Conditions;
use serde_json::Value;

use crate::network::{Client, Simulation, ahead, path, standard};
use lambeer_testkit::Arrange;

/// Long enough for anything sent to arrive, and for its result to be drawn.
const SETTLE_S: f64 = 0.6;

/// Returns the flat map with spread off, and rifles too weak to slow a target with an injury.
fn exact() -> Blueprint {
    standard().rule(
        "rules.combat.spread.scale = 0\nrules.combat.firearms.Rifle.damage = 0.01\nrules.combat.firearms.LongRifle.damage = 0.01",
    )
}

/// Sets up the same duel with a rifle that settles between any two shots.
fn steady() -> Blueprint {
    exact().rule("rules.combat.firearms.Rifle.settle_s = 0.05")
}

fn without_rewind(rules: Blueprint) -> Blueprint {
    rules.rule("rules.combat.rewind.max_ms = 0")
}

/// Alice, armed and at the origin, and Bob, who cannot die, 10 m ahead of her.
struct Duel {
    sim: Simulation,
    alice: Client,
    bob: Client,
}

impl Duel {
    fn new(rules: Blueprint, link: Conditions, weapon: &str) -> Self {
        // Alice reloads by dropping her gun, which a long test does hundreds of times.
        let mut sim = Simulation::new(rules.rule("rules.inventory.litter.per_player = 1000"), 1);
        let alice = sim.join("Alice", link);
        let bob = sim.join("Bob", path(20, 0.0));
        let mut duel = Self { sim, alice, bob };
        duel.command("Lambeer.God Bob");
        duel.command("Teleport 0 0 0 Alice");
        duel.command("Teleport 0 0 -10 Bob");
        duel.arm(weapon);
        duel
    }

    fn alice(&mut self) -> &mut Session {
        self.sim.session(self.alice)
    }

    fn bob(&mut self) -> &mut Session {
        self.sim.session(self.bob)
    }

    /// Has Alice drop what she holds, and take a new weapon.
    fn arm(&mut self, kind: &str) {
        let slot = Hand::Right.slot();
        if let Some(item) = self.alice().mirror().inventory().slot(slot).map(|item| item.id) {
            self.alice().act(&MoveItem { item, count: 1, to: Destination::Ground }).unwrap();
            self.until_alice(|alice| alice.mirror().inventory().slot(slot).is_none());
        }
        let item = self.give(kind);
        self.alice().act(&MoveItem { item, count: 1, to: Destination::Slot(slot) }).unwrap();
        self.until_alice(|alice| alice.mirror().inventory().slot(slot).is_some());
        self.run(SETTLE_S);
    }

    fn give(&mut self, kind: &str) -> u64 {
        self.command(&format!("Give {kind} 1 Alice"));
        self.until_alice(|alice| alice.mirror().inventory().all_of(kind).next().is_some());
        self.alice().mirror().inventory().all_of(kind).next().unwrap().id
    }

    #[track_caller]
    fn until_alice(&mut self, done: impl Fn(&Session) -> bool) {
        let alice = self.alice;
        self.until(|sim| done(sim.session(alice)));
    }

    /// Puts Bob somewhere with fresh legs, holding `input`, and waits until Alice draws that.
    fn start_bob(&mut self, x: f32, z: f32, input: Input) {
        self.bob().set_input(input);
        self.command("SetStat Stamina 100 Bob");
        self.command(&format!("Teleport {x} 0 {z} Bob"));
        self.run(SETTLE_S);
    }

    /// Bob sprints from left to right, and is about to pass in front of Alice.
    fn bob_crosses(&mut self, range_m: f32) {
        self.start_bob(-8.0, -range_m, ahead(Gait::Sprint, -90.0));
    }

    /// Returns Bob as Alice draws him.
    fn seen(&mut self) -> Hitboxes {
        let now = self.now;
        let id = self.bob().mirror().welcome().unwrap().actor;
        self.alice().bodies(now).find(|(other, _)| *other == id).expect("Alice sees Bob").1
    }

    fn take_aim(&mut self, aim: Aim, left_shoulder: bool) {
        let input = Input { aim, ..self.alice().input() };
        self.alice().set_input(input);
        self.alice().set_left_shoulder(left_shoulder);
        self.run(SETTLE_S);
        assert_eq!(self.alice().motion().unwrap().aim, aim);
    }

    fn aim_at(&mut self, part: BodyPart) {
        let point = self.seen().center(part);
        self.alice().look_at(point);
    }

    fn press(&mut self, strike: Strike) {
        let now = self.now;
        self.alice().attack(now, Hand::Right, strike).unwrap();
    }

    /// Fires, and returns the zone that was hit, if any was.
    #[track_caller]
    fn fire(&mut self) -> Option<String> {
        let shots = self.count("shots");
        let hits = self.count("hits");
        self.press(Strike::Primary);
        self.run(SETTLE_S);
        assert_eq!(self.count("shots"), shots + 1, "{}", self.command("combatlog Alice"));
        (self.count("hits") > hits).then(|| self.newest("hit")["zone"].as_str().unwrap().to_owned())
    }

    fn count(&mut self, what: &str) -> u64 {
        self.json("combatstats")[what].as_u64().unwrap()
    }

    /// Returns Alice's newest entry of a sort in the log.
    #[track_caller]
    fn newest(&mut self, what: &str) -> Value {
        let log = self.json("combatlog Alice");
        log["entries"].as_array().unwrap().iter().find(|entry| entry["what"] == what).unwrap().clone()
    }

    /// Returns where Alice has seen impacts since she was last asked.
    fn impacts(&mut self) -> Vec<Vec3> {
        let updates = self.sim.updates(self.alice);
        events_in::<Impact>(&updates).into_iter().map(|impact| impact.position.into()).collect()
    }
}

fn events_in<M: Message>(updates: &[Update]) -> Vec<M> {
    let read = |update: &Update| if let Update::Event(event) = update { event.read() } else { None };
    updates.iter().filter_map(read).collect()
}

impl Deref for Duel {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.sim
    }
}

impl DerefMut for Duel {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.sim
    }
}
