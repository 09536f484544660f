//! The bots' thread: every connection on a few sockets, woken on a timer.

mod barrier;
mod progress;
mod roster;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use barrier::Barrier;
use progress::Progress;
use roster::Roster;

use crate::bot::Shared;
use crate::measure::{BotMeasurements, Cause, CutShort, Meter, Sightings};
use crate::plan::Plan;
use crate::probe::Probe;

const WAKE_EVERY: Duration = Duration::from_millis(4);

/// How long after the ramp to wait for joins and kits before measuring without them.
const JOIN_GRACE: Duration = Duration::from_secs(20);

/// A server that says nothing to any bot for this long, and the added latency, is taken to be gone.
const SILENCE: Duration = Duration::from_secs(3);

struct Swarm<'a> {
    plan: &'a Plan,
    roster: Roster<'a>,
    shared: Shared<'a>,
    played: BotMeasurements,
    progress: Progress,
}

pub(crate) fn run(plan: &Plan, server: SocketAddr, probe: &Probe) -> Result<BotMeasurements> {
    lambeer_transport::sharpen_timers();
    let mut swarm = Swarm {
        plan,
        roster: Roster::new(plan, server)?,
        shared: Shared::new(probe, plan),
        played: BotMeasurements::default(),
        progress: Progress::new(plan.ramp + plan.duration),
    };
    let cut_short = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::select! {
            played = swarm.play() => played,
            _ = tokio::signal::ctrl_c() => Ok(Some(CutShort::new(Cause::Interrupted, "interrupted by Ctrl-C"))),
        }
    })?;
    let Swarm { mut roster, shared, mut played, .. } = swarm;
    probe.stop_measuring();
    roster.disconnect_all(&mut played);
    played.counts = shared.counts;
    played.sightings = shared.sightings.map(|sightings| sightings.counts);
    played.cut_short = cut_short;
    if played.counts.joined == 0 {
        let map_trouble = played.map_trouble();
        let cut_short = played.cut_short.as_ref().map(|it| &it.text);
        let cause = played.endings.keys().next().or(cut_short).or(map_trouble.as_ref());
        bail!("no bot could join {server}: {}", cause.map_or("the run was too short", String::as_str));
    }
    Ok(played)
}

impl Swarm<'_> {
    /// Wakes the bots until the plan is over. Returns why the run ended early, if it did.
    async fn play(&mut self) -> Result<Option<CutShort>> {
        let plan = self.plan;
        let mut started = Instant::now();
        let mut barrier = Barrier::new(plan, started);
        let slowest = plan
            .scenario
            .groups
            .iter()
            .map(|group| plan.link_of(group))
            .map(|link| link.round_trip + link.jitter)
            .max();
        let mut last_wake = started;
        let mut heard_at = started;
        let mut measuring_since = None;
        let mut meter = Meter::default();
        let mut timer = tokio::time::interval(WAKE_EVERY);
        timer.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        loop {
            timer.tick().await;
            let now = Instant::now();
            self.shared.is_waiting = match barrier.is_closed(self.shared.probe, now) {
                Ok(is_closed) => is_closed,
                Err(cause) => return Ok(Some(cause)),
            };
            let bots = |share: f64| (share * f64::from(plan.players)).ceil() as usize;
            let wanted = match measuring_since {
                Some(since) => bots(plan.scenario.online(now - since)),
                None if self.shared.is_waiting => {
                    started = now;
                    barrier.bots_before_start()
                }
                None => bots((now - started).div_duration_f64(plan.ramp).min(1.0))
                    .max(barrier.bots_before_start()),
            };
            self.roster.adjust(now, wanted)?;
            let wake = self.roster.wake(
                now,
                now - std::mem::replace(&mut last_wake, now),
                &mut self.shared,
                &mut self.played,
            );
            if let Some(fault) = self.shared.fault.take() {
                self.roster.disconnect_all(&mut self.played);
                bail!(fault);
            }
            meter.add(&wake);
            if let Some(measured) = &mut self.played.measured {
                measured.add(&wake);
            }
            if meter.length >= plan.sample_every() {
                let sample = std::mem::take(&mut meter).sample(self.shared.probe.started.elapsed());
                self.progress.show(now - started, &sample, self.played.dropped, &self.shared.counts);
                self.played.timeline.push(sample);
                self.roster.note_places(&mut self.played);
            }

            if wake.received_bytes > 0 || self.roster.is_empty() {
                heard_at = now;
            }
            if now - heard_at > SILENCE + slowest.unwrap_or_default() {
                let text = if self.shared.counts.joined == 0 {
                    "nothing answers there"
                } else {
                    "the server stopped answering"
                };
                return Ok(Some(CutShort::new(Cause::ServerSilent, text)));
            }
            if self.roster.is_spent() {
                return Ok(Some(CutShort::new(Cause::AllDisconnected, "every bot's connection was ended")));
            }
            if self.shared.is_waiting {
                continue;
            }
            if self.played.joined_after.is_none() && self.roster.is_settled() {
                self.played.joined_after = Some(now - started);
            }
            match measuring_since {
                Some(since) if now - since >= plan.duration => return Ok(None),
                None if now - started >= plan.ramp
                    && ((barrier.have_all_joined(self.shared.probe)
                        && self.played.joined_after.is_some()
                        && self.shared.probe.has_caught_up())
                        || now - started >= plan.ramp + JOIN_GRACE) =>
                {
                    self.shared.probe.start_measuring();
                    self.shared.sightings = plan.options.sightings.then(|| Sightings::new(plan.players));
                    self.played.ramp = self.shared.probe.started.elapsed();
                    measuring_since = Some(now);
                    self.played.measured = Some(Meter::default());
                }
                _ => {}
            }
        }
    }
}
