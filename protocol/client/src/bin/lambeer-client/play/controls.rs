//! Turning the keys and the cursor of a top-down view into a third-person body's input.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lambeer_client::descriptions::Target;
use lambeer_client::messages::{Hand, Strike};
use lambeer_client::{Aim, AimButton, BodyPart, Gait, Input, Session, Stance, Vec2, Vec3, view};
use serde::Deserialize;

use super::building::{Tools, Work};
use crate::weapons::{aim_at, held_weapons};

/// With no body under the cursor, the crosshair is this far above the floor there: at a chest.
const CHEST_M: f32 = 1.2;

/// A nearer cursor gives only a direction, or the view would be at the player's own feet.
const NEAREST_M: f32 = 5.0;

/// A lob leaves at this angle, which carries a bottle about 27 m.
const LOB_DEGREES: f32 = 25.0;

/// What is held down, and where the cursor is.
#[derive(Deserialize)]
pub(super) struct Held {
    /// Along x and z, whichever way the body faces.
    toward: [i8; 2],
    gait: Gait,
    /// The left hand's and the right's.
    triggers: [bool; 2],
    /// The place under the cursor, as x and z.
    cursor: Option<[f32; 2]>,
    /// The body that is drawn there.
    target: Option<u32>,
    /// Whether the player aims at that body's head or weak point. With no body there, a throw is a lob.
    #[serde(default)]
    is_high: bool,
    #[serde(default)]
    tools: Tools,
}

/// A key or a button that was pressed. What is particular to a module comes as one of the last two.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Press {
    Jump,
    Stance {
        stance: Stance,
    },
    AimDown,
    /// The page times the press, so that a slow request cannot make a hold of a tap.
    AimUp {
        held_ms: u32,
    },
    Attack {
        hand: Hand,
        strike: Strike,
    },
    BuildMode {
        is_on: bool,
    },
    Build {
        work: Work,
    },
    /// A button of the server's panel. With none, that is only closed.
    Panel {
        button: Option<usize>,
    },
    /// One of the verbs that the server offers.
    Verb {
        target: Target,
        id: String,
    },
    /// An action that takes the player's own text or place, by its name on the wire.
    Send {
        name: String,
        fields: serde_json::Value,
    },
}

#[derive(Default)]
pub(super) struct Controls {
    aim: AimButton,
    aim_pressed_at: Option<Instant>,
    pub(super) tools: Tools,
}

impl Controls {
    pub(super) fn press(&mut self, press: Press, session: &mut Session, now: Instant) -> Result<()> {
        match press {
            Press::Jump => session.jump()?,
            Press::Stance { stance } => session.set_input(Input { stance, ..session.input() }),
            Press::AimDown => {
                self.aim.press(now);
                self.aim_pressed_at = Some(now);
            }
            Press::AimUp { held_ms } => {
                if let Some(pressed_at) = self.aim_pressed_at.take() {
                    self.aim.release(pressed_at + Duration::from_millis(held_ms.into()));
                }
            }
            Press::Attack { hand, strike } => session.attack(now, hand, strike)?,
            Press::BuildMode { is_on } => session.set_build_mode(is_on)?,
            Press::Build { work } => self.tools.work(work, session, now)?,
            Press::Panel { button: Some(index) } => _ = view::press_button(session, index)?,
            Press::Panel { button: None } => view::close_panel(session),
            Press::Verb { target, id } => {
                session
                    .invoke(&view::find_verb(session, target, &id).context("You can no longer do that.")?)?;
            }
            Press::Send { name, fields } => {
                let archive = lambeer_wire::json::archive(&name, &fields)
                    .context("The page sent an action that is not known.")?;
                session.act_named(&name, &archive)?;
            }
        }
        Ok(())
    }

    pub(super) fn hold(&mut self, held: &Held, session: &mut Session, now: Instant) {
        self.tools.clone_from(&held.tools);
        look(held, session, now);
        if !session.mirror().limits().can_aim || !session.mirror().is_alive() {
            self.aim.cancel();
        }
        let input = session.input();
        let toward = Vec3::new(held.toward[0].into(), 0.0, held.toward[1].into()).normalize_or_zero();
        let [forward, right] = match session.mirror().ride() {
            // The keys are pedals and a wheel, and each is pressed all the way.
            Some(_) => [-held.toward[1].signum(), held.toward[0].signum()].map(|axis| axis * 127),
            None => [input.heading(), input.heading().cross(Vec3::Y)]
                .map(|axis| (toward.dot(axis) * 127.0).round() as i8),
        };
        session.set_input(Input { forward, right, gait: held.gait, aim: self.aim.aim(now), ..input });
        for hand in Hand::BOTH {
            session.hold_trigger(hand, held.triggers[hand as usize]);
        }
    }

    pub(super) fn release(&mut self, session: &mut Session) {
        self.aim.cancel();
        session.set_input(Input { forward: 0, right: 0, aim: Aim::Hip, ..session.input() });
        for hand in Hand::BOTH {
            session.hold_trigger(hand, false);
        }
    }
}

fn look(held: &Held, session: &mut Session, now: Instant) {
    let (Some([x, z]), Some(here)) = (held.cursor, session.position(now)) else { return };
    let viewpoint =
        view::player(session, now).and_then(|player| player.viewpoint).map(|(_, position)| position);
    let Some(direction) = (Vec3::new(x, 0.0, z) - viewpoint.unwrap_or(here).with_y(0.0)).try_normalize()
    else {
        return;
    };
    let is_lob =
        held.is_high && held.target.is_none() && held_weapons(session).any(|weapon| weapon.is_throwable);
    if viewpoint.is_some() || is_lob {
        let mut input = session.input();
        let pitch_degrees = if viewpoint.is_some() { 0.0 } else { LOB_DEGREES };
        input.set_look((-direction.x).atan2(-direction.z).to_degrees(), pitch_degrees);
        return session.set_input(input);
    }
    if let Some(spot) = held.target.filter(|_| held.is_high).and_then(|body| session.weak_spot(now, body)) {
        return aim_at(session, spot);
    }
    if let Some(point) = low_piece_at(session, Vec2::new(x, z)).filter(|_| held.target.is_none()) {
        return aim_at(session, point);
    }
    let target = session.bodies(now).find(|(id, _)| Some(*id) == held.target);
    // Upstairs in a structure the far side of a wall has no floor, and a blow must not go down to the ground there.
    let floor_y = view::piece_at(session, Vec2::new(x, z), false).map_or(f32::MIN, |piece| piece.position.y);
    let point = target.map(|(_, body)| body.center(BodyPart::Torso)).or_else(|| {
        let place = here + direction * here.distance(Vec3::new(x, here.y, z)).max(NEAREST_M);
        Some(place.with_y(session.geometry()?.floor_at(place).max(floor_y) + CHEST_M))
    });
    if let Some(point) = point {
        session.look_at(point);
    }
}

/// Returns the middle of the piece at a place, if it is one that a level blow would pass over, such as a box.
fn low_piece_at(session: &Session, at: Vec2) -> Option<Vec3> {
    let piece = view::piece_at(session, at, false)?;
    let [solid] = piece.boxes(session)[..] else { return None };
    (0.0..CHEST_M)
        .contains(&(solid.center.y - piece.position.y))
        .then_some(solid.center)
        .filter(|_| solid.half.y < CHEST_M / 2.0)
}
