//! Zones that the rules declare.

use lambeer_sim::harness::Client;
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::motion::Aim;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Game, Stat};
use lambeer_testkit::{Arrange, Play, approved, near, strictly};

/// A zone of 5 m whose edge runs between Alice, at the origin, and a point 1 m ahead of her.
fn with_zone(effect: &str, center_z: f32) -> Blueprint {
    let place = format!(
        "rules.zones.places.market = {{ effect = '{effect}', center = [0, {center_z}], radius_m = 5 }}"
    );
    approved().hz(20).rule("[rules]\ncombat.spread.scale = 0\nsurvival.hit.bleeding_chance = 0").rule(&place)
}

const AROUND_BOB: f32 = -5.5;
const AROUND_ALICE: f32 = 4.5;

/// Has Alice attack Bob, who is 1 m ahead of her. Returns him, and the Health that he has lost a moment later.
fn attack(rules: Blueprint, strike: Strike) -> (Play, Client, f64) {
    let mut play = rules.play();
    play.wield("Pistol", Hand::Right);
    let bob = play.join("Bob");
    play.command("Teleport 0 0 -1 Bob");
    play.game.seat(play.alice).input.aim = Aim::Ads;
    play.step();
    play.advance(1.0);
    let view = u64::from(play.client(play.alice).frame()) * 256;
    let input = play.game.seat(play.alice).input;
    play.outcome(&Attack { hand: Hand::Right, strike, yaw: input.yaw, pitch: input.pitch, view });
    play.advance(0.5);
    let lost = 100.0 - play.stat(bob, Stat::Health);
    (play, bob, lost)
}

#[test]
fn no_attack_crosses_the_edge_of_a_safe_zone_either_way() {
    for strike in [Strike::Primary, Strike::Kick] {
        let (play, bob, lost) = attack(with_zone("safe_zone", 100.0), strike);
        assert!(lost > 0.0 && play.client(bob).has_effect("staggered") == (strike == Strike::Kick));
        for center_z in [AROUND_BOB, AROUND_ALICE] {
            let (play, bob, lost) = attack(with_zone("safe_zone", center_z), strike);
            assert_eq!((lost, play.client(bob).has_effect("staggered")), (0.0, false));
            assert_eq!(
                [play.has("safe_zone"), play.client(bob).has_effect("safe_zone")],
                [center_z > 0.0, center_z < 0.0]
            );
        }
    }
}

#[test]
fn an_effect_scales_damage_given_and_taken() {
    let halved = "rules.zones.effects.danger_zone.does.scale.damage_given = 0.5";
    let lost = |center_z| attack(with_zone("danger_zone", center_z).rule(halved), Strike::Kick).2;
    let usual = lost(100.0);
    assert!(usual > 0.0);
    assert_eq!(
        [AROUND_BOB, AROUND_ALICE, 0.0].map(|center_z| (lost(center_z) / usual * 100.0).round()),
        [200.0, 50.0, 100.0]
    );
}

#[test]
fn a_wound_still_bleeds_in_a_safe_zone() {
    let mut play = with_zone("safe_zone", 0.0).play();
    play.command("Survival Bleed Alice");
    near(play.change(Stat::Health, 60.0), -5.0);
    assert!(play.command("why Alice").contains("safe_zone"));
}

#[test]
fn a_reload_adds_and_removes_a_zone_for_players_and_admins() {
    let mut play = approved().play();
    play.reload(with_zone("safe_zone", 0.0).rules).unwrap();
    play.step();
    let described = play.client(play.alice).descriptions().map.zones.clone();
    assert!(play.has("safe_zone") && described[0].label == "Market" && described[0].colour.is_some());
    assert_eq!(play.command("zones"), "market: safe_zone within 5 m of 0 0, 1 inside");

    let mut rules = with_zone("safe_zone", 0.0).rules;
    rules.push(RuleLayer::new("off", "rules.zones.places.market.radius_m = 0"));
    play.reload(rules).unwrap();
    play.command("Damage 10 Alice");
    assert!(!play.has("safe_zone") && play.client(play.alice).descriptions().map.zones.is_empty());
    assert_eq!(play.get(Stat::Health), 90.0);
}

#[test]
fn a_mistake_is_refused_with_its_cause() {
    for (rules, cause) in [
        (with_zone("safezone", 0.0), "did you mean `safe_zone`"),
        (with_zone("safe_zone", 900.0), "off the map"),
        (with_zone("safe_zone", 0.0).rule("rules.zones.places.market.center = [0, 20, 0]"), "must be [x, z]"),
    ] {
        let error = Game::new(strictly(rules)).err().unwrap().to_string();
        assert!(
            error.starts_with("test.toml: rules.zones.places.market") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_rules_may_have_100_zones() {
    let place = |x| {
        format!("rules.zones.places.a{x} = {{ effect = 'safe_zone', center = [{x}, 0], radius_m = 5 }}\n")
    };
    let start = |count| Game::new(approved().rule(&String::from_iter((0..count).map(place))));
    assert!(start(100).is_ok());
    let error = start(101).err().unwrap().to_string();
    assert!(error.contains("places: there may be 100 at most"), "{error}");
}
