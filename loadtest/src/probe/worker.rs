//! The probe's thread, which does all the waiting on RCON and `/metrics`.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use lambeer_client::Vec3;
use lambeer_rcon::Client;
use serde::Deserialize;
use serde_json::Value;

use super::messages::{Request, Search, Searches, ServerRecord};
use crate::checks::{Clocks, LoggedShot, ServerStats};
use crate::measure::{ServerMeasurements, ServerSample};
use crate::plan::Plan;
use crate::scrape::Scrape;
use crate::units::rounded;

/// The server is asked no more often than this, because answering costs it CPU, which is being measured.
const SAMPLE_EVERY: Duration = Duration::from_millis(100);

const RESIDENT: &str = "process_resident_memory_bytes";

/// How often the server is asked about a player, and for the points of its charts.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    sample_every: Duration,
    scrape_every: Duration,
}

impl Pace {
    /// Several generators together ask about as much as one would, so that they cost the server no more.
    pub(super) fn of(plan: &Plan) -> Self {
        const SLOWEST: u32 = 10;
        let share = plan.share();
        Self {
            sample_every: SAMPLE_EVERY * share.count.min(SLOWEST),
            scrape_every: if share.number == 1 { plan.sample_every() } else { Duration::MAX },
        }
    }
}

pub(super) struct Worker {
    rcon: Option<Client>,
    metrics: Option<String>,
    outbox: Sender<ServerRecord>,
    pub(super) started: Instant,
    /// How many kits have been ordered and not yet given.
    pub(super) unprepared: Arc<AtomicUsize>,
    pub(super) searches: Searches,
    pub(super) rcon_loss: Arc<OnceLock<String>>,
    /// The metrics at the start of the measured part of the run, and at the charts' last point.
    first: Option<Scrape>,
    previous: Option<Scrape>,
    /// For each player, a frame no older than the last command on them, once one is known. A command
    /// lands between frames, so until the next one the server's stats are newer than any snapshot's.
    players: BTreeMap<u32, Option<u32>>,
    fighters: BTreeMap<u32, ()>,
    /// The last of `players` and the last of `fighters` to have been sampled.
    turns: [u32; 2],
    /// The server's clocks as they stood just after the last look at a player's stats.
    clocks: Option<Clocks>,
    observed: ServerMeasurements,
}

impl Worker {
    pub(super) fn new(
        rcon: Option<Client>,
        metrics: Option<String>,
        outbox: Sender<ServerRecord>,
    ) -> Result<Self> {
        let mut worker = Self {
            rcon,
            previous: metrics.as_deref().map(Scrape::fetch).transpose()?,
            metrics,
            outbox,
            started: Instant::now(),
            unprepared: Arc::default(),
            searches: Arc::default(),
            rcon_loss: Arc::default(),
            first: None,
            players: BTreeMap::new(),
            fighters: BTreeMap::new(),
            turns: [0; 2],
            clocks: None,
            observed: ServerMeasurements::default(),
        };
        worker.observed.status = worker.json("status");
        worker.observed.combat[0] = worker.json("combatstats");
        Ok(worker)
    }

