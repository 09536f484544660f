//! What plots cost, with no network: `cargo bench -p lambeer-bench --bench plots`.
//!
//! Two worlds with the same players run by turns, one with plots and one without, and the difference is theirs.

mod profile;

use std::time::Instant;

use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Gait, Map};
use profile::{Parts, ms, show_added, show_spread, step};

/// The server's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PLAYERS: usize = 60;
/// Each field is 10 plots by 10, a metre apart. The fields stand in rows of 25, this far apart.
const FIELDS: usize = 500;
const SPACING_M: f32 = 36.0;
/// In 12 minutes every plant passes from one stage to the next, which its viewers are sent and the save is given.
const TICKS: u32 = 720 * 30;

fn corner_of(field: usize) -> [f32; 2] {
    [field % 25, field / 25].map(|index| (index as f32 - 12.5) * SPACING_M)
}

struct Valley {
    game: Harness,
    players: Vec<Client>,
}

impl Valley {
    fn new(fields: usize) -> Self {
        let mut blueprint = Blueprint::new(Map::flat(), lambeer_server::built_in_modules());
        // A shower of a second then gives each plot all the water that it holds.
        let rules = "[rules]\nsurvival.jog.energy_total = 0\nfarming.water.rain_gives = 1000";
        blueprint.rules = vec![RuleLayer::new("the benchmark", rules)];
        let mut game = Harness::new(blueprint);
        let players: Vec<_> = (0..PLAYERS).map(|number| game.join(&format!("Player{number}"))).collect();
        for plot in 0..fields * 100 {
            let [x, z] = corner_of(plot / 100);
            let [east, south] = [plot % 10, plot / 10 % 10].map(|metres| metres as f32);
            game.command(&format!("Teleport {} 0 {} Player0", x + east, z + south));
            game.command("Plant potato Player0");
            players.iter().for_each(|client| drop(game.updates(*client)));
        }
        for number in 0..PLAYERS {
            let [x, z] = corner_of(number * 8 + 3);
            game.command(&format!("Teleport {x} 0 {z} Player{number}"));
        }
        game.command("God @all");
        game.command("Rain 1");
        game.run(2.0);
        game.game().time_with(Instant::now);
        Self { game, players }
    }

    /// Half of the players stand in a field. The rest jog up and down among the fields, so that plots keep coming into
    /// view.
    fn steer(&mut self, tick: u32) {
        for (number, &client) in self.players.iter().enumerate() {
            self.game.updates(client);
            let input = &mut self.game.seat(client).input;
            input.forward = if number.is_multiple_of(2) { 0 } else { 127 };
            input.gait = Gait::Jog;
            input.set_look(
                if ((tick as usize + number * 17) / 600).is_multiple_of(2) { 90.0 } else { -90.0 },
                0.0,
            );
        }
    }
}

fn measure(weather: &str, rain_at: fn(u32) -> f64) {
    let mut worlds = [Valley::new(0), Valley::new(FIELDS)];
    println!("{} plots, {weather}", worlds[1].game.game().world().things.count_of_kind("plot"));
    let mut totals = [Parts::new(), Parts::new()];
    let mut ticks = Vec::new();
    worlds.iter_mut().for_each(|valley| drop(valley.game.game().checkpoint()));
    for tick in 0..TICKS {
        for (valley, total) in worlds.iter_mut().zip(&mut totals) {
            if tick == 0 || rain_at(tick) != rain_at(tick - 1) {
                valley.game.command(&format!("Rain {}", rain_at(tick)));
            }
            valley.steer(tick);
            let mut parts = step(&mut valley.game);
            // The world's thread copies what has changed twice a second, for another to write.
            if tick.is_multiple_of(15) {
                let began = Instant::now();
                let checkpoint = valley.game.game().checkpoint();
                parts.insert("checkpoint", began.elapsed());
                drop(checkpoint);
            }
            ticks.push(parts.values().sum());
            parts.into_iter().for_each(|(part, took)| *total.entry(part).or_default() += took);
        }
    }
    show_added(&totals, TICKS);
    show_spread("  a tick with them", ticks.into_iter().skip(1).step_by(2).collect());
    let began = Instant::now();
    let listing = worlds[1].game.try_command("plots --json");
    println!(
        "  `plots` gives {} bytes in {:.0} ms, on and off the world's thread",
        listing.len(),
        ms(began.elapsed())
    );
}

fn main() {
    measure("watered, with no rain", |_| 0.0);
    measure("in steady rain", |_| 1.0);
    measure("in showers that start or stop every 10 s", |tick| f64::from(tick / 300 % 2));
}
