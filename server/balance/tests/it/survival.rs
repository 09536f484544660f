//! Stat curves, and the time to each effect and to death.

use lambeer_testkit::approved;
use serde_json::json;

use super::*;

fn lives(rules: impl Fn() -> Blueprint + Sync, changes: &str, profiles: &[&str]) -> Value {
    let profiles: Vec<_> = profiles.iter().map(|name| name.to_string()).collect();
    let changes = format!("survival.tick_rate = 2\n{changes}");
    figures(rules, plan(Section::Survival, &changes).only(&[], &profiles).unwrap())
}

#[test]
fn it_finds_the_approved_figures() {
    let lives = &lives(approved, "", &["idle", "jogging", "bleeding"])["survival"];
    let [idle, jogging, bleeding] =
        ["idle", "jogging", "bleeding"].map(|name| row(lives, json!({ "profile": name })));
    for (figure, minutes) in [
        (&idle["empty_s"]["energy"], 200.0),
        (&idle["empty_s"]["sleep"], 400.0),
        (&idle["effects_s"]["energy_warning"], 140.0),
        (&jogging["empty_s"]["energy"], 100.0 / 12.0),
        (&bleeding["death_s"]["bleeding"], 20.0),
    ] {
        assert_within(&figure["mean"], minutes * 60.0, 0.5);
    }
    assert_within(&jogging["distance_m"]["mean"], 3.75 * 8.0 * 3600.0, 500.0);
    assert_eq!(idle["death_s"], json!({}));
    assert_eq!(idle["curves"]["at_s"][120], 3600.0);
    assert_within(&idle["curves"]["energy"][120], 70.0, 0.001);
}

#[test]
fn a_designers_profile_is_played_under_a_designers_rules() {
    let profile = "profiles.baking = { zone = 'desert', start = ['Survival Temp 70', 'SetStat Health 30'] }";
    let rules = with("rules.survival.effects.hot.does.per_minute.health = -3");
    assert_within(&lives(rules, profile, &["baking"])["survival"][0]["death_s"]["hot"]["mean"], 600.0, 0.5);
}

#[test]
fn chance_is_shown_with_its_spread() {
    // With full Immunity and a body covered in blood, a check infects with the chance 0.5 x 0.4.
    let changes = "survival.longest_s = 1260\nprofiles.bloody.runs = 40";
    let infection = &lives(approved, changes, &["bloody"])["survival"][0]["effects_s"]["infection"];
    assert_within(&infection["runs"], 40.0 * (1.0 - 0.8 * 0.8), 8.0);
    assert_within(&infection["min"], 600.0, 0.5);
    assert_within(&infection["max"], 1200.0, 0.5);
}

#[test]
fn a_profile_that_cannot_be_played_is_named_and_the_others_go_on() {
    let changes = "profiles.odd.start = ['Give Unicorn']\nprofiles.lost.zone = 'swamp'";
    let report = lives(standard, changes, &["odd", "lost", "bleeding"]);
    assert_eq!(report["survival"].as_array().unwrap().len(), 1);
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("left out the profile `odd`: `Give Unicorn` failed"), "{warnings}");
    assert!(
        warnings.contains("left out the profile `lost`: these rules have no kind of zone `swamp`"),
        "{warnings}"
    );
}
