//! `lambeer-loadtest capacity`: the most players that meet the thresholds.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::output::print_line;
use crate::plan::Plan;
use crate::report::{Report, Verdict};
use crate::run::Keep;

/// What a server must meet when the user names nothing. A percentile is the top of its bucket, so 20 means
/// anything up to 20 ms.
const DEFAULT_THRESHOLDS: [&str; 2] = ["tick.p99_ms<=20", "net.delivered>=0.9"];

/// Each try is shorter than an ordinary run, since there are several.
const DEFAULT_DURATION: Duration = Duration::from_secs(15);

/// The search ends when the answer is known to within this share.
const PRECISION: f64 = 0.05;

/// Fills in the search's defaults.
pub(crate) fn prepare(plan: Plan) -> Result<Plan> {
    let mut plan = plan.for_many_runs("capacity")?;
    // The search fails runs on purpose and keeps none, so a journal would only lower its answer.
    plan.options.sets.insert(0, "journal.max_mb=0".into());
    if plan.options.thresholds.is_empty() {
        plan.options.thresholds =
            DEFAULT_THRESHOLDS.iter().map(|text| text.parse().expect("these name real figures")).collect();
    }
    plan.duration = plan.options.duration.map_or(DEFAULT_DURATION, |span| span.0);
    let is_blind = plan.options.server.is_some() && plan.options.metrics.is_none();
    let needs_metrics = |path: &str| path.starts_with("tick.") || path.starts_with("server.");
    if let Some(threshold) = plan.asked().find(|threshold| is_blind && needs_metrics(threshold.path())) {
        bail!("{threshold} cannot be measured without --metrics; give that, or other thresholds");
    }
    Ok(plan)
}

/// Doubles the players until a run fails, and then halves the gap.
pub(crate) fn run(mut plan: Plan, most: u32) -> Result<Verdict> {
    plan.players = plan.players.min(most);
    print_line(&format!(
        "Looking for the most players that meet {}",
        plan.options.thresholds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    ));

    let [mut best, mut limit]: [Option<(u32, Report)>; 2] = [None, None];
    loop {
        let report = crate::run::run(&plan, Keep::Never)?;
        print_line(&format!("{:>5} players: {}", plan.players, report.in_brief()));
        if report.was_cut_short() {
            return report.deliver(&plan.options.outputs);
        }
        let bound = if report.verdict == Verdict::Passed { &mut best } else { &mut limit };
        *bound = Some((plan.players, report));
        let passed = best.as_ref().map_or(0, |(players, _)| *players);
        plan.players = match limit {
            None if passed < most => (passed * 2).min(most),
            Some((failed, _)) if f64::from(failed - passed) > (f64::from(passed) * PRECISION).max(1.0) => {
                passed.midpoint(failed)
            }
            _ => break,
        };
    }
    let Some((players, report)) = best else {
        let verdict =
            limit.map_or(Ok(Verdict::Failed), |(_, report)| report.deliver(&plan.options.outputs))?;
        print_line(&match verdict {
            Verdict::Inconclusive => {
                "Capacity: unknown. The generator could not keep up with even one player."
            }
            _ => "Capacity: not even one player meets the thresholds.",
        });
        return Ok(verdict);
    };
    let verdict = report.deliver(&plan.options.outputs)?;
    print_line(&match limit {
        None => format!("Capacity: at least {players} players, the most that was tried."),
        Some((_, report)) if report.verdict == Verdict::Inconclusive => {
            format!(
                "Capacity: at least {players} players. Beyond that the generator, and not the server, gave out."
            )
        }
        Some((failed, _)) => format!("Capacity: {players} players; {failed} do not meet the thresholds."),
    });
    Ok(verdict)
}
