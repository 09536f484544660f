//! Skills, as players and admins see them.

use lambeer_sim::harness::{Client, Update};
use lambeer_sim::messages::{Attack, Hand, PlanTravel, Strike, TravelPlan};
use lambeer_sim::{Blueprint, Gait, Stat};
use lambeer_testkit::{Arrange, DONE, Play, approved, mistake_in, near, standard, within};

fn rules() -> Blueprint {
    standard().hz(20).rule("rules.survival.hit = { bleeding_chance = 0, fracture_chance = 0 }")
}

/// Returns Alice's level in a skill, with the way to the next as its fraction.
fn level(play: &mut Play, skill: &str) -> f64 {
    let skills = play.json("skills Alice")["skills"].take();
    let row = skills.as_array().unwrap().iter().find(|row| row["name"] == skill).unwrap();
    row["level"].as_f64().unwrap() + row["progress"].as_f64().unwrap()
}

/// Alice goes forward for some seconds. Returns how far she got.
fn go(play: &mut Play, gait: Gait, seconds: f64) -> f64 {
    let from = play.position();
    play.hold(Some(gait));
    play.advance(seconds);
    play.hold(None);
    play.advance(2.0);
    play.position().distance(from).into()
}

/// Alice swings what she holds at somebody 1 m ahead. Returns the Health that they lose.
fn strike(play: &mut Play, victim: Client) -> f64 {
    let before = play.stat(victim, Stat::Health);
    play.advance(1.0);
    let view = u64::from(play.client(play.alice).frame()) * 256;
    let attack = Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch: 0, view };
    assert_eq!(play.outcome(&attack), DONE);
    play.advance(0.5);
    before - play.stat(victim, Stat::Health)
}

#[test]
fn endurance_is_learnt_by_distance_jogged_or_sprinted() {
    for (gait, teaches) in [(Gait::Walk, 0.0), (Gait::Jog, 1.0), (Gait::Sprint, 1.0)] {
        let mut play = rules().rule("rules.skills.skills.endurance.first_level = 100").play();
        let metres = go(&mut play, gait, 6.0);
        within(level(&mut play, "endurance"), teaches * metres / 100.0, 0.015);
        assert_eq!(level(&mut play, "strength"), 0.0);
    }
}

#[test]
fn running_into_a_wall_or_being_moved_teaches_nothing() {
    let quick = "rules.skills.skills.endurance.first_level = 10";
    let mut play = rules().rule(quick).solid([-5.0, 0.0, -1.0], [5.0, 3.0, -0.5]).play();
    go(&mut play, Gait::Jog, 1.0);
    let before = level(&mut play, "endurance");
    go(&mut play, Gait::Jog, 30.0);
    play.command("Teleport 300 0 0");
    play.advance(2.0);
    assert_eq!(level(&mut play, "endurance"), before);
}

#[test]
fn each_level_of_endurance_takes_3_percent_off_stamina_and_why_says_so() {
    let [novice, expert] = [0, 10].map(|level| {
        let mut play = rules().play();
        play.command(&format!("Skill endurance {level}"));
        play.hold(Some(Gait::Sprint));
        play.advance(1.0);
        assert_eq!([play.has("skill_endurance"), play.command("why").contains("endurance")], [level > 0; 2]);
        play.change(Stat::Stamina, 2.0)
    });
    assert!(novice < 0.0);
    near(expert / novice, 0.7);
}

#[test]
fn strength_is_learnt_by_carrying_a_burden_and_by_blows_that_land_on_a_foe() {
    let mut play = rules().rule("rules.inventory.load.free_kg = 1").play();
    play.give("Shovel", 1);
    let metres = go(&mut play, Gait::Walk, 30.0);
    assert!(play.has("burdened"));
    within(level(&mut play, "strength"), metres / 1000.0, 0.001);

    for (z, line, learnt) in [
        (-1.0, "stats Bob", 0.01),
        (-9.0, "stats Bob", 0.0),
        (-1.0, "God Bob", 0.0),
        (-1.0, "Team Alice Bob", 0.0),
    ] {
        let mut play = rules().play();
        let bob = play.stranger("Bob", 0.0, z);
        play.command(line);
        play.wield("Knife", Hand::Right);
        strike(&mut play, bob);
        assert_eq!(level(&mut play, "strength"), learnt, "{z} {line}");
    }
}

