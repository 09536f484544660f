//! Running the player's own movement ahead of the server, and mending it when the server disagrees.

use std::collections::VecDeque;

use lambeer_motion::{Geometry, Input, Limits, Motion, Tuning, Vec3, VehicleMotion, step};

use crate::vehicles::Driving;

/// How many unconfirmed steps are kept: two seconds' worth at the highest tick rate.
const MAX_STEPS: usize = 256;

/// How many confirmed positions are kept, for drawing a body that is not predicted.
const MAX_TRAIL: usize = 8;

/// A disagreement smaller than this is mended without being called a correction.
const VISIBLE_M: f32 = 0.001;

/// Consecutive positions further apart than this are a teleport, which is not smoothed.
const TELEPORT_M: f32 = 10.0;

/// All that is predicted of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub(crate) body: Motion,
    /// The vehicle that the player rides.
    pub(crate) vehicle: Option<VehicleMotion>,
}

/// What a step needs, all of it from the server.
pub(crate) struct Physics<'a> {
    pub(crate) geometry: &'a Geometry,
    pub(crate) tuning: &'a Tuning,
    pub(crate) limits: &'a Limits,
    pub(crate) driving: Option<&'a Driving>,
    pub(crate) dt_s: f64,
}

impl Physics<'_> {
    fn next(&self, mut moment: Moment, input: &Input) -> Moment {
        let dt_s = self.dt_s as f32;
        match self.driving {
            Some(driving) => driving.step(self.geometry, &mut moment, input, dt_s),
            None => _ = step(self.geometry, self.tuning, self.limits, &mut moment.body, input, dt_s),
        }
        moment.body.breath.recover(&self.limits.stamina, self.dt_s);
        moment
    }
}

#[derive(Debug)]
struct Step {
    frame: u32,
    input: Input,
    predicted: Option<Moment>,
}

#[derive(Debug, Default)]
pub(crate) struct Prediction {
    steps: VecDeque<Step>,
    /// The newest motion: predicted if it can be, else the server's.
    present: Option<Moment>,
    /// How far the newest step turned the player's vehicle.
    last_turn_degrees: f32,
    limits: Limits,
    trail: VecDeque<(u32, Vec3)>,
    corrections: u64,
}

impl Prediction {
    pub(crate) fn present(&self) -> Option<&Motion> {
        self.present.as_ref().map(|moment| &moment.body)
    }

    /// Returns the player's vehicle once a `share` of the newest step's time is up. Its position is that of the whole step.
    pub(crate) fn vehicle(&self, share: f32) -> Option<VehicleMotion> {
        let vehicle = self.present?.vehicle?;
        let yaw_degrees = vehicle.yaw_degrees - self.last_turn_degrees * (1.0 - share.clamp(0.0, 1.0));
        Some(VehicleMotion { yaw_degrees, ..vehicle })
    }

    pub(crate) fn corrections(&self) -> u64 {
        self.corrections
    }

    pub(crate) fn forget_steps(&mut self) {
        self.steps.clear();
    }

    /// Adds the step of `frame`. Without physics it is only remembered. Returns how far it moved the body.
    pub(crate) fn step(&mut self, frame: u32, input: Input, physics: Option<&Physics>) -> Vec3 {
        if self.trail.back().is_some_and(|(confirmed, _)| frame <= *confirmed) {
            return Vec3::ZERO;
        }
        let predicted = self.present.zip(physics).map(|(motion, physics)| physics.next(motion, &input));
        let yaw_of = |moment: Option<Moment>| Some(moment?.vehicle?.yaw_degrees);
        let turn_degrees = yaw_of(predicted).zip(yaw_of(self.present)).map_or(0.0, |(to, from)| to - from);
        self.last_turn_degrees = (turn_degrees + 180.0).rem_euclid(360.0) - 180.0;
        let moved = self.move_to(predicted);
        if self.steps.len() == MAX_STEPS {
            self.steps.pop_front();
        }
        self.steps.push_back(Step { frame, input, predicted });
        moved
    }

    /// Makes a motion the newest, if there is one, and returns how far that moved the body.
    fn move_to(&mut self, motion: Option<Moment>) -> Vec3 {
        let moved =
            motion.zip(self.present).map_or(Vec3::ZERO, |(to, from)| to.body.position - from.body.position);
        self.present = motion.or(self.present);
        moved
    }

    /// Takes the server's word for `frame`, and runs the later steps again unless it was foreseen. Returns how far
    /// that moved the body.
    pub(crate) fn confirm(&mut self, frame: u32, truth: Moment, physics: Option<&Physics>) -> Vec3 {
        if self.trail.len() == MAX_TRAIL {
            self.trail.pop_front();
        }
        self.trail.push_back((frame, truth.body.position));
        let confirmed = std::iter::from_fn(|| self.steps.pop_front_if(|step| step.frame <= frame)).last();
        let foreseen = confirmed.filter(|step| step.frame == frame).and_then(|step| step.predicted);
        if let Some(physics) = physics {
            let same_limits = std::mem::replace(&mut self.limits, *physics.limits) == *physics.limits;
            if same_limits && foreseen == Some(truth) {
                return Vec3::ZERO;
            }
            let was_off = foreseen
                .is_some_and(|foreseen| foreseen.body.position.distance(truth.body.position) > VISIBLE_M);
            self.corrections += u64::from(was_off);
        }
        let mut motion = truth;
        for step in &mut self.steps {
            step.predicted = physics.map(|physics| physics.next(motion, &step.input));
            motion = step.predicted.unwrap_or(motion);
        }
        self.move_to(Some(motion))
    }

    /// Returns the server's position of the body at a fractional frame.
    pub(crate) fn trail_at(&self, frame: f64) -> Option<Vec3> {
        let after = self.trail.partition_point(|(at, _)| f64::from(*at) <= frame);
        let (from_frame, from) = *self.trail.get(after.saturating_sub(1))?;
        Some(match self.trail.get(after).filter(|(_, to)| after > 0 && to.distance(from) < TELEPORT_M) {
            Some((to_frame, to)) => {
                from.lerp(*to, ((frame - f64::from(from_frame)) / f64::from(to_frame - from_frame)) as f32)
            }
            None => from,
        })
    }
}
