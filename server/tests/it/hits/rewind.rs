//! Targets are put back to what the shooter saw, and no further.

use std::time::Duration;

use lambeer_client::messages::{Attack, Hand, Strike};
use lambeer_client::{Aim, BodyPart, Gait, Input, Stance, Vec3};
use lambeer_transport::Conditions;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::{Duel, SETTLE_S, exact, steady};
use crate::network::{ahead, path};
use lambeer_testkit::Arrange;

#[test]
fn three_centimetres_inside_a_sprinter_always_hits_and_outside_never() {
    for ms in [0, 60, 150] {
        let mut duel = Duel::new(exact(), path(ms, 0.0), "Rifle");
        let mut rng = StdRng::seed_from_u64(ms);
        for shot in 0..30 {
            let is_inside = shot % 2 == 0;
            if shot % 5 == 0 {
                duel.bob_crosses(15.0);
            }
            duel.step();
            duel.aim_within(&if is_inside { -0.03..-0.027 } else { 0.027..0.03 }, &mut rng);
            assert_eq!(duel.fire().is_some(), is_inside, "shot {shot} at {ms} ms");
        }
    }
}

#[test]
fn a_target_that_stops_and_starts_is_hit_where_it_is_drawn() {
    let mut duel = Duel::new(steady(), path(20, 0.0), "Rifle");
    let mut rng = StdRng::seed_from_u64(1);
    for shot in 0..30 {
        duel.bob_crosses(15.0);
        duel.bob().set_input(Input { forward: 0, ..ahead(Gait::Sprint, -90.0) });
        duel.run(0.15 + f64::from(shot) * 0.01);
        duel.bob().set_input(ahead(Gait::Sprint, -90.0));
        let stood = duel.seen().position;
        while duel.seen().position == stood {
            duel.step();
        }
        duel.aim_within(&(-0.02..-0.01), &mut rng);
        assert!(duel.fire().is_some(), "shot {shot}");
    }
}

#[test]
fn a_target_that_froze_on_screen_for_lost_snapshots_is_hit_there() {
    let mut duel = Duel::new(exact(), path(0, 0.0), "Rifle");
    let alice = duel.alice;
    for shot in 0..8 {
        duel.bob_crosses(15.0);
        duel.set_link(alice, path(0, 1.0));
        let mut last = None;
        while last.replace(duel.seen()) != Some(duel.seen()) {
            duel.step();
        }
        duel.run(0.02);
        duel.set_link(alice, path(0, 0.0));
        let point = duel.seen().center(BodyPart::Head);
        duel.alice().look_at(point - Vec3::X * 0.08);
        assert_eq!(duel.fire().as_deref(), Some("head"), "shot {shot}");
    }
}

#[test]
fn a_head_that_was_seen_standing_is_hit_after_it_has_dropped_prone() {
    let mut duel = Duel::new(exact(), path(150, 0.0), "Rifle");
    duel.bob().set_input(Input { stance: Stance::Prone, ..Input::default() });
    let bob = duel.bob;
    duel.until(|sim| sim.session(bob).mirror().motion().unwrap().stance == Stance::Prone);
    assert_eq!(duel.seen().stance, Stance::Standing);
    duel.aim_at(BodyPart::Head);
    assert_eq!(duel.fire().as_deref(), Some("head"));
    assert_eq!(duel.fire(), None);
}

#[test]
fn a_late_shot_takes_nothing_from_a_new_life() {
    let spawn = Vec3::NEG_Z * 10.0;
    let mut duel = Duel::new(exact().map(|map| map.spawns = vec![spawn]), path(150, 0.0), "Rifle");
    duel.command("Lambeer.God Bob");
    duel.aim_at(BodyPart::Torso);
    duel.command("Kill Bob");
    duel.run(0.04);
    duel.command("Respawn Bob");
    assert_eq!(duel.position("Bob"), duel.seen().position, "he lives again on the very spot");
    assert_eq!(duel.fire(), None);
    assert_eq!(duel.fire().as_deref(), Some("torso"));
}

