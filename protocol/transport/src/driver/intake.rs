//! Reading the packets of connected peers on several threads.

use std::collections::VecDeque;
use std::time::Instant;

use foldhash::HashMap;
use quinn_proto::{ConnectionEvent, ConnectionHandle};

use super::Driver;
use super::table::{Loan, PeerTable, prefetch_ahead};
use crate::peer::Changes;
use crate::{Event, Link};

/// Enough peers to be worth handing to another thread, and few enough to stay in its cache.
const PEERS_PER_BATCH: usize = 64;

/// The packets of one drain, with the peers that they are for, in the order in which each was first heard from.
#[derive(Default)]
pub(super) struct Intake {
    batches: Vec<Batch>,
    /// Each peer's place in that order.
    places: HashMap<ConnectionHandle, usize>,
}

struct Batch {
    peers: Vec<Loan>,
    /// Each with the place of its peer among those.
    packets: Vec<(usize, ConnectionEvent)>,
}

impl Intake {
    /// Keeps a packet for later, and borrows its peer from the table. It is handed back unless that peer is connected.
    pub(super) fn offer(
        &mut self,
        table: &mut PeerTable,
        handle: ConnectionHandle,
        packet: ConnectionEvent,
    ) -> Option<ConnectionEvent> {
        let Some(place) = self.places.get(&handle).copied().or_else(|| Some(self.add(table.lend(handle)?)))
        else {
            return Some(packet);
        };
        self.batches[place / PEERS_PER_BATCH].packets.push((place % PEERS_PER_BATCH, packet));
        None
    }

    fn add(&mut self, loan: Loan) -> usize {
        let place = self.places.len();
        if place.is_multiple_of(PEERS_PER_BATCH) {
            let peers = Vec::with_capacity(PEERS_PER_BATCH);
            self.batches.push(Batch { peers, packets: Vec::with_capacity(PEERS_PER_BATCH) });
        }
        self.places.insert(loan.handle, place);
        self.batches[place / PEERS_PER_BATCH].peers.push(loan);
        place
    }
}

impl Batch {
    /// Decrypts the packets, and returns the peers with what came of that.
    fn read(self) -> (Vec<(Loan, Changes)>, VecDeque<Event>) {
        let Self { mut peers, packets } = self;
        for (place, packet) in packets {
            prefetch_ahead(peers[place + 1..].iter());
            peers[place].peer.connection.handle_event(packet);
        }
        let mut events = VecDeque::with_capacity(peers.len());
        let poll = |mut loan: Loan| {
            let changes = loan.peer.poll(&mut events);
            (loan, changes)
        };
        (peers.into_iter().map(poll).collect(), events)
    }
}

impl<L: Link> Driver<L> {
    /// Reads the packets that the intake has kept, and puts their peers back in the table.
    pub(super) fn read_intake(&mut self, now: Instant) {
        let peers = self.intake.places.len();
        self.intake.places.clear();
        for (peers, mut events) in self.workers.map(peers, self.intake.batches.drain(..), Batch::read) {
            self.events.append(&mut events);
            for (loan, changes) in peers {
                let handle = self.table.take_back(loan);
                self.act_on(now, handle, changes);
            }
        }
    }
}
