//! The queue of recipes, camps, and recipes that a host changes.

use lambeer_sim::Gait;
use lambeer_sim::messages::{Pick, QueueCraft, Recipes};
use lambeer_testkit::{Arrange, DONE, Play, approved, carrying, mistake_in, near};

fn queue(play: &mut Play, recipe: &str, count: u8) -> String {
    play.outcome(&QueueCraft { recipe: recipe.into(), count })
}

/// Returns a game in which Alice has four cloths. Two make a bandage in 2 s, and two bandages a medkit in 3 s.
fn tailor() -> Play {
    let recipes = "[rules.crafting.recipes]
        wrap = { inputs.Cloth = 2, outputs.Bandage = 1, seconds = 2 }
        pack = { inputs.Bandage = 2, outputs.Medkit = 1, seconds = 3 }";
    let mut play = approved().hz(20).rule(recipes).play();
    play.give("Cloth", 4);
    play
}

fn counts(play: &Play) -> [u32; 3] {
    ["Cloth", "Bandage", "Medkit"].map(|kind| play.count(kind))
}

#[test]
fn a_queue_is_worked_in_order_and_a_later_job_may_use_what_an_earlier_one_makes() {
    let mut play = tailor();
    let asked = [("pack", 1), ("wrap", 0), ("wrap", 3), ("wrap", 101), ("wrap", 2), ("wrap", 1), ("pack", 1)];
    let outcomes = asked.map(|(recipe, count)| queue(&mut play, recipe, count));
    assert_eq!(
        outcomes,
        ["missing_items", "bad_count", "missing_items", "queue_full", DONE, "missing_items", DONE]
    );
    for (seconds, expected) in [(1.9, [4, 0, 0]), (0.1, [2, 1, 0]), (4.9, [0, 2, 0]), (0.1, [0, 0, 1])] {
        assert!(play.has("crafting"));
        play.advance(seconds);
        assert_eq!(counts(&play), expected);
    }
    assert!(play.client(play.alice).activities().is_empty());
}

#[test]
fn walking_off_keeps_what_was_made_and_forgets_the_rest() {
    let mut play = tailor();
    queue(&mut play, "wrap", 2);
    play.advance(3.0);
    play.hold(Some(Gait::Walk));
    play.advance(1.0);
    play.hold(None);
    play.advance(10.0);
    assert_eq!(counts(&play), [2, 1, 0]);
}

#[test]
fn a_camp_is_made_of_what_is_carried_and_set_down() {
    let camp = Pick { id: "make_camp".into(), to: None };
    let mut play = carrying(&[("Backpack", 1), ("Wood", 9), ("Stone", 2), ("Cloth", 10)]);
    assert_eq!(play.outcome(&camp), "missing_items");
    play.give("Wood", 1);
    assert_eq!(play.outcome(&camp), DONE);
    play.advance(27.0);
    assert_eq!([play.things("campfire").len(), play.things("bed").len()], [1, 0]);
    play.advance(1.5);
    assert_eq!((play.things("bed").len(), play.present()), (1, 1));

    let mut play = carrying(&[("Backpack", 1), ("Campfire", 1), ("Bed", 1), ("Wood", 3), ("Stone", 2)]);
    assert_eq!(play.outcome(&camp), DONE);
    play.advance(0.5);
    assert_eq!((play.things("campfire").len(), play.things("bed").len(), play.count("Wood")), (1, 1, 3));
}

#[test]
fn a_recipe_may_need_a_tool_which_is_kept_and_wears() {
    let recipe =
        "rules.crafting.recipes.dig = { inputs.Wood = 1, outputs.Stone = 1, seconds = 1, tool = 'Shovel' }";
    let mut play = approved().hz(20).rule(recipe).play();
    play.give("Wood", 2);
    assert_eq!(queue(&mut play, "dig", 2), "missing_tool");
    let shovel = play.give("Shovel", 1);
    assert_eq!(queue(&mut play, "dig", 2), DONE);
    play.advance(2.0);
    assert_eq!(play.count("Stone"), 2);
    near(play.row(shovel, "condition").as_f64().unwrap(), 1.0 - 2.0 * 0.005);
}

#[test]
fn an_override_removes_a_recipe_and_a_misspelt_one_is_refused() {
    let mut play = approved().rule("rules.crafting.recipes.timed_charge = false").play();
    let Recipes { recipes } = play.client(play.alice).state().unwrap();
    assert!(recipes.iter().all(|recipe| recipe.id != "timed_charge"));
    assert_eq!(queue(&mut play, "timed_charge", 1), "no_such_recipe");
    assert!(mistake_in("rules.crafting.recipes.timed_chrage = false").contains("none has this name"));
}

#[test]
fn a_queue_holds_eight_jobs() {
    let mut play = tailor();
    play.give("Cloth", 16);
    // They alternate, since the same recipe twice in a row is one job.
    let asked = [("wrap", 2), ("pack", 1)].into_iter().cycle().take(9);
    let outcomes = Vec::from_iter(asked.map(|(recipe, count)| queue(&mut play, recipe, count)));
    assert_eq!(outcomes, [vec![DONE; 8], vec!["queue_full"]].concat());
}
