//! Ending connections, so that the other end learns why.
//!
//! quinn repeats a close only in answer to packets, and only for three round trips. Here the packet is kept
//! and repeated for over a second, which reaches a quiet peer through a burst of loss.

use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{ConnectionHandle, EndpointEvent, VarInt};

use super::Driver;
use crate::{Cause, Event, Link, PeerId, Route, peer::Phase};

/// Leaves room in one packet for headers and acknowledgements, so that quinn never cuts a character in two.
const MAX_REASON_BYTES: usize = 512;

/// The wait before the first repeat. Each later one is twice as long.
const FIRST_REPEAT: Duration = Duration::from_millis(25);
const REPEATS: u32 = 6;

/// Beyond this many peers that are closing, a close is sent only once.
const MAX_CLOSING_PEERS: usize = 4096;

impl<L: Link> Driver<L> {
    /// Closes a connection, telling the other end the code and the first 512 bytes of the reason.
    ///
    /// Queued data gets one chance to leave first. Events already queued for the peer are still polled, but no
    /// more are added. The close is repeated by `receive` for 1.6 s.
    pub fn close(&mut self, now: Instant, peer: PeerId, code: u32, reason: &str) {
        let Some((handle, _)) = self.table.find(peer) else { return };
        if let Some(peer) = self.table.get(handle) {
            self.io.send_pending(now, peer);
        }
        self.close_with(now, handle, code.into(), reason);
    }

    pub(super) fn close_with(&mut self, now: Instant, handle: ConnectionHandle, code: VarInt, reason: &str) {
        let Some(peer) = self.table.get(handle) else { return };
        let reason = &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)];
        peer.connection.close(now, code, Bytes::copy_from_slice(reason.as_bytes()));
        // quinn paces a close like the data that is queued ahead of it, and a process that is stopping cannot wait.
        // By the time of a round trip from now, the pacer lets it through.
        let paced_until = now + peer.connection.rtt();
        let packet = self.send_close(paced_until, handle);
        if self.table.counts.closing >= MAX_CLOSING_PEERS {
            return self.forget(handle);
        }
        self.table.set_phase(handle, Phase::Closing { packet, repeat_at: now + FIRST_REPEAT, repeats: 0 });
        self.table.reschedule(handle);
    }

    /// Sends what a closed connection has left to say, and returns the last packet of it, if any.
    pub(super) fn send_close(&mut self, now: Instant, handle: ConnectionHandle) -> Vec<u8> {
        let mut last = Vec::new();
        if let Some(peer) = self.table.get(handle) {
            while let Some(packet) = self.io.send_next(now, &mut peer.connection) {
                packet.clone_into(&mut last);
            }
        }
        last
    }

    pub(super) fn repeat_close(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(peer) = self.table.get(handle) else { return };
        let Phase::Closing { packet, repeat_at, repeats } = &mut peer.phase else { return };
        if *repeats == REPEATS {
            return self.forget(handle);
        }
        let connection = &mut peer.connection;
        if packet.is_empty() {
            // A full congestion window kept the close from being sent at all.
            *packet = self.io.send_next(now, connection).unwrap_or_default().to_vec();
        } else {
            let route = Route { remote: connection.remote_address(), local_ip: connection.local_ip() };
            self.io.send_bytes(now, route, packet);
        }
        *repeats += 1;
        *repeat_at = now + FIRST_REPEAT * (1 << *repeats);
        self.table.reschedule(handle);
    }

    pub(super) fn report_closed(&mut self, handle: ConnectionHandle, cause: Cause) {
        let Some(peer) = self.table.get(handle) else { return };
        if peer.is_known() {
            self.events.push_back(Event::Closed { peer: peer.id, cause });
        } else {
            tracing::debug!(address = %peer.connection.remote_address(), %cause, "a handshake failed");
        }
    }

    pub(super) fn forget(&mut self, handle: ConnectionHandle) {
        self.table.remove(handle);
        self.endpoint.handle_event(handle, EndpointEvent::drained());
    }
}
