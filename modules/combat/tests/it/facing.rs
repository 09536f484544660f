//! Attacks and interactions go where the body faces.

use lambeer_sim::messages::Hand::Right;
use lambeer_sim::messages::Strike::{Kick, Primary, Throw};
use lambeer_sim::messages::{Attack, Camera};
use lambeer_sim::{EntityId, Input, Stat};
use lambeer_testkit::{Arrange, DONE};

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
fn a_claimed_camera_picks_the_point_but_is_not_believed_far_from_the_eye_and_shoots_round_nothing() {
    // Bob stands 1 m to Alice's right, and the post is between him and her eye.
    let post = |rules: lambeer_sim::Blueprint| rules.solid([0.3, 0.0, -5.1], [0.7, 3.0, -5.0]);
    for (rules, camera, is_hit) in [
        (exact(), [1.0, 1.2, 0.0], true),
        (exact(), [1.0, 1.2, -2.0], false),
        (exact(), [f32::NAN; 3], false),
        (post(exact()), [1.0, 1.2, 0.0], false),
    ] {
        let (mut play, _, bob) = duel(rules, "Pistol", 10.0);
        play.command("Teleport 1 0 -10 Bob");
        play.game.queue(play.alice, &Camera { position: camera });
        assert_eq!(play.press(Right, Primary), DONE);
        assert_eq!(play.stat(bob, Stat::Health) < 100.0, is_hit, "{camera:?}");
    }
}
