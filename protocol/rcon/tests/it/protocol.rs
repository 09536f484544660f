//! What each packet is answered with.

use std::time::Duration;

use lambeer_rcon::Server;
use proptest::prelude::*;
use tokio::time::Instant;

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn the_right_password_gets_one_packet_and_an_idle_admin_is_left_alone() {
    let mut server = echo_server();
    let mut peer = Peer::connect(&mut server, HOME);
    peer.send(packet(77, 3, PASSWORD)).await;
    assert_eq!(peer.receive().await, [10, 0, 0, 0, 77, 0, 0, 0, 2, 0, 0, 0, 0, 0]);
    assert!(!peer.closes_within(Duration::from_secs(86_400)).await);
    assert_eq!(peer.command("status").await, "status");
}

#[tokio::test(start_paused = true)]
async fn anything_but_the_password_is_refused_and_runs_nothing() {
    let (mut server, mut game) = manual_server();
    let twice = PASSWORD.repeat(2);
    for (kind, body) in [(3, "wrong"), (3, ""), (3, "päss"), (3, &twice), (2, PASSWORD), (0, ""), (9, "")] {
        let mut peer = Peer::connect(&mut server, HOME);
        peer.send([packet(5, kind, body), packet(6, 2, "stop")].concat()).await;
        assert_eq!(peer.receive().await, packet(-1, 2, ""));
        assert!(peer.is_closed().await);
    }
    assert!(game.try_recv().is_err());
}

#[tokio::test(start_paused = true)]
async fn each_password_gives_its_own_account() {
    let (requests, mut inbox) = tokio::sync::mpsc::channel(1);
    let mut server = Server::new(["", "first", "first and more"].map(String::from).into(), requests);
    for (account, password) in [(2, "first and more"), (1, "first")] {
        let mut peer = Peer::try_login(&mut server, HOME, password).await.unwrap();
        peer.send(packet(2, 2, "status")).await;
        assert_eq!(inbox.recv().await.unwrap().account, account);
    }
    assert!(Peer::try_login(&mut server, HOME, "").await.is_none());
}

#[tokio::test(start_paused = true)]
async fn an_empty_password_lets_nobody_in() {
    assert!(Peer::try_login(&mut Server::new(vec![String::new()], echo_game()), HOME, "").await.is_none());
}

#[tokio::test(start_paused = true)]
async fn every_type_is_answered_in_order_with_its_id() {
    let mut server = echo_server();
    let mut peer = Peer::admin(&mut server).await;
    let exchanges = [
        (packet(0, 2, "sägen"), vec![packet(0, 0, "sägen")]),
        (packet(0, 2, ""), vec![packet(0, 0, "")]),
        (packet(-1, 2, "padded\0"), vec![packet(-1, 0, "padded")]),
        (packet(8, 0, ""), vec![packet(8, 0, ""), packet(8, 0, [0, 1, 0, 0])]),
        (packet(i32::MIN, 200, "stop"), vec![packet(i32::MIN, 0, "")]),
        (packet(9, 3, PASSWORD), vec![packet(9, 2, "")]),
        (packet(9, 3, "wrong"), vec![packet(-1, 2, "")]),
    ];
    let (questions, answers): (Vec<_>, Vec<_>) = exchanges.into_iter().unzip();
    peer.send(questions.concat()).await;
    for answer in answers.concat() {
        assert_eq!(peer.receive().await, answer);
    }
    assert!(peer.is_closed().await);
}

#[tokio::test(start_paused = true)]
async fn any_output_becomes_one_valid_packet() {
    let (mut server, mut game) = manual_server();
    let mut peer = Peer::admin(&mut server).await;
    for (output, body) in [("", ""), ("a\0b§c", "a?b?c"), (&"€".repeat(2000), &"€".repeat(1365))] {
        peer.send(packet(4, 2, "players")).await;
        let request = game.recv().await.unwrap();
        assert_eq!(request.from.ip().to_string(), HOME);
        request.reply.send(output.into()).unwrap();
        assert_eq!(peer.receive().await, packet(4, 0, body));
        assert!(!peer.is_closed().await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_command_that_is_not_text_gets_an_error() {
    let mut server = echo_server();
    let mut peer = Peer::admin(&mut server).await;
    for line in [&b"say \xff"[..], b"say a\0b"] {
        assert!(peer.command(line).await.starts_with("error: a command must be UTF-8"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_size_or_terminator_closes_the_connection() {
    let mut server = echo_server();
    assert_eq!(Peer::admin(&mut server).await.command("x".repeat(4096)).await.len(), 4096);

    let mut cut_short = packet(1, 2, "kick Bobby");
    cut_short[0] -= 2;
    let sizes = [9, 4107, 0, -1, i32::MAX, i32::MIN].map(|size| size.to_le_bytes().to_vec());
    for bytes in sizes.into_iter().chain([cut_short]) {
        let mut peer = Peer::admin(&mut server).await;
        peer.send(bytes).await;
        assert!(peer.is_closed().await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stuck_game_is_reported_before_clients_give_up() {
    let (mut server, _game) = manual_server();
    let mut peer = Peer::admin(&mut server).await;
    for ending in ["may still run", "did not run"] {
        let asked = Instant::now();
        assert!(peer.command("save").await.ends_with(ending));
        assert!(asked.elapsed() < Duration::from_secs(2));
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_that_has_gone_is_reported_as_stopping() {
    let (mut server, mut game) = manual_server();
    let mut peer = Peer::admin(&mut server).await;
    tokio::spawn(async move { drop(game.recv().await) });
    assert_eq!(peer.command("its reply is dropped").await, "error: the server is stopping");
    assert_eq!(peer.command("the channel is closed").await, "error: the server is stopping");
}

#[tokio::test(start_paused = true)]
async fn a_socket_stays_open_for_a_second_after_a_stop() {
    let mut server = echo_server();
    let mut peer = Peer::admin(&mut server).await;
    tokio::spawn(server.stop());
    assert!(!peer.closes_within(Duration::from_millis(990)).await);
    assert!(peer.closes_within(Duration::from_millis(20)).await);
}

#[tokio::test(start_paused = true)]
async fn a_stop_ends_as_soon_as_the_admins_hang_up() {
    let mut server = echo_server();
    let _stranger = Peer::connect(&mut server, AWAY);
    drop(Peer::admin(&mut server).await);
    let started = Instant::now();
    server.stop().await;
    assert_eq!(started.elapsed(), Duration::ZERO);
}

proptest! {
    #[test]
    fn packets_may_arrive_split_or_joined(
        lines in prop::collection::vec("[a-zé€]{0,200}", 1..8),
        chunk_bytes in 1..300_usize,
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        runtime.unwrap().block_on(async {
            let mut server = echo_server();
            let mut peer = Peer::admin(&mut server).await;
            let bytes: Vec<u8> = lines.iter().flat_map(|line| packet(3, 2, line)).collect();
            for chunk in bytes.chunks(chunk_bytes) {
                peer.send(chunk).await;
                tokio::task::yield_now().await;
            }
            for line in &lines {
                assert_eq!(peer.receive().await, packet(3, 0, line));
            }
        });
    }
}
