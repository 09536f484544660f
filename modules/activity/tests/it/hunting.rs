//! Foraging, fishing and hunting.

use lambeer_sim::{Map, Stance, Stat, Vec3};
use lambeer_testkit::{Arrange, DONE, Play, approved, near, within};

use super::{Doing, island, land, pick};

#[test]
fn foraging_finds_berries_and_the_seed_of_every_crop() {
    let mut play = land(1.0).rule("rules.activity.searches.forage.depletion = 0").play();
    play.give("Backpack", 1);
    play.begin("forage");
    play.advance(600.0);
    for kind in ["Berries", "PotatoSeed", "CornSeed", "TomatoSeed", "CabbageSeed"] {
        assert!(play.count(kind) > 0, "{kind}");
    }
}

#[test]
fn fishing_needs_a_rod_that_works_and_stays_put() {
    let certain = "[rules]\ncombat.tools.FishingRod.wear = 0.25
        activity.searches.fish = { base_chance = 1, max_chance = 1, depletion = 0 }";
    let mut play = land(1.0).rule(certain).play();
    assert_eq!(play.outcome(&pick("fish")), "missing_tool");
    play.give("FishingRod", 1);
    play.begin("fish");
    play.advance(60.0);
    assert_eq!((play.count("RawFish"), play.position(), play.doing()), (4, Vec3::ZERO, String::new()));
    // A minute's upkeep is paid too.
    near(play.get(Stat::Energy), 100.0 - 0.5 - 4.0 * 0.1);
}

#[test]
fn the_island_has_fish_at_the_waters_edge_on_every_side_and_none_inland() {
    let map = Map::load("island", 1).unwrap();
    let mut play = island().hz(20).play();
    play.give("FishingRod", 1);
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let inward =
            || (0..4096).rev().map(|step| way * step as f32 / 2.0).filter(|at| map.geometry.contains(*at));
        for (height_m, outcome) in [(-0.2, DONE), (3.0, "barren")] {
            let at = inward().find(|at| map.geometry.height_at(at.x, at.z) > height_m).unwrap();
            play.command(&format!("Teleport {} 0 {}", at.x, at.z));
            assert_eq!(play.outcome(&pick("fish")), outcome, "{at}");
            play.game.act(play.alice, &pick("idle"));
            play.run(0.5);
        }
    }
}

/// Returns a game with these creatures, which stand still.
fn among(rules: lambeer_sim::Blueprint, creatures: &[&str]) -> Play {
    let mut play = rules.hz(20).rule("rules.creatures.species.deer.m_per_s.wander = 0").play();
    creatures.iter().for_each(|creature| _ = play.command(&format!("Creature {creature}")));
    play
}

#[test]
fn a_hunter_creeps_up_on_the_nearest_animal_and_stops_in_sight_of_it() {
    let mut play = among(approved(), &["deer 0 0 -200", "deer 100 0 0", "walker -90 0 0"]);
    play.begin("hunt");
    play.advance(5.0);
    play.run(0.5);
    assert_eq!(play.client(play.alice).motion().unwrap().stance, Stance::Crouched);
    play.advance(120.0);
    within(play.position().distance(Vec3::X * 100.0).into(), 35.0, 1.0);
    assert_eq!(play.lines(play.alice), ["Deer: 35 m to the east."]);
}

#[test]
fn a_hunter_goes_on_until_nothing_is_in_the_way() {
    let mut play = among(approved().solid([20.0, 0.0, -8.0], [21.0, 4.0, 8.0]), &["deer 30 0 0"]);
    play.begin("hunt");
    play.advance(60.0);
    let here = play.position();
    assert!(play.doing().is_empty() && here.z.abs() / (30.0 - here.x) > 8.0 / 10.0, "{here}");
}

#[test]
fn there_is_no_trail_of_an_animal_that_is_far_or_gone() {
    assert_eq!(among(approved(), &["deer 301 0 0"]).outcome(&pick("hunt")), "no_trail");
    let mut play = among(approved(), &["deer 200 0 0"]);
    play.begin("hunt");
    play.command("ClearCreatures");
    play.advance(1.0);
    assert_eq!(play.turns(), ["hunt Cancelled [Left the trail] no_trail"]);
}
