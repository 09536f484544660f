//! Copies of the world, in the `backups` folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use lambeer_settings::Settings;

use super::{Uploads, WORLD_FILE, database};
use crate::data_dir::DataDir;
use crate::dated::DatedFiles;

/// Only backups of this occasion are ever deleted.
const SCHEDULED: &str = "scheduled";

fn files(data: &DataDir, occasion: &str) -> DatedFiles {
    DatedFiles { folder: data.file("backups"), prefix: format!("{occasion}-"), extension: "db" }
}

/// Returns the path for a new backup, which is named for its occasion and the time.
pub(super) fn new_path(data: &DataDir, occasion: &str) -> PathBuf {
    files(data, occasion).path_at(SystemTime::now())
}

pub(super) fn write(data: &DataDir, to: &Path) -> Result<()> {
    let world = data.file(WORLD_FILE);
    database::copy(&world, to).with_context(|| format!("cannot back up {}", world.display()))
}

/// How backups have gone, or the runs of the program that takes them.
#[derive(Clone, Default)]
pub(crate) struct Outcomes {
    pub(crate) written: u64,
    pub(crate) failed: u64,
    /// Why the last one failed, if it did.
    pub(crate) error: Option<String>,
}

impl Outcomes {
    pub(super) fn record(&mut self, outcome: &Result<()>) {
        self.error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        *(if outcome.is_ok() { &mut self.written } else { &mut self.failed }) += 1;
    }
}

/// Backups of a running world, each made on a thread of its own.
pub(crate) struct Backups {
    data: DataDir,
    every: Duration,
    keep: usize,
    due_at: Instant,
    scheduled: Option<JoinHandle<Result<()>>>,
    outcomes: Arc<Mutex<Outcomes>>,
    uploads: Arc<Uploads>,
}

impl Backups {
    /// Until there is a scheduled backup, the schedule counts `world_time`.
    pub(crate) fn new(
        settings: &Settings,
        data: &DataDir,
        world_time: Duration,
        uploads: Arc<Uploads>,
    ) -> Self {
        let every = Duration::from_secs(settings.backup.every_s.into());
        // The schedule runs on across restarts, or a server that restarts often would never back up.
        let newest = files(data, SCHEDULED).newest_first().into_iter().next();
        let age = newest.and_then(|(time, _)| time.elapsed().ok()).unwrap_or(world_time);
        Self {
            data: data.clone(),
            every,
            keep: settings.backup.keep as usize,
            due_at: Instant::now() + every.saturating_sub(age),
            scheduled: None,
            outcomes: Arc::default(),
            uploads,
        }
    }

    pub(crate) fn outcomes(&self) -> Outcomes {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns a name for a backup that an admin asks for.
    pub(crate) fn manual_path(data: &DataDir) -> PathBuf {
        new_path(data, "manual")
    }

    /// Starts a thread that copies the world, as of its last checkpoint, to the file `to`.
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
        let prune = move |data: &DataDir| files(data, SCHEDULED).prune(keep);
        self.scheduled = Some(self.begin_then(new_path(&self.data, SCHEDULED), prune));
    }

    fn begin_then(
        &self,
        to: PathBuf,
        after: impl FnOnce(&DataDir) + Send + 'static,
    ) -> JoinHandle<Result<()>> {
        let data = self.data.clone();
        let outcomes = self.outcomes.clone();
        let uploads = self.uploads.clone();
        std::thread::spawn(move || {
            let outcome = write(&data, &to);
            outcomes.lock().unwrap_or_else(PoisonError::into_inner).record(&outcome);
            outcome.inspect_err(|error| tracing::error!("{error:#}"))?;
            tracing::info!("backed up to {}", to.display());
            after(&data);
            uploads.add(to);
            Ok(())
        })
    }

    /// Waits for a scheduled backup that is being written.
    pub(crate) fn finish(self) {
        self.scheduled.map(JoinHandle::join);
    }
}
