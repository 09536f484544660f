//! Who is connected, who is waiting to be, and the links that they use.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::Result;
use cpu_time::ProcessTime;
use lambeer_client::fleet::{Fleet, Member};
use lambeer_client::{Cause, Identity, MapCache, Session};
use lambeer_transport::{Conditions, Driver, Impaired, Options, Traffic, UdpLink};

use crate::bot::{Bot, Shared};
use crate::measure::{BotMeasurements, WakeStats};
use crate::plan::Plan;

/// How many handshakes begin in one wake, so that a storm of joins does not stall the other bots.
const JOINS_PER_WAKE: usize = 16;

/// How often the bots are counted and asked whether they want to leave. Going through a thousand in every wake is dear.
const ROLL_CALL_EVERY: Duration = Duration::from_millis(32);

pub(super) struct Roster<'a> {
    plan: &'a Plan,
    server: SocketAddr,
    /// One fleet for each quality of link, since a fleet's bots share a socket.
    fleets: Vec<(Conditions, Fleet<Impaired<UdpLink>, Bot>)>,
    /// The bots that are not connected, in order of number. One whose connection the server ended does not come
    /// back.
    waiting: Vec<Bot>,
    /// When the last roll call was, and how many were then in the game.
    roll_call: Option<(Instant, usize)>,
    corrections: u64,
    traffic: Traffic,
    cpu: ProcessTime,
}

