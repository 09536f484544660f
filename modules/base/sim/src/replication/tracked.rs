//! What one client has been sent of one entity, and which of that has arrived.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

/// An entity that the client has, is about to get, or is about to lose.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub(super) slot: u32,
    /// Tells the entity from a later one in the same slot; `None` once it is leaving.
    pub(super) born: Option<NonZeroU32>,
    /// Bit `n`: a record of it went into the snapshot of `n` frames ago.
    pub(super) sent: u64,
    /// The newest frame whose record is known to have arrived; 0 for none.
    pub(super) acked: u32,
    /// Bit `n`: the record of frame `acked - n` is known to have arrived.
    pub(super) received: u32,
    pub(super) priority: f32,
    /// Whether it has come out of cover, and has not been sent since.
    pub(super) is_revealed: bool,
}

impl Tracked {
    pub(super) fn new(slot: u32, born: Option<NonZeroU32>) -> Self {
        Self { slot, born, sent: 0, acked: 0, received: 0, priority: 0.0, is_revealed: false }
    }

    /// Moves on to `frame`. Bit `n` of `acked_bits` says that the snapshot of `n` frames before it has arrived.
    #[inline]
    pub(super) fn acknowledge(&mut self, frame: u32, acked_bits: u64) {
        let arrived = self.sent << 1 & acked_bits;
        let age = arrived.trailing_zeros();
        let acked = select_unpredictable(age < u64::BITS, frame.wrapping_sub(age), self.acked);
        self.received = self.received.unbounded_shl(acked - self.acked) | arrived.unbounded_shr(age) as u32;
        self.acked = acked;
        // Older records no longer matter, so a list that is settled need not be gone through.
        self.sent = self.sent << 1 & !u64::MAX.unbounded_shl(age);
    }
}
