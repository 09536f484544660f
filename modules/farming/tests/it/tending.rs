//! Planting, watering and harvesting.

use lambeer_sim::messages::{Destination, Hand, Interact};

use super::*;

#[test]
fn each_of_the_four_crops_grows_into_three_of_its_raw_food_and_a_seed() {
    for crop in ["Potato", "Corn", "Tomato", "Cabbage"] {
        let mut play = rules().play();
        let seed = format!("{crop}Seed");
        play.give("Shovel", 1);
        play.give(&seed, 1);
        assert_eq!(play.dig(), DONE);
        let plot = play.things("plot")[0];
        assert_eq!((play.interact(plot), play.count(&seed)), (DONE.into(), 0));
        for _ in 0..3 {
            assert_eq!(play.do_verb(Target::Thing(plot), "harvest"), "not_ripe");
            play.pour(plot);
            play.advance(10.0 * MINUTE);
        }
        assert_eq!(play.interact(plot), DONE);
        assert_eq!([play.count(&format!("Raw{crop}")), play.count(&seed)], [3, 1]);
        let crop = crop.to_lowercase();
        let entries = ["planted", "harvested"].map(|did| format!("Alice (#1) {did} {crop} in plot {plot}"));
        assert_eq!(play.recorded("farm"), entries);
    }
}

#[test]
fn with_several_kinds_of_seed_the_player_says_which() {
    let mut play = rules().play();
    play.give("Shovel", 1);
    play.dig();
    let plot = Target::Thing(play.things("plot")[0]);
    assert_eq!(play.do_verb(plot, "plant"), "no_seed");
    let corn = play.give("CornSeed", 2);
    play.give("PotatoSeed", 1);
    assert_eq!(play.do_verb(plot, "plant"), "which_seed");
    play.wield("TomatoSeed", Hand::Right);
    assert_eq!(play.do_verb(plot, "plant"), DONE);
    assert_eq!(play.do_verb(Target::Item(corn), "sow"), "no_plot");
    play.command("Teleport 5 0 0");
    play.dig();
    assert_eq!(play.do_verb(Target::Item(corn), "sow"), DONE);
    assert_eq!(Vec::from_iter(play.plots().iter().map(|plot| plot["crop"].clone())), ["tomato", "corn"]);
}

#[test]
fn a_bottle_or_ten_portions_last_ten_minutes_and_a_plot_holds_twenty() {
    let (mut play, plot) = sown(rules());
    let water = |play: &mut Play| play.do_verb(Target::Thing(plot), "water");
    assert_eq!(water(&mut play), "no_water");
    play.give("Water", 1);
    assert_eq!((water(&mut play), play.count("Water"), play.state()[1]), (DONE.into(), 0, 600.0));
    play.give("Waterskin", 1);
    assert_eq!((water(&mut play), play.count("Sip"), play.state()[1]), (DONE.into(), 30, 1200.0));
    assert_eq!((water(&mut play), play.count("Sip")), ("wet_enough".into(), 30));
    play.advance(3.0 * MINUTE);
    assert_eq!((water(&mut play), play.count("Sip"), play.state()[1]), (DONE.into(), 27, 1200.0));
}

#[test]
fn two_who_harvest_in_one_tick_get_one_yield() {
    let (mut play, thing) = ripe();
    let [alice, bob] = [play.alice, play.stranger("Bob", 1.0, 0.0)];
    [bob, alice, bob].into_iter().for_each(|client| play.queue(client, &Interact { thing }));
    play.step();
    play.step();
    let mut counts = [alice, bob].map(|client| play.count_of(client, "RawPotato"));
    counts.sort();
    assert_eq!(counts, [0, 3]);
    assert_eq!(play.metric("lambeer_farming_harvests_total"), Some(1.0));
}

#[test]
fn anybody_may_pick_a_crop_and_its_digger_can_be_told_who() {
    let (mut play, thing) = ripe();
    let bob = play.stranger("Bob", 1.0, 0.0);
    assert_eq!(play.outcome_for(bob, &Interact { thing }), DONE);
    let entry = play.json("history kind farm Alice")["entries"][0].take();
    assert_eq!(entry["text"], format!("Bob (#2) harvested potato in plot {thing} of Alice (#1)"));
}

#[test]
fn a_harvest_that_would_not_all_fit_stays_in_the_plot() {
    let (mut play, plot) = ripe();
    play.give("Water", 1);
    play.advance(5.0 * MINUTE);
    while !play.try_command("Give Knife 1 Alice").starts_with("error:") {}
    // One place is enough for the potatoes, but not for the seed as well.
    for _ in 0..2 {
        let before = play.present();
        assert_eq!(play.interact(plot), "no_room");
        assert_eq!((play.present(), play.state()[0]), (before, 1.0));
        assert_eq!(play.shift(play.id("Knife"), 1, Destination::Ground), DONE);
    }
    assert_eq!((play.do_verb(Target::Thing(plot), "harvest"), play.count("RawPotato")), (DONE.into(), 3));
}

#[test]
fn a_crash_after_a_harvest_gives_the_crop_or_the_food_and_never_both() {
    for is_saved in [false, true] {
        let (mut play, plot) = ripe();
        play.save();
        play.interact(plot);
        if is_saved {
            play.save();
        }
        play.crash(rules());
        assert_eq!((play.count("RawPotato") == 3, play.plots()[0]["crop"].is_null()), (is_saved, is_saved));
    }
}

#[test]
fn no_animal_can_be_fed_or_kept() {
    let (mut play, plot) = ripe();
    play.interact(plot);
    let food = Target::Item(play.id("RawPotato"));
    let alone = (play.offered(food), play.offered(Target::Player));
    for species in ["deer", "boar"] {
        let creature = play.json(&format!("Creature {species} 1 0 0"))["id"].as_u64().unwrap();
        assert!(play.offered(Target::Body(creature as u32)).is_empty());
    }
    assert_eq!((play.offered(food), play.offered(Target::Player)), alone);
}
