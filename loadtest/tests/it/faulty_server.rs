//! The program against the real game over real QUIC, with one fault put in between.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use lambeer_server::sim::host::prelude::*;
use lambeer_server::sim::host::{ClientSink, SessionId};
use lambeer_server::sim::{Blueprint, CloseCode, Game, Identity, Map};
use lambeer_transport::{Driver, Event, Options, PeerId, UdpLink};
use lambeer_wire::messages::Hello;
use lambeer_wire::{Core, framing};

use crate::program::expect;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// Each snapshot also goes to those who come later in the frame, so it reaches them before their own.
    LeaksForward,
    /// Each also goes to those who have had their own, and who therefore take it for a stale one.
    LeaksBack,
    /// The map is never sent.
    KeepsTheMap,
    /// The map is never sent, and the player is let in without it, as a server of the first release does.
    KeepsTheMapAndAdmits,
}

struct Faulty {
    fault: Fault,
    driver: Driver<UdpLink>,
    /// The sessions that have been welcomed.
    players: BTreeSet<SessionId>,
}

impl ClientSink for Faulty {
    fn datagram(&mut self, to: SessionId, bytes: &[u8]) {
        let leaked = self.players.iter().filter(|other| match self.fault {
            Fault::LeaksForward => **other > to,
            Fault::LeaksBack => **other < to,
            _ => false,
        });
        for session in leaked.chain([&to]) {
            self.driver.send_datagram_now(Instant::now(), PeerId(session.0), bytes);
        }
    }

    fn reliable(&mut self, to: SessionId, bytes: &[u8]) {
        self.players.insert(to);
        self.driver.send_reliable(PeerId(to.0), bytes);
    }

    fn bulk(&mut self, to: SessionId, bytes: &Arc<[u8]>) {
        if !matches!(self.fault, Fault::KeepsTheMap | Fault::KeepsTheMapAndAdmits) {
            self.driver.send_bulk(PeerId(to.0), bytes.to_vec().into());
        }
    }

    fn close(&mut self, session: SessionId, code: CloseCode, reason: &str) {
        self.driver.close(Instant::now(), PeerId(session.0), code as u32, reason);
    }
}

impl Faulty {
    fn run_frame(&mut self, game: &mut Game) {
        let now = Instant::now();
        self.driver.receive(now);
        while self.driver.handshake(now) {}
        while let Some(event) = self.driver.poll() {
            match event {
                Event::Connected { peer, identity, address } => {
                    game.connect(SessionId(peer.0), Identity(identity.0), address.ip())
                }
                Event::Datagram { peer, bytes } => game.read_datagram(SessionId(peer.0), &bytes, self),
                Event::Reliable { peer, bytes } => match framing::frames(&bytes).next() {
                    Some(Ok((Hello::KIND, hello))) if self.fault == Fault::KeepsTheMapAndAdmits => {
                        let mut alone = Vec::new();
                        framing::write_archive(Hello::KIND, hello, &mut alone);
                        game.read_stream(SessionId(peer.0), &alone, self);
                    }
                    _ => game.read_stream(SessionId(peer.0), &bytes, self),
                },
                Event::Closed { peer, .. } => game.disconnect(SessionId(peer.0), "left"),
                Event::Bulk { .. } => {}
            }
        }
        game.frame(self);
        self.driver.flush(now);
    }
}

/// Serves two bots until their program ends, which it must do with this code and these words.
fn expect_with(fault: Fault, code: i32, phrases: &[&str]) {
    serve(fault, |server| {
        expect(&format!("--server {server} --players 2 --ramp 0s --duration 500ms"), code, phrases)
    });
}

pub(crate) fn with_sound_server(play: impl FnOnce(SocketAddr) + Send) {
    serve(Fault::None, play);
}

/// Serves until `play`, which is given the address, has returned.
fn serve(fault: Fault, play: impl FnOnce(SocketAddr) + Send) {
    let link = UdpLink::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = link.local_addr();
    let driver = Driver::server(link, &lambeer_transport::Identity::generate(), Options::default()).unwrap();
    let mut server = Faulty { fault, driver, players: BTreeSet::new() };
    let mut game = Game::new(Blueprint::new(Map::flat(), lambeer_server::built_in_modules())).unwrap();
    thread::scope(|scope| {
        let program = scope.spawn(move || play(address));
        let started = Instant::now();
        while !program.is_finished() {
            server.run_frame(&mut game);
            // The bots are another process, so frames must follow real time.
            let clock = game.world().clock();
            let due = started + Duration::from_secs(clock.frame().into()) / clock.tick_rate();
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    });
}

#[test]
fn with_no_fault_the_run_passes() {
    expect_with(Fault::None, 0, &["foreign_stats 0", "played 2"]);
}

#[test]
fn a_snapshot_that_reaches_another_player_fails_the_run_whichever_comes_first() {
    for fault in [Fault::LeaksForward, Fault::LeaksBack] {
        expect_with(fault, 99, &["missed: checks.foreign_stats==0"]);
    }
}

#[test]
fn bots_that_wait_outside_for_the_map_end_the_run_with_that_reason() {
    expect_with(Fault::KeepsTheMap, 1, &["no bot could join", "2 bots were still waiting for the map"]);
}

#[test]
fn bots_that_join_but_never_get_the_map_fail_the_run() {
    let phrases =
        ["joined 2", "missed: players.played==2, but it is 0", "2 bots were still waiting for the map"];
    expect_with(Fault::KeepsTheMapAndAdmits, 99, &phrases);
}
