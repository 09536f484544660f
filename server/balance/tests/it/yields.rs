//! Loot and crops an hour.

use lambeer_sim::{Site, Vec3};
use serde_json::json;

use super::*;

#[test]
fn loot_comes_as_often_as_it_returns_and_as_its_weights_say() {
    let rules = || {
        let table =
            "[rules.inventory.loot]\nreturns_s = 1200\ntables.loot = [['Cloth', 3, 3], ['Pistol', 1, 1]]";
        standard()
            .rule(table)
            .map(|map| map.sites.extend((0..50).map(|x| Site::new("loot", Vec3::X * x as f32))))
    };
    let loot = &figures(rules, plan(Section::Yields, ""))["loot"];
    // 150 draws an hour. A stack of Cloth is 2 on average, and a pistol's rounds are not counted apart.
    assert_within(&row(loot, json!({ "item": "Cloth" }))["per_hour"]["mean"], 150.0 * 0.75 * 2.0, 12.0);
    let pistols = &row(loot, json!({ "item": "Pistol" }))["per_hour"];
    assert_within(&pistols["mean"], 150.0 * 0.25, 4.0);
    assert_within(&pistols["deviation"], f64::sqrt(150.0 * 0.25 * 0.75), 2.5);
    assert_eq!(loot.as_array().unwrap().len(), 2);
}

#[test]
fn a_crop_gives_its_yield_less_its_seed_and_drinks_all_the_while() {
    let rules =
        with("rules.farming.crops.corn = { grows_s = 18_000, yields = { RawCorn = 10, CornSeed = 0 } }");
    let crops = &figures(rules, plan(Section::Yields, ""))["crops"];
    let potato = json!({ "crop": "potato", "died": false, "ripe_s": 1800.0, "per_hour": { "RawPotato": 6.0 }, "water_per_hour": 6.0 });
    assert_eq!(*row(crops, json!({ "crop": "potato" })), potato);
    assert_eq!(
        row(crops, json!({ "crop": "corn" }))["per_hour"],
        json!({ "RawCorn": 2.0, "CornSeed": -0.2 })
    );
}
