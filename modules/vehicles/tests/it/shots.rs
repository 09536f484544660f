//! Shooting at vehicles, past them and from them.

use lambeer_sim::harness::Client;
use lambeer_sim::messages::{Attack, Hand, SetCode, Strike};
use lambeer_sim::motion::Aim;
use lambeer_sim::serde_json::Value;
use lambeer_sim::{EntityId, Input, Stance, Stat, Vec3};
use lambeer_testkit::{Arrange, DONE, Play};

use crate::{Motoring, at_the_wheel, beside, rules};

fn arm(play: &mut Play, client: Client, kind: &str) {
    play.equip(client, kind, Hand::Right);
    play.seat(client).input.aim = Aim::Ads;
    play.run(0.2);
}

/// Returns the attack of a player who sees this frame, and looks from their eye at a point.
fn aim(play: &mut Play, client: Client, point: Vec3) -> Attack {
    let line = (point - play.client(client).motion().unwrap().eye()).normalize();
    play.seat(client).input.set_look((-line.x).atan2(-line.z).to_degrees(), line.y.asin().to_degrees());
    let Input { yaw, pitch, .. } = play.seat(client).input;
    let view = u64::from(play.client(client).frame()) * 256;
    Attack { hand: Hand::Right, strike: Strike::Primary, yaw, pitch, view }
}

fn fire(play: &mut Play, client: Client, point: Vec3) -> String {
    let attack = aim(play, client, point);
    let outcome = play.outcome_for(client, &attack);
    play.run(1.0);
    outcome
}

/// Returns the middle of a crouched body's chest, as a client last saw it.
fn chest_of(play: &Play, viewer: Client, body: Client) -> Vec3 {
    let entity = play.client(viewer).entity(EntityId::Actor(play.actor(body).0)).unwrap();
    entity.placement().position + Vec3::Y * 0.65
}

#[test]
fn a_vehicle_is_cover_for_whoever_is_behind_it_and_none_for_whoever_is_in_it() {
    for gun in ["Pistol", "LongRifle"] {
        for (x, is_covered) in [(3.3, true), (2.0, false)] {
            let (mut play, pickup) = beside(rules());
            let bob = play.stranger("Bob", x, 0.0);
            play.seat(bob).input.stance = Stance::Crouched;
            play.command("Teleport -20 0 0 Alice");
            let alice = play.alice;
            arm(&mut play, alice, gun);
            let chest = chest_of(&play, alice, bob);
            assert_eq!(fire(&mut play, alice, chest), DONE);
            let hurt = [play.stat(bob, Stat::Health) < 100.0, play.gauge(pickup, "health") < 600.0];
            assert_eq!(hurt, [!is_covered, is_covered], "{gun} at {x}");
        }
    }
}

/// A shot arrives this many frames after the one that its shooter saw.
const LATE_FRAMES: usize = 3;

#[test]
fn a_rider_and_a_vehicle_at_full_speed_are_hit_where_the_shooter_saw_them() {
    for at_rider in [true, false] {
        let (mut play, pickup) = at_the_wheel(rules());
        let bob = play.stranger("Bob", -12.0, -60.0);
        arm(&mut play, bob, "Pistol");
        while play.position().z > -59.0 {
            play.drive(127, 0, 0.05);
        }
        let tail = play.place_of(pickup) + Vec3::new(-1.0, 0.5, 2.2);
        let point = if at_rider { chest_of(&play, bob, play.alice) } else { tail };
        let attack = aim(&mut play, bob, point);
        // By the time that the shot arrives, the pickup has gone on by more than 2 m.
        (1..LATE_FRAMES).for_each(|_| play.step());
        assert_eq!(play.outcome_for(bob, &attack), DONE);
        assert_eq!(
            [play.get(Stat::Health) < 100.0, play.gauge(pickup, "health") < 600.0],
            [at_rider, !at_rider]
        );
    }
}

#[test]
fn a_passenger_hits_from_where_they_saw_themselves() {
    let (mut play, pickup) = at_the_wheel(rules());
    let bob = play.passenger("Bob", pickup);
    let carol = play.stranger("Carol", 14.0, -60.0);
    arm(&mut play, bob, "Pistol");
    while play.position().z > -59.0 {
        play.drive(127, 0, 0.05);
    }
    let attack = aim(&mut play, bob, Vec3::new(14.0, 1.2, -60.0));
    (1..LATE_FRAMES).for_each(|_| play.step());
    assert_eq!(play.outcome_for(bob, &attack), DONE);
    assert!(play.stat(carol, Stat::Health) < 100.0);
    assert_eq!(play.gauge(pickup, "health"), 600.0);
}

