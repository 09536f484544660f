//! The admin's side of a test, on a thread of its own: RCON and `/metrics`. Either may be absent.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lambeer_rcon::Client;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::checks::{LoggedShot, Truth};
use crate::report::tidy;
use crate::scrape::Scrape;
use crate::target::Target;

const SAMPLE_EVERY: Duration = Duration::from_millis(50);

const RESIDENT: &str = "process_resident_memory_bytes";

enum Order {
    /// Runs commands on a player, who is looked at from then on; and so is their combat log, if they fight.
    Prepare(u32, Vec<String>, bool),
    StartMeasuring,
    StopMeasuring,
}

/// When the server's frames are due, by this machine's clock.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    frame: u32,
    due: Instant,
    tick_rate: u32,
}

impl Schedule {
    /// How long before `now` a frame was due. It errs high, by at most one RCON round trip.
    pub(crate) fn age(&self, frame: u32, now: Instant) -> Duration {
        let since = Duration::from_secs(frame.saturating_sub(self.frame).into()) / self.tick_rate;
        now.saturating_duration_since(self.due + since)
    }

    fn ask(rcon: &mut Client) -> Result<Self> {
        #[derive(Deserialize)]
        struct Status {
            frame: u32,
            frame_age_ms: f64,
            tick_rate: std::num::NonZeroU32,
        }
        let mut tries = Vec::new();
        while tries.len() < 10 {
            let asked = Instant::now();
            let status: Status =
                serde_json::from_str(&rcon.command("status --json")?).context("the reply to `status`")?;
            let due = asked - Duration::try_from_secs_f64(status.frame_age_ms / 1000.0)?;
            // No frame has been due before the first.
            if status.frame > 0 {
                tries.push((
                    asked.elapsed(),
                    Self { frame: status.frame, due, tick_rate: status.tick_rate.get() },
                ));
            }
        }
        Ok(tries.into_iter().min_by_key(|(round_trip, _)| *round_trip).expect("there were tries").1)
    }
}

/// What the server said of one player.
pub(crate) enum Finding {
    Stats(Truth),
    Shots(u32, Vec<LoggedShot>),
}

impl Finding {
    pub(crate) fn about(&self) -> u32 {
        match self {
            Self::Stats(Truth { id, .. }) | Self::Shots(id, _) => *id,
        }
    }
}

/// The server's figures between two scrapes.
#[derive(Clone, Serialize)]
pub(crate) struct ServerSample {
    pub(crate) at_s: f64,
    pub(crate) tick_p50_ms: Option<f64>,
    pub(crate) tick_max_ms: Option<f64>,
    pub(crate) rss_mb: Option<f64>,
    pub(crate) parts_ms: BTreeMap<String, f64>,
}

/// What the server said of itself.
#[derive(Default)]
pub(crate) struct Observed {
    pub(crate) version: Option<String>,
    /// At the two ends of the measured part of the run.
    pub(crate) first: Option<Scrape>,
    pub(crate) last: Option<Scrape>,
    pub(crate) timeline: Vec<ServerSample>,
    pub(crate) peak_rss_bytes: Option<f64>,
    pub(crate) item_imbalance: Option<u64>,
    /// `combatstats`, before and after the run.
    combat: [Value; 2],
    /// The first few things that went wrong.
    pub(crate) troubles: Vec<String>,
}

impl Observed {
    /// How much one of the server's combat counts rose during the run.
    pub(crate) fn combat(&self, name: &str) -> Option<u64> {
        self.combat[1][name].as_u64()?.checked_sub(self.combat[0][name].as_u64()?)
    }
}

pub(crate) struct Probe {
    pub(crate) started: Instant,
    /// Known exactly when there is RCON.
    pub(crate) schedule: Option<Schedule>,
    pub(crate) findings: Receiver<Finding>,
    orders: Sender<Order>,
    thread: JoinHandle<Observed>,
}

impl Probe {
    pub(crate) fn start(target: &Target, scrape_every: Duration) -> Result<Self> {
        let connect = |(address, password): &(_, String)| Client::connect(*address, password);
        let mut rcon = target.rcon.as_ref().map(connect).transpose()?;
        let schedule = rcon.as_mut().map(Schedule::ask).transpose()?;
        let previous = target.metrics.as_deref().map(Scrape::fetch).transpose()?;
        let ((orders, inbox), (outbox, findings), started) =
            (mpsc::channel(), mpsc::channel(), Instant::now());
        let mut worker = Worker {
            rcon,
            metrics: target.metrics.clone(),
            outbox,
            started,
            previous,
            players: BTreeMap::new(),
            fighters: BTreeMap::new(),
            turns: [0; 2],
            observed: Observed::default(),
        };
        worker.observed.version = worker.json("status")["version"].as_str().map(str::to_owned);
        worker.observed.combat[0] = worker.json("combatstats");
        Ok(Self {
            started,
            schedule,
            findings,
            orders,
            thread: std::thread::spawn(move || worker.run(&inbox, scrape_every)),
        })
    }

    /// Runs each of `commands` with the player's id after it.
    pub(crate) fn prepare(&self, id: u32, commands: Vec<String>, fights: bool) {
        if !commands.is_empty() {
            self.orders.send(Order::Prepare(id, commands, fights)).ok();
        }
    }

    pub(crate) fn start_measuring(&self) {
        self.orders.send(Order::StartMeasuring).ok();
    }

    pub(crate) fn stop_measuring(&self) {
        self.orders.send(Order::StopMeasuring).ok();
    }

