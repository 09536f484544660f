//! Checking what one bot is told against what the server holds.

use std::collections::{BTreeMap, VecDeque};

use lambeer_client::{Mirror, Stat, Update};
use serde::Deserialize;
use serde_json::Value;

/// How far a client's stat may be from the server's.
const TOLERANCE: f64 = 0.5;

/// How many snapshots are remembered while the server's word about them is on its way.
const MAX_HISTORY: usize = 64;

/// A player's stats after one frame, as `stats --json` gives them.
#[derive(Debug, Deserialize)]
pub struct Truth {
    /// The player.
    pub id: u32,
    /// The frame.
    pub frame: u32,
    #[serde(flatten)]
    fields: BTreeMap<String, Value>,
}

/// What the checks have found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Messages that held another player's private state.
    pub foreign_stats: u64,
    /// Times that a bot's stats were compared with the server's at the same frame.
    pub comparisons: u64,
    /// Times that they differed.
    pub stat_mismatches: u64,
}

/// The checks on one bot.
#[derive(Debug, Default)]
pub struct Checks {
    history: VecDeque<(u32, [Option<f64>; 8])>,
    /// The server's word about a frame whose snapshot has not arrived yet.
    awaited: Option<Truth>,
}

impl Checks {
    /// Looks at an update.
    pub fn update(update: &Update, findings: &mut Findings) {
        findings.foreign_stats += u64::from(matches!(update, Update::Foreign { .. }));
    }

    /// Notes the stats that the snapshot just read has left the bot with.
    pub fn snapshot(&mut self, mirror: &Mirror, findings: &mut Findings) {
        if self.history.len() == MAX_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back((mirror.frame(), Stat::ALL.map(|stat| mirror.stat(stat))));
        if let Some(truth) = self.awaited.take() {
            self.truth(truth, findings);
        }
    }

    /// Compares the server's word with the snapshot of the same frame, unless that was lost.
    pub fn truth(&mut self, truth: Truth, findings: &mut Findings) {
        if self.history.back().is_none_or(|(newest, _)| *newest < truth.frame) {
            self.awaited.get_or_insert(truth);
        } else if let Some((_, believed)) = self.history.iter().find(|(frame, _)| *frame == truth.frame) {
            let agrees = |stat: Stat| {
                let real = truth.fields.get(stat.name()).and_then(Value::as_f64);
                real.zip(believed[stat as usize])
                    .is_some_and(|(real, believed)| (real - believed).abs() <= TOLERANCE)
            };
            findings.comparisons += 1;
            findings.stat_mismatches += u64::from(!Stat::ALL.into_iter().all(agrees));
        }
    }
}
