//! Deer and boar.

use lambeer_sim::Stat;
use lambeer_testkit::{Arrange, DONE, near, within};

use super::{Admin, exact};

#[test]
fn a_deer_runs_from_a_player_and_from_a_noise_and_round_a_wall() {
    let mut play = exact().solid([-20.0, 0.0, -16.0], [20.0, 3.0, -15.0]).play();
    let [seeing, hearing] = [-10.0, 60.0].map(|z| play.make("deer", 0.0, z));
    play.command("Noise 10 -5 0 60");
    play.advance(4.0);
    assert!(play.place_of(seeing).length() > 20.0, "{}", play.about(seeing));
    assert!(play.state(hearing) == "fleeing" && play.place_of(hearing).x > 25.0);
    play.advance(10.0);
    assert_eq!(play.state(hearing), "idle");
}

#[test]
fn a_boar_fights_back_and_only_against_whoever_hurt_it() {
    let mut play = exact().play();
    let bob = play.join_at("Bob", 0.0, -3.0);
    let id = play.make("boar", 0.0, -4.0);
    play.command("Noise 50 0 0 0");
    play.advance(5.0);
    assert_eq!(play.state(id), "idle");
    play.command(&format!("Strike {id} 5 Alice"));
    play.advance(2.0);
    assert_eq!((play.get(Stat::Health), play.stat(bob, Stat::Health)), (82.0, 100.0));
}

#[test]
fn an_animal_bleeds_as_a_player_does_and_a_zombie_does_not() {
    let mut play = exact()
        .rule("[rules]\nsurvival.hit.bleeding_chance = 1\ncreatures.species.deer.m_per_s.chase = 0")
        .play();
    let [deer, walker] = ["deer", "walker"].map(|species| play.make(species, 0.0, -100.0));
    play.commands(&[&format!("Strike {deer} 50 Alice"), &format!("Strike {walker} 50 Alice")]);
    play.advance(60.0);
    within(play.health(deer), 5.0, 0.01);
    near(play.health(walker), 50.0);
    play.advance(61.0);
    assert_eq!(play.json("things near 0 -100 5")["things"][0]["kind"], "carcass");
}

#[test]
fn a_knife_takes_the_meat_once() {
    for (species, meat) in [("deer", 3), ("boar", 4)] {
        let mut play = exact().play();
        let id = play.make(species, 0.0, -1.0);
        play.command(&format!("Strike {id} 200 Alice"));
        let carcass = play.things("carcass")[0];
        assert_eq!(play.interact(carcass), "missing_tool");
        play.give("Knife", 1);
        assert_eq!([play.interact(carcass), play.interact(carcass)], [DONE, "out_of_reach"]);
        assert_eq!(play.count("RawMeat"), meat);
    }
}

#[test]
fn meat_that_cannot_be_carried_stays_on_the_carcass() {
    let mut play =
        exact().rule("rules.inventory.load = { free_kg = 0.1, heavy_kg = 0.2, limit_kg = 0.5 }").play();
    let id = play.make("boar", 0.0, -1.0);
    play.command(&format!("Strike {id} 200 Alice"));
    play.give("Knife", 1);
    let carcass = play.things("carcass")[0];
    assert_eq!((play.interact(carcass), play.things("carcass").len()), ("too_heavy".into(), 1));
}

#[test]
fn a_deer_outruns_a_sprinter_who_is_close_behind() {
    let mut play = exact().hz(20).play();
    let id = play.make("deer", 0.0, -3.0);
    play.hold(Some(lambeer_sim::Gait::Sprint));
    play.advance(1.0);
    let from = play.place_of(id);
    play.advance(4.0);
    within(play.place_of(id).distance(from).into(), 28.0, 0.2);
}
