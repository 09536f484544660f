//! Putting the creatures that are awake on the board.

use std::rc::{Rc, Weak};

use lambeer_wire::entities::{Pose, State};
use lambeer_wire::messages::{CreatureKind, Looks, Profile};
use lambeer_wire::{Message, framing};

use super::entity_table::EntityTable;
use crate::hooks::Hooks;
use crate::{Creature, CreatureId, EntityId, Input, Species, World};

/// How many levels of blood a body can show, counting none.
const BLOOD_LEVELS: usize = 4;

/// The extension of a creature, by its species and by how bloody it is. A whole horde shares a few.
#[derive(Default)]
pub(super) struct Extensions {
    /// The rules that they were written from.
    rules: Weak<Hooks>,
    by_species: Vec<[Vec<u8>; BLOOD_LEVELS]>,
}

pub(super) fn publish(
    world: &World,
    vanished: &[CreatureId],
    table: &mut EntityTable,
    extensions: &mut Extensions,
) {
    if extensions.rules.as_ptr() != Rc::as_ptr(&world.hooks) {
        let levels = |species| std::array::from_fn(|blood| extension(&world.hooks, species, blood as u8));
        let by_species = world.hooks.species.iter().map(levels).collect();
        *extensions = Extensions { rules: Rc::downgrade(&world.hooks), by_species };
    }
    let is_awake = |id: &CreatureId| world.creatures.get(*id).is_some_and(Creature::is_awake);
    vanished.iter().filter(|id| !is_awake(id)).for_each(|id| table.remove(EntityId::Actor(id.0)));
    for creature in world.creatures.awake() {
        // Its wounds show as coarsely as a player's stains do, since nobody is told another body's Health.
        let lost = 1.0 - creature.health() / world.creatures.species(creature.species()).health;
        let blood = (lost * (BLOOD_LEVELS - 1) as f64).ceil() as usize;
        let extension = &extensions.by_species[creature.species().0][blood.min(BLOOD_LEVELS - 1)];
        table.put(
            EntityId::Actor(creature.id().0),
            creature.position(),
            creature_state(creature),
            Some(extension),
        );
    }
}

/// Returns a creature's public state.
pub(crate) fn creature_state(creature: &Creature) -> State {
    let mut look = Input::default();
    look.set_look(creature.yaw_degrees(), 0.0);
    let pose = Pose::new(creature.motion(), creature.gait(), true, 0).with_doing(creature.doing);
    State::new(creature.position(), look.yaw, 0, pose)
}

/// A client that has never heard of creatures reads only the profile, and shows a body with that name.
fn extension(hooks: &Hooks, species: &Species, blood: u8) -> Vec<u8> {
    fn write<M: Message>(hooks: &Hooks, message: &M, out: &mut Vec<u8>) {
        framing::write(hooks.kinds.number(M::NAME).expect("the kernel declares it"), message, out);
    }
    let mut out = Vec::new();
    write(hooks, &Profile { name: species.described.label.clone() }, &mut out);
    write(hooks, &CreatureKind { species: species.id.clone() }, &mut out);
    if blood > 0 {
        write(hooks, &Looks { blood, wetness: 0 }, &mut out);
    }
    out
}
