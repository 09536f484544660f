//! Runs Lambeer and its peers by turns on one machine, and prints medians and ratios.

mod bare_quinn;
mod chart;
mod load_test;
mod peer;
mod plain_udp;
mod running;
mod soak;
mod stores;
mod table;
mod threads;
mod world;

use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::Parser;
use load_test::Report;
use peer::Load;
use table::{OURS, Rounds};

/// The allocator that Lambeer has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bevy fills a core at about this many.
const MOST_FOR_BEVY: u32 = 250;

/// What the `world` case is compared with.
const CROWD_OF_250: Players = Players { count: 250, layout: "crowd", tick_rate: 30 };

/// Compares Lambeer's cost with plain UDP's, bare quinn's, bevy_replicon's and its own first release's.
#[derive(Parser)]
struct Arguments {
    /// Each is PLAYERS-crowd or PLAYERS-spread, perhaps with -TICKRATE; `world` for a server with everything on; `soak` to watch that grow; `stores` for a very large save; or `threads`
    #[arg(default_values = ["60-crowd", "250-crowd", "1000-spread", "1000-crowd", "60-spread-128", "world", "threads"])]
    cases: Vec<Case>,
    /// How many times each is run
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Seconds for which Lambeer is measured. Its peers' loads are steady, and get a quarter of that
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The Bevy peer's program; without it, that peer is left out
    #[arg(long)]
    bevy: Option<PathBuf>,
    /// The first release's lambeer-loadtest; without it, that release is left out
    #[arg(long)]
    first_release: Option<PathBuf>,
    /// Leave out plain UDP, quinn and Bevy
    #[arg(long)]
    no_peers: bool,
    /// Write an HTML page with a chart of tick time against players
    #[arg(long)]
    chart: Option<PathBuf>,
}

#[derive(Clone)]
enum Case {
    Players(Players),
    World,
    Soak,
    Stores,
    Threads,
}

#[derive(Clone, Copy)]
struct Players {
    count: u32,
    layout: &'static str,
    tick_rate: u32,
}

impl FromStr for Case {
    type Err = &'static str;

    fn from_str(case: &str) -> Result<Self, Self::Err> {
        let players = || {
            let mut parts = case.splitn(3, '-');
            let count = parts.next()?.parse().ok()?;
            let layout =
                parts.next().and_then(|typed| ["crowd", "spread"].into_iter().find(|it| *it == typed))?;
            Some(Players { count, layout, tick_rate: parts.next().map_or(Ok(30), str::parse).ok()? })
        };
        match case {
            "world" => Ok(Self::World),
            "soak" => Ok(Self::Soak),
            "stores" => Ok(Self::Stores),
            "threads" => Ok(Self::Threads),
            _ => players()
                .map(Self::Players)
                .ok_or("it is not like 60-crowd, 60-spread-128, world, soak, stores or threads"),
        }
    }
}

fn main() -> Result<ExitCode> {
    if let Some(served) = lambeer_bench::serve_if_asked() {
        return Ok(served);
    }
    if let Some(served) = peer::run_if_asked() {
        return served.map(|()| ExitCode::SUCCESS);
    }
    let arguments = Arguments::parse();
    let mut chart = chart::TickChart::default();
    // It is written after each case, so a wrong path shows at once, and a run that is stopped leaves what it has.
    arguments.write_chart(&chart)?;
    for case in &arguments.cases {
        match *case {
            Case::Players(players) => {
                let name = format!("{}-{} at {} Hz", players.count, players.layout, players.tick_rate);
                let rounds = arguments.run(&name, |rounds| arguments.players_round(players, rounds))?;
                chart.add(players, &rounds);
                arguments.write_chart(&chart)?;
            }
            Case::World => {
                let world = world::World::make()?;
                arguments.run("world, against the first release's 250-crowd", |rounds| {
                    rounds.add_report(
                        OURS,
                        world.start(&[])?.play(&own_load_tester()?, world::PLAYERS, arguments.seconds)?,
                    );
                    arguments.first_release_round(CROWD_OF_250, rounds)
                })?;
            }
            Case::Soak => soak::run(&world::World::make()?, &own_load_tester()?, arguments.seconds)?,
            Case::Stores => stores::run(&own_load_tester()?, arguments.seconds)?,
            Case::Threads => threads::run(arguments.rounds * arguments.seconds)?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn own_load_tester() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("lambeer-loadtest"))
}

impl Arguments {
    fn write_chart(&self, chart: &chart::TickChart) -> Result<()> {
        let Some(file) = &self.chart else { return Ok(()) };
        std::fs::write(file, chart.page()).with_context(|| format!("cannot write {}", file.display()))
    }

    fn run(&self, name: &str, mut round: impl FnMut(&mut Rounds) -> Result<()>) -> Result<Rounds> {
        let mut rounds = Rounds::default();
        for number in 1..=self.rounds {
            eprintln!("{name}, round {number}");
            round(&mut rounds)?;
        }
        println!("\n{name}\n{rounds}");
        Ok(rounds)
    }

    /// Returns the flags for a load test under the `mixed` scenario.
    fn flags(&self, Players { count, layout, tick_rate }: Players) -> [String; 4] {
        [
            format!("--players={count}"),
            format!("--layout={layout}"),
            format!("--duration={}s", self.seconds),
            format!("--set=game.tick_rate={tick_rate}"),
        ]
    }

    fn players_round(&self, players: Players, rounds: &mut Rounds) -> Result<()> {
        // The peers have no creatures. A server has no journal by default, and neither do they.
        let ours = ["--set=rules.creatures.population.scale=0", "--set=journal.max_mb=0"].map(str::to_owned);
        let report = Report::of(&own_load_tester()?, self.flags(players).into_iter().chain(ours))?;
        let per_tick = |path: &str| (report.figure(path) / f64::from(players.tick_rate)) as usize;
        let load = Load {
            players: players.count,
            tick_rate: players.tick_rate,
            up_bytes: per_tick("net.up_bytes_per_player_s"),
            down_bytes: per_tick("net.down_bytes_per_player_s"),
        };
        rounds.add_report(OURS, report);
        let this = std::env::current_exe()?;
        let bevy =
            self.bevy.as_ref().filter(|_| players.count <= MOST_FOR_BEVY).map(|program| ("bevy", program));
        for (name, program) in
            [("quinn", &this), ("udp", &this)].into_iter().chain(bevy).filter(|_| !self.no_peers)
        {
            rounds.add(name, peer::measure(program, name, load, self.seconds.div_ceil(4))?);
        }
        self.first_release_round(players, rounds)
    }

    /// The first release is played by its own bots. It has no creatures and no journal to turn off.
    fn first_release_round(&self, players: Players, rounds: &mut Rounds) -> Result<()> {
        if let Some(program) = &self.first_release {
            rounds.add_report("first", Report::of(program, self.flags(players))?);
        }
        Ok(())
    }
}
