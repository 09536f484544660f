//! The record of recent rain, from which a plant's growth since it was last saved is worked out.

use std::time::Duration;

use lambeer_sim::Data;
use serde::{Deserialize, Serialize};

/// The record is cut back to this many spells once it has twice as many.
const KEPT_SPELLS: usize = 16;

/// The world time at which each spell of weather began, and how hard it rained. It was dry before the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rainfall(Vec<(Duration, f64)>);

impl Data for Rainfall {
    const NAME: &'static str = "farming.rainfall";
}

impl Rainfall {
    /// Returns how hard it was last seen to rain.
    pub(crate) fn latest(&self) -> f64 {
        self.0.last().map_or(0.0, |(_, rain)| *rain)
    }

    pub(crate) fn begin_spell(&mut self, at: Duration, rain: f64) {
        self.0.push((at, rain));
    }

    /// Returns the length in seconds, and the rain, of each spell between two times.
    pub(crate) fn between(&self, from: Duration, to: Duration) -> impl Iterator<Item = (f64, f64)> {
        let (earlier, later) = self.0.split_at(self.0.partition_point(|(began, _)| *began <= from));
        let first = (from, earlier.last().map_or(0.0, |(_, rain)| *rain));
        let ends = later.iter().map(|(began, _)| *began).chain([to]);
        let spells = [first].into_iter().chain(later.iter().copied()).zip(ends);
        spells.map(|((began, rain), ended)| (ended.saturating_sub(began).as_secs_f64(), rain))
    }

    /// Returns the time before which the record should be forgotten, once no plant needs it.
    pub(crate) fn stale_before(&self) -> Option<Duration> {
        (self.0.len() >= 2 * KEPT_SPELLS).then(|| self.0[self.0.len() - KEPT_SPELLS].0)
    }

    pub(crate) fn forget_before(&mut self, time: Duration) {
        self.0.retain(|(began, _)| *began >= time);
    }
}
