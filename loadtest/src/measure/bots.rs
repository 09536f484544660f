//! Everything that the bots measured in a run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use lambeer_client::Geometry;

use super::age::UpdateAges;
use super::counts::BotCounts;
use super::meter::{Meter, Sample};
use super::sightings::SightingCounts;

/// What the bots did and saw in a run, as measured on their own thread.
#[derive(Default)]
pub(crate) struct BotMeasurements {
    pub(crate) counts: BotCounts,
    pub(crate) dropped: u32,
    /// Why connections ended, and how many for each cause.
    pub(crate) endings: BTreeMap<String, u32>,
    /// How many bots had a download of the map still to finish at the end, or were waiting on another's.
    pub(crate) without_map: usize,
    pub(crate) corrections: u64,
    /// How stale the bots' pictures of others were after the ramp.
    pub(crate) ages: UpdateAges,
    /// What the bots saw of each other after the ramp, if they were asked to look.
    pub(crate) sightings: Option<SightingCounts>,
    /// The time from the start until every bot was playing.
    pub(crate) joined_after: Option<Duration>,
    pub(crate) cut_short: Option<String>,
    /// When the ramp ended.
    pub(crate) ramp: Duration,
    /// The totals since the ramp ended, or `None` until it has.
    pub(crate) measured: Option<Meter>,
    pub(crate) timeline: Vec<Sample>,
    pub(crate) geometry: Option<Arc<Geometry>>,
    /// The squares of the map, 2 m a side, that bots were seen in.
    pub(crate) visited: BTreeSet<[i32; 2]>,
}

impl BotMeasurements {
    pub(crate) fn map_trouble(&self) -> Option<String> {
        (self.without_map > 0).then(|| format!("{} bots were still waiting for the map", self.without_map))
    }
}
