//! The ritual, and the rows that a designer adds.

use lambeer_sim::{Gait, Stat};
use lambeer_testkit::{Arrange, DONE, Play, mistake_in, near, standard};

use super::{Doing, land, pick};

fn by_a_fire() -> (Play, u64) {
    let mut play = standard().hz(20).play();
    let fire = play.spawn("campfire");
    play.advance(2.0);
    (play, fire)
}

#[test]
fn a_minute_by_a_fire_and_an_offering_give_a_timed_effect() {
    let mut play = standard().hz(20).play();
    assert_eq!(play.outcome(&pick("ritual")), "unmet");
    let (mut play, _) = by_a_fire();
    play.give("Berries", 2);
    assert_eq!(play.outcome(&pick("ritual")), "missing_items");
    play.give("Berries", 2);
    play.give("CookedMeat", 1);
    play.begin("ritual");
    let energy = play.change(Stat::Energy, 59.9);
    assert_eq!((play.count("Berries"), play.has("ritual_calm")), (4, false));
    near(energy, -0.5);
    play.advance(0.1);
    assert_eq!((play.count("Berries"), play.count("CookedMeat"), play.has("ritual_calm")), (1, 1, true));
    play.advance(1201.0);
    assert!(!play.has("ritual_calm"));
}

#[test]
fn a_ritual_that_is_broken_off_takes_and_gives_nothing() {
    let breaks: [fn(&mut Play, u64); 2] =
        [|play, _| play.hold(Some(Gait::Walk)), |play, fire| _ = play.command(&format!("remove {fire}"))];
    for break_off in breaks {
        let (mut play, fire) = by_a_fire();
        play.give("Berries", 3);
        play.begin("ritual");
        play.advance(50.0);
        break_off(&mut play, fire);
        play.advance(20.0);
        assert_eq!((play.count("Berries"), play.has("ritual_calm"), play.doing()), (3, false, String::new()));
    }
}

#[test]
fn a_designer_adds_an_activity_with_data_alone() {
    let row = "[rules.activity]
        activities.whittle.does = 'work'
        activities.whittle.labels = { name = 'Whittle', doing = 'Whittling', cancelled = 'Stopped', completed = 'Done' }
        works.whittle = { seconds = 5, takes = [{ Wood = 1 }], gives = { Splint = 2 } }";
    let mut play = land(0.0).rule(row).play();
    play.give("Wood", 1);
    assert_eq!(play.outcome(&pick("whittle")), DONE);
    play.advance(5.0);
    assert_eq!([play.count("Wood"), play.count("Splint")], [0, 2]);
}

#[test]
fn a_row_that_names_what_is_not_there_is_refused() {
    for (rule, words) in [
        ("works.ritual.applies.bliss = 1", "bliss"),
        ("works.ritual.takes = [{ Gold = 1 }]", "Gold"),
        ("trails.hunt.species = ['elk']", "elk"),
        ("searches.fish.needs = 'Net'", "Net"),
        ("activities.rest.does = 'track'", "trails"),
        ("activities.inspect = false", "cannot be removed"),
        ("activities.idle = false", "cannot be removed"),
    ] {
        let error = mistake_in(&format!("rules.activity.{rule}"));
        assert!(error.contains("rules.activity.") && error.contains(words), "{error}");
    }
}

#[test]
fn an_activity_that_is_removed_while_it_goes_on_just_ends() {
    for (id, table) in [("forage", "searches"), ("fish", "searches"), ("hunt", "trails"), ("ritual", "works")]
    {
        let mut play = land(1.0).play();
        for line in
            ["Give Berries 3", "Give FishingRod 1", "Spawn campfire", "Creature deer 200 0 0", "Advance 2s"]
        {
            play.command(line);
        }
        play.begin(id);
        play.advance(30.0);
        let removal = format!("[rules.activity]\nactivities.{id} = false\n{table}.{id} = false");
        play.reload(land(1.0).rule(&removal).rules).unwrap();
        play.advance(30.0);
        assert_eq!((play.doing(), play.outcome(&pick(id))), (String::new(), "no_such_activity".into()));
        play.begin("inspect");
        assert!(play.read("plants", [0.0, 0.0]) > 0.0 && play.read("fish", [0.0, 0.0]) > 0.0);
    }
}
