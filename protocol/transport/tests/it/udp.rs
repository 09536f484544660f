//! Real sockets. Only Linux has every 127.x address.
#![cfg(target_os = "linux")]

use std::{net::SocketAddr, time::Instant};

use lambeer_transport::*;

use crate::rig::address;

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
