//! A shot at a creature does what the shooter's screen said that it would, alone or in a horde.

use lambeer_client::messages::Strike;
use lambeer_client::{Aim, BodyPart, Input, Sighting, Vec3};
use lambeer_sim::Blueprint;
use lambeer_testkit::Arrange;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Duel, SETTLE_S, steady, without_rewind};
use crate::network::path;

const MAGAZINES: usize = 20;

/// Runners dash between noises in front of Alice, who fires near one of them. Returns the share of the shots that her
/// screen showed on a runner and that hit the same one in the same zone, and of the others that hit anything.
fn measure(rules: Blueprint, round_trip_ms: u64, runners: u32) -> [f64; 2] {
    let blind =
        "[rules]\ncombat.noise_m.shot = 0\ncreatures.species.runner.senses = { sight_m = 0, memory_s = 1 }";
    let mut duel = Duel::new(rules.rule(blind), path(round_trip_ms, 0.02), "Rifle");
    let mut rng = StdRng::seed_from_u64(round_trip_ms);
    duel.command("Teleport 0 0 100 Bob");
    duel.command("God Alice");
    duel.command(&format!("Creature runner 0 0 -35 {runners}"));
    // For shots that were on a runner and off them all: how many there were, and how many hit as described above.
    let mut counts = [[0; 2]; 2];
    for magazine in 0..MAGAZINES {
        duel.alice().set_input(Input { right: [60, -60][magazine % 2], ..Input::default() });
        duel.take_aim(Aim::ALL[magazine % 3], rng.random());
        let mut expected = Vec::new();
        for shot in 0..30 {
            if shot % 3 == 0 {
                duel.command(&format!(
                    "Noise 500 {} 0 {}",
                    rng.random_range(-30..30),
                    rng.random_range(-90..-30)
                ));
            }
            let now = duel.now;
            let drawn: Vec<_> =
                duel.alice().bodies(now).map(|(id, _)| id).filter(|id| *id >= 1 << 31).collect();
            let target = *drawn.choose(&mut rng).expect("she sees the runners");
            let error = Vec3::new(rng.random_range(-0.4..0.4), rng.random_range(-0.8..0.7), 0.0);
            // She follows it for a third of a second before she fires, as a quick player would.
            for _ in 0..rng.random_range(80..90) {
                duel.step();
                let now = duel.now;
                let body = duel.alice().bodies(now).find(|(id, _)| *id == target);
                body.into_iter()
                    .for_each(|(_, body)| duel.alice().look_at(body.center(BodyPart::Torso) + error));
            }
            let now = duel.now;
            let alice = duel.alice();
            let seen = match alice.sighted(now, 300.0) {
                Some(Sighting::Body(id, contact)) => Some((u64::from(id), serde_json::json!(contact.part))),
                _ => None,
            };
            expected.push(((alice.view_frame(now) * 256.0).round() / 256.0, seen));
            duel.press(Strike::Primary);
        }
        duel.run(SETTLE_S);
        let entries =
            |duel: &mut Duel, kind| duel.json(&format!("history kind {kind} limit 30"))["entries"].take();
        let [shots, hits] = ["shot", "hit"].map(|kind| entries(&mut duel, kind));
        for (view, seen) in expected {
            let shot = shots.as_array().unwrap().iter().find(|shot| shot["details"]["view_frame"] == view);
            let hit = hits
                .as_array()
                .unwrap()
                .iter()
                .find(|hit| shot.is_some_and(|shot| hit["frame"] == shot["frame"]));
            let struck = hit
                .and_then(|hit| Some((hit["details"]["creature"].as_u64()?, hit["details"]["zone"].clone())));
            let row = &mut counts[usize::from(seen.is_none())];
            row[0] += 1;
            row[1] += u32::from(struck.is_some() && (seen.is_none() || struck == seen));
        }
        duel.arm("Rifle");
    }
    let [on, off] = counts.map(|[shots, hits]| f64::from(hits) / f64::from(shots));
    println!(
        "{runners} runners at {round_trip_ms} ms: {counts:?}, {:.1}% and {:.1}%",
        on * 100.0,
        off * 100.0
    );
    [on, off]
}

fn roomy(mut rules: Blueprint) -> Blueprint {
    rules.page_bytes = 1 << 20;
    rules
}

#[test]
fn the_creature_and_the_zone_under_the_crosshair_are_the_ones_that_are_hit() {
    for (round_trip_ms, runners) in [(0, 1), (150, 1), (80, 40), (150, 300)] {
        let [on, off] = measure(roomy(steady()), round_trip_ms, runners);
        // A shot that misses all 128 in her view may well hit one of those behind them.
        assert!(on >= 0.99 && (off <= 0.02 || runners > 128), "{on} on target, {off} off it");
    }
}

#[test]
fn the_measure_fails_without_rewind() {
    assert!(measure(roomy(without_rewind(steady())), 150, 1)[0] < 0.7);
}
