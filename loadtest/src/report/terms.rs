//! What a run is held to, and what its report says of how it was made.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::record;
use crate::measure::ServerMeasurements;
use crate::own_server::OwnServer;
use crate::plan::Plan;
use crate::threshold::Threshold;

/// All that a report needs besides the measurements.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) players: u32,
    /// Whether the checks that need RCON must pass.
    pub(crate) has_rcon: bool,
    /// The thresholds of the scenario and of the user.
    pub(crate) asked: Vec<Threshold>,
    pub(crate) notes: Vec<String>,
    /// Why the run cannot be judged, if something other than its measurements shows that.
    #[serde(skip)]
    pub(crate) doubt: Option<String>,
    /// A report has these two at its top.
    #[serde(skip)]
    pub(crate) run: Value,
    #[serde(skip)]
    pub(crate) settings: Value,
}

impl Terms {
    pub(crate) fn new(plan: &Plan, own: Option<&OwnServer>, observed: &ServerMeasurements) -> Self {
        Self {
            players: plan.players,
            has_rcon: plan.has_rcon(),
            asked: plan.asked().cloned().collect(),
            notes: blind_spots(plan).collect(),
            doubt: None,
            run: record::run(plan, own, &observed.status),
            settings: record::settings(plan, own, &observed.status),
        }
    }

    /// Every run is held to its checks, and then to what its scenario and its user ask.
    pub(super) fn thresholds(&self) -> Vec<Threshold> {
        let [joined, played] =
            ["joined", "played"].map(|figure| format!("players.{figure}=={}", self.players));
        let mut always = vec![
            joined.as_str(),
            played.as_str(),
            "players.dropped==0",
            "net.delivered>0",
            "checks.foreign_stats==0",
        ];
        if self.has_rcon {
            always.extend(["checks.stat_mismatches==0", "checks.item_imbalance==0"]);
        }
        let always = always.into_iter().map(|text| text.parse().expect("these name real figures"));
        always.chain(self.asked.iter().cloned()).collect()
    }
}

fn blind_spots(plan: &Plan) -> impl Iterator<Item = String> {
    let Plan { options, tag, .. } = plan;
    let is_given = options.server.is_some();
    let notes = [
        (!plan.has_rcon(), "without --rcon, bots had no kits and were not gathered; hits, kills, snapshots' age, stats and items were not measured".into()),
        (is_given && options.metrics.is_none(), "without --metrics, the server's tick, CPU and memory were not measured".into()),
        (is_given && plan.scenario.sets_up_the_server(), "the scenario's settings, rules and plugins were not applied, since the server was already running".into()),
        (is_given, format!("`forget bot-{tag}-*` on the server removes these bots' characters")),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}
