//! `lambeer-loadtest compare`: what changed between two sets of reports, and whether that is a regression.
//!
//! A figure regresses if its median is worse by more than is allowed, and the runs show that to be more than noise.

mod faults;
mod show;
mod side;
mod statistics;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Serialize;
use side::Side;
pub(crate) use side::reports_in;
use statistics::{holm, least_p, mann_whitney, median};

use crate::allowance::Allowance;
use crate::figures::{Figures, entries};
use crate::options::CompareOptions;
use crate::output::check_writable;
use crate::report::Verdict;
use crate::units::rounded;

#[derive(Serialize)]
pub(crate) struct Comparison {
    verdict: Verdict,
    #[serde(skip)]
    sides: [Side; 2],
    /// The accepted chance of a false alarm, or `None` if noise is ignored.
    alpha: Option<f64>,
    /// How many runs on each side it takes for any change to be told from noise.
    runs_needed: usize,
    /// Whether a question that cannot be answered fails the comparison.
    #[serde(skip)]
    is_gate: bool,
    /// Whether runs that passed on one side fail on the other.
    began_to_fail: bool,
    /// The faults that the later runs have, and the earlier ones never had or had clearly less often.
    new_faults: Vec<&'static str>,
    /// Why the runs as a whole cannot show that nothing regressed.
    doubt: Option<String>,
    figures: Vec<Row>,
    /// The parts of the tick that grew most, with their medians in milliseconds.
    slower_parts: Vec<(String, [f64; 2])>,
    warnings: Vec<String>,
}

