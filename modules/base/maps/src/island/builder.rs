//! Puts things on the finished terrain, and keeps them apart.

use lambeer_motion::{Geometry, Solid, Vec2, Vec3};

use super::layout::Disc;
use super::settings::Span;
use super::{Dice, Layout, Settings};
use crate::Site;
pub(super) use crate::frame::Frame;

/// How many places are tried for one thing before it is left out.
const ATTEMPTS: usize = 40;

pub(super) struct Builder<'a> {
    pub(super) settings: &'a Settings,
    pub(super) dice: Dice,
    pub(super) solids: Vec<Solid>,
    pub(super) materials: Vec<(String, u32)>,
    pub(super) sites: Vec<Site>,
    land: &'a Geometry,
    claims: Vec<Disc>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(settings: &'a Settings, layout: &Layout, land: &'a Geometry, dice: Dice) -> Self {
        let claims = layout.crags.iter().map(|crag| crag.foot).collect();
        Self { settings, dice, solids: Vec::new(), materials: Vec::new(), sites: Vec::new(), land, claims }
    }

    /// Keeps later things out of a disc, and returns a frame on the ground at its middle.
    pub(super) fn claim(&mut self, center: Vec2, radius_m: f32, yaw_degrees: f32) -> Frame {
        self.claims.push(Disc { center, radius_m });
        Frame { origin: Vec3::new(center.x, self.land.height_at(center.x, center.y), center.y), yaw_degrees }
    }

    /// Claims a free disc of gentle ground, somewhere in a ring.
    pub(super) fn find_room(&mut self, around: Vec2, ring_m: Span, radius_m: f32) -> Option<Frame> {
        let scatter = &self.settings.scatter;
        let center = (0..ATTEMPTS).map(|_| self.dice.in_ring(around, ring_m)).find(|&center| {
            self.land.slope_degrees_at(center.x, center.y) <= scatter.max_slope_degrees
                && Disc { center, radius_m }.is_clear_of(&self.claims, scatter.gap_m)
        })?;
        let yaw_degrees = self.dice.yaw_degrees();
        Some(self.claim(center, radius_m, yaw_degrees))
    }

    /// Adds a box, given the middle of its base in `frame`.
    pub(super) fn block(&mut self, frame: Frame, base: Vec3, size_m: Vec3, material: &str) {
        crate::push_material(&mut self.materials, material);
        let Frame { origin, yaw_degrees } = frame.child(base + Vec3::Y * size_m.y / 2.0, 0.0);
        self.solids.push(Solid::new(origin, size_m / 2.0, yaw_degrees));
    }

    pub(super) fn site(&mut self, frame: Frame, kind: &str, tag: &str) {
        let Frame { origin: position, yaw_degrees } = frame;
        self.sites.push(Site { kind: kind.into(), position, yaw_degrees, tag: tag.into() });
    }
}

/// Returns the radius of the disc around a box.
pub(super) fn footprint_m(size_m: Vec3) -> f32 {
    size_m.with_y(0.0).length() / 2.0
}
