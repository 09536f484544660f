//! What structures cost, with no network: `cargo bench -p lambeer-bench --bench structures`.
//!
//! Two worlds with the same players run by turns, one with structures and one without, and the difference is theirs. The
//! start and the memory are measured on the real server, which opens each world from the disk.

mod profile;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use lambeer_bench::{layouts, serve_if_asked, server_command};
use lambeer_server::store;
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Interact, Invoke};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, EntityId, Gait, Map, Vec3};
use profile::{Parts, ms, show_added, show_spread, step};

/// The server's allocator, on which its memory depends.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PLAYERS: usize = 60;
const STRUCTURES: usize = 1000;
/// This is a whole round of upkeep, in which every structure is settled once.
const TICKS: u32 = 600 * 30;
/// Structures stand in rows of so many, this far apart. A player then has about 150 in view.
const ROW: usize = 32;
const SPACING_M: f32 = 29.0;

fn blueprint() -> Blueprint {
    let mut blueprint = Blueprint::new(Map::flat(), lambeer_server::built_in_modules());
    blueprint.rules = vec![RuleLayer::new(
        "the benchmark",
        format!("[rules]\nsurvival.jog.energy_total = 0\n{}", layouts()),
    )];
    blueprint
}

fn place_of(structure: usize) -> Vec3 {
    let [x, z] =
        [structure % ROW, structure / ROW].map(|index| (index as f32 - ROW as f32 / 2.0) * SPACING_M);
    Vec3::new(x, 0.0, z)
}

fn base_command(structure: usize) -> String {
    let Vec3 { x, z, .. } = place_of(structure);
    format!("Base base {x} {z} Player{}", structure % PLAYERS)
}

struct Town {
    game: Harness,
    players: Vec<Client>,
}

impl Town {
    fn new(structures: usize) -> Self {
        let mut game = Harness::new(blueprint());
        let players: Vec<_> = (0..PLAYERS).map(|number| game.join(&format!("Player{number}"))).collect();
        (0..structures).for_each(|structure| _ = game.command(&base_command(structure)));
        for number in 0..PLAYERS {
            let Vec3 { x, z, .. } = place_of(number * 16 + 7) + Vec3::new(3.0, 0.0, 6.0);
            game.command(&format!("Teleport {x} 0.2 {z} Player{number}"));
        }
        game.command("God @all");
        game.game().time_with(Instant::now);
        Self { game, players }
    }

    /// Half of the players jog up and down inside a base, against its walls, and use a door or a box every 2 s. The rest
    /// jog out of it and along the streets, so that structures keep coming into view.
    fn steer(&mut self) {
        let frame = self.game.game().world().clock().frame() as usize;
        for (number, &client) in self.players.iter().enumerate() {
            self.game.updates(client);
            let mirror = self.game.client(client);
            let here = mirror.motion().expect("it has joined").position;
            let home = place_of(number * 16 + 7) + Vec3::new(3.0, 0.0, 6.0);
            let is_indoors = number.is_multiple_of(2);
            let lap = (frame + number * 17) / if is_indoors { 90 } else { 900 };
            let street = if (here.z - home.z) < 12.0 { Vec3::Z } else { Vec3::X * 1000.0 + Vec3::Z * 14.0 };
            let way = match (is_indoors, lap.is_multiple_of(2)) {
                (true, is_north) => Vec3::new(home.x - here.x + 0.5, 0.0, if is_north { -2.0 } else { 2.0 }),
                (false, is_east) => street * Vec3::new(if is_east { 1.0 } else { -1.0 }, 1.0, 1.0),
            };
            let in_reach = mirror.entities().filter(|it| it.placement().position.distance(here) < 1.8);
            let thing = in_reach.take(1).find_map(|it| match it.id() {
                EntityId::Thing(thing) => Some(thing),
                EntityId::Actor(_) => None,
            });
            if let Some(thing) = thing.filter(|_| (frame + number).is_multiple_of(60)) {
                self.game.queue(client, &Interact { thing });
            }
            let input = &mut self.game.seat(client).input;
            input.forward = 127;
            input.gait = Gait::Jog;
            input.set_look((-way.x).atan2(-way.z).to_degrees(), 0.0);
        }
    }
}

