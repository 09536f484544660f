//! Runs Lambeer and its peers by turns on one machine, and prints medians and ratios.

mod bare_quinn;
mod peer;
mod plain_udp;
mod table;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use peer::Load;
use serde_json::Value;
use table::Rounds;

/// The allocator that Lambeer has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bevy fills a core at about this many.
const MOST_FOR_BEVY: u32 = 250;

/// Compares Lambeer's cost with plain UDP's, bare quinn's and bevy_replicon's.
#[derive(Parser)]
struct Arguments {
    /// Each as PLAYERS-LAYOUT or PLAYERS-LAYOUT-TICKRATE
    #[arg(default_values = ["60-crowd", "100-crowd", "250-crowd", "1000-spread", "1000-crowd", "60-spread-128"])]
    cases: Vec<String>,
    /// How many times each is run
    #[arg(long, default_value_t = 3)]
    rounds: u32,
    /// Seconds for which Lambeer is measured. Its peers' loads are steady, and get a quarter of that
    #[arg(long, default_value_t = 20)]
    seconds: u32,
    /// The Bevy peer's program; without it, that peer is left out
    #[arg(long)]
    bevy: Option<PathBuf>,
}

fn main() -> Result<()> {
    if let Some(served) = peer::run_if_asked() {
        return served;
    }
    let arguments = Arguments::parse();
    let this = std::env::current_exe()?;
    for case in &arguments.cases {
        let (players, layout, tick_rate) =
            parse(case).with_context(|| format!("`{case}` is not like 60-crowd or 60-spread-128"))?;
        let mut rounds = Rounds::default();
        for round in 1..=arguments.rounds {
            eprintln!("{case}, round {round}");
            let report = lambeer(players, layout, tick_rate, arguments.seconds)?;
            let per_tick = |key: &str| {
                report["net"][key].as_f64().map_or(0, |per_s| (per_s / f64::from(tick_rate)) as usize)
            };
            let load = Load {
                players,
                tick_rate,
                up_bytes: per_tick("up_bytes_per_player_s"),
                down_bytes: per_tick("down_bytes_per_player_s"),
            };
            let bevy =
                arguments.bevy.as_ref().filter(|_| players <= MOST_FOR_BEVY).map(|program| ("bevy", program));
            for (name, program) in [("udp", &this), ("quinn", &this)].into_iter().chain(bevy) {
                rounds.add(name, peer::measure(program, name, load, arguments.seconds.div_ceil(4))?);
            }
            rounds.add_lambeer(report);
        }
        println!("\n{case}\n{rounds}");
    }
    Ok(())
}

fn parse(case: &str) -> Option<(u32, &str, u32)> {
    let mut parts = case.split('-');
    Some((parts.next()?.parse().ok()?, parts.next()?, parts.next().map_or(Ok(30), str::parse).ok()?))
}

/// Returns the report of a load test under the `mixed` scenario.
fn lambeer(players: u32, layout: &str, tick_rate: u32, seconds: u32) -> Result<Value> {
    let program = std::env::current_exe()?.with_file_name("lambeer-loadtest");
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("report.json");
    let mut command = Command::new(&program);
    command.args([
        format!("--players={players}"),
        format!("--layout={layout}"),
        format!("--duration={seconds}s"),
        format!("--set=game.tick_rate={tick_rate}"),
        // The peers have players only. Creatures have a benchmark of their own.
        "--set=rules.creatures.population.scale=0".to_owned(),
        // A server has no journal by default, and neither do the peers.
        "--set=journal.max_mb=0".to_owned(),
    ]);
    let output = command
        .arg("--json")
        .arg(&file)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;

    ensure!(
        output.status.success(),
        "the load test did not pass: {}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(serde_json::from_slice(&std::fs::read(file)?)?)
}
