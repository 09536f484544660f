//! Attacks and interactions go where the body faces.

use lambeer_sim::messages::Hand::Right;
use lambeer_sim::messages::Strike::{Kick, Primary, Throw};
use lambeer_sim::messages::{Action, Attack, Camera};
use lambeer_sim::{Blueprint, EntityId, Input, Message, Stat};
use lambeer_testkit::{Arrange, DONE};
use lambeer_wire::{Codec, Core};

use super::{Fighting, armed, duel, exact};

fn toward(yaw_degrees: f32, pitch_degrees: f32) -> Attack {
    let mut look = Input::default();
    look.set_look(yaw_degrees, pitch_degrees);
    Attack { yaw: look.yaw, pitch: look.pitch, view: u64::MAX, ..Attack::default() }
}

#[test]
fn a_press_more_than_thirty_degrees_from_the_facing_is_refused() {
    for (kind, strike) in [("Pistol", Primary), ("Knife", Primary), ("Bottle", Throw), ("", Kick)] {
        let (mut play, _) = armed(exact(), kind);
        for (yaw, pitch) in [(31.0, 0.0), (-31.0, 0.0), (180.0, 0.0), (0.0, -31.0)] {
            assert_eq!(play.outcome(&Attack { strike, ..toward(yaw, pitch) }), "not_facing", "{kind} {yaw}");
        }
        assert_eq!(play.outcome(&Attack { strike, ..toward(29.0, 0.0) }), DONE, "{kind}");
    }
}

#[test]
fn a_press_that_arrives_just_after_a_turn_counts_and_a_later_one_does_not() {
    for (frames, outcome) in [(2, DONE), (3, "not_facing")] {
        let (mut play, _) = armed(exact(), "Pistol");
        play.game.seat(play.alice).input.set_look(90.0, 0.0);
        (0..frames).for_each(|_| play.step());
        assert_eq!(play.outcome(&toward(0.0, 0.0)), outcome);
    }
}

#[test]
fn using_something_behind_turns_the_body_for_all_to_see_and_it_cannot_shoot_the_other_way_meanwhile() {
    let (mut play, _, bob) = duel(exact(), "Pistol", 10.0);
    play.steer(play.alice, |input| input.set_look(180.0, 0.0));
    let pile = play.spawn("crate");
    play.steer(play.alice, |input| input.set_look(0.0, 0.0));
    play.run(0.5);
    let alice = EntityId::Actor(play.actor(play.alice).0);
    assert_eq!(play.interact(pile), DONE);
    assert_eq!(play.client(bob).entity(alice).unwrap().placement().yaw_degrees.abs(), 180.0);
    assert_eq!(play.pull(), "not_facing");

    play.run(0.3);
    assert_eq!(play.client(bob).entity(alice).unwrap().placement().yaw_degrees, 0.0);
    assert_eq!(play.pull(), DONE);
    assert_eq!(play.json("suspects show Alice")["evidence"][0]["measure"], "accuracy", "it was no forgery");
}

#[test]
fn a_view_is_forgotten_though_no_more_commands_come() {
    let (mut play, _) = armed(exact(), "Pistol");
    play.game.seat(play.alice).input.set_look(90.0, 0.0);
    play.step();
    play.game.seat(play.alice).mute = true;
    play.run(0.2);
    let mut datagram = Vec::new();
    let mut archive = Vec::new();
    toward(0.0, 0.0).encode(&mut archive);
    let kind = play.client(play.alice).kinds().number(Attack::NAME).unwrap();
    // Her first action drew the pistol.
    Action { sequence: 2, frame: 0, kind, archive }.write(&mut datagram);
    play.game.send_datagram(play.alice, &datagram);
    play.step();
    assert_eq!(play.game.refusals(play.alice), ["not_facing"]);
}

#[test]
fn a_held_trigger_waits_while_the_body_is_turned_to_something() {
    let (mut play, _) = armed(exact(), "Rifle");
    play.steer(play.alice, |input| input.set_look(90.0, 0.0));
    let pile = play.spawn("crate");
    play.steer(play.alice, |input| input.set_look(0.0, 0.0));
    play.command("Resume");
    play.game.seat(play.alice).buttons = Right.trigger();
    assert_eq!(play.interact(pile), DONE);
    for (seconds, has_fired) in [(0.2, false), (0.2, true)] {
        play.run(seconds);
        assert_eq!(play.json("combatstats")["shots"] != 0, has_fired);
    }
}

#[test]
fn a_claimed_camera_is_believed_only_near_the_real_one_and_shoots_round_nothing() {
    // Bob's head is so far to Alice's right. The post is between it and her eye.
    let post = |rules: Blueprint| rules.solid([0.15, 0.0, -5.1], [0.35, 3.0, -5.0]);
    for (rules, bob_x, camera, is_hit) in [
        (exact(), 0.5, [0.5, 1.65, 0.0], true),
        (exact(), 0.7, [0.7, 1.65, 0.0], false),
        (exact(), 0.5, [f32::NAN; 3], false),
        (post(exact()), 0.5, [0.5, 1.65, 0.0], false),
        // A camera beyond him is taken back to her side.
        (exact(), 0.5, [0.5, 1.65, -20.0], true),
    ] {
        let (mut play, _, bob) = duel(rules, "Pistol", 10.0);
        play.command(&format!("Teleport {bob_x} 0 -10 Bob"));
        play.game.queue(play.alice, &Camera { position: camera });
        assert_eq!(play.press(Right, Primary), DONE);
        assert_eq!(play.stat(bob, Stat::Health) < 100.0, is_hit, "{camera:?}");
    }
}
