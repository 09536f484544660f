//! What a kind of vehicle looks like, and how it drives.

use lambeer_motion::Chassis;
use serde::{Deserialize, Serialize};

use super::Colour;

/// How to draw, name and predict the vehicles of one kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VehicleDescription {
    /// Its name for players.
    pub label: String,
    /// What a player should know about it. It may be empty.
    pub description: String,
    /// The colour to draw it in, when there is no finer picture.
    pub colour: Colour,
    /// How much its cargo may weigh.
    pub cargo_kg: f64,
    /// Its size, its seats and its handling.
    pub chassis: Chassis,
}
