//! Hits and time to kill.

use lambeer_sim::rules::RuleLayer;
use serde_json::json;

use super::*;

const TICK_S: f64 = 1.0 / 30.0;

/// No spread and no bleeding, so that arithmetic gives each figure.
const EXACT: &str = "[rules]\ncombat.spread.scale = 0\nsurvival.hit.bleeding_chance = 0";

fn duels(rules: impl Fn() -> Blueprint + Sync, changes: &str) -> Value {
    figures(rules, plan(Section::Duels, &format!("[duels]\n{changes}")))["duels"].take()
}

#[track_caller]
fn assert_kills(duel: &Value, hits: f64, seconds: f64) {
    assert_eq!((&duel["hits"]["min"], &duel["hits"]["max"]), (&json!(hits), &json!(hits)), "{duel}");
    assert_within(&duel["seconds"]["mean"], seconds, TICK_S + 0.001);
}

#[test]
fn a_pistol_kills_a_player_by_zone_range_and_armour() {
    let all =
        duels(with(EXACT), "weapons = ['Pistol']\ntargets = ['player']\nranges_m = [5, 50, 100]\nruns = 2");
    // It does 24, and three quarters of that at 50 m. It fires every 0.15 s, and carries no further than 80 m.
    for (range_m, zone, armour, damage) in [
        (5.0, "head", None, 24.0 * 2.5),
        (5.0, "head", Some("Helmet"), 24.0 * 2.5 * 0.6),
        (5.0, "torso", None, 24.0),
        (5.0, "torso", Some("PlateCarrier"), 24.0 * 0.55),
        (5.0, "limb", None, 24.0 * 0.7),
        (50.0, "torso", Some("Vest"), 18.0 * 0.9),
        (50.0, "limb", None, 18.0 * 0.7),
    ] {
        let hits = f64::ceil(100.0 / damage);
        assert_kills(
            row(&all, json!({ "range_m": range_m, "zone": zone, "armour": armour })),
            hits,
            (hits - 1.0) * 0.15,
        );
    }
    assert_eq!(all.as_array().unwrap().len(), 2 * 6);
}

#[test]
fn a_swing_takes_its_wind_up_and_no_run_learns_from_the_last() {
    let rules = || {
        standard()
            .rule(EXACT)
            .rule("rules.skills.skills.strength = { first_level = 60, each_level.scale.melee_given = 0.5 }")
    };
    let all = duels(rules, "weapons = ['Knife']\ntargets = ['player']\nzones = ['limb']\nruns = 5");
    // Five swings of 22. Each takes 0.57 s, which is 18 ticks, and lands from 0.15 s in.
    assert_kills(&all[0], 5.0, 4.0 * 18.0 * TICK_S + 0.2);
}

#[test]
fn a_reload_is_part_of_the_time() {
    let rules = || standard().rule(EXACT).rule("rules.creatures.species.walker.health = 480");
    let all = duels(
        rules,
        "weapons = ['Pistol']\ntargets = ['walker']\nzones = ['torso']\nranges_m = [5]\nruns = 1",
    );
    // It holds 16. Then the magazine comes out, another goes in, and the bolt is let go.
    assert_eq!(all[0]["hits"]["mean"], 20.0);
    assert_within(&all[0]["seconds"]["mean"], 18.0 * 0.15 + 0.6 + 0.9 + 0.2, 3.0 * TICK_S);
}

#[test]
fn a_weak_point_is_tried_shut_and_open() {
    let changes = "weapons = ['LongRifle']\ntargets = ['brute']\nzones = ['back']\nranges_m = [5, 100]\nruns = 1\nlongest_s = 10";
    let all = duels(with(EXACT), changes);
    for range_m in [5.0, 100.0] {
        let shut = row(&all, json!({ "range_m": range_m, "state": null }));
        assert_eq!((&shut["harms"], &shut["hits"]), (&json!(true), &Value::Null));
        // Seven shots of 80 x 3, a second apart, and the last one's flight.
        assert_kills(
            row(&all, json!({ "range_m": range_m, "state": "stunned" })),
            7.0,
            6.0 + range_m / 600.0,
        );
    }
}

#[test]
fn spread_makes_runs_differ_and_a_seed_makes_them_repeat() {
    let changes = "weapons = ['Pistol']\ntargets = ['player']\nzones = ['head']\nranges_m = [50]";
    let all = duels(standard, changes);
    let bare = row(&all, json!({ "armour": null }));
    assert!(bare["attacks"]["min"].as_f64() < bare["attacks"]["max"].as_f64(), "{bare}");
    assert!(bare["hits"]["mean"].as_f64() < bare["attacks"]["mean"].as_f64(), "{bare}");
    assert_eq!(all, duels(standard, changes));
}

#[test]
fn a_designers_gun_and_armour_appear_by_themselves_and_a_script_has_its_say() {
    let additions = "[rules.catalogue.items]
        Greaves = { label = 'Greaves', kg = 1, worn = 'legs' }
        Derringer = { label = 'Derringer', kg = 0.3, holds.chamber = { room = 1, takes = '.45' }, holds.rounds = { room = 1, takes = '.45' } }
        [rules.combat]
        armour.Greaves = { covers = ['limb'], stops = 0.5 }
        firearms.Derringer = { family = 'pistol', damage = 50, full_to_m = 10, range_m = 20, far_share = 1, rounds_per_minute = 60, modes = ['semi'], \
            spread = { hip = 3, shoulder = 2, ads = 1 }, recoil = [], settle_s = 0.5, wear = 0 }";
    let script = || -> RuleLayer {
        let halving = "lambeer.review('hit', function(hit) hit.damage = hit.damage / 2 end)";
        lambeer_scripts::layer(
            &[("soft".to_owned(), lambeer_scripts::Source::Text(halving.to_owned()))].into(),
        )
    };
    let rules = || {
        let mut blueprint = standard().rule(EXACT).rule(additions);
        blueprint.rules.push(script());
        blueprint
    };
    let all = duels(rules, "weapons = ['Derringer']\ntargets = ['player']\nzones = ['limb']\nruns = 1");
    assert_eq!(
        row(&all, json!({ "armour": "Greaves" }))["hits"]["mean"],
        f64::ceil(100.0 / (50.0 * 0.7 * 0.5 / 2.0))
    );
}

#[test]
fn protection_and_safe_zones_do_not_reach_the_lab_but_peace_does() {
    let changes = "weapons = ['Rifle']\ntargets = ['player']\nzones = ['limb']\nranges_m = [5]\nruns = 2";
    let sheltered = "[rules]\nspawning = { protection_s = 600, delay_s = 600, kit.PlateCarrier = 1 }
        zones.places.all = { effect = 'safe_zone', center = [0, 0], radius_m = 700 }";
    assert_kills(&duels(|| standard().rule(EXACT).rule(sheltered), changes)[0], 5.0, 0.4);
    assert_eq!(duels(with("rules.combat.pvp = false"), changes)[0]["harms"], false);
}
