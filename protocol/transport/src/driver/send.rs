//! Turning the data that the driver's owner queues into packets.

use std::time::Instant;

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionHandle, Transmit};

use super::Driver;
use crate::{
    BACKLOG_CODE, Cause, Link, Packet, PeerId, Route, Traffic,
    peer::{Peer, Phase},
};

impl<L: Link> Driver<L> {
    /// Queues a datagram for a connected peer, dropping the oldest if about 2.5 kB wait already.
    ///
    /// One longer than [`MAX_DATAGRAM_BYTES`](crate::MAX_DATAGRAM_BYTES) is dropped, with a warning.
    pub fn send_datagram(&mut self, peer: PeerId, bytes: &[u8]) {
        if let Some(peer) = self.sending_to(peer).filter(|peer| matches!(peer.phase, Phase::Established)) {
            peer.queue_datagram(bytes);
        }
    }

    /// Queues a datagram as [`Self::send_datagram`] does, and then hands the link all that waits for that peer,
    /// while the peer's state is still in the cache.
    pub fn send_datagram_now(&mut self, now: Instant, peer: PeerId, bytes: &[u8]) {
        self.send_datagram(peer, bytes);
        if let Some((handle, _)) = self.table.find(peer) {
            self.unflushed.remove(handle);
            self.flush_peer(now, handle);
        }
    }

    /// Queues bytes on the reliable stream. A server's bytes wait until the client has sent some.
    ///
    /// Beyond [`MAX_RELIABLE_BACKLOG_BYTES`](crate::MAX_RELIABLE_BACKLOG_BYTES), the next flush closes the peer
    /// with [`Cause::Backlog`].
    pub fn send_reliable(&mut self, peer: PeerId, bytes: &[u8]) {
        if let Some(peer) = self.sending_to(peer) {
            peer.streams.queue_reliable(bytes);
        }
    }

    /// Queues a transfer to a client, uncopied and at the lowest priority. On a client this does nothing.
    ///
    /// A fifth waiting transfer, or one beyond [`MAX_BULK_BYTES`](crate::MAX_BULK_BYTES), makes the next flush
    /// close the peer with [`Cause::Backlog`].
    pub fn send_bulk(&mut self, peer: PeerId, bytes: Bytes) {
        if let Some(peer) = self.sending_to(peer).filter(|peer| peer.connection.side().is_server()) {
            peer.streams.queue_bulk(bytes);
        }
    }

    /// Sends what has been queued, as far as each path allows.
    ///
    /// A peer that was sent a datagram in the last 50 ms is sent no bare acknowledgement; that waits for the
    /// next datagram. So flushing often costs no packets.
    pub fn flush(&mut self, now: Instant) {
        while let Some(handle) = self.unflushed.pop() {
            self.flush_peer(now, handle);
        }
        self.io.link.flush(now);
    }

    fn flush_peer(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(peer) = self.table.live(handle) else { return };
        if peer.streams.overflowed() {
            self.report_closed(handle, Cause::Backlog);
            return self.close_with(now, handle, BACKLOG_CODE.into(), "too far behind in reading");
        }
        if self.io.flush_peer(now, peer) {
            self.process_events(now, handle);
        } else {
            self.table.reschedule(handle);
        }
    }

    fn sending_to(&mut self, peer: PeerId) -> Option<&mut Peer> {
        let (handle, _) = self.table.find(peer)?;
        self.unflushed.push(handle);
        self.table.get(handle)
    }
}

/// The link, with its counters and the one buffer in which every packet is built.
pub(super) struct LinkIo<L> {
    pub(super) link: L,
    pub(super) traffic: Traffic,
    buffer: Vec<u8>,
}

impl<L: Link> LinkIo<L> {
    pub(super) fn new(link: L) -> Self {
        Self { link, traffic: Traffic::default(), buffer: Vec::new() }
    }

    /// Moves the packets that have arrived into `inbox`, which must be empty, and counts them.
    pub(super) fn receive(&mut self, now: Instant, inbox: &mut Vec<Packet>) {
        self.link.receive(now, inbox);
        self.traffic.received_packets += inbox.len() as u64;
        self.traffic.received_bytes += inbox.iter().map(|packet| packet.bytes.len() as u64).sum::<u64>();
    }

    /// Empties the buffer and lends it, for quinn to write a packet in.
    pub(super) fn empty_buffer(&mut self) -> &mut Vec<u8> {
        self.buffer.clear();
        &mut self.buffer
    }

    /// Sends the packet that quinn has just written.
    pub(super) fn send(&mut self, now: Instant, transmit: &Transmit) {
        let buffer = std::mem::take(&mut self.buffer);
        let route = Route { remote: transmit.destination, local_ip: transmit.src_ip };
        self.send_bytes(now, route, &buffer[..transmit.size]);
        self.buffer = buffer;
    }

    pub(super) fn send_bytes(&mut self, now: Instant, route: Route, bytes: &[u8]) {
        self.traffic.sent_packets += 1;
        self.traffic.sent_bytes += bytes.len() as u64;
        self.link.send(now, route, bytes);
    }

    /// Sends all that a peer has waiting, and returns whether any of its timers then ran.
    pub(super) fn flush_peer(&mut self, now: Instant, peer: &mut Peer) -> bool {
        self.send_pending(now, peer);
        peer.update_hold(now);
        // A hold that is renewed every tick never runs out, so its timers run here. Running them after
        // sending means that no probe is sent for an acknowledgement that is only held by the other end.
        peer.is_held() && peer.run_timers(now)
    }

    pub(super) fn send_pending(&mut self, now: Instant, peer: &mut Peer) {
        if matches!(peer.phase, Phase::Established) {
            peer.streams.write(&mut peer.connection);
        }
        while self.send_next(now, &mut peer.connection).is_some() {}
    }

    /// Sends the connection's next packet, if it has one, and returns it.
    pub(super) fn send_next(&mut self, now: Instant, connection: &mut Connection) -> Option<&[u8]> {
        let transmit = connection.poll_transmit(now, 1, self.empty_buffer())?;
        self.send(now, &transmit);
        Some(&self.buffer[..transmit.size])
    }
}
