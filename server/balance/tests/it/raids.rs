//! The cost of breaking a wall.

use serde_json::json;

use super::*;

#[test]
fn each_grade_takes_the_charges_and_rounds_that_its_health_comes_to() {
    let raids =
        &figures(standard, plan(Section::Raids, "raids.weapons = ['TimedCharge', 'Shotgun']"))["raids"];
    for (grade, health, takes) in [("wood", 250.0, 0.5), ("stone", 500.0, 0.1), ("metal", 1000.0, 0.03)] {
        let charges = f64::ceil(health / 275.0) as u32;
        let blasted = row(raids, json!({ "weapon": "TimedCharge", "grade": grade }));
        assert_eq!(
            blasted["materials"],
            json!({ "Cloth": 2 * charges, "Gunpowder": 30 * charges, "Scrap": 4 * charges })
        );
        assert_within(&blasted["seconds"], f64::from(10 * charges), 0.2);

        let shells = f64::ceil(health / (9.0 * 11.0 * takes)) as u32;
        let shot = row(raids, json!({ "weapon": "Shotgun", "grade": grade }));
        assert_eq!(
            (&shot["used"], &shot["materials"]["Scrap"]),
            (&json!({ "Shell": shells }), &json!(shells.div_ceil(6)))
        );
    }
}

#[test]
fn weapons_that_wear_out_are_counted_and_a_long_raid_is_given_up() {
    let raids =
        &figures(standard, plan(Section::Raids, "raids = { weapons = ['Bottle'], longest_s = 60 }"))["raids"];
    // A bottle does 6 to wood, and lasts five blows.
    assert_eq!((&raids[0]["attacks"], &raids[0]["used"]), (&json!(42), &json!({ "Bottle": 8 })));
    assert_eq!((&raids[1]["broke"], &raids[1]["harms"]), (&json!(false), &json!(true)));
}

#[test]
fn nothing_breaks_where_raids_are_off() {
    let plan = plan(Section::Raids, "raids.weapons = ['TimedCharge', 'Rifle']");
    let raids = figures(with("rules.building.raids = false"), plan)["raids"].take();
    assert_eq!(Vec::from_iter(raids.as_array().unwrap().iter().map(|raid| &raid["harms"])), [false; 6]);
}
