//! The short numbers by which one client knows the things in its view.
//!
//! A slot on the wire has 16 bits, and a world may hold more things than that counts. A client sees only a few at
//! once, so each connection numbers its own.

use std::ops::Range;

use lambeer_actors::Table;

/// Players' bodies have the slots below these.
pub(super) const FOR_THINGS: Range<u16> = 8192..FOR_VEHICLES.start;

pub(super) const FOR_VEHICLES: Range<u16> =
    FOR_CREATURES.start - crate::World::MAX_VEHICLES as u16..FOR_CREATURES.start;

/// There is one for each creature that can be awake, and each takes two bytes on the wire.
pub(super) const FOR_CREATURES: Range<u16> = 16_384 - crate::Creatures::MAX_AWAKE as u16..16_384;

#[derive(Default)]
pub(super) struct WireSlots {
    /// By slot in the table.
    assigned: Table<u32, u16>,
    released: Vec<u16>,
}

impl WireSlots {
    /// Gives a wire slot to a slot of the table that has none. False if they have run out.
    pub(super) fn assign(&mut self, slot: u32) -> bool {
        let free = self.released.pop().or_else(|| FOR_THINGS.clone().nth(self.assigned.len()));
        self.assigned.extend(free.map(|free| (slot, free)));
        free.is_some()
    }

    /// Call it only once the client is known to have dropped the entity.
    pub(super) fn release(&mut self, slot: u32) {
        self.released.extend(self.assigned.swap_remove(&slot));
    }

    pub(super) fn get(&self, slot: u32) -> u16 {
        self.assigned[&slot]
    }
}
