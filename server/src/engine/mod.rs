//! The world's thread: frames on time, and everything else in the slack between them.

mod commands;
mod dry_run;
mod jobs;
mod load_meter;
mod pending_reply;
mod queries;
mod reloads;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use dry_run::DryRun;
use lambeer_rcon::Request;
use lambeer_sim::host::prelude::*;
use lambeer_transport::UdpLink;
use load_meter::LoadMeter;
use pending_reply::PendingReply;
use queries::Queries;
use reloads::ReloadQueue;

use crate::admin::ServerState;
use crate::admin::restart::Restart;
use crate::host::Host;
use crate::journal;
use crate::store::{Backups, Saver};
use crate::telemetry::Telemetry;

/// Handshakes and advances run this long at a stretch, so that neither starves the other or an admin.
const SLICE: Duration = Duration::from_millis(2);

/// No advance is begun this close to a frame, nor any handshake beyond their share.
const GUARD: Duration = Duration::from_micros(500);

/// Handshakes get at least this part of the time that a frame took, even if that leaves no slack. Otherwise a server that is
/// overloaded could neither let anybody in nor tell them why not.
const HANDSHAKE_SHARE: u32 = 8;

/// The socket is drained this long before a frame, and this much longer for each player, so that
/// the frame itself decrypts only the last few packets.
const DRAIN_AHEAD: Duration = Duration::from_micros(300);
const DRAIN_AHEAD_PER_PLAYER: Duration = Duration::from_micros(8);

/// With fewer players, that saves the frame too little to be worth another wake.
const DRAIN_AHEAD_FROM_PLAYERS: u32 = 100;

/// A server that has had no player and no packet for this long wakes less often, since waking costs more than an
/// empty frame.
const IDLE_AFTER: Duration = Duration::from_secs(6);

/// An idle server oversleeps by this much, and then runs the frames that it owes together.
const IDLE_SLEEP: Duration = Duration::from_millis(200);

/// About how many player-ticks of an advance run between two looks at the clock.
const ADVANCE_BATCH: u64 = 64;

pub(crate) struct Engine {
    host: Host<UdpLink>,
    requests: Receiver<Request>,
    state: Rc<ServerState>,
    telemetry: Telemetry,
    saver: Saver,
    backups: Backups,
    journal: journal::Writer,
    /// The replies that wait for slow work. There is at most one for each RCON connection, and one for a backup.
    pending_replies: Vec<PendingReply>,
    queries: Queries,
    reloads: ReloadQueue,
    dry_run: DryRun,
    /// Set once this run is to end, and another to follow.
    restart: Option<Restart>,
    /// When to drain the socket ahead of the next frame, unless that is done or not worth a wake.
    drain_at: Option<Instant>,
    /// The time that handshakes have yet to be given for the last frame.
    owed_to_handshakes: Duration,
    load: LoadMeter,
    /// How many packets had come when there was last a sign of life, and when that was.
    heard: (u64, Instant),
}

impl Engine {
    pub(crate) fn new(
        host: Host<UdpLink>,
        requests: Receiver<Request>,
        state: Rc<ServerState>,
        telemetry: Telemetry,
        saver: Saver,
        backups: Backups,
        journal: journal::Writer,
    ) -> Self {
        Self {
            host,
            requests,
            state,
            telemetry,
            saver,
            backups,
            journal,
            pending_replies: Vec::new(),
            queries: Queries::start(),
            reloads: ReloadQueue::default(),
            dry_run: DryRun::default(),
            restart: None,
            drain_at: None,
            owed_to_handshakes: Duration::ZERO,
            load: LoadMeter::default(),
            heard: (0, Instant::now()),
        }
    }

