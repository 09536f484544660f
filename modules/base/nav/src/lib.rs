//! Finding ways over a map: round buildings, through doorways, and up stairs.
//!
//! A [`Graph`] holds the places where a body can stand, on every floor. A [`PathSearch`] finds one body's whole way
//! over it. [`Flows`] steers many bodies toward a few goals, with one search for each goal.
//!
//! Every search can stop and go on later, which no library's does. It is paid for in [work](Graph::work) and never in
//! time, so that a replay finds the same paths on the same ticks.
//!
//! This crate is internal to Lambeer: its API may change in any release.

mod flows;
mod graph;
mod path;
mod places;
mod search;

pub use flows::{Flows, Route, Way};
pub use graph::Graph;
pub use path::{PathSearch, Progress};
pub use search::Health;
