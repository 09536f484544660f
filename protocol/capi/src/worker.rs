//! A client's background thread, which does all that can wait or take long.
//!
//! It resolves, loads the identity, joins and decodes the map, and then hands the connection to the game's
//! thread. From then on it only runs QUIC, so a game that stalls stays connected. It gets the connection back to leave.

use std::net::ToSocketAddrs;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use lambeer_client::descriptions::QueuePlace;
use lambeer_client::{Connection, Identity, MapCache, Trust};
use tokio::sync::{oneshot, watch};

use crate::error::{Error, LAMBEER_ERROR_ADDRESS, LAMBEER_ERROR_IDENTITY, LAMBEER_ERROR_INTERNAL, Result};

/// How often the place in a join queue is passed on to the game's thread.
const REPORT_EVERY: Duration = Duration::from_millis(250);

pub(crate) struct Plan {
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) password: String,
    pub(crate) identity: PathBuf,
    pub(crate) trust: Trust,
    pub(crate) map_folder: Option<String>,
    pub(crate) waits_in_queue: bool,
}

pub(crate) struct Worker {
    thread: JoinHandle<()>,
    joined: oneshot::Receiver<Result<Connection>>,
    queue_place: watch::Receiver<Option<QueuePlace>>,
    stop: Option<oneshot::Sender<Option<Connection>>>,
}

impl Worker {
    pub(crate) fn start(plan: Plan) -> Result<Self> {
        let (deliver, joined) = oneshot::channel();
        let (stop, stopped) = oneshot::channel();
        let (report, queue_place) = watch::channel(None);
        let thread = thread::Builder::new().name("lambeer".into()).spawn(move || {
            match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => runtime.block_on(run(plan, report, deliver, stopped)),
                Err(error) => drop(deliver.send(Err(Error::new(LAMBEER_ERROR_INTERNAL, error)))),
            }
        });
        let thread = thread.map_err(|error| Error::new(LAMBEER_ERROR_INTERNAL, error))?;
        Ok(Self { thread, joined, queue_place, stop: Some(stop) })
    }

    /// Returns how joining went, once it is over.
    pub(crate) fn outcome(&mut self) -> Option<Result<Connection>> {
        match self.joined.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(oneshot::error::TryRecvError::Empty) => None,
            Err(_) => Some(Err(Error::new(LAMBEER_ERROR_INTERNAL, "the background thread failed"))),
        }
    }

    /// Returns where the client last stood in the join queue.
    pub(crate) fn queue_place(&self) -> Option<QueuePlace> {
        *self.queue_place.borrow()
    }

    /// Has the thread leave the game, and end.
    pub(crate) fn stop(&mut self, connection: Option<Connection>) {
        self.joined.close();
        let connection = connection.or_else(|| self.joined.try_recv().ok()?.ok());
        if let Some(stop) = self.stop.take() {
            stop.send(connection).ok();
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Reaps a thread that has finished, and lets one that has not go on alone.
    pub(crate) fn release(self) {
        if self.is_finished() {
            self.thread.join().ok();
        }
    }
}

async fn run(
    plan: Plan,
    report: watch::Sender<Option<QueuePlace>>,
    deliver: oneshot::Sender<Result<Connection>>,
    mut stopped: oneshot::Receiver<Option<Connection>>,
) {
    let mut opened = None;
    let outcome = tokio::select! {
        biased;
        _ = &mut stopped => None,
        outcome = join(plan, &report, &mut opened) => Some(outcome),
    };
    if let Some(outcome) = outcome {
        let returned = match deliver.send(outcome.map(|()| opened.take().expect("it has joined"))) {
            Ok(()) => stopped.await.ok().flatten(),
            Err(unwanted) => unwanted.ok(),
        };
        opened = opened.or(returned);
    }
    if let Some(connection) = opened {
        connection.leave().await;
    }
}

/// The connection is kept in `opened`, so that it can be closed properly if this is cancelled.
async fn join(
    plan: Plan,
    report: &watch::Sender<Option<QueuePlace>>,
    opened: &mut Option<Connection>,
) -> Result {
    let unresolved = |problem| Error::new(LAMBEER_ERROR_ADDRESS, format!("{}: {problem}", plan.server));
    let addresses = plan.server.to_socket_addrs().map_err(|error| unresolved(error.to_string()))?;
    let address =
        addresses.min_by_key(|address| address.is_ipv6()).ok_or_else(|| unresolved("no address".into()))?;
    let identity = Identity::load_or_create(&plan.identity)
        .map_err(|error| Error::new(LAMBEER_ERROR_IDENTITY, error))?;
    let maps = plan.map_folder.map(MapCache::in_folder).transpose();
    let maps = maps.map_err(|error| Error::argument("map_folder", format!("cannot be made: {error}")))?;
    let connection =
        opened.insert(Connection::open_trusting(address, &plan.name, &identity, plan.trust).await?);
    connection.session_mut().set_map_cache(maps.unwrap_or_default());
    connection.session_mut().set_password(&plan.password);
    if plan.waits_in_queue {
        connection.session_mut().wait_in_queue();
    }
    loop {
        match tokio::time::timeout(REPORT_EVERY, connection.ready()).await {
            Ok(ready) => return Ok(ready?),
            Err(_) => drop(report.send(connection.session().mirror().queue_place())),
        }
    }
}
