//! Structures over a link: how soon they arrive, and prediction and previews against them.

use lambeer_client::{Update, Vec2, view};
use lambeer_sim::messages::Interact;
use lambeer_sim::motion::{Geometry, HeightField, Solid};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Gait, Input, Map, Vec3};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Client, Simulation, ahead, path};

/// Returns a flat world with the layout `block`. That is 1,000 pieces on 10 cells each way: a foundation, and three
/// storeys of a doorway to the north, a wall to the west and a ceiling.
fn world_with(solids: Vec<Solid>) -> Simulation {
    let mut pieces = Vec::new();
    for (x, z) in (0..100).map(|cell| (cell % 10, cell / 10)) {
        pieces.push(format!("{{ piece = 'foundation', at = [{x}, 0, {z}] }}"));
        for storey in 0..3 {
            pieces.push(format!("{{ piece = 'doorway', at = [{x}, {storey}, {z}] }}"));
            pieces.push(format!("{{ piece = 'wall', at = [{x}, {storey}, {z}], side = 'west' }}"));
            pieces.push(format!("{{ piece = 'floor', at = [{x}, {}, {z}] }}", storey + 1));
        }
    }
    let mut map = Map::flat();
    map.geometry = Geometry::new(HeightField::level(1000.0), solids).unwrap();
    let mut blueprint = Blueprint::new(map, lambeer_server::built_in_modules());
    let rules =
        format!("[rules]\ncatalogue.pocket_room = 200\nbuilding.layouts.block = [{}]", pieces.join(","));
    blueprint.rules = vec![RuleLayer::new("the test", rules)];
    Simulation::new(blueprint, 1)
}

fn pieces(sim: &mut Simulation, client: Client) -> usize {
    sim.session(client).mirror().structures().count_pieces()
}

#[test]
fn a_player_who_arrives_at_a_thousand_pieces_has_them_within_a_second_and_misses_no_snapshot() {
    let mut sim = world_with(Vec::new());
    let alice = sim.join("Alice", path(100, 0.0));
    sim.command("Base block 400 400 Alice");
    sim.run(2.0);
    assert_eq!(pieces(&mut sim, alice), 0);
    let before = sim.machine(alice).snapshots;
    sim.command("Teleport 400 0 395 Alice");
    let took_s = sim.until(|sim| pieces(sim, alice) == 1000);
    println!("1,000 pieces arrived in {took_s} s");
    assert!(took_s < 1.0);
    sim.run(2.0 - took_s);
    assert!(sim.machine(alice).snapshots - before >= 59);
}

/// Walks south from just north of (100, 100), weaving into doorposts and walls. Returns the corrections, and where to.
fn walk_through(sim: &mut Simulation, alice: Client) -> (u64, Vec3) {
    sim.command("Teleport 100 0 96 Alice");
    sim.run(2.0);
    let before = sim.session(alice).corrections();
    for turn in 0..40 {
        let off = 100.0 - sim.session(alice).motion().unwrap().position.x;
        let yaw = 180.0 + if turn % 4 == 0 { 50.0 } else { (off * 40.0).clamp(-70.0, 70.0) };
        sim.session(alice).set_input(ahead(Gait::ALL[turn % 2], yaw));
        sim.run(0.4);
    }
    sim.session(alice).set_input(Input::default());
    sim.run(1.0);
    (sim.session(alice).corrections() - before, sim.position("Alice"))
}

#[test]
fn walking_through_a_base_needs_no_more_corrections_than_through_a_house_of_the_map_with_the_same_shape() {
    let mut sim = world_with(Vec::new());
    let alice = sim.join("Alice", path(100, 0.0));
    sim.command("Base block 100 100 Alice");
    let (in_base, end) = walk_through(&mut sim, alice);
    assert!(end.z > 115.0, "she only got to {end}");

    let session = sim.session(alice);
    let base = view::structure(session, 1).unwrap();
    let mut sim = world_with(base.pieces.iter().flat_map(|piece| piece.boxes(session)).collect());
    let alice = sim.join("Alice", path(100, 0.0));
    let (in_house, other_end) = walk_through(&mut sim, alice);
    assert_eq!((in_base, in_house), (0, 0));
    assert!(end.distance(other_end) < 0.5, "{end} and {other_end}");
}

#[test]
fn a_door_that_shuts_just_ahead_of_a_runner_stops_them_and_they_end_where_the_server_has_them() {
    let mut sim = world_with(Vec::new());
    let [alice, bob] =
        ["Alice", "Bob"].map(|name| sim.join(name, path(if name == "Bob" { 200 } else { 0 }, 0.0)));
    for line in ["Base hut 100 0 Alice", "Teleport 100 0.2 0 Alice", "Teleport 100 0 -8 Bob"] {
        sim.command(line);
    }
    sim.run(1.0);
    let (thing, _) = sim.session(alice).nearest_thing(|kind, _| kind == "door").unwrap();
    sim.session(alice).act(&Interact { thing }).unwrap();
    sim.session(bob).set_input(ahead(Gait::Sprint, 180.0));
    sim.until(|sim| sim.position("Bob").z > -2.8);
    sim.session(alice).act(&Interact { thing }).unwrap();
    sim.run(2.0);
    let stopped = sim.position("Bob");
    assert!((-1.9..-1.8).contains(&stopped.z), "he is at {stopped}");
    assert!(sim.session(bob).motion().unwrap().position.distance(stopped) < 0.001);
}

#[test]
fn a_preview_says_what_the_server_then_does() {
    let rock = Solid::new(Vec3::new(45.0, 1.0, 4.0), Vec3::ONE, 20.0);
    let mut sim = world_with(vec![rock]);
    let [alice, _] = ["Alice", "Bob"].map(|name| sim.join(name, path(20, 0.0)));
    for line in ["Give Hammer 1 Alice", "Teleport 44 0 -3 Bob", "Base house 69 0 Bob"] {
        sim.command(line);
    }
    let mut rng = StdRng::seed_from_u64(1);
    let mut outcomes = std::collections::BTreeSet::new();
    for round in 0..300 {
        if round % 10 == 0 {
            let [x, z] = [rng.random_range(41.0..48.0), rng.random_range(-3.0..3.0)];
            sim.command(&format!("Teleport {x} 0.2 {z} Alice"));
            if sim.session(alice).mirror().inventory().all_of("Wood").next().is_none() {
                sim.command("Give Wood 20 Alice");
            }
            sim.run(0.5);
            sim.session(alice).set_build_mode(true).unwrap();
            sim.run(1.5);
        }
        let now = sim.now;
        let session = sim.session(alice);
        let here = session.motion().unwrap().position;
        let at = Vec2::new(here.x, here.z) + Vec2::from(rng.random::<[f32; 2]>()) * 12.0 - 6.0;
        let kind = view::piece_kinds(session).choose(&mut rng).unwrap().id.clone();
        let preview = view::preview(session, &kind, at, rng.random_range(0.0..360.0), now).unwrap();
        session.act(&preview.action).unwrap();
        sim.updates(alice);
        sim.run(0.3);
        let refused = sim.updates(alice).into_iter().find_map(|update| match update {
            Update::Refused(reason) => Some(reason),
            _ => None,
        });
        assert_eq!(preview.refusal.map(|why| why.reason), refused, "a {kind} at {at}, from {here}");
        outcomes.insert(refused);
    }
    assert!(outcomes.contains(&None) && outcomes.len() >= 7, "{outcomes:?}");
}
