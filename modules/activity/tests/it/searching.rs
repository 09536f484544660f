//! Gathering, and the stocks that it draws on.

use lambeer_sim::Stat::{self, Energy, Hunger};
use lambeer_sim::messages::{Hand, Searched};
use lambeer_sim::{Blueprint, Land};
use lambeer_testkit::{Arrange, Play, near, standard, within};

use super::{Doing, heard, island, land, pick};

/// Both searches stay put, and are certain on a full stock.
fn certain() -> Blueprint {
    ["gathering", "gather_water"].iter().fold(land(1.0), |rules, id| {
        rules.rule(&format!("[rules.activity.searches.{id}]\nwander_m = 0\nbase_chance = 1\nmax_chance = 1"))
    })
}

/// Returns a search each second that is free, takes nothing from the stock, and finds something small.
fn tireless(rules: Blueprint) -> Blueprint {
    rules.rule(
        "[rules.activity]\ncosts.gathering.search = { energy = 0, hunger = 0 }
        [rules.activity.searches.gathering]\nevery_s = 1\ndepletion = 0\nfinds = [['PistolRound', 3, 1], ['Gunpowder', 1, 1]]",
    )
}

/// Returns how many searches and finds there are in so many seconds.
fn tally(play: &mut Play, seconds: f64) -> (usize, usize) {
    play.advance(seconds);
    let searches = play.heard::<Searched>();
    (searches.len(), searches.iter().filter(|search| search.count > 0).count())
}

#[test]
fn gathering_wanders_nearby_and_pays_for_each_search() {
    let mut play = land(0.05).play();
    play.begin("gathering");
    let distances = (0..20).map(|_| {
        assert_eq!(tally(&mut play, 6.0), (1, 0));
        play.position().length()
    });
    assert!((4.0..20.1).contains(&distances.fold(0.0, f32::max)));
    near(play.get(Energy), 100.0 - 2.0 * 0.5 - 20.0 * 0.25);
    near(play.get(Hunger), 100.0 - 2.0 * 0.5 - 20.0 * 0.05);

    play.set(Energy, 0.2);
    play.advance(15.0);
    assert_eq!(play.turns(), ["gathering Cancelled [Stopped gathering] too_tired"]);
    assert_eq!(play.outcome(&pick("gathering")), "too_tired");
}

#[test]
fn a_searchs_own_data_turns_a_sample_into_a_chance_and_a_find() {
    for (sample, chance) in [(0.09, 0.0), (0.55, 0.05 + 0.7 * 0.5_f64.powf(1.5)), (1.0, 0.6)] {
        let mut play = tireless(land(sample)).play();
        play.give("Backpack", 1);
        play.begin("gathering");
        let (searches, finds) = tally(&mut play, 500.0);
        assert_eq!(searches, 500);
        within(finds as f64 / 500.0, chance, chance.min(0.06));
        within(play.count("Gunpowder").into(), finds as f64 / 4.0, finds as f64 * 0.1);
    }
}

#[test]
fn a_held_shovel_helps_until_use_has_worn_it_out() {
    let rules = "[rules]\ncombat.tools.Shovel.wear = 0.01
        activity.searches.gathering = { base_chance = 0.01, max_chance = 0.01, tools.Shovel = 100 }";
    let mut play = tireless(land(1.0)).rule(rules).play();
    play.give("Backpack", 1);
    let shovel = play.wield("Shovel", Hand::Right);
    play.begin("gathering");
    assert_eq!(tally(&mut play, 50.0), (50, 50));
    assert_eq!(play.row(shovel, "condition"), 0.5);
    assert_eq!(tally(&mut play, 50.0), (50, 50));
    assert_eq!(play.row(shovel, "condition"), 0.0);
    assert!(tally(&mut play, 50.0).1 < 5);
}

#[test]
fn a_missing_image_gives_a_chance_of_zero() {
    let mut play = tireless(standard())
        .rule("rules.activity.searches.gathering = { threshold = 0, base_chance = 1 }")
        .play();
    play.begin("gathering");
    assert_eq!(tally(&mut play, 50.0), (50, 0));
}

#[test]
fn a_find_fills_a_carried_water_container_and_never_changes_a_stat_or_makes_one() {
    let thirsty = |rules: Blueprint| {
        let mut play = rules.play();
        assert_eq!(play.outcome(&pick("gather_water")), "no_container");
        play.give("Waterskin", 1);
        play.set(Stat::Thirst, 20.0);
        play.consume("Waterskin");
        play.begin("gather_water");
        play.advance(6.0);
        play
    };
    let mut lucky = thirsty(certain());
    let mut unlucky = thirsty(land(0.0));
    assert_eq!(lucky.turns(), ["gather_water Completed [Water containers full] done"]);
    assert!(lucky.count("RawSip") > 0 && unlucky.count("RawSip") == 0);
    assert_eq!((lucky.count("Sip") + lucky.count("RawSip"), lucky.count("Waterskin")), (40, 1));
    assert_eq!(Stat::ALL.map(|stat| lucky.get(stat)), Stat::ALL.map(|stat| unlucky.get(stat)));
    lucky.present();
}

