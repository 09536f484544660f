//! Events that may show that a client has been modified. They are for the built-in modules, and may change.

use crate::motion::{BodyPart, Sight};
use crate::{ActorId, EntityId};

/// A player's client sent what no honest one does. It gained nothing by that.
#[derive(Clone, Copy, Debug)]
pub struct ImpossibleInput {
    /// Whose client.
    pub player: ActorId,
    /// What it sent.
    pub kind: Impossibility,
    /// How much of it.
    pub count: u32,
}

/// A sort of [`ImpossibleInput`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Impossibility {
    /// Datagrams whose commands ran far ahead of the server, or replaced earlier ones.
    TooFast,
    /// Seconds in which it claimed much more delay than its connection has.
    FalseDelay,
    /// Attacks away from where its body faced.
    NotFacing,
    /// Attacks from a much older view than its delay explains.
    OldView,
}

/// A player fired a gun, and this is where they were pointing it.
#[derive(Clone, Copy, Debug)]
pub struct Aimed {
    /// Who fired.
    pub shooter: ActorId,
    /// The line of the shot, with its recoil and before its bloom.
    pub line: Sight,
    /// The fractional frame that the shooter was drawing.
    pub frame: f64,
    /// The body on that line, and the part of it.
    pub on: Option<(EntityId, BodyPart)>,
}
