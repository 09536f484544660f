//! Medicine, food, water and spoilage.

use lambeer_sim::Stat::{Energy, Health, Hunger, Immunity, Sleep, Thirst};
use lambeer_sim::events::Hit;
use lambeer_sim::harness::Target;
use lambeer_sim::messages::{Destination, Freshness, Rain, UseItem};
use lambeer_sim::{Blueprint, Map, Plugin, Setup};
use lambeer_testkit::{Arrange, DONE, Play, approved, carrying, mistake_in, near, standard};

#[test]
fn each_medicine_cures_only_its_own_injury() {
    let cases = [
        ("Item.Bandage", "bleeding", 50.0),
        ("Medkit", "bleeding", 90.0),
        ("Splint", "fracture", 50.0),
        ("Antibiotic", "infection", 50.0),
    ];
    for (medicine, cures, health) in cases {
        let mut play = carrying(&[(medicine, 2)]);
        for cheat in ["Survival Bleed", "Survival Fracture", "Survival Infect", "SetStat Health 50"] {
            play.command(cheat);
        }
        assert_eq!(play.consume(medicine), DONE);
        for injury in ["bleeding", "fracture", "infection"] {
            assert_eq!(play.has(injury), injury != cures, "{injury} after {medicine}");
        }
        assert_eq!((play.get(Health), play.count(medicine)), (health, 1));
    }
}

#[test]
fn a_medicine_that_would_do_nothing_is_kept() {
    for (medicine, other_injury) in
        [("Bandage", "Fracture"), ("Medkit", "Infect"), ("Splint", "Bleed"), ("Antibiotic", "Fracture")]
    {
        let mut play = carrying(&[(medicine, 1)]);
        play.command(&format!("Survival {other_injury}"));
        assert_eq!(play.consume(medicine), "not_needed");
        assert_eq!((play.count(medicine), play.has("treated")), (1, false));
    }
}

#[test]
fn a_medkit_is_used_for_bleeding_alone_or_for_health_alone() {
    for cheat in ["Survival Bleed", "SetStat Health 99"] {
        let mut play = carrying(&[("Medkit", 1)]);
        play.command(cheat);
        assert_eq!(
            (play.consume("Medkit"), play.get(Health), play.has("bleeding")),
            (DONE.into(), 100.0, false)
        );
    }
}

#[test]
fn a_medkit_does_not_undo_a_fatal_hit_of_the_same_frame() {
    let trap = Plugin::new("trap", |setup: &mut Setup<()>| {
        setup.action(|_, world, actor, Rain { .. }| world.hit(Hit::new(actor, 100.0, "trap")).map(drop));
        Ok(())
    });
    let modules = lambeer_testkit::built_in_modules().into_iter().chain([trap]);
    let mut play = Blueprint::new(Map::flat(), modules).play();
    let item = play.give("Medkit", 1);
    play.game.queue(play.alice, &Rain { percent: 0 });
    assert_eq!(play.outcome(&UseItem { item }), "dead");
    assert_eq!(play.shown("alive"), false);
}

#[test]
fn a_second_medkit_must_wait_even_through_a_relog_but_a_bandage_need_not() {
    let mut play = carrying(&[("Medkit", 2), ("Bandage", 2)]);
    play.set(Health, 10.0);
    play.game.queue(play.alice, &UseItem { item: play.id("Medkit") });
    assert_eq!(play.consume("Medkit"), "too_soon");
    for _ in 0..2 {
        play.command("Survival Bleed");
        assert_eq!(play.consume("Bandage"), DONE);
    }
    play.advance(9.0);
    play.relog(60.0);
    assert_eq!(play.consume("Medkit"), "too_soon");
    assert_eq!((play.has("treated"), play.get(Health), play.count("Medkit")), (true, 50.0, 1));
    play.advance(1.1);
    assert_eq!((play.consume("Medkit"), play.get(Health)), (DONE.into(), 90.0));
}

#[test]
fn each_food_gives_25_cooked_and_10_raw() {
    let mut play = carrying(&[]);
    for food in ["Potato", "Corn", "Tomato", "Cabbage", "Meat"] {
        for (kind, gain) in [(format!("Cooked{food}"), 25.0), (format!("Raw{food}"), 10.0)] {
            play.set(Hunger, 50.0);
            play.give(&kind, 1);
            play.consume(&kind);
            assert_eq!((play.get(Hunger), play.get(Immunity), play.count(&kind)), (50.0 + gain, 100.0, 0));
        }
    }
}

#[test]
fn water_gives_25_and_too_much_does_no_harm() {
    let mut play = carrying(&[("Water", 3)]);
    play.set(Thirst, 60.0);
    for thirst in [85.0, 100.0, 100.0] {
        play.consume("Water");
        assert_eq!([Thirst, Health, Immunity].map(|stat| play.get(stat)), [thirst, 100.0, 100.0]);
    }
}

#[test]
fn only_raw_food_and_unboiled_water_cost_immunity() {
    for (kind, costs) in
        [("RawMeat", true), ("RawCorn", true), ("RawWater", true), ("CookedMeat", false), ("Water", false)]
    {
        let mut play = standard().play();
        play.give(kind, 1);
        play.consume(kind);
        assert_eq!(play.get(Immunity) < 100.0, costs, "{kind}");
    }
}

