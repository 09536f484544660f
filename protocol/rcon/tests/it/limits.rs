//! Time-outs, throttling and the bounds on connections.

use std::net::Ipv4Addr;
use std::time::Duration;

use lambeer_rcon::*;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, advance};

use crate::harness::*;

async fn guess_until_throttled(server: &mut Server, ip: &str) {
    for _ in 0..MAX_FAILURES {
        assert!(Peer::try_login(server, ip, "guess").await.is_none());
    }
}

#[tokio::test(start_paused = true)]
async fn silence_before_login_times_out() {
    let mut server = echo_server();
    let mut peer = Peer::connect(&mut server, HOME);
    assert!(!peer.closes_within(STALL_TIMEOUT / 2).await);
    assert!(peer.closes_within(STALL_TIMEOUT).await);
}

#[tokio::test(start_paused = true)]
async fn dripping_bytes_does_not_extend_a_packets_time() {
    let mut server = echo_server();
    let mut peer = Peer::admin(&mut server).await;
    peer.send([20]).await;
    assert!(!peer.closes_within(STALL_TIMEOUT * 3 / 4).await);
    peer.send([0]).await;
    assert!(peer.closes_within(STALL_TIMEOUT / 2).await);
}

#[tokio::test(start_paused = true)]
async fn guessing_locks_out_that_address_alone_and_not_for_long() {
    let mut server = echo_server();
    guess_until_throttled(&mut server, AWAY).await;
    advance(FAILURE_WINDOW / 2).await;
    assert!(Peer::try_login(&mut server, AWAY, PASSWORD).await.is_none());
    assert!(Peer::try_login(&mut server, HOME, PASSWORD).await.is_some());
    advance(FAILURE_WINDOW / 2).await;
    assert!(Peer::try_login(&mut server, AWAY, PASSWORD).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn an_ipv6_network_is_one_address_but_mapped_ipv4_hosts_are_not() {
    let mut server = echo_server();
    guess_until_throttled(&mut server, "2001:db8::1").await;
    guess_until_throttled(&mut server, "::ffff:192.0.2.2").await;
    assert!(Peer::try_login(&mut server, "2001:db8::2", PASSWORD).await.is_none());
    assert!(Peer::try_login(&mut server, "2001:db8:0:1::1", PASSWORD).await.is_some());
    assert!(Peer::try_login(&mut server, "::ffff:192.0.2.1", PASSWORD).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_full_table_of_failures_forgets_the_oldest() {
    let mut server = echo_server();
    guess_until_throttled(&mut server, AWAY).await;
    advance(Duration::from_secs(1)).await;
    for n in 0..MAX_TRACKED_ADDRESSES as u32 {
        Peer::try_login(&mut server, &Ipv4Addr::from_bits((10 << 24) + n).to_string(), "guess").await;
    }
    assert!(Peer::try_login(&mut server, AWAY, PASSWORD).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn logging_in_for_every_command_is_never_throttled() {
    let mut server = echo_server();
    for _ in 0..500 {
        assert_eq!(Peer::admin(&mut server).await.command("status").await, "status");
    }
}

#[tokio::test(start_paused = true)]
async fn stalled_strangers_push_out_only_each_other() {
    let mut server = echo_server();
    let mut early = Peer::admin(&mut server).await;
    let mut slow = Peer::connect(&mut server, HOME);
    let crowd: Vec<_> = (0..MAX_STRANGERS * 2).map(|_| Peer::connect(&mut server, AWAY)).collect();
    assert!(Peer::try_login(&mut server, AWAY, PASSWORD).await.is_some());

    let mut open = 0;
    for mut stranger in crowd {
        open += usize::from(!stranger.is_closed().await);
    }
    assert!(open < MAX_STRANGERS);
    slow.send(packet(1, 3, PASSWORD)).await;
    assert_eq!(slow.receive().await, packet(1, 2, ""));
    assert_eq!(early.command("status").await, "status");
}

#[tokio::test(start_paused = true)]
async fn one_admin_too_many_replaces_the_longest_silent() {
    let mut server = echo_server();
    let mut admins = Vec::new();
    for _ in 0..MAX_ADMINS {
        admins.push(Peer::admin(&mut server).await);
    }
    advance(Duration::from_secs(1)).await;
    admins[0].command("status").await;
    let _newcomer = Peer::admin(&mut server).await;
    assert!(!admins[0].is_closed().await);
    assert!(admins[1].is_closed().await);
    assert!(!admins[2].is_closed().await);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_stops_reading_is_dropped_and_delays_nobody() {
    let mut server = echo_server();
    let mut deaf = Peer::admin(&mut server).await;
    let flood = tokio::spawn(async move {
        let mut sent = 0;
        while deaf.0.write_all(&packet(1, 2, "x".repeat(4000))).await.is_ok() {
            sent += 1;
        }
        sent
    });
    let started = Instant::now();
    assert_eq!(Peer::admin(&mut server).await.command("status").await, "status");
    assert_eq!(started.elapsed(), Duration::ZERO);
    assert!(flood.await.unwrap() < 8, "only what the stream itself holds is accepted");
    assert_eq!(started.elapsed().as_secs(), STALL_TIMEOUT.as_secs());
}
