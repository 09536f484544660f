//! The world's thread: frames on time, and everything else in the slack between them.

use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use lambeer_rcon::Request;
use lambeer_transport::UdpLink;
use tokio::sync::oneshot;

use crate::admin::Status;
use crate::host::Host;
use crate::telemetry::Telemetry;

/// Handshakes and advances run this long at a stretch, so that neither starves the other or an admin.
const SLICE: Duration = Duration::from_millis(2);

/// No such work is begun this close to a frame.
const GUARD: Duration = Duration::from_micros(500);

/// The socket is drained this long before a frame, and this much longer for each player, so that
/// the frame itself decrypts only the last few packets.
const DRAIN_AHEAD: Duration = Duration::from_micros(300);
const DRAIN_AHEAD_PER_PLAYER: Duration = Duration::from_micros(8);

/// How long an admin waits for an advance before being told that it is still running.
const ADVANCE_WAIT: Duration = Duration::from_millis(950);

/// About how many player-ticks of an advance run between two looks at the clock.
const ADVANCE_BATCH: u64 = 64;

/// An admin who is waiting for an advance.
struct Waiting {
    reply: oneshot::Sender<String>,
    when_done: String,
    meanwhile: String,
    until: Instant,
}

pub(crate) struct Engine {
    host: Host<UdpLink>,
    orders: Receiver<Request>,
    status: Rc<Status>,
    telemetry: Telemetry,
    waiting: Option<Waiting>,
    /// When to drain the socket ahead of the next frame, unless that is done or not worth a wake.
    drain_at: Option<Instant>,
}

impl Engine {
    pub(crate) fn new(
        host: Host<UdpLink>,
        orders: Receiver<Request>,
        status: Rc<Status>,
        telemetry: Telemetry,
    ) -> Self {
        Self { host, orders, status, telemetry, waiting: None, drain_at: None }
    }

    /// The thread wakes for a frame, once just before it, and for an admin; never for a packet.
    pub(crate) fn run(mut self) {
        // The frame counter lasts over a year at the highest tick rate, and must not wrap.
        while !self.status.stopping.get() && self.host.game.world().clock().frame() < u32::MAX - 1024 {
            if self.drain_at.take_if(|at| Instant::now() >= *at).is_some() {
                self.host.driver.receive(Instant::now());
            }
            if Instant::now() >= self.host.next_frame_at() {
                self.frame();
            }
            let busy = self.shake_hands() | self.advance();
            let wait = self.drain_at.unwrap_or(self.host.next_frame_at()).saturating_duration_since(Instant::now());
            match self.orders.recv_timeout(if busy && wait > GUARD { Duration::ZERO } else { wait }) {
                Ok(request) => self.command(request),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.host.stop(Instant::now());
    }

    fn frame(&mut self) {
        let started = Instant::now();
        self.status.frame_due.set(self.host.next_frame_at());
        self.host.frame(started);
        let finished = Instant::now();
        let players = self.host.game.players() as u32;
        let ahead = DRAIN_AHEAD + DRAIN_AHEAD_PER_PLAYER * players;
        self.drain_at = (players > 0).then(|| self.host.next_frame_at() - ahead).filter(|at| *at > finished);
        let late = finished > self.host.next_frame_at();
        self.telemetry.record_frame(
            finished - started,
            late,
            self.host.game.players(),
            self.host.driver.traffic(),
        );
    }

    /// Repeats `work` at least once, until it returns false or the slice is over. Returns whether it did any.
    fn in_slack(&mut self, mut work: impl FnMut(&mut Host<UdpLink>, Instant) -> bool) -> bool {
        let mut now = Instant::now();
        let until = (now + SLICE).min(self.host.next_frame_at() - GUARD);
        let mut worked = false;
        while (!worked || now < until) && work(&mut self.host, now) {
            (worked, now) = (true, Instant::now());
        }
        worked
    }

    fn shake_hands(&mut self) -> bool {
        let worked = self.in_slack(|host, now| host.driver.handshake(now));
        if worked {
            self.host.receive(Instant::now());
            self.host.driver.flush(Instant::now());
        }
        worked
    }

    fn advance(&mut self) -> bool {
        let worked = self.in_slack(|host, now| {
            let advancing = host.game.world().clock().is_advancing();
            host.advance(now, (ADVANCE_BATCH / (host.game.players() as u64 + 1)).max(1));
            advancing
        });
        let advancing = self.host.game.world().clock().is_advancing();
        if let Some(waiting) = self.waiting.take_if(|waiting| !advancing || Instant::now() >= waiting.until) {
            waiting.reply.send(if advancing { waiting.meanwhile } else { waiting.when_done }).ok();
        }
        worked
    }

    fn command(&mut self, Request { line, reply, .. }: Request) {
        let now = Instant::now();
        let answer = self.host.command(now, &line);
        if let Some(cut_short) = self.waiting.take_if(|_| !self.host.game.world().clock().is_advancing()) {
            cut_short.reply.send("error: the advance was ended by Lambeer.Pause".into()).ok();
        }
        match answer.while_advancing {
            Some(meanwhile) => {
                self.waiting =
                    Some(Waiting { reply, when_done: answer.text, meanwhile, until: now + ADVANCE_WAIT });
            }
            None => drop(reply.send(answer.text)),
        }
    }
}
