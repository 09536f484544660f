//! One side of a comparison: a report, or those of repeated runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use super::faults::{self, has_crashed};
use crate::figures::Figures;
use crate::options::MAX_RUNS;
use crate::report::record::flattened;
use crate::report::{self, OVERLOADED_PERCENT};

/// What every release's reports say of their conditions.
const CONDITIONS: [&str; 10] = [
    "scenario",
    "layout",
    "duration_s",
    "latency_ms",
    "jitter_ms",
    "loss",
    "seed",
    "machine",
    "version",
    "server_version",
];

/// The settings that `CONDITIONS` has already.
const REPEATED: [&str; 7] = ["players", "layout", "duration_s", "latency", "jitter", "loss", "seed"];

/// Two sets of rules may differ in thousands of places.
const MAX_DIFFERENCES: usize = 20;

pub(super) struct Side {
    pub(super) name: String,
    /// The runs that were conclusive, or all of them if none was.
    pub(super) runs: Vec<Value>,
    pub(super) is_conclusive: bool,
    pub(super) left_out: usize,
    /// The faults of every run, even one that was left out.
    pub(super) faults: Vec<Vec<&'static str>>,
}

/// Lists the JSON files in a folder.
pub(crate) fn reports_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    files.sort();
    Ok(files)
}

impl Side {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let files = if path.is_dir() { reports_in(path)? } else { vec![path.to_owned()] };
        ensure!((1..=MAX_RUNS).contains(&files.len()), "{name} must hold 1 to {MAX_RUNS} JSON reports");
        let mut runs: Vec<Value> = Vec::new();
        for file in &files {
            let run = report::read(file)?;
            ensure!(run["share"].is_null(), "{} is only a share of a run; `merge` it first", file.display());
            // A copy would count as evidence that the figure is steady.
            ensure!(!runs.contains(&run), "{} is a copy of another report in {name}", file.display());
            runs.push(run);
        }
        let faults = runs.iter().map(faults::of).collect();
        // A server that crashes cuts its run short, but that counts against it.
        let is_sound = |run: &Value| run["verdict"] != "inconclusive" || has_crashed(run);
        let is_conclusive = runs.iter().any(is_sound);
        runs.retain(|run| is_sound(run) || !is_conclusive);
        Ok(Self { name, left_out: files.len() - runs.len(), runs, is_conclusive, faults })
    }

    /// Returns a figure's value in each run that measured it.
    pub(super) fn values(&self, path: &str) -> Vec<f64> {
        self.runs.iter().filter_map(|run| Figures::find(run, path)).collect()
    }

    /// Returns whether each run failed.
    pub(super) fn failures(&self) -> Vec<bool> {
        self.runs.iter().map(|run| run["passed"] == false).collect()
    }

    /// Returns whether each run had this fault.
    pub(super) fn runs_with(&self, fault: &str) -> Vec<bool> {
        self.faults.iter().map(|faults| faults.contains(&fault)).collect()
    }

    pub(super) fn passes(&self) -> usize {
        self.runs.iter().filter(|run| run["passed"] == true).count()
    }

    /// Returns the name, the number of runs, and the server that they were of.
    pub(super) fn heading(&self) -> String {
        let [version, build] =
            ["server_version", "server_build"].map(|key| self.all(|run| run["run"].get(key).cloned()));
        let runs = if self.runs.len() == 1 { "1 run".into() } else { format!("{} runs", self.runs.len()) };
        format!("{} ({runs}; server {version}, build {build})", self.name)
    }

    /// Lists the distinct values that the runs have for something.
    fn all(&self, read: impl Fn(&Value) -> Option<Value>) -> String {
        let shown = |run| match read(run) {
            None | Some(Value::Null) => "-".to_owned(),
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
        };
        Vec::from_iter(self.runs.iter().map(shown).collect::<BTreeSet<_>>()).join(" and ")
    }

    fn has_settings(&self) -> bool {
        self.runs.iter().all(|run| run["settings"].is_object())
    }

    /// Says what makes this side's own runs less than trustworthy.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let name = &self.name;
        let late =
            self.values("generator.late_percent").iter().filter(|late| **late > OVERLOADED_PERCENT).count();
        let builds: BTreeSet<_> = self.runs.iter().map(|run| run["run"]["server_build"].as_str()).collect();
        let warnings = [
            (self.left_out > 0, format!("{} inconclusive runs of {name} were left out", self.left_out)),
            (!self.is_conclusive, format!("no run of {name} was conclusive")),
            (
                late > 0,
                format!("the generator was overloaded in {late} runs of {name}, which spoils their timings"),
            ),
            (self.is_conclusive && self.passes() == 0, format!("no run of {name} passed")),
            (builds.len() > 1, format!("{name} has runs of several builds of the server")),
            (
                !self.has_settings(),
                format!("{name} is from an earlier release, which recorded few settings and no build"),
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }
}

/// Says which conditions are not the same in every run of both sides.
pub(super) fn differences(sides: &[Side; 2]) -> Vec<String> {
    let have_settings = sides.iter().all(Side::has_settings);
    let conditions = |run: &Value| {
        let mut all: Map<_, _> =
            CONDITIONS.iter().map(|key| ((*key).to_owned(), run["run"][key].clone())).collect();
        all.insert("players".into(), run["players"]["requested"].clone());
        if have_settings {
            all.insert("generators".into(), run["run"]["generators"].clone());
            all.insert("the load tester's build".into(), run["run"]["build"].clone());
            let is_new = |key: &str| key.strip_prefix("options.").is_none_or(|key| !REPEATED.contains(&key));
            all.extend(flattened(&run["settings"]).into_iter().filter(|(key, _)| is_new(key)));
        }
        Value::Object(all)
    };
    let sides = sides.each_ref().map(|side| Side {
        name: String::new(),
        runs: side.runs.iter().map(conditions).collect(),
        faults: Vec::new(),
        ..*side
    });
    let runs = || sides.iter().flat_map(|side| &side.runs);
    let keys: BTreeSet<_> = runs().flat_map(crate::figures::entries).map(|(key, _)| key).collect();
    let differing: Vec<_> =
        keys.into_iter().filter(|key| runs().any(|run| run[key] != sides[0].runs[0][key])).collect();
    let lines = differing.iter().take(MAX_DIFFERENCES).map(|key| {
        let [a, b] = sides.each_ref().map(|side| side.all(|run| run.get(key).cloned()));
        format!("the runs differ in {key}: {a} -> {b}")
    });
    let more = differing.len().checked_sub(MAX_DIFFERENCES).filter(|more| *more > 0);
    lines.chain(more.map(|more| format!("they differ in {more} more settings"))).collect()
}
