//! The admin's side of a test, on a thread of its own: RCON and `/metrics`. Either may be absent.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lambeer_rcon::Client;
use serde::Deserialize;

use crate::checks::Truth;
use crate::scrape::Scrape;
use crate::target::Target;

const SAMPLE_EVERY: Duration = Duration::from_millis(50);
const SCRAPE_EVERY: Duration = Duration::from_secs(1);

enum Order {
    /// Runs commands on a player, whose stats are sampled from then on.
    Prepare(u32, Vec<String>),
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

/// What the server said of itself.
#[derive(Default)]
pub(crate) struct Observed {
    pub(crate) first: Option<Scrape>,
    pub(crate) last: Option<Scrape>,
    pub(crate) peak_rss_bytes: Option<f64>,
    pub(crate) item_imbalance: Option<u64>,
    /// The first few things that went wrong.
    pub(crate) troubles: Vec<String>,
}

pub(crate) struct Probe {
    pub(crate) schedule: Option<Schedule>,
    pub(crate) truths: Receiver<Truth>,
    orders: Sender<Order>,
    thread: JoinHandle<Observed>,
}

impl Probe {
    pub(crate) fn start(target: &Target) -> Result<Self> {
        let connect = |(address, password): &(_, String)| Client::connect(*address, password);
        let mut rcon = target.rcon.as_ref().map(connect).transpose()?;
        let schedule = rcon.as_mut().map(Schedule::ask).transpose()?;
        target.metrics.as_deref().map(Scrape::fetch).transpose()?;
        let ((orders, inbox), (outbox, truths)) = (mpsc::channel(), mpsc::channel());
        let metrics = target.metrics.clone();
        let worker = Worker {
            rcon,
            metrics,
            outbox,
            players: BTreeMap::new(),
            turn: 0,
            observed: Observed::default(),
        };
        Ok(Self { schedule, truths, orders, thread: std::thread::spawn(move || worker.run(&inbox)) })
    }

    /// Runs each of `commands` with the player's id after it.
    pub(crate) fn prepare(&self, id: u32, commands: Vec<String>) {
        self.orders.send(Order::Prepare(id, commands)).ok();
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
    outbox: Sender<Truth>,
    /// For each player, a frame no older than the last command on them, once one is known. A command
    /// lands between frames, so until the next one the server's stats are newer than any snapshot's.
    players: BTreeMap<u32, Option<u32>>,
    turn: u32,
    observed: Observed,
}

impl Worker {
    fn run(mut self, orders: &Receiver<Order>) -> Observed {
        let (mut sampled, mut scraped) = (Instant::now(), Instant::now());
        loop {
            match orders.recv_timeout(SAMPLE_EVERY.saturating_sub(sampled.elapsed())) {
                Ok(Order::Prepare(id, commands)) => self.prepare(id, &commands),
                Ok(Order::StartMeasuring) => self.observed.first = self.scrape(),
                Ok(Order::StopMeasuring) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if sampled.elapsed() >= SAMPLE_EVERY {
                sampled = Instant::now();
                self.sample();
            }
            if scraped.elapsed() >= SCRAPE_EVERY {
                scraped = Instant::now();
                self.scrape();
            }
        }
        self.observed.last = self.scrape();
        let audit = self
            .command("audit items --json")
            .and_then(|reply| serde_json::from_str::<serde_json::Value>(&reply).ok());
        self.observed.item_imbalance = audit.and_then(|audit| audit["imbalance"].as_u64());
        self.observed
    }

    fn prepare(&mut self, id: u32, commands: &[String]) {
        for command in commands {
            if let Some(reply) =
                self.command(&format!("{command} #{id}")).filter(|reply| reply.starts_with("error:"))
            {
                self.trouble(format!("`{command}` failed with {reply}"));
            }
        }
        self.players.insert(id, None);
    }

    fn sample(&mut self) -> Option<()> {
        self.turn = *self.players.range(self.turn + 1..).chain(&self.players).next()?.0;
        let reply = self.command(&format!("stats #{} --json", self.turn))?;
        let truth: Truth = serde_json::from_str(&reply).ok()?;
        let touched_at = *self.players.get_mut(&self.turn)?.get_or_insert(truth.frame);
        (truth.frame > touched_at).then(|| self.outbox.send(truth).ok())?
    }

    fn command(&mut self, line: &str) -> Option<String> {
        let reply = self.rcon.as_mut()?.command(line);
        reply
            .map_err(|error| {
                self.rcon = None;
                self.trouble(format!("RCON was lost: {error}"));
            })
            .ok()
    }

    fn scrape(&mut self) -> Option<Scrape> {
        let scrape =
            Scrape::fetch(self.metrics.as_ref()?).map_err(|error| self.trouble(format!("{error:#}"))).ok()?;
        let rss = scrape.value("process_resident_memory_bytes");
        self.observed.peak_rss_bytes = rss.into_iter().chain(self.observed.peak_rss_bytes).reduce(f64::max);
        Some(scrape)
    }

    fn trouble(&mut self, trouble: String) {
        const MAX_TROUBLES: usize = 3;
        let troubles = &mut self.observed.troubles;
        if troubles.len() < MAX_TROUBLES && !troubles.contains(&trouble) {
            troubles.push(trouble);
        }
    }
}
