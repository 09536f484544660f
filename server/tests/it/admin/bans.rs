//! Bans, by key and by address.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Player, last_words, order};
use crate::process::{PATIENCE, Server, program, refusal};

#[tokio::test]
async fn a_banned_key_is_thrown_out_and_kept_out_under_any_name_until_unbanned() {
    let server = Server::start(&[]);
    let mut bob = Player::new("Bob");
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
    let server = Server::start(&[]);
    let bob = Player::new("Bob");
    let smith = Player::new("Bob Smith");
    let _games = [bob.join(&server).await, smith.join(&server).await];
    order(&server, "kick @all");
    for line in
        ["ban Bob Smith", "ban", "ban @all", "ban Nobody", "ban Bob 7", "ban Bob 0s", "banip Bob Smith"]
    {
        assert!(server.command(line).starts_with("error:"), "{line}");
    }
    assert_eq!(server.json("bans")["bans"], json!([]));
    order(&server, "ban \"Bob Smith\"");
    smith.is_refused(&server, "banned").await;
    bob.join(&server).await;
}

#[tokio::test]
async fn a_timed_ban_ends() {
    let server = Server::start(&[]);
    let bob = Player::new("Bob");
    bob.join(&server).await;
    order(&server, "ban Bob 36h");
    bob.is_refused(&server, "banned for 1day 1").await;

    let dir = server.dir.clone();
    let file = server.dir.path().join("access.json");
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
    let server = Server::start(&[]);
    let bob = Player::new("Bob");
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
fn a_damaged_file_stops_the_server() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("access.json"), "{\"bans\": [").unwrap();
    assert!(refusal(dir.path(), &[]).1.contains("access.json"));
}

/// Asks for the status until `access_error` is set, or until it is not.
#[track_caller]
fn await_access_error(server: &Server, is_set: bool) {
    let deadline = Instant::now() + PATIENCE;
    while server.json("status")["access_error"].is_string() != is_set {
        assert!(Instant::now() < deadline, "{}", server.command("status"));
    }
}

#[test]
fn a_ban_that_cannot_be_written_is_reported_and_is_written_once_it_can_be() {
    let server = Server::start(&[]);
    let obstacle = server.dir.path().join("access.json");
    std::fs::create_dir(&obstacle).unwrap();
    let reply = server.command("banip 192.0.2.1");
    assert!(reply.starts_with("error: it is in force, but not on the disk yet"), "{reply}");
    await_access_error(&server, true);

    std::fs::remove_dir(&obstacle).unwrap();
    await_access_error(&server, false);
    let dir = server.dir.clone();
    drop(server);
    assert_eq!(Server::start_in(dir, &[]).json("bans")["bans"][0]["address"], "192.0.2.1");
}

#[tokio::test]
async fn a_length_in_the_wrong_place_is_refused_unless_the_reason_is_quoted() {
    let server = Server::start(&[]);
    Player::new("Bob").join(&server).await;
    for command in ["ban Bob", "banip 192.0.2.1"] {
        for terms in [
            "griefing 7d",
            "griefing for 7 days",
            "griefing (7D)",
            "\"was rude\" 7d",
            "1d 12h rude",
            "for a week",
            "seven days",
            "griefing 7-day",
            "griefing 1mo",
        ] {
            let reply = server.command(&format!("{command} {terms}"));
            assert!(reply.starts_with("error:") && reply.contains("length"), "{terms}: {reply}");
        }
    }
    assert_eq!(server.json("bans")["bans"], json!([]));

    order(&server, "banip 192.0.2.1 7d camped  for 2h at \"the well\"");
    order(&server, "ban Bob \"griefed for 7d\"");
    let bans = server.json("bans")["bans"].take();
    assert!(bans[0]["until"].is_u64() && bans[1]["until"].is_null(), "{bans}");
    assert_eq!(bans[0]["reason"], "camped  for 2h at \"the well\"");
    assert_eq!(bans[1]["reason"], "griefed for 7d");
}

