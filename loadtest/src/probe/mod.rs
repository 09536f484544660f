//! The admin's side of a test, on a thread of its own: RCON and `/metrics`. Either may be absent.

mod messages;
mod schedule;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use lambeer_client::Vec3;
use lambeer_rcon::Client;
pub(crate) use messages::ServerRecord;
use messages::{Request, Search, Searches};
use schedule::FrameSchedule;
use worker::{Pace, Worker};

use crate::measure::ServerMeasurements;
use crate::plan::Plan;
use crate::target::Target;

/// How soon a player who was not online is looked for again. Generators start within about this of each other.
const SEARCH_EVERY: Duration = Duration::from_millis(50);

pub(crate) struct Probe {
    pub(crate) started: Instant,
    /// When the server's frames are due. Only RCON can tell, so this is `None` without it.
    pub(crate) schedule: Option<FrameSchedule>,
    pub(crate) records: Receiver<ServerRecord>,
    requests: Sender<Request>,
    unprepared: Arc<AtomicUsize>,
    searches: Searches,
    rcon_loss: Arc<OnceLock<String>>,
    thread: JoinHandle<ServerMeasurements>,
}

impl Probe {
    pub(crate) fn start(target: &Target, plan: &Plan) -> Result<Self> {
        let pace = Pace::of(plan);
        let connect = |(address, password): &(_, String)| Client::connect(*address, password);
        let mut rcon = target.rcon.as_ref().map(connect).transpose()?;
        let schedule = rcon.as_mut().map(FrameSchedule::ask).transpose()?;
        let (requests, inbox) = mpsc::channel();
        let (outbox, records) = mpsc::channel();
        let worker = Worker::new(rcon, target.metrics.clone(), outbox)?;
        Ok(Self {
            started: worker.started,
            unprepared: worker.unprepared.clone(),
            searches: worker.searches.clone(),
            rcon_loss: worker.rcon_loss.clone(),
            schedule,
            records,
            requests,
            thread: std::thread::spawn(move || worker.run(&inbox, pace)),
        })
    }

    /// Runs each of `commands` with the player's id after it.
    pub(crate) fn prepare(&self, id: u32, commands: Vec<String>, fights: bool) {
        if !commands.is_empty() {
            self.unprepared.fetch_add(1, Ordering::Relaxed);
            self.requests.send(Request::Prepare(id, commands, fights)).ok();
        }
    }

    /// Runs a command that names no player.
    pub(crate) fn run(&self, command: String) {
        self.requests.send(Request::Run(command)).ok();
    }

    /// Returns where a player was when first found online, and looks for one who has not been. This is all that
    /// generators learn of each other.
    pub(crate) fn locate(&self, name: &str) -> Option<Vec3> {
        let mut searches = self.searches.lock().expect("the probe does not panic");
        match searches.get(name) {
            Some(Search::Found(place)) => return Some(*place),
            Some(Search::Asked) => {}
            Some(Search::Missed(at)) if at.elapsed() < SEARCH_EVERY => {}
            _ => {
                searches.insert(name.to_owned(), Search::Asked);
                self.requests.send(Request::Locate(name.to_owned())).ok();
            }
        }
        None
    }

    /// Says how RCON was lost, if it was. Nobody can be located after that.
    pub(crate) fn rcon_loss(&self) -> Option<&String> {
        self.rcon_loss.get()
    }

    /// Returns whether every kit that was ordered has been given.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.unprepared.load(Ordering::Relaxed) == 0
    }

    pub(crate) fn start_measuring(&self) {
        self.requests.send(Request::StartMeasuring).ok();
    }

    pub(crate) fn stop_measuring(&self) {
        self.requests.send(Request::StopMeasuring).ok();
    }

    pub(crate) fn finish(self) -> ServerMeasurements {
        drop(self.requests);
        self.thread.join().expect("the probe does not panic")
    }
}
