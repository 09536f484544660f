//! Text that a script has made, which may hold anything.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use lambeer_sim::commands::is_printable;

/// A command that changes something has no pages, so its reply must fit one packet of RCON.
pub(crate) const MAX_REPLY_BYTES: usize = 3500;

/// Cuts a text to a length, and puts a space in place of whatever could break or forge a line.
pub(crate) fn one_line(text: &str, max_bytes: usize) -> String {
    let text = &text[..text.floor_char_boundary(max_bytes)];
    text.replace(|letter: char| !is_printable(letter.encode_utf8(&mut [0; 4])), " ")
}

/// Returns a text that lasts as long as the process, as the kernel needs for names. Each is kept only once, however
/// often its script is reloaded.
pub(crate) fn lasting(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text).copied().unwrap_or_else(|| {
        let text: &str = text.to_owned().leak();
        kept.insert(text);
        text
    })
}