#[test]
fn each_level_of_strength_adds_2_percent_to_a_blow() {
    let [novice, expert] = [0, 10].map(|level| {
        let mut play = rules().rule("rules.survival.health.healing = 0").play();
        let bob = play.stranger("Bob", 0.0, -1.0);
        play.command(&format!("Skill strength {level} Alice"));
        play.wield("Knife", Hand::Right);
        strike(&mut play, bob)
    });
    within(expert / novice, 1.2, 0.005);
}

#[test]
fn each_level_of_strength_raises_both_load_limits_by_a_kilogram() {
    let mut play = rules().rule("rules.inventory.load = { free_kg = 0.5, heavy_kg = 1.5 }").play();
    play.give("Shovel", 1);
    for (level, effects) in [(0, [false, true]), (1, [true, false]), (2, [false, false])] {
        play.command(&format!("Skill strength {level}"));
        play.advance(0.5);
        assert_eq!([play.has("burdened"), play.has("overloaded")], effects, "level {level}");
    }
}

#[test]
fn a_travel_plan_counts_on_a_skill() {
    let [novice, expert] = [0, 10].map(|level| {
        let mut play = rules().rule("rules.inventory.load = { free_kg = 0.5, heavy_kg = 1.5 }").play();
        play.give("Shovel", 1);
        play.command(&format!("Skill strength {level}"));
        play.advance(0.5);
        let alice = play.alice;
        play.queue(alice, &PlanTravel { to: [0.0, -100.0] });
        play.run(3.0);
        let plan = |update| if let Update::Message(it) = update { it.read::<TravelPlan>() } else { None };
        play.updates(alice).into_iter().find_map(plan).unwrap().seconds
    });
    assert!(expert < 0.8 * novice, "{expert} {novice}");
}

#[test]
fn scouting_is_learnt_on_new_ground_and_each_level_reveals_5_percent_further() {
    let [novice, expert] = [0, 4].map(|start| {
        let mut play =
            rules().rule("rules.skills.skills.scouting = { first_level = 5000, then_more = 0 }").play();
        play.advance(2.0);
        play.command(&format!("Skill scouting {start}"));
        let mut visit = |x: i32| {
            let before = level(&mut play, "scouting");
            play.command(&format!("Teleport {x} 0 0"));
            play.advance(2.0);
            level(&mut play, "scouting") - before
        };
        let learnt = visit(300);
        visit(-300);
        assert_eq!(visit(300), 0.0);
        learnt
    });
    within(expert / novice, 1.2 * 1.2, 0.08);
}

#[test]
fn levels_stop_at_ten_and_outlast_death_and_a_restart() {
    let quick = || rules().rule("rules.skills.skills.endurance = { first_level = 1, then_more = 0 }");
    let mut play = quick().play();
    go(&mut play, Gait::Jog, 10.0);
    assert_eq!(play.recorded("skill").len(), 10);
    assert_eq!(play.lines(play.alice).last().unwrap(), "Your Endurance is now level 10.");
    play.command("Kill");
    play.command("Respawn");
    play.step();
    assert!(play.has("skill_endurance"));
    play.restart(rules());
    assert_eq!((level(&mut play, "endurance"), play.has("skill_endurance")), (10.0, true));
    assert!(play.try_command("Skill endurance 11").contains("from 0 to 10"));
}

#[test]
fn no_skill_alters_an_approved_number() {
    let after_a_sprint = |rules: Blueprint, level: u32| {
        let mut play = rules.hz(20).play();
        for skill in ["endurance", "strength", "scouting"] {
            play.command(&format!("Skill {skill} {level}"));
        }
        go(&mut play, Gait::Sprint, 4.0);
        Stat::ALL.map(|stat| play.get(stat))
    };
    assert_eq!(after_a_sprint(approved(), 10), after_a_sprint(approved(), 0));
    let [novice, expert] = [0, 10].map(|level| after_a_sprint(standard(), level));
    let differing = Stat::ALL.into_iter().filter(|stat| novice[*stat as usize] != expert[*stat as usize]);
    assert_eq!(Vec::from_iter(differing), [Stat::Stamina]);
}

#[test]
fn a_skill_without_its_effect_is_refused_and_so_is_the_reverse() {
    assert!(mistake_in("rules.skills.skills.strength = false").contains("remove both"));
    let error = mistake_in(
        "rules.skills.skills.luck = { learns = {}, first_level = 1, then_more = 0, each_level = {} }",
    );
    assert!(error.contains("rules.skills.skills.luck") && error.contains("`effects.skill_luck`"), "{error}");
}
