//! The handle, and the ways in which exported functions reach it.

use std::collections::VecDeque;
use std::time::Instant;

use lambeer_client::descriptions::Colour;
use lambeer_client::view::{self, Event, Scope};
use lambeer_client::{Connection, Message, Session};

use crate::arena::Arena;
use crate::error::{Error, LAMBEER_ERROR_INTERNAL, LAMBEER_ERROR_NOT_PLAYING, LambeerResult, Result, guard};
use crate::pointers::{Record, null};
use crate::worker::Worker;

/// One player's connection to one server.
pub struct LambeerClient {
    pub(crate) worker: Worker,
    /// It is present while the client is playing.
    pub(crate) connection: Option<Connection>,
    /// Why it is over, once it is.
    pub(crate) ending: Option<Error>,
    /// What was unread when it ended.
    pub(crate) last_events: VecDeque<Event>,
    pub(crate) view: view::View,
    pub(crate) scope: Scope,
    pub(crate) fingerprint: String,
    pub(crate) arena: Arena,
    /// The moment that is drawn until the next poll.
    pub(crate) polled_at: Instant,
    /// Set during each call, so that a panic leaves it set.
    is_broken: bool,
}

/// What a query reads.
pub(crate) struct Query<'a> {
    pub(crate) session: &'a Session,
    pub(crate) now: Instant,
    pub(crate) arena: &'a mut Arena,
}

impl LambeerClient {
    pub(crate) fn new(worker: Worker) -> Self {
        Self {
            worker,
            connection: None,
            ending: None,
            last_events: VecDeque::new(),
            view: view::View::default(),
            scope: Scope::default(),
            fingerprint: String::new(),
            arena: Arena::default(),
            polled_at: Instant::now(),
            is_broken: false,
        }
    }

    pub(crate) fn playing(&mut self) -> Result<&mut Connection> {
        self.connection.as_mut().ok_or_else(not_playing)
    }

    /// Ends the game, if it has not ended.
    pub(crate) fn end(&mut self, why: Error) {
        if let Some(connection) = &mut self.connection {
            self.last_events.extend(std::iter::from_fn(|| self.view.next_event(connection.session_mut())));
        }
        self.ending.get_or_insert(why);
        self.worker.stop(self.connection.take());
    }
}

fn not_playing() -> Error {
    Error::new(LAMBEER_ERROR_NOT_PLAYING, "the client has not joined yet, or has left")
}

pub(crate) fn with(
    client: Option<&mut LambeerClient>,
    body: impl FnOnce(&mut LambeerClient) -> Result,
) -> LambeerResult {
    guard(|| {
        let client = client.ok_or_else(|| null("client"))?;
        if std::mem::replace(&mut client.is_broken, true) {
            return Err(Error::new(
                LAMBEER_ERROR_INTERNAL,
                "the client failed earlier, and can only be freed",
            ));
        }
        let outcome = body(client);
        client.is_broken = false;
        outcome
    })
}

/// Sends the action that `make` gives.
pub(crate) fn act<M: Message>(
    client: Option<&mut LambeerClient>,
    make: impl FnOnce() -> Result<M>,
) -> LambeerResult {
    with(client, |client| {
        let action = make()?;
        Ok(client.playing()?.session_mut().act(&action)?)
    })
}

/// Fills `out` with what `query` finds.
///
/// # Safety
/// As for [`Record::new`].
pub(crate) unsafe fn fill<T>(
    client: Option<&mut LambeerClient>,
    out: *mut T,
    query: impl FnOnce(Query) -> Result<T>,
) -> LambeerResult {
    // SAFETY: the caller makes the same promise.
    unsafe { fill_grown(client, out, size_of::<T>(), query) }
}

/// Fills a struct that has gained fields since it was released with a size of `first_size`.
///
/// # Safety
/// As for [`Record::new`].
pub(crate) unsafe fn fill_grown<T>(
    client: Option<&mut LambeerClient>,
    out: *mut T,
    first_size: usize,
    query: impl FnOnce(Query) -> Result<T>,
) -> LambeerResult {
    with(client, |client| {
        // SAFETY: the caller makes the same promise.
        let out = unsafe { Record::grown("out", out, first_size) }?;
        let session = client.connection.as_ref().ok_or_else(not_playing)?.session();
        out.write(query(Query { session, now: client.polled_at, arena: &mut client.arena })?);
        Ok(())
    })
}

/// Packs a colour as 0xRRGGBB.
pub(crate) fn packed(colour: Colour) -> u32 {
    let [red, green, blue] = colour.rgb();
    u32::from_be_bytes([0, red, green, blue])
}

/// Returns the bits whose conditions hold.
pub(crate) fn flags<const N: usize>(bits: [(u32, bool); N]) -> u32 {
    bits.into_iter().filter(|(_, is_set)| *is_set).fold(0, |all, (bit, _)| all | bit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::LAMBEER_OK;
    use crate::worker::Plan;

    #[test]
    fn a_client_may_move_between_threads() {
        fn sendable<T: Send>() {}
        sendable::<LambeerClient>();
    }

    #[test]
    fn a_panic_is_an_error_and_the_client_is_not_used_again() {
        let [server, name, password] = [""; 3].map(String::from);
        let plan = Plan {
            server,
            name,
            password,
            identity: "".into(),
            trust: None.into(),
            map_folder: None,
            waits_in_queue: false,
        };
        let mut client = LambeerClient::new(Worker::start(plan).unwrap());
        assert_eq!(with(Some(&mut client), |_| Ok(())), LAMBEER_OK);
        assert_eq!(with(Some(&mut client), |_| panic!("a fault")), LAMBEER_ERROR_INTERNAL);
        assert_eq!(with(Some(&mut client), |_| Ok(())), LAMBEER_ERROR_INTERNAL);
    }
}
