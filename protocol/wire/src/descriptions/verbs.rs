//! What a player can do, as the server offers it.
//!
//! Working out whether a verb would succeed takes time, so a client says what it is [watching](Watch), and the
//! server keeps it told about those targets only.

use serde::{Deserialize, Serialize};

use super::Topic;

/// What a verb is done to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// The player, for a verb that needs nothing else.
    Player,
    /// An item that the player carries or is looting.
    Item(u64),
    /// A thing near the player.
    Thing(u64),
    /// Another player who is near.
    Body(u32),
}

/// A client says which targets it wants verbs for. Each of these replaces the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Watch {
    /// The ids of things. The server answers for those that are within a few metres of being in reach.
    pub things: Vec<u64>,
    /// The ids of other players. The server answers only with the verbs that can be done from where the player is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<u32>,
    /// Whether it wants the items in the player's slots, as a hotbar would.
    pub slots: bool,
    /// Whether it wants the player and every item that they carry or are looting, as an open inventory would.
    pub inventory: bool,
}

impl Topic for Watch {
    const TOPIC: &'static str = "watch";
}

impl Watch {
    /// The server looks at no more things than this.
    #[doc(hidden)]
    pub const MAX_THINGS: usize = 16;

    /// The server looks at no more bodies than this.
    #[doc(hidden)]
    pub const MAX_BODIES: usize = 8;
    /// No verb reaches a body that is further away than this.
    #[doc(hidden)]
    pub const BODY_M: f32 = 5.0;
    /// A thing can be watched from this far beyond its reach, so that its verbs arrive before the player does.
    #[doc(hidden)]
    pub const MARGIN_M: f32 = 4.0;
}

/// The targets whose verbs have changed, each with all of its verbs. One with none is to be forgotten.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Offered {
    /// The targets and their verbs.
    pub changed: Vec<(Target, Vec<Offer>)>,
    /// If present, every watched target's verbs now allow for the action with this sequence number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_action: Option<u32>,
}

impl Topic for Offered {
    const TOPIC: &'static str = "verbs";
}

/// One verb for one target. It carries the action that does it, so a client needs to know nothing else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Offer {
    /// A word such as `sleep`. No other verb of the same target has it.
    pub id: String,
    /// The words to put on a button.
    pub label: String,
    /// Whether it is the one to do when the player presses a single key for the target.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_default: bool,
    /// Why it would not work now. For a thing, this leaves out being too far away, which the client can see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// The name of the message to send.
    pub action: String,
    /// The archive to send, which JSON holds as hex.
    #[serde(with = "hex")]
    pub archive: Vec<u8>,
}
