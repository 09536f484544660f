//! The thread that waits on admin ports and signals, so that the world's thread never has to.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use lambeer_rcon::{Feed, Logins, Request};
use lambeer_settings::Settings;
use quinn_udp::UdpSocketState;
use tokio::net::{TcpListener, UdpSocket};
use tokio::sync::oneshot;

use super::{Console, Responder, WorldStatus, dashboard, http};
use crate::telemetry::Exporter;

/// How many commands wait for the world's thread. More are refused.
const MAX_QUEUED_COMMANDS: usize = 256;

/// Who may log in to the admin ports, and what they can listen to there.
pub(crate) struct Entrance {
    pub(crate) logins: Arc<Logins>,
    pub(crate) feed: Feed,
}

pub(crate) struct Listeners {
    pub(crate) rcon: SocketAddr,
    pub(crate) http: SocketAddr,
    pub(crate) query: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Listeners {
    pub(crate) fn start(
        settings: &Settings,
        Entrance { logins, feed }: Entrance,
        console: Console,
        exporter: Exporter,
        world_status: WorldStatus,
        responder: Responder,
        signalled: impl Future<Output = ()> + Send + 'static,
    ) -> Result<(Self, Receiver<Request>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let bind = |key: &str, address: SocketAddr| {
            runtime
                .block_on(TcpListener::bind(address))
                .with_context(|| format!("{key}: cannot listen on {address}"))
        };
        let rcon_port = bind("rcon.bind", settings.rcon.bind)?;
        let http_port = bind("http.bind", settings.http.bind)?;
        let query_port = runtime.block_on(UdpSocket::bind(settings.query.bind));
        let query_port =
            query_port.with_context(|| format!("query.bind: cannot listen on {}", settings.query.bind))?;
        let query_state = UdpSocketState::new((&query_port).into())?;
        let rcon = rcon_port.local_addr()?;
        let http = http_port.local_addr()?;
        let query = query_port.local_addr()?;
        let (to_world, for_the_world) = mpsc::sync_channel(MAX_QUEUED_COMMANDS);
        let (requests, from_admins) = tokio::sync::mpsc::channel(1);
        let (stop, stopped) = oneshot::channel();

        runtime.spawn(forward(from_admins, console, signalled, to_world));
        let dashboard = dashboard::routes(logins.clone(), requests.clone(), world_status.clone());
        runtime.spawn(http::serve(http_port, exporter, world_status, dashboard));
        runtime.spawn(responder.serve(query_port, query_state));
        let rcon_server =
            lambeer_rcon::serve_until(rcon_port, logins, feed, requests, async { drop(stopped.await) });
        let thread =
            std::thread::Builder::new().name("admin".into()).spawn(move || runtime.block_on(rcon_server))?;
        Ok((Self { rcon, http, query, stop, thread }, for_the_world))
    }

    /// Gives admins a moment to read their last replies, and closes the ports.
    pub(crate) fn stop(self) {
        self.stop.send(()).ok();
        self.thread.join().ok();
    }
}

/// Passes commands on until a signal comes. The world's thread stops when `to_world` is dropped.
async fn forward(
    mut requests: tokio::sync::mpsc::Receiver<Request>,
    console: Console,
    signalled: impl Future<Output = ()>,
    to_world: SyncSender<Request>,
) {
    let commands = async {
        while let Some(request) =
            tokio::select! { request = requests.recv() => request, typed = console.next() => Some(typed) }
        {
            if let Err(TrySendError::Full(request)) = to_world.try_send(request) {
                request.reply.send("error: the server is busy; the command was not run".into()).ok();
            }
        }
    };
    tokio::select! {
        () = commands => {}
        () = signalled => tracing::info!("stopping on a signal"),
    }
}
