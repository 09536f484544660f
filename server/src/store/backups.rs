//! Copies of the world, in the `backups` folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use lambeer_settings::Settings;

use super::{WORLD_FILE, database};
use crate::data_dir::DataDir;

/// Only backups of this occasion are ever deleted.
const SCHEDULED: &str = "scheduled";

/// A name for a new backup. Names of one occasion sort by age.
pub(super) fn new_path(data: &DataDir, occasion: &str) -> PathBuf {
    let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "-");
    data.file("backups").join(format!("{occasion}-{time}.db"))
}

pub(super) fn write(data: &DataDir, to: &Path) -> Result<()> {
    let world = data.file(WORLD_FILE);
    database::copy(&world, to).with_context(|| format!("cannot back up {}", world.display()))
}

/// The scheduled backups, oldest first.
fn scheduled(data: &DataDir) -> Vec<PathBuf> {
    let entries = fs::read_dir(data.file("backups")).into_iter().flatten().flatten();
    let is_scheduled = |name: &str| name.starts_with(&format!("{SCHEDULED}-")) && name.ends_with("Z.db");
    let mut paths: Vec<_> = entries
        .filter(|entry| is_scheduled(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Backups of a running world, each made on a thread of its own.
pub(crate) struct Backups {
    data: DataDir,
    every: Duration,
    keep: usize,
    due_at: Instant,
    scheduled: Option<JoinHandle<Result<()>>>,
}

impl Backups {
    /// Until there is a scheduled backup, the schedule counts `world_time`.
    pub(crate) fn new(settings: &Settings, data: &DataDir, world_time: Duration) -> Self {
        let every = Duration::from_secs(settings.backup.every_s.into());
        // The schedule runs on across restarts, or a server that restarts often would never back up.
        let age = |path: PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let due_at =
            Instant::now() + every.saturating_sub(scheduled(data).pop().and_then(age).unwrap_or(world_time));
        Self { data: data.clone(), every, keep: settings.backup.keep as usize, due_at, scheduled: None }
    }

    /// A name for a backup that an admin asks for.
    pub(crate) fn manual_path(data: &DataDir) -> PathBuf {
        new_path(data, "manual")
    }

    /// Begins a backup.
    pub(crate) fn begin(&self, to: PathBuf) -> JoinHandle<Result<()>> {
        self.begin_then(to, |_| {})
    }

    /// Begins a scheduled backup if one is due.
    pub(crate) fn run(&mut self, now: Instant) {
        if self.every.is_zero()
            || now < self.due_at
            || self.scheduled.as_ref().is_some_and(|last| !last.is_finished())
        {
            return;
        }
        self.due_at = now + self.every;
        let keep = self.keep;
        self.scheduled = Some(self.begin_then(new_path(&self.data, SCHEDULED), move |data| {
            for old in scheduled(data).into_iter().rev().skip(keep) {
                fs::remove_file(&old)
                    .unwrap_or_else(|error| tracing::warn!("cannot delete {}: {error}", old.display()));
            }
        }));
    }

    fn begin_then(
        &self,
        to: PathBuf,
        after: impl FnOnce(&DataDir) + Send + 'static,
    ) -> JoinHandle<Result<()>> {
        let data = self.data.clone();
        std::thread::spawn(move || {
            write(&data, &to).inspect_err(|error| tracing::error!("{error:#}"))?;
            tracing::info!("backed up to {}", to.display());
            after(&data);
            Ok(())
        })
    }

    /// Waits for a scheduled backup that is being written.
    pub(crate) fn finish(self) {
        self.scheduled.map(JoinHandle::join);
    }
}
