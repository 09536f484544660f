//! The history in a real file, on a clock that the test moves.

mod limits;
mod people;
mod restarts;
mod searching;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use lambeer_history::{History, Limits, WorldMark};
use lambeer_sim::history::archive::{Archive, Filter, Person, Record};
use lambeer_sim::{ActorId, Identity};
use tempfile::TempDir;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KINDS: [&str; 6] = ["chat", "hit", "item", "join", "leave", "sanction"];
const ROOMY: Limits =
    Limits { max_bytes: 100_000_000, keep: DAY.saturating_mul(90), keep_addresses: DAY.saturating_mul(30) };

/// A folder for the file, and the time of day.
struct Site {
    folder: TempDir,
    seconds: Arc<AtomicU64>,
}

impl Site {
    fn new() -> Self {
        let site = Self { folder: TempDir::new().unwrap(), seconds: Arc::new(1_800_000_000.into()) };
        std::fs::write(site.file(), "").unwrap();
        site
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("history.db")
    }

    fn try_open(&self, limits: Limits, world: WorldMark) -> anyhow::Result<History> {
        let seconds = self.seconds.clone();
        History::open(Some(&self.file()), limits, &world, move || {
            UNIX_EPOCH + Duration::from_secs(seconds.load(Relaxed))
        })
    }

    fn open(&self, limits: Limits) -> History {
        self.try_open(limits, WorldMark::default()).unwrap()
    }

    fn now(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.seconds.load(Relaxed))
    }

    fn wait(&self, time: Duration) {
        self.seconds.fetch_add(time.as_secs(), Relaxed);
    }

    /// Returns whether any of the files has this text in its bytes.
    fn holds(&self, text: &str) -> bool {
        let mut files =
            std::fs::read_dir(self.folder.path()).unwrap().map(|file| std::fs::read(file.unwrap().path()));
        files.any(|bytes| bytes.unwrap().windows(text.len()).any(|window| window == text.as_bytes()))
    }
}

fn key(number: u8) -> Identity {
    Identity([number; 32])
}

fn person(number: u8) -> Person {
    Person { key: key(number), id: Some(ActorId(number.into())), name: format!("player-{number}") }
}

fn entry(kind: &'static str, player: u8, text: &str) -> Record {
    let is_lasting = kind == "sanction";
    Record {
        kind: kind.into(),
        text: text.into(),
        player: Some(person(player)),
        is_lasting,
        ..Record::default()
    }
}

fn join(player: u8, address: &str) -> Record {
    Record { address: Some(address.parse().unwrap()), ..entry("join", player, "joined") }
}

fn everything() -> Filter {
    Filter { kinds: KINDS.into(), limit: 1000, ..Filter::default() }
}

fn texts(history: &History, filter: Filter) -> Vec<String> {
    history.search(&filter).unwrap().records.into_iter().map(|record| record.text).collect()
}

/// Does all the upkeep that is due.
#[track_caller]
fn settle(history: &History) {
    while history.upkeep() {}
    assert_eq!(history.health().error, None);
}
