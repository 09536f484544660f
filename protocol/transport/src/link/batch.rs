//! Sending many packets in one system call, which `quinn-udp` does not do.

use std::io::IoSlice;
use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::os::fd::RawFd;

use nix::errno::Errno;
use nix::libc;
use nix::sys::socket::{ControlMessage, MsgFlags, MultiHeaders, SockaddrStorage, sendmmsg};

/// Few enough that they are still in the cache when they leave, and that the first does not wait long.
const MAX_PACKETS: usize = 64;

/// Packets that wait to leave from one of this host's addresses.
#[derive(Clone, Default)]
pub(super) struct Batch {
    source: Option<IpAddr>,
    destinations: Vec<Option<SockaddrStorage>>,
    packets: Vec<Range<usize>>,
    bytes: Vec<u8>,
}

impl Batch {
    pub(super) fn push(
        &mut self,
        socket: RawFd,
        source: Option<IpAddr>,
        destination: SocketAddr,
        bytes: &[u8],
    ) {
        if self.source != source || self.packets.len() == MAX_PACKETS {
            self.send(socket);
        }
        self.source = source;
        self.destinations.push(Some(destination.into()));
        self.packets.push(self.bytes.len()..self.bytes.len() + bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    pub(super) fn send(&mut self, socket: RawFd) {
        let (v4, v6);
        let (control, room) = match self.source {
            _ if self.packets.is_empty() => return,
            None => (None, None),
            Some(IpAddr::V4(source)) => {
                let ipi_spec_dst = libc::in_addr { s_addr: u32::from_ne_bytes(source.octets()) };
                v4 = libc::in_pktinfo { ipi_ifindex: 0, ipi_spec_dst, ipi_addr: libc::in_addr { s_addr: 0 } };
                (Some(ControlMessage::Ipv4PacketInfo(&v4)), Some(nix::cmsg_space!(libc::in_pktinfo)))
            }
            Some(IpAddr::V6(source)) => {
                v6 = libc::in6_pktinfo {
                    ipi6_ifindex: 0,
                    ipi6_addr: libc::in6_addr { s6_addr: source.octets() },
                };
                (Some(ControlMessage::Ipv6PacketInfo(&v6)), Some(nix::cmsg_space!(libc::in6_pktinfo)))
            }
        };
        let packets: Vec<_> =
            self.packets.iter().map(|range| [IoSlice::new(&self.bytes[range.clone()])]).collect();
        let mut headers = MultiHeaders::preallocate(packets.len(), room);
        let mut sent = 0;
        while sent < packets.len() {
            sent += match sendmmsg(
                socket,
                &mut headers,
                &packets[sent..],
                &self.destinations[sent..],
                control.as_slice(),
                MsgFlags::empty(),
            ) {
                Ok(results) => results.count().max(1),
                Err(Errno::EINTR) => 0,
                // A full buffer is packet loss like any other.
                Err(Errno::EAGAIN) => break,
                // The error is the first packet's, and must not cost the others.
                Err(error) => {
                    tracing::debug!(%error, "cannot send a packet");
                    1
                }
            };
        }
        self.destinations.clear();
        self.packets.clear();
        self.bytes.clear();
    }
}
