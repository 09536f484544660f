//! What players type.

use serde::Serialize;

use crate::ActorId;

/// Attempt: a player is about to say a line to everybody. Reviewers may reword it. Once it is said, this is an event
/// too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Chatting {
    /// The player who speaks.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The line.
    pub text: String,
}

impl Chatting {
    /// Makes the attempt for one line.
    pub fn new(actor: ActorId, text: impl Into<String>) -> Self {
        Self { actor, text: text.into() }
    }
}

/// Attempt: a player has typed a line that begins with a slash. If a module takes it as a command, this is an event too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChatCommand {
    /// The player who typed it.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The first word, in lower case and without the slash.
    pub name: String,
    /// The rest of the line.
    pub text: String,
    /// A reviewer sets this if it will answer the event. Otherwise the line is ordinary chat.
    #[serde(skip)]
    pub is_taken: bool,
}

impl ChatCommand {
    /// Makes the attempt for a line, unless that does not begin with a slash.
    pub fn parse(actor: ActorId, line: &str) -> Option<Self> {
        let line = line.strip_prefix('/')?;
        let (name, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some(Self { actor, name: name.to_lowercase(), text: text.trim().to_owned(), is_taken: false })
    }
}
