//! Asking for the movement that follows a path. A trip and its plan both go by this.

use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::{Actor, Input, Vec2, World};

use crate::navigation::Navigation;

/// A point counts as reached from this near.
const NEAR_M: f32 = 0.02;

/// A body that gets no nearer to its next point for this long has been blocked.
const PATIENCE_S: f32 = 3.0;

/// What to do next.
pub(crate) enum Step {
    /// Holding this for so many ticks does not pass the next point.
    Go(Input, u32),
    Arrived,
    Blocked,
}

/// What is left of a path.
#[derive(Default)]
pub(crate) struct PathFollower {
    /// The last one first.
    points: Vec<Vec2>,
    /// The least distance to the next point so far, and the time since.
    nearest: Option<(f32, f32)>,
}

impl PathFollower {
    pub(crate) fn new(mut points: Vec<Vec2>) -> Self {
        points.reverse();
        Self { points, nearest: None }
    }

    /// The caller must hold what this asks for as long as it says, which is `most_ticks` at most.
    pub(crate) fn step(
        &mut self,
        navigation: &Navigation,
        world: &World,
        body: &Actor,
        most_ticks: u32,
    ) -> Step {
        let here = body.position().xz();
        while self.points.pop_if(|next| next.distance(here) < NEAR_M).is_some() {
            self.nearest = None;
        }
        let Some(ahead) = self.points.last().map(|next| *next - here) else { return Step::Arrived };
        let dt_s = world.clock().dt_s() as f32;
        let distance_m = ahead.length();
        let ticks = distance_m / (navigation.walk_m_per_s * body.limits().speed * dt_s);
        let held = (ticks as u32).clamp(1, most_ticks);

        let (nearest_m, since_s) = self.nearest.get_or_insert((distance_m, 0.0));
        if distance_m < *nearest_m - NEAR_M {
            *nearest_m = distance_m;
            *since_s = 0.0;
        } else if *since_s > PATIENCE_S {
            return Step::Blocked;
        }
        *since_s += held as f32 * dt_s;

        // The last step of a leg is a short one, so that no corner is cut.
        let mut input = Input { forward: (ticks.min(1.0) * 127.0).ceil() as i8, ..Input::default() };
        input.set_look(libm::atan2f(-ahead.x, -ahead.y).to_degrees(), 0.0);
        Step::Go(input, held)
    }
}
