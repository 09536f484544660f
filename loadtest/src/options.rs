//! The command line.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::SystemTime;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand};

use crate::allowance::Allowance;
use crate::scenario::{Layout, Scenario};
use crate::share::Share;
use crate::threshold::Threshold;
use crate::units::{Percent, Span};

pub(crate) const MAX_PLAYERS: u32 = 4000;

/// The most runs on each side of a comparison, which bounds the work of its exact test.
pub(crate) const MAX_RUNS: usize = 50;

/// Plays on a Lambeer server with bots, and judges it.
#[derive(Parser)]
#[command(name = "lambeer-loadtest", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit codes: 0 passed, 99 failed or regressed, 2 bad usage, 1 could not run or could not tell."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) task: Option<Task>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Finds the most players that meet the thresholds, starting from --players; each try lasts 15s by default
    Capacity {
        /// The most to try
        #[arg(long, default_value_t = MAX_PLAYERS, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PLAYERS)))]
        most: u32,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Runs a test several times, taking turns with another build of the server if there is one
    Repeat {
        /// Where the reports go, for `compare`
        folder: PathBuf,
        /// How many runs of each build
        #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..=MAX_RUNS as i64))]
        runs: u32,
        /// The lambeer-server to compare with; reports then go to FOLDER/baseline and FOLDER/candidate
        #[arg(long, value_name = "PROGRAM", conflicts_with = "server")]
        baseline: Option<PathBuf>,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Shows what changed between two sets of JSON reports, and fails on a regression
    Compare(CompareOptions),
    /// Combines the JSON reports of every share of one run into one verdict
    Merge {
        /// The report of each share
        #[arg(required = true, value_name = "REPORT")]
        reports: Vec<PathBuf>,
        /// A condition on the whole run, besides those that the generators were given
        #[arg(long = "threshold", value_name = "RULE")]
        thresholds: Vec<Threshold>,
        #[command(flatten)]
        outputs: Outputs,
    },
}

#[derive(Args)]
pub(crate) struct CompareOptions {
    /// The earlier report, or a folder with those of repeated runs
    pub(crate) a: PathBuf,
    /// The later one, or a folder
    pub(crate) b: PathBuf,
    /// How much worse a figure may get, as in tick.p99_ms=25%, tick.late=3, tick.p50_ms=10%+0.1 or age.near_ms=off
    #[arg(long = "threshold", value_name = "FIGURE=AMOUNT")]
    pub(crate) allowances: Vec<Allowance>,
    /// The accepted chance of taking noise for a change, over all the figures
    #[arg(long, default_value = "5%")]
    pub(crate) alpha: Percent,
    /// Judge by the thresholds alone, however few or noisy the runs
    #[arg(long, conflicts_with = "alpha")]
    pub(crate) ignore_noise: bool,
    /// Write the comparison to this file as JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
    /// Write it to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
}

/// The files that a report is written to.
#[derive(Args, Clone)]
pub(crate) struct Outputs {
    /// Write the report to this file as JSON; - prints it on one line
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
    /// Write it to this file as a page with charts
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    /// Write it to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
}

impl Outputs {
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.html, &self.junit].into_iter().flatten()
    }
}

