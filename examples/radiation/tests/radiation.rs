//! The module, as its players and admins see it.

use lambeer_radiation::{DoseReading, Purge, Radiation};
use lambeer_sim::harness::Harness;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Map, Plugin, Stat};

fn blueprint() -> Blueprint {
    Blueprint::new(Map::flat(), [Plugin::of::<Radiation>()])
}

#[test]
fn the_zone_doses_whoever_is_in_it_and_tells_only_them() {
    let mut game = Harness::new(blueprint());
    let (alice, bob) = (game.join("Alice"), game.join("Bob"));
    game.command("Teleport 100 0 100 Alice");
    game.command("Advance 6m");

    assert_eq!(game.client(alice).state(), Some(DoseReading(60)));
    assert!(game.client(alice).has_effect("irradiated"));
    assert_eq!(game.client(alice).stat(Stat::Health), Some(98.0));
    assert_eq!(game.client(bob).state(), Some(DoseReading(0)));
}

#[test]
fn purging_works_once_a_minute() {
    let mut game = Harness::new(blueprint());
    let alice = game.join("Alice");
    game.command("Dose 80");
    game.act(alice, &Purge);
    game.command("Advance 59s");
    game.act(alice, &Purge);
    assert_eq!(game.refusals(alice), ["queasy"]);
    assert_eq!(game.client(alice).state(), Some(DoseReading(49)));
    assert_eq!(game.stat(alice, Stat::Thirst), 80.0);

    game.command("Advance 1s");
    assert!(!game.client(alice).has_effect("queasy"));
}

#[test]
fn a_host_can_move_the_zone() {
    let mut blueprint = blueprint();
    blueprint.rules.push(RuleLayer::new("test", "rules.radiation.center = [0, 0]"));
    let mut game = Harness::new(blueprint);
    let alice = game.join("Alice");
    game.command("Advance 1m");
    assert_eq!(game.client(alice).state(), Some(DoseReading(10)));
}

#[test]
fn the_dose_survives_a_restart() {
    let mut game = Harness::new(blueprint());
    game.join("Alice");
    game.command("Dose 80");
    game.save();
    game.reopen(blueprint());

    let alice = game.join("Alice");
    assert_eq!(game.client(alice).state(), Some(DoseReading(80)));
    assert!(game.client(alice).has_effect("irradiated"));
}