#[test]
fn a_view_older_than_the_link_explains_is_clamped_and_counted() {
    let mut duel = Duel::new(exact(), path(20, 0.0), "Rifle");
    duel.fire();
    let honest_ms = duel.newest("shot")["rewind_ms"].as_f64().unwrap();
    assert_eq!(duel.count("clamped"), 0);

    let now = duel.now;
    let view = (duel.alice().view_frame(now) - (290.0 - honest_ms) * 0.03) * 256.0;
    duel.alice().act(&Attack { view: view as u64, ..Attack::default() }).unwrap();
    duel.run(SETTLE_S);
    let shot = duel.newest("shot");
    assert_eq!((duel.count("clamped"), shot["reason"].as_str()), (1, Some("view_too_old")), "{shot}");
    assert!(shot["rewind_ms"].as_f64().unwrap() < 250.0, "{shot}");
}

#[test]
fn an_honest_view_is_not_clamped_on_a_jittery_link() {
    for ms in [0, 150] {
        let link = Conditions { jitter: Duration::from_millis(20), ..path(ms, 0.0) };
        let mut duel = Duel::new(exact(), link, "Rifle");
        for _ in 0..30 {
            duel.press(Strike::Primary);
            duel.run(0.21);
        }
        assert_eq!(duel.count("clamped"), 0, "at {ms} ms");
    }
}

#[test]
fn no_value_in_an_attack_rewinds_past_the_cap_or_stops_the_server() {
    let mut duel = Duel::new(exact(), path(20, 0.0), "Rifle");
    duel.take_aim(Aim::Shoulder, true);
    for weapon in ["Rifle", "LongRifle", "Bottle"] {
        for (view, pitch) in [(0, i16::MIN), (u64::MAX, i16::MAX), (u64::from(u32::MAX) << 8, 16384)] {
            duel.arm(weapon);
            let strike = if weapon == "Bottle" { Strike::Throw } else { Strike::Primary };
            let input = Input { pitch, ..duel.alice().input() };
            duel.alice().set_input(input);
            duel.alice().act(&Attack { hand: Hand::Right, strike, yaw: u16::MAX, pitch, view }).unwrap();
            duel.run(1.2);
            let entry = duel.newest(if weapon == "Bottle" { "throw" } else { "shot" });
            assert!((0.0..=400.0).contains(&entry["rewind_ms"].as_f64().unwrap()), "{entry}");
        }
    }
    assert_eq!((duel.count("shots"), duel.count("throws"), duel.ended(duel.alice)), (6, 3, None));
}

#[test]
fn commands_saved_up_in_silence_gain_neither_ground_nor_shots() {
    let play = |is_silent: bool| {
        let mut duel = Duel::new(exact(), path(20, 0.0), "Rifle");
        let alice = duel.alice;
        let began = duel.now;
        duel.alice().set_input(ahead(Gait::Sprint, 90.0));
        duel.alice().hold_trigger(Hand::Right, true);
        duel.run(0.2);
        // The packets of 24 ticks all arrive at their end.
        let mut progress = Vec::new();
        duel.watch(2.0, |sim| {
            let left_ms = 1000_u64.saturating_sub((sim.now - began).as_millis() as u64);
            sim.set_link(alice, path(if is_silent { 2 * left_ms.max(10) } else { 20 }, 0.0));
            progress.push((-sim.position("Alice").x, sim.json("combatstats")["shots"].as_u64().unwrap()));
        });
        progress
    };
    let honest = play(false);
    let silent = play(true);
    assert!(honest.iter().zip(&silent).all(|(honest, silent)| silent.0 <= honest.0 && silent.1 <= honest.1));
    let half = silent[silent.len() / 2];
    let end = silent[silent.len() - 1];
    assert!(end.0 > half.0 && end.1 > half.1, "she plays on");
}
