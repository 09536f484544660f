//! The events that WebRCON clients are told of without asking.

use std::sync::Arc;

use tokio::sync::broadcast;

/// How many events a client may fall behind. It then misses the oldest, and is told so.
const MAX_BEHIND: usize = 1024;

/// Something that has happened.
#[derive(Debug)]
pub struct Event {
    /// Decides who is told: those whose [`Login`](crate::Login) lists it.
    pub kind: String,
    /// Whether `message` is a line of chat as JSON, and not plain text.
    pub is_chat: bool,
    /// What the client gets as `Message`.
    pub message: String,
}

/// Where events are published. Clones share it.
#[derive(Clone)]
pub struct Feed(pub(crate) broadcast::Sender<Arc<Event>>);

impl Default for Feed {
    fn default() -> Self {
        Self(broadcast::Sender::new(MAX_BEHIND))
    }
}

impl Feed {
    /// Tells every listener of the event that `make` returns. It never waits, and makes none if nobody listens.
    pub fn publish(&self, make: impl FnOnce() -> Event) {
        if self.0.receiver_count() > 0 {
            self.0.send(Arc::new(make())).ok();
        }
    }
}
