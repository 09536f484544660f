//! Fetching memory into the cache ahead of its use.
//!
//! What is kept for a client is touched once in a tick, and by then it has left the cache. A loop over clients therefore spends
//! much of its time waiting for memory, unless it asks for the next client's while it works on this one's.
//!
//! This crate is internal to Lambeer: its API may change in any release.

const CACHE_LINE_BYTES: usize = 64;

/// Asks the processor to fetch a value, but not what that points to. It is only a hint, and changes no result.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}
