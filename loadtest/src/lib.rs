//! Bots that play on a Lambeer server over real QUIC, and judge it.
//!
//! This crate is internal to Lambeer: use the `lambeer-loadtest` program.

mod bot;
pub mod checks;
mod options;
mod own_server;
mod probe;
mod report;
mod scrape;
mod swarm;
mod target;
mod threshold;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use options::Options;
use probe::Probe;
use report::Report;
use target::Target;

const FAILED_ITS_THRESHOLDS: u8 = 99;

/// Runs the program.
pub fn main() -> ExitCode {
    if let Some(code) = own_server::serve_if_asked() {
        return code;
    }
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(FAILED_ITS_THRESHOLDS),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<bool> {
    let target = Target::new(options)?;
    let probe = Probe::start(&target)?;
    let played = swarm::run(options, target.game, &probe)?;
    let report = Report::new(options, &played, &probe.finish());
    println!("{report}");
    if let Some(file) = &options.json {
        let json = serde_json::to_string_pretty(&report)?;
        std::fs::write(file, json).with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(report.passed)
}
