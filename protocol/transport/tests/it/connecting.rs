use std::collections::BTreeSet;

use lambeer_transport::*;
use rand::{RngExt, SeedableRng};

use crate::rig::*;

#[test]
fn each_end_learns_who_the_other_is() {
    let mut rig = Rig::new(path(100, 0.0), 1);
    let (to_client, to_server) = rig.join();
    let [server, client] = [0, 1].map(|seed| Identity::from_seed(seed).fingerprint());
    rig.seconds(30);
    assert_eq!(
        rig.server_log[0].1,
        Event::Connected { peer: to_client, identity: client, address: address(2) }
    );
    assert_eq!(rig.client_log[0].1, Event::Connected { peer: to_server, identity: server, address: SERVER });
    assert!((100..120).contains(&rig.server.min_rtt(to_client).unwrap().as_millis()));
}

#[test]
fn a_wrong_pin_is_refused() {
    let mut rig = Rig::new(path(0, 0.0), 1);
    rig.client.connect(rig.now, SERVER, &Identity::generate(), Some(Fingerprint([0; 32]))).unwrap();
    rig.seconds(15);
    assert_eq!(causes(&rig.client_log), [Cause::WrongFingerprint]);
    assert_eq!(rig.server_log, []);
}

#[test]
fn another_alpn_is_the_wrong_version() {
    let mut options = seeded(1);
    options.alpn = b"lambeer/2".to_vec();
    let mut rig = Rig::with_server(options, path(0, 0.0), 1);
    rig.dial(1);
    rig.seconds(15);
    assert_eq!(causes(&rig.client_log), [Cause::WrongVersion]);
}

#[test]
fn a_full_server_refuses_both_those_who_raced_and_those_who_come_later() {
    let mut options = seeded(1);
    options.max_peers = 2;
    let mut rig = Rig::with_server(options, path(50, 0.0), 1);
    (1..=3).for_each(|seed| _ = rig.dial(seed));
    rig.seconds(1);
    rig.dial(4);
    rig.seconds(1);
    assert_eq!(causes(&rig.client_log), [Cause::Refused, Cause::Refused]);
    assert_eq!(rig.server_log.len(), 2);
}

#[test]
fn a_thousand_clients_join_through_one_link() {
    let mut rig = Rig::new(path(50, 0.01), 1);
    (1..=1000).for_each(|seed| _ = rig.dial(seed));
    rig.run_until(|rig| rig.server.peers() == 1000);
    let identities = rig.server_log.iter().map(|(_, event)| match event {
        Event::Connected { identity, .. } => *identity,
        other => panic!("{other:?}"),
    });
    assert_eq!(identities.collect::<BTreeSet<_>>().len(), 1000);
}

#[test]
fn receive_leaves_handshakes_for_later_and_stale_ones_are_dropped() {
    let mut rig = Rig::new(path(0, 0.0), 1);
    rig.dial(1);
    rig.client.flush(rig.now);
    rig.server.receive(rig.now);
    rig.server.flush(rig.now);
    assert_eq!(rig.server.traffic().sent_packets, 0);
    assert!(rig.server.handshake(rig.now));
    rig.server.flush(rig.now);
    rig.client.receive(rig.now);

    // The client's answer comes too late.
    rig.now += std::time::Duration::from_secs(5);
    rig.server.receive(rig.now);
    rig.seconds(15);
    assert_eq!(rig.server_log, []);
}

#[test]
fn silence_times_out_once_even_while_datagrams_are_being_sent() {
    let mut rig = Rig::new(path(20, 0.0), 1);
    let (to_client, _) = rig.join();
    rig.client.link_mut().set_conditions(path(20, 1.0));
    rig.dial(2);
    for tick in 0..12 * 30 {
        rig.server.send_datagram(to_client, b"anyone?");
        rig.tick();
        assert!(tick > 9 * 30 || rig.server.peers() == 1);
    }
    assert_eq!(causes(&rig.server_log), [Cause::TimedOut]);
    assert_eq!(causes(&rig.client_log), [Cause::TimedOut, Cause::TimedOut]);
}

