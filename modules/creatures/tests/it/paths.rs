//! Finding the way, alone and in a crowd.

use lambeer_sim::{Blueprint, Stat, Vec3};
use lambeer_testkit::{Arrange, Play, TICK_RATES, two_storey_house};

use super::{Admin, exact};

/// Returns rules under which zombies keep at it for a long while.
fn dogged() -> Blueprint {
    exact().rule("rules.creatures.species.walker.senses.memory_s = 120")
}

/// Returns how far the creatures walk in all, in so many seconds.
fn distance_walked_m(play: &mut Play, seconds: u32) -> f32 {
    let mut before = play.places();
    let step = |_| {
        play.advance(0.1);
        let after = play.places();
        std::mem::replace(&mut before, after).iter().zip(&before).map(|(a, b)| a.distance(*b)).sum::<f32>()
    };
    (0..seconds * 10).map(step).sum()
}

fn least_gap_m(places: &[Vec3]) -> f32 {
    let gaps =
        places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
    gaps.fold(f32::INFINITY, f32::min)
}

#[test]
fn it_goes_through_the_door_and_up_the_stairs() {
    for hz in TICK_RATES {
        let mut play = two_storey_house(dogged().hz(hz)).play();
        play.command("Teleport -3 3 -18 Alice");
        let id = play.make("walker", -3.0, -25.0);
        play.command("Noise 30 -3 3 -18");
        play.advance(20.0);
        assert!(play.place_of(id).y > 2.9 && play.get(Stat::Health) < 100.0, "{}", play.about(id));
    }
}

#[test]
fn a_crowd_gets_through_a_doorway_and_upstairs_without_jamming() {
    let mut play = two_storey_house(dogged()).play();
    play.commands(&["God Alice", "Teleport -3 3 -18 Alice", "Creature walker 0 0 5 40", "Noise 50 -3 3 -18"]);
    play.advance(60.0);
    let upstairs = play.places().iter().filter(|at| at.y > 2.9).count();
    assert!(upstairs >= 38, "{upstairs}");
}

#[test]
fn a_horde_surrounds_its_prey_and_comes_to_rest_with_none_inside_another() {
    for hz in [20, 60] {
        let mut play = exact().hz(hz).play();
        play.commands(&["God Alice", "Creature walker 0 0 -15 200"]);
        for _ in 0..25 {
            play.advance(1.0);
            let gap_m = least_gap_m(&play.places());
            assert!(gap_m > 0.53, "{gap_m}");
        }
        assert!(play.places().iter().filter(|at| at.length() < 1.4).count() >= 6);
        let walked_m = distance_walked_m(&mut play, 3);
        assert!(walked_m < 2.0, "{walked_m}");
    }
}

#[test]
fn those_made_on_one_spot_step_apart() {
    let mut play = exact().play();
    (0..30).for_each(|_| _ = play.make("walker", 0.0, -100.0));
    play.advance(10.0);
    assert!(least_gap_m(&play.places()) > 0.53, "{}", least_gap_m(&play.places()));
}

#[test]
fn beneath_a_rock_it_stands_still_and_searches_no_more() {
    let mut play = exact().solid([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]).play();
    play.commands(&["Teleport 0 2 0 Alice", "Creature walker 0 0 -12 10"]);
    play.advance(10.0);
    let work = |play: &Play| play.metric("lambeer_creatures_path_work_total").unwrap();
    let before = work(&play);
    assert_eq!(distance_walked_m(&mut play, 5), 0.0);
    assert!(play.places().iter().all(|at| at.length() < 4.0) && play.get(Stat::Health) == 100.0);
    // A search of the open ground around would take this much for a hundred places.
    assert!(work(&play) - before < 3000.0, "{}", work(&play) - before);
}

/// Adds walls that lead back and forth, and ends at the origin.
fn maze(rules: Blueprint, is_shut: bool) -> Blueprint {
    let walled = rules
        .solid([-10.2, 0.0, -12.0], [-10.0, 3.0, 2.0])
        .solid([10.0, 0.0, -12.0], [10.2, 3.0, 2.0])
        .solid([-10.2, 0.0, 2.0], [10.2, 3.0, 2.2]);
    (1..=6).fold(walled, |rules, row| {
        let z = -2.0 * row as f32;
        let gap_m = if is_shut && row == 6 { 0.0 } else { 1.2 };
        let [left, right] = if row % 2 == 0 { [-10.0 + gap_m, 10.0] } else { [-10.0, 10.0 - gap_m] };
        rules.solid([left, 0.0, z - 0.2], [right, 3.0, z])
    })
}

#[test]
fn it_finds_its_way_through_a_maze() {
    let mut play = maze(dogged(), false).play();
    let id = play.make("walker", 0.0, -20.0);
    play.command("Noise 30 0 0 0");
    play.advance(60.0);
    assert!(play.get(Stat::Health) < 100.0, "{}", play.about(id));
}

#[test]
fn no_horde_and_no_maze_takes_more_than_a_ticks_share_of_work() {
    for is_inside in [false, true] {
        let mut play = maze(dogged(), true).play();
        play.command("God Alice");
        play.command(if is_inside { "Creature walker 0 0 -5 8" } else { "Creature walker 0 0 -40 500" });
        let mut before = 0.0;
        for tick in 0..300 {
            // Each noise is a new goal, so no search can be used again.
            play.command(&format!("Noise 100 {} 0 {}", tick % 17 - 8, if is_inside { 30 } else { 0 }));
            play.command("Advance 33ms");
            let work = play.metric("lambeer_creatures_path_work_total").unwrap();
            assert!(work - before < 400_000.0 / 30.0 + 4000.0, "{}", work - before);
            before = work;
        }
    }
}

#[test]
fn shut_out_it_gives_up_and_stands() {
    let mut play = maze(exact(), true).play();
    let id = play.make("walker", 0.0, -20.0);
    play.command("Noise 30 0 0 0");
    play.advance(5.0);
    assert_eq!(distance_walked_m(&mut play, 6), 0.0);
    assert_eq!(play.state(id), "idle");
}

#[test]
fn noises_that_come_and_go_each_second_never_leave_it_searching() {
    let mut play = two_storey_house(exact()).play();
    play.command("Teleport 0 0 100 Alice");
    let id = play.make("walker", 0.0, -5.0);
    for second in 0..30 {
        play.command(if second % 2 == 0 { "Noise 50 -3 3 -18" } else { "Noise 50 0 6 -15" });
        play.advance(1.0);
        assert_ne!(play.about(id)["way"], "it is still being searched for");
    }
    play.advance(10.0);
    assert_eq!(play.state(id), "idle");
}

#[test]
fn a_rock_that_it_could_not_climb_does_not_keep_it_from_the_ground_beside_that() {
    let mut play = dogged()
        .solid([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0])
        .solid([-8.0, 0.0, -20.2], [8.0, 3.0, -20.0])
        .play();
    play.command("Teleport 0 0 100 Alice");
    let id = play.make("walker", 0.0, -22.0);
    play.command("Noise 50 0 1 0");
    play.advance(3.0);
    play.command("Noise 50 3 0 0");
    play.advance(15.0);
    assert!(play.place_of(id).distance(Vec3::X * 3.0) < 1.2, "{}", play.about(id));
}
