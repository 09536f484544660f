//! The `stores` case: the real server on a flat world that is as full as the rules allow, with 10,000 stored players.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use lambeer_bench::layouts;
use lambeer_scripts::Source;
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::Record;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Map};

use crate::running::Running;

const PLAYERS: usize = 10_000;
const DEATHS_EACH: usize = 10;
const TEAM: usize = 4;

/// These three are the most that the shipped rules allow.
const PIECES: usize = 500_000;
const PLOTS: usize = 50_000;
const VEHICLES: usize = 1000;

/// It keeps 300 bytes for each player, which comes near to its limit of 4 MB.
const SCRIPT: &str = "lambeer.on('joined', function(event)
    if event.player.name:sub(1, 6) == 'Stored' then lambeer.store.set('k', ('x'):rep(300), event.player) end
end)";

const QUESTIONS: [&str; 9] = [
    "structures",
    "structures map",
    "plots",
    "vehicles",
    "teams",
    "deaths Stored1",
    "script data hoard",
    "audit items",
    "backup",
];

pub(crate) fn run(load_tester: &Path, seconds: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    lambeer_server::store::create(folder.path(), &make()?)?;
    std::fs::create_dir(folder.path().join("scripts"))?;
    std::fs::write(folder.path().join("scripts/hoard.luau"), SCRIPT)?;

    let started = Instant::now();
    let server = Running::start(folder, &["--set=world.map=flat"])?;
    println!("a save of {:.0} MB opened in {:.1?}", server.megabytes_of("world.db"), started.elapsed());
    println!("memory {:.0} MB", server.memory_mb()?);
    let report = server.play(load_tester, 60, seconds)?;
    for path in ["players.joined", "tick.p50_ms", "tick.p99_ms", "tick.max_ms", "checks.item_imbalance"] {
        println!("{path} {}", report.figure(path));
    }
    let mut rcon = server.rcon()?;
    for question in QUESTIONS {
        let asked = Instant::now();
        let reply = rcon.command(question)?;
        ensure!(!reply.starts_with("error:"), "{question}: {reply}");
        println!("`{question}` replied in {:.0?}", asked.elapsed());
    }
    println!("memory {:.0} MB\n{}", server.memory_mb()?, rcon.command("perf")?);
    Ok(())
}

fn make() -> Result<Vec<Record>> {
    let mut blueprint = Blueprint::new(Map::flat(), lambeer_server::built_in_modules());
    blueprint.max_characters = PLAYERS;
    let script = BTreeMap::from([("hoard".to_owned(), Source::Text(SCRIPT.into()))]);
    blueprint.rules = vec![
        RuleLayer::new("the benchmark", format!("[rules]\n{}", layouts())),
        lambeer_scripts::layer(&script),
    ];
    let mut game = Harness::new(blueprint);
    (0..PLAYERS).for_each(|number| add_player(&mut game, number));

    // Bases fill the map's west, and fields and then vehicles its east.
    let grid = |west: f32, columns: usize, step_m: f32| {
        (0..).map(move |at| {
            (at, west + (at % columns) as f32 * step_m, (at / columns) as f32 * step_m - 490.0)
        })
    };
    for (number, x, z) in grid(-490.0, 25, 18.0).take(25 * 54) {
        game.try_command(&format!("Base keep {x} {z} Stored{number}"));
    }
    let farmed = grid(40.0, 200, 1.5).take(PLOTS).map(|place| (place, "Plant potato"));
    let parked = grid(360.0, 12, 10.0).take(VEHICLES).map(|place| (place, "Vehicle pickup"));
    for ((number, x, z), cheat) in farmed.chain(parked) {
        let player = number % PLAYERS;
        game.command(&format!("Teleport {x} 0 {z} Stored{player}"));
        game.command(&format!("{cheat} Stored{player}"));
    }
    let pieces = game.world().structures().count_pieces();
    ensure!(pieces > PIECES - 1000, "there is room for only {pieces} pieces");
    Ok(game.game().checkpoint())
}

/// Adds somebody who has a team, a skill and some deaths behind them.
fn add_player(game: &mut Harness, number: usize) {
    let name = format!("Stored{number}");
    let client = game.connect(&name, &name);
    game.step();
    for _ in 0..DEATHS_EACH {
        for cheat in ["Give Knife 1", "Kill", "Respawn"] {
            game.command(&format!("{cheat} {name}"));
        }
    }
    game.command(&format!("Skill strength 3 {name}"));
    if !number.is_multiple_of(TEAM) {
        game.command(&format!("Team Stored{} {name}", number - 1));
    }
    // The harness would otherwise go on writing this client's input in every frame.
    game.seat(client).mute = true;
    game.leave(client);
}
