//! Writing a journal, on a thread of its own. When it cannot go on, it ends, and the game does not.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use lambeer_settings::Settings;
use lambeer_sim::Game;
use lambeer_sim::host::prelude::*;

use super::{Label, MAGIC, block};
use crate::data_dir::DataDir;
use crate::dated::DatedFiles;
use crate::disk;

const EVERY: Duration = Duration::from_secs(1);

/// How many batches of the game's records may wait for the disk.
const MAX_WAITING: usize = 60;

type Pieces = Vec<Vec<u8>>;

pub(crate) struct Writer {
    thread: Option<(SyncSender<Pieces>, JoinHandle<()>)>,
    due: Instant,
}

impl Writer {
    /// Begins a new file, if the settings ask for one, and deletes the oldest of those that are too many.
    pub(crate) fn start(settings: &Settings, data: &DataDir, game: &mut Game) -> Self {
        let begun = (settings.journal.max_mb > 0).then(|| Self::begin(settings, data));
        let thread = begun.and_then(|begun| {
            begun.inspect_err(|error| tracing::warn!("this run has no journal: {error:#}")).ok()
        });
        if thread.is_none() {
            game.end_journal();
        }
        game.note_time(SystemTime::now());
        Self { thread, due: Instant::now() }
    }

    fn begin(settings: &Settings, data: &DataDir) -> Result<(SyncSender<Pieces>, JoinHandle<()>)> {
        let journals =
            DatedFiles { folder: data.file("journals"), prefix: String::new(), extension: "journal" };
        journals.prune(settings.journal.keep as usize - 1);
        let now = SystemTime::now();
        let path = journals.path_at(now);
        let label = Label {
            version: env!("CARGO_PKG_VERSION").into(),
            began: humantime::format_rfc3339_millis(now).to_string(),
            map: settings.world.map.clone(),
            seed: settings.world.seed,
        };
        let file = create(&journals.folder, &path, &label)
            .with_context(|| format!("cannot write {}", path.display()))?;

        let (pieces, inbox) = mpsc::sync_channel(MAX_WAITING);
        let most_bytes = u64::from(settings.journal.max_mb) * 1_000_000;
        let thread = std::thread::Builder::new().name("journal".into()).spawn(move || {
            write(file, &inbox, most_bytes)
                .unwrap_or_else(|error| tracing::warn!("the journal {} ends here: {error}", path.display()));
        })?;
        Ok((pieces, thread))
    }

    /// Takes what the game has noted, if that is due.
    pub(crate) fn run(&mut self, game: &mut Game, now: Instant) {
        let Some((pieces, thread)) = self.thread.as_ref().filter(|_| now >= self.due) else { return };
        self.due = now + EVERY;
        // Ticks alone would not tell the time, since a server that stalls skips those that it has missed.
        game.note_time(SystemTime::now());
        if pieces.try_send(game.take_journal()).is_err() {
            if !thread.is_finished() {
                tracing::warn!("the journal ends here: the disk has fallen a minute behind");
            }
            game.end_journal();
            self.thread = None;
        }
    }

    pub(crate) fn finish(self, game: &mut Game) {
        if let Some((pieces, thread)) = self.thread {
            pieces.send(game.take_journal().into_iter().chain([Vec::new()]).collect()).ok();
            drop(pieces);
            thread.join().ok();
        }
    }
}

fn create(folder: &Path, path: &Path, label: &Label) -> Result<File> {
    disk::create_folder(folder)?;
    let mut file = disk::append_to(path)?;
    file.write_all(&[&MAGIC[..], &block(&serde_json::to_vec(label)?)].concat())?;
    Ok(file)
}

fn write(mut file: File, inbox: &Receiver<Pieces>, most_bytes: u64) -> Result<()> {
    let mut bytes = file.metadata()?.len();
    for block in inbox.iter().flatten().map(|piece| block(&piece)) {
        bytes += block.len() as u64;
        ensure!(bytes <= most_bytes, "it has reached journal.max_mb; a restart begins another");
        file.write_all(&block)?;
    }
    Ok(())
}
