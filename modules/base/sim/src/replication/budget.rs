//! How large a client's snapshots may be.
//!
//! The transport keeps a floor under its congestion window, because a game's datagrams are useless
//! late. So backing off is done here, by sending less.

use lambeer_wire::{Acks, MAX_DATAGRAM_BYTES};

/// Room for owner state and the largest record.
const MIN_BYTES: usize = 600;
const GROWTH_BYTES: usize = 100;

/// Losing more than this share is taken for congestion and not for a noisy link.
const CONGESTED_LOSS: f32 = 0.2;
const CONGESTED_DELAY_S: f32 = 0.1;

/// Reviewed once a second, from acknowledgements: batching inflates the transport's own estimate.
pub(super) struct Budget {
    bytes: usize,
    frames: u32,
    /// The least delay of this second, and of the link when it is not queueing; in frames.
    recent_delay: u32,
    base_delay: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: MAX_DATAGRAM_BYTES, frames: 0, recent_delay: u32::MAX, base_delay: u32::MAX }
    }
}

impl Budget {
    pub(super) fn bytes(&mut self, frame: u32, tick_rate: u32, acks: &Acks) -> usize {
        self.frames += 1;
        self.recent_delay = self.recent_delay.min(frame - acks.newest());
        // The first review waits until a whole mask of snapshots could have been acknowledged.
        if self.frames.is_multiple_of(tick_rate) && self.frames > tick_rate + u32::BITS {
            let loss = (acks.bits_from(acks.newest()) as u32).count_zeros() as f32 / u32::BITS as f32;
            let delay = std::mem::replace(&mut self.recent_delay, u32::MAX);
            // The base creeps up, so that a lasting change of route stops counting as a queue.
            self.base_delay = delay.min(self.base_delay.saturating_add(1));
            let queued_s = (delay - self.base_delay) as f32 / tick_rate as f32;
            let congested = loss > CONGESTED_LOSS || queued_s > CONGESTED_DELAY_S;
            let bytes = if congested { self.bytes * 3 / 4 } else { self.bytes + GROWTH_BYTES };
            self.bytes = bytes.clamp(MIN_BYTES, MAX_DATAGRAM_BYTES);
        }
        self.bytes
    }
}
