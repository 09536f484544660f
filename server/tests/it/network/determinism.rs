//! A seed reproduces a run.

use std::time::Duration;

use lambeer_sim::{EntityId, Gait, Map, Placement};
use lambeer_transport::Conditions;

use super::{Simulation, ahead, path, standard};

/// Only the link is seeded differently from run to run.
fn hashes(seed: u64) -> Vec<u64> {
    let jitter = Duration::from_millis(30);
    let link = Conditions { jitter, duplication: 0.05, reordering: 0.05, ..path(100, 0.2) };
    let mut sim = Simulation::new(standard(), seed);
    let clients = ["Alice", "Bob", "Carol"].map(|name| sim.join(name, link));
    let turn = |turn: usize| {
        let session = sim.session(clients[turn % 3]);
        session.set_input(ahead(Gait::ALL[turn / 3 % 3], turn as f32 * 37.0));
        session.jump().unwrap();
        sim.command("Damage 1 @all");
        sim.run(0.25);
        sim.game().hash()
    };
    (0..40).map(turn).collect()
}

#[test]
fn one_seed_gives_the_same_worlds_and_another_does_not() {
    let first = hashes(1);
    assert_eq!(first, hashes(1));
    assert_ne!(first, hashes(2));
}

/// All that one client has of others: who, as of which frame, and where.
type Picture = Vec<(EntityId, u32, Placement)>;

/// Three batches of players scatter over the island's hills. Returns the world's hash, and each one's picture in each frame.
fn crowd_on(threads: usize) -> (u64, Vec<Picture>) {
    const PLAYERS: usize = 140;
    let mut blueprint = standard();
    blueprint.map = Map::load("island", 1).unwrap().into();
    blueprint.max_players = PLAYERS;
    let mut sim = Simulation::with_threads(blueprint, 1, threads);
    let names: Vec<_> = (0..PLAYERS).map(|number| format!("Player{number}")).collect();
    let clients: Vec<_> = names.iter().map(|name| sim.connect(name, name, path(60, 0.02))).collect();
    sim.until(|sim| clients.iter().all(|client| sim.session(*client).is_ready()));
    // They all look for cover in one frame, which is more work than a frame allows.
    for (number, (name, client)) in names.iter().zip(&clients).enumerate() {
        let [x, z] = [number % 12, number / 12].map(|place| place as f32 * 14.0);
        let y = sim.game().world().map().geometry.height_at(x, z);
        sim.host.command(sim.now, &format!("Teleport {x} {y} {z} {name}"));
        sim.session(*client).set_input(ahead(Gait::Jog, number as f32 * 37.0));
    }
    let mut pictures = Vec::new();
    for _ in 0..30 {
        sim.run(1.0 / 30.0);
        for client in &clients {
            let entities = sim.session(*client).mirror().entities();
            pictures.push(entities.map(|it| (it.id(), it.updated_at(), it.placement())).collect());
        }
    }
    (sim.game().hash(), pictures)
}

#[test]
fn the_world_and_what_each_client_has_of_others_are_the_same_for_any_number_of_threads() {
    let alone = crowd_on(1);
    let is_player = |id: &EntityId| matches!(id, EntityId::Actor(_)) && !id.is_creature();
    let mut in_view =
        alone.1.iter().rev().take(140).map(|picture| picture.iter().filter(|it| is_player(&it.0)).count());
    assert!(in_view.any(|count| (20..100).contains(&count)), "the hills hide some, and not all");
    assert!(crowd_on(3) == alone);
}
