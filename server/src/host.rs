//! A game on a QUIC driver. It is told the time, so tests run it on a simulated link. Internal to Lambeer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lambeer_limits::EvictionQueue;
use lambeer_sim::host::PreparedRules;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{Answer, Batch, Caller, ClientSink, SessionId};
use lambeer_sim::rules::{RuleChange, RuleLayer};
use lambeer_sim::{CloseCode, Game, Identity, SetupError};
use lambeer_transport::{Cause, Driver, Event, Link, PeerId};

// The transport knows nothing of the game's protocol, so each has its own copy of these.
const _: () = assert!(lambeer_transport::BACKLOG_CODE == CloseCode::Backlog as u32);
const _: () = assert!(lambeer_transport::MAX_DATAGRAM_BYTES == lambeer_wire::MAX_DATAGRAM_BYTES);
const _: () = assert!(lambeer_transport::MAX_RELIABLE_BACKLOG_BYTES > lambeer_sim::host::MAX_SENT_BYTES);

/// A server that is further behind than this gives up the lost time instead of racing through it.
const MAX_BACKLOG: Duration = Duration::from_secs(1);

/// Connections that have yet to say hello. One more closes the oldest from the network that has the most.
const MAX_STRANGERS: usize = 1024;

/// Connections beyond `game.max_players`: the strangers, and as many again that may arrive before any is closed.
pub const SPARE_CONNECTIONS: usize = 2 * MAX_STRANGERS;

/// A game, its connections, and the schedule of its frames.
pub struct Host<L: Link> {
    /// The game, which is given what arrives and whose output is sent.
    pub game: Game,
    /// The QUIC connections. A peer's id is also the id of its session in the game.
    pub driver: Driver<L>,
    /// When frame 0 was due.
    epoch: Instant,
    strangers: EvictionQueue<PeerId>,
}

struct Sender<'a, L: Link>(&'a mut Driver<L>, Instant);

impl<L: Link> ClientSink for Sender<'_, L> {
    fn datagram(&mut self, to: SessionId, bytes: &[u8]) {
        self.0.send_datagram_now(self.1, PeerId(to.0), bytes);
    }

    fn reliable(&mut self, to: SessionId, bytes: &[u8]) {
        self.0.send_reliable(PeerId(to.0), bytes);
    }

    fn bulk(&mut self, to: SessionId, bytes: &Arc<[u8]>) {
        self.0.send_bulk(PeerId(to.0), Bytes::from_owner(bytes.clone()));
    }

    fn close(&mut self, session: SessionId, code: CloseCode, reason: &str) {
        self.0.close(self.1, PeerId(session.0), code as u32, reason);
    }

    fn snapshots<'a>(&mut self, batches: &mut dyn Iterator<Item = Batch<'a>>) {
        let batches = batches.map(|batch| (batch.sessions().map(|to| PeerId(to.0)).collect(), batch));
        self.0.send_in_batches(self.1, batches, |batch, outlet| {
            batch.finish(|it| outlet.send(PeerId(it.to.0), it.reliable, it.datagram));
        });
    }
}

impl<L: Link> Host<L> {
    /// Starts the schedule at `now`.
    pub fn new(game: Game, driver: Driver<L>, now: Instant) -> Self {
        Self { game, driver, epoch: now, strangers: EvictionQueue::default() }
    }

    /// Returns when the next frame is due.
    pub fn next_frame_at(&self) -> Instant {
        let clock = self.game.world().clock();
        self.epoch + Duration::from_secs(u64::from(clock.frame()) + 1) / clock.tick_rate()
    }

    /// Reads input, runs a frame and sends its snapshots.
    pub fn frame(&mut self, now: Instant) {
        let behind = now.saturating_duration_since(self.next_frame_at());
        if behind > MAX_BACKLOG {
            tracing::warn!("the server stalled for {behind:.1?}; that time is skipped");
            self.epoch += behind;
        }
        self.receive(now);
        self.game.frame(&mut Sender(&mut self.driver, now));
        self.driver.flush(now);
        let clock = self.game.world().clock();
        if clock.frame().is_multiple_of(clock.tick_rate()) {
            self.game.measure_links(|session| self.driver.rtt(PeerId(session.0)));
        }
    }

    /// Sets how many players may be online, and how many more may wait.
    pub fn set_capacity(&mut self, players: usize, waiting: usize) {
        self.game.set_capacity(players, waiting);
        // Those who dropped may come back to a full queue, and reserved players may fill another ahead of it.
        let queued = (3 * waiting).max(self.game.world().waiting());
        self.driver.set_max_peers(players.max(self.game.players()) + queued + SPARE_CONNECTIONS);
    }

    /// Hands the game what has arrived.
    pub fn receive(&mut self, now: Instant) {
        self.driver.receive(now);
        while let Some(event) = self.driver.poll() {
            let out = &mut Sender(&mut self.driver, now);
            match event {
                Event::Connected { peer, identity, address } => {
                    self.game.connect(SessionId(peer.0), Identity(identity.0), address.ip().to_canonical());
                    self.strangers.insert(peer, address.ip());
                }
                Event::Datagram { peer, bytes } => self.game.read_datagram(SessionId(peer.0), &bytes, out),
                Event::Reliable { peer, bytes } => self.game.read_stream(SessionId(peer.0), &bytes, out),
                Event::Closed { peer, cause: cause @ Cause::Closed { .. } } => {
                    self.game.disconnect(SessionId(peer.0), &cause.to_string())
                }
                Event::Closed { peer, cause } => self.game.lose(SessionId(peer.0), &cause.to_string()),
                Event::Bulk { .. } => {}
            }
        }
        self.evict_strangers(now);
    }

    fn evict_strangers(&mut self, now: Instant) {
        if self.strangers.size() > MAX_STRANGERS {
            self.strangers.retain(|peer| self.game.awaits_hello(SessionId(peer.0)));
        }
        while self.strangers.size() > MAX_STRANGERS
            && let Some(peer) = self.strangers.pop()
        {
            const REASON: &str = "too many connections have yet to say hello";
            self.driver.close(now, peer, CloseCode::Silent as u32, REASON);
            self.game.disconnect(SessionId(peer.0), REASON);
        }
    }

    /// Runs an owner's command.
    pub fn command(&mut self, now: Instant, line: &str) -> Answer {
        self.game.command(line, &mut Sender(&mut self.driver, now))
    }

    /// Runs the command of an admin, if their role has it.
    pub fn command_as(&mut self, now: Instant, caller: Caller, line: &str) -> Answer {
        self.game.command_as(caller, line, &mut Sender(&mut self.driver, now))
    }

    /// Replaces the overrides of the rules.
    pub fn reload(&mut self, now: Instant, rules: Vec<RuleLayer>) -> Result<Vec<RuleChange>, SetupError> {
        self.game.reload(rules, &mut Sender(&mut self.driver, now))
    }

    /// Replaces the overrides of the rules with ones that another thread has already parsed and checked.
    pub fn apply_rules(&mut self, now: Instant, rules: PreparedRules) -> Result<Vec<RuleChange>, SetupError> {
        self.game.apply_rules(rules, &mut Sender(&mut self.driver, now))
    }

    /// Runs up to `ticks` of a pending advance.
    pub fn advance(&mut self, now: Instant, ticks: u64) {
        self.game.advance(ticks, &mut Sender(&mut self.driver, now));
    }

    /// Disconnects every client.
    pub fn stop(&mut self, now: Instant, reason: &str) {
        self.game.stop(reason, &mut Sender(&mut self.driver, now));
        self.driver.flush(now);
    }
}
