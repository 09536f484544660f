//! Bots that play on a Lambeer server over real QUIC, and judge it.
//!
//! This crate is internal to Lambeer: use the `lambeer-loadtest` program.

mod bot;
mod capacity;
pub mod checks;
mod compare;
mod options;
mod own_server;
mod probe;
mod report;
mod scenario;
mod scrape;
mod swarm;
mod target;
mod threshold;
mod units;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use options::{Arguments, Plan, Task};
use probe::Probe;
use report::{Report, Verdict};
use target::Target;

const COULD_NOT_RUN: u8 = 1;
const BAD_USAGE: u8 = 2;
const FAILED: u8 = 99;

/// Runs the program.
pub fn main() -> ExitCode {
    if let Some(code) = own_server::serve_if_asked() {
        return code;
    }
    let Arguments { task, options } = Arguments::parse();
    let verdict = match task {
        Some(Task::Compare { a, b }) => {
            compare::run(&a, &b).map(|table| say(&table)).map(|()| Ok(Verdict::Passed))
        }
        Some(Task::Capacity { most, options }) => {
            Plan::new(*options).and_then(capacity::prepare).map(|plan| capacity::run(plan, most))
        }
        None => Plan::new(options).map(|plan| run(&plan)?.deliver(&plan)),
    };
    let (error, code) = match verdict {
        Ok(Ok(Verdict::Passed)) => return ExitCode::SUCCESS,
        Ok(Ok(Verdict::Failed)) => return ExitCode::from(FAILED),
        Ok(Ok(Verdict::Inconclusive)) => return ExitCode::from(COULD_NOT_RUN),
        Ok(Err(error)) => (error, COULD_NOT_RUN),
        Err(error) => (error, BAD_USAGE),
    };
    eprintln!("error: {error:#}");
    ExitCode::from(code)
}

fn run(plan: &Plan) -> Result<Report> {
    let target = Target::new(plan)?;
    let probe = Probe::start(&target, plan.sample_every())?;
    let played = swarm::run(plan, target.game, &probe)?;
    Ok(Report::new(plan, played, &probe.finish()))
}

/// Prints, whether or not anybody is still reading.
fn say(text: &impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{text}").ok();
}
