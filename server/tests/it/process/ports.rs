//! RCON, HTTP and the game port.

use std::io::Read;
use std::net::TcpStream;
use std::time::Duration;

use lambeer_client::{Cause, CloseCode, Connection, Identity, Stat, Update};

use super::{PATIENCE, Server, program};

#[test]
fn rcon_answers_whoever_has_the_password() {
    let server = Server::start(&["--set", "game.name=Test"]);
    assert_eq!(server.json("status")["name"], "Test");
    assert!(server.command("nonsense").starts_with("error:"));
    assert!(lambeer_rcon::Client::connect(server.address("rcon"), "wrong").is_err());
}

#[test]
fn the_rcon_subcommand_finds_the_port_and_password() {
    let server = Server::start(&[]);
    assert!(program(server.dir.path(), &["rcon", "Lambeer.Pause"]).output().unwrap().status.success());
    assert_eq!(server.json("status")["paused"], true);
}

#[test]
fn an_advance_stays_paused_when_it_is_done() {
    let server = Server::start(&[]);
    server.command("Pause");
    let seconds = |status: &serde_json::Value| status["world_time_s"].as_f64().unwrap();
    let before = seconds(&server.json("status"));
    server.command("Advance 10s");
    let status = server.json("status");
    assert!(status["paused"] == true && status["advancing"] == false, "{status}");
    assert!((seconds(&status) - before - 10.0).abs() < 0.001, "{status}");
}

#[test]
fn idle_http_connections_neither_pile_up_nor_keep_a_scraper_out() {
    let server = Server::start(&[]);
    let mut idle: Vec<_> = (0..100).map(|_| TcpStream::connect(server.address("http")).unwrap()).collect();
    assert_eq!(server.metric("lambeer_players"), 0.0);
    idle[0].set_read_timeout(Some(Duration::from_secs(5))).unwrap();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
}

/// Runs the connection until it hears `wanted`, or ends.
async fn hear(game: &mut Connection, wanted: impl Fn(&Update) -> bool) -> Result<(), Cause> {
    while !wanted(&tokio::time::timeout(PATIENCE, game.next()).await.unwrap()?) {}
    Ok(())
}

#[tokio::test]
async fn a_stock_quinn_client_joins_is_counted_and_hears_of_a_hit_and_of_the_stop() {
    let server = Server::start(&[]);
    server.command("Pause");
    let pin = server.run["fingerprint"].as_str().unwrap().parse().ok();
    let mut game =
        Connection::open(server.address("game"), "Alice", &Identity::generate(), pin).await.unwrap();
    assert_eq!(game.server_fingerprint(), pin);
    hear(&mut game, |update| matches!(update, Update::Stats(all) if all.len() == 8)).await.unwrap();

    server.command("Lambeer.Damage 40 Alice");
    hear(&mut game, |update| *update == Update::Stats(vec![(Stat::Health, 60.0)])).await.unwrap();
    assert_eq!(server.metric("lambeer_players"), 1.0);
    assert!(
        server.metric("lambeer_tick_seconds_count") > 0.0 && server.metric("lambeer_sent_bytes_total") > 0.0
    );

    server.command("stop");
    let end = hear(&mut game, |_| false).await;
    assert!(matches!(end, Err(Cause::Closed { code, .. }) if code == CloseCode::Stopping as u32), "{end:?}");
}
