//! The link that carries packets over a real UDP socket.

use std::{
    io::{self, IoSliceMut},
    net::SocketAddr,
    sync::Arc,
    time::Instant,
};

#[cfg(target_os = "linux")]
use std::os::fd::AsRawFd;

use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use socket2::{Domain, Protocol, Socket, Type};

use super::{Link, MAX_PACKETS_PER_DRAIN, Packet, Route};

/// The usual 200 kB loses a fifth of the inputs of 1,000 clients between two wakes.
const SOCKET_BUFFER_BYTES: usize = 4 * 1024 * 1024;

/// Holds the most that the kernel can join into one read.
const READ_BUFFER_BYTES: usize = 64 * 1024;

/// Longer packets are dropped: no peer of ours sends them, and queues are bounded by count.
const MAX_PACKET_BYTES: usize = 1500;

/// A non-blocking UDP socket that is read in batches.
pub struct UdpLink {
    sender: UdpSender,
    buffers: Vec<u8>,
}

/// Sends on the socket of a [`UdpLink`]. Each thread has its own.
#[derive(Clone)]
pub struct UdpSender {
    socket: Arc<Socket>,
    state: Arc<UdpSocketState>,
    address: SocketAddr,
    #[cfg(target_os = "linux")]
    batch: super::batch::Batch,
}

impl UdpLink {
    /// Opens a socket. One bound to `[::]` serves IPv4 too, where the system allows it.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
        if address.is_ipv6() {
            let _ = socket.set_only_v6(false);
        }
        socket.bind(&address.into())?;
        let state = UdpSocketState::new((&socket).into())?;

        // A refusal shows in what is read back.
        let _ = socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        let _ = socket.set_send_buffer_size(SOCKET_BUFFER_BYTES);
        warn_if_small("receive", socket.recv_buffer_size()?, "net.core.rmem_max");
        warn_if_small("send", socket.send_buffer_size()?, "net.core.wmem_max");

        let address = socket.local_addr()?.as_socket().unwrap_or(address);
        let sender = UdpSender {
            socket: socket.into(),
            state: state.into(),
            address,
            #[cfg(target_os = "linux")]
            batch: Default::default(),
        };
        Ok(Self { sender, buffers: vec![0; BATCH_SIZE * READ_BUFFER_BYTES] })
    }

    /// Returns the address that was bound, with the port that the system chose if it was 0.
    pub fn local_addr(&self) -> SocketAddr {
        self.sender.address
    }
}

impl Link for UdpLink {
    fn receive(&mut self, _now: Instant, packets: &mut Vec<Packet>) {
        let mut chunks = self.buffers.chunks_mut(READ_BUFFER_BYTES);
        let mut buffers: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(chunks.next().unwrap_or_default()));
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut taken = 0;
        while taken < MAX_PACKETS_PER_DRAIN {
            let reads = match self.sender.state.recv((&self.sender.socket).into(), &mut buffers, &mut metas) {
                Ok(reads) => reads,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Some systems report here that an earlier packet was refused. Others may wait behind it.
                Err(error) => {
                    tracing::debug!(%error, "cannot read from the UDP socket");
                    taken += BATCH_SIZE;
                    continue;
                }
            };
            for (meta, buffer) in metas.iter().zip(&buffers).take(reads) {
                let route = Route { remote: unmapped(meta.addr), local_ip: meta.dst_ip };
                // One read may hold several packets from one sender, each `stride` bytes long.
                let joined = buffer[..meta.len].chunks(meta.stride.max(1));
                taken += joined.len().max(1);
                let fitting = joined.filter(|bytes| bytes.len() <= MAX_PACKET_BYTES);
                packets.extend(fitting.map(|bytes| Packet { route, bytes: bytes.into() }));
            }
            if reads < BATCH_SIZE {
                return;
            }
        }
    }

    fn send(&mut self, _now: Instant, route: Route, bytes: &[u8]) {
        self.sender.send(route, bytes);
    }

    fn flush(&mut self, _now: Instant) {
        self.sender.flush();
    }

    fn sender(&self) -> Option<UdpSender> {
        Some(UdpSender {
            socket: self.sender.socket.clone(),
            state: self.sender.state.clone(),
            address: self.sender.address,
            #[cfg(target_os = "linux")]
            batch: Default::default(),
        })
    }
}

impl UdpSender {
    /// Sends one packet, by the next flush.
    pub(crate) fn send(&mut self, route: Route, bytes: &[u8]) {
        let destination = match route.remote {
            SocketAddr::V4(remote) if self.address.is_ipv6() => {
                (remote.ip().to_ipv6_mapped(), remote.port()).into()
            }
            remote => remote,
        };
        // A socket that is bound to one address has no other to answer from.
        let source = route.local_ip.filter(|_| self.address.ip().is_unspecified());
        #[cfg(target_os = "linux")]
        self.batch.push(self.socket.as_raw_fd(), source, destination, bytes);
        // The only error is a full buffer, which is packet loss like any other. quinn-udp logs the rest.
        #[cfg(not(target_os = "linux"))]
        let _ = self.state.send(
            (&self.socket).into(),
            &quinn_udp::Transmit {
                destination,
                ecn: None,
                contents: bytes,
                segment_size: None,
                src_ip: source,
            },
        );
    }

    pub(crate) fn flush(&mut self) {
        #[cfg(target_os = "linux")]
        self.batch.send(self.socket.as_raw_fd());
    }
}

/// Gives an IPv4 peer the same address whichever kind of socket it reached.
fn unmapped(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}

fn warn_if_small(direction: &str, reported_bytes: usize, linux_sysctl: &str) {
    // Linux reports twice what it granted.
    let (bytes, sysctl) = match cfg!(target_os = "linux") {
        true => (reported_bytes / 2, linux_sysctl),
        false => (reported_bytes, "kern.ipc.maxsockbuf"),
    };
    if bytes < SOCKET_BUFFER_BYTES {
        tracing::warn!(
            "the UDP {direction} buffer is only {bytes} bytes, so hundreds of players may lose packets; \
             raise it with `sysctl -w {sysctl}={SOCKET_BUFFER_BYTES}`"
        );
    }
}
