//! Connecting, polling and leaving.

use std::mem::offset_of;
use std::time::Instant;

use lambeer_client::Trust;

use crate::client::{LambeerClient, with};
use crate::error::{Error, LambeerResult, guard};
use crate::pointers::{LambeerText, Record, null};
use crate::worker::{Plan, Worker};

/// Resolving, joining, getting the map, or waiting in the queue.
pub const LAMBEER_STATE_CONNECTING: u32 = 0;
pub const LAMBEER_STATE_PLAYING: u32 = 1;
/// It is over, and the background thread is ending.
pub const LAMBEER_STATE_CLOSING: u32 = 2;
/// The thread has ended. After `lambeer_free`, nothing of this client is left.
pub const LAMBEER_STATE_CLOSED: u32 = 3;

pub const LAMBEER_CLOSE_STOPPING: u32 = 1;
pub const LAMBEER_CLOSE_FULL: u32 = 2;
pub const LAMBEER_CLOSE_BAD_NAME: u32 = 3;
pub const LAMBEER_CLOSE_REPLACED: u32 = 4;
pub const LAMBEER_CLOSE_KICKED: u32 = 5;
pub const LAMBEER_CLOSE_MALFORMED: u32 = 6;
/// A wrong password, a ban, or the allow list.
pub const LAMBEER_CLOSE_DENIED: u32 = 7;
pub const LAMBEER_CLOSE_BACKLOG: u32 = 8;
pub const LAMBEER_CLOSE_SILENT: u32 = 9;

/// Wait in the queue of a full server, if it has one, instead of being refused.
pub const LAMBEER_OPTION_QUEUE: u64 = 1;

#[repr(C)]
pub struct LambeerOptions {
    pub size: u32,
    /// The server's address, as `HOST:PORT`.
    pub server: LambeerText,
    /// The name to play under.
    pub name: LambeerText,
    /// The path of the player's key, which is made if it is missing. To lose it is to lose the character.
    pub identity_file: LambeerText,
    /// The server's fingerprint, as 64 hex digits. With null, any server is trusted, and gets the password.
    pub fingerprint: LambeerText,
    /// The server's join password. Leave it null if there is none.
    pub password: LambeerText,
    /// A folder in which to keep maps for next time, which is made if it is missing. With null, each join downloads.
    pub map_folder: LambeerText,
    /// A host name. A server with another fingerprint is accepted if an authority that the system trusts has
    /// certified it under this name, as after a renewal. With null, only the fingerprint counts.
    pub certified_host: LambeerText,
    /// Any of the `LAMBEER_OPTION_` bits.
    pub flags: u64,
}

#[repr(C)]
pub struct LambeerStatus {
    pub size: u32,
    /// This is one of the `LAMBEER_STATE_` constants.
    pub state: u32,
    /// Why it is closing or closed; `LAMBEER_OK` before that, and after `lambeer_leave`.
    pub error: LambeerResult,
    /// With `LAMBEER_ERROR_CLOSED`, a `LAMBEER_CLOSE_`.
    pub close_code: u32,
    /// The error, for people to read.
    pub reason: LambeerText,
    /// The server's, to pin next time; empty until playing.
    pub fingerprint: LambeerText,
    /// While it waits in a join queue, its place there, from 1, and how many are waiting. Otherwise both are 0.
    pub queue_place: u32,
    pub queue_length: u32,
}

