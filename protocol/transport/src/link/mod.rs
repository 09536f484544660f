//! What carries packets: a socket, or a stand-in for one.

#[cfg(target_os = "linux")]
mod batch;
mod impaired;
mod memory;
mod udp;

use std::{
    net::{IpAddr, SocketAddr},
    time::Instant,
};

use bytes::BytesMut;

pub use impaired::{Conditions, Impaired};
pub use memory::{MemoryLink, Network};
pub use udp::{UdpLink, UdpSender};

/// About the most packets that one drain takes, so that a flood cannot hold up a tick. The rest wait.
const MAX_PACKETS_PER_DRAIN: usize = 4096;

/// The two ends of a packet's journey, as this end sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The address of the other end, which is the source of a received packet and the destination of a sent one.
    pub remote: SocketAddr,
    /// Which of this host's addresses is used, if that is known. An answer must come from the one asked.
    pub local_ip: Option<IpAddr>,
}

impl From<SocketAddr> for Route {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local_ip: None }
    }
}

/// One UDP datagram, with the address at its other end.
#[derive(Clone, Debug)]
pub struct Packet {
    /// Where it came from, or is going.
    pub route: Route,
    /// The UDP payload, which is one or more QUIC packets.
    pub bytes: BytesMut,
}

/// Carries packets without ever blocking, and loses those that it cannot carry.
pub trait Link {
    /// Appends a bounded number of the packets that have arrived.
    fn receive(&mut self, now: Instant, packets: &mut Vec<Packet>);

    /// Sends one packet, by the next flush.
    fn send(&mut self, now: Instant, route: Route, bytes: &[u8]);

    /// Sends any packets that were kept back and are now due.
    fn flush(&mut self, _now: Instant) {}

    /// Returns a way for other threads to send, if the order of packets to different peers does not matter.
    fn sender(&self) -> Option<UdpSender> {
        None
    }
}

impl<L: Link + ?Sized> Link for Box<L> {
    fn receive(&mut self, now: Instant, packets: &mut Vec<Packet>) {
        (**self).receive(now, packets);
    }

    fn send(&mut self, now: Instant, route: Route, bytes: &[u8]) {
        (**self).send(now, route, bytes);
    }

    fn flush(&mut self, now: Instant) {
        (**self).flush(now);
    }

    fn sender(&self) -> Option<UdpSender> {
        (**self).sender()
    }
}
