//! `wipe`, from inside the server.

use std::fs;
use std::path::PathBuf;

use lambeer_client::Update;

use super::{Player, hear, last_words, order};
use crate::process::{Server, program};

const ISLAND: [&str; 2] = ["--set", "world.map=island"];

fn backups(server: &Server) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(server.dir.path().join("backups")).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn stop(mut server: Server) -> std::sync::Arc<tempfile::TempDir> {
    order(&server, "stop");
    assert_eq!(server.exit_code(), Some(0));
    server.dir.clone()
}

#[tokio::test]
async fn a_new_seed_stays_with_its_world_and_a_backup_brings_the_old_one_back() {
    let mut server = Server::start(&ISLAND);
    let game = Player::new("Bob").join(&server).await;
    let old_map = game.session().mirror().welcome().unwrap().map_hash;
    order(&server, "Give Crowbar Bob");
    order(&server, "banip 192.0.2.7");
    order(&server, "wipe now seed 77");
    assert_eq!(last_words(game).await, "the world is being wiped");
    server.await_ready();
    assert!(!server.command("characters").contains("Bob") && server.command("bans").contains("192.0.2.7"));
    let game = Player::new("Ann").join(&server).await;
    assert_ne!(game.session().mirror().welcome().unwrap().map_hash, old_map);
    order(&server, "wipe now");
    server.await_ready();

    let kept = backups(&server);
    let mut server = Server::start_in(stop(server), &ISLAND);
    assert_eq!(server.json("status")["seed"], 77);
    for (backup, seed, player) in [(&kept[0], 1, "Bob"), (&kept[1], 77, "Ann")] {
        let dir = stop(server);
        for task in [&["restore", backup.to_str().unwrap()][..], &["check"]] {
            assert!(program(dir.path(), &ISLAND).args(task).output().unwrap().status.success());
        }
        server = Server::start_in(dir, &ISLAND);
        assert!(server.json("status")["seed"] == seed && server.command("characters").contains(player));
    }
}

#[tokio::test]
async fn the_world_stays_if_it_cannot_be_backed_up_even_when_the_next_was_to_be_on_other_ground() {
    let dir = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let file = dir.path().join("server.toml");
    fs::write(&file, "world.seed = 1").unwrap();
    let mut server = Server::start_in(dir, &[ISLAND[0], ISLAND[1], "--config", file.to_str().unwrap()]);
    fs::write(&file, "world.seed = 2").unwrap();
    let _game = Player::new("Bob").join(&server).await;
    fs::write(server.dir.path().join("backups"), "a file is in the folder's way").unwrap();
    order(&server, "wipe now");
    server.await_ready();
    assert!(server.json("status")["wipe_error"].as_str().unwrap().contains("cannot back up"));
    assert!(server.command("characters").contains("Bob"));
}

#[tokio::test]
async fn a_countdown_is_heard_and_only_its_own_cancel_ends_it() {
    let server = Server::start(&[]);
    let mut game = Player::new("Bob").join(&server).await;
    order(&server, "restart 5m");
    order(&server, "wipe 10m");
    assert_eq!(server.json("status")["countdown"], "wipe");
    for line in ["wipe", "wipe now seed 5", "wipe now seed", "restart", "restart cancel"] {
        assert!(server.command(line).starts_with("error:"), "{line}");
    }
    order(&server, "wipe cancel");
    for text in ["The restart is cancelled. The world is wiped in 10m.", "The wipe is cancelled."] {
        hear(&mut game, |update| matches!(update, Update::Chat(chat) if chat.text == text)).await.unwrap();
    }
    assert!(server.json("status")["countdown"].is_null());
}
