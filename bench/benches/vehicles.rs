//! What vehicles cost, with no network: `cargo bench -p lambeer-bench --bench vehicles`.
//!
//! Two worlds with the same players run by turns, one with vehicles and one without, and the difference is theirs.

mod profile;

use std::time::Instant;

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::Interact;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Gait, Map};
use profile::{Parts, show_added, show_spread, step};

/// The server's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PLAYERS: usize = 100;
const TICKS: u32 = 120 * 30;

#[derive(Clone, Copy, PartialEq)]
enum Traffic {
    None,
    Parked,
    Driven,
}

struct Island {
    game: Harness,
    players: Vec<Client>,
    /// For how many more ticks each player backs away from what has stopped them.
    reversing: Vec<u32>,
}

impl Island {
    /// Players stand in ten rows of ten, so far apart, wherever a pickup has room there.
    fn new(traffic: Traffic, spacing_m: f32, hides: bool) -> Self {
        let mut map = Map::load("island", 1).expect("it is built in");
        map.sites.retain(|site| site.kind != "vehicle");
        let mut blueprint = Blueprint::new(map, lambeer_server::built_in_modules());
        blueprint.max_players = PLAYERS;
        blueprint.hide_unseen = hides;
        // Engines draw zombies, which would be most of the difference.
        blueprint.disabled = vec!["creatures".into()];
        let rules = "[rules]\nsurvival.jog.energy_total = 0\nvehicles.impacts = { crash = 0, to_bodies = 0 }";
        blueprint.rules = vec![RuleLayer::new("the benchmark", rules)];
        let mut game = Harness::new(blueprint);
        let mut players = Vec::new();
        for number in 0..PLAYERS {
            let name = format!("Player{number}");
            let client = game.join(&name);
            players.push(client);
            let [x, z] = [number % 10, number / 10].map(|index| (index as f32 - 4.5) * spacing_m);
            for aside_m in (0..20).map(|step| step as f32 * 3.0) {
                let y = game.world().map().geometry.height_at(x + aside_m, z);
                game.command(&format!("Teleport {} {y} {z} {name}", x + aside_m));
                if traffic == Traffic::None {
                    break;
                }
                if game.try_command(&format!("Vehicle pickup {name}")).starts_with("error:") {
                    continue;
                }
                let thing =
                    game.world().things.ids_of_kind("vehicle").last().expect("it has just been made").0;
                if traffic == Traffic::Driven {
                    game.act(client, &Interact { thing });
                }
                break;
            }
        }
        game.run(5.0);
        game.game().time_with(Instant::now);
        Self { game, players, reversing: vec![0; PLAYERS] }
    }

    /// Everybody goes round in wide curves, on foot or at the wheel. Returns how many vehicles are moving.
    fn steer(&mut self, tick: u32) -> usize {
        let mut moving = 0;
        for (number, (&client, reversing)) in self.players.iter().zip(&mut self.reversing).enumerate() {
            self.game.updates(client);
            let speed = self.game.client(client).ride().map(|ride| ride.m_per_s);
            moving += usize::from(speed.is_some_and(|speed| speed != 0.0));
            // One that has been stopped goes the other way. It backs away for a second and a half at most.
            *reversing = match (speed == Some(0.0), *reversing) {
                (true, 0) => 45,
                (true, _) => 0,
                (false, left) => left.saturating_sub(1),
            };
            let input = &mut self.game.seat(client).input;
            [input.forward, input.right] = match speed {
                None => [127, 0],
                Some(_) if *reversing > 0 => [-127, -127],
                Some(_) => [127, 100],
            };
            input.gait = Gait::Jog;
            input.set_look((tick as usize + number * 37) as f32, 0.0);
        }
        moving
    }
}

fn measure(title: &str, traffic: Traffic, spacing_m: f32, hides: bool) {
    let mut worlds = [Traffic::None, traffic].map(|traffic| Island::new(traffic, spacing_m, hides));
    let mut totals = [Parts::new(), Parts::new()];
    let mut ticks = Vec::new();
    let mut moving = 0;
    for tick in 0..TICKS {
        for (island, total) in worlds.iter_mut().zip(&mut totals) {
            moving += island.steer(tick);
            let mut parts = step(&mut island.game);
            // The world's thread copies what has changed twice a second, for another to write.
            if tick.is_multiple_of(15) {
                let began = Instant::now();
                let checkpoint = island.game.game().checkpoint();
                parts.insert("checkpoint", began.elapsed());
                drop(checkpoint);
            }
            ticks.push(parts.values().sum());
            parts.into_iter().for_each(|(part, took)| *total.entry(part).or_default() += took);
        }
    }
    let count = worlds[1].game.world().things.count_of_kind("vehicle");
    println!("{title}: {count} vehicles, of which {:.1} were moving", moving as f64 / f64::from(TICKS));
    show_added(&totals, TICKS);
    show_spread("  a tick with them", ticks.into_iter().skip(1).step_by(2).collect());
}

fn main() {
    for hides in [true, false] {
        println!("Hiding is {}.", if hides { "on" } else { "off" });
        measure("driven, all over the island", Traffic::Driven, 65.0, hides);
        measure("parked, all over the island", Traffic::Parked, 65.0, hides);
        measure("driven, all in view of each other", Traffic::Driven, 15.0, hides);
    }
}
