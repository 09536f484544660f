//! What the server sends in its one datagram a frame.
//!
//! ```text
//! Snapshot | Body | Ride, while riding | BodyLimits, until acknowledged | StatDelta, until acknowledged | Events | Entities
//! ```
//!
//! The four after the first are owner state: they describe the receiver and nobody else.

use lambeer_motion::{Aim, Gait, Limits, Motion, StaminaRates, Stance};

use super::input::two_bits;
use crate::Malformed;

super::wire! {
    /// Opens a datagram.
    #[derive(Copy)]
    struct Snapshot = 18 {
        /// The frame just run. Its command was the last one applied.
        pub frame: u32,
        /// The frame of the newest command received, less `frame`. Negative means late.
        pub command_lead: i8,
        /// The sequence number up to which every action has been received.
        pub actions_received: u32,
    }

    /// The receiver's exact motion, from which it predicts.
    #[derive(Copy)]
    struct Body = 19 {
        /// Whose body: always the receiver's.
        pub actor: u32,
        /// Bits 0–1 stance, 2–3 aim, 4 grounded, 5 vaulting, 6 exhausted, 7 driven, 8 dead.
        pub flags: u16,
        /// Where the body's feet are.
        pub position: [f32; 3],
        /// Metres a second.
        pub velocity: [f32; 3],
        /// The highest point of this fall.
        pub peak_y: f32,
        /// Where a vault ends.
        pub vault_target: [f32; 3],
        /// How long until it does.
        pub vault_remaining_s: f32,
        /// The exact Stamina, which prediction needs.
        pub stamina: f64,
        /// The time since Stamina was spent.
        pub rested_s: f32,
    }

    /// What the receiver's body may do, with every modifier resolved.
    #[derive(Copy)]
    struct BodyLimits = 20 {
        /// Bits 0–1 the fastest standing gait, 2 whether it can aim.
        pub flags: u16,
        /// The factor on every speed.
        pub speed: f32,
        /// Stamina: sprint a second, a jump, a vault, return a second, its delay in seconds, the cap,
        /// and the level that ends exhaustion.
        pub stamina: [f32; 7],
    }

    /// New absolute values of some of the receiver's stats.
    struct StatDelta = 21 {
        /// Whose stats: always the receiver's.
        pub actor: u32,
        /// Bit `n` says that stat `n` is present.
        pub mask: u8,
        /// The present stats, in half points.
        pub values: Vec<u8>,
    }

    /// Public state of what is in range.
    struct Entities = 22 {
        /// The age in frames of the baseline of every record that names no other.
        pub usual_age: u8,
        /// The changes to entities, packed as [records](crate::entities).
        pub records: Vec<u8>,
    }

    /// What has just happened nearby.
    struct Events = 23 {
        /// The events, packed as [records](crate::events).
        pub records: Vec<u8>,
    }

    /// An event: something was heard and not seen. It names nobody.
    #[derive(serde::Serialize)]
    struct Sound as "core.sound/1" {
        /// What it sounded like, such as `shot` or `footsteps`.
        pub kind: String,
        /// Roughly where it came from: the middle of a square of a fixed grid.
        pub position: [f32; 3],
        /// It came from within this distance of there, along each axis.
        pub within_m: f32,
    }

    /// Public state of a body: who it is.
    struct Profile as "core.profile/1" {
        /// The name that the player joined with, or the label of the creature's species.
        pub name: String,
    }

    /// Modules' state of a body, a thing or an item, in a form that any client can read.
    struct Fields as "core.fields/1" {
        /// An object that has a value for each field's key.
        pub json: String,
    }

    /// Public state of a creature: what it is.
    struct CreatureKind as "core.creature/1" {
        /// The id of its species, such as `walker`.
        pub species: String,
    }

    /// Public state of a thing: what it is.
    struct ThingKind as "core.thing/1" {
        /// The id of the thing's kind, such as `bed`.
        pub kind: String,
    }
}

