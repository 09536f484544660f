//! What Lambeer's server and clients say to each other, each encoder beside its decoder.
//!
//! Datagrams and the reliable stream both carry [framed](framing) [`Message`]s. A client's two
//! halves are here too, because tests of the game use them without a network: [`Uplink`] writes
//! what a client sends, and [`Mirror`] reads what it receives.
//!
//! This crate is internal to Lambeer: use what `lambeer-client` and `lambeer-sim` re-export.

mod acks;
mod close;
pub mod descriptions;
pub mod entities;
pub mod events;
pub mod framing;
pub mod json;
pub mod knowledge;
mod message;
pub mod messages;
mod mirror;
mod stats;
pub mod structures;
mod uplink;

pub use acks::{Acks, Repeated};
pub use close::CloseCode;
pub use message::{Codec, Core, Kinds, Malformed, Message, Received};
pub use mirror::{Entity, FeedMirror, Inventory, Mirror, News, Update};
pub use stats::{Stat, StatSender};
pub use uplink::{ActionError, Uplink};

/// The largest datagram that either end sends. It fits a path MTU of 1,200 bytes.
pub const MAX_DATAGRAM_BYTES: usize = 1100;

/// The largest archive inside an [`Action`](messages::Action).
pub const MAX_ACTION_BYTES: usize = 512;

/// How many actions a client may have sent and not yet seen acknowledged.
pub const MAX_PENDING_ACTIONS: usize = 64;

/// Returns the SHA-256 that names a map's encoded geometry.
pub fn map_hash(encoded: &[u8]) -> [u8; 32] {
    use sha2::Digest;
    sha2::Sha256::digest(encoded).into()
}