    pub(crate) fn finish(self) -> Observed {
        drop(self.orders);
        self.thread.join().expect("the probe does not panic")
    }
}

struct Worker {
    rcon: Option<Client>,
    metrics: Option<String>,
    outbox: Sender<Finding>,
    started: Instant,
    previous: Option<Scrape>,
    /// For each player, a frame no older than the last command on them, once one is known. A command
    /// lands between frames, so until the next one the server's stats are newer than any snapshot's.
    players: BTreeMap<u32, Option<u32>>,
    fighters: BTreeMap<u32, ()>,
    /// Who was last looked at, in each of those.
    turns: [u32; 2],
    observed: Observed,
}

impl Worker {
    fn run(mut self, orders: &Receiver<Order>, scrape_every: Duration) -> Observed {
        let (mut sampled, mut scraped, mut samples) = (Instant::now(), Instant::now(), 0_u64);
        loop {
            match orders.recv_timeout(SAMPLE_EVERY.saturating_sub(sampled.elapsed())) {
                Ok(Order::Prepare(id, commands, fights)) => self.prepare(id, &commands, fights),
                Ok(Order::StartMeasuring) => self.observed.first = self.scrape(),
                Ok(Order::StopMeasuring) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if sampled.elapsed() >= SAMPLE_EVERY {
                (sampled, samples) = (Instant::now(), samples + 1);
                let finding =
                    if samples.is_multiple_of(4) { self.sample_shots() } else { self.sample_stats() };
                finding.map(|finding| self.outbox.send(finding));
            }
            if scraped.elapsed() >= scrape_every {
                scraped = Instant::now();
                self.extend_timeline();
            }
        }
        self.observed.last = self.scrape();
        self.observed.item_imbalance = self.json("audit items")["imbalance"].as_u64();
        self.observed.combat[1] = self.json("combatstats");
        self.observed
    }

    fn prepare(&mut self, id: u32, commands: &[String], fights: bool) {
        // A bot may have died, left or filled its bags since it asked.
        let is_fault = |reply: &String| {
            reply.starts_with("error:")
                && !["dead", "offline", "cannot take"].iter().any(|cause| reply.contains(cause))
        };
        for command in commands {
            if let Some(reply) = self.command(&format!("{command} #{id}")).filter(is_fault) {
                self.trouble(format!("a kit was refused with {}", reply.lines().next().unwrap_or_default()));
            }
        }
        self.players.insert(id, None);
        self.fighters.extend(fights.then_some((id, ())));
    }

    fn sample_stats(&mut self) -> Option<Finding> {
        let id = next_turn(&self.players, &mut self.turns[0])?;
        let truth: Truth = serde_json::from_value(self.json(&format!("stats #{id}"))).ok()?;
        let touched_at = self.players.get_mut(&id)?;
        if touched_at.is_none() {
            // The same player again next, or a short run would compare nobody.
            self.turns[0] = id.saturating_sub(1);
        }
        (truth.frame > *touched_at.get_or_insert(truth.frame)).then_some(Finding::Stats(truth))
    }

    fn sample_shots(&mut self) -> Option<Finding> {
        let id = next_turn(&self.fighters, &mut self.turns[1])?;
        let log = self.json(&format!("combatlog #{id}"));
        let shots = log["entries"].as_array()?.iter().filter_map(|entry| LoggedShot::deserialize(entry).ok());
        Some(Finding::Shots(id, shots.collect()))
    }

    /// Null if there is no RCON, or the command failed.
    fn json(&mut self, line: &str) -> Value {
        self.command(&format!("{line} --json"))
            .and_then(|reply| serde_json::from_str(&reply).ok())
            .unwrap_or_default()
    }

    fn command(&mut self, line: &str) -> Option<String> {
        let reply = self.rcon.as_mut()?.command(line);
        let lost = |error| {
            self.rcon = None;
            self.trouble(format!("RCON was lost: {error}"));
        };
        reply.map_err(lost).ok()
    }

    fn scrape(&mut self) -> Option<Scrape> {
        let scrape =
            Scrape::fetch(self.metrics.as_ref()?).map_err(|error| self.trouble(format!("{error:#}"))).ok()?;
        self.observed.peak_rss_bytes =
            scrape.value(RESIDENT).into_iter().chain(self.observed.peak_rss_bytes).reduce(f64::max);
        Some(scrape)
    }

    fn extend_timeline(&mut self) -> Option<()> {
        let now = self.scrape()?;
        let before = self.previous.replace(now.clone())?;
        self.observed.timeline.push(ServerSample {
            at_s: tidy((now.at - self.started).as_secs_f64())?,
            tick_p50_ms: now.tick_ms(&before, 0.5).and_then(tidy),
            tick_max_ms: now.tick_ms(&before, 1.0).and_then(tidy),
            rss_mb: now.value(RESIDENT).and_then(|bytes| tidy(bytes / 1e6)),
            parts_ms: now.parts_ms(&before),
        });
        Some(())
    }

    fn trouble(&mut self, trouble: String) {
        const MAX_TROUBLES: usize = 3;
        let troubles = &mut self.observed.troubles;
        if troubles.len() < MAX_TROUBLES && !troubles.contains(&trouble) {
            troubles.push(trouble);
        }
    }
}

/// Goes round the players.
fn next_turn<T>(players: &BTreeMap<u32, T>, turn: &mut u32) -> Option<u32> {
    *turn = *players.range(turn.saturating_add(1)..).chain(players).next()?.0;
    Some(*turn)
}
