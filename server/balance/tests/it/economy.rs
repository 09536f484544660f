//! Warnings about items that nothing gives, and about loops that gain.

use std::sync::{Arc, LazyLock};

use lambeer_sim::Map;

use super::*;

static ISLAND: LazyLock<Arc<Map>> = LazyLock::new(|| Arc::new(Map::load("island", 1).unwrap()));

/// Returns the warnings that some rules add on the island. Its own is about the table, which is only scenery.
fn warnings(changes: &str) -> Vec<String> {
    let rules = || {
        let mut blueprint = standard().rule(changes);
        blueprint.map = ISLAND.clone();
        blueprint
    };
    let mut all: Vec<String> =
        serde_json::from_value(figures(rules, plan(Section::Warnings, ""))["warnings"].take()).unwrap();
    all.retain(|warning| warning != "nothing gives Table on this map");
    all
}

const GEMS: &str = "[rules.catalogue.items]\nOre = { label = 'Ore', kg = 1 }\nGem = { label = 'Gem', kg = 1 }
    [rules.crafting.recipes]\ncut = { inputs.Ore = 2, outputs.Gem = 1, seconds = 1 }\n";

#[test]
fn the_built_in_economy_is_whole() {
    assert_eq!(warnings(""), [""; 0]);
}

#[test]
fn an_item_that_nothing_gives_is_named_with_all_that_depends_on_it() {
    let lacking = "nobody can get Gem: the recipe `cut` gives it, but needs Ore, which nobody can get";
    assert_eq!(warnings(GEMS), [lacking, "nothing gives Ore on this map"]);
    assert_eq!(warnings(&format!("{GEMS}[rules.inventory.loot]\ntables.mine = [['Ore', 1, 1]]")).len(), 2);
    for source in [
        "inventory.loot.weights.field.Ore = 1",
        "spawning.kit.Ore = 1",
        "farming.crops.corn.yields.Ore = 1",
        "creatures.species.brute.loot.weights.Ore = 1",
        "activity.works.ritual.gives.Ore = 1",
    ] {
        let (module, rule) = source.split_once('.').unwrap();
        assert_eq!(warnings(&format!("{GEMS}[rules.{module}]\n{rule}")), [""; 0], "{source}");
    }
}

#[test]
fn a_species_with_no_home_is_named() {
    assert_eq!(warnings("rules.creatures.habitats.game.species.deer = 0"), ["no deer lives on this map"]);
}

#[test]
fn a_loop_is_named_only_if_it_uses_nothing_up() {
    let undo = |recipe: &str| warnings(&format!("rules.crafting.recipes.undo = {{ {recipe}, seconds = 1 }}"));
    // A bandage takes two Cloth, and a splint takes Wood and Cloth.
    assert_eq!(undo("inputs.Bandage = 1, outputs.Cloth = 2"), [""; 0]);
    assert_eq!(undo("inputs.Splint = 1, outputs.Cloth = 5"), [""; 0]);
    let gains = "a loop gains: doing `bandage` and `undo` over and over makes";
    assert_eq!(undo("inputs.Bandage = 2, outputs.Cloth = 5"), [format!("{gains} Cloth out of nothing")]);
    assert_eq!(
        undo("inputs.Bandage = 1, outputs = { Cloth = 2, Scrap = 1 }"),
        [format!("{gains} Scrap out of nothing")]
    );
}

#[test]
fn what_a_new_item_comes_with_is_a_gain_too() {
    let both_ways = "[rules.crafting.recipes]\nforge = { inputs.Scrap = 9, outputs.Shotgun = 1, seconds = 1 }
        melt = { inputs.Shotgun = 1, outputs.Scrap = 9, seconds = 1 }";
    assert_eq!(
        warnings(both_ways),
        ["a loop gains: doing `forge` and `melt` over and over makes Shell out of nothing"]
    );
}
