//! What players are shown of recipes, of their progress, and of fires.

use lambeer_sim::harness::Target;
use lambeer_testkit::{Arrange, DONE, Play, approved, carrying};

use super::recipes::craft;

const TEN_SECONDS: &str =
    "rules.crafting.recipes.slow = { inputs = { Cloth = 1 }, outputs = { Splint = 1 }, seconds = 10 }";

#[test]
fn only_the_recipes_that_would_work_are_offered() {
    let mut play = carrying(&[("RawMeat", 1)]);
    assert_eq!(play.possible(Target::Player), [""; 0]);
    play.spawn("stove");
    let possible = play.possible(Target::Player);
    assert_eq!(possible.len(), 1, "{possible:?}");
    assert_eq!(play.do_verb(Target::Player, &possible[0]), DONE);
    play.advance(60.0);
    assert_eq!(play.count("CookedMeat"), 1);
    assert_eq!(play.metric("lambeer_crafting_recipes_total"), Some(1.0));
}

#[test]
fn a_crafts_progress_is_shown_until_it_is_done() {
    let progress = |play: &mut Play| {
        play.run(0.5);
        play.client(play.alice)
            .player_state()
            .progress
            .clone()
            .map(|progress| (progress.label, progress.percent))
    };
    let mut play = approved().rule(TEN_SECONDS).play();
    play.give("Cloth", 1);
    craft(&mut play, "slow");
    play.advance(4.0);
    assert_eq!(progress(&mut play), Some(("Making: Splint".into(), 40)));
    play.advance(6.0);
    assert_eq!(progress(&mut play), None);
}

#[test]
fn a_craft_that_fails_at_its_end_says_which_action_that_answers() {
    let mut play = approved().rule(TEN_SECONDS).play();
    let cloth = play.give("Cloth", 1);
    craft(&mut play, "slow");
    play.do_verb(Target::Item(cloth), "drop");
    play.advance(10.0);
    let why = play.game.explanations(play.alice).pop().unwrap();
    assert_eq!([why.action, why.text], ["crafting.craft/1", "You do not carry all the ingredients."]);
    assert_eq!(why.sequence, 0);
}

#[test]
fn the_catalogue_can_make_an_item_placeable_and_a_fire_wants_fuel() {
    let mut play = approved().rule("rules.catalogue.items.Stone.places = 'campfire'").play();
    let stones = Target::Item(play.give("Stone", 2));
    assert_eq!(play.do_verb(stones, "place"), DONE);
    assert_eq!(play.offered(stones)[0], "place: There is no room for it there. Face some open ground.");
    let fire = Target::Thing(play.things("campfire")[0]);
    assert_eq!(play.offered(fire), ["feed: You have nothing to burn. Bring some fuel."]);
    play.give("Wood", 1);
    assert_eq!(play.do_verb(fire, "feed"), DONE);
}

#[test]
fn among_hundreds_of_recipes_those_whose_ingredients_are_carried_are_offered() {
    let recipe = |number| {
        format!("rules.crafting.recipes.a{number} = {{ inputs.Scrap = 1, outputs.Knife = 1, seconds = 1 }}\n")
    };
    let mut play = approved().rule(&(0..400).map(recipe).collect::<String>()).play();
    play.give("Cloth", 2);
    assert_eq!(play.do_verb(Target::Player, "craft.bandage"), DONE);
}

#[test]
fn only_128_recipes_are_offered() {
    let recipe = |number| {
        format!("rules.crafting.recipes.a{number} = {{ inputs.Scrap = 1, outputs.Knife = 1, seconds = 1 }}\n")
    };
    let mut play = approved().rule(&(0..129).map(recipe).collect::<String>()).play();
    play.give("Scrap", 1);
    assert_eq!(play.possible(Target::Player).iter().filter(|verb| verb.starts_with("craft.")).count(), 128);
}
