//! A client is told of a body only if it could see it.

use lambeer_sim::harness::{Client, Update};
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Attack, Deed, Hand, Impact, Sound};
use lambeer_sim::{Blueprint, EntityId, Gait, Input, Message, Stance};
use lambeer_testkit::{Arrange, Play, ahead, approved};

/// Returns a wall, 40 m wide and of some height, that stands 6 m north of Alice.
fn walled(height_m: f32) -> Blueprint {
    approved().solid([-20.0, 0.0, -6.2], [20.0, height_m, -6.0])
}

fn has(play: &Play, viewer: Client, other: Client) -> bool {
    play.client(viewer).entity(EntityId::Actor(play.actor(other).0)).is_some()
}

fn events<M: Message>(updates: &[Update]) -> Vec<M> {
    let read = |update: &Update| if let Update::Event(event) = update { event.read() } else { None };
    updates.iter().filter_map(read).collect()
}

#[test]
fn a_body_behind_a_wall_is_sent_only_within_ten_metres_or_with_hiding_off() {
    for (z, hides, is_sent) in
        [(-30.0, true, false), (-10.1, true, false), (-9.9, true, true), (-30.0, false, true)]
    {
        let mut rules = walled(4.0);
        rules.hide_unseen = hides;
        let mut play = rules.play();
        let bob = play.stranger("Bob", 0.0, z);
        play.run(2.5);
        assert_eq!([has(&play, play.alice, bob), has(&play, bob, play.alice)], [is_sent; 2], "{z} {hides}");
    }
}

#[test]
fn a_teleport_behind_cover_is_never_told_and_one_out_of_it_is_told_at_once() {
    let mut play = walled(4.0).play();
    let bob = play.stranger("Bob", 0.0, -5.0);
    for _ in 0..20 {
        play.command("Teleport 0 0 -12 Bob");
        assert!(!has(&play, play.alice, bob));
        play.command("Teleport 0 0 -5 Bob");
        assert!(has(&play, play.alice, bob));
        play.step();
    }
}

#[test]
fn a_crowd_behind_a_wall_takes_no_place_in_the_view_from_one_who_is_further_and_in_sight() {
    let mut rules = walled(4.0);
    rules.max_players = 200;
    let mut play = rules.play();
    let crowd: Vec<_> = (0..150).map(|number| play.join(&format!("Bot{number}x"))).collect();
    play.try_command("Teleport 0 0 -30 @all");
    play.command("Teleport 0 0 0 Alice");
    let bob = play.stranger("Bob", 0.0, 150.0);
    play.run(3.0);
    assert!(has(&play, play.alice, bob));
    assert!(crowd.iter().all(|other| !has(&play, play.alice, *other)));
}

#[test]
fn a_teammate_is_sent_through_any_wall_for_as_long_as_they_are_one() {
    let mut play = walled(4.0).play();
    let bob = play.stranger("Bob", 0.0, -30.0);
    play.command("Team Alice Bob");
    play.run(0.6);
    assert!(has(&play, play.alice, bob));
    play.command("teams remove Bob");
    play.run(4.5);
    assert!(!has(&play, play.alice, bob));
}

#[test]
fn lying_down_behind_a_low_wall_hides_and_standing_up_shows_in_that_frame() {
    let mut play = approved().solid([-20.0, 0.0, -59.2], [20.0, 1.1, -59.0]).play();
    let bob = play.stranger("Bob", 0.0, -60.0);
    play.command("Resume");
    play.seat(bob).input.set_look(180.0, 0.0);
    for (stance, seconds) in [(Stance::Prone, 2.5), (Stance::Standing, 1.0 / 30.0)] {
        play.seat(bob).input.stance = stance;
        play.run(seconds);
        assert_eq!(has(&play, play.alice, bob), stance == Stance::Standing);
    }

    // With his back to the wall, his legs lie through it.
    play.seat(bob).input = Input { stance: Stance::Prone, ..Input::default() };
    play.run(2.5);
    assert!(has(&play, play.alice, bob));
}

