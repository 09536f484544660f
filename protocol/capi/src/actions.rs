//! Plain actions, and those of modules that this library does not know.

use lambeer_client::messages::{Appearance, Interact, Respawn, RespawnAtBed, Say};
use lambeer_wire::MAX_ACTION_BYTES;

use crate::client::{LambeerClient, act, with};
use crate::error::{Error, LambeerResult, choose};
use crate::pointers::{LambeerText, null};

/// Jumps, or vaults what is ahead. Like every action it applies once, in order, with the next command;
/// `LAMBEER_OK` means that it is queued, and the server may answer with `LAMBEER_EVENT_REFUSED`.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_jump(client: Option<&mut LambeerClient>) -> LambeerResult {
    with(client, |client| Ok(client.playing()?.session_mut().jump()?))
}

/// Does the obvious thing with a thing that is in reach. 0 is nothing.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_interact(client: Option<&mut LambeerClient>, thing: u64) -> LambeerResult {
    act(client, || Ok(Interact { thing }))
}

/// Asks for a new life.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_respawn(client: Option<&mut LambeerClient>) -> LambeerResult {
    act(client, || Ok(Respawn {}))
}

/// Asks for a new life at one of the player's own beds. 0 is the one that they placed last.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_respawn_at_bed(client: Option<&mut LambeerClient>, bed: u64) -> LambeerResult {
    act(client, || Ok(RespawnAtBed { bed }))
}

/// Says a line to every player.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_say(client: Option<&mut LambeerClient>, text: LambeerText) -> LambeerResult {
    act(client, || Ok(Say { text: text.required("text")? }))
}

/// Chooses a look, in the first visit or at a barber. `female` is 0 or 1.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_set_appearance(
    client: Option<&mut LambeerClient>,
    female: u32,
    hair: u8,
    skin: u8,
    eyes: u8,
) -> LambeerResult {
    act(client, || Ok(Appearance { female: choose("female", &[false, true], female)?, hair, skin, eyes }))
}

/// Sends any action by name, such as `chat.say/1`, as an archive of up to 512 bytes (see docs/developers/protocol.md).
/// The server closes the connection if it is not valid. `archive` may be null if `length` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_send(
    client: Option<&mut LambeerClient>,
    name: LambeerText,
    archive: *const u8,
    length: usize,
) -> LambeerResult {
    with(client, |client| {
        let archive = match length {
            0 => &[],
            _ if archive.is_null() => return Err(null("archive")),
            // SAFETY: it is not null, and the header requires it to lead to `length` bytes.
            1..=MAX_ACTION_BYTES => unsafe { std::slice::from_raw_parts(archive, length) },
            _ => return Err(Error::argument("length", format!("may be {MAX_ACTION_BYTES} at most"))),
        };
        let name = name.required("name")?;
        Ok(client.playing()?.session_mut().act_named(&name, archive)?)
    })
}
