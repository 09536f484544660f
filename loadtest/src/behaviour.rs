//! The ways in which a bot can play and cheat.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Behaviour {
    Roam,
    Loot,
    Fight,
    Melee,
    DualWield,
    Squad,
    Hunt,
    Flee,
    Sneak,
    Haul,
    Gather,
    Chop,
    Farm,
    Build,
    Raid,
    Drive,
    Tinker,
    Sleep,
    Reconnect,
    Idle,
}

impl Behaviour {
    pub(crate) fn fights(self) -> bool {
        matches!(self, Self::Fight | Self::Melee | Self::DualWield | Self::Squad | Self::Hunt)
    }

    pub(crate) fn needs_land(self) -> bool {
        matches!(self, Self::Build | Self::Farm)
    }

    pub(crate) fn needs_houses(self) -> bool {
        matches!(self, Self::Loot | Self::Haul | Self::Sleep)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cheat {
    Speed,
    FireRate,
    BackDated,
    IllegalPair,
    /// It snaps to its target's head as it fires.
    Aim,
    /// It follows bodies behind cover with its crosshair.
    Wall,
    /// It acknowledges snapshots late, to be allowed an older view.
    FakeDelay,
}

impl Cheat {
    pub(crate) const COUNT: usize = Self::FakeDelay as usize + 1;
}