fn tick() {
    let mut worlds = [Town::new(0), Town::new(STRUCTURES)];
    let structures = worlds[1].game.game().world().structures();
    println!("{} pieces in {} structures", structures.count_pieces(), structures.all().len());
    let mut totals = [Parts::new(), Parts::new()];
    let mut ticks = Vec::new();
    worlds.iter_mut().for_each(|town| drop(town.game.game().checkpoint()));
    for tick in 0..TICKS {
        for (town, total) in worlds.iter_mut().zip(&mut totals) {
            town.steer();
            let mut parts = step(&mut town.game);
            // The world's thread copies what has changed twice a second, for another to write.
            if tick.is_multiple_of(15) {
                let began = Instant::now();
                drop(town.game.game().checkpoint());
                parts.insert("checkpoint", began.elapsed());
            }
            ticks.push(parts.values().sum());
            parts.into_iter().for_each(|(part, took)| *total.entry(part).or_default() += took);
        }
    }
    show_added(&totals, TICKS);
    show_spread("a tick with them", ticks.into_iter().skip(1).step_by(2).collect());
}

/// A player blows up the one foundation under a tower.
fn collapse() {
    let Town { mut game, players } = Town::new(0);
    for line in ["Base tower 200 200", "Teleport 200 0.2 200", "Give TimedCharge 1"] {
        game.command(&format!("{line} Player0"));
    }
    let target = game.client(players[0]).inventory().carried().next().expect("it was given").id;
    game.act(players[0], &Invoke { verb: "set_charge".into(), target });
    let mut ticks = Vec::new();
    for _ in 0..20 * 30 {
        let standing = |game: &mut Harness| game.game().world().structures().count_pieces();
        let before = standing(&mut game);
        let took: Duration = step(&mut game).values().sum();
        ticks.extend((standing(&mut game) < before).then_some(took));
    }
    assert_eq!(game.game().world().structures().count_pieces(), 0);
    show_spread(&format!("the {} ticks in which 1,000 pieces fall", ticks.len()), ticks);
}

/// Sixty zombies around each of ten bases hear noises on the top floor, to which there are no stairs.
fn siege() {
    let Town { mut game, .. } = Town::new(0);
    let bases: Vec<_> = (0..10).map(|number| number * 32 + 7).collect();
    for Vec3 { x, z, .. } in bases.iter().copied().map(place_of) {
        game.command(&format!("Base base {x} {z} Player0"));
        game.command(&format!("Creature walker {x} 0 {} 60", z - 10.0));
    }
    let mut ticks = Vec::new();
    for frame in 0..60 * 30 {
        let Vec3 { x, z, .. } = place_of(bases[frame % bases.len()]);
        if frame % 30 < bases.len() {
            game.command(&format!("Noise 40 {} 6.2 {}", x + 3.0, z + 6.0));
        }
        ticks.push(step(&mut game).values().sum());
    }
    show_spread("a tick with 600 zombies at ten bases", ticks);
}

/// Saves a world with so many structures, and returns the least time and memory in three starts of a server on it.
fn start(structures: usize) -> (Duration, f64) {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let records = Town::new(structures).game.game().checkpoint();
    store::create(folder.path(), &records).expect("the folder is empty");
    let starts = [(); 3].map(|()| measure_start(folder.path()));
    starts.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).expect("there are three")
}

/// Runs this program again as a server, and returns how long that takes to be ready, and its peak memory in megabytes.
fn measure_start(folder: &Path) -> (Duration, f64) {
    let began = Instant::now();
    let mut server = server_command(folder).arg("--set=world.map=flat").spawn().expect("it can run itself");
    let mut lines = BufReader::new(server.stdout.take().expect("it was piped")).lines().map_while(Result::ok);
    assert!(lines.any(|line| line.starts_with("Server ready")), "the server did not start");
    let took = began.elapsed();
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).expect("this is Linux");
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    server.kill().and_then(|()| server.wait()).expect("it can be ended");
    (took, peak.map_or(f64::NAN, |kb: f64| kb * 1024.0 / 1e6))
}

fn main() -> std::process::ExitCode {
    if let Some(served) = serve_if_asked() {
        return served;
    }
    let [without, with] = [0, STRUCTURES].map(start);
    println!("start: {:.0} ms without them, and {:.0} ms with them", ms(without.0), ms(with.0));
    println!("peak memory: {:.0} MB without them, and {:.0} MB with them", without.1, with.1);
    tick();
    collapse();
    siege();
    std::process::ExitCode::SUCCESS
}
