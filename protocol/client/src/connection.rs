//! A session over stock async `quinn`.

use std::fmt::Display;
use std::future::pending;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use lambeer_transport::{SERVER_NAME, client_config, peer_fingerprint};
use quinn::{Endpoint, RecvStream, SendStream};

use crate::{Cause, CloseCode, Fingerprint, Identity, MapCache, Session, Update};

/// How long leaving waits for the server to hear of it.
const LEAVE_WAIT: Duration = Duration::from_millis(500);

/// A connection to a server. It makes progress only while [`Connection::next`] is being awaited.
#[derive(Debug)]
pub struct Connection {
    endpoint: Endpoint,
    quic: quinn::Connection,
    send: SendStream,
    receive: RecvStream,
    map: Option<RecvStream>,
    unsent: Vec<u8>,
    session: Session,
}

impl Connection {
    /// Connects and asks to join; [`Update::Joined`] follows, or the reason for a refusal.
    /// With no `pin`, any server is trusted: see [`Connection::server_fingerprint`].
    pub async fn open(
        server: SocketAddr,
        name: &str,
        identity: &Identity,
        pin: Option<Fingerprint>,
    ) -> Result<Self, Cause> {
        let any = if server.is_ipv4() {
            (Ipv4Addr::UNSPECIFIED, 0).into()
        } else {
            (Ipv6Addr::UNSPECIFIED, 0).into()
        };
        let endpoint = Endpoint::client(any).map_err(failed)?;
        let config = client_config(identity, pin).map_err(failed)?;
        let quic = endpoint.connect_with(config, server, SERVER_NAME).map_err(failed)?.await?;
        let (send, receive) = quic.open_bi().await?;
        let session = Session::new(name, MapCache::default());
        Ok(Self { endpoint, quic, send, receive, map: None, unsent: Vec::new(), session })
    }

    /// The fingerprint of the server's key, to pin next time.
    pub fn server_fingerprint(&self) -> Option<Fingerprint> {
        peer_fingerprint(self.quic.peer_identity()?)
    }

    /// The session.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The session, to give it input and actions.
    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Runs the connection until the server says something. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Result<Update, Cause> {
        loop {
            if let Some(update) = self.session.next_update() {
                return Ok(update);
            }
            // A stream's error only says that the connection is gone; the connection knows why.
            self.turn().await.map_err(|error| self.quic.close_reason().map_or(error, Cause::from))?;
        }
    }

    /// Leaves the game.
    pub async fn leave(self) {
        self.quic.close((CloseCode::Left as u32).into(), b"left");
        tokio::time::timeout(LEAVE_WAIT, self.endpoint.wait_idle()).await.ok();
    }

    async fn turn(&mut self) -> Result<(), Cause> {
        self.unsent.append(&mut self.session.take_stream_output());
        let tick_at = self.session.next_tick_at();
        let has_map_stream = self.map.is_some();
        let map_chunk = async {
            match &mut self.map {
                Some(stream) => stream.read_chunk(usize::MAX, true).await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            () = tokio::time::sleep_until(tick_at.unwrap_or_else(Instant::now).into()), if tick_at.is_some() => {
                if let Some(datagram) = self.session.tick(Instant::now()) {
                    self.quic.send_datagram(datagram.to_vec().into()).map_err(failed)?;
                }
            }
            chunk = self.receive.read_chunk(usize::MAX, true) => {
                let chunk = chunk.map_err(failed)?.ok_or_else(|| failed("the server ended its stream"))?;
                self.session.read_stream(&chunk.bytes).map_err(failed)?;
            }
            datagram = self.quic.read_datagram() => {
                self.session.read_datagram(Instant::now(), &datagram?).map_err(failed)?;
            }
            written = self.send.write(&self.unsent), if !self.unsent.is_empty() => {
                self.unsent.drain(..written.map_err(failed)?);
            }
            stream = self.quic.accept_uni(), if !has_map_stream => self.map = Some(stream?),
            chunk = map_chunk => match chunk.map_err(failed)? {
                Some(chunk) => self.session.read_map(&chunk.bytes, false).map_err(failed)?,
                None => {
                    self.map = None;
                    self.session.read_map(&[], true).map_err(failed)?;
                }
            },
        }
        Ok(())
    }
}

fn failed(error: impl Display) -> Cause {
    Cause::Error(error.to_string())
}
