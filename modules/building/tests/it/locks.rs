//! Code locks.

use lambeer_sim::harness::{Target, Update};
use lambeer_sim::messages::{EnterCode, Manage, Management, MoveItem};

use super::*;

fn enter(play: &mut Play, client: Client, thing: u64, code: &str) -> String {
    play.outcome_for(client, &EnterCode { thing, code: code.into() })
}

/// Returns a game in which the hut's door has the code 0427, and the door's id.
fn locked_hut() -> (Play, u64) {
    let mut play = in_hut(rules());
    let door = play.only("door");
    play.lock(door, "0427");
    (play, door)
}

fn at_the_door(play: &mut Play, name: &str) -> Client {
    play.join_at(name, X, 0.0, -2.5)
}

#[test]
fn whoever_enters_the_code_is_remembered_across_a_restart_until_it_changes() {
    let (mut play, door) = locked_hut();
    assert_eq!(play.count("CodeLock"), 0);
    let bob = at_the_door(&mut play, "Bob");
    assert_eq!(play.use_thing(bob, door), "locked");
    assert_eq!(enter(&mut play, bob, door, "0427"), DONE);

    play.seat(bob).mute = true;
    play.restart(rules());
    let bob = play.join("Bob");
    assert_eq!(play.use_thing(bob, door), DONE);
    assert_eq!(play.outcome(&SetCode { thing: door, code: "9999".into() }), DONE);
    assert_eq!([play.use_thing(bob, door), enter(&mut play, bob, door, "0427")], ["locked", "wrong_code"]);
}

#[test]
fn fifty_fresh_keys_get_five_guesses_between_them() {
    let (mut play, door) = locked_hut();
    let alice = play.alice;
    let guess = |play: &mut Play, number: usize, code: &str| {
        let guesser = at_the_door(play, &format!("Guesser{number}"));
        let outcome = enter(play, guesser, door, code);
        play.leave(guesser);
        outcome
    };
    let outcomes: Vec<_> = (0..50).map(|number| guess(&mut play, number, &format!("{number:04}"))).collect();
    assert_eq!(outcomes, [vec!["wrong_code"; 5], vec!["locked_out"; 45]].concat());
    assert_eq!(play.use_thing(alice, door), DONE, "it still opens for those that it remembers");
    assert_eq!(play.history("code").len(), 1 + 5);

    play.advance(899.0);
    play.restart(rules());
    assert_eq!(guess(&mut play, 50, "0427"), "locked_out");
    play.advance(1.0);
    assert_eq!(guess(&mut play, 51, "0427"), DONE);
}

#[test]
fn wrong_codes_are_forgotten_after_fifteen_minutes_and_a_right_one_clears_none() {
    let (mut play, door) = locked_hut();
    let [bob, carol] = ["Bob", "Carol"].map(|name| at_the_door(&mut play, name));
    (0..4).for_each(|_| _ = enter(&mut play, bob, door, "1111"));
    play.advance(900.0);
    (0..4).for_each(|_| _ = enter(&mut play, bob, door, "1111"));
    assert_eq!(enter(&mut play, carol, door, "0427"), DONE);
    assert_eq!(
        [enter(&mut play, bob, door, "1111"), enter(&mut play, bob, door, "1111")],
        ["wrong_code", "locked_out"]
    );
}

#[test]
fn what_is_not_four_digits_is_no_guess() {
    let (mut play, door) = locked_hut();
    let bob = at_the_door(&mut play, "Bob");
    for code in ["", "427", "+427", "00427", "04 7", "٠٤", "abcd"] {
        assert_eq!(enter(&mut play, bob, door, code), "bad_code");
    }
    assert_eq!(enter(&mut play, bob, door, "0427"), DONE);
}

#[test]
fn a_stranger_can_neither_change_a_lock_nor_take_it_off() {
    let (mut play, door) = locked_hut();
    let bob = at_the_door(&mut play, "Bob");
    let remove = Manage { thing: door, how: Management::RemoveLock };
    assert_eq!(play.outcome_for(bob, &SetCode { thing: door, code: "0000".into() }), "locked");
    assert_eq!(play.outcome_for(bob, &remove), "locked");
    assert_eq!((play.outcome(&remove), play.count("CodeLock")), (DONE.into(), 1));
    assert_eq!(play.use_thing(bob, door), DONE);
    assert_eq!(play.outcome_for(bob, &SetCode { thing: door, code: "0000".into() }), "needs_lock");
}

#[test]
fn a_lock_that_is_fitted_shuts_out_a_looter_at_once() {
    let mut play = in_hut(rules());
    let (thing, rifle) = play.stock_a_box();
    let bob = play.join_at("Bob", X, FLOOR_Y, 0.7);
    play.command("Give Knife 1 Bob");
    let knife = play.client(bob).inventory().all_of("Knife").next().unwrap().id;
    play.use_thing(bob, thing);
    play.lock(thing, "0427");
    assert_eq!(play.client(bob).inventory().loot().count(), 0);
    assert_eq!(
        play.outcome_for(bob, &MoveItem { item: rifle, count: 1, to: Destination::Stowed }),
        "out_of_reach"
    );
    assert_eq!(
        play.outcome_for(bob, &MoveItem { item: knife, count: 1, to: Destination::Thing(thing) }),
        "locked"
    );
}

#[test]
fn what_a_stranger_is_sent_is_the_same_whatever_the_code_and_the_contents() {
    let told = |code: &str, kind: &str| {
        let mut play = in_hut(rules());
        play.build("box", BOX);
        let [thing, door] = ["box", "door"].map(|kind| play.only(kind));
        let item = play.give(kind, 1);
        play.shift(item, 1, Destination::Thing(thing));
        [thing, door].into_iter().for_each(|thing| play.lock(thing, code));
        let bob = play.join_at("Bob", X, FLOOR_Y, 0.0);
        for thing in [thing, door] {
            play.act(bob, &Interact { thing });
            play.act(bob, &EnterCode { thing, code: "5555".into() });
            assert!(play.verbs(bob, Target::Thing(thing)).iter().any(|verb| verb.id == "enter_code"));
        }
        let updates = play.updates(bob);
        assert!(updates.contains(&Update::Refused("wrong_code".into())));
        let mirror = play.client(bob);
        let entities: Vec<_> =
            mirror.entities().map(|entity| (entity.id(), entity.extension().to_vec())).collect();
        let told = format!(
            "{updates:?} {entities:?} {:?} {:?}",
            mirror.verbs(Target::Thing(door)),
            mirror.player_state()
        );
        let pieces = mirror.structures().get(StructureId(1)).cloned();
        (told, pieces, play.history("code"), play.try_command("structures show 1 --json"))
    };
    assert_eq!(told("0427", "Pistol"), told("8136", "HeavyPistol"));
}

#[test]
fn a_lock_opens_for_its_setters_team_who_cannot_change_it() {
    let (mut play, door) = locked_hut();
    let bob = play.teammate("Bob", X, -2.5);
    assert_eq!(play.use_thing(bob, door), DONE);
    assert_eq!(play.outcome_for(bob, &SetCode { thing: door, code: "0000".into() }), "locked");
    assert_eq!(play.outcome_for(bob, &Manage { thing: door, how: Management::RemoveLock }), "locked");
    play.command("teams remove Bob");
    assert_eq!(play.use_thing(bob, door), "locked");

    play.command("Team Alice Bob");
    play.reload(rules().rule("rules.building.locks.shared = false").rules).unwrap();
    assert_eq!(play.use_thing(bob, door), "locked");
}
