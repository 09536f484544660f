//! What lies on open ground: rocks, loot, campfires, spawn points and birds.

use std::iter::repeat_n;

use lambeer_motion::{BODY_RADIUS_M, Vec2, Vec3};

use super::builder::{Builder, footprint_m};
use super::layout::Layout;
use super::settings::Span;

/// The part of a rock's height that is buried, so that no slope shows its underside.
const BURIED: f32 = 0.35;

impl Builder<'_> {
    pub(super) fn countryside(&mut self) {
        let scatter = &self.settings.scatter;
        let inland_m = self.inland_m();
        for _ in 0..scatter.rocks {
            let size_m = Vec3::from([scatter.rock_m; 3].map(|span| self.dice.within(span)));
            if let Some(frame) = self.find_room(Vec2::ZERO, inland_m, footprint_m(size_m)) {
                self.block(frame, Vec3::NEG_Y * size_m.y * BURIED, size_m, "rock");
            }
        }
        let loot = repeat_n(("loot", "field"), scatter.field_loot.into());
        for (kind, tag) in loot.chain(repeat_n(("campfire", ""), scatter.campfires.into())) {
            if let Some(frame) = self.find_room(Vec2::ZERO, inland_m, BODY_RADIUS_M) {
                self.site(frame, kind, tag);
            }
        }
    }

    /// These come after the spawns, so there are none in the zones.
    pub(super) fn birds(&mut self) {
        for _ in 0..self.settings.scatter.birds {
            if let Some(frame) = self.find_room(Vec2::ZERO, self.inland_m(), BODY_RADIUS_M) {
                self.site(frame, "bird", "");
            }
        }
    }

    /// The bosses live in the middle of the zones, which is as far from any spawn as a place can be.
    pub(super) fn lairs(&mut self, layout: &Layout) {
        for (zone, boss) in [(&layout.desert, "brute"), (&layout.snow, "screamer")] {
            let frame = self.claim(zone.center, 0.0, 0.0);
            self.site(frame, "lair", boss);
        }
    }

    /// These and the vehicles come last, so that nothing which a saved island has is moved by them.
    pub(super) fn resources(&mut self) {
        let scatter = &self.settings.scatter;
        for kind in repeat_n("tree", scatter.trees.into()).chain(repeat_n("rock", scatter.outcrops.into())) {
            if let Some(frame) = self.find_room(Vec2::ZERO, self.inland_m(), BODY_RADIUS_M) {
                self.site(frame, kind, "");
            }
        }
    }

    pub(super) fn vehicles(&mut self, layout: &Layout) {
        /// This holds a pickup, however it is turned.
        const RADIUS_M: f32 = 3.0;
        let scatter = &self.settings.scatter;
        for &center in &layout.settlements {
            for kind in &scatter.vehicles_per_settlement {
                if let Some(frame) = self.find_room(center, scatter.vehicle_ring_m, RADIUS_M) {
                    self.site(frame, "vehicle", kind);
                }
            }
        }
    }

    /// It closes the zones, so that nobody starts out in harsh weather.
    pub(super) fn spawns(&mut self, layout: &Layout) -> Vec<Vec3> {
        for zone in [&layout.snow, &layout.desert] {
            self.claim(zone.center, zone.radius_m + self.settings.scatter.zone_margin_m, 0.0);
        }
        let scatter = &self.settings.scatter;
        let around = |&center| repeat_n((center, scatter.spawn_ring_m), scatter.spawns_per_settlement.into());
        let between = repeat_n((Vec2::ZERO, self.inland_m()), scatter.spawns_between.into());
        let rings = layout.settlements.iter().flat_map(around).chain(between);
        rings
            .filter_map(|(center, ring_m)| Some(self.find_room(center, ring_m, BODY_RADIUS_M)?.origin))
            .collect()
    }

    /// Returns the ring from the middle settlement's edge to halfway down the shore.
    fn inland_m(&self) -> Span {
        let terrain = &self.settings.terrain;
        [self.settings.settlements.radius_m, terrain.inland_m() + terrain.shore_width_m / 2.0]
    }
}
