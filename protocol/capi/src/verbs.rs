//! What the player can do, as the server offers it.

use lambeer_client::descriptions::Target;
use lambeer_client::view::{self, Scope};

use crate::client::{LambeerClient, Query, fill, flags, with};
use crate::error::{END, Error, LambeerResult, Result, choose};
use crate::fields::{
    LAMBEER_SUBJECT_ACTOR, LAMBEER_SUBJECT_ITEM, LAMBEER_SUBJECT_PLAYER, LAMBEER_SUBJECT_THING,
};
use crate::pointers::{LambeerText, null};

pub const LAMBEER_WATCH_NOTHING: u32 = 0;
/// The things and players that are in reach or nearly so, which is enough for prompts. A client starts with this.
pub const LAMBEER_WATCH_NEARBY: u32 = 1;
/// Nearby things, and the items in the player's hands and other slots, for a hotbar.
pub const LAMBEER_WATCH_SLOTS: u32 = 2;
/// Nearby things, the player, recipes, and every item that is carried or being looted, for an open inventory.
pub const LAMBEER_WATCH_EVERYTHING: u32 = 3;

/// It would work now. For a thing, `LAMBEER_THING_IN_REACH` must hold too.
pub const LAMBEER_VERB_POSSIBLE: u32 = 1;
/// A single key press on its subject should do it. Those are listed first.
pub const LAMBEER_VERB_DEFAULT: u32 = 2;

#[repr(C)]
pub struct LambeerVerb {
    pub size: u32,
    /// Any of the `LAMBEER_VERB_` bits may be set.
    pub flags: u32,
    /// What to give to `lambeer_invoke`.
    pub id: LambeerText,
    /// The words to put on a button.
    pub label: LambeerText,
    /// Why it would not work now. It is empty if it would.
    pub refusal: LambeerText,
}

/// Chooses the `LAMBEER_WATCH_` whose verbs the server keeps the client told of. They arrive a round trip later.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_watch(client: Option<&mut LambeerClient>, scope: u32) -> LambeerResult {
    with(client, |client| {
        client.scope =
            choose("scope", &[Scope::Nothing, Scope::Nearby, Scope::Slots, Scope::Everything], scope)?;
        Ok(())
    })
}

/// Lists the verbs of a thing, a body, an item or the player, by its `LAMBEER_SUBJECT_`. One that is not watched has none.
/// The player's include one for each recipe, such as `craft.bandage`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_verb(
    client: Option<&mut LambeerClient>,
    subject: u32,
    id: u64,
    index: u32,
    out: *mut LambeerVerb,
) -> LambeerResult {
    let query = |Query { session, arena, .. }: Query| {
        let verb = view::verbs(session, target(subject, id)?).into_iter().nth(index as usize).ok_or(END)?;
        Ok(LambeerVerb {
            size: 0,
            flags: flags([
                (LAMBEER_VERB_POSSIBLE, verb.refusal.is_none()),
                (LAMBEER_VERB_DEFAULT, verb.is_default),
            ]),
            id: arena.text(&verb.id),
            label: arena.text(&verb.label),
            refusal: arena.text(&verb.refusal.unwrap_or_default()),
        })
    };
    // SAFETY: the header requires `out` to be null or a struct of its stated size.
    unsafe { fill(client, out, query) }
}

/// Does one of those verbs, as an action. Returns `LAMBEER_END` if the subject has no such verb.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_invoke(
    client: Option<&mut LambeerClient>,
    subject: u32,
    id: u64,
    verb: LambeerText,
) -> LambeerResult {
    with(client, |client| {
        let target = target(subject, id)?;
        let verb = verb.required("verb")?;
        let session = client.playing()?.session_mut();
        Ok(session.invoke(&view::find_verb(session, target, &verb).ok_or(END)?)?)
    })
}

/// Gives the number of the action that was queued last. A `LAMBEER_EVENT_REFUSED` that answers it has the same.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_last_action(
    client: Option<&mut LambeerClient>,
    out: Option<&mut u32>,
) -> LambeerResult {
    with(client, |client| {
        *out.ok_or_else(|| null("out"))? = client.playing()?.session().last_sequence();
        Ok(())
    })
}

fn target(subject: u32, id: u64) -> Result<Target> {
    match subject {
        LAMBEER_SUBJECT_THING => Ok(Target::Thing(id)),
        LAMBEER_SUBJECT_ACTOR => Ok(Target::Body(id.try_into().unwrap_or(0))),
        LAMBEER_SUBJECT_ITEM => Ok(Target::Item(id)),
        LAMBEER_SUBJECT_PLAYER => Ok(Target::Player),
        _ => Err(Error::argument("subject", "must be a thing, a body, an item or the player")),
    }
}
