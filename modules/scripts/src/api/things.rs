//! Things, such as beds and crates.

use super::items::{Stack, fill, held_by, resolve};
use super::players::no_such;
use super::world::{list, within};
use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, or_why};
use crate::Json;
use crate::sandbox::values::Tagged;
use crate::text::one_line;
use crate::things::{CRATE, Made};
use lambeer_sim::rules::suggest;
use lambeer_sim::{Holder, Place, Thing, ThingId, Vec3, World};
use serde::Deserialize;
use std::time::Duration;

/// Scripts make no more of a kind of thing once the world has this many.
const MAX_OF_A_KIND: usize = 10_000;

const MAX_CRATES: usize = 1000;

/// It is shown to all who are near, among an entity's 400 bytes.
const MAX_LABEL_BYTES: usize = 60;

pub(super) const ENTRIES: &[Entry] = &[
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
