//! A comparison as text, as JSON and as JUnit XML.

use std::fmt;

use anyhow::Result;

use super::{Comparison, Finding, Row};
use crate::allowance::FAR_OVER;
use crate::options::CompareOptions;
use crate::output::{print_line, write_file, write_json};
use crate::report::Verdict;
use crate::report::junit::{self, Case, Outcome};

impl Comparison {
    /// Prints the comparison, and writes the files that were asked for.
    pub(crate) fn deliver(&self, options: &CompareOptions) -> Result<Verdict> {
        print_line(self);
        options.json.iter().try_for_each(|file| write_json(file, self))?;
        let xml = || junit::document("compare", &self.cases(), &self.to_string());
        options.junit.iter().try_for_each(|file| write_file(file, &xml()?))?;
        Ok(self.verdict)
    }

    /// Makes a test case of the runs' own verdicts, of each new fault, and of each figure that is judged.
    fn cases(&self) -> Vec<Case> {
        let undecided = if self.is_gate { Outcome::Error } else { Outcome::Skipped };
        let is_conclusive = self.sides.iter().all(|side| side.is_conclusive);
        let outcome = match &self.sides[1].runs {
            runs if self.began_to_fail => {
                let missed = runs.iter().find_map(|run| run["failures"][0].as_str());
                let missed = missed.map(|missed| format!("; one missed {missed}")).unwrap_or_default();
                Outcome::Failed(format!("the test went from passing to failing{missed}"))
            }
            _ => self.doubt.clone().map_or(Outcome::Passed, undecided),
        };
        let faults = self.new_faults.iter().map(|fault| {
            let [a, b] = self.sides.each_ref().map(|side| {
                let runs = side.runs_with(fault);
                format!("{} of {}", runs.iter().filter(|had_it| **had_it).count(), runs.len())
            });
            let outcome = Outcome::Failed(format!("the runs with {fault} went from {a} to {b}"));
            Case { name: format!("runs with {fault}"), outcome }
        });
        let figures = self.figures.iter().filter(|_| is_conclusive).filter_map(|row| {
            let [a, b] = row.medians.map(shown);
            let change =
                format!("{} went from {a} to {b}, and {} is allowed", row.figure, row.allowed.as_ref()?);
            let outcome = match row.finding? {
                Finding::Allowed => Outcome::Passed,
                Finding::Noise => Outcome::Skipped(format!("{change}, but that may be noise")),
                Finding::FarOver => undecided(format!(
                    "{change}; that is over {FAR_OVER} times as much, but the runs vary too much to tell, so make more"
                )),
                Finding::TooFewRuns => undecided(format!("{change}, but there are too few runs to tell")),
                Finding::NotMeasured => undecided(format!("{} was not measured on both sides", row.figure)),
                Finding::Regression => Outcome::Failed(change),
            };
            Some(Case { name: row.figure.clone(), outcome })
        });
        [Case { name: "the test still passes".into(), outcome }]
            .into_iter()
            .chain(faults)
            .chain(figures)
            .collect()
    }

    fn has_few_runs(&self) -> bool {
        self.alpha.is_some() && self.sides.iter().any(|side| side.runs.len() < self.runs_needed)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [a, b] = &self.sides;
        writeln!(f, "A: {}\nB: {}\n", a.heading(), b.heading())?;
        writeln!(
            f,
            "{:<30}{:>12}{:>12}{:>10}{:>8}{:>12}{:>7}",
            "", "A", "B", "change", "spread", "allowed", "p"
        )?;
        let (same, changed): (Vec<_>, Vec<_>) =
            self.figures.iter().partition(|row| row.medians[0] == row.medians[1]);
        changed.iter().try_for_each(|row| writeln!(f, "{}", row.line().trim_end()))?;
        let same = same.iter().filter(|row| row.medians[0].is_some()).count();
        let [passed_a, passed_b] = [a, b].map(|side| match side.runs.len() {
            1 => (side.passes() == 1).to_string(),
            runs => format!("{} of {runs}", side.passes()),
        });
        writeln!(f, "\n{same} figures are the same. Passed: {passed_a} -> {passed_b}")?;

        match self.alpha {
            None => writeln!(f, "note: noise was ignored, so the thresholds alone decide")?,
            Some(_) if self.has_few_runs() => writeln!(
                f,
                "note: too few runs to tell noise from change: that takes {} on each side, which `repeat` makes",
                self.runs_needed
            )?,
            Some(alpha) => writeln!(
                f,
                "note: these are medians; a change counts if p <= {alpha} (one-sided Mann-Whitney U, Holm's correction)"
            )?,
        }
        let is_about_time = |row: &&Row| row.figure.starts_with("tick.") || row.figure.starts_with("server.");
        if self.figures.iter().filter(is_about_time).any(|row| row.finding == Some(Finding::Regression)) {
            for (part, [a, b]) in &self.slower_parts {
                writeln!(f, "note: `{part}` went from {a} to {b} ms a tick")?;
            }
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        let mut is_open = self.has_few_runs();
        for case in self.cases() {
            match case.outcome {
                Outcome::Passed => {}
                Outcome::Failed(reason) => writeln!(f, "regression: {reason}")?,
                Outcome::Error(reason) | Outcome::Skipped(reason) => {
                    is_open = true;
                    writeln!(f, "undecided: {reason}")?;
                }
            }
        }
        f.write_str(match self.verdict {
            Verdict::Passed if is_open => "PASSED, in that no regression was shown",
            verdict => verdict.word(),
        })
    }
}

impl Row {
    fn line(&self) -> String {
        let [a, b] = self.medians;
        let base = a.filter(|a| *a != 0.0);
        let change = base.zip(b).map(|(a, b)| format!("{:+.1}%", (b / a - 1.0) * 100.0));
        let range = |values: &Vec<f64>| {
            let values = values.iter().copied();
            Some(values.clone().reduce(f64::max)? - values.reduce(f64::min)?)
        };
        let widest = self.values.iter().filter(|values| values.len() > 1).filter_map(range).reduce(f64::max);
        let spread = widest.zip(base).map(|(range, a)| format!("{:.0}%", range / a * 100.0));
        let finding = match self.finding {
            None | Some(Finding::Allowed) => "",
            Some(Finding::Noise) => "may be noise",
            Some(Finding::FarOver) => "far over",
            Some(Finding::TooFewRuns) => "too few runs",
            Some(Finding::NotMeasured) => "not measured",
            Some(Finding::Regression) => "REGRESSION",
        };
        format!(
            "{:<30}{:>12}{:>12}{:>10}{:>8}{:>12}{:>7}  {finding}",
            self.figure,
            shown(a),
            shown(b),
            change.unwrap_or_default(),
            spread.unwrap_or_default(),
            self.allowed.as_deref().unwrap_or_default(),
            self.p.filter(|_| widest.is_some()).map(|p| format!("{p:.3}")).unwrap_or_default(),
        )
    }
}

fn shown(figure: Option<f64>) -> String {
    figure.map_or("-".to_owned(), |figure| figure.to_string())
}
