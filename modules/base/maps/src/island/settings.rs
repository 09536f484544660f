//! The shape of `configs/maps/island.toml`, which explains each field.

use serde::Deserialize;

/// The least and the most of a random value.
pub(super) type Span = [f32; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) terrain: Terrain,
    pub(super) crags: Crags,
    pub(super) zones: Zones,
    pub(super) settlements: Settlements,
    pub(super) houses: Houses,
    pub(super) scatter: Scatter,
    pub(super) layers: std::collections::BTreeMap<String, super::Growth>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Terrain {
    pub(super) size_m: f32,
    pub(super) cell_m: f32,
    pub(super) height_step_m: f32,
    pub(super) sea_bed_m: f32,
    pub(super) lowland_m: f32,
    pub(super) hill_height_m: f32,
    pub(super) hill_width_m: f32,
    pub(super) hill_octaves: u8,
    pub(super) coast_radius_m: f32,
    pub(super) bay_depth_m: f32,
    pub(super) bay_width_m: f32,
    pub(super) shore_width_m: f32,
}

impl Terrain {
    /// Returns how far from the middle the land is sure to have its full height.
    pub(super) fn inland_m(&self) -> f32 {
        self.coast_radius_m - self.bay_depth_m - self.shore_width_m
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Crags {
    pub(super) count: u16,
    pub(super) radius_m: Span,
    pub(super) height_m: Span,
    pub(super) flank_m: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Zones {
    pub(super) distance_m: f32,
    pub(super) radius_m: f32,
    pub(super) mountain_height_m: f32,
    pub(super) mountain_radius_m: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settlements {
    pub(super) in_ring: u16,
    pub(super) ring_radius_m: Span,
    pub(super) radius_m: f32,
    pub(super) blend_m: f32,
    pub(super) square_radius_m: f32,
    pub(super) houses: u16,
    pub(super) house_ring_m: Span,
    pub(super) low_walls: u16,
    pub(super) low_wall_m: [f32; 3],
    pub(super) crates: u16,
    pub(super) crate_m: Span,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Houses {
    pub(super) width_m: Span,
    pub(super) depth_m: Span,
    pub(super) height_m: f32,
    pub(super) wall_m: f32,
    pub(super) door_m: [f32; 2],
    pub(super) window_m: [f32; 2],
    pub(super) sill_m: f32,
    pub(super) bed_chance: f32,
    pub(super) stove_chance: f32,
    pub(super) crate_chance: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scatter {
    pub(super) rocks: u16,
    pub(super) rock_m: Span,
    pub(super) field_loot: u16,
    pub(super) campfires: u16,
    pub(super) birds: u16,
    pub(super) trees: u16,
    pub(super) outcrops: u16,
    pub(super) vehicles_per_settlement: Vec<String>,
    pub(super) vehicle_ring_m: Span,
    pub(super) spawns_per_settlement: u16,
    pub(super) spawn_ring_m: Span,
    pub(super) spawns_between: u16,
    pub(super) zone_margin_m: f32,
    pub(super) max_slope_degrees: f32,
    pub(super) gap_m: f32,
}
