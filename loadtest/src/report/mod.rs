//! The report of a run, as text, as JSON and as a page.

mod html;
pub(crate) mod junit;
mod map;
pub(crate) mod record;
mod summary;
mod terms;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use junit::{Case, Outcome};
use serde_json::Value;
pub(crate) use summary::{Kept, OVERLOADED_PERCENT, Report, Timeline, Verdict};
pub(crate) use terms::Terms;

use crate::options::Outputs;
use crate::output::{print_line, write_file, write_json};

impl Report {
    /// Prints the summary, and writes the files that were asked for.
    pub(crate) fn deliver(&self, outputs: &Outputs) -> Result<Verdict> {
        print_line(self);
        outputs.json.iter().try_for_each(|file| write_json(file, self))?;
        outputs.html.iter().try_for_each(|file| write_file(file, &html::page(self)?))?;
        outputs.junit.iter().try_for_each(|file| write_file(file, &self.junit()?))?;
        Ok(self.verdict)
    }

    /// Makes a test case of each threshold, and one of whether the run could be judged.
    fn junit(&self) -> Result<String> {
        let is_judged = self.verdict != Verdict::Inconclusive;
        let mut cases = vec![Case {
            name: "the run is conclusive".into(),
            outcome: if is_judged { Outcome::Passed } else { Outcome::Error(self.notes.join("; ")) },
        }];
        cases.extend(self.thresholds.iter().map(|threshold| Case {
            name: threshold.to_string(),
            outcome: match threshold.failure(&self.figures.0) {
                _ if !is_judged => Outcome::Skipped("the run was inconclusive".into()),
                Some(failure) => Outcome::Failed(failure),
                None => Outcome::Passed,
            },
        }));
        junit::document(self.run["scenario"].as_str().unwrap_or("run"), &cases, &self.to_string())
    }
}

/// Reads a JSON report of any release.
pub(crate) fn read(file: &Path) -> Result<Value> {
    // Far more than any report, and yet a wrong file cannot fill the memory.
    const MAX_BYTES: u64 = 64 << 20;
    let mut text = String::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_BYTES).read_to_string(&mut text))
        .with_context(|| format!("cannot read {}", file.display()))?;
    let report: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not JSON", file.display()))?;
    ensure!(report["passed"].is_boolean(), "{} is not a report of lambeer-loadtest --json", file.display());
    Ok(report)
}
