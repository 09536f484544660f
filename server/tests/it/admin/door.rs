//! The allow list, the join password, reserved places and the limit for each address.

use super::{Player, last_words, order};
use crate::process::Server;

/// Joins again while online, which must end the first connection.
async fn takes_over(player: &Player, server: &Server, first: lambeer_client::Connection) {
    let _second = player.join(server).await;
    assert_eq!(last_words(first).await, "the same identity joined again");
}

#[tokio::test]
async fn the_allow_list_admits_only_those_on_it() {
    let (server, alice) = (Server::start(&["--set", "game.allow_list_only=true"]), Player::new("Alice"));
    alice.is_refused(&server, "allow list").await;
    order(&server, "allow add ALICE");
    takes_over(&alice, &server, alice.join(&server).await).await;
    Player::new("Bob").is_refused(&server, "allow list").await;
    order(&server, "allow remove alice");
    alice.is_refused(&server, "allow list").await;
}

#[tokio::test]
async fn a_known_name_on_the_allow_list_stands_for_its_key() {
    let (server, mut alice) = (Server::start(&["--set", "game.allow_list_only=true"]), Player::new("Alice"));
    order(&server, "allow add Alice");
    let _game = alice.join(&server).await;
    order(&server, "allow add Alice");
    alice.name = "Alicia";
    let _game = alice.join(&server).await;
    order(&server, "name release Alice");
    Player::new("Alice").is_refused(&server, "allow list").await;
}

#[tokio::test]
async fn everybody_needs_the_join_password() {
    let (server, mut alice) = (Server::start(&["--set", "game.password=sesame"]), Player::new("Alice"));
    order(&server, "allow add Alice");
    alice.is_refused(&server, "needs a password").await;
    alice.password = "sesame";
    takes_over(&alice, &server, alice.join(&server).await).await;
    alice.password = "sesam";
    alice.is_refused(&server, "the password is wrong").await;
}

#[tokio::test]
async fn the_last_places_are_kept_for_the_allow_list() {
    let server = Server::start(&["--set", "game.max_players=2", "--set", "game.reserved_slots=1"]);
    let [alice, bob, carol, dave] = ["Alice", "Bob", "Carol", "Dave"].map(Player::new);
    order(&server, "allow add Carol");
    order(&server, "allow add Dave");
    let first = alice.join(&server).await;
    bob.is_refused(&server, "reserved").await;
    let _carol = carol.join(&server).await;
    dave.is_refused(&server, "full (2 players)").await;
    takes_over(&alice, &server, first).await;
}

#[tokio::test]
async fn one_address_has_only_so_many_places() {
    let server = Server::start(&["--set", "game.max_per_address=1"]);
    let [alice, bob] = ["Alice", "Bob"].map(Player::new);
    let first = alice.join(&server).await;
    bob.is_refused(&server, "your address").await;
    order(&server, "allow add Bob");
    let _bob = bob.join(&server).await;
    takes_over(&alice, &server, first).await;
}
