//! Turning arrived packets and due timers into events.

use std::time::Instant;

use quinn_proto::{ConnectionEvent, ConnectionHandle, DatagramEvent};

use super::Driver;
use crate::{
    Cause, Event, Fingerprint, Link, Packet,
    event::REFUSED_CODE,
    peer::{Changes, Phase},
};

/// While this many events wait to be polled, packets are left in the link, which drops what it cannot hold.
const MAX_QUEUED_EVENTS: usize = 65_536;

/// Set in the first byte of the packets of a handshake, and of no others.
const LONG_HEADER_BIT: u8 = 0x80;

impl<L: Link> Driver<L> {
    /// Takes in what has arrived, and runs the timers that are due.
    ///
    /// A server does no handshake work here, but queues it for [`handshake`](Self::handshake). One call reports
    /// at most 64 datagrams for a peer, and one event for each of its streams.
    pub fn receive(&mut self, now: Instant) {
        let mut inbox = std::mem::take(&mut self.inbox);
        if self.events.len() < MAX_QUEUED_EVENTS {
            self.io.receive(now, &mut inbox);
        }
        for packet in inbox.drain(..) {
            let is_handshake = packet.bytes.first().is_some_and(|byte| byte & LONG_HEADER_BIT != 0);
            if let Some(handshakes) = self.handshakes.as_mut().filter(|_| is_handshake) {
                handshakes.queue_packet(now, packet);
            } else if let Some((handle, event)) = self.route(now, packet)
                && let Some(event) = self.intake.offer(&mut self.table, handle, event)
            {
                self.deliver_or_queue(now, handle, event);
            }
        }
        self.inbox = inbox;
        self.read_intake(now);

        // Packets go before timers, so that nothing is thought lost while its acknowledgement waits.
        while let Some(handle) = self.unpolled.pop() {
            self.process_events(now, handle);
        }
        self.table.due(now).for_each(|handle| self.unpolled.push(handle));
        while let Some(handle) = self.unpolled.pop() {
            self.wake(now, handle);
        }
    }

    /// Finds the connection that a packet is for, or else answers it.
    pub(super) fn route(
        &mut self,
        now: Instant,
        packet: Packet,
    ) -> Option<(ConnectionHandle, ConnectionEvent)> {
        let Packet { route, bytes } = packet;
        match self.endpoint.handle(now, route.remote, route.local_ip, None, bytes, self.io.empty_buffer())? {
            DatagramEvent::ConnectionEvent(handle, event) => return Some((handle, event)),
            DatagramEvent::NewConnection(incoming) => self.admit(now, incoming),
            DatagramEvent::Response(transmit) => self.io.send(now, &transmit),
        }
        None
    }

    fn deliver_or_queue(&mut self, now: Instant, handle: ConnectionHandle, event: ConnectionEvent) {
        let Some(peer) = self.table.live(handle) else { return };
        match &mut self.handshakes {
            // It has overtaken the end of its handshake, and cannot be read until that is done.
            Some(handshakes) if !peer.is_known() => handshakes.queue_early(now, handle, peer.id, event),
            _ => {
                peer.connection.handle_event(event);
                self.unpolled.push(handle);
            }
        }
    }

    fn wake(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(peer) = self.table.get(handle) else { return };
        match peer.phase {
            Phase::Closing { .. } => self.repeat_close(now, handle),
            Phase::Handshaking { deadline, .. } if deadline <= now => {
                self.report_closed(handle, Cause::TimedOut);
                self.forget(handle);
            }
            _ => {
                peer.run_timers(now);
                self.process_events(now, handle);
            }
        }
    }

    /// Acts on whatever a packet or a timer has done to a connection.
    pub(super) fn process_events(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(peer) = self.table.live(handle) else { return };
        let changes = peer.poll(&mut self.events);
        self.act_on(now, handle, changes);
    }

    /// In the usual case this does not touch the peer, which may be in another core's cache.
    pub(super) fn act_on(&mut self, now: Instant, handle: ConnectionHandle, mut changes: Changes) {
        for request in changes.requests {
            if let Some((answer, peer)) =
                self.endpoint.handle_event(handle, request).zip(self.table.get(handle))
            {
                peer.connection.handle_event(answer);
            }
        }
        if let Some(identity) = changes.connected {
            self.establish(now, handle, identity);
            let Some(peer) = self.table.live(handle) else { return };
            peer.read_datagrams(&mut self.events);
            peer.read_streams(&mut self.events);
            changes.wake_at = peer.wake_at();
        }
        if let Some(cause) = changes.lost {
            self.report_closed(handle, cause);
            self.send_close(now, handle);
            return self.forget(handle);
        }
        if !changes.is_held {
            self.unflushed.push(handle);
        }
        self.table.set_timer(handle, changes.wake_at);
    }

    fn establish(&mut self, now: Instant, handle: ConnectionHandle, identity: Fingerprint) {
        let is_full = self.peers() >= self.options.max_peers;
        let Some(peer) = self.table.get(handle) else { return };
        if is_full && !peer.is_known() {
            return self.close_with(now, handle, REFUSED_CODE, "");
        }
        let address = peer.connection.remote_address();
        self.events.push_back(Event::Connected { peer: peer.id, identity, address });
        self.table.set_phase(handle, Phase::Established);
    }
}
