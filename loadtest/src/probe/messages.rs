//! What the bots' thread and the probe's thread send each other.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use lambeer_client::Vec3;

use crate::checks::{LoggedShot, ServerStats};

pub(super) enum Request {
    /// Runs commands on a player, whose stats are sampled from then on. So is their combat log, if the flag is set.
    Prepare(u32, Vec<String>, bool),
    /// Runs a command that names no player.
    Run(String),
    /// Looks for the player of this name.
    Locate(String),
    StartMeasuring,
    StopMeasuring,
}

/// How the search for each player stands, by name.
pub(super) type Searches = Arc<Mutex<BTreeMap<String, Search>>>;

#[derive(Clone, Copy)]
pub(super) enum Search {
    Asked,
    /// The player was not online at this time.
    Missed(Instant),
    Found(Vec3),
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
