//! Dying in a fight, and leaving one.

use lambeer_sim::EntityId;
use lambeer_sim::messages::Hand::{Left, Right};
use lambeer_sim::messages::Outcome;
use lambeer_sim::messages::Strike::Primary;
use lambeer_sim::motion::Aim;
use lambeer_testkit::{Arrange, standard};

use super::{CHEST_M, Fighting, duel, exact};

#[test]
fn two_who_strike_in_one_tick_both_die() {
    for kind in ["Pistol", "Knife"] {
        let (mut play, _, bob) = duel(exact(), kind, 1.0);
        play.equip(bob, kind, Right);
        play.steer(bob, |input| input.aim = Aim::Ads);
        play.advance(1.0);
        for line in ["SetStat Health 5 Alice", "SetStat Health 5 Bob", "Resume"] {
            play.command(line);
        }
        for client in [play.alice, bob] {
            let attack = play.attack_of(client, Right, Primary);
            play.queue(client, &attack);
        }
        play.run(1.0);
        assert_eq!([play.alice, bob].map(|client| play.client(client).is_alive()), [false; 2], "{kind}");
    }
}

#[test]
fn two_shots_and_bleeding_in_one_tick_are_one_death_and_one_corpse() {
    let (mut play, _, bob) = duel(exact(), "Pistol", 5.0);
    play.wield("Pistol", Left);
    for line in ["Survival Bleed Bob", "Resume", "SetStat Health 0.006 Bob"] {
        play.command(line);
    }
    for hand in [Left, Right] {
        let attack = play.attack_of(play.alice, hand, Primary);
        play.game.queue(play.alice, &attack);
    }
    play.run(1.0);
    assert_eq!(play.deeds(bob).iter().filter(|deed| **deed == Outcome::Death).count(), 1);
    assert_eq!(play.things("corpse").len(), 1);
    let stats = play.json("combatstats");
    assert_eq!([&stats["hits"], &stats["gun_kills"]], [2, 1]);
}

#[test]
fn passive_healing_does_not_undo_a_fatal_hit() {
    for kind in ["Pistol", "Knife"] {
        let (mut play, _, bob) = duel(standard().rule("rules.survival.hit.bleeding_chance = 0"), kind, 1.0);
        play.command("SetStat Health 5 Bob");
        play.command("Resume");
        play.pull();
        play.run(1.0);
        assert!(!play.client(bob).is_alive(), "{kind}");
    }
}

#[test]
fn leaving_after_a_shot_leaves_a_body_whether_it_hit_or_missed() {
    for (x, shots, stays) in [(0.0, 1, true), (3.0, 1, true), (0.0, 0, false)] {
        let (mut play, _, bob) = duel(exact(), "Pistol", 5.0);
        let alice = EntityId::Actor(play.actor(play.alice).0);
        play.sight_on([x, CHEST_M, -5.0]);
        play.expend(shots);
        play.game.leave(play.alice);
        play.advance(29.0);
        play.run(0.5);
        assert_eq!(play.client(bob).entity(alice).is_some(), stays);
    }
}
