//! The bots' thread: every connection on one socket, woken on a timer.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use hdrhistogram::Histogram;
use lambeer_client::fleet::{Fleet, Member};
use lambeer_client::{Cause, Identity, MapCache};
use lambeer_transport::{Driver, Impaired, Traffic, UdpLink};

use crate::bot::{Bot, Shared, Tally};
use crate::options::Options;
use crate::probe::Probe;

const WAKE_EVERY: Duration = Duration::from_millis(4);

/// A wake this long after the last has made some bot's command late.
const LATE_WAKE: Duration = Duration::from_millis(30);

/// How long after the ramp to wait for joins before measuring without them.
const JOIN_GRACE: Duration = Duration::from_secs(12);

const PROGRESS_EVERY: Duration = Duration::from_secs(10);

/// What the bots saw.
#[derive(Default)]
pub(crate) struct Played {
    pub(crate) tally: Tally,
    pub(crate) dropped: u32,
    /// Why connections ended, and how many for each cause.
    pub(crate) endings: BTreeMap<String, u32>,
    pub(crate) corrections: u64,
    pub(crate) window: Option<Window>,
}

/// The part of the run that is measured: everything after the ramp.
pub(crate) struct Window {
    started: Instant,
    pub(crate) length: Duration,
    pub(crate) player_seconds: f64,
    /// Totals at the start until the window closes, and then their rise.
    pub(crate) traffic: Traffic,
    pub(crate) cpu: Duration,
    pub(crate) age_us: Histogram<u64>,
    pub(crate) snapshots_sent: u64,
    pub(crate) snapshots_received: u64,
    pub(crate) late: Duration,
}

struct Swarm<'a> {
    options: &'a Options,
    server: SocketAddr,
    fleet: Fleet<Impaired<UdpLink>, Bot>,
    shared: Shared<'a>,
    launched: u32,
    played: Played,
}

pub(crate) fn run(options: &Options, server: SocketAddr, probe: &Probe) -> Result<Played> {
    let any =
        if server.is_ipv4() { (Ipv4Addr::UNSPECIFIED, 0).into() } else { (Ipv6Addr::UNSPECIFIED, 0).into() };
    let link = Impaired::new(UdpLink::bind(any)?, options.conditions(), options.seed.into());
    let mut swarm = Swarm {
        options,
        server,
        fleet: Fleet::new(Driver::client(link, lambeer_transport::Options::default()), MapCache::default()),
        shared: Shared::new(probe, options.layout),
        launched: 0,
        played: Played::default(),
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::select! {
            played = swarm.play() => played,
            _ = tokio::signal::ctrl_c() => Ok(()),
        }
    })?;
    swarm.finish()
}

impl Swarm<'_> {
    async fn play(&mut self) -> Result<()> {
        let started = Instant::now();
        let (mut last_wake, mut last_progress) = (started, started);
        let mut timer = tokio::time::interval(WAKE_EVERY);
        timer.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        loop {
            timer.tick().await;
            let now = Instant::now();
            self.launch(now, now - started)?;
            self.wake(now);
            let (gap, online) = (now - std::mem::replace(&mut last_wake, now), self.fleet.members.len());
            if self.launched == self.options.players && online == 0 {
                return Ok(());
            }
            match &mut self.played.window {
                Some(window) if now - window.started >= self.options.duration => return Ok(()),
                Some(window) => {
                    window.player_seconds += gap.as_secs_f64() * online as f64;
                    window.late += if gap > LATE_WAKE { gap } else { Duration::ZERO };
                }
                None => self.open_window_if_ready(now, now - started),
            }
            if now - last_progress >= PROGRESS_EVERY {
                last_progress = now;
                eprintln!(
                    "{:>5} s: {online} online, {} dropped",
                    (now - started).as_secs(),
                    self.played.dropped
                );
            }
        }
    }

    fn launch(&mut self, now: Instant, elapsed: Duration) -> Result<()> {
        let Options { players, ramp, seed, .. } = *self.options;
        while self.launched < players && ramp * self.launched / players <= elapsed {
            self.launched += 1;
            let bot_seed = u64::from(seed) << 32 | u64::from(self.launched);
            let name = format!("bot{seed}-{}", self.launched);
            self.fleet.join(now, self.server, &name, &Identity::from_seed(bot_seed), Bot::new(bot_seed))?;
        }
        Ok(())
    }

    fn wake(&mut self, now: Instant) {
        let Self { fleet, shared, played, .. } = self;
        fleet.receive(now, |Member { session, state: bot }, frame| {
            let earlier = bot.on_snapshot(session, shared);
            if let Some(window) = &mut played.window {
                window.snapshots_received += 1;
                window.snapshots_sent += earlier.map_or(1, |earlier| u64::from(frame - earlier));
                if let Some(schedule) = shared.probe.schedule {
                    window.age_us.saturating_record(schedule.age(frame, now).as_micros() as u64);
                }
            }
        });
        for truth in shared.probe.truths.try_iter() {
            if let Some(member) = fleet.members.values_mut().find(|member| member.state.id == Some(truth.id))
            {
                member.state.checks.truth(truth, &mut shared.tally.findings);
            }
        }
        shared.may_plan = true;
        fleet.send(now, |Member { session, state: bot }| bot.think(session, now, shared));
        for (member, cause) in fleet.ended.drain(..) {
            played.dropped += u32::from(member.state.id.is_some());
            played.corrections += member.session.corrections();
            let cause = if let Cause::Closed { reason, .. } = cause { reason } else { cause.to_string() };
            *played.endings.entry(cause).or_default() += 1;
        }
    }

    fn open_window_if_ready(&mut self, now: Instant, elapsed: Duration) {
        let all_in = self.launched == self.options.players
            && self.fleet.members.values().all(|m| m.session.is_ready());
        if elapsed >= self.options.ramp && (all_in || elapsed >= self.options.ramp + JOIN_GRACE) {
            self.shared.probe.start_measuring();
            self.played.window = Some(Window {
                started: now,
                length: Duration::ZERO,
                player_seconds: 0.0,
                traffic: self.fleet.driver.traffic(),
                cpu: cpu_time::ProcessTime::now().as_duration(),
                age_us: Histogram::new_with_max(60_000_000, 3).expect("the bounds are sound"),
                snapshots_sent: 0,
                snapshots_received: 0,
                late: Duration::ZERO,
            });
        }
    }

    fn finish(self) -> Result<Played> {
        let Self { mut fleet, shared, mut played, server, .. } = self;
        shared.probe.stop_measuring();
        if let Some(window) = &mut played.window {
            let traffic = fleet.driver.traffic();
            window.length = window.started.elapsed();
            window.traffic.sent_bytes = traffic.sent_bytes - window.traffic.sent_bytes;
            window.traffic.received_bytes = traffic.received_bytes - window.traffic.received_bytes;
            window.cpu = cpu_time::ProcessTime::now().as_duration() - window.cpu;
        }
        // Goodbyes skip the simulated delay, since nobody stays to send them later.
        fleet.driver.link_mut().set_conditions(Default::default());
        while let Some(peer) = fleet.members.keys().next().copied() {
            played.corrections +=
                fleet.leave(Instant::now(), peer).map_or(0, |member| member.session.corrections());
        }
        fleet.driver.flush(Instant::now());
        played.tally = shared.tally;
        if let (0, Some(cause)) = (played.tally.joined, played.endings.keys().next()) {
            bail!("no bot could join {server}: {cause}");
        }
        Ok(played)
    }
}
