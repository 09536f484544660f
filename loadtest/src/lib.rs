//! Bots that play on a Lambeer server over real QUIC, and judge it.
//!
//! The modules form layers, and none uses a later one: what is measured (`checks`, `scrape`, `measure`, `figures`),
//! what is asked for (`threshold`, `allowance`, `kit`, `scenario`, `share`, `options`, `plan`), the server
//! (`own_server`, `target`, `probe`), the players (`bot`, `swarm`), the `report`, and the tasks (`merge`, `run`,
//! `capacity`, `compare`, `repeat`).
//!
//! This crate is internal to Lambeer: use the `lambeer-loadtest` program.

mod allowance;
mod behaviour;
mod bot;
mod build;
mod capacity;
pub mod checks;
mod compare;
mod figures;
mod kit;
mod measure;
mod merge;
mod options;
mod output;
mod own_server;
mod plan;
mod probe;
mod repeat;
mod report;
mod run;
mod scenario;
mod scrape;
mod share;
mod swarm;
mod target;
mod threshold;
mod units;

use std::process::ExitCode;

use clap::Parser;
use options::{Arguments, Task};
use plan::Plan;
use report::Verdict;
use run::Keep;

const COULD_NOT_RUN: u8 = 1;
const BAD_USAGE: u8 = 2;
const FAILED: u8 = 99;

/// Runs the program on the process's arguments, and returns its exit code.
pub fn main() -> ExitCode {
    if let Some(code) = own_server::serve_if_asked() {
        return code;
    }
    let Arguments { task, options } = Arguments::parse();
    let verdict = match task {
        Some(Task::Compare(options)) => compare::Comparison::new(&options).map(|it| it.deliver(&options)),
        Some(Task::Merge { reports, thresholds, outputs }) => output::check_writable(outputs.files())
            .and_then(|()| merge::run(&reports, thresholds))
            .map(|report| report.deliver(&outputs)),
        Some(Task::Repeat { folder, runs, baseline, options }) => Plan::new(*options)
            .and_then(|plan| repeat::prepare(plan, &folder, baseline))
            .map(|sides| repeat::run(&sides, runs)),
        Some(Task::Capacity { most, options }) => {
            Plan::new(*options).and_then(capacity::prepare).map(|plan| capacity::run(plan, most))
        }
        None => {
            Plan::new(options).map(|plan| run::run(&plan, Keep::UnlessPassed)?.deliver(&plan.options.outputs))
        }
    };
    let (error, code) = match verdict {
        Ok(Ok(Verdict::Passed)) => return ExitCode::SUCCESS,
        Ok(Ok(Verdict::Failed)) => return ExitCode::from(FAILED),
        Ok(Ok(Verdict::Inconclusive)) => return ExitCode::from(COULD_NOT_RUN),
        Ok(Err(error)) if error.is::<scenario::Mistake>() => (error, BAD_USAGE),
        Ok(Err(error)) => (error, COULD_NOT_RUN),
        Err(error) => (error, BAD_USAGE),
    };
    eprintln!("error: {error:#}");
    ExitCode::from(code)
}
