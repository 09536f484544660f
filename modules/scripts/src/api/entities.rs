//! Creatures and things.

use std::time::Duration;

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::events::CreatureHit;
use lambeer_sim::rules::suggest;
use lambeer_sim::{Creature, CreatureId, Holder, Place, Thing, ThingId, Vec2, Vec3, World};
use serde::Deserialize;

use super::items::{Stack, fill, held_by, resolve};
use super::players::{MAX_DAMAGE, effect, no_such};
use super::world::{list, within};
use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, or_why, verdict};
use crate::Json;
use crate::sandbox::values::Tagged;
use crate::text::one_line;
use crate::things::{CRATE, Made};

/// Scripts make no more of a kind of thing once the world has this many.
const MAX_OF_A_KIND: usize = 10_000;
const MAX_CRATES: usize = 1000;

/// It is shown to all who are near, among an entity's 400 bytes.
const MAX_LABEL_BYTES: usize = 60;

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
    Entry {
        path: "lambeer.things",
        signature: "(kind: string, position: vector?, radius: number?) -> { Thing }",
        help: "Lists the things of a kind, such as `bed` or `corpse`: those within `radius` of a position, or all.",
        fuel: LOOK,
        run: |call| {
            let kind = thing_kind(call)?;
            let is_near = within(call)?;
            let things = &call.world()?.things;
            call.burn(things.count_of_kind(&kind))?;
            let found = things.of_kind(&kind).filter(|it| !it.is_hidden() && is_near(it.position()));
            list(call, found.map(|it| it.id().tagged()))
        },
    },
    Entry {
        path: "lambeer.spawn_thing",
        signature: "(kind: string, position: vector) -> (Thing?, string?)",
        help: "Makes a thing such as a `campfire`, on the floor at a position.",
        fuel: 2 * CHANGE,
        run: |call| {
            let kind = thing_kind(call)?;
            if kind == CRATE || !call.world()?.stands_alone(&kind) {
                return Err(format!("a thing of the kind `{kind}` cannot be made by itself"));
            }
            let position = call.position()?;
            let thing = spawn(call, &kind, position, MAX_OF_A_KIND, "")?;
            or_why(thing.map(Tagged::tagged).ok_or("too_many"))
        },
    },
    Entry {
        path: "lambeer.spawn_crate",
        signature: "(position: vector, crate: { items: { Stack }, label: string?, seconds: number? }) -> (Thing?, string?)",
        help: "Makes a `supply_crate` of up to 64 stacks, which anybody may take from. It vanishes after `seconds`, or an \
               hour.",
        fuel: 2 * CHANGE,
        run: spawn_crate,
    },
    Entry {
        path: "Thing.id",
        signature: "number",
        help: "The number that admins see.",
        fuel: LOOK,
        run: |call| one(call.arguments.handle("self", "Thing")?),
    },
    Entry {
        path: "Thing.exists",
        signature: "boolean",
        help: "Whether it is still there. If it is not, all else but `id` and `remove` raises an error.",
        fuel: LOOK,
        run: |call| one(thing(call).is_ok()),
    },
    Entry {
        path: "Thing.kind",
        signature: "string",
        help: "Its kind, such as `bed`.",
        fuel: LOOK,
        run: |call| read_thing(call, |_, it| it.kind().into()),
    },
    Entry {
        path: "Thing.position",
        signature: "vector",
        help: "Where its base is.",
        fuel: LOOK,
        run: |call| read_thing(call, |_, it| it.position().tagged()),
    },
    Entry {
        path: "Thing.owner",
        signature: "Player?",
        help: "Whose it is, as a corpse or a bed may be.",
        fuel: LOOK,
        run: |call| read_thing(call, |world, it| world.owner_of(it.id()).map(Tagged::tagged).into()),
    },
    Entry {
        path: "Thing.fields",
        signature: "{ [string]: any }",
        help: "What modules show of it, such as `door_open`.",
        fuel: CHANGE,
        run: |call| read_thing(call, |world, it| world.thing_fields(it).into()),
    },
    Entry {
        path: "Thing:items",
        signature: "() -> { Item }",
        help: "Lists all the stacks that are in it.",
        fuel: CHANGE / 3,
        run: |call| thing(call).and_then(|id| held_by(call, Holder::Thing(id))),
    },
    Entry {
        path: "Thing:remove",
        signature: "() -> ()",
        help: "Removes a thing that this script has made, and destroys what is in it.",
        fuel: 2 * CHANGE,
        run: remove_thing,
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

fn thing(call: &mut Call) -> Result<ThingId, String> {
    let id = ThingId(call.arguments.handle("self", "Thing")?);
    call.world()?.things.get(id).map(Thing::id).ok_or("that thing is gone; ask `exists` first".into())
}

fn read_thing(call: &mut Call, property: fn(&World, &Thing) -> Json) -> Answer {
    let id = thing(call)?;
    let world = call.world()?;
    one(property(world, &world.things[id]))
}

fn thing_kind(call: &mut Call) -> Result<String, String> {
    let kind = call.arguments.text("kind")?;
    let world = call.world()?;
    match world.has_thing_kind(&kind) {
        true => Ok(kind),
        false => Err(no_such("kind of thing", &kind, |kind| suggest(kind, world.thing_kinds()))),
    }
}

fn spawn(
    call: &mut Call,
    kind: &str,
    position: Vec3,
    most: usize,
    label: &str,
) -> Result<Option<ThingId>, String> {
    let made = Made { script: call.script.name().to_owned(), label: one_line(label, MAX_LABEL_BYTES) };
    let (module, world) = call.game_mut()?;
    if world.things.count_of_kind(kind) >= most {
        return Ok(None);
    }
    let id = world.spawn(kind, position.with_y(world.map().geometry.floor_at(position)), 0.0);
    world.things.edit(id).into_iter().for_each(|thing| thing.data.get_mut(module.made).clone_from(&made));
    Ok(Some(id))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Crate {
    items: Vec<Stack>,
    #[serde(default)]
    label: String,
    seconds: Option<lambeer_sim::rules::Seconds>,
}

fn spawn_crate(call: &mut Call) -> Answer {
    let position = call.position()?;
    let Crate { items, label, seconds } = call.arguments.table("crate")?;
    let stacks = resolve(call, items)?;
    let cause = call.label()?;
    let Some(id) = spawn(call, CRATE, position, MAX_CRATES, &label)? else { return or_why(Err("too_many")) };
    let world = call.world_mut()?;
    fill(world, cause, Place::Thing(id), &stacks).inspect_err(|_| world.remove_thing(id, cause))?;
    let lasts = seconds.map_or(Duration::from_secs(3600), |seconds| seconds.duration());
    world.things.schedule(id, Some(world.clock().now() + lasts));
    one(id.tagged())
}

fn remove_thing(call: &mut Call) -> Answer {
    let id = ThingId(call.arguments.handle("self", "Thing")?);
    let cause = call.label()?;
    let name = call.script.name();
    let (module, world) = call.game_mut()?;
    match world.things.get(id).map(|thing| thing.data.get(module.made).script == name) {
        Some(true) => world.remove_thing(id, cause),
        Some(false) => return Err("a script may remove only what it has made".into()),
        None => {}
    }
    nothing()
}
