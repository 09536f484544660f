//! Workers share the batches, and change nothing that a client sees.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use lambeer_transport::*;

use crate::rig::*;

/// Returns a rig with so many clients, and the server's names for them.
fn rig(threads: usize, clients: usize) -> (Rig, Vec<PeerId>) {
    rig_with(seeded(1), threads, clients)
}

fn rig_with(mut options: Options, threads: usize, clients: usize) -> (Rig, Vec<PeerId>) {
    options.threads = threads;
    let mut rig = Rig::with_server(options, path(40, 0.05), 1);
    (1..=clients as u64).for_each(|seed| _ = rig.dial(seed));
    rig.run_until(|rig| rig.server.peers() == clients);
    let connected = |(_, event): (_, Event)| match event {
        Event::Connected { peer, .. } => Some(peer),
        _ => None,
    };
    let peers = rig.server_log.drain(..).filter_map(connected).collect();
    (rig, peers)
}

fn in_batches(peers: &[PeerId], size: usize) -> impl Iterator<Item = (Vec<PeerId>, &[PeerId])> {
    peers.chunks(size).map(|batch| (batch.to_vec(), batch))
}

/// Each end sends every peer a datagram in each of 20 ticks. Returns the datagrams that each end got, in order.
fn exchange(threads: usize) -> [Vec<(PeerId, Vec<u8>)>; 2] {
    let (mut rig, peers) = rig(threads, 150);
    for tick in 0..20 {
        rig.server.send_in_batches(rig.now, in_batches(&peers, 16), |batch, outlet| {
            batch.iter().for_each(|peer| outlet.send(*peer, &[], &[tick, peer.0 as u8]));
        });
        (1..=150).for_each(|peer| rig.client.send_datagram(PeerId(peer), &[tick, peer as u8]));
        rig.tick();
    }
    let datagram = |(_, event): (_, Event)| match event {
        Event::Datagram { peer, bytes } => Some((peer, bytes.to_vec())),
        _ => None,
    };
    [rig.server_log, rig.client_log].map(|log| log.into_iter().filter_map(datagram).collect())
}

#[test]
fn a_lossy_link_delivers_the_same_datagrams_in_the_same_order_for_any_number_of_threads() {
    let alone = exchange(1);
    assert!(alone.iter().all(|got| (2600..3000).contains(&got.len())), "about one in twenty is lost");
    assert_eq!(exchange(2), alone);
    assert_eq!(exchange(5), alone);
}

#[test]
fn a_small_server_stays_on_one_thread_and_a_large_one_uses_all_that_it_is_given() {
    for (clients, at_once) in [(127, 1), (128, 3)] {
        let (mut rig, peers) = rig(3, clients);
        let threads = Mutex::new(HashSet::new());
        let has_joined = Condvar::new();
        rig.server.send_in_batches(rig.now, in_batches(&peers, 43), |_, _| {
            threads.lock().unwrap().insert(thread::current().id());
            has_joined.notify_all();
            // No batch ends until that many are running. The time only keeps a failure from being a hang.
            let patience = Duration::from_secs(30);
            drop(has_joined.wait_timeout_while(threads.lock().unwrap(), patience, |it| it.len() < at_once));
        });
        let threads = threads.into_inner().unwrap();
        assert!(
            threads.len() == at_once && threads.contains(&thread::current().id()),
            "with {clients} clients"
        );
    }
}

#[test]
fn a_batch_skips_a_peer_that_has_gone_and_closes_one_that_is_too_far_behind() {
    let mut options = seeded(1);
    options.peers_for_threads = 0;
    let (mut rig, peers) = rig_with(options, 2, 3);
    let [gone, behind, sound] = peers[..] else { panic!("there are three") };
    rig.client.link_mut().set_conditions(path(40, 0.0));
    rig.server.close(rig.now, gone, 7, "gone");
    rig.server.send_in_batches(rig.now, in_batches(&peers, 3), |_, outlet| {
        outlet.send(gone, &[], b"late");
        outlet.send(behind, &pattern(MAX_RELIABLE_BACKLOG_BYTES + 1), b"lost");
        outlet.send(sound, &[], b"hello");
    });
    rig.seconds(1);
    assert_eq!(causes(&rig.server_log), [Cause::Backlog]);
    let datagrams = rig.client_log.iter().filter_map(|(_, event)| match event {
        Event::Datagram { bytes, .. } => Some(&bytes[..]),
        _ => None,
    });
    // The datagram that was queued for the one that is closed may leave ahead of the close.
    assert_eq!(datagrams.filter(|bytes| *bytes != b"lost").collect::<Vec<_>>(), [b"hello"]);
    assert_eq!(rig.server.peers(), 1);
}
