//! Checking what one bot is told against what the server holds.

use std::collections::{BTreeMap, VecDeque};

use lambeer_client::{EntityId, Mirror, Stat, Update};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::behaviour::Cheat;

/// How far a client's stat may be from the server's.
const TOLERANCE: f64 = 0.5;

/// How many snapshots are remembered while the server's word about them is on its way.
const MAX_HISTORY: usize = 64;

/// A player's stats after one frame, as `stats --json` gives them.
#[derive(Debug, Deserialize)]
pub struct ServerStats {
    /// The id of the player whose stats these are.
    pub id: u32,
    /// The last frame that had run when the stats were read.
    pub frame: u32,
    #[serde(flatten)]
    fields: BTreeMap<String, Value>,
}

/// The server's two clocks, as `status --json` gives them.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Clocks {
    frame: u32,
    tick_rate: u32,
    world_time_s: f64,
    paused: bool,
    advancing: bool,
}

impl ServerStats {
    /// Returns whether a snapshot can have held these stats, given the clocks from before and after they were read.
    ///
    /// An advance runs ticks between frames, and stats that are read then are newer than their frame's snapshot.
    /// It may begin and end between two readings, so world time must be seen to have kept pace with the frames.
    pub fn is_of_its_frame(&self, before: Clocks, after: Clocks) -> bool {
        let frames = if after.paused { 0 } else { after.frame.saturating_sub(before.frame) };
        let ticks = (after.world_time_s - before.world_time_s) * f64::from(after.tick_rate);
        before.frame < self.frame
            && before.paused == after.paused
            && !(before.advancing || after.advancing)
            && ticks.round() == f64::from(frames)
    }
}

/// A shot, as `combatlog --json` gives it.
#[derive(Debug, Deserialize)]
pub struct LoggedShot {
    frame: u32,
    view_frame: f64,
    sighted: Option<u32>,
    clamped: bool,
}

/// The totals of every bot's checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckCounts {
    /// Messages that held another player's private state.
    pub foreign_stats: u64,
    /// Times that a bot's stats were compared with the server's at the same frame.
    pub comparisons: u64,
    /// The comparisons in which a stat differed by more than the tolerance.
    pub stat_mismatches: u64,
    /// Shots that were on target in a bot's own view, and were then found in the server's combat log.
    pub shots_compared: u64,
    /// The compared shots whose line met the same body on the server.
    pub shots_agreed: u64,
    /// The compared shots that disagreed because the target had died or left by the time that they arrived.
    pub shots_overtaken: u64,
    /// The compared shots that disagreed because the target had died.
    pub shots_at_the_dead: u64,
    /// The other compared shots that disagreed, because they met a body that the bot had not been sent.
    pub shots_at_the_unshown: u64,
    /// What modified clients tried, for each kind of cheat, where a gain would have been seen.
    pub cheat_attempts: [u64; Cheat::COUNT],
    /// The attempts at cheating that the server let through.
    pub cheat_gains: u64,
}

/// What one bot has recently seen and done, kept until the server's record of it arrives.
#[derive(Debug, Default)]
pub struct Checks {
    history: VecDeque<(u32, [Option<f64>; 8])>,
    /// The server's word about a frame whose snapshot has not arrived yet.
    awaited: Option<ServerStats>,
    shots: VecDeque<Shot>,
}

/// One of a bot's recent shots.
#[derive(Debug)]
struct Shot {
    /// The moment that the bot claimed to see, in 256ths of a frame. It also identifies the shot in the combat log.
    view: u64,
    /// The body that the shot was on in the bot's view, or else the cheat by which it was back-dated.
    target: Result<u32, Cheat>,
    /// Every living body that the bot had.
    shown: Vec<u32>,
    /// The newest record in which the target was alive.
    alive_at: u32,
    /// The first snapshot in which the target was dead or gone, and whether it was dead.
    lost_at: Option<(u32, bool)>,
}

impl Checks {
    /// Notes a shot that is on `target` in the bot's own view, which has the bodies `shown`.
    pub fn on_target(&mut self, view: u64, target: u32, shown: Vec<u32>) {
        self.note(Shot { view, target: Ok(target), shown, alive_at: 0, lost_at: None });
    }

