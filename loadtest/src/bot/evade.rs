//! Running from creatures, and creeping past them.

use std::time::{Duration, Instant};

use lambeer_client::{Doing, Gait, Input, Session, Stance, Stat, Vec3};

use super::context::Context;
use crate::behaviour::Behaviour;

/// A bot looks for threats this often, since a look goes through all that it sees.
const LOOK_EVERY: Duration = Duration::from_millis(300);

/// Any bot runs from a creature that is hunting this near it, and sprints from one that is nearer still.
const RUN_M: f32 = 12.0;
const SPRINT_M: f32 = 4.0;

/// Loot and beds are in the settlements, among the zombies. So a bot that is after those presses on above this Health.
const BOLD_HEALTH: f64 = 40.0;

/// A bot that flees also keeps this far from one that has not noticed it.
const WARY_M: f32 = 20.0;

/// A bot that sneaks crouches this near one.
const CROUCH_M: f32 = 35.0;

/// A hostile creature, as a bot sees it.
pub(super) struct Threat {
    position: Vec3,
    is_hunting: bool,
}

/// Returns the hostile creatures within `radius_m` of a place, and any other that is attacking.
pub(super) fn threats(session: &Session, here: Vec3, radius_m: f32) -> impl Iterator<Item = Threat> {
    let mirror = session.mirror();
    mirror.entities().filter(|entity| entity.id().is_creature()).filter_map(move |entity| {
        let placement = Some(entity.placement()).filter(|it| it.position.distance(here) < radius_m)?;
        let is_hunting =
            matches!(placement.pose.doing(), Doing::Chasing | Doing::Attacking | Doing::Charging);
        (is_hunting || mirror.species(entity)?.1.is_hostile)
            .then_some(Threat { position: placement.position, is_hunting })
    })
}

#[derive(Default)]
pub(super) struct Evader {
    look_at: Option<Instant>,
    /// The input with which it is running away.
    flight: Option<Input>,
    pub(super) is_creeping: bool,
}

impl Evader {
    /// Returns whether the bot is running away, and so has no time for anything else.
    pub(super) fn flee(&mut self, cx: &mut Context) -> bool {
        if self.look_at.is_none_or(|at| cx.now >= at) {
            self.look_at = Some(cx.now + LOOK_EVERY);
            let was_fleeing = self.flight.is_some();
            self.look(cx);
            if was_fleeing && self.flight.is_none() {
                cx.session.set_input(Input { forward: 0, ..cx.session.input() });
            }
        }
        self.flight.inspect(|input| cx.session.set_input(*input)).is_some()
    }

    fn look(&mut self, cx: &Context) {
        let sneaks = cx.behaviour == Behaviour::Sneak;
        let near: Vec<_> = threats(cx.session, cx.here, if sneaks { CROUCH_M } else { WARY_M }).collect();
        self.is_creeping = sneaks && !near.is_empty();
        let is_bold = cx.behaviour.needs_houses()
            && cx.session.mirror().stat(Stat::Health).is_some_and(|health| health > BOLD_HEALTH);
        let is_feared = |threat: &&Threat| {
            cx.behaviour == Behaviour::Flee
                || (!is_bold && threat.is_hunting && threat.position.distance(cx.here) < RUN_M)
        };
        // The nearest count for most.
        let pushes = near
            .iter()
            .filter(is_feared)
            .map(|it| (cx.here - it.position).with_y(0.0) / it.position.distance_squared(cx.here));
        let is_close = near.iter().any(|it| it.is_hunting && it.position.distance(cx.here) < SPRINT_M);
        self.flight =
            pushes.sum::<Vec3>().try_normalize().and_then(|away| way_out(cx, away)).map(|yaw_degrees| {
                let mut input = Input {
                    forward: 127,
                    gait: if is_close { Gait::Sprint } else { Gait::Jog },
                    ..Input::default()
                };
                input.set_look(yaw_degrees, 0.0);
                input
            });
    }
}

/// Returns the yaw that is nearest to a direction and has a few metres of room.
fn way_out(cx: &Context, away: Vec3) -> Option<f32> {
    let geometry = cx.session.geometry()?;
    let straight = (-away.x).atan2(-away.z).to_degrees();
    [0.0, 45.0, -45.0, 90.0, -90.0].map(|turn| straight + turn).into_iter().find(|yaw_degrees| {
        let mut input = Input::default();
        input.set_look(*yaw_degrees, 0.0);
        let ahead = (1..=6).map(|step| cx.here + input.heading() * step as f32 * 0.5);
        { ahead }.all(|at| geometry.fits(at.with_y(geometry.floor_at(at)), Stance::Standing))
    })
}