#[test]
fn a_passenger_has_only_one_handed_guns_and_a_driver_has_nothing() {
    let away = Vec3::new(50.0, 1.0, 0.0);
    for weapon in ["Rifle", "Knife"] {
        let (mut play, pickup) = at_the_wheel(rules());
        let bob = play.passenger("Bob", pickup);
        arm(&mut play, bob, weapon);
        assert_eq!(fire(&mut play, bob, away), "one_handed_guns_only", "{weapon}");
        play.seat(bob).buttons = Hand::Right.trigger();
        play.run(1.0);
        let logged = play.json("combatlog Bob")["entries"].take();
        let is_refusal = |entry: &Value| entry["what"] == "refused";
        assert!(logged.as_array().unwrap().iter().all(is_refusal), "a held trigger is no way round it");
    }
    let (mut play, _) = at_the_wheel(rules());
    let alice = play.alice;
    arm(&mut play, alice, "Pistol");
    assert_eq!(fire(&mut play, alice, away), "driving");
}

#[test]
fn a_swing_damages_a_vehicle() {
    let (mut play, pickup) = beside(rules());
    let alice = play.alice;
    play.wield("FireAxe", Hand::Right);
    assert_eq!(fire(&mut play, alice, Vec3::new(1.8, 1.0, 0.0)), DONE);
    assert!(play.gauge(pickup, "health") < 600.0);
    assert!(
        play.recorded("vehicle")[0].starts_with(&format!("Alice (#1) hit pickup {pickup} with Item.FireAxe"))
    );
}

#[test]
fn a_slow_bullet_reaches_somebody_in_a_vehicle_wherever_its_tick_ends() {
    let (mut play, pickup) = beside(rules());
    let bob = play.passenger("Bob", pickup);
    let alice = play.alice;
    play.command("Teleport 1.35 0 20 Alice");
    // It flies 30 m a tick, and passes 2.9 m of the pickup before it reaches him.
    for z in 26..36 {
        play.command(&format!("Teleport 1.35 0 {z} Alice"));
        play.command("ResetStats Bob");
        arm(&mut play, alice, "LongRifle");
        let chest = chest_of(&play, alice, bob);
        assert_eq!(fire(&mut play, alice, chest), DONE);
        assert_eq!(play.gauge(pickup, "health"), 600.0, "from {z} m");
        assert!(play.stat(bob, Stat::Health) < 100.0, "from {z} m");
    }
}

#[test]
fn whoever_crouches_in_a_parked_vehicle_can_shoot_out_of_it() {
    let (mut play, _) = beside(rules());
    let bob = play.stranger("Bob", 20.0, 0.0);
    let alice = play.alice;
    play.command("Teleport 1.8 0 0 Alice");
    play.seat(alice).input.stance = Stance::Crouched;
    arm(&mut play, alice, "Pistol");
    fire(&mut play, alice, Vec3::new(20.0, 1.2, 0.0));
    assert!(play.stat(bob, Stat::Health) < 100.0);
}

#[test]
fn what_shields_its_rider_or_its_owners_base_shields_a_vehicle() {
    for (rule, is_ridden) in [("combat.pvp = false", true), ("building.raids = false", false)] {
        let (mut play, pickup) = beside(rules().rule(&format!("rules.{rule}")));
        let bob = play.stranger("Bob", 20.0, 0.0);
        arm(&mut play, bob, "Pistol");
        let bonnet = Vec3::new(2.8, 0.5, -2.0);
        fire(&mut play, bob, bonnet);
        let health = play.gauge(pickup, "health");
        assert!(health < 600.0, "{rule}: an empty and unlocked one is anybody's");
        if is_ridden {
            play.interact(pickup);
        } else {
            play.give("CodeLock", 1);
            play.outcome(&SetCode { thing: pickup, code: "1234".into() });
        }
        fire(&mut play, bob, bonnet);
        assert_eq!(play.gauge(pickup, "health"), health, "{rule}");
    }
}