#[test]
fn the_reason_for_a_close_gets_through_heavy_loss() {
    for seed in 0..20 {
        let mut rig = Rig::new(path(20, 0.0), seed);
        let (to_client, _) = rig.join();
        rig.client.link_mut().set_conditions(path(20, 0.3));
        rig.server.send_bulk(to_client, pattern(250_000).into());
        rig.server.close(rig.now, to_client, 3, &"€".repeat(1000));
        rig.server.send_reliable(to_client, b"too late");
        rig.seconds(5);
        assert_eq!(causes(&rig.client_log), [Cause::Closed { code: 3, reason: "€".repeat(170) }]);
        assert_eq!(causes(&rig.server_log), []);
        assert_eq!(rig.server.min_rtt(to_client), None);
    }
}

#[test]
fn a_close_behind_queued_data_leaves_at_once_since_its_process_may_be_stopping() {
    let mut rig = Rig::new(path(100, 0.0), 1);
    let (to_client, _) = rig.join();
    rig.server.send_bulk(to_client, pattern(250_000).into());
    rig.server.close(rig.now, to_client, 3, "stopping");
    rig.server.flush(rig.now);
    // Only the client runs from here on.
    let events = (0..100).filter_map(|_| {
        rig.now += std::time::Duration::from_millis(10);
        rig.client.receive(rig.now);
        rig.client.poll()
    });
    let causes =
        events.filter_map(|event| if let Event::Closed { cause, .. } = event { Some(cause) } else { None });
    assert_eq!(Vec::from_iter(causes), [Cause::Closed { code: 3, reason: "stopping".into() }]);
}

#[test]
fn a_client_may_change_its_address() {
    let mut rig = Rig::new(path(20, 0.0), 1);
    let (to_client, to_server) = rig.join();
    rig.seconds(1);
    *rig.client.link_mut() = Impaired::new(rig.network.link(address(3)), path(20, 0.0), 1);
    for _ in 0..30 {
        rig.client.send_datagram(to_server, b"input");
        rig.server.send_datagram(to_client, b"snapshot");
        rig.tick();
    }
    assert!(rig.client_log.len() > 25);
}

#[test]
fn garbage_disturbs_nobody() {
    let mut rig = Rig::new(path(0, 0.0), 1);
    rig.join();
    let mut stranger = rig.network.link(address(9));
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    for index in 0..10_000 {
        let mut bytes: Vec<u8> = (0..rng.random_range(0..1400)).map(|_| rng.random()).collect();
        if index % 2 == 0 {
            // The start of a first packet, to get further in.
            bytes.splice(..0, [0xc0, 0, 0, 0, 1, 8, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0x44, 0x00]);
        }
        stranger.send(rig.now, SERVER.into(), &bytes);
        stranger.send(rig.now, address(2).into(), &bytes);
    }
    rig.dial(2);
    rig.seconds(3);
    assert_eq!((rig.server.peers(), rig.server_log.len(), rig.client_log.len()), (2, 2, 2));
}

#[test]
fn stalled_handshakes_from_one_network_keep_no_other_out() {
    let mut rig = Rig::new(path(0, 0.0), 1);
    let key = Identity::from_seed(9);
    let mut stallers = [1, 2].map(|host: u16| {
        let address = (std::net::Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, host), 1);
        Driver::client(rig.network.link(address.into()), seeded(10 + u64::from(host)))
    });
    // Each answers its Retry, and then says no more.
    for staller in &mut stallers {
        (0..550).for_each(|_| _ = staller.connect(rig.now, SERVER, &key, None).unwrap());
        staller.flush(rig.now);
    }
    rig.server.receive(rig.now);
    while rig.server.handshake(rig.now) {}
    for staller in &mut stallers {
        staller.receive(rig.now);
        staller.flush(rig.now);
    }
    rig.wakes(4);
    assert_eq!(rig.server.peers(), 0);

    rig.join();
    assert!(rig.elapsed().as_millis() < 200, "{:?}", rig.elapsed());
}
