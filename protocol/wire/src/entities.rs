//! Public state: the records in an [`Entities`](crate::messages::Entities) message, packed by hand.
//!
//! ```text
//! slot: varint | mask: u8 | then, in this order, for each bit of the mask that is set:
//!   bit 0  whole     id: varint of its low 32 bits, varint of its high 32 bits; the baseline is all zeros
//!   bit 1  age       u8, the baseline's age in frames, when it is not the message's usual age
//!   bit 2  x and z   two signed varints, differences from the baseline, in 128ths of a metre
//!   bit 3  y         one more
//!   bit 4  yaw       signed varint, a difference in 1,024ths of a turn
//!   bit 5  pitch     the same
//!   bit 6  pose      varint, absolute
//!   bit 7  extension length: varint | framed named messages, which replace the earlier ones
//! ```
//!
//! A mask of `whole | age` alone says that the slot's entity is gone. A slot is a short, reused
//! number; a whole record says which entity has it. Nothing here can name a stat or an item's
//! contents, which is what keeps owner state private.

mod records;

use lambeer_motion::{Aim, Gait, Hitboxes, Motion, Stance, Vec3};

pub use self::records::*;

/// The oldest baseline that a record can name, in frames.
pub const MAX_AGE: u32 = 63;

/// A moving body is [carried on](reckon) for this many frames after its last record, and then waits.
pub const MAX_RECKONED_FRAMES: u32 = 7;

/// The largest extension block, so that any record fits the smallest snapshot.
pub const MAX_EXTENSION_BYTES: usize = 400;

const STEPS_PER_M: f32 = 128.0;
const ANGLE_STEPS: i32 = 1024;
const ANGLE_SHIFT: u32 = 6;

/// Which entity a record is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntityId {
    /// A body: a player's or a creature's.
    Actor(u32),
    /// A thing, such as a bed.
    Thing(u64),
}

impl EntityId {
    /// A body with this id or a higher one is a creature, and any other is a player's.
    pub const FIRST_CREATURE: u32 = 1 << 31;

    /// Returns whether it is a creature, such as a zombie.
    pub fn is_creature(self) -> bool {
        matches!(self, Self::Actor(id) if id >= Self::FIRST_CREATURE)
    }

    fn to_bits(self) -> u64 {
        match self {
            Self::Actor(id) => u64::from(id) << 1,
            Self::Thing(id) => id << 1 | 1,
        }
    }

    fn from_bits(bits: u64) -> Self {
        if bits & 1 == 0 { Self::Actor((bits >> 1) as u32) } else { Self::Thing(bits >> 1) }
    }
}

/// What anybody can see that a creature is doing. It will gain no variant, since it fills its three bits of a [`Pose`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Doing {
    /// It stands or wanders, and has noticed nothing.
    #[default]
    Idle,
    /// It is going to where it heard something, or last saw its prey.
    Investigating,
    /// It is after a player whom it can see.
    Chasing,
    /// It is winding up a blow.
    Attacking,
    /// It is running away.
    Fleeing,
    /// It is about to rush in a straight line, or is doing so.
    Charging,
    /// It is calling others.
    Screaming,
    /// It can do nothing for a moment.
    Stunned,
}

impl Doing {
    const ALL: [Self; 8] = [
        Self::Idle,
        Self::Investigating,
        Self::Chasing,
        Self::Attacking,
        Self::Fleeing,
        Self::Charging,
        Self::Screaming,
        Self::Stunned,
    ];

    /// Returns the name that files and commands use.
    pub fn name(self) -> &'static str {
        ["idle", "investigating", "chasing", "attacking", "fleeing", "charging", "screaming", "stunned"]
            [self as usize]
    }
}

/// How a body is held: bits 0–1 gait (0 is still), 2–3 stance, 4–5 aim, 6 airborne, 7 vaulting,
/// 8 dead, 9–12 a count of teleports and respawns, across which nothing is interpolated,
/// 13–15 what a creature is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose(u16);

impl Pose {
    /// Returns the pose of `motion`.
    pub fn new(motion: &Motion, gait: Option<Gait>, alive: bool, warps: u32) -> Self {
        Self(
            gait.map_or(0, |gait| gait as u16 + 1)
                | (motion.stance as u16) << 2
                | (motion.aim as u16) << 4
                | u16::from(!motion.grounded) << 6
                | u16::from(motion.vault.is_some()) << 7
                | u16::from(!alive) << 8
                | (warps as u16 & 15) << 9,
        )
    }

    /// Returns the pose of a vehicle, which says only whether a client should carry it on between its records.
    #[doc(hidden)]
    pub fn of_vehicle(is_moving: bool) -> Self {
        Self(is_moving.into())
    }

    /// Adds what a creature is doing. It is part of the pose so that it is rewound: a weak point counts as open if the
    /// shooter saw it open.
    #[doc(hidden)]
    pub fn with_doing(self, doing: Doing) -> Self {
        Self(self.0 & !(7 << 13) | (doing as u16) << 13)
    }

    /// Returns what a creature is doing. For a player it means nothing.
    pub fn doing(self) -> Doing {
        Doing::ALL[usize::from(self.0 >> 13)]
    }

