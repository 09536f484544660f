//! A driver predicts their vehicle, and passengers and onlookers draw it smoothly.

use lambeer_client::messages::{Destination, Hand, Interact, MoveItem, Strike};
use lambeer_client::{Aim, BodyPart, Input, Vec3, view};
use lambeer_sim::{Blueprint, Map};
use lambeer_testkit::Arrange;
use lambeer_transport::Conditions;

use super::{Client, Simulation, path, standard};

/// Returns a game in which Alice is at the wheel of a pickup and Bob sits beside her, and the pickup's id.
fn seated(blueprint: Blueprint, link: Conditions, seed: u64) -> (Simulation, [Client; 2], u64) {
    let mut sim = Simulation::new(blueprint.map(|map| map.spawns.truncate(1)), seed);
    let riders = ["Alice", "Bob"].map(|name| sim.join(name, link));
    let thing = sim.json("Vehicle pickup Alice")["vehicle"].as_u64().unwrap();
    for rider in riders {
        sim.session(rider).act(&Interact { thing }).unwrap();
        sim.until(|sim| sim.session(rider).mirror().ride().is_some());
    }
    sim.run(1.0);
    (sim, riders, thing)
}

fn hold(sim: &mut Simulation, driver: Client, forward: i8, right: i8) {
    sim.session(driver).set_input(Input { forward, right, ..Input::default() });
}

/// Weaves at full throttle for a minute. Returns how far each snapshot moved the driver's prediction, where it did.
fn corrections_in_a_minute(link: Conditions, seed: u64) -> Vec<f32> {
    let (mut sim, [alice, _], _) = seated(standard(), link, seed);
    let before = sim.session(alice).corrections();
    let mut last = (before, *sim.session(alice).motion().unwrap());
    let mut corrections = Vec::new();
    for leg in 0..120 {
        hold(
            &mut sim,
            alice,
            if leg % 11 == 10 { -127 } else { 127 },
            [127, 0, 127, -127, 127, 0, 60][leg % 7],
        );
        sim.watch(0.5, |sim| {
            let session = sim.session(alice);
            // What is predicted between two ticks changes only by a correction, so each tick's step is taken out.
            let motion = *session.motion().unwrap();
            let (count, earlier) = std::mem::replace(&mut last, (session.corrections(), motion));
            if session.corrections() > count {
                let moved = motion.position - earlier.position;
                corrections.push(moved.length().min((moved - motion.velocity / 30.0).length()));
            }
        });
    }
    assert!(sim.json("vehicles")["vehicles"][0]["fuel_litres"].as_f64() < Some(39.0), "it went over 500 m");
    corrections
}

#[test]
fn on_a_sound_link_driving_needs_no_correction() {
    assert_eq!(corrections_in_a_minute(path(150, 0.0), 1), [0.0_f32; 0]);
}

#[test]
fn at_150_ms_and_2_percent_loss_a_minute_has_under_one_correction_above_10_cm() {
    const MINUTES: u64 = 10;
    let all: Vec<_> = (0..MINUTES).flat_map(|seed| corrections_in_a_minute(path(150, 0.02), seed)).collect();
    println!("corrections in {MINUTES} minutes, in metres: {all:?}");
    assert!((all.iter().filter(|metres| **metres > 0.1).count() as u64) < MINUTES, "{all:?}");
}

#[test]
fn hills_and_crashes_are_predicted_too() {
    let island = standard().map(|map| *map = Map::load("island", 1).unwrap());
    let calm = island.rule("rules.vehicles.impacts.crash = 0.1");
    let (mut sim, [alice, _], _) = seated(calm, path(150, 0.0), 1);
    sim.command("God @all");
    sim.run(1.0);
    let before = sim.session(alice).corrections();
    for leg in 0..30 {
        hold(&mut sim, alice, if leg % 3 == 2 { -127 } else { 127 }, [0, 30, 127][leg % 3]);
        sim.run(3.0);
    }
    let history = sim.command("history kind vehicle");
    assert!(history.contains("crashed"), "{history}");
    assert_eq!(sim.session(alice).corrections(), before);
}

#[test]
fn everybody_draws_the_vehicle_smoothly_with_its_riders_in_their_seats() {
    let (mut sim, [alice, bob], pickup) = seated(standard(), path(150, 0.02), 1);
    let carol = sim.join("Carol", path(150, 0.02));
    sim.command("Teleport 0 0 -100 Carol");
    hold(&mut sim, alice, 127, 0);
    sim.run(5.0);
    let mut last = [None::<Vec3>; 3];
    sim.watch(5.0, |sim| {
        let now = sim.now;
        for (viewer, last) in [alice, bob, carol].into_iter().zip(&mut last) {
            let session = sim.session(viewer);
            let drawn =
                view::things(session, now).into_iter().find(|thing| thing.id == pickup).unwrap().position;
            // A step of the simulation is 4 ms, in which it goes 6.4 cm. A lost snapshot holds it for one frame at most.
            let moved_m = last.replace(drawn).map_or(0.0, |last| last.z - drawn.z);
            assert!((-0.001..0.62).contains(&moved_m), "{viewer:?} drew a step of {moved_m} m");
            let own = view::player(session, now).filter(|_| session.mirror().ride().is_some());
            let riders = view::bodies(session, now).into_iter().filter(|body| body.name != "Carol");
            for rider in riders.map(|body| body.position).chain(own.map(|player| player.position)) {
                assert!(
                    (rider.z - drawn.z + 0.5).abs() < 0.05,
                    "{viewer:?} drew a rider at {}",
                    rider - drawn
                );
            }
        }
    });
}

#[test]
fn at_full_speed_and_150_ms_a_passenger_hits_and_is_hit() {
    let exact = standard().rule("rules.combat.spread.scale = 0\nrules.survival.hit.bleeding_chance = 0");
    let (mut sim, [alice, bob], _) = seated(exact, path(150, 0.0), 1);
    let carol = sim.join("Carol", path(150, 0.0));
    sim.command("Teleport 20 0 -80 Carol");
    for (client, name) in [(bob, "Bob"), (carol, "Carol")] {
        sim.command(&format!("Give Pistol 1 {name}"));
        sim.run(0.5);
        let item = sim.session(client).mirror().inventory().all_of("Pistol").next().unwrap().id;
        let to = Destination::Slot(Hand::Right.slot());
        sim.session(client).act(&MoveItem { item, count: 1, to }).unwrap();
        sim.session(client).set_input(Input { aim: Aim::Ads, ..Input::default() });
    }
    hold(&mut sim, alice, 127, 0);
    sim.until(|sim| sim.position("Bob").z < -78.0);
    let aim = |sim: &mut Simulation| {
        let now = sim.now;
        for (shooter, target) in [(bob, 3), (carol, 2)] {
            let session = sim.session(shooter);
            let (_, body) = session.bodies(now).find(|(id, _)| *id == target).unwrap();
            session.look_at(body.center(BodyPart::Torso));
        }
    };
    sim.watch(0.2, aim);
    let now = sim.now;
    for shooter in [bob, carol] {
        sim.session(shooter).attack(now, Hand::Right, Strike::Primary).unwrap();
    }
    sim.run(1.0);
    for name in ["Bob", "Carol"] {
        assert!(sim.json(&format!("stats {name}"))["health"].as_f64() < Some(100.0), "{name} was missed");
    }
}
