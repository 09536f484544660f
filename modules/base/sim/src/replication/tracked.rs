//! What one client has been sent of one entity, and which of that has arrived.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

/// An entity that the client has, is about to get, or is about to lose.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub(super) slot: u32,
    /// The number by which the client knows it.
    pub(super) wire_slot: u16,
    /// Tells the entity from a later one in the same slot; `None` once it is leaving.
    pub(super) born: Option<NonZeroU32>,
    /// The newest frame whose record is known to have arrived; 0 for none. It is brought up to date only when another
    /// record is due, so that most entities need no work in most frames.
    pub(super) acked: u32,
    /// The frame of its last record.
    sent_at: u32,
    /// Bit `n`: a record of it went into the snapshot of frame `sent_at - n`.
    sent: u64,
    pub(super) priority: f32,
    /// Whether it has come out of cover, and has not been sent since.
    pub(super) is_revealed: bool,
}

impl Tracked {
    /// What a body starts with on coming out of cover, so that a crowd cannot keep it out of the snapshot.
    const REVEALED_PRIORITY: f32 = 64.0;

    pub(super) fn new(slot: u32, wire_slot: u16, born: Option<NonZeroU32>) -> Self {
        Self { slot, wire_slot, born, acked: 0, sent_at: 0, sent: 0, priority: 0.0, is_revealed: false }
    }

    /// Marks a body that has just been tracked as having come out of cover.
    pub(super) fn reveal(&mut self) {
        self.priority = Self::REVEALED_PRIORITY;
        self.is_revealed = true;
    }

    /// Starts to tell the client that it is gone, unless that has begun.
    pub(super) fn leave(&mut self) {
        if self.born.is_some() {
            *self = Self::new(self.slot, self.wire_slot, None);
        }
    }

    /// Returns a mask in which bit `n` says that a record went into the snapshot of `n` frames before `frame`.
    #[inline]
    pub(super) fn sent_before(&self, frame: u32) -> u64 {
        self.sent.unbounded_shl(frame - self.sent_at)
    }

    /// Notes which records have arrived. Bit `n` of `acked_bits` says that the snapshot of `n` frames before `frame` has.
    /// Returns a mask in which bit `n` says that the record of frame `acked - n` has.
    #[inline]
    pub(super) fn acknowledge(&mut self, frame: u32, acked_bits: u64) -> u32 {
        let arrived = self.sent_before(frame) & acked_bits;
        let age = arrived.trailing_zeros();
        self.acked = select_unpredictable(arrived != 0, frame.wrapping_sub(age), self.acked);
        arrived.unbounded_shr(age) as u32 | u32::from(self.acked != 0)
    }

    #[inline]
    pub(super) fn note_sent(&mut self, frame: u32) {
        self.sent = self.sent_before(frame) | 1;
        self.sent_at = frame;
        self.priority = 0.0;
        self.is_revealed = false;
    }
}
