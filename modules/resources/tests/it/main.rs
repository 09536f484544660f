//! Trees and rocks, through what players see.

use lambeer_sim::harness::Target;
use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::{Blueprint, Map, Stat};
use lambeer_testkit::{Arrange, DONE, Play, approved, with_site};

fn rules(kind: &str) -> Blueprint {
    with_site(approved().hz(20).rule("rules.survival.stamina.return_per_s = 100"), kind, "")
}

/// Swings at a yaw, and returns why that was refused, if it was.
fn swing(play: &mut Play, yaw_degrees: f32) -> String {
    let alice = play.alice;
    play.seat(alice).input.set_look(yaw_degrees, 0.0);
    play.act(alice, &Attack { hand: Hand::Right, strike: Strike::Primary, ..Attack::default() });
    play.advance(3.0);
    play.refusals(alice).join(", ")
}

#[test]
fn a_swing_that_faces_one_gets_what_its_tool_is_good_for() {
    for (kind, tool, item, count) in [
        ("tree", "FireAxe", "Wood", 3),
        ("tree", "Sledgehammer", "Wood", 1),
        ("rock", "Sledgehammer", "Stone", 3),
        ("rock", "FireAxe", "Stone", 1),
    ] {
        let mut play = rules(kind).play();
        play.wield(tool, Hand::Right);
        assert_eq!((swing(&mut play, 60.0), play.count(item)), (DONE.into(), 0));
        assert_eq!((swing(&mut play, 0.0), play.count(item)), (DONE.into(), count));
    }
}

#[test]
fn other_weapons_get_nothing_and_are_told_why() {
    let mut play = rules("tree").play();
    let tree = play.things("tree")[0];
    assert_eq!([swing(&mut play, 0.0), play.interact(tree)], ["needs_tool"; 2]);
    play.wield("Knife", Hand::Right);
    assert_eq!((swing(&mut play, 0.0), play.count("Wood")), ("needs_tool".into(), 0));
}

#[test]
fn using_one_is_a_stroke_that_takes_time_stamina_and_wear() {
    let mut play = rules("tree").play();
    let axe = play.wield("FireAxe", Hand::Right);
    let tree = play.things("tree")[0];
    assert_eq!(play.offered(Target::Thing(tree)), ["gather: Chop"]);
    assert_eq!([play.interact(tree), play.interact(tree)], [DONE, "too_fast"]);
    assert_eq!(
        (play.count("Wood"), play.get(Stat::Stamina), play.row(axe, "condition")),
        (3, 80.0, 0.996.into())
    );
    play.advance(1.2);
    assert_eq!(play.interact(tree), DONE);
}

#[test]
fn a_tree_gives_30_and_comes_back_twenty_minutes_later_across_a_restart() {
    let mut play = rules("tree").play();
    play.wield("FireAxe", Hand::Right);
    (0..11).for_each(|_| _ = swing(&mut play, 0.0));
    assert_eq!((play.count("Wood"), play.things("tree").len()), (30, 0));
    play.restart(rules("tree"));
    play.advance(1190.0);
    assert_eq!(play.things("tree").len(), 0);
    play.advance(10.0);
    swing(&mut play, 0.0);
    assert_eq!(play.count("Wood"), 33);
    play.present();
}

#[test]
fn with_no_room_the_tree_keeps_its_wood() {
    let mut play = rules("tree").play();
    play.wield("FireAxe", Hand::Right);
    play.give("Stone", 46);
    assert_eq!((swing(&mut play, 0.0), play.count("Wood")), ("too_heavy".into(), 0));
}

#[test]
fn a_tree_that_is_built_over_stays_away_until_the_structure_has_gone() {
    let mut play = rules("tree").play();
    play.command("Teleport 0 0 5 Alice");
    play.command("Base hut 0 -1 Alice");
    play.advance(1300.0);
    assert_eq!(play.things("tree").len(), 0);
    play.command("structures remove 1");
    play.advance(60.0);
    assert_eq!(play.things("tree").len(), 1);
}

#[test]
fn a_swing_and_a_use_do_not_make_two_strokes_in_the_time_of_one() {
    let mut play = rules("tree").rule("rules.resources.stroke_s = 10").play();
    play.wield("FireAxe", Hand::Right);
    let tree = play.things("tree")[0];
    assert_eq!([play.interact(tree), swing(&mut play, 0.0)], [DONE, "too_fast"]);
    play.advance(10.0);
    assert_eq!([swing(&mut play, 0.0), play.interact(tree)], [DONE, "too_fast"]);
    assert_eq!(play.count("Wood"), 6);
}

#[test]
fn chopping_is_heard_from_25_m() {
    let mut play = rules("tree").rule("rules.creatures.species.walker.senses.sight_m = 0").play();
    play.wield("FireAxe", Hand::Right);
    for x in [24, -26] {
        play.command(&format!("Creature walker {x} 0 -1"));
    }
    swing(&mut play, 0.0);
    let creatures = play.json("creatures")["creatures"].take();
    assert_eq!([&creatures[0]["state"], &creatures[1]["state"]], ["investigating", "idle"]);
}

#[test]
fn the_island_has_hundreds_of_both() {
    let island = Map::load("island", 1).unwrap();
    let count = |kind| island.sites.iter().filter(|site| site.kind == kind).count();
    assert!(count("tree") > 500 && count("rock") > 200);
}
