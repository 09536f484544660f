//! Creatures.

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::events::CreatureHit;
use lambeer_sim::{Creature, CreatureId, Vec2, World};

use super::players::{MAX_DAMAGE, effect, no_such};
use super::world::{list, within};
use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, or_why, verdict};
use crate::Json;
use crate::sandbox::values::Tagged;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.creatures",
        signature: "(position: vector?, radius: number?) -> { Creature }",
        help: "Lists the creatures within `radius` of a position, or all of them.",
        fuel: LOOK,
        run: |call| {
            let is_near = within(call)?;
            let creatures = &call.world()?.creatures;
            call.burn((creatures.awake().len() + creatures.dormant().len()) / 4)?;
            list(call, creatures.all().filter(|it| is_near(it.position())).map(|it| it.id().tagged()))
        },
    },
    Entry {
        path: "lambeer.find_species",
        signature: "(name: string) -> string?",
        help: "Returns the id of a species, given in any case. It works while a script loads.",
        fuel: LOOK,
        run: |call| {
            let name = call.arguments.text("name")?;
            one(call.script.program.known.species.iter().find(|id| id.eq_ignore_ascii_case(&name)).cloned())
        },
    },
    Entry {
        path: "lambeer.spawn_creature",
        signature: "(species: string, position: vector) -> (Creature?, string?)",
        help: "Makes a creature, unless there is no room. Only bosses outlast a restart.",
        fuel: 2 * CHANGE,
        run: spawn_creature,
    },
    Entry {
        path: "Creature.id",
        signature: "number",
        help: "The number that admins see.",
        fuel: LOOK,
        run: |call| one(call.arguments.handle("self", "Creature")?),
    },
    Entry {
        path: "Creature.exists",
        signature: "boolean",
        help: "Whether it is still there. If it is not, all else but `id` and `remove` raises an error.",
        fuel: LOOK,
        run: |call| one(creature(call).is_ok()),
    },
    Entry {
        path: "Creature.species",
        signature: "string",
        help: "The id of its species, such as `walker`.",
        fuel: LOOK,
        run: |call| read_creature(call, |world, it| world.creatures.species(it.species()).id.as_str().into()),
    },
    Entry {
        path: "Creature.position",
        signature: "vector",
        help: "Where its feet are.",
        fuel: LOOK,
        run: |call| read_creature(call, |_, it| it.position().tagged()),
    },
    Entry {
        path: "Creature.health",
        signature: "number",
        help: "The Health that it has left.",
        fuel: LOOK,
        run: |call| read_creature(call, |_, it| it.health().into()),
    },
    Entry {
        path: "Creature:hurt",
        signature: "(damage: number, attacker: Player?) -> (boolean, string?)",
        help: "Deals a real hit. Armour is ignored.",
        fuel: 2 * CHANGE,
        run: |call| {
            let mut hit = CreatureHit::new(
                creature(call)?,
                call.arguments.number("damage", 0.0..=MAX_DAMAGE)?,
                "script",
            );
            hit.attacker = call.optional_player("attacker")?;
            verdict(call.world_mut()?.hit_creature(hit))
        },
    },
    Entry {
        path: "Creature:apply_effect",
        signature: "(effect: string) -> ()",
        help: "Starts an effect, if its species suffers that one.",
        fuel: CHANGE / 3,
        run: |call| {
            let id = creature(call)?;
            let effect = effect(call)?;
            call.world_mut()?.afflict(id, effect);
            nothing()
        },
    },
    Entry {
        path: "Creature:remove",
        signature: "() -> ()",
        help: "Takes it out of the world, and leaves nothing.",
        fuel: CHANGE / 3,
        run: |call| {
            let id = creature_id(call)?;
            call.world_mut()?.creatures.remove(id);
            nothing()
        },
    },
];

fn creature_id(call: &mut Call) -> Result<CreatureId, String> {
    Ok(CreatureId(call.arguments.handle("self", "Creature")? as u32))
}

fn creature(call: &mut Call) -> Result<CreatureId, String> {
    let id = creature_id(call)?;
    call.world()?
        .creatures
        .get(id)
        .map(Creature::id)
        .ok_or("that creature is gone; ask `exists` first".into())
}

fn read_creature(call: &mut Call, property: fn(&World, &Creature) -> Json) -> Answer {
    let id = creature(call)?;
    let world = call.world()?;
    one(property(world, &world.creatures[id]))
}

fn spawn_creature(call: &mut Call) -> Answer {
    let name = call.arguments.text("species")?;
    let position = call.position()?;
    let world = call.world_mut()?;
    let creatures = &world.creatures;
    let advice = |name: &str| {
        suggest_or_list(name, &Vec::from_iter(creatures.all_species().map(|(_, it)| it.id.as_str())))
    };
    let species = creatures.find_species(&name).ok_or_else(|| no_such("species", &name, advice))?;
    let ground_m = world.map().geometry.height_at(position.x, position.z);
    let feet = world.room_near(position.with_y(position.y.max(ground_m))).ok_or("no_room");
    let id = feet.and_then(|feet| world.creatures.spawn(species, feet, Vec2::NEG_Y).ok_or("too_many"));
    // One that is dormant would not hear a noise that is meant for it. It goes back to that if nobody is near.
    id.iter().for_each(|id| world.creatures.wake(*id));
    or_why(id.map(Tagged::tagged))
}
