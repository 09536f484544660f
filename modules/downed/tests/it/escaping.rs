//! No way of leaving saves a player who is down, or their items.

use lambeer_sim::messages::{Destination, Invoke, MoveItem};

use super::*;

#[test]
fn however_they_leave_there_is_one_death_and_one_corpse() {
    type Leave = fn(&mut Play);
    let ways: [(&str, Leave); 5] = [
        ("logging out", |play| play.game.leave(play.alice)),
        ("a lost connection", |play| play.game.lose(play.alice)),
        ("a kick", |play| _ = play.command("kick Alice")),
        ("a second login", |_| ()),
        ("a restart", |play| play.restart(rules())),
    ];
    for (way, leave) in ways {
        let (mut play, bob) = fallen(rules());
        play.seat(bob).mute = true;
        leave(&mut play);
        play.step();
        play.alice = play.join("Alice");
        play.advance(50.0);
        assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]), "{way}");
        assert_eq!((play.count("Knife"), play.present()), (0, 1), "{way}");
    }
}

#[test]
fn one_who_was_down_at_a_crash_dies_once_though_they_never_come_back() {
    let (mut play, bob) = fallen(rules());
    [play.alice, bob].into_iter().for_each(|client| play.seat(client).mute = true);
    // The history of this harness begins again at each start.
    for new_deaths in [1, 0] {
        play.save();
        play.reopen(rules());
        play.step();
        assert_eq!((play.toll(), play.present()), ([new_deaths, 1], 1));
    }
}

#[test]
fn the_body_of_one_who_has_left_dies_and_is_not_downed() {
    let mut play = rules().play();
    play.give("Knife", 1);
    play.teammate("Bob", 30.0, 0.0);
    play.set(Stat::Health, 5.0);
    play.command("Damage 1 Alice");
    play.game.leave(play.alice);
    play.stab("Carol", -20.0);
    assert_eq!((play.toll(), play.recorded("down").len()), ([1, 1], 0));
}

#[test]
fn turning_the_rule_off_or_leaving_the_team_frees_nobody() {
    let (mut play, _) = fallen(rules());
    play.say(play.alice, "/team leave");
    play.reload(rules().rule("rules.downed.enabled = false").rules).unwrap();
    play.advance(44.0);
    assert_eq!(play.fate(), "down");
    play.advance(2.0);
    assert_eq!((play.fate(), play.toll()), ("dead", [1, 1]));
}

#[test]
fn giving_up_frees_no_action_in_the_same_frame() {
    let (mut play, _) = fallen(rules());
    let alice = play.alice;
    let chest = play.spawn("crate");
    let stash = MoveItem { item: play.id("Knife"), count: 1, to: Destination::Thing(chest) };
    play.queue(alice, &Invoke { verb: "give_up".into(), target: 0 });
    play.queue(alice, &stash);
    play.step();
    play.step();
    assert_eq!((play.refusals(alice), play.toll()), (vec!["downed".into()], [1, 1]));
}
