//! A player enters the world only once their client has the map, which it keeps for next time.

use std::fs;
use std::path::Path;

use lambeer_client::{Cause, CloseCode, Geometry, HeightField, MapCache};
use lambeer_sim::harness::Harness;
use lambeer_sim::messages::{Features, Hello, MapRequest};
use lambeer_sim::{Blueprint, Map};
use lambeer_wire::Core;
use rand::{RngExt, SeedableRng};

use super::{Client, Simulation, path, standard};

/// Returns a map of some 130 kB, which takes several round trips.
pub(super) fn rough() -> Blueprint {
    let mut rng = rand::rngs::StdRng::seed_from_u64(1);
    let samples = (0..257 * 257).map(|_| rng.random()).collect();
    let terrain = HeightField { side: 257, size_m: 1000.0, lowest_m: 0.0, step_m: 1e-6, samples };
    let mut map = Map::flat();
    map.geometry = Geometry::new(terrain, Vec::new()).unwrap();
    Blueprint::new(map, lambeer_server::built_in_modules())
}

/// Connects over a slow link, and stops the client's machine with a part of the map.
pub(super) fn stall_halfway(sim: &mut Simulation, name: &str) -> Client {
    let client = sim.connect(name, name, path(200, 0.0));
    sim.until(|sim| sim.session(client).map_progress().is_some_and(|(received, _)| received > 0));
    sim.machine(client).frozen = true;
    client
}

/// Joins as a newly started program that keeps maps in `folder`. Returns whether it downloaded.
fn downloads(sim: &mut Simulation, folder: &Path) -> bool {
    sim.maps = MapCache::in_folder(folder).unwrap();
    let alice = sim.join("Alice", path(50, 0.0));
    sim.machine(alice).fleet.driver.traffic().received_bytes > 100_000
}

#[test]
fn nobody_can_see_or_hurt_a_player_who_is_still_getting_the_map() {
    let mut sim = Simulation::new(rough(), 1);
    let bob = sim.join("Bob", path(0, 0.0));
    sim.maps = MapCache::default();
    let alice = stall_halfway(&mut sim, "Alice");
    sim.run(2.0);
    assert_eq!(sim.session(bob).mirror().entities().count(), 0);
    sim.command("Damage 40 @all");

    sim.machine(alice).frozen = false;
    sim.until(|sim| sim.game().players() == 2);
    assert!(sim.session(alice).geometry().is_some());
    assert_eq!(sim.json("stats Alice")["health"], 100.0);
}

#[test]
fn a_download_holds_no_place_and_whoever_comes_second_is_told() {
    let mut blueprint = rough();
    blueprint.max_players = 2;
    let mut sim = Simulation::new(blueprint, 1);
    let alice = stall_halfway(&mut sim, "Alice");
    sim.maps = MapCache::default();
    sim.join("Bob", path(0, 0.0));
    sim.join("Carol", path(0, 0.0));
    sim.machine(alice).frozen = false;
    sim.until(|sim| sim.ended(alice).is_some());
    assert!(matches!(sim.ended(alice), Some(Cause::Closed { code, .. }) if code == CloseCode::Full as u32));
}

#[test]
fn a_client_that_is_refused_is_not_offered_the_map() {
    let mut sim = Simulation::new(rough(), 1);
    let refused = sim.connect("key", "#1", path(50, 0.0));
    sim.until(|sim| sim.ended(refused).is_some());
    assert_eq!(sim.session(refused).map_progress(), None);
    assert!(sim.session(refused).geometry().is_none());
}

#[test]
fn a_kept_map_is_not_downloaded_again_unless_its_file_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let mut sim = Simulation::new(rough(), 1);
    assert!(downloads(&mut sim, folder.path()));
    assert!(!downloads(&mut sim, folder.path()));

    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert!(downloads(&mut sim, folder.path()));
    assert!(!downloads(&mut sim, folder.path()));
}

#[test]
fn the_folder_holds_eight_maps_and_whatever_else_was_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let others = (0..10).map(|number| format!("{number:064}.map"));
    others.chain(["mine.map".to_owned()]).for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    let mut sim = Simulation::new(rough(), 1);
    assert!(downloads(&mut sim, folder.path()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 8 + 1);
    assert!(folder.path().join("mine.map").exists());
    assert!(!downloads(&mut sim, folder.path()));
}

#[test]
fn a_folder_that_cannot_be_written_keeps_nobody_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut sim = Simulation::new(standard(), 1);
    sim.maps = MapCache::in_folder(folder.path()).unwrap();
    drop(folder);
    sim.join("Alice", path(50, 0.0));
}

/// Says hello as a client that wants the map first, and asks for that.
fn ask_for_the_map(game: &mut Harness, name: &str, host: u8) -> lambeer_sim::harness::Client {
    let client = game.connect_silently_from(name, [192, 0, 2, host].into());
    let mut bytes = Vec::new();
    Hello { name: name.to_owned(), ..Hello::default() }.write(&mut bytes);
    Features { names: vec!["telepathy".to_owned(), Features::MAP_FIRST.to_owned()] }.write(&mut bytes);
    MapRequest {}.write(&mut bytes);
    game.send_stream(client, &bytes);
    client
}

#[test]
fn past_a_serverful_of_downloads_in_a_minute_a_client_must_join_to_get_the_map() {
    let mut blueprint = Blueprint::new(Map::flat(), []);
    blueprint.max_players = 2;
    let mut game = Harness::new(blueprint);
    let is_in = |game: &mut Harness, name, host| {
        let client = ask_for_the_map(game, name, host);
        game.client(client).welcome().is_some()
    };
    assert_eq!(["Ann", "Ben", "Cy"].map(|name| is_in(&mut game, name, 1)), [false, false, true]);
    assert!(!is_in(&mut game, "Eve", 2), "another address has an allowance of its own");
    game.run(60.0);
    assert!(!is_in(&mut game, "Di", 1));
}

#[test]
fn a_download_may_take_half_an_hour_and_no_more() {
    let mut game = Harness::new(Blueprint::new(Map::flat(), []));
    let alice = ask_for_the_map(&mut game, "Alice", 1);
    game.seat(alice).mute = true;
    game.run(30.0 * 60.0);
    assert_eq!(game.seat(alice).closed, None);
    game.step();
    let reason = "the map did not arrive within 30 minutes".to_owned();
    assert_eq!(game.seat(alice).closed, Some((CloseCode::Silent, reason)));
}

#[test]
fn one_who_waits_in_the_queue_past_that_allowance_gets_the_map_on_entering() {
    let mut blueprint = standard();
    blueprint.max_players = 1;
    blueprint.max_waiting = 1;
    let mut sim = Simulation::new(blueprint, 1);
    let mut arrive = |name| {
        sim.maps = MapCache::default();
        let client = sim.connect(name, name, path(50, 0.0));
        sim.session(client).wait_in_queue();
        sim.run(3.0);
        client
    };
    let [_, first, again] = ["Ann", "Ben", "Ben"].map(&mut arrive);
    assert!(
        matches!(sim.ended(first), Some(Cause::Closed { code, .. }) if code == CloseCode::Replaced as u32)
    );
    assert!(sim.session(again).geometry().is_none() && sim.session(again).mirror().queue_place().is_some());
    sim.command("kick Ann");
    sim.until(|sim| sim.session(again).is_ready());
}
