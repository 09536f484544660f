//! Scheduled jobs: which one is running, and the file that remembers which have run.

mod timetable;

use std::path::PathBuf;
use std::thread::JoinHandle;

use jiff::Timestamp;
pub(crate) use timetable::Timetable;
use tokio::sync::oneshot::{self, error::TryRecvError};

use crate::data_dir::{DataDir, write_private};

const FILE: &str = "schedule.json";

pub(crate) struct Scheduler {
    pub(crate) timetable: Timetable,
    /// The job whose command has yet to reply. Jobs run one at a time, so that a restart cuts no other short.
    running: Option<(String, oneshot::Receiver<String>)>,
    file: PathBuf,
    writing: Option<JoinHandle<()>>,
}

impl Scheduler {
    /// Without its file a server only loses the means to catch up on a job, so a damaged one stops nothing.
    pub(crate) fn open(data: &DataDir) -> Self {
        let file = data.file(FILE);
        let read = || Ok::<_, anyhow::Error>(serde_json::from_str(&lambeer_settings::read_text(&file)?)?);
        let remembered = file.exists().then(read).and_then(|remembered| {
            remembered.inspect_err(|error| tracing::warn!("{} is not used: {error}", file.display())).ok()
        });
        Self { timetable: Timetable::new(remembered.unwrap_or_default()), running: None, file, writing: None }
    }

    pub(crate) fn running_job(&self) -> Option<&String> {
        self.running.as_ref().map(|(job, _)| job)
    }

    /// Returns the command of a job that is to run now, if there is one, and where its reply is to go.
    pub(crate) fn next_command(&mut self, now: Timestamp) -> Option<(String, oneshot::Sender<String>)> {
        self.hear_reply();
        if self.running.is_some() {
            return None;
        }
        let (job, command) = self.timetable.take_due(now)?;
        let (reply, heard) = oneshot::channel();
        self.running = Some((job, heard));
        Some((command, reply))
    }

    /// Notes that what a job began has failed, although its command replied that all was well.
    pub(crate) fn fail_later(&mut self, job: &str, cause: &str) {
        self.hear_reply();
        self.timetable.finish(job, Err(cause));
    }

    /// Has another thread write the file, if it is out of date and no write is under way.
    pub(crate) fn save(&mut self) {
        if self.writing.as_ref().is_none_or(JoinHandle::is_finished)
            && let Some(progress) = self.timetable.take_changed_progress()
        {
            let file = self.file.clone();
            self.writing = Some(std::thread::spawn(move || {
                let text = serde_json::to_string_pretty(&progress).expect("it has only text for keys");
                write_private(&file, &text).unwrap_or_else(|error| tracing::error!("{error:#}"));
            }));
        }
    }

    fn hear_reply(&mut self) {
        let Some((job, heard)) = &mut self.running else { return };
        match heard.try_recv() {
            // A job for `@all` has done its work if there is nobody, and must not raise an alert on every quiet night.
            Ok(reply) if reply == "error: nobody is online" => {
                self.timetable.finish(job, Ok("nobody is online"))
            }
            Ok(reply) => self
                .timetable
                .finish(job, reply.strip_prefix("error:").map(str::trim).map_or(Ok(&reply), Err)),
            Err(TryRecvError::Empty) => return,
            Err(TryRecvError::Closed) => {
                tracing::warn!("the server stopped or restarted before the job `{job}` replied")
            }
        }
        self.running = None;
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.hear_reply();
        self.writing.take().map(JoinHandle::join);
        self.save();
        self.writing.take().map(JoinHandle::join);
    }
}