#[tokio::test]
async fn a_ban_is_lengthened_by_another_but_shortened_only_after_an_unban() {
    let server = Server::start(&[]);
    Player::new("Bob").join(&server).await;
    for (command, who) in [("ban", "Bob"), ("banip", "192.0.2.1")] {
        for longer in ["7d", ""] {
            order(&server, &format!("{command} {who} {longer}"));
            let before = server.json("bans");
            let reply = server.command(&format!("{command} {who} 1m"));
            assert!(reply.starts_with("error:") && reply.contains("unban"), "{reply}");
            assert_eq!(server.json("bans"), before);
        }
        order(&server, &format!("unban {who}"));
        order(&server, &format!("{command} {who} 1h"));
    }
    assert_eq!(server.json("bans")["bans"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_address_of_a_player_who_has_left_can_be_banned_and_after_a_ban_even_in_the_next_run() {
    let mut server = Server::start(&[]);
    let game = Player::new("Bob").join(&server).await;
    order(&server, "kick Bob");
    last_words(game).await;
    order(&server, "banip Bob");
    Player::new("Robert").is_refused(&server, "banned").await;
    order(&server, "unban 127.0.0.1");

    order(&server, "ban Bob");
    order(&server, "restart");
    server.await_ready();
    order(&server, "banip Bob");
    Player::new("Robert").is_refused(&server, "banned").await;
    let reply = server.command("unban Bob");
    assert!(reply.starts_with("Bob is no longer banned, but the ban on 127.0.0.1"), "{reply}");
}

#[tokio::test]
async fn a_player_named_after_an_address_does_not_shield_it() {
    let server = Server::start(&[]);
    let _game = Player::new("192.0.2.7").join(&server).await;
    order(&server, "banip 192.0.2.7");
    assert_eq!(server.json("bans")["bans"][0]["address"], "192.0.2.7");
}

#[tokio::test]
async fn a_banned_range_keeps_out_the_addresses_in_it_and_no_others() {
    let mut server = Server::start(&[]);
    for elsewhere in ["127.0.1.0/24", "127.0.0.2/31", "2001:db8::/32"] {
        order(&server, &format!("banip {elsewhere}"));
    }
    let alice = Player::new("Alice");
    let game = alice.join(&server).await;
    order(&server, "banip 127.0.0.9/24");
    assert_eq!(last_words(game).await, "banned");
    order(&server, "restart");
    server.await_ready();
    alice.is_refused(&server, "banned").await;
    assert!(server.command("unban 127.0.0.1").contains("the ban on 127.0.0.0/24 still keeps"));
    order(&server, "unban ::ffff:127.0.0.0/120");
    alice.join(&server).await;
}

#[test]
fn a_mistyped_range_is_refused_as_a_range() {
    let server = Server::start(&[]);
    for range in ["192.0.2.0/33", "192.0.2.*", "192.0.2", "2001:db8::/129"] {
        assert!(server.command(&format!("banip {range}")).contains("range such as 192.0.2.0/24"), "{range}");
    }
    for range in ["192.0.2.0/2", "0.0.0.0/0", "::/0", "::ffff:0:0/96"] {
        assert!(server.command(&format!("banip {range}")).contains("is wider than"), "{range}");
    }
    assert_eq!(server.json("bans")["bans"], json!([]));
}

#[test]
fn a_range_may_be_as_wide_as_8_bits_of_ipv4_or_16_of_ipv6() {
    let server = Server::start(&[]);
    for (network, widest) in [("10.0.0.0", 8), ("fd00::", 16)] {
        let reply = server.command(&format!("banip {network}/{}", widest - 1));
        assert!(reply.starts_with("error:") && reply.contains("is wider than"), "{reply}");
        order(&server, &format!("banip {network}/{widest}"));
    }
    assert_eq!(server.json("bans")["bans"].as_array().unwrap().len(), 2);
}
