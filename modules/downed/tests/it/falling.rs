//! Who goes down, what they can still do, and how it ends.

use lambeer_sim::messages::{Craft, Destination, Pick};
use lambeer_sim::{EntityId, Gait, Stance};
use lambeer_testkit::{TICK_RATES, near};

use super::*;

#[test]
fn a_player_goes_down_only_with_a_teammate_up_within_100_m() {
    for (bob_is, fate) in [
        ("Teleport 99.9 0 0 Bob", "down"),
        ("Teleport 100.1 0 0 Bob", "dead"),
        ("teams remove Bob", "dead"),
        ("Kill Bob", "dead"),
        ("Damage 500 Bob", "dead"),
        ("kick Bob", "dead"),
    ] {
        let mut play = rules().play();
        play.teammate("Bob", 1.0, 0.0);
        play.command(bob_is);
        play.step();
        play.fell();
        assert_eq!(play.fate(), fate, "{bob_is}");
    }
}

#[test]
fn a_host_can_turn_it_off() {
    let mut play = rules().rule("rules.downed.enabled = false").play();
    play.teammate("Bob", 1.0, 0.0);
    play.fell();
    assert_eq!(play.fate(), "dead");
}

#[test]
fn the_kill_cheat_still_kills() {
    let mut play = rules().play();
    play.teammate("Bob", 1.0, 0.0);
    play.command("Kill Alice");
    assert_eq!(play.fate(), "dead");
}

#[test]
fn they_die_after_45_seconds_at_any_tick_rate_and_nothing_heals_them() {
    for hz in TICK_RATES {
        let (mut play, _) = fallen(rules().hz(hz));
        play.advance(44.75);
        let alice = play.alice;
        assert_eq!(
            (play.fate(), play.get(Stat::Health), play.field(alice, "downed_s")),
            ("down", 0.0, 1.into())
        );
        play.advance(0.5);
        assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]));
    }
}

#[test]
fn another_hit_or_giving_up_kills() {
    let (mut play, _) = fallen(rules());
    play.command("Damage 1 Alice");
    assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]));
    let (mut play, bob) = fallen(rules());
    assert!(!play.verbs(bob, Target::Player).iter().any(|verb| verb.id == "give_up"));
    assert_eq!(play.do_verb(Target::Player, "give_up"), DONE);
    assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]));
}

#[test]
fn bleeding_out_downs_a_player_and_does_not_finish_them() {
    let mut play = rules().play();
    play.teammate("Bob", 1.0, 0.0);
    play.command("Survival Bleed Alice");
    play.set(Stat::Health, 0.1);
    play.advance(40.0);
    assert_eq!(play.fate(), "down");
    assert_eq!(play.recorded("down"), ["Alice (#1) was downed by bleeding"]);
}

#[test]
fn they_crawl_as_fast_as_a_prone_player_and_others_see_that_they_are_down() {
    let mut prone = rules().play();
    let alice = prone.alice;
    prone.seat(alice).input.stance = Stance::Prone;
    let (mut play, bob) = fallen(rules());
    let [crawling, down] = [&mut prone, &mut play].map(|play| {
        play.hold(Some(Gait::Sprint));
        play.advance(3.0);
        play.speed()
    });
    near(down, crawling);
    play.run(0.5);
    let mirror = play.client(bob);
    assert_eq!(mirror.entity_fields(mirror.entity(EntityId::Actor(1)).unwrap())["downed"], true);
}

#[test]
fn they_can_talk_and_do_nothing_else() {
    let (mut play, bob) = fallen(rules());
    play.give("Medkit", 1);
    play.give("Cloth", 5);
    let outcomes = [
        play.consume("Medkit"),
        play.shift(play.id("Knife"), 1, Destination::Ground),
        play.outcome(&Craft { recipe: "bandage".into() }),
        play.outcome(&Pick { id: "rest".into(), to: None }),
        play.outcome(&Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch: 0, view: 0 }),
    ];
    assert_eq!(outcomes, ["downed"; 5]);
    assert_eq!(play.possible(Target::Player), ["give_up"]);
    assert_eq!(play.say(play.alice, "/t help"), DONE);
    assert_eq!(
        play.lines(bob).last_chunk(),
        Some(&["Alice is down.", "@team Alice: help"].map(String::from))
    );
}

#[test]
fn whoever_downed_them_gets_the_kill() {
    let endings: [fn(&mut Play); 3] =
        [|play| play.advance(45.0), |play| play.game.leave(play.alice), |play| play.stab("Dave", -60.0)];
    for end in endings {
        let mut play = rules().play();
        play.teammate("Bob", 30.0, 0.0);
        play.set(Stat::Health, 5.0);
        play.stab("Carol", -20.0);
        assert_eq!((play.fate(), play.toll()), ("down", [0, 0]));
        end(&mut play);
        play.step();
        let [death] = &play.recorded("death")[..] else { panic!("she did not die once") };
        assert!(death.starts_with("Alice (#1) was killed by Carol (#3) with Item.Knife"), "{death}");
    }
}