#[test]
fn finds_deplete_a_local_stock_which_is_saved_and_refills() {
    let rules = || certain().rule("rules.activity.searches.gathering.depletion = 1");
    let mut play = rules().play();
    let bob = play.join("Bob");
    play.begin("gathering");
    assert_eq!(tally(&mut play, 6.0), (1, 1));
    play.begin("inspect");
    near(play.read("plants", [0.0; 2]), 0.0);
    near(play.read("water", [0.0; 2]), 1.0);

    // The stock is everyone's, and Bob learns of it only by searching.
    play.begin("idle");
    play.act(bob, &pick("gathering"));
    play.advance(30.0);
    assert!(heard::<Searched>(&mut play, bob).iter().map(|search| search.count).eq([0; 5]));

    play.seat(bob).mute = true;
    play.restart(rules());
    play.begin("inspect");
    play.advance(570.0);
    near(play.read("plants", [0.0; 2]), 0.5);
    play.advance(600.0);
    near(play.read("plants", [0.0; 2]), 1.0);
    play.begin("gathering");
    assert_eq!(tally(&mut play, 6.0), (1, 1));
    assert_eq!(tally(&mut play, 6.0), (1, 0));
    play.command("Teleport 40 0 0 Alice");
    play.begin("gathering");
    assert_eq!(tally(&mut play, 6.0), (1, 1));
}

#[test]
fn the_manuals_new_activities_take_only_data() {
    let manual = include_str!("../../README.md").split("### Add an activity").nth(1).unwrap();
    let examples = manual.split("```toml").skip(1).map(|block| block.split("```").next().unwrap());
    let [whittle, salvage] = Vec::from_iter(examples)[..] else { panic!("the manual has two examples") };
    let with = |example: &str| {
        let rules = standard().map(|map| {
            map.layers.insert("scrap".into(), Land::from_fn(64, |_, _| 1.0));
            map.rules = Some(("map.toml".into(), example.into()));
        });
        rules.play()
    };

    let mut play = with(whittle);
    play.command("Give Wood 1 Alice");
    play.begin("whittle");
    play.advance(21.0);
    assert_eq!([play.count("Wood"), play.count("Splint")], [0, 2]);

    let mut play = with(salvage);
    play.command("Give Shovel 1 Alice");
    play.begin("inspect");
    play.begin("salvage");
    let (searches, finds) = tally(&mut play, 120.0);
    assert!(searches == 12 && finds > 0 && play.count("Scrap") as usize == finds);
    near(play.get(Energy), 100.0 - 2.0 * 0.5 - 12.0 * 0.5);
    assert!(play.read("scrap", [0.0; 2]) < 1.0 && play.position().length() == 0.0);
}

#[test]
fn the_island_feeds_and_waters_most_who_search_at_a_spawn() {
    for id in ["gathering", "gather_water"] {
        let mut game = lambeer_sim::harness::Harness::new(island().hz(20));
        game.command("Pause");
        let players: Vec<_> =
            (0..30).map(|number| (game.join(&format!("P{number}")), format!("P{number}"))).collect();
        for (player, name) in &players {
            game.command(&format!("Give Waterskin 1 {name}"));
            game.command(&format!("SetStat Thirst 40 {name}"));
            let item = game.client(*player).inventory().all_of("Waterskin").next().unwrap().id;
            game.act(*player, &lambeer_sim::messages::UseItem { item });
            game.act(*player, &pick(id));
        }
        game.command("Advance 1m");
        let finds = |(player, _): &(_, _)| {
            heard::<Searched>(&mut game, *player).iter().filter(|it| it.count > 0).count()
        };
        let finds: Vec<_> = players.iter().map(finds).collect();
        println!("{id}: finds in a minute: {finds:?}");
        assert!(
            finds.iter().filter(|finds| **finds > 0).count() >= 18 && finds.iter().sum::<usize>() < 4 * 30
        );
    }
}

#[test]
fn the_sea_gives_no_fresh_water() {
    let rule = "[rules.activity.searches.gather_water]
        wander_m = 0\nthreshold = 0\nbase_chance = 1\nmax_chance = 1\nevery_s = 1\nfinds = [['RawWater', 1, 1]]";
    let mut play = island().hz(20).rule(rule).play();
    let mut finds_at = |x: i32, z: i32| {
        play.command(&format!("Teleport {x} -1 {z}"));
        play.begin("gather_water");
        let (searches, finds) = tally(&mut play, 1.0);
        assert_eq!(searches, 1);
        (play.position().y < 0.0, finds)
    };
    for (x, z) in [(490, 490), (-490, 490), (490, -490), (-490, -490)] {
        assert_eq!(finds_at(x, z), (true, 0));
    }
    assert!([(60, 60), (-60, 60), (60, -60)].into_iter().any(|(x, z)| finds_at(x, z) == (false, 1)));
}
