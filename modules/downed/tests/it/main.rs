//! Going down and being revived, as players and admins see it.

mod escaping;
mod falling;
mod reviving;

use lambeer_sim::harness::{Client, Target};
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::{Blueprint, Input, Stat};
use lambeer_testkit::{Arrange, DONE, Play, approved};

/// Returns the approved game, in which a hit causes no injury.
fn rules() -> Blueprint {
    approved().hz(20).rule("rules.survival.hit = { bleeding_chance = 0, fracture_chance = 0 }")
}

/// Returns a game in which Alice, who carries a knife, is down, and her teammate Bob is 1 m to her right.
fn fallen(rules: Blueprint) -> (Play, Client) {
    let mut play = rules.play();
    play.give("Knife", 1);
    let bob = play.teammate("Bob", 1.0, 0.0);
    play.fell();
    assert_eq!(play.fate(), "down");
    (play, bob)
}

#[easy_ext::ext(Falling)]
impl Play {
    /// Takes all of Alice's Health.
    fn fell(&mut self) {
        self.command("Damage 500 Alice");
        self.step();
    }

    /// Says whether Alice is `up`, `down` or `dead`, by `stats`.
    fn fate(&mut self) -> &'static str {
        match (self.shown("alive") == true, self.shown("downed") == true) {
            (true, false) => "up",
            (true, true) => "down",
            (false, false) => "dead",
            (false, true) => panic!("she is both dead and down"),
        }
    }

    /// Has a player begin to revive Alice.
    #[track_caller]
    fn help(&mut self, helper: Client) {
        let alice = Target::Body(self.actor(self.alice).0);
        self.run(0.5);
        self.invoke(helper, alice, "revive");
        assert_eq!(self.refusals(helper).join(", "), DONE);
    }

    /// Has a newcomer stab Alice from 1 m behind her, aiming so many degrees up.
    fn stab(&mut self, name: &str, pitch_degrees: f32) {
        let attacker = self.stranger(name, 0.0, 0.8);
        self.equip(attacker, "Knife", Hand::Right);
        self.seat(attacker).input.set_look(0.0, pitch_degrees);
        self.run(0.5);
        self.advance(1.0);
        let Input { yaw, pitch, .. } = self.seat(attacker).input;
        let view = u64::from(self.client(attacker).frame()) * 256;
        self.act(attacker, &Attack { hand: Hand::Right, strike: Strike::Primary, yaw, pitch, view });
        self.advance(1.0);
        self.command(&format!("Teleport 0 0 20 {name}"));
    }

    /// Returns how many deaths the history has, and how many corpses there are.
    fn toll(&mut self) -> [usize; 2] {
        let things = self.json("things near 0 0 50")["things"].take();
        let corpses = things.as_array().unwrap().iter().filter(|thing| thing["kind"] == "corpse");
        [self.recorded("death").len(), corpses.count()]
    }
}
