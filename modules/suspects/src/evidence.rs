//! The counts that are kept of each player, and of everybody together.

use lambeer_sim::Data;
use serde::{Deserialize, Serialize};

/// How many bands of range shots are sorted into.
pub(crate) const BANDS: usize = 5;

/// How often something happened, out of how many chances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally(pub(crate) u64, pub(crate) u64);

impl Tally {
    pub(crate) fn add(&mut self, has_happened: bool) {
        *self = Self(self.0 + u64::from(has_happened), self.1 + 1);
    }

    pub(crate) fn without(self, part: Self) -> Self {
        Self(self.0.saturating_sub(part.0), self.1.saturating_sub(part.1))
    }
}

/// How a player aims. The world has one too, for all players together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Habits {
    /// By range: the shots meant for a player that were on one.
    pub(crate) accuracy: [Tally; BANDS],
    /// By range: the shots on a player that were on the head.
    pub(crate) head_shots: [Tally; BANDS],
    /// The sudden turns that ended on a player.
    pub(crate) snaps: Tally,
    /// The looks that were at a player behind cover.
    pub(crate) tracking: Tally,
}

impl Data for Habits {
    const NAME: &'static str = "suspects.habits";
}

impl Habits {
    pub(crate) fn without(&self, part: &Self) -> Self {
        let by_band =
            |all: [Tally; BANDS], part: [Tally; BANDS]| std::array::from_fn(|at| all[at].without(part[at]));
        Self {
            accuracy: by_band(self.accuracy, part.accuracy),
            head_shots: by_band(self.head_shots, part.head_shots),
            snaps: self.snaps.without(part.snaps),
            tracking: self.tracking.without(part.tracking),
        }
    }
}

/// What a player's client has sent that no honest one does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    /// By [kind](lambeer_sim::evidence::Impossibility).
    pub(crate) counts: [u64; 4],
    /// How long they have been online, which those are weighed against.
    pub(crate) played_s: u64,
}

impl Data for Marks {
    const NAME: &'static str = "suspects.marks";
}

/// The players who were flagged when they last left, the latest last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Departed(pub(crate) Vec<lambeer_sim::ActorId>);

impl Data for Departed {
    const NAME: &'static str = "suspects.departed";
}
