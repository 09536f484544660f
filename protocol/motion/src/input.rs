//! What a player asks of their body in one tick.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

const UNITS_PER_TURN: f32 = 65536.0;
const UNITS_PER_DEGREE: f32 = UNITS_PER_TURN / 360.0;
const QUARTER_TURN: i16 = 16384;

/// How fast a standing body moves, slowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gait {
    /// The only gait that allows aiming.
    #[default]
    Walk,
    /// The fastest gait that spends no Stamina.
    Jog,
    /// Spends Stamina.
    Sprint,
}

impl Gait {
    /// Every gait, indexed by `as u8`.
    pub const ALL: [Self; 3] = [Self::Walk, Self::Jog, Self::Sprint];

    /// Returns the name that files and commands use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Jog => "jog",
            Self::Sprint => "sprint",
        }
    }
}

/// How a body is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    /// Upright: the only stance that can jog, sprint, jump or vault.
    #[default]
    Standing,
    /// Low enough to hide behind a crate.
    Crouched,
    /// The body lies on the ground.
    Prone,
}

impl Stance {
    /// Every stance, indexed by `as u8`.
    pub const ALL: [Self; 3] = [Self::Standing, Self::Crouched, Self::Prone];

    /// Returns the name that files and commands use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standing => "standing",
            Self::Crouched => "crouched",
            Self::Prone => "prone",
        }
    }
}

/// How a weapon is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    /// Relaxed, at any gait.
    #[default]
    Hip,
    /// Over the shoulder, at a walk.
    Shoulder,
    /// Down the sights, at a walk.
    Ads,
}

impl Aim {
    /// Every aim mode, indexed by `as u8`.
    pub const ALL: [Self; 3] = [Self::Hip, Self::Shoulder, Self::Ads];

    /// Returns the name that files and commands use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hip => "hip",
            Self::Shoulder => "shoulder",
            Self::Ads => "ads",
        }
    }
}

/// One tick of a player's controls. Every value is legal: the step grants what it can.
///
/// It will gain no field, as its enums will gain no variant: the protocol has fixed them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// From -127 (back) to 127 (forward). Partial deflection is slower.
    pub forward: i8,
    /// From -127 (left) to 127 (right).
    pub right: i8,
    /// Where the body faces; 65,536 is a turn.
    pub yaw: u16,
    /// How far up it looks, in the unit of `yaw`. More than a quarter turn counts as a quarter turn.
    pub pitch: i16,
    /// The gait that the player asks for. The body's limits may allow less.
    pub gait: Gait,
    /// The stance that the player asks for.
    pub stance: Stance,
    /// The aim mode wanted.
    pub aim: Aim,
    /// Jump, or vault the ledge ahead.
    pub jump: bool,
}

impl Input {
    /// Looks in a direction. Yaw wraps around; pitch stops at straight up or down.
    pub fn set_look(&mut self, yaw_degrees: f32, pitch_degrees: f32) {
        self.yaw = (yaw_degrees % 360.0 * UNITS_PER_DEGREE).round() as i32 as u16;
        self.pitch = (pitch_degrees.clamp(-90.0, 90.0) * UNITS_PER_DEGREE).round() as i16;
    }

    /// Returns the yaw, from 0 up to 360.
    pub fn yaw_degrees(&self) -> f32 {
        f32::from(self.yaw) * (360.0 / UNITS_PER_TURN)
    }

    /// Returns the pitch, from -90 to 90.
    pub fn pitch_degrees(&self) -> f32 {
        f32::from(self.pitch.clamp(-QUARTER_TURN, QUARTER_TURN)) * (360.0 / UNITS_PER_TURN)
    }

    /// Returns whether either axis is deflected.
    pub fn is_moving(&self) -> bool {
        self.forward != 0 || self.right != 0
    }

    /// Returns the level unit vector that the body faces along.
    pub fn heading(&self) -> Vec3 {
        let (sin, cos) = libm::sincosf(f32::from(self.yaw) * (TAU / UNITS_PER_TURN));
        Vec3::new(-sin, 0.0, -cos)
    }

    /// Returns the unit vector that the eyes look along.
    pub fn look_direction(&self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.pitch_degrees().to_radians());
        self.heading() * cos + Vec3::Y * sin
    }

    /// Returns the angle between two views, in degrees.
    pub fn degrees_from(&self, other: &Input) -> f32 {
        libm::acosf(self.look_direction().dot(other.look_direction()).clamp(-1.0, 1.0)).to_degrees()
    }

    /// Returns where the axes point on the ground plan, no longer than 1 so that diagonals gain nothing.
    pub(crate) fn wish(&self) -> Vec2 {
        let axis = |value: i8| f32::from(value.max(-127)) / 127.0;
        let ahead = self.heading().xz();
        (ahead * axis(self.forward) + ahead.perp() * axis(self.right)).clamp_length_max(1.0)
    }
}
