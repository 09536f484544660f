//! One client's conversation: a login, then an answer to each packet in turn.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout, timeout_at};

use crate::command::{Request, run_command};
use crate::login::Logins;
use crate::packet::{self, Decoder, Packet, REFUSED_ID, kind};
use crate::slots::Slot;
use crate::{Feed, web};

/// How long a client may take to log in, to finish a packet, or to make room for a reply.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(10);

/// How long a refused client has to read the refusal.
const REFUSAL_LINGER: Duration = Duration::from_secs(1);

/// Clients send a reply packet after a command, and take this in the echo as the end of the output.
const END_MARKER: [u8; 4] = [0, 1, 0, 0];

pub(crate) struct Connection<S> {
    pub(crate) stream: S,
    pub(crate) from: SocketAddr,
    /// The account whose password the client gave. It means nothing before the login.
    pub(crate) account: usize,
    pub(crate) decoder: Decoder,
    pub(crate) slot: Slot,
    pub(crate) logins: Arc<Logins>,
    pub(crate) feed: Feed,
    pub(crate) requests: mpsc::Sender<Request>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Connection<S> {
    /// Talks until the connection is over, and returns why. Nothing is read while a packet is being
    /// answered, so replies keep their order and none pile up for a client that has stopped reading.
    pub(crate) async fn run(mut self) -> io::Result<()> {
        let deadline = Instant::now() + STALL_TIMEOUT;
        while self.decoder.unread().len() < web::OPENING.len() {
            timeout_at(deadline, self.read_more()).await??;
        }
        if self.decoder.unread().starts_with(web::OPENING) {
            return self.run_web(deadline).await;
        }
        let first = timeout_at(deadline, self.receive()).await??;
        self.log_in(first).await?;
        let logins = self.logins.clone();
        loop {
            let packet = tokio::select! {
                biased;
                () = logins.revoked(self.account) => return Err(io::ErrorKind::PermissionDenied.into()),
                packet = self.receive() => packet?,
            };
            self.slot.heard_admin();
            self.answer(packet).await?;
        }
    }

    async fn answer(&mut self, packet: Packet) -> io::Result<()> {
        match packet.kind {
            kind::LOGIN => self.log_in(packet).await,
            kind::COMMAND => {
                let output = run_command(packet.body, self.from, self.account, &self.requests).await;
                self.send(packet.id, kind::REPLY, output.as_bytes()).await
            }
            kind::REPLY => {
                // In two writes, some clients would take the second packet for their next reply.
                let both = [&[], &END_MARKER[..]].map(|body| packet::encode(packet.id, kind::REPLY, body));
                timeout(STALL_TIMEOUT, self.stream.write_all(&both.concat())).await?
            }
            _ => self.send(packet.id, kind::REPLY, &[]).await,
        }
    }

    async fn log_in(&mut self, packet: Packet) -> io::Result<()> {
        let offered = (packet.kind == kind::LOGIN).then_some(&packet.body[..]);
        let Some(account) = self.logins.attempt(self.from.ip(), offered) else {
            self.refuse().await?;
            return Err(io::ErrorKind::PermissionDenied.into());
        };
        self.account = account;
        self.slot.heard_admin();
        // Valve's servers send an empty reply first, which many clients mistake for the verdict.
        self.send(packet.id, kind::LOGIN_REPLY, &[]).await
    }

    async fn refuse(&mut self) -> io::Result<()> {
        self.send(REFUSED_ID, kind::LOGIN_REPLY, &[]).await?;
        self.stream.shutdown().await?;
        // Closing with input unread resets the connection, which can destroy the refusal on its way.
        let _ = timeout(REFUSAL_LINGER, tokio::io::copy(&mut self.stream, &mut tokio::io::sink())).await;
        Ok(())
    }

    /// Waits for ever for a packet to start, but not for it to finish.
    async fn receive(&mut self) -> io::Result<Packet> {
        if !self.decoder.is_mid_packet() {
            self.read_more().await?;
        }
        timeout(STALL_TIMEOUT, self.finish_packet()).await?
    }

    async fn finish_packet(&mut self) -> io::Result<Packet> {
        loop {
            match self.decoder.take_packet().map_err(io::Error::other)? {
                Some(packet) => return Ok(packet),
                None => self.read_more().await?,
            }
        }
    }

    async fn read_more(&mut self) -> io::Result<()> {
        let read_bytes = self.stream.read(self.decoder.space()).await?;
        self.decoder.advance(read_bytes);
        if read_bytes == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
    }

    /// Sends the whole packet in one write, because some clients expect each read to hold one.
    async fn send(&mut self, id: i32, kind: i32, body: &[u8]) -> io::Result<()> {
        timeout(STALL_TIMEOUT, self.stream.write_all(&packet::encode(id, kind, body))).await?
    }
}
