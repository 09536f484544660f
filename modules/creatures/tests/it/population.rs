//! Where creatures appear, and when they lie dormant.

use lambeer_sim::harness::Harness;
use lambeer_sim::motion::Stance;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Site, Vec3};
use lambeer_testkit::{Arrange, standard, within};

use super::{Admin, exact, island, place};

fn count(game: &mut Harness, species: &[&str]) -> f64 {
    game.creatures().iter().filter(|it| species.iter().any(|id| it["species"] == *id)).count() as f64
}

#[test]
fn the_island_has_about_four_hundred_and_most_are_in_settlements() {
    let rules = island();
    let map = rules.map.clone();
    let mut game = Harness::new(rules);
    game.run(3.0);
    let all = game.creatures();
    within(all.len() as f64, 400.0, 10.0);
    assert_eq!([count(&mut game, &["brute"]), count(&mut game, &["screamer"])], [1.0, 1.0]);
    within(count(&mut game, &["runner"]) / count(&mut game, &["walker", "runner"]), 0.1, 0.04);
    assert!(count(&mut game, &["deer"]) > 10.0 && count(&mut game, &["boar"]) > 10.0);
    let wells: Vec<_> = map.sites.iter().filter(|site| site.kind == "water").collect();
    let is_in_town = |at: &Vec3| wells.iter().any(|well| well.position.distance(*at) < 60.0);
    assert!(all.iter().map(place).filter(is_in_town).count() > 250);
    assert!(
        all.iter()
            .map(place)
            .all(|at| map.geometry.fits(at + Vec3::Y * 0.001, Stance::Standing) && at.y >= 0.0)
    );
}

#[test]
fn flat_and_the_approved_preset_have_none() {
    let mut approved_island = island();
    approved_island.rules = lambeer_testkit::approved().rules;
    for rules in [standard(), approved_island] {
        let mut game = Harness::new(rules);
        game.command("Advance 20m");
        assert!(game.creatures().is_empty());
    }
}

#[test]
fn one_setting_scales_them_and_a_reload_follows_it() {
    let mut game = Harness::new(island());
    for (scale, expected) in [(2.0, 800.0), (0.5, 200.0), (0.0, 0.0), (1.0, 400.0)] {
        game.reload(vec![RuleLayer::new("test.toml", format!("rules.creatures.population.scale = {scale}"))])
            .unwrap();
        game.run(5.0);
        within(game.creatures().len() as f64, expected, expected * 0.03);
    }
}

#[test]
fn the_dead_are_replaced_over_a_quarter_of_an_hour() {
    let mut game = Harness::new(island().hz(20));
    game.run(3.0);
    game.command("ClearCreatures");
    game.command("Advance 450s");
    within(game.creatures().len() as f64, 200.0, 10.0);
    game.command("Advance 500s");
    within(game.creatures().len() as f64, 400.0, 10.0);
}

/// Returns a map with a habitat that reaches 100 m around the origin.
fn haunted() -> Blueprint {
    let habitat = "[rules.creatures]\npopulation = { scale = 1, returns_s = 60 }
        habitats.test = { site = 'den', per_site = 100, radius_m = 100, species.walker = 1 }
        species.walker.m_per_s.chase = 0";
    exact().hz(20).rule(habitat).map(|map| map.sites.push(Site::new("den", Vec3::ZERO)))
}

#[test]
fn none_appears_near_a_player_or_in_their_sight() {
    let mut play = haunted().solid([-200.0, 0.0, -11.0], [200.0, 5.0, -10.0]).play();
    play.advance(120.0);
    let places = play.places();
    assert_eq!(places.len(), 100);
    assert!(places.iter().all(|at| at.length() > 40.0 && at.z < -11.0));
}

#[test]
fn none_appears_inside_a_shut_base_in_an_hour() {
    let walls = [
        ([-6.0, -6.0], [6.0, -5.8]),
        ([-6.0, 5.8], [6.0, 6.0]),
        ([-6.0, -6.0], [-5.8, 6.0]),
        ([5.8, -6.0], [6.0, 6.0]),
    ];
    let base = walls
        .into_iter()
        .fold(haunted(), |rules, ([x, z], [to_x, to_z])| rules.solid([x, 0.0, z], [to_x, 3.0, to_z]));
    let mut play = base.play();
    for _ in 0..30 {
        play.advance(120.0);
        let places = play.places();
        assert!(places.len() > 90 && places.iter().all(|at| at.length() > 40.0));
        play.command("ClearCreatures");
    }
}

#[test]
fn a_player_respawns_at_the_spawn_furthest_from_zombies() {
    let spawns = [-30.0, 0.0, 20.0, 30.0].map(|x| Vec3::X * x);
    let mut game = Harness::new(exact().map(|map| map.spawns = spawns.into()));
    game.command("Pause");
    game.commands(&["Creature walker -25 0 0", "Creature runner 35 0 0", "Creature deer 0 0 0"]);
    game.join("Alice");
    for _ in 0..8 {
        assert_eq!(place(&game.json("stats Alice")), Vec3::ZERO);
        game.commands(&["Kill Alice", "Respawn Alice"]);
    }
}

#[test]
fn beyond_a_hundred_and_fifty_metres_one_lies_dormant_and_keeps_its_wounds() {
    let mut play = exact().rule("rules.creatures.species.walker.m_per_s.chase = 0").play();
    let id = play.make("walker", 0.0, -100.0);
    play.command(&format!("Strike {id} 30 Alice"));
    for (z, is_dormant) in [(49, false), (51, true), (200, true), (49, false)] {
        play.command(&format!("Teleport 0 0 {z} Alice"));
        play.advance(30.0);
        let counts = play.json("creatures");
        assert_eq!([&counts["awake"], &counts["dormant"]], [u8::from(!is_dormant), u8::from(is_dormant)]);
        assert_eq!((play.state(id) == "dormant", play.health(id)), (is_dormant, 70.0));
    }
}

#[test]
fn a_town_that_was_cleared_or_led_away_fills_again_and_no_other_does() {
    let rules =
        "[rules.creatures]\npopulation = { scale = 1, returns_s = 60 }\nspecies.walker.senses.memory_s = 40
        habitats.test = { site = 'den', per_site = 10, radius_m = 10, species.walker = 1 }";
    let towns = exact()
        .rule(rules)
        .map(|map| map.sites.extend([-300.0, 300.0].map(|x| Site::new("den", Vec3::X * x))));
    let mut play = towns.play();
    let counts = |play: &mut Harness| {
        [-300.0, 300.0].map(|x| play.places().iter().filter(|at| at.distance(Vec3::X * x) < 11.0).count())
    };
    play.advance(2.0);
    assert_eq!(counts(&mut play), [10, 10]);
    for creature in play.creatures().iter().filter(|it| place(it).x > 0.0) {
        play.command(&format!("Strike {} 100", creature["id"]));
    }
    play.advance(60.0);
    assert_eq!(counts(&mut play), [10, 10]);

    play.command("Teleport 300 0 130 Alice");
    play.advance(2.0);
    play.command("Noise 200 300 0 80");
    play.advance(40.0);
    assert_eq!(counts(&mut play), [10, 0]);
    play.command("Teleport 0 0 0 Alice");
    play.advance(60.0);
    assert_eq!((counts(&mut play), play.creatures().len()), ([10, 10], 20));
}
