//! Where a plot can be dug, and how long it stays.

use lambeer_sim::Stat;
use lambeer_testkit::{mistake_in, near};

use super::*;

fn with_shovel(rules: Blueprint) -> Play {
    let mut play = rules.play();
    play.give("Shovel", 1);
    play
}

#[test]
fn only_a_shovel_digs_and_that_costs_stamina_and_wear() {
    let mut play = with_shovel(rules());
    let knife = play.give("Knife", 1);
    assert!(!play.offered(Target::Item(knife)).iter().any(|verb| verb.starts_with("dig")));
    assert_eq!([play.dig(), play.dig()], [DONE, "too_close"]);
    near(play.get(Stat::Stamina), 85.0);
    near(play.row(play.id("Shovel"), "condition").as_f64().unwrap(), 0.995);
    assert_eq!(play.things("plot").len(), 1);
}

#[test]
fn a_floor_a_roof_or_the_sea_is_no_open_soil() {
    let floor = rules().solid([-3.0, 0.0, -3.0], [3.0, 0.2, -0.5]);
    let roof = rules().solid([-3.0, 3.0, -3.0], [3.0, 3.2, 3.0]);
    let sea = rules().map(|map| map.sea_level_m = Some(0.1));
    for rules in [floor, roof, sea] {
        let mut play = with_shovel(rules);
        assert_eq!((play.dig(), play.plots().len()), ("not_soil".into(), 0));
    }
}

#[test]
fn a_player_has_only_so_many_plots_until_a_bare_one_has_gone() {
    let limited = || rules().rule("rules.farming.digging.per_player = 2");
    let mut play = with_shovel(limited());
    let dig_at = |play: &mut Play, x: u32| {
        play.command(&format!("Teleport {x} 0 0"));
        play.dig()
    };
    assert_eq!([0, 2, 4].map(|x| dig_at(&mut play, x)), [DONE, DONE, "too_many_plots"]);
    play.advance(59.0 * MINUTE);
    play.restart(limited());
    assert_eq!(dig_at(&mut play, 4), "too_many_plots");
    play.advance(MINUTE + 2.0);
    assert_eq!((dig_at(&mut play, 4), play.plots().len()), (DONE.into(), 1));
}

#[test]
fn only_its_digger_can_fill_a_plot_in() {
    let (mut play, plot) = sown(rules());
    let bob = play.stranger("Bob", 1.0, 0.0);
    let fill_in = lambeer_sim::messages::Invoke { verb: "fill_in".into(), target: plot };
    assert_eq!([play.outcome_for(bob, &fill_in), play.outcome(&fill_in)], ["no_such_verb", DONE]);
    assert!(play.plots().is_empty());
}

#[test]
fn a_mistake_in_a_crop_is_named() {
    for (rule, words) in [
        ("crops.corn.seed = 'PotatoSeed'", "grows from that seed already"),
        ("crops.corn.yields.Popcorn = 1", "Popcorn"),
        ("crops.corn.grows_s = 0", "grows_s"),
        ("water.sources = [['Wine', 60]]", "Wine"),
    ] {
        let error = mistake_in(&format!("rules.farming.{rule}"));
        assert!(error.contains("rules.farming.") && error.contains(words), "{error}");
    }
}

#[test]
fn a_world_has_only_so_many_plots() {
    let mut play = with_shovel(rules().rule("rules.farming.digging.per_world = 2"));
    let outcomes = [0, 2, 4].map(|x| {
        play.command(&format!("Teleport {x} 0 0"));
        play.dig()
    });
    assert_eq!(outcomes, [DONE, DONE, "world_full"]);
}
