//! The admin's side of a test, on a thread of its own: RCON and `/metrics`. Either may be absent.

mod schedule;
mod worker;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use lambeer_rcon::Client;
use schedule::Schedule;
use serde::Serialize;
use serde_json::Value;
use worker::Worker;

use crate::checks::{LoggedShot, Truth};
use crate::scrape::Scrape;
use crate::target::Target;

enum Order {
    /// Runs commands on a player, who is looked at from then on; and so is their combat log, if they fight.
    Prepare(u32, Vec<String>, bool),
    StartMeasuring,
    StopMeasuring,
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
    unprepared: Arc<AtomicUsize>,
    thread: JoinHandle<Observed>,
}

impl Probe {
    pub(crate) fn start(target: &Target, scrape_every: Duration) -> Result<Self> {
        let connect = |(address, password): &(_, String)| Client::connect(*address, password);
        let mut rcon = target.rcon.as_ref().map(connect).transpose()?;
        let schedule = rcon.as_mut().map(Schedule::ask).transpose()?;
        let ((orders, inbox), (outbox, findings)) = (mpsc::channel(), mpsc::channel());
        let worker = Worker::new(rcon, target.metrics.clone(), outbox)?;
        Ok(Self {
            started: worker.started,
            unprepared: worker.unprepared.clone(),
            schedule,
            findings,
            orders,
            thread: std::thread::spawn(move || worker.run(&inbox, scrape_every)),
        })
    }

    /// Runs each of `commands` with the player's id after it.
    pub(crate) fn prepare(&self, id: u32, commands: Vec<String>, fights: bool) {
        if !commands.is_empty() {
            self.unprepared.fetch_add(1, Ordering::Relaxed);
            self.orders.send(Order::Prepare(id, commands, fights)).ok();
        }
    }

    /// Whether every kit that was ordered has been given.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.unprepared.load(Ordering::Relaxed) == 0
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
