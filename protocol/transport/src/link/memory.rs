//! A network in memory, which delivers at once and in order.

use std::{
    collections::{HashMap, VecDeque},
    net::SocketAddr,
    sync::{Arc, Mutex, Weak},
    time::Instant,
};

use super::{Link, MAX_PACKETS_PER_DRAIN, Packet, Route};
use crate::lock;

/// The most packets that wait at one address. Like a socket, it drops the newest.
const MAX_WAITING_PACKETS: usize = 16_384;

type Inbox = Mutex<VecDeque<Packet>>;

/// Joins [`MemoryLink`]s. Clones are the same network.
#[derive(Clone, Default)]
pub struct Network {
    inboxes: Arc<Mutex<HashMap<SocketAddr, Weak<Inbox>>>>,
}

impl Network {
    /// Makes a network that has no links yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a link at this address, which takes over from any earlier one there.
    pub fn link(&self, address: SocketAddr) -> MemoryLink {
        let inbox = Arc::default();
        lock(&self.inboxes).insert(address, Arc::downgrade(&inbox));
        MemoryLink { network: self.clone(), address, inbox }
    }
}

/// One address on a [`Network`]. Packets to an address with no link are lost.
pub struct MemoryLink {
    network: Network,
    address: SocketAddr,
    inbox: Arc<Inbox>,
}

impl MemoryLink {
    /// Returns the address that the link was made with.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }
}

impl Link for MemoryLink {
    fn receive(&mut self, _now: Instant, packets: &mut Vec<Packet>) {
        let mut inbox = lock(&self.inbox);
        let count = inbox.len().min(MAX_PACKETS_PER_DRAIN);
        packets.extend(inbox.drain(..count));
    }

    fn send(&mut self, _now: Instant, route: Route, bytes: &[u8]) {
        let Some(inbox) = lock(&self.network.inboxes).get(&route.remote).and_then(Weak::upgrade) else {
            return;
        };
        let mut inbox = lock(&inbox);
        if inbox.len() < MAX_WAITING_PACKETS {
            inbox.push_back(Packet { route: self.address.into(), bytes: bytes.into() });
        }
    }
}
