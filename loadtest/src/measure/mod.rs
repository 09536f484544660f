//! The raw measurements of a run. The bots and the probe fill them in, and the report is worked out from them.

mod age;
mod bots;
mod counts;
mod meter;
mod server;
mod sightings;

pub(crate) use bots::BotMeasurements;
pub(crate) use counts::BotCounts;
pub(crate) use meter::{Meter, Sample, WakeStats};
pub(crate) use server::{ServerMeasurements, ServerSample};
pub(crate) use sightings::Sightings;
