//! Hitting a zombie, and what it leaves.

use lambeer_sim::Vec3;
use lambeer_sim::harness::Target;
use lambeer_sim::messages::Strike;
use lambeer_testkit::{Arrange, DONE, near};

use super::{Admin, Fighting, exact};

#[test]
fn a_shot_does_four_times_as_much_to_the_head() {
    let mut play =
        exact().rule("rules.creatures.species.walker = { health = 1000, m_per_s.chase = 0 }").play();
    play.arm("Pistol");
    let id = play.make("walker", 0.0, -10.0);
    for (height_m, damage) in [(1.65, 96.0), (1.1, 24.0), (0.5, 16.8), (1.9, 0.0)] {
        near(play.shoot(id, height_m), damage);
        play.advance(1.0);
    }
}

#[test]
fn so_does_a_swing() {
    for (height_m, left) in [(1.65, 100.0 - 88.0), (1.0, 100.0 - 22.0)] {
        let mut play = exact().play();
        play.arm("Knife");
        let id = play.make("walker", 0.0, -1.0);
        play.attack_at(Vec3::new(0.0, height_m, -1.0), Strike::Primary);
        play.advance(0.5);
        near(play.health(id), left);
    }
}

#[test]
fn a_zombie_shields_the_player_behind_it_and_a_wall_shields_it() {
    let mut play = exact().solid([4.0, 0.0, -6.0], [6.0, 3.0, -5.0]).play();
    let bob = play.join_at("Bob", 0.0, -20.0);
    play.arm("Pistol");
    let [open, hidden] = [0.0, 10.0].map(|x| play.make("walker", x, -10.0));
    near(play.shoot(open, 1.2), 24.0);
    assert_eq!(play.stat(bob, lambeer_sim::Stat::Health), 100.0);
    play.advance(0.2);
    near(play.shoot(hidden, 1.2), 0.0);
}

#[test]
fn a_projectile_and_a_thrown_prop_hit_it_too() {
    for (weapon, strike, left) in [("LongRifle", Strike::Primary, 20.0), ("Bottle", Strike::Throw, 85.0)] {
        let mut play = exact().rule("rules.creatures.species.walker.m_per_s.chase = 0").play();
        play.arm(weapon);
        let id = play.make("walker", 0.0, -4.0);
        play.attack_at(Vec3::new(0.0, if strike == Strike::Throw { 1.3 } else { 1.1 }, -4.0), strike);
        play.advance(1.0);
        assert!(
            play.health(id) <= left + 15.0 * 0.3 && play.health(id) >= left,
            "{weapon}: {}",
            play.health(id)
        );
    }
}

#[test]
fn a_fall_hurts_it() {
    let mut play = exact().solid([-2.0, 0.0, -12.0], [2.0, 8.0, -8.0]).play();
    let id = play.json("Creature walker 0 8 -8.2")["id"].as_u64().unwrap();
    play.command("God Alice");
    play.advance(6.0);
    assert_eq!(play.place_of(id).y, 0.0);
    near(play.health(id), 60.0);
}

#[test]
fn a_dead_one_leaves_a_little_loot_for_five_minutes() {
    let mut play = exact().play();
    let ids = [0.5, -0.5].map(|x| play.make("walker", x, -1.0));
    ids.iter().for_each(|id| _ = play.command(&format!("Strike {id} 100 Alice")));
    assert!(play.creatures().is_empty());
    let remains = play.things("remains");
    assert_eq!(play.possible(Target::Thing(remains[0])), ["search"]);
    assert_eq!(play.interact(remains[0]), DONE);
    let loot = play.inventory().loot().next().unwrap().id;
    assert_eq!(play.do_verb(Target::Item(loot), "take"), DONE);
    play.advance(298.0);
    assert_eq!(play.things("remains").len(), 2);
    play.advance(3.0);
    assert!(play.things("remains").is_empty());
    let audit = play.json("audit items");
    assert!(
        audit["balanced"] == true
            && audit["destroyed"].as_u64() > Some(0)
            && audit["present"].as_u64() > Some(0)
    );
}

#[test]
fn the_combat_log_and_its_totals_tell_a_creature_from_a_player() {
    let mut play = exact().play();
    play.arm("Rifle");
    let id = play.make("walker", 0.0, -10.0);
    play.attack_at(Vec3::new(0.0, 1.65, -10.0), Strike::Primary);
    let log = play.json("combatlog Alice")["entries"].take();
    let kill = log.as_array().unwrap().iter().find(|entry| entry["what"] == "kill").unwrap();
    assert!(
        kill["attacker"] == 1
            && kill["victim"] == id
            && kill["species"] == "walker"
            && kill["zone"] == "head",
        "{kill}"
    );
    let totals = play.json("combatstats");
    assert!(totals["creature_kills"] == 1 && totals["gun_kills"] == 0);
}
