//! The starter kit, spawn protection and the respawn delay.

use lambeer_sim::messages::{Attack, Hand, Respawn, Strike};
use lambeer_sim::{Blueprint, Game, Stat};
use lambeer_testkit::{AT_ONCE, Arrange, DONE, Play, TICK_RATES, approved, standard};

fn rules(text: &str) -> Blueprint {
    approved().hz(20).rule(&format!("[rules.spawning]\n{text}"))
}

/// Returns whether a hit takes any of Alice's Health.
fn is_hurt(play: &mut Play) -> bool {
    let before = play.get(Stat::Health);
    play.try_command("Damage 5 Alice");
    play.get(Stat::Health) < before
}

#[test]
fn all_of_it_is_off_unless_a_host_asks() {
    let mut play = standard().play();
    assert!(play.present() == 0 && is_hurt(&mut play));
    play.command("Kill Alice");
    assert_eq!(play.outcome(&Respawn {}), DONE);
}

#[test]
fn each_life_gets_one_kit_and_coming_back_gets_none() {
    let kit = || rules("kit = { bandage = 3, 'Item.Knife' = 1, Rifle = 1, 'Item.Rifle' = 0 }");
    let carried = |play: &Play| ["Bandage", "Knife", "Rifle"].map(|kind| play.count(kind));
    let mut play = kit().play();
    assert_eq!(carried(&play), [3, 1, 0]);
    play.relog(1.0);
    play.restart(kit());
    assert_eq!((carried(&play), play.present()), ([3, 1, 0], 4));

    play.command("Kill Alice");
    play.relog(1.0);
    assert_eq!(carried(&play), [0; 3]);
    assert_eq!([play.outcome(&Respawn {}), play.outcome(&Respawn {})], [DONE, "alive"]);
    assert_eq!((carried(&play), play.present()), ([3, 1, 0], 8));
}

#[test]
fn a_kit_that_cannot_be_given_is_refused_and_a_bag_makes_room() {
    let refusal = |kit: &str| Game::new(rules(kit)).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(
        refusal("kit.Bandge = 0")
            .contains("test.toml, line 2: rules.spawning.kit: there is no item `Bandge`; did you mean")
    );
    assert!(refusal("kit.Rifle = 9").contains("cannot carry 9 x Rifle"));
    assert!(refusal("kit.Antibiotic = 65535").contains("cannot carry"));

    let most_without_a_bag =
        (1..).find(|count| !refusal(&format!("kit.Antibiotic = {}", count + 1)).is_empty()).unwrap();
    let play = rules(&format!("kit = {{ Antibiotic = {}, Backpack = 1 }}", most_without_a_bag + 1)).play();
    assert_eq!(play.count("Antibiotic"), most_without_a_bag + 1);
}

#[test]
fn a_reload_adds_a_kit_for_the_next_life_and_lists_only_that() {
    let mut play = rules("").play();
    let changes = play.reload(rules("kit.Knife = 1").rule(AT_ONCE).rules).unwrap();
    assert_eq!(Vec::from_iter(changes.iter().map(|change| &change.key)), ["rules.spawning.kit.Knife"]);
    play.command("Kill Alice");
    play.command("Respawn Alice");
    assert_eq!((play.count("Knife"), play.present()), (1, 1));
}

#[test]
fn protection_lasts_its_time_in_each_life() {
    for tick_rate in TICK_RATES {
        let mut play = rules("protection_s = 5").hz(tick_rate).play();
        for _ in 0..2 {
            play.advance(4.9);
            assert!(play.has("spawn_protection") && !is_hurt(&mut play));
            play.advance(0.2);
            assert!(!play.has("spawn_protection") && is_hurt(&mut play));
            play.command("Kill Alice");
            play.outcome(&Respawn {});
        }
    }
}

#[test]
fn attacking_ends_protection_and_coming_back_does_not_renew_it() {
    for weapon in [None, Some("Pistol")] {
        let mut play = rules("protection_s = 60").play();
        weapon.map(|kind| play.wield(kind, Hand::Right));
        play.restart(rules("protection_s = 60"));
        assert!(!is_hurt(&mut play));
        let view = u64::from(play.client(play.alice).frame()) * 256;
        assert_eq!(
            play.outcome(&Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch: 0, view }),
            DONE
        );
        assert!(!play.has("spawn_protection") && is_hurt(&mut play));
        play.relog(0.0);
        assert!(is_hurt(&mut play));
    }
}

#[test]
fn the_dead_wait_through_a_relog_and_a_restart_but_not_for_an_admin() {
    let mut play = rules("delay_s = 30").play();
    play.command("Kill Alice");
    play.relog(10.0);
    play.restart(rules("delay_s = 30"));
    play.game.act(play.alice, &Respawn {});
    assert_eq!(play.game.explanations(play.alice)[0].text, "You can respawn in 20 s.");
    assert_eq!(play.client(play.alice).player_state().fields["respawn_in_s"], 20);
    play.advance(19.9);
    assert_eq!(play.outcome(&Respawn {}), "too_soon");
    play.advance(0.1);
    assert_eq!(play.outcome(&Respawn {}), DONE);

    play.command("Kill Alice");
    play.command("Respawn Alice");
    assert!(play.client(play.alice).is_alive());
}
