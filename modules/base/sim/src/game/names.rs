//! Which names a player may have: those that an admin can type, and that cannot pass for anything else.

use lambeer_actors::fold_name;

use crate::host::prelude::*;
use crate::{ActorId, Actors};

const MAX_NAME_CHARS: usize = 32;

/// How many names one key may own.
const MAX_NAMES: usize = 8;

/// Says why a player may not join under `name`. `known` is their character, if they have one.
pub(super) fn check_for_player(actors: &Actors, name: &str, known: Option<ActorId>) -> Result<(), String> {
    check(name)?;
    match actors.by_name(name) {
        Some(owner) if Some(owner) != known => Err(format!("the name {name} is taken by another identity")),
        None if known.is_some_and(|actor| actors.names_of(actor).len() >= MAX_NAMES) => {
            Err(format!("this identity has {MAX_NAMES} names already; use one of them"))
        }
        _ if actors.is_imitation(name, known) => {
            Err(format!("the name {name} looks too much like one that another identity has taken"))
        }
        _ => Ok(()),
    }
}

/// Returns whether a command would take `word` for a number.
pub(crate) fn looks_like_a_number(word: &str) -> bool {
    word.parse::<f64>().is_ok() && word.chars().any(|c| c.is_ascii_digit())
}

/// Says what is wrong with a name, without quoting it.
fn check(name: &str) -> Result<(), &'static str> {
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Err("a name has 1 to 32 characters");
    }
    let folded = fold_name(name);
    if name.chars().chain(folded.chars()).any(is_forbidden) {
        Err("a name may not hold control or invisible characters, double quotes or backslashes")
    } else if folded.split(' ').any(str::is_empty) {
        Err("a name may have only single spaces, between words")
    } else if folded.starts_with(['#', '@', '-']) || looks_like_a_number(&folded) {
        Err("a name may not be a number, or start with #, @ or -")
    } else {
        Ok(())
    }
}

/// Returns whether a player's text is one line that shows as what it is, and cannot reorder the text around it.
pub fn is_printable(text: &str) -> bool {
    let reorders = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !text.chars().any(|c| c.is_control() || reorders(c))
}

/// Controls, the characters that Unicode says are ignorable (which include the direction
/// overrides), blanks other than the space, and what would break quoting or RCON.
fn is_forbidden(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c,
            '"' | '\\' | '\u{a7}' | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}