    /// Returns the gait, when moving.
    pub fn gait(self) -> Option<Gait> {
        Some(Gait::ALL[usize::from((self.0 & 3).checked_sub(1)?)])
    }

    /// Returns whether the body stands, crouches or lies prone.
    pub fn stance(self) -> Stance {
        crate::messages::two_bits(&Stance::ALL, self.0 >> 2).unwrap_or_default()
    }

    /// Returns how the body is aiming.
    pub fn aim(self) -> Aim {
        crate::messages::two_bits(&Aim::ALL, self.0 >> 4).unwrap_or_default()
    }

    /// Returns whether the feet are off the ground.
    pub fn is_airborne(self) -> bool {
        self.0 & 1 << 6 != 0
    }

    /// Returns whether it has a gait, or is in the air.
    pub fn is_moving(self) -> bool {
        self.gait().is_some() || self.is_airborne()
    }

    /// Returns whether it is climbing a ledge.
    pub fn is_vaulting(self) -> bool {
        self.0 & 1 << 7 != 0
    }

    /// Returns whether the body is alive.
    pub fn is_alive(self) -> bool {
        self.0 & 1 << 8 == 0
    }

    /// Returns a count of teleports and respawns, which wraps.
    pub fn warps(self) -> u16 {
        self.0 >> 9 & 15
    }
}

/// Where an entity is and how it is held, quantised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    position: [i32; 3],
    yaw: i16,
    pitch: i16,
    pose: Pose,
}

/// A [`State`], or a point between two, in metres and degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The feet, or a thing's base.
    pub position: Vec3,
    /// Which way it faces. At 0 it faces −Z.
    pub yaw_degrees: f32,
    /// How far it looks up, or down if this is negative.
    pub pitch_degrees: f32,
    /// How it is held.
    pub pose: Pose,
}

impl Placement {
    /// Returns a player so placed, as something to hit. For a creature, go on to give it its [shape](crate::Mirror::shaped).
    pub fn hitboxes(&self) -> Hitboxes {
        Hitboxes::new(self.position, self.yaw_degrees, self.pose.stance())
    }
}

impl State {
    /// Quantises a placement whose angles are in 65,536ths of a turn.
    pub fn new(position: Vec3, yaw: u16, pitch: i16, pose: Pose) -> Self {
        Self {
            position: (position * STEPS_PER_M).round().to_array().map(|steps| steps as i32),
            yaw: yaw as i16 >> ANGLE_SHIFT,
            pitch: pitch >> ANGLE_SHIFT,
            pose,
        }
    }

    /// Returns how the body is held.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Returns where it is, in metres.
    #[inline]
    pub fn position(&self) -> Vec3 {
        Vec3::from(self.position.map(|steps| steps as f32)) / STEPS_PER_M
    }

    /// Returns the state in metres and degrees.
    pub fn placement(&self) -> Placement {
        self.toward(self, 0.0)
    }

    /// Returns the placement a `share` of the way to `next`. Clients draw this, and the server rewinds to it.
    pub fn toward(&self, next: &State, share: f32) -> Placement {
        let share = if self.pose.warps() == next.pose.warps() { share } else { 0.0 };

        let degrees = |from: i16, to: i16| {
            (f32::from(from) + turn(from, to) as f32 * share) * 360.0 / ANGLE_STEPS as f32
        };
        Placement {
            position: self.position() + (next.position() - self.position()) * share,
            yaw_degrees: degrees(self.yaw, next.yaw),
            pitch_degrees: degrees(self.pitch, next.pitch),
            pose: self.pose,
        }
    }
}

/// Returns the state that a client draws at a whole `frame`, given the records that it has, newest first.
///
/// Without a record of that frame, a body that was moving goes on as its last two records say. Later records are never
/// used, so the result does not depend on when they arrived, and the server can work out the same.
pub fn reckon(frame: u32, records: impl Iterator<Item = (u32, State)>) -> Option<State> {
    let mut known = records.skip_while(|(at, _)| *at > frame);
    let (at, mut state) = known.next()?;
    if at < frame
        && state.pose.is_moving()
        && let Some((earlier_at, earlier)) = known.next()
        && (1..=MAX_RECKONED_FRAMES + 1).contains(&(at - earlier_at))
        && earlier.pose.warps() == state.pose.warps()
    {
        let ahead = i64::from((frame - at).min(MAX_RECKONED_FRAMES));
        for (steps, before) in state.position.iter_mut().zip(earlier.position) {
            let moved = i64::from(*steps) - i64::from(before);
            *steps = steps.wrapping_add((moved * ahead / i64::from(at - earlier_at)) as i32);
        }
    }
    Some(state)
}

/// Returns the angle that `steps` comes to, within half a turn of zero.
fn wrap(steps: i32) -> i32 {
    (steps.wrapping_add(ANGLE_STEPS / 2) & (ANGLE_STEPS - 1)) - ANGLE_STEPS / 2
}

/// Returns the shorter way round.
fn turn(from: i16, to: i16) -> i32 {
    wrap(i32::from(to) - i32::from(from))
}
