//! Everything that the server reported of itself in a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scrape::Period;

/// The server's figures between two scrapes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ServerSample {
    pub(crate) at_s: f64,
    pub(crate) tick_p50_ms: Option<f64>,
    pub(crate) tick_max_ms: Option<f64>,
    pub(crate) rss_mb: Option<f64>,
    pub(crate) parts_ms: BTreeMap<String, f64>,
}

/// What the server reported of itself over RCON and `/metrics`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ServerMeasurements {
    /// The reply to `status` at the start.
    #[serde(skip)]
    pub(crate) status: Value,
    /// How the metrics changed in the measured part of the run.
    pub(crate) measured: Option<Period>,
    /// A report has this in its own `timeline`.
    #[serde(skip)]
    pub(crate) timeline: Vec<ServerSample>,
    pub(crate) peak_rss_bytes: Option<f64>,
    pub(crate) item_imbalance: Option<u64>,
    /// The replies to `combatstats` before and after the run.
    pub(crate) combat: [Value; 2],
    /// The ids of the players whom `suspects` had flagged by the end.
    pub(crate) flagged: Option<Vec<u32>>,
    /// The first few things that went wrong.
    pub(crate) errors: Vec<String>,
}

impl ServerMeasurements {
    /// Takes in another generator's view of the same server. Both saw the same ticks and kills, so nothing is added
    /// up: this view's gaps are filled, and the worse of two findings is kept.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.measured = self.measured.take().or(other.measured);
        if self.combat.iter().any(Value::is_null) {
            self.combat = other.combat;
        }
        self.peak_rss_bytes = self.peak_rss_bytes.into_iter().chain(other.peak_rss_bytes).reduce(f64::max);
        self.item_imbalance = self.item_imbalance.max(other.item_imbalance);
        if let Some(flagged) = other.flagged {
            self.flagged.get_or_insert_default().extend(flagged);
        }
        for error in other.errors {
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
    }

    /// Returns how much one of the server's combat counts rose during the run.
    pub(crate) fn combat(&self, name: &str) -> Option<u64> {
        self.combat[1][name].as_u64()?.checked_sub(self.combat[0][name].as_u64()?)
    }
}
