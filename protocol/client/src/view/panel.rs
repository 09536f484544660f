//! The panel that a server's script may show.

use crate::descriptions::Panel;
use crate::messages::Say;
use crate::{ActionError, Session};

/// Returns the panel that is open.
pub fn panel(session: &Session) -> Option<&Panel> {
    session.mirror().panel()
}

/// Presses a button of the panel, counted from 0, which closes it. Returns whether there is such a button.
pub fn press_button(session: &mut Session, index: usize) -> Result<bool, ActionError> {
    let Some(button) = panel(session).and_then(|panel| panel.buttons.get(index)) else { return Ok(false) };
    session.act(&Say { text: button.command.clone() })?;
    close_panel(session);
    Ok(true)
}

/// Closes the panel without choosing anything.
pub fn close_panel(session: &mut Session) {
    session.take_panel();
}
