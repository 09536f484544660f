//! The island's wetness, plants and fish: patches, shaped by height, slope and the zones.

use std::collections::BTreeMap;

use lambeer_motion::{Vec2, Vec3};
use serde::Deserialize;

use super::smoothstep;
use crate::Map;

/// One of the `layers` of `configs/maps/island.toml`, which explains each field.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Growth {
    pub(crate) pixels: u16,
    pattern: u64,
    patch_m: f32,
    contrast: f32,
    from_height_m: f32,
    to_height_m: Option<f32>,
    #[serde(default)]
    least: f32,
    loss_per_m: f32,
    loss_per_degree: f32,
    in_zones: BTreeMap<String, f32>,
}

impl Growth {
    pub(crate) fn at(&self, map: &Map, secret: u64, at: Vec2) -> f32 {
        let height_m = map.geometry.height_at(at.x, at.y);
        if height_m < self.from_height_m || self.to_height_m.is_some_and(|top_m| height_m > top_m) {
            return 0.0;
        }
        let octave = |octave: u64, finer: f32| {
            noise(mix(secret ^ mix(self.pattern << 8 | octave)), at * finer / self.patch_m)
        };
        let patches = 0.5 + (octave(0, 1.0) * 0.7 + octave(1, 3.0) * 0.3 - 0.5) * self.contrast;
        let loss =
            height_m * self.loss_per_m + map.geometry.slope_degrees_at(at.x, at.y) * self.loss_per_degree;
        let zones = map.zones.iter().filter(|zone| zone.contains(Vec3::new(at.x, 0.0, at.y)));
        (patches - loss).clamp(self.least, 1.0)
            * zones.filter_map(|zone| self.in_zones.get(&zone.kind)).product::<f32>()
    }
}

/// Returns smooth values from 0 to 1, which change over a distance of about 1.
fn noise(seed: u64, at: Vec2) -> f32 {
    let corner = at.floor();
    let share = (at - at.floor()).map(smoothstep);
    let value = |right: i64, down: i64| {
        let column = corner.x as i64 + right;
        let row = corner.y as i64 + down;
        (mix(mix(seed ^ column as u64) ^ row as u64) >> 40) as f32 / (1 << 24) as f32
    };
    let along = |down| value(0, down) * (1.0 - share.x) + value(1, down) * share.x;
    along(0) * (1.0 - share.y) + along(1) * share.y
}

/// Scrambles a number with SplitMix64's output function.
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
