//! Bounded tables of what each address holds or has used.
//!
//! A full table never refuses a newcomer, because then anybody who filled it would lock everybody else out. It evicts
//! an entry instead.
//!
//! This crate is internal to Lambeer: its API may change in any release.

#[cfg(feature = "shared")]
mod bounded_map;
mod eviction_queue;
mod network;
#[cfg(feature = "shared")]
mod rate_limiter;

#[cfg(feature = "shared")]
pub use bounded_map::BoundedMap;
pub use eviction_queue::EvictionQueue;
pub use network::network_of;
#[cfg(feature = "shared")]
pub use rate_limiter::RateLimiter;
