//! QUIC driven in batches, with no runtime and no clock.
//!
//! This crate is internal to Lambeer: use what `lambeer-client` re-exports.
//!
//! A [`Driver`] holds any number of connections on one [`Link`]: a UDP socket, or a simulated network that
//! runs in virtual time. Each connection carries datagrams both ways, one reliable stream that the client
//! opens, and bulk transfers from the server. Its owner wakes it a few times a tick:
//!
//! ```text
//! receive(now)           take in packets and run the timers that are due
//! poll() until None      learn what happened
//! send_*(peer, ..)       queue the tick's output
//! handshake(now)         on a server, for as long as there is time to spare
//! flush(now)             send
//! ```
//!
//! With many peers, [other threads](Options::threads) help with `receive` and `send_in_batches`, which return only once
//! they have finished.
//!
//! Both ends are known by the [`Fingerprint`] of their [`Identity`]. Certificate authorities count only
//! where a client's [`Trust`] says so.

mod config;
mod congestion;
mod driver;
mod event;
mod identity;
mod link;
mod peer;
mod pem;
mod secrets;
mod streams;
mod timers;
mod tls;
mod trust;
mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use config::{
    ALPN, MAX_DATAGRAM_BYTES, Options, SERVER_NAME, SetupError, client_config, client_config_trusting,
};
pub use driver::{Driver, Outlet, Traffic};
pub use event::{BACKLOG_CODE, Cause, Event, PeerId};
pub use identity::{Fingerprint, Identity, IdentityError, ParseFingerprintError};
pub use link::{Conditions, Impaired, Link, MemoryLink, Network, Packet, Route, UdpLink, UdpSender};
pub use streams::{MAX_BULK_BYTES, MAX_RELIABLE_BACKLOG_BYTES};
pub use timers::sharpen_timers;
pub use tls::peer_fingerprint;
pub use trust::Trust;

/// No panic can leave this crate's shared collections half changed, so poisoning means nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
