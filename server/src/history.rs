//! Opening the history, the thread that writes it, and the live feed and webhooks that are fed from it.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use lambeer_history::{History, Limits, WorldMark};
use lambeer_rcon::{Event, Feed};
use lambeer_settings::Settings;
use lambeer_sim::Game;
use lambeer_sim::history::archive::Record;
use lambeer_sim::host::prelude::*;
use lambeer_webhooks::Webhooks;
use serde_json::json;

use crate::data_dir::DataDir;
use crate::disk;

const FILE: &str = "history.db";

/// How often entries are committed, and so the most that a crash loses of them.
const WRITE_EVERY: Duration = Duration::from_secs(5);

/// The pause between two steps of pruning, in which a search gets its turn.
const PRUNE_PAUSE: Duration = Duration::from_millis(5);

/// The size of a history that has no file.
const IN_MEMORY_BYTES: u64 = 8_000_000;

/// A history that is being kept. Dropping it writes the last entries.
pub(crate) struct Historian {
    pub(crate) history: Arc<History>,
    /// Why the file is not used, if it should be.
    open_error: Option<String>,
    is_in_memory: bool,
    writer: Option<(SyncSender<Call>, JoinHandle<()>)>,
}

/// Why the writing thread is woken early.
#[derive(PartialEq)]
enum Call {
    Write,
    Stop,
}

impl Historian {
    /// Has a game record into the data directory's history. A file that cannot be opened is left as it is, and play
    /// goes on without it.
    pub(crate) fn start(
        settings: &Settings,
        data: &DataDir,
        game: &mut Game,
        feed: Feed,
        webhooks: Arc<Webhooks>,
    ) -> Result<Self> {
        let path = data.file(FILE);
        let world = WorldMark::of(game);
        let open_file = || {
            if !path.exists() {
                // SQLite would let everybody read it.
                disk::append_to(&path)?;
            }
            History::open(Some(&path), limits(settings, false), &world, SystemTime::now)
        };
        if settings.history.max_mb == 0 && path.exists() {
            tracing::warn!("{} is not in use, so no address in it will be erased; delete it", path.display());
        }
        let opened = (settings.history.max_mb > 0).then(open_file);
        let open_error = opened.as_ref().and_then(|opened| opened.as_ref().err()).map(|cause| {
            format!("cannot open {}: {cause:#}; mend it or move it away, and restart", path.display())
        });
        open_error.iter().for_each(|error| tracing::error!("no history will be saved: {error}"));
        let is_in_memory = !matches!(opened, Some(Ok(_)));
        let in_memory = || History::open(None, limits(settings, true), &world, SystemTime::now);
        let history = opened.and_then(Result::ok).map_or_else(in_memory, Ok)?;
        let (wake, woken) = mpsc::sync_channel(1);
        let wake_for_lasting = wake.clone();
        let history = Arc::new(history.watched_by(move |record| {
            // Sanctions and notes are rare, and a crash must not lose one.
            if record.is_lasting {
                wake_for_lasting.try_send(Call::Write).ok();
            }
            webhooks.offer(record);
            if !record.is_detail {
                feed.publish(|| event(record));
            }
        }));
        game.keep_history_in(history.clone());

        let written = history.clone();
        let thread = std::thread::Builder::new().name("history".into()).spawn(move || {
            let pause = || if written.upkeep() { PRUNE_PAUSE } else { WRITE_EVERY };
            while woken.recv_timeout(pause()) != Ok(Call::Stop) {}
            written.upkeep();
        })?;
        Ok(Self { history, open_error, is_in_memory, writer: Some((wake, thread)) })
    }

    /// Returns why entries are not reaching the disk, if they should and do not.
    pub(crate) fn error(&self) -> Option<String> {
        self.open_error.clone().or_else(|| self.history.health().error)
    }

    /// Has what is waiting written now.
    pub(crate) fn write_soon(&self) {
        self.writer.iter().for_each(|(wake, _)| _ = wake.try_send(Call::Write));
    }

    /// Takes the limits of reloaded settings.
    pub(crate) fn apply(&self, settings: &Settings) {
        self.history.set_limits(limits(settings, self.is_in_memory));
        self.write_soon();
    }
}

impl Drop for Historian {
    fn drop(&mut self) {
        if let Some((wake, thread)) = self.writer.take() {
            wake.send(Call::Stop).ok();
            thread.join().ok();
        }
    }
}

fn limits(settings: &Settings, is_in_memory: bool) -> Limits {
    let days = |days: u32| Duration::from_secs(24 * 60 * 60) * days;
    let lambeer_settings::History { max_mb, keep_days, address_days } = settings.history;
    let max_bytes = if is_in_memory { IN_MEMORY_BYTES } else { u64::from(max_mb) * 1_000_000 };
    Limits { max_bytes, keep: days(keep_days), keep_addresses: days(address_days) }
}

/// Chat has the shape that Facepunch's server gives it, since that is what tools parse.
fn event(record: &Record) -> Event {
    let kind = record.kind.to_string();
    let Some(said) = record.details.get("message").filter(|_| kind == "chat") else {
        return Event { message: format!("[{kind}] {}", record.what_and_where()), kind, is_chat: false };
    };
    let player = record.player.as_ref();
    let chat = json!({
        "Channel": 0,
        "Message": said,
        "UserId": player.and_then(|player| player.id).map_or(0, |id| id.0).to_string(),
        "Username": player.map_or("SERVER", |player| &player.name),
        "Color": "#5af",
        "Time": record.at.and_then(|at| at.duration_since(UNIX_EPOCH).ok()).map(|since| since.as_secs()),
    });
    Event { kind, is_chat: true, message: chat.to_string() }
}