    pub(super) fn run(mut self, requests: &Receiver<Request>, pace: Pace) -> ServerMeasurements {
        let Pace { sample_every, scrape_every } = pace;
        let mut sampled = Instant::now();
        let mut scraped = Instant::now();
        let mut samples = 0_u64;
        // Kits wait their turn here, so that a backlog of them cannot put off the measuring.
        let mut kits = VecDeque::new();
        loop {
            let wait =
                if kits.is_empty() { sample_every.saturating_sub(sampled.elapsed()) } else { Duration::ZERO };
            match requests.recv_timeout(wait) {
                Ok(Request::Prepare(id, commands, fights)) => kits.push_back((id, commands, fights)),
                Ok(Request::Run(command)) => self.run_for_a_bot(&command),
                Ok(Request::Locate(name)) => self.locate(name),
                Ok(Request::StartMeasuring) => self.first = self.scrape(),
                Ok(Request::StopMeasuring) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    if let Some((id, commands, fights)) = kits.pop_front() {
                        self.prepare(id, &commands, fights);
                        self.unprepared.fetch_sub(1, Ordering::Relaxed);
                    }
                }
            }
            if sampled.elapsed() >= sample_every {
                sampled = Instant::now();
                samples += 1;
                let record =
                    if samples.is_multiple_of(2) { self.sample_shots() } else { self.sample_stats() };
                record.map(|record| self.outbox.send(record));
            }
            if scraped.elapsed() >= scrape_every {
                scraped = Instant::now();
                self.extend_timeline();
            }
        }
        self.observed.measured = self.scrape().zip(self.first.take()).map(|(last, first)| last.since(&first));
        self.observed.item_imbalance = self.json("audit items")["imbalance"].as_u64();
        self.observed.combat[1] = self.json("combatstats");
        self.observed.flagged = self.flagged();
        self.observed
    }

    /// Reads `suspects` as far as its last flagged player, who are listed first.
    fn flagged(&mut self) -> Option<Vec<u32>> {
        let mut flagged = Vec::new();
        for page in 1.. {
            let reply = self.json(&format!("suspects --page {page}"));
            let rows = reply["suspects"].as_array()?;
            let before = flagged.len();
            flagged.extend(
                rows.iter().filter(|row| row["flagged"] == true).flat_map(|row| u32::deserialize(&row["id"])),
            );
            if flagged.len() - before < rows.len()
                || reply["pages"].as_u64().is_none_or(|pages| page >= pages)
            {
                break;
            }
        }
        Some(flagged)
    }

    fn locate(&mut self, name: String) {
        let stats = self.json(&format!("stats {name}"));
        let place = Vec3::deserialize(&stats["position"]).ok().filter(|_| stats["online"] == true);
        let search = place.map_or(Search::Missed(Instant::now()), Search::Found);
        self.searches.lock().expect("the bots do not panic").insert(name, search);
    }

    fn prepare(&mut self, id: u32, commands: &[String], fights: bool) {
        commands.iter().for_each(|command| self.run_for_a_bot(&format!("{command} #{id}")));
        self.players.insert(id, None);
        self.fighters.extend(fights.then_some((id, ())));
    }

    fn run_for_a_bot(&mut self, command: &str) {
        // A bot may have died, left or filled its bags since it asked, or have asked for zombies on a cliff.
        let is_fault = |reply: &String| {
            reply.starts_with("error:")
                && !["dead", "offline", "cannot take", "can stand"].iter().any(|cause| reply.contains(cause))
        };
        if let Some(reply) = self.command(command).filter(is_fault) {
            self.note_error(format!("a kit was refused with {}", reply.lines().next().unwrap_or_default()));
        }
    }

    fn sample_stats(&mut self) -> Option<ServerRecord> {
        let id = next_turn(&self.players, &mut self.turns[0])?;
        let server_stats: ServerStats = serde_json::from_value(self.json(&format!("stats #{id}"))).ok()?;
        let after: Clocks = serde_json::from_value(self.json("status")).ok()?;
        let is_comparable =
            self.clocks.replace(after).is_some_and(|before| server_stats.is_of_its_frame(before, after));
        let touched_at = self.players.get_mut(&id)?;
        if touched_at.is_none() {
            // The same player again next, or a short run would compare nobody.
            self.turns[0] = id.saturating_sub(1);
        }
        (server_stats.frame > *touched_at.get_or_insert(server_stats.frame) && is_comparable)
            .then_some(ServerRecord::Stats(server_stats))
    }

    fn sample_shots(&mut self) -> Option<ServerRecord> {
        let id = next_turn(&self.fighters, &mut self.turns[1])?;
        let log = self.json(&format!("combatlog #{id}"));
        let shots = log["entries"].as_array()?.iter().filter_map(|entry| LoggedShot::deserialize(entry).ok());
        Some(ServerRecord::Shots(id, shots.collect()))
    }

    /// Runs a command with `--json`. The result is null if there is no RCON, or if the command failed.
    fn json(&mut self, line: &str) -> Value {
        self.command(&format!("{line} --json"))
            .and_then(|reply| serde_json::from_str(&reply).ok())
            .unwrap_or_default()
    }

    fn command(&mut self, line: &str) -> Option<String> {
        let reply = self.rcon.as_mut()?.command(line);
        let lost = |error| {
            self.rcon = None;
            let loss = self.rcon_loss.get_or_init(|| format!("RCON was lost: {error}")).clone();
            self.note_error(loss);
        };
        reply.map_err(lost).ok()
    }

    fn scrape(&mut self) -> Option<Scrape> {
        let scrape = Scrape::fetch(self.metrics.as_ref()?)
            .map_err(|error| self.note_error(format!("{error:#}")))
            .ok()?;
        self.observed.peak_rss_bytes =
            scrape.value(RESIDENT).into_iter().chain(self.observed.peak_rss_bytes).reduce(f64::max);
        Some(scrape)
    }

    fn extend_timeline(&mut self) -> Option<()> {
        let now = self.scrape()?;
        let period = now.since(self.previous.as_ref()?);
        self.observed.timeline.push(ServerSample {
            at_s: rounded((now.at - self.started).as_secs_f64())?,
            tick_p50_ms: period.tick_ms(0.5),
            tick_max_ms: period.tick_ms(1.0),
            rss_mb: now.value(RESIDENT).and_then(|bytes| rounded(bytes / 1e6)),
            parts_ms: period.parts_ms(),
        });
        self.previous = Some(now);
        Some(())
    }

    fn note_error(&mut self, error: String) {
        const MAX_ERRORS: usize = 3;
        let errors = &mut self.observed.errors;
        if errors.len() < MAX_ERRORS && !errors.contains(&error) {
            errors.push(error);
        }
    }
}

/// Moves `turn` on to the next player, starting again after the last, and returns that player.
fn next_turn<T>(players: &BTreeMap<u32, T>, turn: &mut u32) -> Option<u32> {
    *turn = *players.range(turn.saturating_add(1)..).chain(players).next()?.0;
    Some(*turn)
}
