//! The Brute and the Screamer.

use lambeer_sim::messages::{Attack, Hand, Strike};
use lambeer_sim::motion::Aim;
use lambeer_sim::{Blueprint, Site, Stat, Vec3};
use lambeer_testkit::{Arrange, Play, TICK_RATES, near, within};

use super::{Admin, Fighting, exact};

#[test]
fn the_brute_is_armoured_all_over() {
    let mut play =
        exact().rule("rules.creatures.species.brute = { m_per_s.chase = 0, charge.to_m = 3.1 }").play();
    play.arm("Pistol");
    let id = play.make("brute", 0.0, -10.0);
    for height_m in [1.98, 1.3] {
        near(play.shoot(id, height_m), 2.4);
        play.advance(1.0);
    }
    play.step_to(0.0, -20.0);
    near(play.shoot(id, 1.4), 2.4);
    assert_eq!(play.json("combatlog Alice")["entries"][0]["zone"], "back");
}

#[test]
fn a_charge_that_misses_leaves_its_back_open_for_four_seconds() {
    for hz in TICK_RATES {
        let mut play = exact().hz(hz).play();
        play.arm("Pistol");
        let id = play.make("brute", 0.0, -12.0);
        play.until(id, "charging");
        play.advance(1.2);
        play.command("Teleport 2 0 -3 Alice");
        play.until(id, "stunned");
        assert_eq!(play.get(Stat::Health), 100.0);
        within(play.place_of(id).z.into(), 5.0, 0.6);
        play.step_to(0.0, 0.0);
        near(play.shoot(id, 1.4), 72.0);
        play.advance(3.8);
        near(play.shoot(id, 1.4), 72.0);
        play.advance(0.3);
        assert_ne!(play.state(id), "stunned");
        near(play.shoot(id, 1.4), 2.4);
    }
}

#[test]
fn a_charge_that_hits_hurts_and_opens_nothing() {
    let mut play = exact().play();
    let id = play.make("brute", 0.0, -12.0);
    play.until(id, "charging");
    play.until(id, "chasing");
    near(play.get(Stat::Health), 65.0);
}

#[test]
fn a_charge_into_a_wall_ends_there() {
    let mut play = exact().solid([-5.0, 0.0, 1.0], [5.0, 3.0, 1.3]).play();
    let id = play.make("brute", 0.0, -12.0);
    play.until(id, "charging");
    play.advance(1.2);
    play.command("Teleport 0 0 1.7 Alice");
    within(play.until(id, "stunned"), 1.1, 0.2);
    assert_eq!(play.get(Stat::Health), 100.0);
}

/// Returns a Screamer that has just begun to scream at Alice, and walkers just within its call and just beyond it.
fn scream() -> (Play, u64, [u64; 2]) {
    let mut play = exact().rule("rules.combat.noise_m.shot = 0").play();
    play.arm("Pistol");
    let walkers = [139.0, 141.0].map(|z| play.make("walker", 0.0, z));
    let id = play.make("screamer", 0.0, -10.0);
    play.until(id, "screaming");
    (play, id, walkers)
}

#[test]
fn a_scream_calls_zombies_from_a_hundred_and_fifty_metres_all_the_way() {
    let (mut play, id, [called, beyond]) = scream();
    near(play.shoot(id, 1.2), 24.0);
    within(play.until(id, "chasing"), 3.0, 0.05);
    assert_eq!([play.state(called), play.state(beyond)], ["investigating", "idle"]);
    play.command(&format!("Strike {id} 800 Alice"));
    play.advance(45.0);
    assert!(play.place_of(called).length() < 2.0);
}

#[test]
fn a_hit_to_the_open_throat_cuts_the_scream_short() {
    let (mut play, id, [walker, _]) = scream();
    play.advance(1.0);
    near(play.shoot(id, 1.67), 144.0);
    play.advance(0.5);
    assert_eq!(play.state(id), "stunned");
    near(play.shoot(id, 1.67), 24.0);
    play.advance(4.0);
    assert_eq!(play.state(walker), "idle");
}

#[test]
fn a_weak_point_is_open_if_the_shooter_saw_it_open() {
    let (mut play, id, _) = scream();
    play.command("Resume");
    play.steer(|input| input.set_look(0.0, 0.1));
    while play.state(id) == "screaming" {
        play.step();
    }
    let view = u64::from(play.client(play.alice).frame() - 2) * 256;
    let pitch = play.game.seat(play.alice).input.pitch;
    play.outcome(&Attack { hand: Hand::Right, strike: Strike::Primary, yaw: 0, pitch, view });
    near(play.health(id), 800.0 - 144.0);
}

