//! The record of who ran what. Queries are left out.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use lambeer_limits::RateLimiter;
use lambeer_sim::commands::Reply;
use serde_json::{Value, json};

use crate::disk;

/// At this size a file is set aside as `NAME.log.1`, in place of the one before.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// How many entries `audit log` shows.
const MAX_RECENT: usize = 200;

/// How many entries wait for the disk. More are left out of the file, with a warning.
const MAX_WAITING: usize = 4096;

const RETRY_EVERY: Duration = Duration::from_secs(1);

/// Replies are cut here. So are commands in `audit log`, but not in the file, or padding could hide one.
const MAX_TEXT_BYTES: usize = 200;

/// How much of an account's refused commands goes into `audit.log`: about a hundred. The rest go to `refused.log`,
/// where they push out nothing that took effect.
const REFUSED_BYTES_PER_HOUR: u32 = 16 * 1024;

pub(crate) struct Audit {
    recent: RefCell<VecDeque<Value>>,
    log: Log,
    overflow: Log,
    refusals: RateLimiter<String>,
    started: Instant,
}

impl Audit {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            recent: RefCell::default(),
            overflow: Log::new(path.with_file_name("refused.log")),
            log: Log::new(path),
            refusals: RateLimiter::new(REFUSED_BYTES_PER_HOUR, Duration::from_secs(60 * 60)),
            started: Instant::now(),
        }
    }

    /// Each entry is one line of JSON, so no command can forge another.
    pub(crate) fn record(&self, account: &str, from: &str, command: &str, reply: &str) {
        let cut = |text: &str| text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned();
        let mut entry = json!({
            "at": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            "account": account,
            "from": from,
            "command": command.trim(),
            "reply": cut(reply.lines().next().unwrap_or_default()),
        });
        let line = format!("{entry}\n");
        if reply.starts_with("error: ") {
            let account = account.to_owned();
            if self.refusals.is_spent(&account, self.started.elapsed()) {
                self.overflow.add(line);
                return;
            }
            self.refusals.spend(account, line.len() as u32, self.started.elapsed());
        }
        if !self.log.add(line) {
            tracing::warn!("the audit log has fallen behind, and lost {entry}");
        }
        entry["command"] = cut(command.trim()).into();
        let mut recent = self.recent.borrow_mut();
        recent.truncate(MAX_RECENT - 1);
        recent.push_front(entry);
    }

    pub(super) fn show(&self) -> Reply {
        let line = |entry: &Value| {
            let text = |key: &str| entry[key].as_str().unwrap_or_default();
            Reply::new(
                format!("{}  {}  {} -> {}", text("at"), text("account"), entry["command"], entry["reply"]),
                entry.clone(),
            )
        };
        Reply::list("entries", self.recent.borrow().iter().map(line))
    }
}

/// A file of lines, written by a thread of its own.
struct Log(Option<(SyncSender<String>, JoinHandle<()>)>);

impl Log {
    fn new(path: PathBuf) -> Self {
        let (sender, lines) = mpsc::sync_channel::<String>(MAX_WAITING);
        let thread = std::thread::spawn(move || write_lines(&path, &lines));
        Self(Some((sender, thread)))
    }

    /// Queues a line, or returns false if too many wait already.
    fn add(&self, line: String) -> bool {
        self.0.as_ref().is_some_and(|(sender, _)| sender.try_send(line).is_ok())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// Lines that cannot be written, as on a full disk, wait and are tried again.
fn write_lines(path: &Path, lines: &Receiver<String>) {
    let mut unwritten = VecDeque::new();
    loop {
        let was_failing = !unwritten.is_empty();
        let next =
            if was_failing { lines.recv_timeout(RETRY_EVERY) } else { lines.recv().map_err(Into::into) };
        let is_stopping = next == Err(RecvTimeoutError::Disconnected);
        unwritten.extend(next);
        while let Some(line) = unwritten.front() {
            match append(path, line) {
                Ok(()) => {}
                Err(error) if is_stopping || unwritten.len() > MAX_WAITING => {
                    tracing::warn!("cannot write {}: {error}; it lacks {}", path.display(), line.trim_end());
                }
                Err(_) if was_failing => break,
                Err(error) => {
                    tracing::warn!("cannot write {}: {error}; trying again every second", path.display());
                    break;
                }
            }
            unwritten.pop_front();
        }
        if is_stopping {
            return;
        }
    }
}

/// Adds a whole line, or nothing.
fn append(path: &Path, line: &str) -> io::Result<()> {
    if path.metadata().is_ok_and(|file| file.len() >= MAX_FILE_BYTES) {
        fs::rename(path, path.with_extension("log.1"))?;
    }
    let mut file = disk::append_to(path)?;
    let length = file.metadata()?.len();
    file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
}
