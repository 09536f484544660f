//! Scripts, and other things that can get in an experiment's way.

use std::sync::atomic::{AtomicU32, Ordering};

use lambeer_scripts::Source;
use lambeer_sim::{Site, Vec3};
use serde_json::json;

use super::*;

fn scripted(source: &str) -> Blueprint {
    let mut blueprint = standard();
    blueprint.rules.push(lambeer_scripts::layer(&[("mine".to_owned(), Source::Text(source.into()))].into()));
    blueprint
}

const KNIFE: &str =
    "duels = { weapons = ['Knife'], targets = ['brute'], zones = ['torso'], runs = 1, longest_s = 20 }";

#[test]
fn only_the_targets_own_death_is_a_kill() {
    let thirst = "[rules.survival]\nupkeep.thirst = -1000\nhealth.at_zero_thirst = -1000";
    let horde = "lambeer.every(1, function() for _, player in lambeer.players() do
        lambeer.spawn_creature('runner', player.position + vector.create(0, 0, -0.4)) end end)";
    for report in [
        figures(with(thirst), plan(Section::Duels, KNIFE)),
        figures(|| scripted(horde), plan(Section::Duels, KNIFE)),
    ] {
        assert_eq!((&report["duels"][0]["harms"], &report["duels"][0]["hits"]), (&json!(true), &Value::Null));
        assert_eq!(report["warnings"], json!([]));
    }
}

#[test]
fn a_script_that_fails_is_named() {
    for source in ["error('boom')", "lambeer.review('creature_hit', function() error('boom') end)"] {
        let warnings = figures(|| scripted(source), plan(Section::Duels, KNIFE))["warnings"].to_string();
        assert!(warnings.contains("the script `mine`") && warnings.contains("boom"), "{warnings}");
    }
}

#[test]
fn a_player_who_is_kicked_has_not_survived() {
    let kick =
        "lambeer.every(600, function() for _, player in lambeer.players() do player:kick('idle') end end)";
    let plan = plan(Section::Survival, "survival.tick_rate = 2").only(&[], &["bleeding".into()]).unwrap();
    let report = figures(|| scripted(kick), plan);
    assert_eq!(report["survival"], json!([]));
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("left out the profile `bleeding`: the simulator's player was sent away")
    );
}

#[test]
fn what_takes_too_long_to_wait_for_is_not_called_nothing() {
    let slow = "[rules]\ninventory.loot.returns_s = 90_000\nfarming.crops.corn.grows_s = 5000";
    let rules = || standard().rule(slow).map(|map| map.sites.push(Site::new("crate", Vec3::X)));
    let report = figures(rules, plan(Section::Yields, "crops.longest_s = 2000"));
    assert_eq!(report["warnings"], json!(["left out loot: it takes over a day to return"]));
    assert_eq!(row(&report["crops"], json!({ "ripe_s": null, "died": false }))["crop"], "corn");
}

#[test]
fn a_cancelled_simulation_stops_at_the_next_check_of_each_experiment() {
    let checks = AtomicU32::new(0);
    let is_cancelled = || checks.fetch_add(1, Ordering::Relaxed) >= 50;
    assert!(
        lambeer_balance::simulate_unless(&is_cancelled, &standard, &Plan::read(None).unwrap(), 1).is_err()
    );
    assert!(checks.into_inner() < 150);
}
