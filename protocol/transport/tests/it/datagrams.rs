use std::time::Duration;

use lambeer_transport::*;

use crate::rig::*;

/// Plays with 1,000-byte snapshots, and returns the share delivered and their age at the 99th percentile.
fn play(rig: &mut Rig, (to_client, to_server): (PeerId, PeerId), ticks: u32) -> (f64, Duration) {
    for _ in 0..ticks {
        let mut snapshot = [0; 1000];
        snapshot[..16].copy_from_slice(&rig.elapsed().as_nanos().to_le_bytes());
        rig.server.send_datagram(to_client, &snapshot);
        rig.client.send_datagram(to_server, &[0; 40]);
        rig.tick();
    }
    rig.seconds(1);
    let age = |(arrived, event): &(Duration, Event)| match event {
        Event::Datagram { bytes, .. } => {
            Some(*arrived - Duration::from_nanos_u128(u128::from_le_bytes(*bytes.first_chunk()?)))
        }
        _ => None,
    };
    let mut ages: Vec<_> = rig.client_log.iter().filter_map(age).collect();
    ages.sort();
    (ages.len() as f64 / f64::from(ticks), ages[ages.len() * 99 / 100])
}

#[test]
fn snapshots_stay_fresh_on_a_long_lossy_path() {
    for seed in 0..5 {
        let mut rig = Rig::new(path(200, 0.05), seed);
        let peers = rig.join();
        let (delivered, age) = play(&mut rig, peers, 1800);
        assert!(delivered >= 0.9 && age < Duration::from_millis(150), "{delivered} {age:?}");
    }
}

#[test]
fn a_transfer_does_not_hold_up_snapshots() {
    for loss in [0.0, 0.05] {
        let mut rig = Rig::new(path(200, loss), 1);
        let peers = rig.join();
        rig.server.send_bulk(peers.0, vec![0; MAX_BULK_BYTES].into());
        let (delivered, age) = play(&mut rig, peers, 600);
        assert!(delivered >= 0.9 && age < Duration::from_millis(150), "{loss}: {delivered} {age:?}");
    }
}

#[test]
fn each_end_sends_one_packet_a_tick() {
    for round_trip_ms in [0, 20, 100, 200] {
        for phase in 0..WAKES_PER_TICK {
            let mut rig = Rig::new(path(round_trip_ms, 0.0), 1);
            let (to_client, to_server) = rig.join();
            let mut sent_after = |ticks| {
                for _ in 0..ticks {
                    rig.server.send_datagram(to_client, &[0; MAX_DATAGRAM_BYTES]);
                    rig.wakes(phase);
                    rig.client.send_datagram(to_server, &[0; 40]);
                    rig.wakes(WAKES_PER_TICK - phase);
                }
                [rig.server.traffic().sent_packets, rig.client.traffic().sent_packets]
            };
            let warm = sent_after(60);
            assert_eq!(sent_after(300), warm.map(|sent| sent + 300), "{round_trip_ms} ms, phase {phase}");
            assert!(rig.client_log.len() > 350);
        }
    }
}

#[test]
fn one_peer_cannot_flood_the_event_queue() {
    let mut rig = Rig::new(path(0, 0.0), 1);
    let (_, to_server) = rig.join();
    rig.seconds(1);
    for _ in 0..5 {
        (0..60).for_each(|_| rig.client.send_datagram(to_server, &[1]));
        rig.client.flush(rig.now);
    }
    rig.server.receive(rig.now);
    assert_eq!(std::iter::from_fn(|| rig.server.poll()).count(), 64);
}

#[test]
fn a_seed_repeats_a_run_exactly() {
    let run = |seed| {
        let jitter = Duration::from_millis(30);
        let mut rig =
            Rig::new(Conditions { jitter, duplication: 0.05, reordering: 0.05, ..path(80, 0.1) }, seed);
        let (to_client, to_server) = rig.join();
        // Enough to be sent a Retry.
        (2..100).for_each(|seed| _ = rig.dial(seed));
        rig.client.send_reliable(to_server, &pattern(20_000));
        rig.server.send_reliable(to_client, &pattern(20_000));
        rig.server.send_bulk(to_client, pattern(100_000).into());
        play(&mut rig, (to_client, to_server), 150);
        (rig.server.traffic(), rig.client.traffic(), rig.server_log, rig.client_log)
    };
    assert!(run(1) == run(1));
    assert!(run(1) != run(2));
}
