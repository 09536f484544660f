//! Putting vehicles on the board. To clients they are things, but they are seen, hidden and rewound as bodies are.

use std::collections::{BTreeMap, BTreeSet};

use lambeer_wire::entities::{MAX_AGE, Pose, State};

use super::entity_table::EntityTable;
use crate::{EntityId, Input, Thing, ThingId, World};

/// The vehicles that have changed lately, each with the last frame in which it must still be put on the board. By then
/// every frame that the board remembers has it where it stands, so a parked one needs no more work.
#[derive(Default)]
pub(super) struct Unsettled(BTreeMap<ThingId, u32>);

impl Unsettled {
    /// Publishes a vehicle that has been described afresh.
    pub(super) fn put(&mut self, table: &mut EntityTable, thing: &Thing, extension: &[u8], frame: u32) {
        self.0.insert(thing.id(), frame + MAX_AGE + 1);
        table.set_extension(EntityId::Thing(thing.id().0), thing.position(), extension);
    }

    pub(super) fn publish(&mut self, world: &World, table: &mut EntityTable, driven: &BTreeSet<ThingId>) {
        let frame = world.clock.frame();
        self.0.extend(driven.iter().map(|id| (*id, frame + MAX_AGE + 1)));
        self.0.retain(|id, until| {
            let entity = EntityId::Thing(id.0);
            let Some(thing) = world.things.get(*id).filter(|_| table.slot_of(entity).is_some()) else {
                return false;
            };
            let mut facing = Input::default();
            facing.set_look(thing.yaw_degrees, 0.0);
            let state = State::new(thing.position(), facing.yaw, 0, Pose::of_vehicle(driven.contains(id)));
            table.put(entity, thing.position(), state, None);
            frame < *until
        });
    }
}
