//! How many creatures there may be, and how many rows in their rules.

use lambeer_sim::harness::Harness;
use lambeer_sim::{Game, Site, Vec3};
use lambeer_testkit::Arrange;

use super::{Admin, exact};

#[test]
fn a_world_holds_50000_creatures() {
    let mut game = Harness::new(exact());
    for x in [-300, -150, 0, 150, 300] {
        game.command(&format!("Creature walker {x} 0 0 {}", if x == 0 { 9999 } else { 10_000 }));
    }
    assert!(game.try_command("Creature deer 0 0 300 2").contains("room for 1 more"));
    game.command("Creature deer 0 0 300");
    assert!(game.try_command("Creature deer 0 0 -300").contains("room for 0 more"));
}

#[test]
fn only_4000_are_awake_and_a_player_sees_128_of_them() {
    let mut play = exact().play();
    play.command("Creature walker 0 0 -60 4001");
    // The world runs for long enough that the last has its chance to wake.
    play.advance(1.0);
    let counts = ["awake", "dormant"].map(|state| play.metric(&format!("lambeer_creatures_{state}")));
    assert_eq!(counts, [Some(4000.0), Some(1.0)]);
    play.run(2.0);
    assert_eq!(play.client(play.alice).entities().filter(|it| it.id().is_creature()).count(), 128);
}

#[test]
fn past_600_remains_or_carcasses_the_oldest_goes_unless_a_boss_left_it() {
    let mut game = Harness::new(
        exact().rule("rules.creatures.species.walker.loot = { rolls = 1, table = [['Cloth', 1, 1]] }"),
    );
    game.join_at("Alice", 400.0, 0.0);
    let kill = |game: &mut Harness, species: &str, count: u64| {
        let made = game.json(&format!("Creature {species} 0 0 0 {count}"));
        for id in made["id"].as_u64().unwrap()..=made["last_id"].as_u64().unwrap() {
            game.command(&format!("Strike {id} 100000"));
        }
        game.run(2.0);
    };
    let lying =
        |game: &mut Harness, kind| Vec::from_iter(game.game().world().things.of_kind(kind).map(|it| it.id()));
    for (kind, first, rest, goes) in [("remains", "brute", "walker", 1), ("carcass", "boar", "deer", 0)] {
        kill(&mut game, first, 1);
        kill(&mut game, rest, 599);
        let mut kept = lying(&mut game, kind);
        assert_eq!(kept.len(), 600, "{kind}");
        kill(&mut game, rest, 1);
        kept.remove(goes);
        let after = lying(&mut game, kind);
        assert_eq!((after.len(), &after[..599]), (600, &kept[..]), "{kind}");
    }
}

#[test]
fn a_maps_lairs_past_the_hundredth_stay_empty() {
    let lair = |number: u16| {
        let mut site =
            Site::new("lair", Vec3::new(f32::from(number % 10), 0.0, f32::from(number / 10)) * 20.0);
        site.tag = if number < 100 { "brute" } else { "screamer" }.into();
        site
    };
    let rules =
        exact().rule("rules.creatures = { population.scale = 1, habitats.screamers_court.per_site = 0 }");
    let mut game = Harness::new(rules.map(|map| map.sites.extend((0..=100).map(lair))));
    game.run(5.0);
    assert_eq!(Vec::from_iter(game.creatures().iter().map(|it| it["species"].clone())), ["brute"; 100]);
}

#[test]
fn the_rules_may_have_100_species_and_100_habitats() {
    let species = "label = 'Hare', description = 'It is shy.', colour = '#8d939b', temper = 'hostile', health = 9, \
        shape = 'four_legged', radius_m = 0.4, zones = {}, suffers = [], m_per_s = { wander = 1, chase = 5 }, \
        senses = { sight_m = 35, cone_degrees = 160, hearing = 2, memory_s = 15 }, \
        blow = { damage = 1, reach_m = 1.5, windup_s = 0.4, recovery_s = 1 }";
    let habitat = "site = 'loot', tags = ['field'], per_site = 1, radius_m = 20, species = { deer = 1 }";
    for (table, shipped, row) in [("species", 6, species), ("habitats", 4, habitat)] {
        let mistake = |count: u32| {
            let rows =
                (shipped..count).map(|number| format!("rules.creatures.{table}.a{number} = {{ {row} }}\n"));
            Game::new(exact().rule(&String::from_iter(rows))).err().map(|error| error.to_string())
        };
        assert_eq!(mistake(100), None);
        let error = mistake(101).unwrap();
        assert!(error.contains(&format!("{table}: there may be 100 at most")), "{error}");
    }
}