#[test]
fn two_shots_in_one_tick_leave_one_corpse_and_each_killer_gets_the_buff_once() {
    let mut play =
        exact().rule("rules.creatures.species.brute = { m_per_s.chase = 0, charge.to_m = 3.1 }").play();
    let bob = play.join_at("Bob", 0.0, -20.0);
    let carol = play.join_at("Carol", 50.0, 0.0);
    let dave = play.join_at("Dave", 60.0, 0.0);
    play.equip(bob, "Pistol", Hand::Right);
    play.seat(bob).input.aim = Aim::Ads;
    play.seat(bob).input.set_look(180.0, 0.0);
    play.arm("Pistol");
    let id = play.make("brute", 0.0, -10.0);
    for (name, damage) in [("Alice", 700), ("Bob", 499), ("Carol", 150), ("Dave", 149)] {
        play.command(&format!("Strike {id} {damage} {name}"));
    }
    play.leave(carol);
    play.advance(31.0);
    for (client, yaw) in [(play.alice, 0), (bob, 1 << 15)] {
        play.queue(
            client,
            &Attack { hand: Hand::Right, strike: Strike::Primary, yaw, pitch: -300, view: u64::MAX },
        );
    }
    play.step();
    assert_eq!((play.json("combatstats")["hits"].take(), play.things("remains").len()), (2.into(), 1));

    let again = play.make("brute", 100.0, 100.0);
    play.command(&format!("Strike {again} 1500 Alice"));
    let carol = play.join("Carol");
    let buffs = [play.alice, bob, carol, dave]
        .map(|it| play.client(it).effects().iter().filter(|it| it.id == "brute_slayer").count());
    assert_eq!(buffs, [1, 1, 1, 0]);
    let kills = play.json("history kind boss")["entries"].take();
    assert_eq!(
        [0, 1].map(|at| kills[at]["details"]["rewarded"].as_array().unwrap().len()).iter().sum::<usize>(),
        3
    );
}

#[test]
fn the_brutes_buff_outlasts_death_and_a_restart_and_softens_only_blows() {
    let mut play = exact().play();
    let brute = play.make("brute", 100.0, 100.0);
    play.commands(&[&format!("Strike {brute} 1500 Alice"), "Kill Alice", "Respawn Alice"]);
    play.restart(exact());
    play.command("Teleport 0 0 0 Alice");
    play.command("Damage 10 Alice");
    play.make("walker", 0.0, -1.0);
    play.advance(1.0);
    near(play.get(Stat::Health), 100.0 - 10.0 - 13.5);
}

#[test]
fn a_boss_keeps_its_wounds_and_who_dealt_them_through_a_restart() {
    let mut play = exact().play();
    let bob = play.join("Bob");
    let id = play.make("brute", 100.0, 100.0);
    play.make("walker", 100.0, 0.0);
    play.command(&format!("Strike {id} 400 Bob"));
    play.leave(bob);
    let mut disabled = exact();
    disabled.disabled.push("creatures".into());
    play.restart(disabled);
    play.restart(exact());
    assert_eq!((play.creatures().len(), play.health(id)), (1, 1100.0));
    assert!(play.make("walker", 0.0, 100.0) > id + 1, "no id is used twice");
    play.command(&format!("Strike {id} 1100 Alice"));
    let bob = play.join("Bob");
    assert!(play.client(bob).has_effect("brute_slayer"));
}

fn lair() -> Blueprint {
    let mut site = Site::new("lair", Vec3::new(300.0, 0.0, 0.0));
    site.tag = "brute".into();
    exact().hz(20).rule("rules.creatures.population.scale = 1").map(|map| map.sites.push(site))
}

#[test]
fn a_boss_returns_to_its_lair_two_hours_after_its_death_restart_or_not() {
    let mut play = lair().play();
    play.command("God Alice");
    play.advance(1.0);
    let id = play.creatures()[0]["id"].as_u64().unwrap();
    assert!(play.place_of(id).distance(Vec3::X * 300.0) <= 5.0);
    play.restart(lair());
    play.advance(2.0);
    assert_eq!(play.creatures().len(), 1);
    play.command(&format!("Strike {id} 1500 Alice"));
    play.advance(3600.0);
    play.restart(lair());
    play.advance(3598.0);
    assert!(play.creatures().is_empty());
    assert_eq!(play.json("creatures lairs")["lairs"][0]["returns_in_s"], 2.0);
    play.advance(4.0);
    assert_eq!(play.creatures()[0]["health"], 1500.0);
}

#[test]
fn a_boss_that_has_been_led_away_goes_home() {
    let mut play = lair().rule("rules.creatures.species.brute.m_per_s.wander = 0.8").play();
    play.command("Teleport 300 0 -200 Alice");
    play.advance(1.0);
    let id = play.creatures()[0]["id"].as_u64().unwrap();
    play.command("Teleport 300 0 -100 Alice");
    play.advance(1.0);
    play.command("Noise 50 330 0 0");
    play.advance(10.0);
    assert!(play.place_of(id).x > 325.0);
    play.advance(120.0);
    assert!(play.place_of(id).distance(Vec3::X * 300.0) < 12.0, "{}", play.about(id));
}
