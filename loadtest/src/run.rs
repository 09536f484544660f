//! One load test, from finding the server to judging it.

use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};

use crate::plan::Plan;
use crate::probe::Probe;
use crate::report::{Kept, Report, Terms, Verdict};
use crate::target::Target;
use crate::{build, merge, swarm};

/// A generator that is later than this for `--start-at` would not measure the same period as the others.
const LATEST_START: Duration = Duration::from_secs(2);

/// When the world and the journal of the test's own server outlast it.
#[derive(PartialEq)]
pub(crate) enum Keep {
    UnlessPassed,
    Never,
}

/// Plays the plan to its end. A server that misses a threshold gives a report that says so, and not an error.
pub(crate) fn run(plan: &Plan, keep: Keep) -> Result<Report> {
    // Now, since the file may be replaced by another build during the run.
    std::sync::LazyLock::force(&build::OURS);
    let target = Target::new(plan)?;
    plan.options.start_at.map(wait_until).transpose()?;
    let probe = Probe::start(&target, plan)?;
    let played = swarm::run(plan, target.game, &probe)?;
    let observed = probe.finish();
    let terms = Terms::new(plan, target.own.as_ref(), &observed);
    if plan.options.share.is_some() {
        return merge::report_of_share(plan, terms, played, observed);
    }
    let mut report = Report::new(terms, played, &observed);
    if keep == Keep::UnlessPassed && report.verdict != Verdict::Passed && !report.was_interrupted() {
        report.kept = target.keep().map(|folder| describe(&folder));
    }
    Ok(report)
}

fn wait_until(time: SystemTime) -> Result<()> {
    match time.duration_since(SystemTime::now()) {
        Ok(wait) => {
            eprintln!("starting in {} s", wait.as_secs());
            std::thread::sleep(wait);
        }
        Err(late) if late.duration() > LATEST_START => {
            bail!("--start-at was {} s ago by this machine's clock; it is in UTC", late.duration().as_secs())
        }
        Err(_) => {}
    }
    Ok(())
}

fn describe(folder: &Path) -> Kept {
    let journals = std::fs::read_dir(folder.join("journals")).into_iter().flatten().flatten();
    Kept {
        world: folder.display().to_string(),
        journal: journals.map(|file| file.path()).max().map(|file| file.display().to_string()),
    }
}
