//! The limits on each address. They are tested here because a real socket comes only from loopback.

use std::rc::Rc;
use std::sync::Arc;

use lambeer_settings::Sources;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{ClientSink, SessionId};
use lambeer_sim::messages::{Features, Hello};
use lambeer_sim::{Blueprint, CloseCode, Game, Identity, Map, Plugin};
use lambeer_wire::Core;

use super::*;
use crate::data_dir::DataDir;

#[derive(Default)]
struct LastClose(String);

impl ClientSink for LastClose {
    fn datagram(&mut self, _: SessionId, _: &[u8]) {}
    fn reliable(&mut self, _: SessionId, _: &[u8]) {}
    fn bulk(&mut self, _: SessionId, _: &Arc<[u8]>) {}
    fn close(&mut self, _: SessionId, _: CloseCode, reason: &str) {
        self.0 = reason.into();
    }
}

struct Server(Game);

impl Server {
    fn new(sets: &[&str]) -> Self {
        let sets = sets.iter().map(|set| format!("game.{set}")).collect();
        let settings = Settings::load(&Sources { sets, ..Sources::default() }).unwrap();
        let empty = tempfile::tempdir().unwrap();
        let access = Access::load(&DataDir::new(empty.path().into())).unwrap();
        let parts = Rc::new((RefCell::new(Admission::new(&settings)), RefCell::new(access)));
        let admission =
            Plugin::new("admission", move |setup: &mut Setup<Rc<(RefCell<Admission>, RefCell<Access>)>>| {
                Admission::declare(setup, |parts| (&parts.0, &parts.1));
                Ok(parts.clone())
            });
        Self(Game::new(Blueprint::new(Map::flat(), [admission])).unwrap())
    }

    /// Joins and leaves. Returns the refusal, which is empty for none.
    fn visit(&mut self, player: u16, from: &str, password: &str) -> String {
        let id = SessionId(0);
        let mut key = [0; 32];
        let mut hello = Vec::new();
        let mut out = LastClose::default();
        key[..2].copy_from_slice(&player.to_le_bytes());
        Hello { name: format!("player-{player}"), password: password.into() }.write(&mut hello);
        self.0.connect(id, Identity(key), from.parse().unwrap());
        self.0.read_stream(id, &hello, &mut out);
        self.0.disconnect(id, "left");
        out.0
    }

    fn wait(&mut self, seconds: u32) {
        (0..seconds * 30).for_each(|_| self.0.frame(&mut LastClose::default()));
    }
}

#[test]
fn one_network_joins_only_so_often() {
    let mut server = Server::new(&["joins_per_minute=2"]);
    assert_eq!([server.visit(1, "2001:db8::1", ""), server.visit(1, "2001:db8::2", "")], ["", ""]);
    assert!(server.visit(1, "2001:db8::3", "").contains("game.joins_per_minute"));
    assert_eq!(server.visit(1, "2001:db8:0:1::1", ""), "");
    (0..5).for_each(|_| assert_eq!(server.visit(1, "::1", ""), ""));
    server.wait(30);
    assert_eq!(server.visit(1, "2001:db8::1", ""), "");
    assert_ne!(server.visit(1, "2001:db8::1", ""), "");
}

#[test]
fn one_address_makes_only_so_many_characters_and_keeps_those() {
    let mut server = Server::new(&["new_characters_per_hour=2"]);
    for player in [1, 1, 1, 2] {
        assert_eq!(server.visit(player, "192.0.2.1", ""), "");
    }
    assert!(server.visit(3, "192.0.2.1", "").contains("game.new_characters_per_hour"));
    assert_eq!([server.visit(1, "192.0.2.1", ""), server.visit(3, "192.0.2.2", "")], ["", ""]);
    (4..9).for_each(|player| assert_eq!(server.visit(player, "127.0.0.1", ""), ""));
}

#[test]
fn a_guesser_cannot_tell_the_right_password_even_on_loopback() {
    let mut server = Server::new(&["password=sesame"]);
    (0..10).for_each(|_| assert_eq!(server.visit(1, "127.0.0.1", "guess"), "the password is wrong"));
    assert!(server.visit(1, "127.0.0.1", "sesame").contains("game.wrong_passwords_per_minute"));
    assert_eq!(server.visit(1, "192.0.2.1", "sesame"), "");
    server.wait(6);
    assert_eq!(server.visit(1, "127.0.0.1", "sesame"), "");
}

#[test]
fn those_who_wait_count_toward_their_address_and_are_not_turned_out_by_a_guesser_there() {
    let mut server = Server::new(&["password=sesame", "max_per_address=2"]);
    server.0.set_capacity(1, 5);
    let mut out = LastClose::default();
    let mut refusals = Vec::new();
    for player in 1..=3 {
        let mut hello = Vec::new();
        Hello { name: format!("waiter-{player}"), password: "sesame".into() }.write(&mut hello);
        Features { names: vec![Features::QUEUE.into()] }.write(&mut hello);
        server.0.connect(SessionId(player.into()), Identity([player; 32]), "192.0.2.1".parse().unwrap());
        server.0.read_stream(SessionId(player.into()), &hello, &mut out);
        refusals.push(std::mem::take(&mut out.0));
    }
    assert_eq!(refusals, ["", "", "too many players are online from your address"]);
    (0..11).for_each(|_| drop(server.visit(9, "192.0.2.1", "guess")));
    server.wait(2);
    assert_eq!(server.0.world().waiting(), 1);
}

#[test]
fn the_defaults_let_a_thousand_remote_bots_join_and_come_back() {
    let mut server = Server::new(&[]);
    (0..3000).for_each(|visit| assert_eq!(server.visit(visit % 1000, "192.0.2.1", ""), ""));
}
