//! Many connections on one link, served in batches.

mod closing;
mod handshake;
mod intake;
mod outlet;
mod receive;
mod send;
mod table;

use std::{
    collections::VecDeque,
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use quinn_proto::{Connection, ConnectionHandle, Endpoint, ServerConfig};

use crate::{
    Event, Fingerprint, Identity, Link, Options, Packet, PeerId, SERVER_NAME, SetupError,
    config::{self, IDLE_TIMEOUT},
    peer::{Peer, Phase},
    secrets::Secrets,
    workers::Workers,
};
use handshake::HandshakeQueue;
use intake::Intake;
pub use outlet::Outlet;
use outlet::WorkerLink;
use send::LinkIo;
use table::{PeerTable, WorkList};

/// UDP payload that a driver has sent and received, over all its peers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Bytes handed to the link.
    pub sent_bytes: u64,
    /// Bytes taken from the link, whether or not they made sense.
    pub received_bytes: u64,
    /// Packets handed to the link.
    pub sent_packets: u64,
    /// Packets taken from the link.
    pub received_packets: u64,
}

/// A QUIC server, or any number of clients, on one link. Calls that name a peer that is gone do nothing.
pub struct Driver<L: Link> {
    io: LinkIo<L>,
    endpoint: Endpoint,
    options: Options,
    secrets: Secrets,
    /// The handshake packets that await their turn. A client has no queue, and handles them at once.
    handshakes: Option<HandshakeQueue>,
    table: PeerTable,
    next_id: PeerId,
    /// Peers whose connections may have something to report.
    unpolled: WorkList,
    /// Peers whose connections may have something to send.
    unflushed: WorkList,
    /// The packets being handled. It is empty between calls, and kept so that its memory is reused.
    inbox: Vec<Packet>,
    intake: Intake,
    events: VecDeque<Event>,
    workers: Workers,
    /// The workers' buffers, between one batch and the next.
    spare_links: Mutex<Vec<LinkIo<WorkerLink>>>,
}

impl<L: Link> Driver<L> {
    /// Makes a driver that accepts connections.
    pub fn server(link: L, identity: &Identity, options: Options) -> Result<Self, SetupError> {
        let secrets = Secrets::new(options.seed, "server");
        let handshakes = HandshakeQueue::default();
        let config = config::server(identity, &options.alpn, &secrets, handshakes.clock.clone())?;
        Ok(Self { handshakes: Some(handshakes), ..Self::new(link, options, secrets, Some(Arc::new(config))) })
    }

    /// Makes a driver that only makes connections.
    pub fn client(link: L, options: Options) -> Self {
        let secrets = Secrets::new(options.seed, "client");
        Self::new(link, options, secrets, None)
    }

    fn new(link: L, options: Options, secrets: Secrets, server: Option<Arc<ServerConfig>>) -> Self {
        Self {
            io: LinkIo::new(link),
            endpoint: Endpoint::new(Arc::new(secrets.endpoint_config()), server, false, None),
            workers: Workers::new(&options),
            options,
            secrets,
            handshakes: None,
            table: PeerTable::default(),
            next_id: PeerId(1),
            unpolled: WorkList::default(),
            unflushed: WorkList::default(),
            inbox: Vec::new(),
            intake: Intake::default(),
            events: VecDeque::new(),
            spare_links: Mutex::default(),
        }
    }

    /// Starts a connection, whose first packet leaves at the next flush. With no pin, any server will do.
    pub fn connect(
        &mut self,
        now: Instant,
        address: SocketAddr,
        identity: &Identity,
        pin: Option<Fingerprint>,
    ) -> Result<PeerId, SetupError> {
        if self.peers() + self.table.counts.handshaking() >= self.options.max_peers {
            return Err(SetupError::TooManyPeers);
        }
        let mut config = config::client(identity, pin.into(), &self.options.alpn)?;
        let first_id = self.secrets.first_id(self.next_id);
        config.initial_dst_cid_provider(Arc::new(move || first_id));
        let (handle, connection) = self.endpoint.connect(now, config, address, SERVER_NAME)?;
        Ok(self.add(now, handle, connection, IDLE_TIMEOUT, true))
    }

    /// Takes the oldest event that has not been polled yet.
    pub fn poll(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Returns the shortest round trip seen to a connected peer. It includes the wait for each end's next `receive`.
    pub fn min_rtt(&self, peer: PeerId) -> Option<Duration> {
        let (_, peer) = self.table.find(peer)?;
        matches!(peer.phase, Phase::Established).then(|| peer.connection.min_rtt())
    }

    /// Returns the smoothed round trip to a connected peer. It includes the wait for this end's next `receive`.
    pub fn rtt(&self, peer: PeerId) -> Option<Duration> {
        let (_, peer) = self.table.find(peer)?;
        matches!(peer.phase, Phase::Established).then(|| peer.connection.rtt())
    }

    /// Changes [`Options::max_peers`]. Peers that are connected stay.
    pub fn set_max_peers(&mut self, most: usize) {
        self.options.max_peers = most;
    }

    /// Returns how many peers are connected, not counting unfinished handshakes.
    pub fn peers(&self) -> usize {
        self.table.counts.established
    }

    /// Returns how much has been sent and received since the driver was made.
    pub fn traffic(&self) -> Traffic {
        self.io.traffic
    }

    /// Returns the link that carries the driver's packets.
    pub fn link(&self) -> &L {
        &self.io.link
    }

    /// Lends the link, so that a simulation can change its conditions.
    pub fn link_mut(&mut self) -> &mut L {
        &mut self.io.link
    }

    fn add(
        &mut self,
        now: Instant,
        handle: ConnectionHandle,
        connection: Connection,
        patience: Duration,
        validated: bool,
    ) -> PeerId {
        let id = self.next_id;
        self.next_id.0 += 1;
        self.table.insert(handle, Peer::new(id, connection, now + patience, validated));
        self.process_events(now, handle);
        id
    }
}