#[test]
fn a_creature_is_hidden_as_a_player_is() {
    let mut play = walled(4.0).play();
    play.command("Creature walker 0 0 -30");
    play.command("Creature walker 0 0 30");
    play.run(1.0);
    let creatures = play.client(play.alice).entities().filter(|entity| entity.id().is_creature());
    assert_eq!(creatures.map(|it| it.placement().position.z > 0.0).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_hidden_fight_is_heard_from_roughly_there_and_names_nobody() {
    let mut play = walled(4.0).rule("rules.combat.spread.scale = 0").play();
    let bob = play.stranger("Bob", 3.3, -29.1);
    let carol = play.stranger("Carol", 3.75, -34.0);
    play.equip(bob, "Pistol", Hand::Right);
    play.seat(bob).input.set_look(0.0, -8.0);
    play.run(1.0);
    for client in [play.alice, carol] {
        play.updates(client);
    }
    let pitch = play.seat(bob).input.pitch;
    play.act(bob, &Attack { pitch, ..Attack::default() });
    play.command("Kill Carol");

    let [alice, carol] = [play.alice, carol].map(|client| play.updates(client));
    let sound = |kind: &str, position| Sound { kind: kind.into(), position, within_m: 2.0 };
    assert_eq!(
        events::<Sound>(&alice),
        [sound("shot", [4.0, 0.0, -28.0]), sound("impact", [4.0, 0.0, -32.0])]
    );
    assert_eq!((events::<Deed>(&alice), events::<Impact>(&alice)), (vec![], vec![]));
    assert_eq!(events::<Sound>(&carol), []);
    assert_eq!((events::<Deed>(&carol).len(), events::<Impact>(&carol)[0].flesh), (2, true));
}

#[test]
fn the_shot_that_removes_a_hidden_creature_is_only_heard_too() {
    let mut play =
        walled(4.0).rule("rules.combat.spread.scale = 0\nrules.combat.firearms.Pistol.damage = 999").play();
    let bob = play.stranger("Bob", 0.0, -30.0);
    play.equip(bob, "Pistol", Hand::Right);
    play.command("Creature walker 0.45 0 -34");
    play.seat(bob).input.set_look(0.0, -10.0);
    let pitch = play.seat(bob).input.pitch;
    play.command("Resume");
    play.act(bob, &Attack { pitch, view: u64::MAX, ..Attack::default() });
    assert_eq!(play.json("creatures")["creatures"], lambeer_sim::serde_json::json!([]));
    let [alice, bob] = [play.alice, bob].map(|client| events::<Impact>(&play.updates(client)));
    assert!(alice.is_empty() && bob[0].flesh, "{alice:?} {bob:?}");
}

#[test]
fn a_far_sound_is_placed_more_roughly() {
    let mut play = approved().play();
    play.command("Noise 200 101 0 -3");
    let sounds = events::<Sound>(&play.game.updates(play.alice));
    assert_eq!(sounds, [Sound { kind: "noise".into(), position: [96.0, 0.0, 0.0], within_m: 8.0 }]);
}

#[test]
fn a_sprinter_behind_a_wall_is_heard_and_a_jogger_or_one_in_sight_is_not() {
    for (z, gait, is_heard) in
        [(-12.0, Gait::Sprint, true), (-12.0, Gait::Jog, false), (12.0, Gait::Sprint, false)]
    {
        let mut play = walled(4.0).play();
        let bob = play.stranger("Bob", -3.0, z);
        play.seat(bob).input = ahead(gait, -90.0);
        play.command("Resume");
        play.run(1.0);
        let sounds = events::<Sound>(&play.game.updates(play.alice));
        assert_eq!(sounds.iter().any(|sound| sound.kind == "footsteps"), is_heard, "{z} {gait:?}");
    }
}

#[test]
fn a_server_with_no_time_to_look_shows_bodies_and_hides_them_when_it_has() {
    let mut rules = walled(4.0);
    rules.max_players = 100;
    let mut play = rules.play();
    let others: Vec<_> = (0..90).map(|number| play.join(&format!("Bot{number}x"))).collect();
    play.game().set_overload(3);
    let sent = |play: &Play| others.iter().filter(|other| has(play, play.alice, **other)).count();
    // Each leap out of sight costs a search for every one of them.
    for _ in 0..20 {
        play.command("Teleport 0 0 5 Alice");
        play.try_command("Teleport 0 0 10 @all");
        play.command("Teleport 0 0 -30 Alice");
    }
    play.run(0.4);
    assert!(sent(&play) > 45, "{}", sent(&play));
    play.game().set_overload(0);
    play.run(8.0);
    assert_eq!(sent(&play), 0);
}

#[test]
fn a_sprinter_is_sent_a_body_their_delay_and_150_ms_before_a_camera_can_see_it() {
    // The wall ends at x = 20, and Bob is straight behind its end. So he shows once her right shoulder is there.
    for start_x in [10.0, 10.1, 10.2, 10.3, 10.4] {
        let mut play = approved().solid([-20.0, 0.0, -0.7], [20.0, 4.0, -0.5]).play();
        let bob = play.stranger("Bob", 19.69, -150.0);
        play.command(&format!("Teleport {start_x} 0 0 Alice"));
        play.command("Resume");
        play.run(1.0);
        play.game.seat(play.alice).input = Input { forward: 0, right: 127, ..ahead(Gait::Sprint, 0.0) };
        while !has(&play, play.alice, bob) {
            play.step();
        }
        // This client's delay is one frame, and he is sent in the first frame that would leave less than the lead.
        let lead_s = (20.0 - 0.45 - play.position().x) / 6.0;
        assert!((0.15..0.35).contains(&lead_s), "{lead_s}");
    }
}

#[test]
fn a_runner_is_drawn_where_a_pause_stopped_them() {
    let mut play = approved().play();
    let bob = play.stranger("Bob", 0.0, -10.0);
    play.seat(bob).input = ahead(Gait::Sprint, 0.0);
    play.command("Resume");
    play.run(1.0);
    play.command("Pause");
    play.run(1.0);
    let alice = play.client(play.alice);
    let drawn = alice.entities().next().unwrap().placement_at(alice.frame().into()).position;
    assert!(drawn.distance(play.client(bob).motion().unwrap().position) < 0.01);
}
