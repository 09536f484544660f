//! Handing each finished backup to the host's own program, one at a time and off the world's thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::Program;
use super::backups::Outcomes;

/// How many backups may wait for the program. One more counts as a failure.
const MAX_WAITING: usize = 8;

/// How long a server that is stopping lets the program go on.
const TIME_TO_FINISH: Duration = Duration::from_secs(30);

/// The thread that runs the program. Dropping it waits a while for the work that is left.
pub(crate) struct OffSite {
    uploads: Arc<Uploads>,
    thread: Option<JoinHandle<()>>,
}

/// The backups that are waiting, and how earlier ones went. Any thread may add one.
#[derive(Default)]
pub(crate) struct Uploads {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    program: Option<Program>,
    waiting: VecDeque<(PathBuf, Program)>,
    outcomes: Outcomes,
    /// Set once the server is stopping.
    give_up_at: Option<Instant>,
}

impl OffSite {
    pub(crate) fn start() -> Self {
        let uploads = Arc::<Uploads>::default();
        let served = uploads.clone();
        Self { uploads, thread: Some(std::thread::spawn(move || served.serve())) }
    }

    pub(crate) fn uploads(&self) -> &Arc<Uploads> {
        &self.uploads
    }
}

impl Drop for OffSite {
    fn drop(&mut self) {
        self.uploads.state().give_up_at = Some(Instant::now() + TIME_TO_FINISH);
        self.uploads.changed.notify_all();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Uploads {
    pub(crate) fn set_program(&self, program: Option<Program>) {
        let mut state = self.state();
        if program.is_none() {
            state.outcomes.error = None;
        }
        state.program = program;
    }

    pub(crate) fn outcomes(&self) -> Outcomes {
        self.state().outcomes.clone()
    }

    /// Has the program run on a backup, if there is a program.
    pub(crate) fn add(&self, backup: PathBuf) {
        let mut state = self.state();
        let Some(program) = state.program.clone() else { return };
        if state.waiting.len() < MAX_WAITING {
            state.waiting.push_back((backup, program));
            self.changed.notify_all();
        } else {
            drop(state);
            self.record(&backup, Err(anyhow!("{MAX_WAITING} earlier backups are still waiting for it")));
        }
    }

    fn serve(&self) {
        let is_idle = |state: &mut State| state.waiting.is_empty() && state.give_up_at.is_none();
        let next = || self.changed.wait_while(self.state(), is_idle).ok()?.waiting.pop_front();
        let must_end = || self.state().give_up_at.is_some_and(|at| Instant::now() >= at);
        while let Some((backup, program)) = next() {
            self.record(&backup, program.run(&backup, must_end));
        }
    }

    fn record(&self, backup: &Path, outcome: Result<()>) {
        let outcome = outcome.with_context(|| format!("backup.command did not take {}", backup.display()));
        match &outcome {
            Ok(()) => tracing::info!("backup.command took {}", backup.display()),
            Err(error) => tracing::error!("{error:#}"),
        }
        self.state().outcomes.record(&outcome);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ninth_backup_that_would_wait_counts_as_a_failure() {
        // No thread serves these, as if the program were busy with an earlier one.
        let uploads = Uploads::default();
        let timeout = Duration::ZERO;
        uploads.set_program(Some(Program {
            name: "true".into(),
            arguments: Vec::new(),
            folder: ".".into(),
            timeout,
        }));
        (0..8).for_each(|_| uploads.add("earlier.db".into()));
        assert_eq!(uploads.outcomes().failed, 0);
        uploads.add("ninth.db".into());
        let Outcomes { failed, error, .. } = uploads.outcomes();
        assert!(failed == 1 && error.as_ref().is_some_and(|error| error.contains("ninth.db")), "{error:?}");
    }
}
