//! The rule files' part in combat.

use lambeer_configs::rules;
use lambeer_sim::Game;
use lambeer_testkit::Arrange;

use super::exact;

#[test]
fn a_bad_value_is_refused_by_its_key() {
    let cases = [
        ("combat.firearms.Pistol.damage", "nan"),
        ("combat.firearms.Pistol.rounds_per_minute", "0"),
        ("combat.firearms.Pistol.modes", "[]"),
        ("combat.firearms.Pistol.recoil", "[[nan, 0]]"),
        ("combat.firearms.Pistol.spread", "{ hip = 1, shoulder = 2, ads = 3 }"),
        ("combat.firearms.Shotgun.pellets", "0"),
        ("combat.firearms.LongRifle.flight.m_per_s", "0"),
        ("combat.handling.load_s", "-1"),
        ("combat.melee.Knife.reach_m", "inf"),
        ("combat.armour.Helmet.stops", "1.5"),
        ("combat.rounds.Nothing", "1"),
        ("combat.throwing.gravity_m_per_s2", "0"),
        ("combat.throwing.props.Stone", "{ damage = 1, m_per_s = 1 }"),
        (
            "combat.melee.Stone",
            "{ damage = 1, reach_m = 1, stamina = 1, windup_s = 1, recovery_s = 1, wear = 0 }",
        ),
        ("inventory.uses.Medkit.cooldown", "'nothing'"),
    ];
    for (key, value) in cases {
        let error = Game::new(exact().rule(&format!("rules.{key} = {value}"))).err().expect(key).to_string();
        assert!(error.contains(&format!("rules.{key}")), "{error}");
    }
}

#[test]
fn all_that_can_be_carried_can_be_found_or_made() {
    let kinds = exact().play().json("items")["kinds"].take();
    for row in kinds.as_array().unwrap() {
        let kind = &row["item"].as_str().unwrap()["Item.".len()..];
        let is_made = rules::CRAFTING.contains(&format!("outputs.{kind} "));
        let is_found =
            [rules::INVENTORY, rules::ACTIVITY].iter().any(|file| file.contains(&format!("\"{kind}\"")));
        assert!(is_made || is_found || kind == "Table", "{kind}");
        assert!(is_made || !(kind.ends_with("Round") || kind == "Shell"), "{kind} has no recipe");
    }
}