impl<'a> Roster<'a> {
    pub(super) fn new(plan: &'a Plan, server: SocketAddr) -> Result<Self> {
        let any = match (server.ip().is_loopback(), server.is_ipv4()) {
            (true, _) => server.ip(),
            (false, true) => Ipv4Addr::UNSPECIFIED.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut fleets = Vec::new();
        let maps = MapCache::default();
        for conditions in plan.scenario.groups.iter().map(|group| plan.link_of(group)) {
            if fleets.iter().all(|(other, _)| *other != conditions) {
                let link = Impaired::new(
                    UdpLink::bind((any, 0).into())?,
                    conditions,
                    plan.options.seed ^ fleets.len() as u64 ^ (u64::from(plan.share().number - 1) << 32),
                );
                fleets.push((conditions, Fleet::new(Driver::client(link, Options::default()), maps.clone())));
            }
        }
        let own = plan.cast().into_iter().filter(|role| role.share == plan.share().number);
        let waiting = own.map(|role| Bot::new(role.number, role.group.clone(), plan.options.seed)).collect();
        Ok(Self {
            plan,
            server,
            fleets,
            waiting,
            roll_call: None,
            corrections: 0,
            traffic: Traffic::default(),
            cpu: ProcessTime::now(),
        })
    }

    /// Connects the bots with numbers under `wanted`, and disconnects the others.
    pub(super) fn adjust(&mut self, now: Instant, wanted: usize) -> Result<()> {
        if self.roll_call.is_none_or(|(at, _)| now - at >= ROLL_CALL_EVERY) {
            self.dismiss(now, wanted);
            let online = self.members().filter(|member| member.session.mirror().welcome().is_some()).count();
            self.roll_call = Some((now, online));
        }
        for bot in self
            .waiting
            .extract_if(.., |bot| bot.number < wanted && bot.wants_to_join(now))
            .take(JOINS_PER_WAKE)
        {
            let name = self.plan.name_of(bot.number);
            let mut key = DefaultHasher::new();
            name.hash(&mut key);
            let conditions = self.plan.link_of(&bot.group);
            let (_, fleet) =
                self.fleets.iter_mut().find(|(link, _)| *link == conditions).expect("every group has a link");
            let peer = fleet.join(now, self.server, &name, &Identity::from_seed(key.finish()), bot)?;
            let session = &mut fleet.members.get_mut(&peer).expect("it has just joined").session;
            session.set_password(&self.plan.options.password);
            session.wait_in_queue();
        }
        Ok(())
    }

    /// Disconnects the bots that want to leave, and those with numbers from `wanted` up.
    fn dismiss(&mut self, now: Instant, wanted: usize) {
        for (_, fleet) in &mut self.fleets {
            let leaving = fleet
                .members
                .iter()
                .filter(|(_, member)| member.state.number >= wanted || member.state.wants_to_leave(now));
            for peer in leaving.map(|(peer, _)| *peer).collect::<Vec<_>>() {
                let Member { session, state: mut bot } = fleet.leave(now, peer).expect("it was just seen");
                self.corrections += session.corrections();
                bot.on_leaving(now);
                self.waiting.insert(self.waiting.partition_point(|other| other.number < bot.number), bot);
            }
        }
    }

    /// Reads what has arrived, lets the bots think, and sends.
    pub(super) fn wake(
        &mut self,
        now: Instant,
        gap: Duration,
        shared: &mut Shared,
        played: &mut BotMeasurements,
    ) -> WakeStats {
        let online = self.roll_call.map_or(0, |(_, online)| online);
        let has_cheaters = self.plan.scenario.groups.iter().any(|group| group.cheat.is_some());
        let mut wake = WakeStats { gap, online, ..WakeStats::default() };
        for record in shared.probe.records.try_iter() {
            let mut bots = self.fleets.iter_mut().flat_map(|(_, fleet)| fleet.members.values_mut());
            if let Some(member) = bots.find(|member| member.state.id == Some(record.about())) {
                member.state.on_server_record(record, &mut shared.counts);
            }
        }
        shared.may_plan = true;
        let before = std::mem::take(&mut self.traffic);
        for (_, fleet) in &mut self.fleets {
            fleet.receive(now, |Member { session, state: bot }, frame| {
                wake.snapshots_sent +=
                    bot.on_snapshot(session, now, shared).map_or(1, |earlier| u64::from(frame - earlier));
                wake.snapshots_received += 1;
                if played.measured.is_some() {
                    played.ages.look(session);
                    played.frames = Some([played.frames.map_or(frame, |[first, _]| first), frame]);
                }
                wake.ages.extend(shared.probe.schedule.map(|schedule| schedule.age(frame, now)));
            });
            for (peer, member) in fleet.members.iter_mut().filter(|_| has_cheaters) {
                member
                    .state
                    .forged
                    .drain(..)
                    .for_each(|datagram| fleet.driver.send_datagram(*peer, &datagram));
            }
            fleet.send(now, |Member { session, state: bot }| bot.think(session, now, shared));
            for (member, cause) in fleet.ended.drain(..) {
                played.dropped += u32::from(member.state.id.is_some());
                self.corrections += member.session.corrections();
                let cause = if let Cause::Closed { reason, .. } = cause { reason } else { cause.to_string() };
                *played.endings.entry(cause).or_default() += 1;
            }
            self.traffic.sent_bytes += fleet.driver.traffic().sent_bytes;
            self.traffic.received_bytes += fleet.driver.traffic().received_bytes;
        }
        wake.sent_bytes = self.traffic.sent_bytes - before.sent_bytes;
        wake.received_bytes = self.traffic.received_bytes - before.received_bytes;
        let cpu = std::mem::replace(&mut self.cpu, ProcessTime::now());
        wake.cpu = self.cpu.duration_since(cpu);
        wake
    }

    fn members(&self) -> impl Iterator<Item = &Member<Bot>> {
        self.fleets.iter().flat_map(|(_, fleet)| fleet.members.values())
    }

    /// Returns whether no bot is connected or connecting.
    pub(super) fn is_empty(&self) -> bool {
        self.members().next().is_none()
    }

    /// Returns whether the server has ended every bot's connection, so that none will connect again.
    pub(super) fn is_spent(&self) -> bool {
        self.is_empty() && self.waiting.is_empty()
    }

    /// Returns whether every bot has had its first turn at joining.
    pub(super) fn is_settled(&self) -> bool {
        self.waiting.iter().chain(self.members().map(|member| &member.state)).all(|bot| bot.has_played)
    }

    pub(super) fn note_places(&self, played: &mut BotMeasurements) {
        played.geometry = played
            .geometry
            .take()
            .or_else(|| self.members().find_map(|member| member.session.geometry().cloned()));
        played.map_size_m = played.geometry.as_ref().map(|geometry| geometry.size_m());
        let places = self.members().filter_map(|member| Some(member.session.motion()?.position));
        played.visited.extend(places.map(|place| [place.x, place.z].map(|at| (at / 2.0).round() as i32)));
    }

    /// Disconnects every bot, and completes the measurements that need their sessions.
    pub(super) fn disconnect_all(&mut self, played: &mut BotMeasurements) {
        self.note_places(played);
        let sessions = || self.members().map(|member| &member.session);
        let has_asked =
            |session: &Session| session.map_progress().is_some() || session.mirror().welcome().is_some();
        // The bots share one download, so none has the map until all do.
        if played.geometry.is_none() && sessions().any(has_asked) {
            played.without_map = sessions().count();
        }
        played.kept_waiting = self.members().filter(|member| !member.state.has_played).count();
        // Goodbyes skip the simulated delay, since nobody stays to send them later.
        self.fleets
            .iter_mut()
            .for_each(|(_, fleet)| fleet.driver.link_mut().set_conditions(Conditions::default()));
        self.dismiss(Instant::now(), 0);
        self.fleets.iter_mut().for_each(|(_, fleet)| fleet.driver.flush(Instant::now()));
        played.corrections = self.corrections;
    }
}
