//! Upright boxes, and how a body's circle meets one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};
use serde::{Deserialize, Serialize};

use super::{Geometry, Patch, SKIN_M};
use crate::{BODY_RADIUS_M, Stance};

/// A box, turned about the vertical.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solid {
    /// Where the middle of the box is.
    pub center: Vec3,
    /// Half its size along each of its own axes.
    pub half: Vec3,
    /// How far it is turned to the left.
    pub yaw_degrees: f32,
}

impl Solid {
    /// Makes a box with this middle and half size.
    pub fn new(center: Vec3, half: Vec3, yaw_degrees: f32) -> Self {
        Self { center, half, yaw_degrees }
    }

    /// Returns the corners of its footprint, each moved out by `margin_m` along both sides.
    pub fn corners(&self, margin_m: f32) -> [Vec2; 4] {
        let Collider { center, half, axis, .. } = Collider::new(self);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|side| center + axis.rotate((half + margin_m) * Vec2::from(side)))
    }

    /// Returns the point of it that is nearest to `point`, and at least `inset_m` inside it if it is that thick.
    #[doc(hidden)]
    pub fn nearest_point(&self, point: Vec3, inset_m: f32) -> Vec3 {
        let collider = Collider::new(self);
        let half = (self.half - inset_m).max(Vec3::ZERO);
        let local = collider.to_local(point.xz() - collider.center).min(half.xz()).max(-half.xz());
        let offset = collider.axis.rotate(local);
        self.center + Vec3::new(offset.x, (point.y - self.center.y).min(half.y).max(-half.y), offset.y)
    }

    /// Returns whether a body with its feet at `feet` would be inside it.
    #[doc(hidden)]
    pub fn overlaps_body(&self, feet: Vec3, stance: Stance) -> bool {
        Collider::new(self).overlaps_body(feet, stance)
    }

    /// Returns whether it and another box share any room.
    #[doc(hidden)]
    pub fn overlaps(&self, other: &Solid) -> bool {
        Collider::new(self).overlaps(&Collider::new(other))
    }

    /// Returns how far along a ray it is, unless the ray starts in it, or `target` is in it or just over it.
    pub(crate) fn shields(
        &self,
        target: Option<Vec3>,
        origin: Vec3,
        direction: Vec3,
        max_m: f32,
    ) -> Option<f32> {
        let collider = Collider::new(self);
        let holds = |point: Vec3| {
            collider.is_within(point.xz(), SKIN_M)
                && (point.y - self.center.y).abs() <= self.half.y + Stance::Standing.height_m()
        };
        collider
            .cast_ray(origin, direction, max_m)
            .filter(|_| !collider.contains(origin) && !target.is_some_and(holds))
    }

    pub(super) fn validate(&self, map_size_m: f32) -> Result<(), String> {
        let edge_m = map_size_m / 2.0;
        if !(self.center.is_finite() && self.half.is_finite() && self.yaw_degrees.is_finite()) {
            Err("its numbers must be finite".into())
        } else if self.half.min_element() < SKIN_M || self.half.xz().max_element() > map_size_m {
            Err(format!("it must be at least 1 cm thick and fit the map, not measure {}", self.half * 2.0))
        } else if self.center.xz().abs().max_element() > edge_m {
            Err(format!("its centre {} is beyond the map's edge at {edge_m} m", self.center))
        } else if self.center.y.abs() + self.half.y > Geometry::MAX_HEIGHT_M {
            Err(format!("it must lie within {} m of zero height", Geometry::MAX_HEIGHT_M))
        } else {
            Ok(())
        }
    }
}

/// A [`Solid`] in the form that queries want: a footprint and a range of heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Collider {
    pub(crate) bottom_y: f32,
    pub(crate) top_y: f32,
    center: Vec2,
    half: Vec2,
    /// Where its own X axis points.
    axis: Vec2,
}

impl Collider {
    pub(super) fn new(solid: &Solid) -> Self {
        let (sin, cos) = libm::sincosf(solid.yaw_degrees.to_radians());
        Self {
            bottom_y: solid.center.y - solid.half.y,
            top_y: solid.center.y + solid.half.y,
            center: solid.center.xz(),
            half: solid.half.xz(),
            axis: Vec2::new(cos, -sin),
        }
    }

    pub(super) fn to_solid(self) -> Solid {
        let half_y = (self.top_y - self.bottom_y) / 2.0;
        Solid::new(
            Vec3::new(self.center.x, self.bottom_y + half_y, self.center.y),
            Vec3::new(self.half.x, half_y, self.half.y),
            libm::atan2f(-self.axis.y, self.axis.x).to_degrees(),
        )
    }

