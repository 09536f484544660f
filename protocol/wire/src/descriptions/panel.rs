//! A few lines and some buttons, which a server's script shows to one player.

use serde::{Deserialize, Serialize};

use super::Topic;

/// A panel. It replaces any that the player has, and an empty one only closes that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Panel {
    /// Its heading.
    pub title: String,
    /// Its text, a line at a time.
    pub lines: Vec<String>,
    /// What the player may choose.
    pub buttons: Vec<Button>,
}

/// One choice on a [`Panel`]. Pressing it closes the panel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Button {
    /// The words to put on it.
    pub label: String,
    /// The chat command that pressing it [says](crate::messages::Say), such as `/kit starter`.
    pub command: String,
}

impl Topic for Panel {
    const TOPIC: &'static str = "panel";
}

impl Panel {
    /// Returns it as lines of chat, for a client that cannot show a panel.
    #[doc(hidden)]
    pub fn as_text(&self) -> impl Iterator<Item = String> {
        let buttons = self.buttons.iter().map(|button| format!("{}: say {}", button.label, button.command));
        let title = Some(&self.title).filter(|title| !title.is_empty());
        title.into_iter().chain(&self.lines).cloned().chain(buttons)
    }
}
