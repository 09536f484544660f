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
    #[serde(with = "SentChassis")]
    pub chassis: Chassis,
}

/// A rule file's chassis refuses an unknown key as a slip, but a client must skip one that a later server has added.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Chassis")]
struct SentChassis {
    size_m: [f32; 3],
    seats: Vec<[f32; 3]>,
    top_m_per_s: f32,
    reverse_m_per_s: f32,
    accelerates_m_per_s2: f32,
    coasts_m_per_s2: f32,
    grip_m_per_s2: f32,
    turn_radius_m: f32,
    climbs_degrees: f32,
}
