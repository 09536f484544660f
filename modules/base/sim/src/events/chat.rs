//! What players type.

use serde::Serialize;

use crate::ActorId;

/// Attempt: a player is about to say a line. Reviewers may reword it. Once it is said, this is an event
/// too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Chatting {
    /// The player who speaks.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The line.
    pub text: String,
    /// Whether only their team hears it. Otherwise everybody does.
    pub is_to_team: bool,
}

impl Chatting {
    /// Makes the attempt for one line to everybody.
    pub fn new(actor: ActorId, text: impl Into<String>) -> Self {
        Self { actor, text: text.into(), is_to_team: false }
    }
}

/// Attempt: a player has typed a line that begins with a slash. If a reviewer takes it as a command, this is an event too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ChatCommand {
    /// The player who typed it.
    #[serde(rename = "player")]
    pub actor: ActorId,
    /// The first word, in lower case and without the slash.
    pub name: String,
    /// The rest of the line, with one space between its words.
    pub text: String,
    /// A reviewer sets this if it will answer the event. Otherwise the line goes to a
    /// [declared command](crate::Setup::chat_command), or is ordinary chat.
    #[serde(skip)]
    pub is_taken: bool,
}

impl ChatCommand {
    /// The longest line that can be a command.
    #[doc(hidden)]
    pub const MAX_BYTES: usize = 200;

    /// Makes the attempt for a line, unless that is too long or does not begin with a slash.
    pub fn parse(actor: ActorId, line: &str) -> Option<Self> {
        let line = line.strip_prefix('/').filter(|_| line.len() <= Self::MAX_BYTES)?;
        let (name, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        // A long run of spaces would make the usual patterns for parsing it very slow.
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        Some(Self { actor, name: name.to_lowercase(), text, is_taken: false })
    }
}