impl Body {
    const GROUNDED: u16 = 1 << 4;
    const VAULTING: u16 = 1 << 5;
    const EXHAUSTED: u16 = 1 << 6;
    const DRIVEN: u16 = 1 << 7;
    const DEAD: u16 = 1 << 8;

    /// Describes `motion`. A *driven* body does not follow its player's input, so is not predicted.
    pub fn new(actor: u32, motion: &Motion, driven: bool, alive: bool) -> Self {
        let flag = |set: bool, bit: u16| if set { bit } else { 0 };
        Self {
            actor,
            flags: motion.stance as u16
                | (motion.aim as u16) << 2
                | flag(motion.grounded, Self::GROUNDED)
                | flag(motion.vault.is_some(), Self::VAULTING)
                | flag(motion.breath.exhausted, Self::EXHAUSTED)
                | flag(driven, Self::DRIVEN)
                | flag(!alive, Self::DEAD),
            position: motion.position.into(),
            velocity: motion.velocity.into(),
            peak_y: motion.peak_y,
            vault_target: motion.vault.map_or([0.0; 3], |vault| vault.target.into()),
            vault_remaining_s: motion.vault.map_or(0.0, |vault| vault.remaining_s),
            stamina: motion.breath.stamina,
            rested_s: motion.breath.rested_s,
        }
    }

    /// Returns the motion that it describes.
    #[doc(hidden)]
    pub fn motion(&self) -> Result<Motion, Malformed> {
        finite([self.position, self.velocity, self.vault_target].as_flattened())?;
        finite(&[self.peak_y, self.vault_remaining_s, self.stamina as f32, self.rested_s])?;
        let mut motion = Motion::at(self.position.into());
        motion.velocity = self.velocity.into();
        motion.stance = two_bits(&Stance::ALL, self.flags)?;
        motion.aim = two_bits(&Aim::ALL, self.flags >> 2)?;
        motion.grounded = self.flags & Self::GROUNDED != 0;
        motion.peak_y = self.peak_y;
        if self.flags & Self::VAULTING != 0 {
            let vault = motion.vault.get_or_insert_default();
            vault.target = self.vault_target.into();
            vault.remaining_s = self.vault_remaining_s;
        }
        motion.breath.stamina = self.stamina;
        motion.breath.rested_s = self.rested_s;
        motion.breath.exhausted = self.flags & Self::EXHAUSTED != 0;
        Ok(motion)
    }

    /// Returns whether the server moves the body without regard to its player's input.
    pub fn is_driven(&self) -> bool {
        self.flags & Self::DRIVEN != 0
    }

    /// Returns whether the body is alive.
    pub fn is_alive(&self) -> bool {
        self.flags & Self::DEAD == 0
    }
}

impl BodyLimits {
    /// Describes `limits`.
    pub fn new(limits: &Limits) -> Self {
        let StaminaRates { sprint_per_s, jump, vault, return_per_s, return_delay_s, cap, recover_at, .. } =
            limits.stamina;
        Self {
            flags: limits.gait_cap as u16 | u16::from(limits.can_aim) << 2,
            speed: limits.speed,
            stamina: [sprint_per_s, jump, vault, return_per_s, return_delay_s, cap, recover_at],
        }
    }

    /// Returns the limits that it describes.
    #[doc(hidden)]
    pub fn limits(&self) -> Result<Limits, Malformed> {
        finite(&self.stamina)?;
        finite(&[self.speed])?;
        let mut limits = Limits::default();
        limits.gait_cap = two_bits(&Gait::ALL, self.flags)?;
        limits.speed = self.speed;
        limits.can_aim = self.flags & 1 << 2 != 0;
        let it = &mut limits.stamina;
        [it.sprint_per_s, it.jump, it.vault, it.return_per_s, it.return_delay_s, it.cap, it.recover_at] =
            self.stamina;
        Ok(limits)
    }
}

pub(super) fn finite(numbers: &[f32]) -> Result<(), Malformed> {
    numbers.iter().all(|number| number.is_finite()).then_some(()).ok_or(Malformed("a number is not finite"))
}
