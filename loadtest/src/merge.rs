//! `lambeer-loadtest merge`: one verdict from the shares of a run.
//!
//! A share's report carries its raw counts and histograms. Those are combined, and the figures are then worked out by
//! the same code as for a single generator.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::measure::{BotMeasurements, CutShort, ServerMeasurements};
use crate::plan::Plan;
use crate::report::record::flattened;
use crate::report::{self, Report, Terms, Timeline};
use crate::share::Share;
use crate::threshold::Threshold;

/// If the shares measured together for less of the time than this, the server did not have the whole load.
const LEAST_OVERLAP: f64 = 0.8;

/// How many of the squares that its bots visited a share passes on, which keeps its report small.
const MAX_VISITED: usize = 5000;

/// The `share` of a report.
#[derive(Serialize, Deserialize)]
struct Part {
    is: Share,
    /// The terms of the whole run.
    terms: Terms,
    bots: BotMeasurements,
    server: ServerMeasurements,
}

/// Makes one share's report. It answers only for its own bots, since a threshold is about the whole run.
pub(crate) fn report_of_share(
    plan: &Plan,
    terms: Terms,
    mut bots: BotMeasurements,
    server: ServerMeasurements,
) -> Result<Report> {
    let is = plan.share();
    let players = plan.cast().iter().filter(|role| role.share == is.number).count() as u32;
    let mut own = Terms { players, has_rcon: false, asked: Vec::new(), ..terms.clone() };
    own.notes.push(format!("this is share {is}, judged only on its bots' playing; `merge` judges the run"));
    let step = bots.visited.len().div_ceil(MAX_VISITED).max(1);
    bots.visited = bots.visited.into_iter().step_by(step).collect();

    let part = Part { is, terms, bots, server };
    let share = serde_json::to_value(&part)?;
    let mut report = Report::new(own, part.bots, &part.server);
    report.share = share;
    Ok(report)
}

pub(crate) fn run(files: &[PathBuf], thresholds: Vec<Threshold>) -> Result<Report> {
    let mut parts = files.iter().map(|file| Ok((&**file, read(file)?))).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|(_, part)| part.is.number);
    check_one_whole_run(&parts)?;
    let mut parts: Vec<_> = parts.into_iter().map(|(_, part)| part).collect();
    for Part { is, bots, .. } in &mut parts {
        if let Some(CutShort { text, .. }) = &mut bots.cut_short {
            *text = format!("in share {is}, {text}");
        }
    }
    let apart = overlap(&parts).filter(|overlap| *overlap < LEAST_OVERLAP).map(|overlap| {
        format!(
            "the shares measured together for only {:.0}% of the time, or are of different runs",
            overlap * 100.0
        )
    });
    let machines = distinct(&parts, "machine");
    let builds = distinct(&parts, "build");

    // The first share that could read the server's metrics speaks for the server, and its clock is the charts'.
    let lead = parts.iter().position(|part| part.server.measured.is_some()).unwrap_or(0);
    let Part { mut terms, mut bots, mut server, .. } = parts.remove(lead);
    for part in parts {
        bots.absorb(part.bots);
        server.absorb(part.server);
    }
    terms.doubt = apart;
    terms.asked.extend(thresholds);
    terms.run["machine"] = machines;
    terms.run["build"] = builds;
    Ok(Report::new(terms, bots, &server))
}

fn read(file: &Path) -> Result<Part> {
    let report = report::read(file)?;
    let name = file.display();
    ensure!(!report["share"].is_null(), "{name} is the report of a whole run, and not of a --share");
    let damaged = || format!("{name} is damaged, or from another version of lambeer-loadtest");
    ensure!(report["run"].is_object() && report["settings"].is_object(), damaged());
    let mut part = Part::deserialize(&report["share"]).with_context(damaged)?;
    let timeline = Timeline::deserialize(&report["timeline"]).with_context(damaged)?;
    part.bots.timeline = timeline.bots;
    part.server.timeline = timeline.server;
    part.terms.run = report["run"].clone();
    part.terms.settings = report["settings"].clone();
    Ok(part)
}

/// Refuses parts, in order of their shares, unless they are of one run and have each of its shares once.
fn check_one_whole_run(parts: &[(&Path, Part)]) -> Result<()> {
    let identity = |part: &Part| {
        let run = ["run_id", "tag", "generators", "server_version"];
        let mut identity = flattened(&part.terms.settings);
        identity.extend(run.map(|key| (key.to_owned(), part.terms.run[key].clone())));
        identity
    };
    for [(a_file, a), (b_file, b)] in parts.array_windows() {
        let files = format!("{} and {}", a_file.display(), b_file.display());
        let [ours, theirs] = [a, b].map(identity);
        if let Some(key) = ours.keys().chain(theirs.keys()).find(|key| ours.get(*key) != theirs.get(*key)) {
            let [a, b] = [&ours, &theirs].map(|identity| identity.get(key).unwrap_or(&Value::Null));
            bail!("{files} are of different runs: {key} is {a} and {b}");
        }
        ensure!(a.is.number != b.is.number, "{files} are both share {}", a.is);
    }
    let count = parts.iter().map(|(_, part)| part.is.count).max().unwrap_or(1);
    let shares = (1..=count).map(|number| Share { number, count });
    let missing: Vec<_> =
        shares.filter(|share| parts.iter().all(|(_, part)| part.is != *share)).map(String::from).collect();
    ensure!(missing.is_empty(), "there is no report of share {}", missing.join(" or "));
    Ok(())
}

/// Returns how much of the time that any share measured was measured by all, going by the server's frames.
fn overlap(parts: &[Part]) -> Option<f64> {
    let ends = |end: usize| parts.iter().filter_map(move |part| Some(part.bots.frames?[end]));
    let by_all = ends(1).min()?.saturating_sub(ends(0).max()?);
    let by_any = ends(1).max()?.saturating_sub(ends(0).min()?);
    Some(f64::from(by_all) / f64::from(by_any))
}

/// Lists the values that the shares have for one key of `run`.
fn distinct(parts: &[Part], key: &str) -> Value {
    let values: std::collections::BTreeSet<_> =
        parts.iter().filter_map(|part| part.terms.run[key].as_str()).collect();
    Vec::from_iter(values).join("; ").into()
}
