//! How large a client's snapshots may be.
//!
//! The transport keeps a floor under its congestion window, because a game's datagrams are useless
//! late. So backing off is done here, by sending less.

use lambeer_wire::{Acks, MAX_DATAGRAM_BYTES};

/// Room for owner state and the largest record.
const MIN_BYTES: usize = 570;
const GROWTH_BYTES: usize = 100;

/// How much of the usual size can be saved up, for a join or a sudden fight.
const MAX_CREDIT_BYTES: usize = 16_000;

/// Losing more than this share is taken for congestion and not for a noisy link.
const CONGESTED_LOSS: f32 = 0.2;
const CONGESTED_DELAY_S: f32 = 0.1;

/// Reviewed once a second, from acknowledgements: batching inflates the transport's own estimate.
pub(super) struct Budget {
    usual_bytes: usize,
    credit_bytes: usize,
    /// The most that the link is thought to bear.
    bytes: usize,
    frames: u32,
    /// The least delay of this second, and of the link when it is not queueing; in frames.
    recent_delay: u32,
    base_delay: u32,
}

impl Budget {
    pub(super) fn new(usual_bytes: usize) -> Self {
        Self {
            usual_bytes,
            credit_bytes: MAX_CREDIT_BYTES,
            bytes: MAX_DATAGRAM_BYTES,
            frames: 0,
            recent_delay: u32::MAX,
            base_delay: u32::MAX,
        }
    }

    pub(super) fn spend(&mut self, bytes: usize) {
        self.credit_bytes =
            (self.credit_bytes + self.usual_bytes).saturating_sub(bytes).min(MAX_CREDIT_BYTES);
    }

    /// Returns how much of `bytes` a snapshot may use once creatures are in it. They leave half of the credit alone, so
    /// that a horde does not use up what a sudden fight between players needs.
    pub(super) fn with_creatures(&self, bytes: usize) -> usize {
        bytes.min(self.usual_bytes + self.credit_bytes.saturating_sub(MAX_CREDIT_BYTES / 2))
    }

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
        self.bytes.min(self.usual_bytes + self.credit_bytes)
    }
}
