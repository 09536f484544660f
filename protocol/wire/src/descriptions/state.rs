//! Descriptions of what is happening now.

use serde::{Deserialize, Serialize};

use super::Topic;

/// Modules' state of one subject, by the key of each field.
pub type FieldValues = serde_json::Map<String, serde_json::Value>;

/// What is the same for every player. It is sent on joining, and whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WorldState {
    /// Whether an admin has stopped world time.
    #[serde(rename = "paused")]
    pub is_paused: bool,
    /// The frame at which `time_ms` was read.
    pub frame: u32,
    /// The world time. It is sent again only when counting frames from here would give the wrong time.
    pub time_ms: u64,
    /// Modules' state of the world, such as the weather.
    pub fields: FieldValues,
}

impl Topic for WorldState {
    const TOPIC: &'static str = "world";
}

impl WorldState {
    /// Returns the world time at a later frame.
    pub fn time_ms_at(&self, frame: u32, tick_rate: u32) -> u64 {
        let frames = if self.is_paused { 0 } else { u64::from(frame.saturating_sub(self.frame)) };
        self.time_ms.saturating_add(frames * 1000 / u64::from(tick_rate))
    }
}

/// What only the receiver is told about their own body. It is sent whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PlayerState {
    /// Modules' state of the player.
    pub fields: FieldValues,
    /// The timed work that the player is doing.
    pub progress: Option<Progress>,
    /// Why the player's gait is capped, and what would lift the cap.
    pub gait_limit: Option<String>,
    /// How the player died, until they respawn.
    pub death: Option<Death>,
}

impl Topic for PlayerState {
    const TOPIC: &'static str = "player";
}

/// How far a piece of timed work has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Progress {
    /// What the player is doing, such as "Making: Bandage".
    pub label: String,
    /// How much of it is done, from 0 to 100.
    pub percent: u8,
}

impl Progress {
    /// Describes work of which `share`, from 0 to 1, is done.
    pub fn new(label: impl Into<String>, share: f64) -> Self {
        Self { label: label.into(), percent: (share.clamp(0.0, 1.0) * 100.0).round() as u8 }
    }
}

/// How a player died. Only they are told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Death {
    /// An id such as `gun`, `fall` or `bleeding`.
    pub cause: String,
    /// The id of the player who dealt the last hit, if that is what killed them.
    pub killer: Option<u32>,
    /// The name that the killer had at the time.
    pub killer_name: Option<String>,
    /// A sentence that tells the player how they died.
    pub text: String,
}

/// Why an action changed nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Explanation {
    /// An id such as `out_of_reach`, for programs.
    pub reason: String,
    /// A sentence for the player, which names the remedy if there is one.
    pub text: String,
    /// The name of the message that is refused, such as `crafting.craft/1`.
    pub action: String,
    /// The sequence number of that action. It is 0 if the action was taken, and its work failed later.
    pub sequence: u32,
}

impl Topic for Explanation {
    const TOPIC: &'static str = "refused";
}

/// Where a client stands in the join queue. It is sent before the welcome, and again within a second of any change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct QueuePlace {
    /// The next to get in has place 1.
    pub place: u32,
    /// How many are waiting in all.
    pub waiting: u32,
}

impl Topic for QueuePlace {
    const TOPIC: &'static str = "queue";
}
