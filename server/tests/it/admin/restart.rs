//! `restart`.

use std::fs;

use lambeer_client::Update;
use serde_json::json;

use super::{Player, hear, last_words, order, staffed};
use crate::process::Server;

#[tokio::test]
async fn it_keeps_the_process_and_the_world_and_reads_the_settings_again() {
    let dir = staffed();
    let bob = Player::new("Bob");
    let config = dir.path().join("server.toml");
    fs::write(&config, "game.name = 'Before'").unwrap();
    let mut server = Server::start_in(dir, &["--config", config.to_str().unwrap()]);
    let pid = server.run["pid"].clone();
    let game = bob.join(&server).await;
    order(&server, "Give Crowbar Bob");
    fs::write(&config, "game.name = 'After'").unwrap();
    order(&server, "restart");
    assert_eq!(last_words(game).await, "the server is restarting");
    server.await_ready();
    assert_eq!((&server.run["pid"], &server.json("status")["name"]), (&pid, &json!("After")));
    let _game = bob.join(&server).await;
    assert!(server.command("inventory Bob").contains("Crowbar"));

    fs::write(&config, "game.nmae = 'Mistake'").unwrap();
    for line in ["restart", "restart 10m"] {
        let reply = server.command(line);
        assert!(reply.starts_with("error:") && reply.contains("server.toml:1: unknown key"), "{reply}");
    }
    assert_eq!(server.command("restart cancel"), "error: no restart is planned");
    assert_eq!(server.json("status")["players"], 1);
}

#[tokio::test]
async fn players_hear_of_a_countdown_and_of_its_cancelling() {
    let server = Server::start(&[]);
    let mut game = Player::new("Bob").join(&server).await;
    for (line, text) in
        [("restart 10m", "The server restarts in 10m."), ("restart cancel", "The restart is cancelled.")]
    {
        order(&server, line);
        hear(&mut game, |update| matches!(update, Update::Chat(chat) if chat.text == text)).await.unwrap();
    }
    assert_eq!(server.command("restart cancel"), "error: no restart is planned");
}

#[cfg(unix)]
#[test]
fn a_signal_in_the_middle_of_it_stops_the_server() {
    let mut server = Server::start(&[]);
    order(&server, "restart");
    server.signal("TERM");
    assert_eq!(server.exit_code(), Some(0));
}

/// Starts a server, and then makes its settings file a pipe, so that reading it again takes until somebody writes.
#[cfg(unix)]
fn with_piped_settings() -> (Server, std::path::PathBuf) {
    let (server, config) = super::configured("");
    fs::remove_file(&config).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&config).status().unwrap().success());
    (server, config)
}

/// Sends a line on so many connections at once, and returns how many of the replies hold a phrase.
#[cfg(unix)]
fn count_replies(server: &Server, line: &str, connections: usize, phrase: &str) -> usize {
    let ask = |_| {
        let mut client = lambeer_rcon::Client::connect(server.address("rcon"), &server.password()).unwrap();
        let line = line.to_owned();
        std::thread::spawn(move || client.command(&line).unwrap())
    };
    let asking: Vec<_> = (0..connections).map(ask).collect();
    asking.into_iter().map(|thread| thread.join().unwrap()).filter(|reply| reply.contains(phrase)).count()
}

#[cfg(unix)]
#[test]
fn sixteen_reloads_wait_behind_a_slow_one_and_the_next_is_refused() {
    let (server, _) = with_piped_settings();
    order(&server, "reload");
    assert_eq!(count_replies(&server, "reload", 17, "too many reloads"), 1);
    assert!(server.command("restart 10m").starts_with("error: too many reloads and restarts"));
}

#[cfg(unix)]
#[test]
fn a_dry_run_is_refused_while_another_admin_waits_for_one() {
    let (server, _) = with_piped_settings();
    let deadline = std::time::Instant::now() + crate::process::PATIENCE;
    // On a busy machine the first may be answered before the second arrives.
    while count_replies(&server, "reload --dry-run", 2, "error: another dry run") != 1 {
        assert!(std::time::Instant::now() < deadline, "one of the two should be refused");
    }
}

#[cfg(unix)]
#[test]
fn the_world_runs_on_while_a_reload_or_a_restart_reads_its_files() {
    let (server, config) = with_piped_settings();
    for (line, outcome) in [("reload", "needs_restart"), ("restart 10m", "restart_in_s")] {
        // The server waits for somebody to write to the pipe.
        assert_eq!(server.json(line)["done"], false);
        assert_eq!(server.json("save")["saved"], true);
        fs::write(&config, "# nothing").unwrap();
        let deadline = std::time::Instant::now() + crate::process::PATIENCE;
        while !server.command("audit log").contains(outcome) {
            assert!(std::time::Instant::now() < deadline, "it never ended");
            server.command("save");
        }
    }
}

#[tokio::test]
async fn a_mistake_made_during_the_countdown_cancels_it() {
    let dir = staffed();
    let config = dir.path().join("server.toml");
    fs::write(&config, "game.name = 'Before'").unwrap();
    let server = Server::start_in(dir, &["--config", config.to_str().unwrap()]);
    let mut game = Player::new("Bob").join(&server).await;
    order(&server, "restart 3s");
    fs::write(&config, "game.nmae = 'Mistake'").unwrap();
    let is_cancelled =
        |update: &Update| matches!(update, Update::Chat(chat) if chat.text.contains("cancelled"));
    hear(&mut game, is_cancelled).await.unwrap();
    assert_eq!(server.json("status")["players"], 1);
}

#[test]
fn it_is_refused_while_a_ban_cannot_be_written() {
    let server = Server::start(&[]);
    fs::create_dir(server.dir.path().join("access.json")).unwrap();
    server.command("banip 192.0.2.7");
    for line in ["restart", "stop"] {
        let reply = server.command(line);
        assert!(reply.starts_with("error:") && reply.contains("access.json"), "{reply}");
    }
}
