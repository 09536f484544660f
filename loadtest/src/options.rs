//! The command line.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use lambeer_transport::Conditions;

use crate::threshold::Threshold;

/// Plays on a Lambeer server with bots, and judges it.
#[derive(Parser)]
#[command(name = "lambeer-loadtest", version)]
#[command(after_help = "Exit codes: 0 passed, 99 a threshold or check failed, 2 bad usage, 1 could not run.")]
pub(crate) struct Options {
    /// The server to test [default: start one, with a throw-away world]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub(crate) server: Option<SocketAddr>,
    /// How many bots
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=4000))]
    pub(crate) players: u32,
    /// How long to measure for, after the ramp
    #[arg(long, default_value = "60s", value_parser = span)]
    pub(crate) duration: Duration,
    /// The time over which the bots join
    #[arg(long, default_value = "5s", value_parser = span)]
    pub(crate) ramp: Duration,
    /// Seeds the bots' keys, names and choices
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u32,
    /// Where the bots play; crowd needs RCON
    #[arg(long, value_enum, default_value_t = Layout::Spread)]
    pub(crate) layout: Layout,
    /// Round-trip time to add
    #[arg(long, default_value = "0ms", value_parser = span)]
    latency: Duration,
    /// Random delay to add
    #[arg(long, default_value = "0ms", value_parser = span)]
    jitter: Duration,
    /// Packets to drop, each way
    #[arg(long, default_value = "0%", value_parser = percent)]
    loss: f64,
    /// A condition on the report, such as 'tick.p99_ms<5'
    #[arg(long = "threshold", value_name = "RULE")]
    pub(crate) thresholds: Vec<Threshold>,
    /// Write the report to this file as JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) json: Option<PathBuf>,
    /// The server's RCON port, for setting bots up and checking their stats
    #[arg(long, value_name = "ADDR", value_parser = address, requires_all = ["server", "rcon_password_file"])]
    pub(crate) rcon: Option<SocketAddr>,
    /// The file that holds the RCON password
    #[arg(long, value_name = "FILE", requires = "rcon")]
    pub(crate) rcon_password_file: Option<PathBuf>,
    /// The server's /metrics, for tick time, CPU and memory
    #[arg(long, value_name = "URL", requires = "server")]
    pub(crate) metrics: Option<String>,
    /// A setting for the server that the test starts, as in game.tick_rate=60
    #[arg(long = "set", value_name = "KEY=VALUE", conflicts_with = "server")]
    pub(crate) sets: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Layout {
    /// Wherever they spawn
    Spread,
    /// All in one place
    Crowd,
}

impl Options {
    pub(crate) fn conditions(&self) -> Conditions {
        Conditions { round_trip: self.latency, jitter: self.jitter, loss: self.loss, ..Conditions::default() }
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("not a HOST:PORT ({error})"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or("it has no address".into())
}

fn span(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);
    // humantime panics on a sum of exactly 2^64 seconds, which takes more characters than this to write.
    let span = (text.len() <= 20)
        .then(|| humantime::parse_duration(text).ok())
        .flatten()
        .filter(|span| *span <= LONGEST);
    span.ok_or("a time with its unit, such as 200ms, 60s or 5m, up to 30 days".into())
}

fn percent(text: &str) -> Result<f64, String> {
    let number =
        if text == "0" { Some(0.0) } else { text.strip_suffix('%').and_then(|n| n.trim().parse().ok()) };
    number
        .filter(|n| (0.0..=100.0).contains(n))
        .map(|n: f64| n / 100.0)
        .ok_or("a percentage, such as 2%".into())
}
