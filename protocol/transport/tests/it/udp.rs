//! Real sockets. Only Linux has every 127.x address.
#![cfg(target_os = "linux")]

use std::{collections::BTreeSet, net::SocketAddr, time::Instant};

use lambeer_transport::*;

use crate::rig::{address, seeded};

fn next_packet(link: &mut UdpLink) -> Packet {
    let mut packets = Vec::new();
    for _ in 0..1_000_000 {
        link.receive(Instant::now(), &mut packets);
        if let Some(packet) = packets.pop() {
            return packet;
        }
        std::thread::yield_now();
    }
    panic!("nothing arrived");
}

#[test]
fn an_answer_comes_from_the_address_that_was_asked() {
    // A host with no IPv6 cannot bind the second.
    for mut server in ["0.0.0.0:0", "[::]:0"].iter().flat_map(|any| UdpLink::bind(any.parse().unwrap())) {
        let mut client = UdpLink::bind(address(0)).unwrap();
        let asked = SocketAddr::from(([127, 0, 0, 2], server.local_addr().port()));
        client.send(Instant::now(), asked.into(), b"question");
        client.flush(Instant::now());
        let question = next_packet(&mut server);
        assert_eq!(question.route.remote, client.local_addr());
        server.send(Instant::now(), question.route, b"answer");
        server.flush(Instant::now());
        assert_eq!(next_packet(&mut client).route.remote, asked);
    }
}

#[test]
fn workers_that_share_the_socket_get_every_peer_its_own_datagram() {
    const PEERS: u8 = 12;
    let mut options = seeded(1);
    options.threads = 3;
    options.peers_for_threads = 0;
    let link = UdpLink::bind(address(0)).unwrap();
    let server_address = link.local_addr();
    let mut server = Driver::server(link, &Identity::from_seed(0), options).unwrap();
    let mut client = Driver::client(UdpLink::bind(address(0)).unwrap(), seeded(2));
    // The clock stands still, so no timer can end a connection on a slow machine.
    let now = Instant::now();
    let mut expected = BTreeSet::new();
    let mut got = BTreeSet::new();
    for number in 1..=PEERS {
        let identity = Identity::from_seed(number.into());
        let peer = client.connect(now, server_address, &identity, None).unwrap();
        expected.insert((peer.0, identity.fingerprint().to_string().into_bytes()));
    }
    let mut joined = Vec::new();
    for _ in 0..1_000_000 {
        client.flush(now);
        server.receive(now);
        while server.handshake(now) {}
        while let Some(event) = server.poll() {
            if let Event::Connected { peer, identity, .. } = event {
                joined.push((peer, identity.to_string()));
            }
        }
        if joined.len() == usize::from(PEERS) {
            let batches = joined.chunks(2).map(|batch| (batch.iter().map(|it| it.0).collect(), batch));
            server.send_in_batches(now, batches, |batch, outlet| {
                batch.iter().for_each(|(peer, name)| outlet.send(*peer, &[], name.as_bytes()));
            });
            joined.clear();
        }
        server.flush(now);
        client.receive(now);
        while let Some(event) = client.poll() {
            if let Event::Datagram { peer, bytes } = event {
                got.insert((peer.0, bytes.to_vec()));
            }
        }
        if got.len() == expected.len() {
            break;
        }
        std::thread::yield_now();
    }
    assert_eq!(got, expected);
}