    /// Notes a shot that claims an older view than the bot had, with or without a faked delay to explain that.
    pub fn back_dated(&mut self, view: u64, fakes_delay: bool) {
        let cheat = if fakes_delay { Cheat::FakeDelay } else { Cheat::BackDated };
        self.note(Shot { view, target: Err(cheat), shown: Vec::new(), alive_at: 0, lost_at: None });
    }

    fn note(&mut self, shot: Shot) {
        self.shots.truncate(MAX_HISTORY - 1);
        self.shots.push_front(shot);
    }

    /// Compares the noted shots with what the server made of them, each once.
    pub fn shots(&mut self, logged: &[LoggedShot], findings: &mut CheckCounts) {
        self.shots.retain(|Shot { view, target, shown, alive_at, lost_at }| {
            let Some(shot) = logged.iter().find(|shot| (shot.view_frame * 256.0).round() as u64 == *view)
            else {
                return true;
            };
            findings.shots_compared += u64::from(target.is_ok());
            match *target {
                Ok(target) if shot.sighted == Some(target) => findings.shots_agreed += 1,
                Ok(_) => {
                    findings.shots_overtaken += u64::from(lost_at.is_some_and(|(at, _)| at <= shot.frame));
                    if lost_at
                        .is_some_and(|(at, has_died)| has_died && died_before(shot.frame, *alive_at, at))
                    {
                        findings.shots_at_the_dead += 1;
                    } else if shot.sighted.is_some_and(|id| !shown.contains(&id)) {
                        findings.shots_at_the_unshown += 1;
                    }
                }
                Err(cheat) => {
                    findings.cheat_attempts[cheat as usize] += 1;
                    findings.cheat_gains += u64::from(!shot.clamped);
                }
            }
            false
        });
    }

    /// Counts an update that holds another player's private state, which a server must never send.
    pub fn update(update: &Update, findings: &mut CheckCounts) {
        findings.foreign_stats += u64::from(matches!(update, Update::Foreign { .. }));
    }

    /// Notes the stats that the snapshot just read has left the bot with.
    pub fn snapshot(&mut self, mirror: &Mirror, findings: &mut CheckCounts) {
        if self.history.len() == MAX_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back((mirror.frame(), Stat::ALL.map(|stat| mirror.stat(stat))));
        let in_flight = |shot: &&mut Shot| shot.view / 256 + MAX_HISTORY as u64 > mirror.frame().into();
        for shot in self.shots.iter_mut().take_while(in_flight).filter(|shot| shot.lost_at.is_none()) {
            let Ok(id) = shot.target.map(EntityId::Actor) else { continue };
            match mirror.entity(id) {
                Some(body) if body.placement().pose.is_alive() => shot.alive_at = body.updated_at(),
                // A creature that dies is removed.
                body => shot.lost_at = Some((mirror.frame(), body.is_some() || id.is_creature())),
            }
        }
        if let Some(server_stats) = self.awaited.take() {
            self.server_stats(server_stats, findings);
        }
    }

    /// Compares the server's word with the snapshot of the same frame, unless that was lost.
    pub fn server_stats(&mut self, server_stats: ServerStats, findings: &mut CheckCounts) {
        if self.history.back().is_none_or(|(newest, _)| *newest < server_stats.frame) {
            self.awaited.get_or_insert(server_stats);
        } else if let Some((_, believed)) =
            self.history.iter().find(|(frame, _)| *frame == server_stats.frame)
        {
            let agrees = |stat: Stat| {
                let real = server_stats.fields.get(stat.name()).and_then(Value::as_f64);
                real.zip(believed[stat as usize])
                    .is_some_and(|(real, believed)| (real - believed).abs() <= TOLERANCE)
            };
            findings.comparisons += 1;
            findings.stat_mismatches += u64::from(!Stat::ALL.into_iter().all(agrees));
        }
    }
}

/// Returns whether a target died before a shot's frame, given when it was last known alive and first known dead. The news
/// of a death may be a lost snapshot or two late.
fn died_before(frame: u32, alive_at: u32, dead_at: u32) -> bool {
    dead_at <= frame || (alive_at + 1 < frame && dead_at <= frame + 2)
}
