//! Chasing a player, and striking them.

use lambeer_sim::messages::Strike;
use lambeer_sim::motion::Aim;
use lambeer_sim::{Gait, Stat, Vec3};
use lambeer_testkit::{Arrange, TICK_RATES, near, standard, within};

use super::{Admin, Fighting, exact};

#[test]
fn each_species_chases_at_its_own_speed() {
    let no_tricks = "[rules.creatures.species]\nbrute.charge.to_m = 3.1\nscreamer.scream.lasts_s = 0";
    for (species, m_per_s) in
        [("walker", 3.2), ("runner", 5.2), ("brute", 4.5), ("screamer", 3.5), ("deer", 7.0)]
    {
        let mut play = exact().rule(no_tricks).play();
        let id = play.make(species, 0.0, -25.0);
        play.advance(1.0);
        let from = play.place_of(id);
        play.advance(2.0);
        within((play.place_of(id).distance(from) / 2.0).into(), m_per_s, 0.05);
    }
}

#[test]
fn a_blow_winds_up_and_is_a_real_hit_of_fifteen() {
    for hz in TICK_RATES {
        let mut play = exact().hz(hz).play();
        let id = play.make("walker", 0.0, -1.0);
        play.until(id, "attacking");
        within(play.until(id, "chasing"), 0.6, 0.01);
        near(play.get(Stat::Health), 85.0);
        near(play.number("blood"), 0.15);
        let log = play.json("combatlog Alice")["entries"][0].take();
        assert_eq!(
            [&log["what"], &log["attacker"], &log["victim"]],
            [&"hit".into(), &id.into(), &serde_json::json!(1)]
        );
    }
}

#[test]
fn a_blow_can_make_a_player_bleed_and_never_infects_by_itself() {
    let mut play = exact().rule("rules.survival.hit.bleeding_chance = 1").play();
    play.make("walker", 0.0, -1.0);
    play.advance(5.0);
    assert!(play.has("bleeding") && !play.has("infection"));
}

#[test]
fn a_jog_outruns_a_walker_and_only_a_sprint_a_runner() {
    for (species, gait, is_caught) in [
        ("walker", Gait::Walk, true),
        ("walker", Gait::Jog, false),
        ("runner", Gait::Jog, true),
        ("runner", Gait::Sprint, false),
    ] {
        let mut play = exact().play();
        play.make(species, 0.0, 3.0);
        play.hold(Some(gait));
        play.advance(10.0);
        assert_eq!(play.get(Stat::Health) < 100.0, is_caught, "{species} {gait:?}");
    }
}

#[test]
fn no_blow_passes_a_wall_or_a_floor() {
    let cell = exact()
        .solid([-0.6, 0.0, -0.6], [0.6, 3.0, -0.5])
        .solid([-0.6, 0.0, 0.5], [0.6, 3.0, 0.6])
        .solid([-0.6, 0.0, -0.6], [-0.5, 3.0, 0.6])
        .solid([0.5, 0.0, -0.6], [0.6, 3.0, 0.6]);
    let loft = exact().solid([-3.0, 1.85, -3.0], [3.0, 1.9, 3.0]);
    for (rules, y) in [(cell, 0.0), (loft, 1.9)] {
        for species in ["walker", "brute"] {
            let mut play = rules.clone().play();
            play.command(&format!("Teleport 0 {y} 0 Alice"));
            let id = play.make(species, 0.0, -6.0);
            for _ in 0..4 {
                play.command(&format!("Strike {id} 1 Alice"));
                play.advance(5.0);
            }
            assert!(play.place_of(id).length() < 3.5, "{}", play.about(id));
            assert_eq!(play.get(Stat::Health), 100.0);
        }
    }
}

#[test]
fn a_player_who_gets_behind_a_wall_during_the_wind_up_is_not_hit() {
    let mut play = exact().solid([-5.0, 0.0, -1.5], [5.0, 3.0, -1.4]).play();
    let id = play.make("walker", 0.0, -1.0);
    play.until(id, "attacking");
    play.advance(0.5);
    play.command("Teleport 0 0 -1.85 Alice");
    play.advance(0.3);
    assert_eq!(play.get(Stat::Health), 100.0);
}

#[test]
fn a_guard_blocks_a_blow_and_a_parry_staggers_the_zombie() {
    let mut play = exact().play();
    play.steer(|input| input.aim = Aim::Shoulder);
    let id = play.make("walker", 0.0, -1.0);
    play.advance(1.0);
    near(play.get(Stat::Health), 100.0 - 15.0 * 0.25);
    near(play.get(Stat::Stamina), 100.0 - 15.0 * 0.5);

    play.steer(|input| input.aim = Aim::Hip);
    play.until(id, "attacking");
    play.advance(0.45);
    play.steer(|input| input.aim = Aim::Shoulder);
    play.advance(0.3);
    near(play.get(Stat::Health), 100.0 - 15.0 * 0.25);
    assert_eq!(play.state(id), "stunned");
}

#[test]
fn a_shove_cuts_a_blow_short() {
    let mut play = exact().play();
    let id = play.make("walker", 0.0, -1.0);
    play.until(id, "attacking");
    play.attack_at(Vec3::new(0.0, 1.2, -1.0), Strike::Shove);
    play.advance(0.9);
    assert_eq!((play.state(id), play.get(Stat::Health)), ("stunned".into(), 100.0));
    play.until(id, "attacking");
}

#[test]
fn a_player_is_told_what_killed_them_and_leaves_one_corpse() {
    let mut play = standard().rule("rules.combat.pvp = false").play();
    play.command("Creature walker 0 0 -3 8");
    play.advance(20.0);
    assert_eq!(
        play.client(play.alice).player_state().death.clone().unwrap().text,
        "Killed by a creature: Walker."
    );
    assert_eq!(play.things("corpse").len(), 1);
    assert!(play.creatures().iter().all(|it| it["state"] == "idle"));
}

#[test]
fn leaving_is_no_escape_from_a_zombie_that_has_struck() {
    let mut play = exact().play();
    play.make("walker", 0.0, -1.0);
    play.advance(1.0);
    play.relog(4.0);
    near(play.get(Stat::Health), 55.0);
}

#[test]
fn no_blow_reaches_the_part_of_a_prone_player_that_lies_through_a_thin_wall() {
    let mut play = exact().solid([-200.0, 0.0, 0.3], [200.0, 3.0, 0.35]).play();
    play.steer(|input| input.stance = lambeer_sim::Stance::Prone);
    play.advance(0.1);
    play.make("walker", 0.0, 1.0);
    play.advance(5.0);
    assert_eq!(play.get(Stat::Health), 100.0);
}
