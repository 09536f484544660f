//! Birds.

use lambeer_sim::messages::{Interact, Scouting};
use lambeer_sim::{Blueprint, EntityId, Vec3};
use lambeer_testkit::{Arrange, Play, with_site, within};

use super::{Doing, land, pick};

fn aviary() -> Blueprint {
    with_site(land(0.5), "bird", "")
}

#[track_caller]
fn assert_home(play: &mut Play) {
    let bird = play.things("bird")[0];
    let seen = play.client(play.alice).entity(EntityId::Thing(bird)).unwrap().placement().position;
    assert!(seen.distance(Vec3::NEG_Z) < 0.05, "{seen}");
}

#[test]
fn a_bird_reveals_the_map_while_the_body_stays_and_then_goes_home() {
    let mut play = aviary().play();
    let bob = play.join("Bob");
    play.begin("scout");
    assert_eq!(play.outcome_for(bob, &pick("scout")), "no_bird");
    play.command("Resume");
    play.run(10.0);
    let [x, y, z] = play.heard::<Scouting>().pop().unwrap().position;
    assert_eq!((x, y, play.position()), (0.0, 20.0, Vec3::ZERO));
    within(z.into(), -121.0, 2.0);
    let knows = |client| {
        let knowledge = play.client(client).knowledge();
        knowledge.at(knowledge.shape().cell_at(1000.0, [x, z]))
    };
    assert_eq!([play.alice, bob].map(knows), [255, 0]);

    play.advance(35.0);
    assert_eq!(play.turns(), ["scout Completed [The bird has tired] done"]);
    assert_home(&mut play);
}

#[test]
fn a_bird_goes_home_when_its_player_is_hit_or_leaves_or_the_server_crashes() {
    let mut play = aviary().play();
    let thing = play.things("bird")[0];
    for end in ["hit", "left", "crash"] {
        assert_eq!(play.interact(thing), "");
        play.advance(5.0);
        assert_eq!(play.doing(), "scout");
        match end {
            "hit" => drop(play.command("Damage 1 Alice")),
            "left" => play.relog(0.1),
            _ => play.restart(aviary()),
        }
        play.advance(0.1);
        assert_eq!(play.doing(), "");
        assert_home(&mut play);
    }
}

#[test]
fn using_a_bird_obeys_the_manifest() {
    let mut play = aviary().rule("rules.activity.activities.scout.unavailable_during = ['rest']").play();
    let thing = play.things("bird")[0];
    play.begin("rest");
    assert_eq!(play.outcome(&Interact { thing }), "unavailable");
}

#[test]
fn a_bird_sees_for_its_owner_who_still_sees_around_their_body() {
    let mut play = aviary().solid([-20.0, 0.0, -6.2], [20.0, 4.0, -6.0]).play();
    let others =
        [("Behind", -30.0), ("Far", -400.0), ("Near", 8.0)].map(|(name, z)| play.stranger(name, 0.0, z));
    let seen = |play: &Play| {
        others.map(|other| play.client(play.alice).entity(EntityId::Actor(play.actor(other).0)).is_some())
    };
    play.run(1.0);
    assert_eq!(seen(&play), [false, false, true]);
    play.begin("scout");
    play.command("Resume");
    play.run(3.0);
    assert_eq!(seen(&play), [true, false, true]);
    play.run(22.0);
    assert_eq!(seen(&play), [false, true, true]);
    play.advance(30.0);
    play.run(4.5);
    assert_eq!(seen(&play), [false, false, true]);
}
