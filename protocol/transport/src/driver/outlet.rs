//! Sending to many peers on several threads.
//!
//! A batch of peers is taken out of the table and lent to a worker, which encrypts their packets and sends them. Whatever
//! concerns the whole driver, such as closing a peer, waits until they are back.

use std::time::Instant;

use super::Driver;
use super::send::LinkIo;
use super::table::{Loan, prefetch_ahead};
use crate::link::UdpSender;
use crate::{Link, Packet, PeerId, Route, lock};

/// A worker's way to the peers of one batch.
pub struct Outlet {
    now: Instant,
    io: LinkIo<WorkerLink>,
    /// Those that have not had their turn, the next last.
    waiting: Vec<Loan>,
    sent: Vec<(Loan, Afterwards)>,
}

/// What the driver must do for a peer that comes back.
enum Afterwards {
    WakeAt(Option<Instant>),
    /// A timer has run, the peer is too far behind, or it never had its turn.
    LookInto,
}

impl Outlet {
    /// Sends a peer some bytes on its reliable stream, and then a datagram, as the [`Driver`]'s own methods do. Each peer of
    /// the batch has one turn, in the order in which they were listed.
    pub fn send(&mut self, to: PeerId, reliable: &[u8], datagram: &[u8]) {
        let Some(mut loan) = self.waiting.pop_if(|loan| loan.id == to) else {
            return debug_assert!(self.waiting.iter().all(|loan| loan.id != to), "{to} is out of turn");
        };
        prefetch_ahead(self.waiting.iter().rev());
        let peer = &mut *loan.peer;
        if !reliable.is_empty() {
            peer.streams.queue_reliable(reliable);
        }
        peer.queue_datagram(datagram);
        let afterwards = match peer.streams.overflowed() || self.io.flush_peer(self.now, peer) {
            true => Afterwards::LookInto,
            false => Afterwards::WakeAt(peer.wake_at()),
        };
        self.sent.push((loan, afterwards));
    }
}

impl<L: Link> Driver<L> {
    /// Calls `send` for each batch, with an outlet to the peers listed beside it, on whichever thread is free. Flush afterwards.
    ///
    /// The packets, and on a simulated link their order, are the same for any number of threads.
    pub fn send_in_batches<Batch: Send>(
        &mut self,
        now: Instant,
        batches: impl Iterator<Item = (Vec<PeerId>, Batch)>,
        send: impl Fn(Batch, &mut Outlet) + Sync,
    ) {
        let peers = self.peers();
        let sender = self.io.link.sender();
        let Self { table, workers, spare_links, .. } = self;
        let jobs = batches.map(|(ids, batch)| {
            (
                ids.into_iter().rev().filter_map(|id| table.lend(table.handle_of(id)?)).collect::<Vec<_>>(),
                batch,
            )
        });
        let outcomes = workers.map(peers, jobs, |(waiting, batch)| {
            let spare = lock(spare_links).pop();
            let io =
                spare.unwrap_or_else(|| LinkIo::new(WorkerLink { sender: sender.clone(), held: Vec::new() }));
            let mut outlet = Outlet { now, io, sent: Vec::with_capacity(waiting.len()), waiting };
            send(batch, &mut outlet);
            let Outlet { mut io, waiting, mut sent, .. } = outlet;
            sent.extend(waiting.into_iter().map(|loan| (loan, Afterwards::LookInto)));
            io.link.flush(now);
            let outcome = (sent, std::mem::take(&mut io.traffic), std::mem::take(&mut io.link.held));
            lock(spare_links).push(io);
            outcome
        });
        for (sent, traffic, held) in outcomes {
            self.io.traffic.sent_packets += traffic.sent_packets;
            self.io.traffic.sent_bytes += traffic.sent_bytes;
            held.iter().for_each(|packet| self.io.link.send(now, packet.route, &packet.bytes));
            sent.into_iter().for_each(|(loan, afterwards)| self.take_back(now, loan, afterwards));
        }
    }

    fn take_back(&mut self, now: Instant, loan: Loan, afterwards: Afterwards) {
        let handle = self.table.take_back(loan);
        match afterwards {
            Afterwards::WakeAt(at) => {
                self.unflushed.remove(handle);
                self.table.set_timer(handle, at);
            }
            Afterwards::LookInto => {
                self.unflushed.push(handle);
                self.process_events(now, handle);
            }
        }
    }
}

/// Where a worker's packets go: straight to the socket, or, since a simulated link must get them in order, back to the driver.
pub(super) struct WorkerLink {
    sender: Option<UdpSender>,
    held: Vec<Packet>,
}

impl Link for WorkerLink {
    /// Only the driver's own thread reads packets.
    fn receive(&mut self, _now: Instant, _packets: &mut Vec<Packet>) {}

    fn send(&mut self, _now: Instant, route: Route, bytes: &[u8]) {
        match &mut self.sender {
            Some(sender) => sender.send(route, bytes),
            None => self.held.push(Packet { route, bytes: bytes.into() }),
        }
    }

    fn flush(&mut self, _now: Instant) {
        self.sender.iter_mut().for_each(UdpSender::flush);
    }
}