    /// Returns how to start again, if at all, unless the last save failed.
    pub(crate) fn run(mut self) -> anyhow::Result<Option<Restart>> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.play()));
        self.state.world_status.mark_stopped();
        if let Err(panic) = outcome {
            // The world may be half way through a change, so nothing more is asked of it.
            self.saver.abandon();
            self.journal.finish(&mut self.host.game);
            resume_unwind(panic);
        }
        let saved = self.saver.finish(&mut self.host.game);
        self.journal.finish(&mut self.host.game);
        self.pending_replies.into_iter().for_each(|pending| pending.finish(&self.backups));
        self.backups.finish();
        saved.map(|()| (!self.state.stopping.get()).then(|| self.restart.unwrap_or_default()))
    }

    /// The thread wakes for a frame, just before it on a large server, and for an admin; never for a packet.
    fn play(&mut self) {
        while !self.state.stopping.get() && !self.must_restart() {
            if self.drain_at.take_if(|at| Instant::now() >= *at).is_some() {
                self.host.driver.receive(Instant::now());
            }
            if Instant::now() >= self.host.next_frame_at() {
                self.frame();
            }
            let busy = self.run_handshakes() | self.advance() | self.resume_query();
            self.run_housekeeping();
            if self.restart.is_some() || self.state.stopping.get() {
                break;
            }
            match self.requests.recv_timeout(self.time_to_sleep(busy)) {
                Ok(request) => self.command(request),
                Err(RecvTimeoutError::Disconnected) => self.state.stopping.set(true),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.state.data.remove_run_file();
        self.state.world_status.mark_stopped();
        self.abandon_reloads();
        let reason = match &self.restart {
            _ if self.state.stopping.get() => "the server is stopping",
            Some(restart) if restart.wipes => "the world is being wiped",
            _ => "the server is restarting",
        };
        self.host.stop(Instant::now(), reason);
    }

    fn time_to_sleep(&self, is_busy: bool) -> Duration {
        let now = Instant::now();
        let wait = self.drain_at.unwrap_or(self.host.next_frame_at()).saturating_duration_since(now);
        let is_idle = !is_busy
            && self.pending_replies.is_empty()
            && self.reloads.is_idle()
            && self.dry_run.is_idle()
            && now > self.heard.1 + IDLE_AFTER;
        match wait {
            Duration::ZERO => wait,
            _ if is_idle => wait + IDLE_SLEEP,
            _ if is_busy && wait > GUARD => Duration::ZERO,
            _ => wait,
        }
    }

    /// The frame counter lasts over a year at the highest tick rate, and must not wrap.
    fn must_restart(&self) -> bool {
        self.restart.is_some() || self.host.game.world().clock().frame() >= u32::MAX - 1024
    }

    fn frame(&mut self) {
        let started = Instant::now();
        self.state.frame_due.set(self.host.next_frame_at());
        self.host.frame(started);
        let finished = Instant::now();
        let period = Duration::from_secs(1) / self.host.game.world().clock().tick_rate();
        self.owed_to_handshakes = (finished - started).min(period) / HANDSHAKE_SHARE;
        let players = self.host.game.players() as u32;
        let ahead = DRAIN_AHEAD + DRAIN_AHEAD_PER_PLAYER * players;
        self.drain_at = (players >= DRAIN_AHEAD_FROM_PLAYERS)
            .then(|| self.host.next_frame_at() - ahead)
            .filter(|at| *at > finished);
        let late = players > 0 && finished > self.host.next_frame_at();
        let packets = self.host.driver.traffic().received_packets;
        if players > 0 || packets != self.heard.0 {
            self.heard = (packets, finished);
        }
        self.telemetry.record_frame(finished - started, late, &self.host.game, self.host.driver.traffic());
        let clock = self.host.game.world().clock();
        if clock.frame().is_multiple_of(clock.tick_rate()) {
            self.telemetry.record_history(&self.state.historian().history.health());
            self.telemetry.record_services(&self.state.services);
        }
        let overload = self.load.record(finished - started, self.host.game.world().clock().tick_rate());
        self.host.game.set_overload(overload);
        let mut perf = self.state.perf.borrow_mut();
        perf.record(started, finished - started, late, &self.host.game);
        self.telemetry.record_parts(perf.totals());
        self.state.world_status.publish(self.host.game.world(), finished);
    }

    /// Repeats `work` at least once, until it returns false or the slice is over, which lasts at least `least`. Returns whether
    /// it did any.
    fn in_slack(
        &mut self,
        least: Duration,
        mut work: impl FnMut(&mut Host<UdpLink>, Instant) -> bool,
    ) -> bool {
        let mut now = Instant::now();
        let until = (now + SLICE).min(self.host.next_frame_at() - GUARD).max(now + least);
        let mut worked = false;
        while (!worked || now < until) && work(&mut self.host, now) {
            worked = true;
            now = Instant::now();
        }
        worked
    }

    fn run_handshakes(&mut self) -> bool {
        let owed = std::mem::take(&mut self.owed_to_handshakes);
        let worked = self.in_slack(owed, |host, now| host.driver.handshake(now));
        if worked {
            self.host.receive(Instant::now());
            self.host.driver.flush(Instant::now());
        }
        worked
    }

    fn advance(&mut self) -> bool {
        let is_advancing = |host: &Host<UdpLink>| host.game.world().clock().is_advancing();
        if is_advancing(&self.host) {
            self.saver.touch();
        }
        is_advancing(&self.host)
            && self.in_slack(Duration::ZERO, |host, now| {
                let was_advancing = is_advancing(host);
                host.advance(now, (ADVANCE_BATCH / (host.game.players() as u64 + 1)).max(1));
                was_advancing
            })
    }

    fn run_housekeeping(&mut self) {
        let Self { host, saver, backups, pending_replies, state, telemetry, .. } = self;
        saver.run(&mut host.game, Instant::now(), telemetry);
        backups.run(Instant::now());
        self.journal.run(&mut host.game, Instant::now());
        pending_replies.retain_mut(|pending| pending.run(&host.game, saver, backups));
        state.is_backing_up.set(pending_replies.iter().any(PendingReply::is_backup));
        state.world_status.publish_save_error(saver.error());
        let outcomes = backups.outcomes();
        telemetry.record_backups(&outcomes);
        state.backup_error.replace(outcomes.error);
        self.step_reloads();
        self.step_dry_run();
        self.step_jobs();
    }
}
