//! Counting what the bots do.

use std::collections::BTreeMap;

use lambeer_client::messages::{ActivityChange, Deed, Outcome, Searched, Turn};
use lambeer_client::{Session, Update, Vec3};
use serde::{Deserialize, Serialize};

use crate::behaviour::Cheat;
use crate::checks::CheckCounts;

/// How many places of death the report's map shows.
const MAX_DEATH_PLACES: usize = 2000;

/// What all the bots have done, by their own accounts.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BotCounts {
    pub(crate) joined: u32,
    /// How many bots have had the map and a running clock, and so could play.
    pub(crate) played: u32,
    pub(crate) joins: u64,
    pub(crate) shots: u64,
    pub(crate) melee: u64,
    pub(crate) throws: u64,
    pub(crate) sleeps: u64,
    pub(crate) pickups: u64,
    pub(crate) uses: u64,
    pub(crate) overloads: u64,
    pub(crate) crafts: u64,
    pub(crate) verbs: u64,
    pub(crate) trips: u64,
    pub(crate) searches: u64,
    pub(crate) break_ins: u64,
    pub(crate) lines: u64,
    pub(crate) buttons: u64,
    pub(crate) deaths: u64,
    pub(crate) refusals: BTreeMap<String, u64>,
    pub(crate) death_places: Vec<Vec3>,
    /// The bots that `suspects` is judged on, by id, each with its cheat. Those with none aim as people do.
    pub(crate) judged: BTreeMap<u32, Option<Cheat>>,
    pub(crate) findings: CheckCounts,
}

impl BotCounts {
    pub(super) fn absorb(&mut self, other: Self) {
        add_counts!(self, other; joined, played, joins, shots, melee, throws, sleeps, pickups, uses, overloads);
        add_counts!(self, other; crafts, verbs, trips, searches, break_ins, lines, buttons, deaths);
        for (reason, count) in other.refusals {
            let total = self.refusals.entry(reason).or_default();
            *total = total.saturating_add(count);
        }
        self.death_places.extend(other.death_places);
        self.judged.extend(other.judged);
        let (total, found) = (&mut self.findings, other.findings);
        add_counts!(total, found; foreign_stats, comparisons, stat_mismatches, cheat_gains);
        add_counts!(total, found; shots_compared, shots_agreed, shots_overtaken);
        add_counts!(total, found; shots_at_the_dead, shots_at_the_unshown);
        for (attempts, more) in total.cheat_attempts.iter_mut().zip(found.cheat_attempts) {
            *attempts = attempts.saturating_add(more);
        }
    }

    pub(crate) fn note(&mut self, update: &Update, session: &Session) {
        const MAX_REASONS: usize = 64;
        let is_own =
            |deed: &Deed| session.mirror().welcome().is_some_and(|welcome| welcome.actor == deed.actor);
        match update {
            Update::Joined { .. } => self.joins += 1,
            Update::Died => {
                self.deaths += 1;
                self.death_places.extend(
                    session
                        .motion()
                        .map(|motion| motion.position)
                        .filter(|_| self.death_places.len() < MAX_DEATH_PLACES),
                );
            }
            Update::Refused(reason) => {
                let has_room = self.refusals.len() < MAX_REASONS || self.refusals.contains_key(reason);
                *self.refusals.entry(if has_room { reason } else { "other" }.to_owned()).or_default() += 1
            }
            Update::Effect(effect) if effect.active => match effect.id.as_str() {
                "sleeping" => self.sleeps += 1,
                "overloaded" => self.overloads += 1,
                "crafting" => self.crafts += 1,
                _ => {}
            },
            Update::Message(message) => {
                let is_arrival =
                    |change: ActivityChange| change.id == "travel" && change.turn == Turn::Completed;
                self.trips += u64::from(message.read().is_some_and(is_arrival));
                self.searches += u64::from(message.read::<Searched>().is_some());
            }
            Update::Event(event) => match event.read().filter(is_own).map(|deed| deed.outcome) {
                Some(Outcome::Shot) => self.shots += 1,
                Some(Outcome::Swing) => self.melee += 1,
                Some(Outcome::Throw) => self.throws += 1,
                _ => {}
            },
            _ => {}
        }
    }
}
