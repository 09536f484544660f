//! The figures of a run, and its verdict.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::terms::Terms;
use crate::figures::Figures;
use crate::measure::{BotMeasurements, Cause, Sample, ServerMeasurements, ServerSample};
use crate::threshold::Threshold;
use crate::units::rounded;

/// A generator that is late for more of the time than this cannot be trusted to have loaded the server.
pub(crate) const OVERLOADED_PERCENT: f64 = 5.0;

/// The figures that a late generator spoils.
const TIMED: [&str; 6] = ["tick.", "net.", "age.", "hits.", "server.", "generator."];

const LINE_WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Passed,
    Failed,
    /// The run was cut short, the generator could not keep up, or several did not play together.
    Inconclusive,
}

impl Verdict {
    pub(crate) fn word(self) -> &'static str {
        ["PASSED", "FAILED", "INCONCLUSIVE"][self as usize]
    }
}

#[derive(Serialize)]
pub(crate) struct Report {
    passed: bool,
    pub(crate) verdict: Verdict,
    cut_short: Option<Cause>,
    #[serde(flatten)]
    pub(super) figures: Figures,
    /// The mean time of each module in a tick.
    parts_ms: BTreeMap<String, f64>,
    pub(super) thresholds: Vec<Threshold>,
    pub(super) failures: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) refusals: Value,
    pub(super) run: Value,
    pub(super) settings: Value,
    /// The data directory of a run that did not pass, and its journal.
    pub(crate) kept: Option<Kept>,
    pub(super) timeline: Timeline,
    /// What `merge` needs of one generator's share.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(crate) share: Value,
    #[serde(skip)]
    pub(super) played: BotMeasurements,
}

#[derive(Serialize)]
pub(crate) struct Kept {
    pub(crate) world: String,
    pub(crate) journal: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Timeline {
    pub(super) ramp_s: f64,
    pub(crate) bots: Vec<Sample>,
    pub(crate) server: Vec<ServerSample>,
}

impl Report {
    pub(crate) fn new(terms: Terms, mut played: BotMeasurements, observed: &ServerMeasurements) -> Self {
        let figures = Figures::new(terms.players, &played, observed);
        let thresholds = terms.thresholds();
        let failed: Vec<_> = thresholds
            .iter()
            .filter_map(|threshold| Some((threshold, threshold.failure(&figures.0)?)))
            .collect();
        let late_percent =
            Figures::find(&figures.0, "generator.late_percent").filter(|late| *late > OVERLOADED_PERCENT);
        let is_timed = |threshold: &Threshold| TIMED.iter().any(|group| threshold.path().starts_with(group));
        // A late generator sends less than it should, so a timing that is met proves as little as one missed.
        let is_spoilt = late_percent.is_some() && terms.asked.iter().any(is_timed);
        let verdict = match &failed[..] {
            _ if played.cut_short.is_some() || terms.doubt.is_some() => Verdict::Inconclusive,
            failed if is_spoilt && failed.iter().all(|(threshold, _)| is_timed(threshold)) => {
                Verdict::Inconclusive
            }
            [] => Verdict::Passed,
            _ => Verdict::Failed,
        };
        let mut notes: Vec<_> =
            played.cut_short.iter().map(|it| format!("the run ended early: {}", it.text)).collect();
        notes.extend(terms.doubt);
        notes.extend(late_percent.map(|late| {
            format!("the generator was overloaded, and late {late:.0}% of the time: timings say more of it than of the server")
        }));
        notes.extend(played.join_trouble());
        notes.extend(terms.notes);
        notes.extend(observed.errors.iter().cloned());
        notes.extend(
            played.endings.iter().take(3).map(|(cause, count)| format!("{count} connections ended: {cause}")),
        );
        Self {
            passed: verdict == Verdict::Passed,
            verdict,
            cut_short: played.cut_short.as_ref().map(|it| it.cause),
            failures: failed.into_iter().map(|(_, failure)| failure).collect(),
            thresholds,
            parts_ms: observed.measured.as_ref().map(|period| period.parts_ms()).unwrap_or_default(),
            figures,
            notes,
            refusals: json!(played.counts.refusals),
            run: terms.run,
            settings: terms.settings,
            kept: None,
            share: Value::Null,
            timeline: Timeline {
                ramp_s: rounded(played.ramp.as_secs_f64()).unwrap_or_default(),
                bots: std::mem::take(&mut played.timeline),
                server: observed.timeline.clone(),
            },
            played,
        }
    }

    pub(crate) fn was_cut_short(&self) -> bool {
        self.cut_short.is_some()
    }

    pub(crate) fn was_interrupted(&self) -> bool {
        self.cut_short == Some(Cause::Interrupted)
    }

    /// Returns the verdict and its first reason, on one line.
    pub(crate) fn in_brief(&self) -> String {
        let tick = Figures::find(&self.figures.0, "tick.p99_ms").map(|ms| format!("tick p99 {ms} ms"));
        let excuse = self.notes.first().filter(|_| self.verdict == Verdict::Inconclusive);
        format!(
            "{}  {}",
            self.verdict.word(),
            excuse.or(self.failures.first()).or(tick.as_ref()).map_or("", String::as_str)
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (group, figures) in self.figures.groups() {
            let mut line = format!("{group:<9}");
            for entry in figures.map(|(name, value)| format!("  {name} {value}")) {
                if line.len() + entry.len() > LINE_WIDTH {
                    writeln!(f, "{}", std::mem::replace(&mut line, " ".repeat(9)))?;
                }
                line += &entry;
            }
            writeln!(f, "{line}")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "missed: {failure}"))?;
        self.kept.iter().try_for_each(|kept| writeln!(f, "{kept}"))?;
        f.write_str(self.verdict.word())
    }
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "kept: the world is in {}", self.world)?;
        let Some(journal) = &self.journal else { return Ok(()) };
        write!(f, "\nkept: to replay the run, `lambeer-server replay {journal}`")?;
        write!(
            f,
            "\nkept: to host its world, `lambeer-server replay {journal} --save-to DIR` writes it with its settings"
        )
    }
}
