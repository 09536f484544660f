//! Zombies against bases.

use lambeer_sim::Stat;

use super::*;

/// Lets so many seconds pass, with a noise in the hut in each.
fn make_noise(play: &mut Play, seconds: u32) {
    for _ in 0..seconds {
        play.command(&format!("Noise 30 {X} {FLOOR_Y} 0"));
        play.advance(1.0);
    }
}

fn zombie_place(play: &mut Play) -> Vec3 {
    serde_json::from_value(play.json("creatures")["creatures"][0]["position"].take()).unwrap()
}

#[test]
fn with_no_way_round_a_zombie_breaks_the_weakest_piece_and_no_blow_passes_before_that() {
    let mut play = in_hut(rules());
    play.give("Stone", 40);
    for side in Side::ALL {
        assert_eq!(play.alter(wall(side), Alteration::Upgrade(1)), DONE);
    }
    play.go(X, FLOOR_Y, -1.1);
    play.command(&format!("Creature walker {X} 0 8"));
    for _ in 0..90 {
        assert_eq!(play.get(Stat::Health), 100.0);
        make_noise(&mut play, 1);
        // Each blow of 15 does half of that to wood.
        match play.health_of(DOOR) {
            Some(health) => {
                assert!(((250.0 - health) / 7.5).fract() > 0.9 || ((250.0 - health) / 7.5).fract() == 0.0)
            }
            None => break,
        }
    }
    assert_eq!(
        (play.health_of(DOOR), Side::ALL.map(|side| play.health_of(wall(side)))),
        (None, [Some(500.0); 4])
    );
    make_noise(&mut play, 4);
    assert!(play.get(Stat::Health) < 100.0);
    assert!(play.history("damage")[0].starts_with("Walker (#2147483648) broke a wood door"));
}

#[test]
fn a_zombie_goes_round_by_an_open_door_rather_than_through_a_wall_that_one_blow_would_break() {
    let mut play = in_hut(rules());
    let (alice, door) = (play.alice, play.only("door"));
    play.use_thing(alice, door);
    play.smash(wall(Side::South), 249.0);
    play.command(&format!("Creature walker {X} 0 3"));
    make_noise(&mut play, 8);
    assert_eq!(play.health_of(wall(Side::South)), Some(1.0));
    assert!(play.get(Stat::Health) < 100.0);
}

#[test]
fn a_zombie_gives_up_on_a_quiet_hut() {
    let mut play = in_hut(rules());
    play.command(&format!("Creature walker {X} 0 5"));
    make_noise(&mut play, 1);
    play.advance(12.0);
    let health = play.structures()[0]["health"].take();
    assert!(health.as_f64() < Some(1750.0));
    // Any longer, and the hut would have decayed a little.
    play.advance(500.0);
    assert_eq!((play.structures()[0]["health"].take(), play.get(Stat::Health)), (health, 100.0));
}

#[test]
fn a_zombie_that_is_walled_in_breaks_out() {
    let mut play = in_hut(rules());
    play.go(X + 8.0, 0.0, 0.0);
    play.command(&format!("Creature walker {X} {FLOOR_Y} 0"));
    for _ in 0..70 {
        play.command(&format!("Noise 30 {} 0 0", X + 8.0));
        play.advance(1.0);
    }
    assert!(play.pieces() < 7 && play.get(Stat::Health) < 100.0);
}

#[test]
fn a_zombie_climbs_built_stairs() {
    let mut play = rules().play();
    let alice = play.alice;
    play.command(&format!("Base house {X} 0 Alice"));
    play.go(X, 0.0, -3.0);
    let door = play.only("door");
    play.use_thing(alice, door);
    play.go(X + 0.5, FLOOR_Y + 3.0, 0.0);
    play.command(&format!("Creature walker {X} 0 -8"));
    for _ in 0..12 {
        play.command(&format!("Noise 30 {} 3.2 0", X + 0.5));
        play.advance(1.0);
    }
    assert!(play.get(Stat::Health) < 100.0, "it is at {}", zombie_place(&mut play));
    assert_eq!(play.structures()[0]["health"], 21.0 * 250.0);
}

#[test]
fn a_door_that_opens_and_shuts_each_second_neither_holds_a_zombie_nor_takes_more_than_the_budget() {
    let mut play = in_hut(rules());
    let (alice, door) = (play.alice, play.only("door"));
    play.command(&format!("Creature walker {X} 0 12"));
    play.command("Resume");
    let work = |play: &Play| play.metric("lambeer_creatures_path_work_total").unwrap();
    for tick in 0..40 * 20 {
        if tick % 20 == 0 {
            play.queue(alice, &Interact { thing: door });
        }
        let before = work(&play);
        play.command(&format!("Noise 30 {X} {FLOOR_Y} 0"));
        assert!(work(&play) - before <= 400_000.0 / 20.0);
        if play.get(Stat::Health) < 100.0 {
            break;
        }
    }
    assert!(
        play.get(Stat::Health) < 100.0 || play.structures()[0]["health"].as_f64() < Some(1700.0),
        "it is at {}",
        zombie_place(&mut play)
    );
}

#[test]
fn from_whichever_side_it_comes_a_zombie_at_a_shut_hut_is_soon_breaking_something() {
    for degrees in (0..360).step_by(30) {
        let mut play = in_hut(rules());
        play.give("Stone", 40);
        // Stone on some sides sends it past a corner or a doorpost to the rest.
        for side in Side::ALL.into_iter().take(degrees as usize / 30 % 5) {
            assert_eq!(play.alter(wall(side), Alteration::Upgrade(1)), DONE);
        }
        let whole = play.structures()[0]["health"].as_f64();
        let (sin, cos) = (degrees as f32).to_radians().sin_cos();
        play.command(&format!("Creature walker {} 0 {}", X + 7.0 * cos, 7.0 * sin));
        make_noise(&mut play, 15);
        assert!(play.structures()[0]["health"].as_f64() < whole, "it is at {}", zombie_place(&mut play));
    }
}
