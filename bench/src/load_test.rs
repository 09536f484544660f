//! Running a load tester, and reading its report.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

/// The report of one run.
pub(crate) struct Report(Value);

impl Report {
    /// Runs a load tester. A run that misses a threshold still has figures, so it is only remarked on.
    pub(crate) fn of(program: &Path, arguments: impl IntoIterator<Item = String>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("report.json");
        let output = Command::new(program)
            .args(arguments)
            .arg("--json")
            .arg(&file)
            // The world of a run that fails is kept in the temporary folder, and so goes with this one.
            .env("TMPDIR", folder.path())
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {}", program.display()))?;
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let report =
            std::fs::read(file).ok().with_context(|| format!("the load test did not run: {said}"))?;
        if !output.status.success() {
            let remarks =
                said.lines().filter(|line| line.starts_with("missed:") || line.starts_with("note:"));
            remarks.for_each(|line| eprintln!("  {line}"));
        }
        Ok(Self(serde_json::from_slice(&report)?))
    }

    /// Returns a figure such as `tick.p50_ms`, or NaN if it was not measured.
    pub(crate) fn figure(&self, path: &str) -> f64 {
        path.split('.').fold(&self.0, |value, key| &value[key]).as_f64().unwrap_or(f64::NAN)
    }
}
