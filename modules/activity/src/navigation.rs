//! How bodies walk, and which floor a destination is on.

use lambeer_sim::motion::{self, Geometry, Vec3Swizzles, Walker};
use lambeer_sim::{Vec2, Vec3};

/// A destination with no height is on the traveller's own floor, if that has room there and is no further than this.
const SAME_BUILDING_M: f32 = 20.0;

/// Floors that are this close in height are one.
const SAME_FLOOR_M: f32 = 0.5;

/// A place on the ground plan, and the height of its floor if the player has said.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Destination {
    pub(crate) at: Vec2,
    pub(crate) y: Option<f32>,
}

impl From<[f32; 2]> for Destination {
    fn from(at: [f32; 2]) -> Self {
        Self { at: at.into(), y: None }
    }
}

impl From<[f32; 3]> for Destination {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { at: Vec2::new(x, z), y: Some(y) }
    }
}

/// What finding and following a path need to know of the movement rules.
pub(crate) struct Navigation {
    pub(crate) walker: Walker,
    pub(crate) walk_m_per_s: f32,
}

impl Navigation {
    pub(crate) fn new(body: &motion::Tuning) -> Self {
        Self { walker: Walker::new(body), walk_m_per_s: body.walk_m_per_s }
    }

    /// Returns where a traveller who is now at `from` would stand at a destination, if they could.
    pub(crate) fn footing(&self, map: &Geometry, from: Vec3, to: Destination) -> Option<Vec3> {
        let floors = self.walker.floors(map, to.at).into_iter();
        match to.y {
            Some(y) => floors.min_by(|a, b| (a.y - y).abs().total_cmp(&(b.y - y).abs())),
            None => {
                let is_own = |feet: &Vec3| {
                    (feet.y - from.y).abs() <= SAME_FLOOR_M
                        && feet.xz().distance(from.xz()) <= SAME_BUILDING_M
                };
                floors.clone().find(is_own).or({ floors }.next())
            }
        }
    }
}
