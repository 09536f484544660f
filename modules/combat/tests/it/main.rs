//! The rules of combat, through the harness.

#![allow(
    clippy::disallowed_methods,
    reason = "only the game itself has to give the same bits on every machine"
)]

mod aiming;
mod ammunition;
mod blame;
mod deaths;
mod facing;
mod files;
mod hands;
mod litter;
mod melee;
mod observers;
mod offers;
mod peace;
mod props;
mod random;
mod readying;
mod refusals;
mod shooting;
mod wear;

use lambeer_sim::harness::{Client, Update};
use lambeer_sim::messages::{Attack, Deed, Hand, Handle, Handling, Outcome, Strike, Work};
use lambeer_sim::motion::Aim;
use lambeer_sim::{Blueprint, Input, Message, Stat, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved};

/// Heights on a standing body.
const HEAD_M: f32 = 1.65;
const CHEST_M: f32 = 1.2;

/// Returns the approved game with no spread and no bleeding, so that Health shows damage exactly.
fn exact() -> Blueprint {
    approved().hz(20).rule("[rules]\ncombat.spread.scale = 0\nsurvival.hit.bleeding_chance = 0")
}

/// Returns Alice with an item in her right hand, or with none for "", and the item's id.
fn armed(rules: Blueprint, kind: &str) -> (Play, u64) {
    let mut play = rules.play();
    let item = if kind.is_empty() { 0 } else { play.wield(kind, Hand::Right) };
    (play, item)
}

/// Sets up Alice with a weapon, looking down its sights, and Bob facing her from so far ahead.
fn duel(rules: Blueprint, kind: &str, distance_m: f32) -> (Play, u64, Client) {
    let (mut play, item) = armed(rules, kind);
    let bob = play.join_at("Bob", 0.0, -distance_m);
    play.steer(bob, |input| input.set_look(180.0, 0.0));
    play.take_aim(Aim::Ads);
    (play, item, bob)
}

/// Returns the events of one type among updates.
fn events<M: Message>(updates: &[Update]) -> Vec<M> {
    let read = |update: &Update| if let Update::Event(event) = update { event.read() } else { None };
    updates.iter().filter_map(read).collect()
}

#[easy_ext::ext(Fighting)]
impl Play {
    fn join_at(&mut self, name: &str, x: f32, z: f32) -> Client {
        let client = self.join(name);
        self.command(&format!("Teleport {x} 0 {z} {name}"));
        client
    }

    /// Changes what a player holds down, and gives it a moment to take effect.
    fn steer(&mut self, client: Client, change: impl FnOnce(&mut Input)) {
        change(&mut self.seat(client).input);
        self.step();
        self.advance(0.05);
    }

    fn take_aim(&mut self, aim: Aim) {
        self.steer(self.alice, |input| input.aim = aim);
    }

    /// Turns Alice's eye to a point, with no time passing.
    fn sight_on(&mut self, point: [f32; 3]) {
        let line = (Vec3::from(point) - self.client(self.alice).motion().unwrap().eye()).normalize();
        let input = &mut self.game.seat(self.alice).input;
        input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees());
        self.step();
    }

    /// Returns a press, along the player's present view.
    fn attack_of(&mut self, client: Client, hand: Hand, strike: Strike) -> Attack {
        let Input { yaw, pitch, .. } = self.seat(client).input;
        Attack { hand, strike, yaw, pitch, view: u64::from(self.client(client).frame()) * 256 }
    }

    /// Alice presses an attack, and no time passes. Returns why it was refused, or [`DONE`].
    fn press(&mut self, hand: Hand, strike: Strike) -> String {
        let attack = self.attack_of(self.alice, hand, strike);
        self.outcome(&attack)
    }

    fn pull(&mut self) -> String {
        self.press(Hand::Right, Strike::Primary)
    }

    /// Returns the Health that one attack of Alice's takes from a healed victim, once all of it is over.
    #[track_caller]
    fn harm(&mut self, victim: Client, strike: Strike) -> f64 {
        let player = self.actor(victim);
        self.command(&format!("SetStat Health 100 {player}"));
        assert_eq!(self.press(Hand::Right, strike), DONE);
        self.advance(3.0);
        100.0 - self.stat(victim, Stat::Health)
    }

    /// Fires so many shots, unhurried.
    #[track_caller]
    fn expend(&mut self, shots: u32) {
        for _ in 0..shots {
            assert_eq!(self.pull(), DONE);
            self.advance(1.0);
        }
    }

    /// Does a piece of work to its end, and returns how long that took.
    #[track_caller]
    fn work(&mut self, item: u64, work: Work) -> f64 {
        assert_eq!(self.outcome(&Handle { item, work }), DONE, "{work:?}");
        let mut seconds = 0.0;
        while self.client(self.alice).state::<Handling>().unwrap().item != 0 {
            self.advance(0.05);
            seconds += 0.05;
            assert!(seconds < 60.0, "{work:?} never ends");
        }
        seconds
    }

    fn magazine_of(&self, gun: u64) -> Option<u64> {
        self.inventory().inside(gun, "magazine").next().map(|magazine| magazine.id)
    }

    /// Returns the rounds in a gun's chamber and in what feeds it, or in a magazine.
    fn rounds_in(&self, item: u64) -> (u32, u32) {
        let count = |id, compartment| self.inventory().inside(id, compartment).map(|it| it.count).sum();
        (count(item, "chamber"), count(self.magazine_of(item).unwrap_or(item), "rounds"))
    }

    /// Returns a share that `inventory` shows of an item: its `condition`, `blood` or `wetness`.
    fn share_of(&mut self, item: u64, key: &str) -> f64 {
        self.row(item, key).as_f64().unwrap_or(0.0)
    }

    /// Returns the deeds that a player has learnt of since last asked.
    fn deeds(&mut self, viewer: Client) -> Vec<Outcome> {
        events::<Deed>(&self.updates(viewer)).iter().map(|deed| deed.outcome).collect()
    }
}
