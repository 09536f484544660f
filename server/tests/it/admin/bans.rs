//! Bans, by key and by address.

use serde_json::{Value, json};

use super::{Player, last_words, order};
use crate::process::{Server, program, refusal};

#[tokio::test]
async fn a_banned_key_is_thrown_out_and_kept_out_under_any_name_until_unbanned() {
    let (server, mut bob) = (Server::start(&[]), Player::new("Bob"));
    let game = bob.join(&server).await;
    order(&server, "ban Bob being rude");
    assert_eq!(last_words(game).await, "banned: being rude");
    bob.name = "Robert";
    bob.is_refused(&server, "banned: being rude").await;
    Player::new("Alice").join(&server).await;
    order(&server, "unban bob");
    bob.join(&server).await;
    assert!(server.command("unban Bob").starts_with("error:"));
}

#[tokio::test]
async fn a_banned_address_keeps_out_every_key_until_unbanned() {
    let server = Server::start(&[]);
    for who in ["Bob", "::ffff:127.0.0.1"] {
        let name = if who == "Bob" { "Bob" } else { "Carol" };
        let game = Player::new(name).join(&server).await;
        order(&server, &format!("banip {who}"));
        assert_eq!(last_words(game).await, "banned");
        Player::new("Alice").is_refused(&server, "banned").await;
        order(&server, "unban 127.0.0.1");
    }
}

#[test]
fn an_ipv6_ban_is_on_the_64() {
    let server = Server::start(&[]);
    assert_eq!(server.json("banip 2001:db8::1")["address"], "2001:db8::");
    assert!(server.command("unban 2001:db8:0:1::1").starts_with("error:"));
    order(&server, "unban 2001:db8::2");
}

#[tokio::test]
async fn only_the_player_meant_is_banned_even_offline() {
    let (server, bob, smith) = (Server::start(&[]), Player::new("Bob"), Player::new("Bob Smith"));
    let _games = [bob.join(&server).await, smith.join(&server).await];
    order(&server, "kick @all");
    for line in ["ban Bob Smith", "ban", "ban @all", "ban Nobody", "ban Bob 7", "ban Bob 0s", "banip Bob"] {
        assert!(server.command(line).starts_with("error:"), "{line}");
    }
    assert_eq!(server.json("bans")["bans"], json!([]));
    order(&server, "ban \"Bob Smith\"");
    smith.is_refused(&server, "banned").await;
    bob.join(&server).await;
}

#[tokio::test]
async fn a_timed_ban_ends() {
    let (server, bob) = (Server::start(&[]), Player::new("Bob"));
    bob.join(&server).await;
    order(&server, "ban Bob 36h");
    bob.is_refused(&server, "banned for 1day 1").await;

    let (dir, file) = (server.dir.clone(), server.dir.path().join("access.json"));
    drop(server);
    let mut lists: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    lists["bans"][0]["until"] = json!(lists["bans"][0]["until"].as_u64().unwrap() - 36 * 60 * 60);
    std::fs::write(file, lists.to_string()).unwrap();
    let server = Server::start_in(dir, &[]);
    bob.join(&server).await;
    assert_eq!(server.json("bans")["bans"], json!([]));
}

#[tokio::test]
async fn a_ban_outlasts_a_kill_straight_after_the_reply_and_a_wipe() {
    let (server, bob) = (Server::start(&[]), Player::new("Bob"));
    bob.join(&server).await;
    // A slow disk gets a reply that promises nothing.
    while server.json("ban Bob")["saved"] == false {}
    let dir = server.dir.clone();
    drop(server);
    bob.is_refused(&Server::start_in(dir.clone(), &[]), "banned").await;

    assert!(program(dir.path(), &["wipe"]).output().unwrap().status.success());
    let server = Server::start_in(dir, &[]);
    bob.is_refused(&server, "banned").await;
    order(&server, "unban Bob");
    bob.join(&server).await;
}

#[test]
fn a_damaged_file_stops_the_server_and_one_that_cannot_be_written_is_reported() {
    let server = Server::start(&[]);
    std::fs::create_dir(server.dir.path().join("access.json")).unwrap();
    assert!(server.command("banip 192.0.2.1").starts_with("error: it holds only until the server stops"));

    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("access.json"), "{\"bans\": [").unwrap();
    assert!(refusal(dir.path(), &[]).1.contains("access.json"));
}
