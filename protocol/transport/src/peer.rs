//! One connection: what it has to report, and when it next needs attention.
//!
//! # One packet a tick
//!
//! Left alone, quinn sends an acknowledgement in a packet of its own when a timer says so, which on a short
//! path is sooner than the next tick. So a peer that has just been sent a datagram is *held*: neither its
//! timers nor its arriving packets cause it to send. What it owes leaves with the next datagram, or when the
//! hold runs out.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bytes::Bytes;
use quinn_proto::{Connection, Datagram, EndpointEvent, Event as QuicEvent};

use crate::{
    Cause, Event, Fingerprint, MAX_DATAGRAM_BYTES, PeerId, config::DATAGRAM_SEND_QUEUE_BYTES,
    peer_fingerprint, streams::Streams,
};

/// Longer than a tick at 30 Hz, even a late one.
const HOLD: Duration = Duration::from_millis(50);

/// The most datagrams reported for one peer at a time. The rest are dropped.
const MAX_DATAGRAMS_PER_RECEIVE: usize = 64;

pub(crate) struct Peer {
    pub(crate) id: PeerId,
    pub(crate) connection: Connection,
    pub(crate) streams: Streams,
    pub(crate) phase: Phase,
    held_until: Option<Instant>,
    datagram_queued: bool,
}

pub(crate) enum Phase {
    /// `validated` says that the peer has shown it can receive at its address.
    Handshaking {
        deadline: Instant,
        validated: bool,
    },
    Established,
    /// Gone as far as the owner knows, but still repeating the packet that says why.
    Closing {
        packet: Vec<u8>,
        repeat_at: Instant,
        repeats: u32,
    },
}

/// What has happened to a connection since it was last polled, for the driver to act on.
#[derive(Default)]
pub(crate) struct Changes {
    /// What it asks of the endpoint, such as more connection ids.
    pub(crate) requests: Vec<EndpointEvent>,
    pub(crate) connected: Option<Fingerprint>,
    pub(crate) lost: Option<Cause>,
    pub(crate) is_held: bool,
    pub(crate) wake_at: Option<Instant>,
}

impl Peer {
    pub(crate) fn new(id: PeerId, connection: Connection, deadline: Instant, validated: bool) -> Self {
        let phase = Phase::Handshaking { deadline, validated };
        Self { id, connection, streams: Streams::default(), phase, held_until: None, datagram_queued: false }
    }

    /// Returns whether the driver's owner has been told of this peer, and not yet of its end.
    pub(crate) fn is_known(&self) -> bool {
        match self.phase {
            Phase::Handshaking { .. } => self.connection.side().is_client(),
            Phase::Established => true,
            Phase::Closing { .. } => false,
        }
    }

    /// Finds out what a packet or a timer has done. What has arrived for a connected peer is added to `events`.
    pub(crate) fn poll(&mut self, events: &mut VecDeque<Event>) -> Changes {
        let mut changes = Changes::default();
        // The driver tells the endpoint of the end, at the moment when the handle is free for reuse.
        let requests = std::iter::from_fn(|| self.connection.poll_endpoint_events());
        changes.requests.extend(requests.filter(|request| !request.is_drained()));
        let mut is_readable = false;
        while let Some(event) = self.connection.poll() {
            match event {
                QuicEvent::Connected => {
                    // TLS has insisted on a certificate. Without one the peer would meet its deadline.
                    changes.connected =
                        self.connection.crypto_session().peer_identity().and_then(peer_fingerprint);
                }
                QuicEvent::Stream(_) => is_readable = true,
                QuicEvent::ConnectionLost { reason } => changes.lost = Some(reason.into()),
                _ => {}
            }
        }
        if matches!(self.phase, Phase::Established) {
            self.read_datagrams(events);
            if is_readable {
                self.read_streams(events);
            }
        }
        Changes { is_held: self.is_held(), wake_at: self.wake_at(), ..changes }
    }

    pub(crate) fn read_datagrams(&mut self, events: &mut VecDeque<Event>) {
        let mut datagrams = self.connection.datagrams();
        let mut arrived = std::iter::from_fn(|| datagrams.recv());
        let kept = arrived.by_ref().take(MAX_DATAGRAMS_PER_RECEIVE);
        events.extend(kept.map(|bytes| Event::Datagram { peer: self.id, bytes }));
        arrived.for_each(drop);
    }

    pub(crate) fn read_streams(&mut self, events: &mut VecDeque<Event>) {
        events.extend(self.streams.read_reliable(&mut self.connection, self.id));
        if let Some(bulk) = self.streams.read_bulk(&mut self.connection, self.id) {
            events.push_back(bulk);
            // A transfer moves at the pace of its acknowledgements.
            self.held_until = None;
        }
    }

    pub(crate) fn queue_datagram(&mut self, bytes: &[u8]) {
        if bytes.len() > MAX_DATAGRAM_BYTES {
            return tracing::warn!(peer = %self.id, bytes = bytes.len(), "dropped a datagram that is too long");
        }
        // This fails only if the peer takes no datagrams, or none so large, which is its own loss.
        self.datagram_queued |= self.connection.datagrams().send(Bytes::copy_from_slice(bytes), true).is_ok();
    }

    pub(crate) fn is_held(&self) -> bool {
        self.held_until.is_some()
    }

    /// Starts, renews or ends the hold, once all that could be sent has been.
    pub(crate) fn update_hold(&mut self, now: Instant) {
        if std::mem::take(&mut self.datagram_queued) {
            self.held_until = Some(now + HOLD);
        }
        let empty_bytes = DATAGRAM_SEND_QUEUE_BYTES - size_of::<Datagram>();
        if self.streams.is_blocked() || self.connection.datagrams().send_buffer_space() < empty_bytes {
            self.held_until = None;
        }
    }

    /// Runs quinn's timers, and says whether any was due.
    pub(crate) fn run_timers(&mut self, now: Instant) -> bool {
        self.held_until.take_if(|until| *until <= now);
        let due = self.connection.poll_timeout().is_some_and(|at| at <= now);
        if due {
            self.connection.handle_timeout(now);
        }
        due
    }

    pub(crate) fn wake_at(&mut self) -> Option<Instant> {
        match self.phase {
            Phase::Handshaking { deadline, .. } => {
                Some(self.connection.poll_timeout().map_or(deadline, |at| at.min(deadline)))
            }
            Phase::Established => self.held_until.or_else(|| self.connection.poll_timeout()),
            Phase::Closing { repeat_at, .. } => Some(repeat_at),
        }
    }
}
