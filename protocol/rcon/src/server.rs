//! Accepts connections and owns their tasks.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::Feed;
use crate::command::Request;
use crate::connection::Connection;
use crate::login::Logins;
use crate::packet::Decoder;
use crate::slots::Slots;

/// How long connections outlive a stop. Some clients report a failure if the socket closes before they do.
pub const STOP_LINGER: Duration = Duration::from_secs(1);

/// Running out of file descriptors makes `accept` fail at once, which must not become a busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(250);

/// Serves RCON, sending each command to `requests`. Dropping the future closes every connection at once.
///
/// An empty password lets nobody in.
pub async fn serve(listener: TcpListener, passwords: Vec<String>, requests: mpsc::Sender<Request>) {
    serve_until(
        listener,
        Arc::new(Logins::new(passwords)),
        Feed::default(),
        requests,
        std::future::pending(),
    )
    .await;
}

/// Serves RCON until `stop` resolves, and then stops gently (see [`Server::stop`]). `logins` can be shared with
/// other ports that take the same passwords.
pub async fn serve_until(
    listener: TcpListener,
    logins: Arc<Logins>,
    feed: Feed,
    requests: mpsc::Sender<Request>,
    stop: impl Future<Output = ()>,
) {
    let mut server = Server::sharing(logins, feed, requests);
    let mut stop = pin!(stop);
    loop {
        tokio::select! {
            (stream, from) = accept(&listener) => server.admit(stream, from),
            () = &mut stop => break,
        }
        // Let the newcomer log in before a flood of others can push it out.
        tokio::task::yield_now().await;
    }
    drop(listener);
    server.stop().await;
}

async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, from)) => {
                // This fails only on a socket that is already dead, as its first read will show.
                let _ = stream.set_nodelay(true);
                return (stream, from);
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept an RCON connection");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// The listener without its socket, for any kind of stream. Dropping it closes every connection.
pub struct Server {
    logins: Arc<Logins>,
    feed: Feed,
    requests: mpsc::Sender<Request>,
    slots: Slots,
    tasks: JoinSet<()>,
}

impl Server {
    /// Makes a server that has no connections yet. An account is an index into `passwords`.
    pub fn new(passwords: Vec<String>, requests: mpsc::Sender<Request>) -> Self {
        Self::sharing(Arc::new(Logins::new(passwords)), Feed::default(), requests)
    }

    /// Makes a server whose accounts can be changed, and whose WebRCON clients listen to `feed`.
    pub fn sharing(logins: Arc<Logins>, feed: Feed, requests: mpsc::Sender<Request>) -> Self {
        Self { logins, feed, requests, slots: Slots::default(), tasks: JoinSet::new() }
    }

    /// Starts serving `stream` on the current runtime.
    pub fn admit(&mut self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, from: SocketAddr) {
        // A finished task keeps its memory until it is joined.
        while self.tasks.try_join_next().is_some() {}

        let (slot, eviction) = self.slots.take(from.ip());
        let logins = self.logins.clone();
        let requests = self.requests.clone();
        let feed = self.feed.clone();
        let connection =
            Connection { stream, from, account: 0, decoder: Decoder::new(), slot, logins, feed, requests };
        self.tasks.spawn(async move {
            tokio::select! {
                biased;
                _ = eviction => tracing::debug!(%from, "RCON connection closed to make room"),
                outcome = connection.run() => tracing::debug!(%from, ?outcome, "RCON connection closed"),
            }
        });
    }

    /// Keeps answering those who have logged in until they hang up, for at most [`STOP_LINGER`].
    pub async fn stop(mut self) {
        self.slots.evict_strangers();
        let all_gone = async { while self.tasks.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(STOP_LINGER, all_gone).await;
    }
}