#[test]
fn what_has_no_use_is_kept() {
    let mut play = carrying(&[("Stone", 1)]);
    assert_eq!(play.consume("Stone"), "not_usable");
    assert_eq!(play.count("Stone"), 1);
}

#[test]
fn a_waterskin_holds_40_portions_and_stays_when_empty() {
    let mut play = carrying(&[("Waterskin", 1)]);
    assert_eq!(play.shift(play.id("Sip"), 1, Destination::Ground), "loaded");
    play.set(Thirst, 10.0);
    for sip in 1..=40 {
        play.consume("Waterskin");
        assert_eq!(play.get(Thirst), 10.0 + f64::from(sip));
    }
    assert_eq!(play.consume("Waterskin"), "empty");
    assert_eq!((play.get(Thirst), play.count("Waterskin")), (50.0, 1));
}

#[test]
fn a_well_fills_a_waterskin_and_then_gives_a_drink() {
    let mut play = carrying(&[("Waterskin", 1)]);
    let well = play.spawn("water");
    (0..3).for_each(|_| assert_eq!(play.consume("Waterskin"), DONE));
    play.set(Thirst, 50.0);
    play.interact(well);
    assert_eq!((play.count("Sip"), play.count("RawSip"), play.get(Thirst)), (37, 3, 50.0));
    play.interact(well);
    assert_eq!((play.count("RawSip"), play.get(Thirst)), (3, 75.0));
}

/// Alice has cooked meat, which keeps for two minutes.
fn larder() -> Play {
    let rule = "[rules.inventory]\nside_effects = true\nuses.CookedMeat.keeps_s = 120";
    let mut play = approved().hz(20).rule(rule).play();
    play.give("CookedMeat", 2);
    play
}

fn freshness(play: &Play) -> u8 {
    let meat = play.inventory().get(play.id("CookedMeat")).unwrap();
    play.client(play.alice).item_state::<Freshness>(meat).unwrap().percent
}

#[test]
fn food_spoils_online_only_and_then_costs_immunity() {
    let mut play = larder();
    play.advance(60.0);
    play.relog(300.0);
    assert_eq!(freshness(&play), 50);
    play.advance(60.0);
    assert_eq!(freshness(&play), 0);
    play.consume("CookedMeat");
    near(play.get(Immunity), 85.0);
}

#[test]
fn neither_dropping_nor_splitting_nor_fresh_food_saves_it() {
    let mut play = larder();
    play.shift(play.id("CookedMeat"), 2, Destination::Ground);
    play.advance(120.0);
    let meat = play.lying()[0].item;
    play.shift(meat, 1, Destination::Stowed);
    play.give("CookedMeat", 1);
    assert_eq!((freshness(&play), play.count("CookedMeat")), (0, 2));
}

#[test]
fn old_food_keeps_apart_from_fresh() {
    let mut play = carrying(&[("RawMeat", 1)]);
    play.advance(1200.0);
    play.give("RawMeat", 1);
    assert_eq!(play.inventory().all_of("RawMeat").count(), 2);
}

#[test]
fn food_may_give_or_take_any_stat_and_start_an_effect() {
    let food = "rules.inventory.uses.Berries = { gives = { energy = 7, sleep = -20, health = -60 }, applies.infection = 1 }";
    let mut play = approved().rule(food).play();
    play.give("Berries", 2);
    play.set(Energy, 50.0);
    assert_eq!(play.consume("Berries"), DONE);
    assert_eq!([Energy, Sleep, Health].map(|stat| play.get(stat)), [57.0, 80.0, 40.0]);
    assert!(play.has("infection"));
    play.consume("Berries");
    assert!(play.recorded("death")[0].starts_with("Alice (#1) died of food"));
    assert!(mistake_in("rules.inventory.uses.Berries.applies.joy = 1").contains("uses.Berries.applies"));
}

#[test]
fn one_press_drinks_from_a_waterskin_until_the_player_is_full_or_it_is_empty() {
    let mut play = carrying(&[("Waterskin", 1)]);
    let skin = Target::Item(play.id("Waterskin"));
    assert_eq!(play.do_verb(skin, "drink"), "not_needed");
    for (thirst, after, left) in [(75.0, 100.0, 15), (10.0, 25.0, 0)] {
        play.set(Thirst, thirst);
        assert_eq!(
            (play.do_verb(skin, "drink"), play.get(Thirst), play.count("Sip")),
            (DONE.into(), after, left)
        );
    }
}

#[test]
fn the_rules_say_in_what_steps_food_ages_and_which_ages_stack() {
    for (step_s, alike_s, stacks) in [(5, 20, 2), (5, 40, 1), (3600, 20, 1)] {
        let rule = format!("rules.inventory.spoiled = {{ step_s = {step_s}, alike_s = {alike_s} }}");
        let mut play = approved().hz(20).rule(&rule).play();
        play.give("Berries", 1);
        play.advance(30.0);
        play.give("Berries", 1);
        assert_eq!(play.inventory().all_of("Berries").count(), stacks, "{rule}");
    }
}
