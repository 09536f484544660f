//! Combat. A client says what it presses and what it was looking at, and never what it hit.

use rkyv::{Archive, Deserialize, Serialize};

use super::Slot;

/// One of a player's two hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    /// This is the left hand.
    Left,
    /// This is the right hand.
    #[default]
    Right,
}

impl Hand {
    /// Both, in the order of `hand as usize`.
    pub const BOTH: [Hand; 2] = [Self::Left, Self::Right];

    /// Returns the slot that the hand holds things in.
    pub fn slot(self) -> Slot {
        [Slot::LeftHand, Slot::RightHand][self as usize]
    }

    /// Returns the other hand.
    pub fn other(self) -> Hand {
        Self::BOTH[1 - self as usize]
    }

    /// Returns the bit of a command's buttons that holds its trigger down.
    pub fn trigger(self) -> u16 {
        1 << (6 + self as u16)
    }
}

/// A way of attacking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strike {
    /// A shot, or a light swing.
    #[default]
    Primary,
    /// This is a slower swing that does more damage.
    Heavy,
    /// This does little damage, but goes through a guard and staggers.
    Shove,
    /// This goes through a guard too, whatever the hands hold.
    Kick,
    /// Throwing what the hand holds.
    Throw,
}

/// A timed piece of work on a weapon or a magazine. An id in it is of a carried item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub enum Work {
    /// Whatever gets a held gun ready: the fullest magazine, or else loose rounds, and then the chamber.
    #[default]
    Reload,
    /// Loads from this stack, one round at a time, until either runs out.
    Load(u64),
    /// Takes the rounds out, one at a time.
    Unload,
    /// Inserts this magazine in a held gun.
    Insert(u64),
    /// Removes the magazine.
    Remove,
    /// Counts the rounds, which is answered by [`Checked`].
    Check,
    /// Works the action: a live round is ejected, and the next is chambered.
    Charge,
    /// Lets a locked bolt go, chambering a round.
    ReleaseBolt,
    /// Fits this attachment.
    Attach(u64),
    /// Takes this attachment off.
    Detach(u64),
    /// Mends with this kit or these parts.
    Repair(u64),
    /// Picks the next fire mode.
    SwitchMode,
}

/// What someone was seen or heard to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Archive, Serialize, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The body fired a shot.
    #[default]
    Shot,
    /// Pulled the trigger on an empty chamber.
    DryFire,
    /// Worked a gun or a magazine.
    Reload,
    /// Began a swing, a shove or a kick.
    Swing,
    /// The body threw something.
    Throw,
    /// The body blocked a blow.
    Block,
    /// The body parried a blow.
    Parry,
    /// Wore a weapon out.
    Break,
    /// The body dropped an item.
    Drop,
    /// The body died.
    Death,
}

impl Outcome {
    /// Returns its name, which is also the kind of its [sound](super::Sound).
    pub fn name(self) -> &'static str {
        ["shot", "dry_fire", "reload", "swing", "throw", "block", "parry", "break", "drop", "death"]
            [self as usize]
    }
}

super::wire! {
    /// Presses an attack. It carries its own view, because a press falls between two commands.
    #[derive(Copy)]
    struct Attack as "combat.attack/1" {
        /// The hand that attacks.
        pub hand: Hand,
        /// The kind of attack.
        pub strike: Strike,
        /// The view's yaw, as in a command.
        pub yaw: u16,
        /// How far up the player was looking, in the same unit.
        pub pitch: i16,
        /// The frame at which others were being drawn, in 256ths.
        pub view: u64,
    }

    /// Says where the camera is for the next [`Attack`], which may arrive after the player has moved on.
    #[derive(Copy)]
    struct Camera as "combat.camera/1" {
        /// Where the line under the crosshair starts.
        pub position: [f32; 3],
    }

    /// Begins work on an item, in place of any other.
    #[derive(Copy)]
    struct Handle as "combat.handle/1" {
        /// The gun, magazine or tool.
        pub item: u64,
        /// What to do with it.
        pub work: Work,
    }

    /// Owner state: whether the player's hands are at work.
    #[derive(Copy)]
    struct Handling as "combat.handling/1" {
        /// The item being worked on; 0 for none.
        pub item: u64,
    }

    /// What a check found.
    #[derive(Copy)]
    struct Checked as "combat.checked/1" {
        /// The gun or the magazine that was checked.
        pub item: u64,
        /// The rounds in its magazine.
        pub rounds: u32,
        /// Whether one is in the chamber.
        pub chambered: bool,
    }

    /// State of a weapon or a tool.
    #[derive(Copy, serde::Serialize)]
    struct WeaponState as "combat.weapon/1" {
        /// From 100 down to 0, which is broken.
        pub condition: u8,
        /// Whether a held trigger keeps firing.
        pub automatic: bool,
        /// Whether the bolt is locked back.
        pub bolt_locked: bool,
    }

    /// What a client needs to know of one weapon.
    struct WeaponText {
        /// Its kind of item, as a number in the catalogue.
        pub kind: u16,
        /// Whether it fires, and does not swing.
        pub is_firearm: bool,
        /// Whether its shots take time and drop.
        pub is_projectile: bool,
        /// Whether it can be thrown.
        pub is_throwable: bool,
        /// Its range or reach.
        pub range_m: f32,
        /// The least time from one attack to the next.
        pub interval_s: f32,
        /// Degrees left and up, for each shot of a burst after the first.
        pub recoil: Vec<[f32; 2]>,
        /// The pause that ends a burst.
        pub settle_s: f32,
    }

    /// Every weapon. Sent on joining.
    struct Armoury as "combat.armoury/1" {
        /// Every kind of item that is a weapon.
        pub weapons: Vec<WeaponText>,
        /// The factor on recoil of each kind of attachment.
        pub attachments: Vec<(u16, f32)>,
    }

    /// An event: what a body did. Those who are not shown the body get a [`Sound`](super::Sound) instead.
    #[derive(Copy, serde::Serialize)]
    struct Deed as "core.deed/1" {
        /// The player who did it.
        pub actor: u32,
        /// What they did.
        pub outcome: Outcome,
        /// The kind of item; 65,535 for none.
        pub kind: u16,
    }

    /// An event: something struck something. It names nobody, so it is no hit marker.
    #[derive(Copy, serde::Serialize)]
    struct Impact as "combat.impact/1" {
        /// The point that was struck.
        pub position: [f32; 3],
        /// Whether it was a body.
        pub flesh: bool,
    }
}