    /// Returns the corners of a rectangle around every place from which a body could touch it.
    pub(super) fn reach(&self) -> (Vec2, Vec2) {
        let extent = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.y;
        let extent = extent + (BODY_RADIUS_M + SKIN_M);
        (self.center - extent, self.center + extent)
    }

    /// Returns whether it takes up some of the heights between two, beyond touching them.
    pub(crate) fn spans(&self, low_y: f32, high_y: f32) -> bool {
        self.top_y > low_y + SKIN_M && self.bottom_y < high_y - SKIN_M
    }

    /// Returns whether its footprint comes within `radius_m` of `at`.
    pub(crate) fn is_within(&self, at: Vec2, radius_m: f32) -> bool {
        let outside = (self.to_local(at - self.center).abs() - self.half).max(Vec2::ZERO);
        outside.length_squared() <= radius_m * radius_m
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        (self.bottom_y..=self.top_y).contains(&point.y) && self.is_within(point.xz(), 0.0)
    }

    pub(super) fn overlaps_body(&self, feet: Vec3, stance: Stance) -> bool {
        self.spans(feet.y, feet.y + stance.height_m()) && self.is_within(feet.xz(), BODY_RADIUS_M - SKIN_M)
    }

    /// Two boxes overlap unless a line along a side of one parts them.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let extent_m = |of: &Self, along: Vec2| of.to_local(along).abs().dot(of.half);
        self.spans(other.bottom_y, other.top_y)
            && [self.axis, self.axis.perp(), other.axis, other.axis.perp()].into_iter().all(|along| {
                (other.center - self.center).dot(along).abs()
                    < extent_m(self, along) + extent_m(other, along) - SKIN_M
            })
    }

    /// Returns the shortest move that takes a body at `at` off its footprint, if one is needed.
    pub(crate) fn push(&self, at: Vec2) -> Option<Vec2> {
        let local = self.to_local(at - self.center);
        let beyond = local.abs() - self.half;
        let outside = beyond.max(Vec2::ZERO);
        if outside.length_squared() >= BODY_RADIUS_M * BODY_RADIUS_M {
            return None;
        }
        let push = match outside.try_normalize() {
            Some(away) => away * BODY_RADIUS_M - outside,
            None if beyond.x > beyond.y => Vec2::X * (BODY_RADIUS_M - beyond.x),
            None => Vec2::Y * (BODY_RADIUS_M - beyond.y),
        };
        Some(self.axis.rotate(push * local.signum()))
    }

    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3, max_m: f32) -> Option<f32> {
        let lift = |plan: Vec2, y: f32| Vec3::new(plan.x, y, plan.y);
        let ray = Ray::new(
            lift(self.to_local(origin.xz() - self.center), origin.y),
            lift(self.to_local(direction.xz()), direction.y),
        );
        Aabb::new(lift(-self.half, self.bottom_y), lift(self.half, self.top_y))
            .cast_local_ray(&ray, max_m, true)
    }

    /// Returns a point and a level direction of the upright plane through its middle that shows widest along `view`.
    pub(super) fn widest_plane(&self, view: Vec2) -> (Vec2, Vec2) {
        let shown = self.to_local(view.perp()).abs() * self.half;
        (self.center, if shown.x >= shown.y { self.axis } else { self.axis.perp() })
    }

    /// Returns whether its footprint comes within `radius_m` of an endless line.
    pub(super) fn nears_line(&self, origin: Vec2, direction: Vec2, radius_m: f32) -> bool {
        let across = direction.perp();
        (self.center - origin).dot(across).abs() <= radius_m + self.to_local(across).abs().dot(self.half)
    }

    /// Returns the ends of a level line through it that shows wide along `view`. For a wall it is the line down its middle,
    /// which crosses that of the next wall at a corner.
    pub(super) fn widest_line(&self, view: Vec2) -> [Vec2; 2] {
        /// Rounding must leave no crack between two walls that touch.
        const OVERLAP_M: f32 = 0.001;
        let half = self.half + OVERLAP_M;
        let side = self.to_local(view.perp());
        let end = match half.x / half.y {
            3.0.. => half * Vec2::X,
            ..0.33 => half * Vec2::Y,
            _ => half.copysign(side),
        };
        [-end, end].map(|end| self.center + self.axis.rotate(end))
    }

    /// Returns where the upright plane through `origin` cuts it, in metres `along` the plane and in height.
    pub(super) fn slice(&self, origin: Vec2, along: Vec2) -> Option<Patch> {
        let start = self.to_local(origin - self.center);
        let direction = self.to_local(along);
        let [a, b] = [-self.half, self.half].map(|side| (side - start) / direction);
        let from_m = a.min(b).max_element();
        let to_m = a.max(b).min_element();
        (from_m < to_m)
            .then(|| Patch { low: Vec2::new(from_m, self.bottom_y), high: Vec2::new(to_m, self.top_y) })
    }

    fn to_local(self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }
}
