//! The short numbers by which one client knows the things in its view.
//!
//! A slot on the wire has 16 bits, and a world may hold more things than that counts. A client sees only a few at
//! once, so each connection numbers its own.

use std::ops::Range;

use super::entity_table::Holds;

/// Players' bodies have the slots below these.
pub(super) const FOR_THINGS: Range<u16> = 8192..FOR_VEHICLES.start;

pub(super) const FOR_VEHICLES: Range<u16> =
    FOR_CREATURES.start - crate::World::MAX_VEHICLES as u16..FOR_CREATURES.start;

/// There is one for each creature that can be awake, and each takes two bytes on the wire.
pub(super) const FOR_CREATURES: Range<u16> = 16_384 - crate::Creatures::MAX_AWAKE as u16..16_384;

/// The wire slots that one client has for the entities of one table.
#[derive(Default)]
pub(super) struct WireSlots {
    /// How many of those for things have ever been handed out.
    used: usize,
    released: Vec<u16>,
}

impl WireSlots {
    /// Returns the wire slot for an entity that comes into view, unless they have run out.
    pub(super) fn assign(&mut self, holds: Holds, slot: u32) -> Option<u16> {
        match holds {
            Holds::Players => Some(slot as u16),
            Holds::Creatures => Some(FOR_CREATURES.start + slot as u16),
            Holds::Vehicles => Some(FOR_VEHICLES.start + slot as u16),
            Holds::Things => {
                self.released.pop().or_else(|| FOR_THINGS.clone().nth(self.used).inspect(|_| self.used += 1))
            }
        }
    }

    /// Call it only once the client is known to have dropped the entity.
    pub(super) fn release(&mut self, wire_slot: u16) {
        self.released.extend(Some(wire_slot).filter(|it| FOR_THINGS.contains(it)));
    }
}
