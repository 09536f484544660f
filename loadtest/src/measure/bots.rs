//! Everything that the bots measured in a run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use lambeer_client::Geometry;
use serde::{Deserialize, Serialize};

use super::age::UpdateAges;
use super::counts::BotCounts;
use super::cut_short::CutShort;
use super::meter::{Meter, Sample};
use super::sightings::SightingCounts;

/// What the bots did and saw in a run, as measured on their own thread.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct BotMeasurements {
    pub(crate) counts: BotCounts,
    pub(crate) dropped: u32,
    /// Why connections ended, and how many for each cause.
    pub(crate) endings: BTreeMap<String, u32>,
    /// How many bots had a download of the map still to finish at the end, or were waiting on another's.
    pub(crate) without_map: usize,
    /// How many had a connection at the end, and had yet to be let in.
    #[serde(default)]
    pub(crate) kept_waiting: usize,
    pub(crate) corrections: u64,
    /// How stale the bots' pictures of others were after the ramp.
    pub(crate) ages: UpdateAges,
    /// What the bots saw of each other after the ramp, if they were asked to look.
    pub(crate) sightings: Option<SightingCounts>,
    /// The time from the start until every bot was playing.
    pub(crate) joined_after: Option<Duration>,
    pub(crate) cut_short: Option<CutShort>,
    /// When the ramp ended.
    pub(crate) ramp: Duration,
    /// The totals since the ramp ended, or `None` until it has.
    pub(crate) measured: Option<Meter>,
    /// The first and last of the server's frames that were measured. They are a clock that all generators share.
    pub(crate) frames: Option<[u32; 2]>,
    /// A report has this in its own `timeline`.
    #[serde(skip)]
    pub(crate) timeline: Vec<Sample>,
    pub(crate) map_size_m: Option<f32>,
    #[serde(skip)]
    pub(crate) geometry: Option<Arc<Geometry>>,
    /// The squares of the map, 2 m a side, that bots were seen in.
    pub(crate) visited: BTreeSet<[i32; 2]>,
}

impl BotMeasurements {
    /// Adds what another generator measured in the same run. Times stay on this one's clock.
    pub(crate) fn absorb(&mut self, other: Self) {
        add_counts!(self, other; dropped, without_map, kept_waiting, corrections);
        self.counts.absorb(other.counts);
        for (cause, count) in other.endings {
            let total = self.endings.entry(cause).or_default();
            *total = total.saturating_add(count);
        }
        self.ages.absorb(other.ages);
        if let Some(sightings) = other.sightings {
            self.sightings.get_or_insert_default().absorb(sightings);
        }
        self.joined_after = self.joined_after.zip(other.joined_after).map(|(ours, theirs)| ours.max(theirs));
        // A crash that any share saw is the run's cause.
        self.cut_short =
            self.cut_short.take().into_iter().chain(other.cut_short).min_by_key(|it| !it.cause.is_crash());
        if let Some(meter) = other.measured {
            self.measured.get_or_insert_default().absorb(meter);
        }
        // Generators start at different times, but their ramps end together.
        let ahead_s = other.ramp.as_secs_f64() - self.ramp.as_secs_f64();
        for sample in &mut self.timeline {
            let gap_s = |theirs: &&Sample| (theirs.at_s - ahead_s - sample.at_s).abs();
            if let Some(nearest) = other.timeline.iter().min_by(|a, b| gap_s(a).total_cmp(&gap_s(b))) {
                sample.absorb(nearest);
            }
        }
        self.map_size_m = self.map_size_m.or(other.map_size_m);
        self.visited.extend(other.visited);
    }

    pub(crate) fn map_trouble(&self) -> Option<String> {
        (self.without_map > 0).then(|| format!("{} bots were still waiting for the map", self.without_map))
    }

    /// Accounts for the bots that were neither let in nor turned away.
    pub(crate) fn join_trouble(&self) -> Option<String> {
        let count = self.kept_waiting;
        let waiting =
            || format!("{count} bots were still waiting to be let in, perhaps in the server's queue");
        self.map_trouble().or_else(|| (count > 0).then(waiting))
    }
}
