//! What the bots' thread and the probe's thread send each other.

use crate::checks::{LoggedShot, ServerStats};

pub(super) enum Request {
    /// Runs commands on a player, whose stats are sampled from then on. So is their combat log, if the flag is set.
    Prepare(u32, Vec<String>, bool),
    /// Runs a command that names no player.
    Run(String),
    StartMeasuring,
    StopMeasuring,
}

/// What the server told the probe about one player, for that player's bot to check itself against.
pub(crate) enum ServerRecord {
    Stats(ServerStats),
    Shots(u32, Vec<LoggedShot>),
}

impl ServerRecord {
    pub(crate) fn about(&self) -> u32 {
        match self {
            Self::Stats(ServerStats { id, .. }) | Self::Shots(id, _) => *id,
        }
    }
}