/// One figure on both sides.
#[derive(Serialize)]
struct Row {
    figure: String,
    values: [Vec<f64>; 2],
    medians: [Option<f64>; 2],
    allowed: Option<String>,
    /// The p-value of its being worse, adjusted for the number of figures that are judged.
    p: Option<f64>,
    finding: Option<Finding>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Finding {
    Allowed,
    /// It is worse than is allowed, but the runs vary too much for that to show a change.
    Noise,
    /// The runs vary too much to show a change, but it is so much worse that they cannot pass either.
    FarOver,
    /// It is worse than is allowed, in too few runs for any change to be shown.
    TooFewRuns,
    /// It was measured before, or was asked for by name, and yet cannot be compared.
    NotMeasured,
    Regression,
}

impl Comparison {
    pub(crate) fn new(options: &CompareOptions) -> Result<Self> {
        let alpha = options.alpha.0;
        ensure!((1e-6..=0.5).contains(&alpha), "--alpha must be from 0.0001% to 50%");
        check_writable(options.json.iter().chain(&options.junit))?;
        let sides = [Side::read(&options.a)?, Side::read(&options.b)?];
        let mut figures: Vec<_> = Figures::paths().into_iter().map(|path| Row::new(path, &sides)).collect();
        let tests = judge(&mut figures, options);

        let runs_needed = (1..).find(|runs| can_tell([*runs; 2], tests, alpha)).expect("alpha is above 0");
        let doubt = doubt(&sides, if options.ignore_noise { 1 } else { runs_needed });

        let [a, b] = &sides;
        let began_to_fail = b.is_conclusive && is_more_common([a.failures(), b.failures()], alpha);
        let later_faults: BTreeSet<_> = b.faults.iter().flatten().copied().collect();
        let is_new =
            |fault: &&str| a.is_conclusive && is_more_common([a.runs_with(fault), b.runs_with(fault)], alpha);
        let new_faults: Vec<_> = later_faults.into_iter().filter(is_new).collect();
        let is_conclusive = a.is_conclusive && b.is_conclusive;
        let has = |finding| figures.iter().any(|row| row.finding == Some(finding));
        // Two files and nothing more is a look at what changed, which the first release never failed.
        let is_gate = options.a.is_dir()
            || options.b.is_dir()
            || !options.allowances.is_empty()
            || options.ignore_noise;
        let verdict =
            if began_to_fail || !new_faults.is_empty() || (is_conclusive && has(Finding::Regression)) {
                Verdict::Failed
            } else if is_gate
                && (doubt.is_some()
                    || [Finding::FarOver, Finding::TooFewRuns, Finding::NotMeasured].into_iter().any(has))
            {
                Verdict::Inconclusive
            } else {
                Verdict::Passed
            };
        Ok(Self {
            verdict,
            alpha: Some(alpha).filter(|_| !options.ignore_noise),
            runs_needed,
            is_gate,
            began_to_fail,
            new_faults,
            doubt,
            figures,
            slower_parts: slower_parts(&sides),
            warnings: sides.iter().flat_map(Side::warnings).chain(side::differences(&sides)).collect(),
            sides,
        })
    }
}

impl Row {
    fn new(figure: String, sides: &[Side; 2]) -> Self {
        let values = sides.each_ref().map(|side| side.values(&figure));
        // The middle of an even number of figures has one more decimal than they do.
        let medians = values.each_ref().map(|values| median(values).map(|it| (it * 1e5).round() / 1e5));
        Self { figure, values, medians, allowed: None, p: None, finding: None }
    }
}

/// Returns whether something happens in the later runs, and never did in the earlier ones or did clearly less often.
fn is_more_common(sides: [Vec<bool>; 2], alpha: f64) -> bool {
    let [earlier, later] = sides.each_ref().map(|runs| Vec::from_iter(runs.iter().copied().map(f64::from)));
    // On values of 0 and 1, the test is Fisher's exact test.
    let is_shown = mann_whitney(&earlier, &later) <= alpha;
    sides[1].contains(&true) && (!sides[0].contains(&true) || is_shown)
}

fn doubt(sides: &[Side; 2], runs_needed: usize) -> Option<String> {
    let later = &sides[1];
    if !sides.iter().all(|side| side.is_conclusive) {
        Some("a side has no conclusive run".into())
    } else if let Some(side) = sides.iter().find(|side| side.left_out > 0 && side.runs.len() < runs_needed) {
        Some(format!(
            "{} has too few conclusive runs: {} of the {runs_needed} needed",
            side.name,
            side.runs.len()
        ))
    } else {
        (later.passes() == 0).then(|| format!("{} has no run that passed", later.name))
    }
}

/// Gives a finding to each figure that has an allowance, and returns how many could be tested.
fn judge(figures: &mut [Row], options: &CompareOptions) -> usize {
    let allowances = Allowance::in_force(&options.allowances);
    let mut tested = Vec::new();
    let mut p_values = Vec::new();
    for row in figures {
        let Some(allowance) = allowances.iter().find(|it| it.path == row.figure) else { continue };
        row.allowed = Some(allowance.to_string());
        if let [Some(a), Some(b)] = row.medians {
            let worse =
                |values: &Vec<f64>| values.iter().map(|value| value * allowance.sign).collect::<Vec<_>>();
            p_values.push(mann_whitney(&worse(&row.values[0]), &worse(&row.values[1])));
            tested.push((row, allowance.is_exceeded(a, b), allowance.is_far_exceeded(a, b)));
        } else if row.medians[0].is_some() || options.allowances.iter().any(|it| it.path == row.figure) {
            row.finding = Some(Finding::NotMeasured);
        }
    }
    let alpha = options.alpha.0;
    for ((row, is_exceeded, is_far_exceeded), p) in tested.into_iter().zip(holm(&p_values)) {
        row.p = Some(p);
        row.finding = Some(match row.values.each_ref().map(Vec::len) {
            _ if !is_exceeded => Finding::Allowed,
            _ if options.ignore_noise || p <= alpha => Finding::Regression,
            runs if !can_tell(runs, p_values.len(), alpha) => Finding::TooFewRuns,
            _ if is_far_exceeded => Finding::FarOver,
            _ => Finding::Noise,
        });
    }
    p_values.len()
}

/// Returns whether so many runs could show one figure to have changed, among so many `tests`.
fn can_tell([a, b]: [usize; 2], tests: usize, alpha: f64) -> bool {
    least_p(a, b) * tests.max(1) as f64 <= alpha
}

/// Finds where in the tick a regression may be.
fn slower_parts(sides: &[Side; 2]) -> Vec<(String, [f64; 2])> {
    const SHOWN: usize = 3;
    if !sides.iter().flat_map(|side| &side.runs).all(|run| run["parts_ms"].is_object()) {
        return Vec::new();
    }
    let median_ms = |side: &Side, part: &str| {
        let times: Vec<_> =
            side.runs.iter().map(|run| run["parts_ms"][part].as_f64().unwrap_or(0.0)).collect();
        median(&times).and_then(rounded).unwrap_or(0.0)
    };
    let mut parts: Vec<_> = entries(&sides[1].runs[0]["parts_ms"])
        .map(|(part, _)| (part.clone(), sides.each_ref().map(|side| median_ms(side, part))))
        .filter(|(_, [a, b])| b > a)
        .collect();
    parts.sort_by(|(_, one), (_, other)| (other[1] - other[0]).total_cmp(&(one[1] - one[0])));
    parts.truncate(SHOWN);
    parts
}
