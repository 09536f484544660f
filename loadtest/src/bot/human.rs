//! Aiming as a person does: late, by degrees, and unsteadily.

use std::time::Instant;

use lambeer_client::Input;
use rand::{Rng, RngExt};

use super::context::Context;

/// How much of its tremor is left after one command.
const TREMOR_KEPT: f32 = 0.85;

/// It fires once its crosshair is this near where it is trying to put it.
const NEAR_ENOUGH_DEGREES: f32 = 4.0;

pub(super) struct HumanAim {
    /// The share of the way to its target that it turns in one command.
    quickness: f32,
    /// The largest twitch of its hand in one command.
    twitch_degrees: f32,
    tremor: [f32; 2],
    target: Option<u32>,
    reacts_at: Option<Instant>,
}

impl HumanAim {
    /// Makes one person's. The best are three times as steady as the worst, and twice as quick.
    pub(super) fn new(rng: &mut impl Rng) -> Self {
        let skill: f32 = rng.random();
        let twitch_degrees = 1.2 - 0.8 * skill;
        Self {
            quickness: 0.25 + 0.25 * skill,
            twitch_degrees,
            tremor: [0.0; 2],
            target: None,
            reacts_at: None,
        }
    }

    /// Takes the session's view as the one that is wanted, and goes only part of the way there `from` the last. Returns
    /// whether it would fire.
    pub(super) fn follow(&mut self, cx: &mut Context, target: Option<u32>, from: Input) -> bool {
        if std::mem::replace(&mut self.target, target) != target {
            self.reacts_at = Some(cx.in_ms(180..320));
        }
        let wanted = cx.session.input();
        let share = if self.reacts_at.is_some_and(|at| cx.now < at) { 0.0 } else { self.quickness };
        self.tremor =
            self.tremor.map(|it| it * TREMOR_KEPT + cx.rng.random_range(-1.0..1.0) * self.twitch_degrees);
        let left_degrees = f32::from(wanted.yaw.wrapping_sub(from.yaw) as i16) * 360.0 / 65_536.0;
        let up_degrees = wanted.pitch_degrees() - from.pitch_degrees();
        let mut look = wanted;
        look.set_look(
            from.yaw_degrees() + (left_degrees + self.tremor[0]) * share,
            from.pitch_degrees() + (up_degrees + self.tremor[1]) * share,
        );
        cx.session.set_input(look);
        share > 0.0 && look.degrees_from(&wanted) < NEAR_ENOUGH_DEGREES
    }
}
