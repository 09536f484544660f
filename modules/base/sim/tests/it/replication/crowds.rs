//! What gives way in a crowd and under overload, and what does not.

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::{EntityId, Gait, Phase, Plugin, Setup, Vec3};
use lambeer_testkit::{ahead, standard};

const FRAMES: u32 = 60;

/// Alice stands at the origin, and faces along −Z.
fn watcher() -> (Harness, Client) {
    let mut blueprint = standard();
    blueprint.max_players = 200;
    let mut game = Harness::new(blueprint);
    let alice = game.join("Alice");
    game.command("Teleport 0 0 0 Alice");
    (game, alice)
}

/// Returns somebody who walks on from a place, along −Z.
fn walker(game: &mut Harness, [x, z]: [i32; 2]) -> Client {
    let name = format!("Walker{}", game.game().players());
    let client = game.connect(&name, &name);
    assert!(!game.try_command(&format!("Teleport {x} 0 {z} {name}")).starts_with("error:"));
    game.seat(client).input = ahead(Gait::Walk, 0.0);
    client
}

/// Runs a frame in which everybody in a crowd turns, so that their records are long.
fn mill(game: &mut Harness, crowd: &[Client]) {
    let frame = game.game().world().clock().frame();
    for (client, number) in crowd.iter().zip(0..) {
        game.seat(*client).input = ahead(Gait::Jog, ((frame + number) * 37 % 360) as f32);
    }
    game.step();
}

/// Counts in how many of the next [`FRAMES`] each of `others` is sent to `viewer`.
fn records<const N: usize>(
    game: &mut Harness,
    viewer: Client,
    others: [Client; N],
    crowd: &[Client],
) -> [u32; N] {
    let mut counts = [0; N];
    for _ in 0..FRAMES {
        mill(game, crowd);
        let mirror = game.client(viewer);
        for (other, count) in others.iter().zip(&mut counts) {
            let entity = mirror.entity(EntityId::Actor(game.actor(*other).0)).expect("it is in view");
            *count += u32::from(entity.updated_at() == mirror.frame());
        }
    }
    counts
}

#[test]
fn a_crowd_of_200_fills_snapshot_bytes_and_no_more() {
    let (mut game, _) = watcher();
    let crowd: Vec<_> = (1..200).map(|n| walker(&mut game, [n % 14 * 2, n / 14 * 2])).collect();
    // What was saved up for joining is spent first.
    (0..FRAMES).for_each(|_| mill(&mut game, &crowd));
    let mut totals = vec![0; crowd.len()];
    for _ in 0..FRAMES {
        mill(&mut game, &crowd);
        crowd.iter().zip(&mut totals).for_each(|(client, total)| *total += game.seat(*client).datagram_bytes);
    }
    let most = standard().snapshot_bytes;
    for average in totals.iter().map(|total| total / FRAMES as usize) {
        assert!((most * 9 / 10..=most).contains(&average), "{average} bytes a snapshot");
    }
}

#[test]
fn a_body_under_the_crosshair_is_sent_on_every_frame_through_a_crowd() {
    let (mut game, alice) = watcher();
    let [aimed_at, aside] = [[0, -120], [120, 0]].map(|at| walker(&mut game, at));
    let crowd: Vec<_> = (0..120).map(|n| walker(&mut game, [n % 12 - 6, 2 + n / 12])).collect();
    (0..FRAMES).for_each(|_| mill(&mut game, &crowd));
    for overload in [0, 3] {
        game.game().set_overload(overload);
        let [aimed_at, aside] = records(&mut game, alice, [aimed_at, aside], &crowd);
        assert!(aimed_at == FRAMES && aside <= FRAMES / 4, "{aimed_at} and {aside} at overload {overload}");
    }
}

#[test]
fn one_who_arrives_in_a_crowd_is_told_of_the_distant_bodies_before_being_told_again_of_the_near() {
    let (mut game, alice) = watcher();
    let near = (0..100).map(|n| [n % 10 - 5, 2 + n / 10]);
    let far = (0..20).map(|n| [150 + n, 0]);
    let crowd: Vec<_> = near.chain(far).map(|at| walker(&mut game, at)).collect();
    (0..FRAMES).for_each(|_| mill(&mut game, &crowd));
    game.command("Teleport 0 0 450 Alice");
    (0..4).for_each(|_| mill(&mut game, &crowd));
    // No acknowledgement comes back, as in the first round trip of a slow connection.
    game.seat(alice).mute = true;
    game.try_command("Teleport 0 0 0 Alice");
    let mut known = 0;
    while known < crowd.len() {
        mill(&mut game, &crowd);
        let now_known = game.client(alice).entities().count();
        assert!(now_known > known, "a snapshot brought nobody new, with {known} in view");
        known = now_known;
    }
}

#[test]
fn under_strain_distant_bodies_come_less_often_and_near_ones_do_not() {
    for (overload, one_in) in [(0, [1, 1, 1]), (1, [1, 2, 4]), (2, [1, 4, 4]), (3, [1, 4, 4])] {
        let (mut game, alice) = watcher();
        let others = [[4, 3], [35, 0], [120, 0]].map(|at| walker(&mut game, at));
        game.game().set_overload(overload);
        game.run(0.2);
        assert_eq!(
            records(&mut game, alice, others, &[]),
            one_in.map(|n| FRAMES / n),
            "at overload {overload}"
        );
    }
}

#[test]
fn a_thing_that_flies_into_range_is_seen_at_once() {
    let mut blueprint = standard();
    blueprint.modules.push(Plugin::new("conveyor", |setup: &mut Setup<()>| {
        setup.each_tick(Phase::Act, |(), world| {
            for bed in world.things.ids_of_kind("bed").collect::<Vec<_>>() {
                let position = world.things[bed].position();
                world.things.move_to(bed, position - Vec3::X);
            }
        });
        Ok(())
    }));
    let mut game = Harness::new(blueprint);
    let alice = game.join("Alice");
    let _ = game.join("Bob");
    game.command("Teleport 0 0 0 Alice");
    game.command("Teleport 90 0 0 Bob");
    game.command("Spawn bed Bob");
    for _ in 0..60 {
        game.step();
        let bed = game.game().world().things.of_kind("bed").next().unwrap();
        let id = EntityId::Thing(bed.id().0);
        let distance_m = bed.position().length();
        assert_eq!(game.client(alice).entity(id).is_some(), distance_m <= 60.0, "{distance_m} m");
    }
}
