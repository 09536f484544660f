//! The panel that one of the server's scripts may show.

use lambeer_client::view;

use crate::client::{LambeerClient, Query, fill, with};
use crate::error::{END, LambeerResult};
use crate::pointers::LambeerText;

#[repr(C)]
pub struct LambeerPanel {
    pub size: u32,
    pub line_count: u32,
    pub button_count: u32,
    /// It is 0, and only fills the struct out.
    pub reserved: u32,
    pub title: LambeerText,
    pub lines: *const LambeerText,
    /// The words to put on each button.
    pub buttons: *const LambeerText,
}

/// Reads the panel that is open, or returns `LAMBEER_END`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_panel(
    client: Option<&mut LambeerClient>,
    out: *mut LambeerPanel,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        let panel = view::panel(session).ok_or(END)?;
        let labels = Vec::from_iter(panel.buttons.iter().map(|button| button.label.clone()));
        Ok(LambeerPanel {
            size: 0,
            line_count: panel.lines.len() as u32,
            button_count: labels.len() as u32,
            reserved: 0,
            title: arena.text(&panel.title),
            lines: arena.texts(&panel.lines),
            buttons: arena.texts(&labels),
        })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Presses one of its buttons, as an action, which closes it. Returns `LAMBEER_END` if there is no such button.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_press_button(client: Option<&mut LambeerClient>, index: u32) -> LambeerResult {
    with(client, |client| {
        view::press_button(client.playing()?.session_mut(), index as usize)?.then_some(()).ok_or(END)
    })
}

/// Closes it without choosing anything.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_close_panel(client: Option<&mut LambeerClient>) -> LambeerResult {
    with(client, |client| {
        view::close_panel(client.playing()?.session_mut());
        Ok(())
    })
}
