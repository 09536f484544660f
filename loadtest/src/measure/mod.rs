//! The raw measurements of a run. The bots and the probe fill them in, and the report is worked out from them.

/// Adds each named count of `$other` to that of `$total`. They may come from a file, so they saturate.
macro_rules! add_counts {
    ($total:expr, $other:expr; $($count:ident),+) => {
        $($total.$count = $total.$count.saturating_add($other.$count);)+
    };
}

mod age;
mod bots;
mod counts;
mod cut_short;
mod meter;
mod server;
mod sightings;

pub(crate) use bots::BotMeasurements;
pub(crate) use counts::BotCounts;
pub(crate) use cut_short::{Cause, CutShort};
pub(crate) use meter::{Meter, Sample, WakeStats};
pub(crate) use server::{ServerMeasurements, ServerSample};
pub(crate) use sightings::Sightings;