#[derive(Args, Clone)]
pub(crate) struct Options {
    /// The server to test [default: start one, with a throw-away world]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub(crate) server: Option<SocketAddr>,
    #[arg(long, value_name = "NAME|FILE", default_value = "mixed")]
    #[arg(help = format!("{}, or a TOML file", Scenario::built_in_names()))]
    pub(crate) scenario: String,
    /// How many bots [default: the scenario's, or 60]
    #[arg(long)]
    pub(crate) players: Option<u32>,
    /// How long to measure for, after the ramp [default: the scenario's, or 60s]
    #[arg(long)]
    pub(crate) duration: Option<Span>,
    /// The time over which the bots join [default: the scenario's, or 5s]
    #[arg(long)]
    pub(crate) ramp: Option<Span>,
    /// Seeds the bots' choices and the simulated link
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,
    /// Where the bots play; crowd needs RCON [default: the scenario's, or spread]
    #[arg(long, value_enum)]
    pub(crate) layout: Option<Layout>,
    /// Round-trip time to add, for groups that set none
    #[arg(long, default_value = "0ms")]
    pub(crate) latency: Span,
    /// Random delay to add
    #[arg(long, default_value = "0ms")]
    pub(crate) jitter: Span,
    /// Packets to drop, each way
    #[arg(long, default_value = "0%")]
    pub(crate) loss: Percent,
    /// Count the players in sight that a bot was not sent, and those behind cover that it was
    #[arg(long)]
    pub(crate) sightings: bool,
    /// A condition on the report, such as 'tick.p99_ms<5'
    #[arg(long = "threshold", value_name = "RULE")]
    pub(crate) thresholds: Vec<Threshold>,
    #[command(flatten)]
    pub(crate) outputs: Outputs,
    /// The server's RCON port, for kits and checks
    #[arg(long, value_name = "ADDR", value_parser = address, requires_all = ["server", "rcon_password_file"])]
    pub(crate) rcon: Option<SocketAddr>,
    /// The file that holds the RCON password
    #[arg(long, value_name = "FILE", requires = "rcon")]
    pub(crate) rcon_password_file: Option<PathBuf>,
    /// The server's /metrics, for tick time, CPU and memory
    #[arg(long, value_name = "URL", requires = "server")]
    pub(crate) metrics: Option<String>,
    /// The server's join password, if it has one
    #[arg(long, default_value = "", hide_default_value = true)]
    pub(crate) password: String,
    /// Names the bots bot-TAG-1 and so on; the same tag plays the same characters again [default: random]
    #[arg(long, value_parser = tag)]
    pub(crate) tag: Option<String>,
    /// A setting for the server that the test starts, as in game.tick_rate=60
    #[arg(long = "set", value_name = "KEY=VALUE", conflicts_with = "server")]
    pub(crate) sets: Vec<String>,
    /// A settings file for that server [default: the scenario's, or none]
    #[arg(long, value_name = "FILE", conflicts_with = "server")]
    pub(crate) config: Option<PathBuf>,
    /// The lambeer-server to start [default: the one that is built into this program]
    #[arg(long, value_name = "PROGRAM", conflicts_with = "server")]
    pub(crate) server_program: Option<PathBuf>,
    /// Where that server's world and journal go; they stay if the run fails [default: the temporary folder]
    #[arg(long, value_name = "DIR", conflicts_with = "server")]
    pub(crate) keep_in: Option<PathBuf>,
    /// What the report calls the build of --server, such as its commit
    #[arg(long, value_name = "TEXT", requires = "server")]
    pub(crate) server_build: Option<String>,
    /// Play only a share of the bots, as in 2/3; job/3 is the one that JOB_COMPLETION_INDEX gives
    #[arg(long, value_name = "N/COUNT", requires_all = ["server", "run_id"])]
    pub(crate) share: Option<Share>,
    /// Any text that is the same for all the shares of one run, and new for each run
    #[arg(long, value_name = "TEXT", requires = "share", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) run_id: Option<String>,
    /// How long to wait for the other shares
    #[arg(long, default_value = "5m", value_name = "TIME")]
    pub(crate) wait: Span,
    /// Start at this time in UTC, as in 2030-01-31T18:00:00Z
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_rfc3339_weak)]
    pub(crate) start_at: Option<SystemTime>,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("not a HOST:PORT ({error})"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or("it has no address".into())
}

fn tag(text: &str) -> Result<String, &'static str> {
    let is_plain = (1..=16).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric());
    is_plain.then(|| text.to_ascii_lowercase()).ok_or("expected 1 to 16 letters and digits")
}
