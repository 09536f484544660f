//! Which way a body has lately faced.

use lambeer_motion::{Input, Vec3};

/// An attack or an interaction goes within this of where its body faces.
const MAX_DEGREES: f32 = 30.0;

/// What is this near on the ground plan is underfoot, and faced from any side.
const UNDERFOOT_M: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facing {
    /// The views of the frames before the present one, newest first. A press falls between two commands, and may
    /// arrive a frame or two late.
    earlier: [Input; 3],
    /// The yaw that the body has been turned to, and for how many more frames.
    turned: Option<(u16, u16)>,
}

impl Facing {
    /// Moves on from a frame.
    pub(crate) fn pass(&mut self, last: Input) {
        self.earlier.rotate_right(1);
        self.earlier[0] = last;
        self.turned = self.turned.and_then(|(yaw, left)| Some((yaw, left.checked_sub(1)?)));
    }

    /// Returns where the body faces, given where its player looks.
    pub(crate) fn of(&self, look: Input) -> Input {
        Input { yaw: self.turned.map_or(look.yaw, |(yaw, _)| yaw), ..look }
    }

    pub(crate) fn covers(&self, look: Input, direction: &Input) -> bool {
        [look].iter().chain(&self.earlier).any(|look| self.of(*look).degrees_from(direction) <= MAX_DEGREES)
    }

    /// Turns the body along `offset`, unless it already faces near enough that way.
    pub(crate) fn turn(&mut self, look: Input, offset: Vec3, frames: u16) {
        let mut toward = Input::default();
        toward.set_look(libm::atan2f(-offset.x, -offset.z).to_degrees(), 0.0);
        let is_aside = Input { pitch: 0, ..self.of(look) }.degrees_from(&toward) > MAX_DEGREES;
        if is_aside && offset.with_y(0.0).length() > UNDERFOOT_M {
            self.turned = Some((toward.yaw, frames));
        }
    }
}
