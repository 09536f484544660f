//! Finding the places that the map's solids close in, so that a body there could never leave.
//!
//! What players have built does not count, since they lock themselves in on purpose. Nor does steep terrain.

use std::collections::{BTreeSet, BinaryHeap};

use super::footing::FLOOR_REACH_M;
use crate::motion::{BODY_RADIUS_M, Built, Geometry, Solid, Vec3Swizzles};
use crate::{Map, Stance, Vec2, Vec3};

/// The search steps from one point of a grid to the next. A body is wider than a step, so no wall fits between two.
const STEP_M: f32 = 0.3;

/// A body that can get this far from where it started is free.
const FREE_M: f32 = 24.0;

/// Bounds one search. A place with this many points around it is no prison.
const MAX_POINTS: usize = 50_000;

/// A point of the grid, and its height in steps.
type Point = [i32; 3];

pub(super) struct Enclosures {
    ground: Geometry,
    /// A body gets over anything this low.
    climb_m: f32,
    spawns: Vec<Vec3>,
    /// The points from which a search has found no way out.
    closed: BTreeSet<Point>,
}

impl Enclosures {
    pub(super) fn new(map: &Map, climb_m: f32) -> Self {
        let mut ground = map.geometry.clone();
        ground.built = Built::default();
        Self { ground, climb_m, spawns: map.spawns.clone(), closed: BTreeSet::new() }
    }

    /// Returns whether a body at `start` could reach neither open country nor a spawn.
    pub(super) fn close_in(&mut self, start: Vec3) -> bool {
        if !self.ground.overlaps_map_solid(&Solid::new(start, Vec3::splat(FREE_M), 0.0)) {
            return false;
        }
        let knee = Vec3::Y * 0.3;
        // An item may lie closer to a wall than a body can stand.
        let mut ahead: Vec<_> = self.around(start, 2).collect();
        ahead.retain(|feet| self.ground.in_sight(start + knee, *feet + knee));
        if ahead.is_empty() {
            // It is in a nook, which a player may well reach into.
            return false;
        }
        let spawns: Vec<_> =
            self.spawns.iter().filter(|spawn| spawn.distance(start) <= 2.0 * FREE_M).collect();
        let mut seen = BTreeSet::new();
        let mut places = Vec::new();
        // The furthest place comes next, so that open ground is crossed in a straight line.
        let mut frontier = BinaryHeap::new();
        loop {
            for feet in ahead {
                if !self.closed.contains(&point_of(feet)) && seen.insert(point_of(feet)) {
                    frontier.push((feet.xz().distance(start.xz()).to_bits(), places.len()));
                    places.push(feet);
                }
            }
            let Some((away_m, index)) = frontier.pop() else { break };
            let feet = places[index];
            if f32::from_bits(away_m) >= FREE_M
                || seen.len() > MAX_POINTS
                || spawns.iter().any(|spawn| spawn.distance(feet) <= 1.5 * STEP_M)
            {
                return false;
            }
            ahead = self.around(feet, 1).collect();
        }
        self.closed.append(&mut seen);
        true
    }

    /// Returns where a body from `from` would stand at each point of the grid within so many steps, if it has room.
    fn around(&self, from: Vec3, steps: i32) -> impl Iterator<Item = Vec3> {
        let [x, _, z] = point_of(from);
        let points = (x - steps..=x + steps).flat_map(move |x| (z - steps..=z + steps).map(move |z| (x, z)));
        points.filter_map(move |(x, z)| self.stand(Vec2::new(x as f32, z as f32) * STEP_M, from.y))
    }

    fn stand(&self, at: Vec2, from_y: f32) -> Option<Vec3> {
        let floor_at =
            |at: Vec2| self.ground.floor_at(Vec3::new(at.x, from_y + self.climb_m - FLOOR_REACH_M, at.y));
        let with_room =
            |y: f32| Some(Vec3::new(at.x, y, at.y)).filter(|feet| self.ground.fits(*feet, Stance::Crouched));
        // A body is carried by a step or a ledge that is only under its rim.
        let under_rim = || {
            let sides = (0..9).map(|side| Vec2::new((side % 3 - 1) as f32, (side / 3 - 1) as f32));
            sides.map(|side| floor_at(at + side.normalize_or_zero() * BODY_RADIUS_M)).fold(f32::MIN, f32::max)
        };
        with_room(floor_at(at)).or_else(|| with_room(under_rim()))
    }
}

fn point_of(feet: Vec3) -> Point {
    (feet / STEP_M).round().as_ivec3().into()
}
