//! Everything that the server reported of itself in a run.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::scrape::Scrape;

/// The server's figures between two scrapes.
#[derive(Clone, Serialize)]
pub(crate) struct ServerSample {
    pub(crate) at_s: f64,
    pub(crate) tick_p50_ms: Option<f64>,
    pub(crate) tick_max_ms: Option<f64>,
    pub(crate) rss_mb: Option<f64>,
    pub(crate) parts_ms: BTreeMap<String, f64>,
}

/// What the server reported of itself over RCON and `/metrics`.
#[derive(Default)]
pub(crate) struct ServerMeasurements {
    pub(crate) version: Option<String>,
    /// The metrics at the start of the measured part of the run. `last` has those at its end.
    pub(crate) first: Option<Scrape>,
    pub(crate) last: Option<Scrape>,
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
    /// Returns how much one of the server's combat counts rose during the run.
    pub(crate) fn combat(&self, name: &str) -> Option<u64> {
        self.combat[1][name].as_u64()?.checked_sub(self.combat[0][name].as_u64()?)
    }
}