/// Starts joining a server, and sets `*client`, to null on failure. `lambeer_poll` tells how it goes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_connect(
    options: *const LambeerOptions,
    client: *mut *mut LambeerClient,
) -> LambeerResult {
    guard(|| {
        if client.is_null() {
            return Err(null("client"));
        }
        // SAFETY: `client` is not null, and the header requires both pointers to be valid.
        let options = unsafe {
            client.write(std::ptr::null_mut());
            Record::grown("options", options, offset_of!(LambeerOptions, map_folder))
        }?
        .read()?;
        if options.flags & !LAMBEER_OPTION_QUEUE != 0 {
            return Err(Error::argument("flags", "has bits that this library does not know"));
        }
        let pin = options.fingerprint.optional("fingerprint")?.map(|text| text.parse()).transpose();
        let pin = pin.map_err(|_| Error::argument("fingerprint", "is not 64 hexadecimal digits"))?;
        let trust = match (pin, options.certified_host.optional("certified_host")?) {
            (Some(pin), Some(host)) => Trust::KeyOrCertified(pin, host),
            (None, Some(_)) => {
                return Err(Error::argument("certified_host", "needs a fingerprint beside it"));
            }
            (pin, None) => pin.into(),
        };
        let worker = Worker::start(Plan {
            server: options.server.required("server")?,
            name: options.name.required("name")?,
            password: options.password.optional("password")?.unwrap_or_default(),
            identity: options.identity_file.required("identity_file")?.into(),
            trust,
            map_folder: options.map_folder.optional("map_folder")?,
            waits_in_queue: options.flags & LAMBEER_OPTION_QUEUE != 0,
        })?;
        // SAFETY: as above.
        unsafe { client.write(Box::into_raw(Box::new(LambeerClient::new(worker)))) };
        Ok(())
    })
}

/// Reads what has arrived, predicts, and sends what is due. Call it each time you draw, and at least
/// once a tick. A connection that has ended is not a failure of this call: see `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_poll(
    client: Option<&mut LambeerClient>,
    out: *mut LambeerStatus,
) -> LambeerResult {
    with(client, |client| {
        // SAFETY: the header requires `out` to be null or a struct of its stated size.
        let out = unsafe { Record::grown("out", out, offset_of!(LambeerStatus, queue_place)) }?;
        client.arena.clear();
        advance(client);
        let state = match (&client.connection, &client.ending) {
            (Some(_), _) => LAMBEER_STATE_PLAYING,
            (None, None) => LAMBEER_STATE_CONNECTING,
            _ if client.worker.is_finished() => LAMBEER_STATE_CLOSED,
            _ => LAMBEER_STATE_CLOSING,
        };
        let Error { code, close_code, message } = client.ending.clone().unwrap_or_default();
        let [reason, fingerprint] = [&message, &client.fingerprint].map(|text| client.arena.text(text));
        let queue =
            client.worker.queue_place().filter(|_| state == LAMBEER_STATE_CONNECTING).unwrap_or_default();
        out.write(LambeerStatus {
            size: 0,
            state,
            error: code,
            close_code,
            reason,
            fingerprint,
            queue_place: queue.place,
            queue_length: queue.waiting,
        });
        Ok(())
    })
}

fn advance(client: &mut LambeerClient) {
    if client.connection.is_none() && client.ending.is_none() {
        match client.worker.outcome() {
            Some(Ok(connection)) => {
                client.fingerprint =
                    connection.server_fingerprint().map(|key| key.to_string()).unwrap_or_default();
                client.connection = Some(connection);
            }
            Some(Err(error)) => client.end(error),
            None => {}
        }
    }
    if let Some(connection) = &mut client.connection {
        client.view.watch(connection.session_mut(), client.scope);
    }
    if let Some(Err(cause)) = client.connection.as_mut().map(|connection| connection.poll()) {
        client.end(cause.into());
    }
    client.polled_at = Instant::now();
}

/// Starts leaving, or gives up joining; actions that are still waiting may be lost. Before exiting or
/// unloading the library, poll until `LAMBEER_STATE_CLOSED`: half a second at most, unless a name is being resolved.
#[unsafe(no_mangle)]
pub extern "C" fn lambeer_leave(client: Option<&mut LambeerClient>) -> LambeerResult {
    with(client, |client| {
        client.end(Error::default());
        Ok(())
    })
}

/// Frees a client; null is allowed. If it is not closed, its thread leaves the game and ends by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lambeer_free(client: *mut LambeerClient) {
    guard(|| {
        if !client.is_null() {
            // SAFETY: it came from `lambeer_connect`, and the caller gives it up.
            let mut client = unsafe { Box::from_raw(client) };
            client.worker.stop(client.connection.take());
            client.worker.release();
        }
        Ok(())
    });
}
