//! Which closed room a place is in.

use lambeer_actors::Table;

use crate::motion::Vec3Swizzles;
use crate::structures::{Rooms, StructureId};
use crate::{Vec3, World};

/// What rests on a floor is looked up this far above it, so that rounding cannot put it in the storey below.
const ABOVE_FLOOR_M: f32 = 0.1;

/// One closed room. Its number lasts only until its structure is reshaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::replication) struct Room {
    pub(super) structure: StructureId,
    number: u16,
}

/// The rooms of each structure that anything has been in since it was last reshaped.
#[derive(Default)]
pub(super) struct RoomCache(Table<u32, Rooms>);

impl RoomCache {
    pub(super) fn forget(&mut self, structure: StructureId) {
        self.0.swap_remove(&structure.0);
    }

    /// Returns the room of something that stands or lies at a place.
    pub(super) fn room_at(&mut self, world: &World, base: Vec3) -> Option<Room> {
        if world.map().geometry.built.count_near(base.xz()) == 0 {
            return None;
        }
        let structures = &world.structures;
        structures.near(base.xz(), 0.0).find_map(|(structure, _)| {
            let pieces = structures.get(structure)?;
            let rooms = self.0.entry(structure.0).or_insert_with(|| Rooms::of(pieces, structures.kinds()));
            Some(Room { structure, number: rooms.at(base + Vec3::Y * ABOVE_FLOOR_M)? })
        })
    }
}
