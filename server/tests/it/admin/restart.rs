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

#[cfg(unix)]
#[test]
fn the_world_runs_on_while_a_reload_or_a_restart_reads_its_files() {
    let dir = tempfile::tempdir().unwrap();
    let config = dir.path().join("server.toml");
    fs::write(&config, "").unwrap();
    let server = Server::start(&["--config", config.to_str().unwrap()]);
    fs::remove_file(&config).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&config).status().unwrap().success());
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
