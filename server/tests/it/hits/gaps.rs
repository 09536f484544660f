//! A shot is judged against just what its shooter drew, whatever was lost or left out on the way.

use lambeer_client::messages::Strike;
use lambeer_client::{BodyPart, EntityId, Gait, Input, Sighting};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{Duel, SETTLE_S, exact, steady};
use crate::network::{ahead, path};

#[test]
fn at_15_percent_loss_a_strafing_shooter_hits_a_dodging_target_a_centimetre_inside_and_misses_it_outside() {
    let mut duel = Duel::new(steady(), path(100, 0.15), "Rifle");
    let mut rng = StdRng::seed_from_u64(1);
    duel.run(2.0);
    for shot in 0..30 {
        let is_inside = shot % 2 == 0;
        duel.start_bob(0.0, -20.0, Input::default());
        duel.alice().set_input(Input {
            right: if shot % 4 < 2 { 127 } else { -127 },
            gait: Gait::Jog,
            ..Input::default()
        });
        for _ in 0..8 {
            duel.bob().set_input(ahead(Gait::Jog, rng.random_range(0.0..360.0)));
            duel.run(0.05);
        }
        duel.aim_within(&if is_inside { -0.012..-0.01 } else { 0.01..0.012 }, &mut rng);
        assert_eq!(duel.fire().is_some(), is_inside, "shot {shot}: {}", duel.newest("shot"));
    }
}

/// Has Bob jog past, 40 m to Alice's left, on a server that sends such a body in one snapshot of four.
fn thinned() -> Duel {
    let mut duel = Duel::new(exact(), path(100, 0.0), "Rifle");
    duel.set_overload(3);
    duel.start_bob(-40.0, 10.0, ahead(Gait::Jog, 0.0));
    duel
}

#[test]
fn a_body_that_is_sent_less_often_moves_evenly() {
    let mut duel = thinned();
    let mut last = duel.seen().position;
    let mut records = std::collections::BTreeSet::new();
    for _ in 0..100 {
        duel.run(0.02);
        records.insert(duel.alice().mirror().entities().next().unwrap().updated_at());
        let at = duel.seen().position;
        let m_per_s = std::mem::replace(&mut last, at).distance(at) / 0.02;
        assert!((m_per_s - 3.75).abs() < 0.5, "{m_per_s} m/s");
    }
    assert!(records.len() <= 16, "{} records in 60 frames", records.len());
}

#[test]
fn a_flick_hits_such_a_body_where_it_is_drawn_though_it_has_curved_away_from_there() {
    let mut duel = thinned();
    let mut rng = StdRng::seed_from_u64(2);
    for shot in 0..20 {
        duel.alice().set_input(Input::default());
        duel.start_bob(-40.0, 0.0, Input::default());
        for step in 0..20 + shot {
            duel.bob().set_input(ahead(Gait::Jog, step as f32 * 10.0));
            duel.run(0.03);
        }
        let is_inside = shot % 2 == 0;
        duel.aim_at(BodyPart::Torso);
        duel.aim_within(&if is_inside { -0.012..-0.01 } else { 0.01..0.012 }, &mut rng);
        assert_eq!(duel.fire().is_some(), is_inside, "shot {shot}");
    }
}

#[test]
fn a_shot_counts_though_its_player_has_turned_away_before_the_next_command() {
    let mut duel = Duel::new(exact(), path(20, 0.0), "Rifle");
    let behind = Input { yaw: 32_768, ..Input::default() };
    duel.alice().set_input(behind);
    duel.run(SETTLE_S);
    duel.aim_at(BodyPart::Head);
    duel.press(Strike::Primary);
    duel.alice().set_input(behind);
    duel.run(SETTLE_S);
    assert_eq!(duel.count("hits"), 1);
}

#[test]
fn a_body_that_comes_into_view_under_the_crosshair_is_in_every_snapshot_from_the_first() {
    let mut duel = Duel::new(exact(), path(200, 0.0), "Rifle");
    duel.start_bob(0.0, -400.0, ahead(Gait::Jog, 0.0));
    duel.until_alice(|alice| alice.mirror().entities().all(|it| !matches!(it.id(), EntityId::Actor(_))));
    duel.command("Teleport 0 0 -20 Bob");
    let bob = EntityId::Actor(duel.bob().mirror().welcome().unwrap().actor);
    duel.until_alice(|alice| alice.mirror().entity(bob).is_some());
    for _ in 0..25 {
        duel.run(0.02);
        let mirror = duel.alice().mirror();
        assert_eq!(mirror.entity(bob).unwrap().updated_at(), mirror.frame());
    }
}

#[test]
fn a_body_is_hit_from_the_moment_that_it_is_drawn_where_a_teleport_has_put_it() {
    for (weapon, wait_s) in [("Rifle", 0.0), ("Rifle", 0.04), ("Rifle", 0.08), ("LongRifle", 0.0)] {
        let mut duel = Duel::new(exact(), path(200, 0.0), weapon);
        duel.start_bob(0.0, -20.0, Input::default());
        duel.aim_at(BodyPart::Torso);
        duel.start_bob(0.0, -400.0, Input::default());
        duel.command("Teleport 0 0 -20 Bob");
        let bob = EntityId::Actor(duel.bob().mirror().welcome().unwrap().actor);
        duel.until_alice(|alice| alice.mirror().entity(bob).is_some());
        duel.run(wait_s);
        assert_eq!(duel.fire().as_deref(), Some("torso"), "{weapon} after {wait_s} s");
    }
}

#[test]
fn of_two_bodies_in_one_place_the_shot_meets_the_one_that_the_client_names() {
    let mut duel = Duel::new(exact(), path(20, 0.0), "Rifle");
    duel.join("Carol", path(20, 0.0));
    // Each in turn is the later to come into Alice's view.
    for name in ["Carol", "Bob"] {
        for z in [-400, -10] {
            duel.command(&format!("Teleport 0 0 {z} {name}"));
            duel.run(SETTLE_S);
        }
        duel.aim_at(BodyPart::Torso);
        let now = duel.now;
        let Some(Sighting::Body(named, _)) = duel.alice().sighted(now, 50.0) else { panic!("no body") };
        duel.fire();
        assert_eq!(duel.newest("shot")["sighted"], named, "after {name}");
    }
}
