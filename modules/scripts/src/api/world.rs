//! The map, what is on it, and chance.

use lambeer_sim::events::{Appearing, Noise};
use lambeer_sim::rand::RngExt;
use lambeer_sim::serde_json::json;
use lambeer_sim::{Stance, Vec3};

use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, verdict};
use crate::Json;
use crate::sandbox::values::Tagged;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.world",
        signature: "() -> { [string]: any }",
        help: "Returns what modules show of the world, such as `hour` as `\"21:30\"`, and `daylight` from 0 to 1.",
        fuel: CHANGE / 3,
        run: |call| one(call.world()?.world_fields()),
    },
    Entry {
        path: "lambeer.map",
        signature: "() -> Map",
        help: "Describes the map. X and Z run from half of `size_m` below 0 to as much above, and -Z is north.",
        fuel: LOOK,
        run: |call| {
            let map = call.world()?.map();
            call.burn(map.spawns.len() * 4)?;
            let spawns = Vec::from_iter(map.spawns.iter().map(|spawn| spawn.tagged()));
            one(json!({ "name": map.name, "size_m": map.geometry.size_m(), "spawns": spawns }))
        },
    },
    Entry {
        path: "lambeer.ground",
        signature: "(x: number, z: number) -> vector?",
        help: "Returns the point on the ground there, if it is on the map, dry, and has room for a body.",
        fuel: 2 * LOOK,
        run: ground,
    },
    Entry {
        path: "lambeer.may_appear",
        signature: "(position: vector, player: Player?) -> (boolean, string?)",
        help: "Returns whether that player, or else a creature, could appear there. Neither can in a stranger's base.",
        fuel: 4 * CHANGE,
        run: |call| {
            let mut attempt = Appearing::new(call.position()?, call.optional_player("player")?);
            verdict(call.world()?.attempt(&mut attempt))
        },
    },
    Entry {
        path: "lambeer.zones",
        signature: "(position: vector?) -> { Zone }",
        help: "Lists the zones that a position is in, or all of them.",
        fuel: LOOK,
        run: zones,
    },
    Entry {
        path: "lambeer.structures",
        signature: "(position: vector?, radius: number?) -> { Structure }",
        help: "Lists the structures whose first piece is within `radius` of a position, or all of them.",
        fuel: LOOK,
        run: structures,
    },
    Entry {
        path: "lambeer.noise",
        signature: "(position: vector, radius: number) -> ()",
        help: "Makes a sound that draws the zombies within `radius`, which may be 300 m at most.",
        fuel: 20 * CHANGE,
        run: |call| {
            let noise =
                Noise::new(call.position()?, call.arguments.number("radius", 0.0..=300.0)? as f32, "script");
            call.world_mut()?.emit(noise);
            nothing()
        },
    },
    Entry {
        path: "math.random",
        signature: "(low: number?, high: number?) -> number",
        help: "Works as it does in any Luau. Its numbers come from the world's seed, so a replay gets the same.",
        fuel: LOOK,
        run: random,
    },
];

/// Reads an optional position and radius, as a test of whether a point is within them.
pub(super) fn within(call: &mut Call) -> Result<impl Fn(Vec3) -> bool + use<>, String> {
    let center = call.arguments.optional(|it| it.vector("position"))?;
    let radius_m = center.map(|_| call.arguments.number("radius", 0.0..=f64::INFINITY)).transpose()?;
    Ok(move |point: Vec3| center.zip(radius_m).is_none_or(|(center, m)| point.distance(center) <= m as f32))
}

/// Returns a list, and has the script pay for each entry before the next is made.
pub(super) fn list(call: &Call, entries: impl Iterator<Item = Json>) -> Answer {
    let entries: Result<Vec<_>, _> = entries.map(|entry| call.burn(4).map(|()| entry)).collect();
    one(entries?)
}

fn ground(call: &mut Call) -> Answer {
    let x = call.arguments.number("x", f64::MIN..=f64::MAX)?.clamp(-1e6, 1e6) as f32;
    let z = call.arguments.number("z", f64::MIN..=f64::MAX)?.clamp(-1e6, 1e6) as f32;
    let map = call.world()?.map();
    let feet = Vec3::new(x, map.geometry.height_at(x, z), z);
    let is_dry = map.sea_level_m.is_none_or(|sea_m| feet.y > sea_m);
    one((is_dry && map.geometry.fits(feet, Stance::Standing)).then(|| feet.tagged()))
}

fn zones(call: &mut Call) -> Answer {
    let position = call.arguments.optional(|it| it.vector("position"))?;
    let world = call.world()?;
    call.burn(world.zones().count() / 4)?;
    let zones = world.zones().filter(|(_, zone)| position.is_none_or(|position| zone.contains(position)));
    list(
        call,
        zones.map(|(name, zone)| {
            let [x, z] = zone.center.into();
            let position = Vec3::new(x, world.map().geometry.height_at(x, z), z).tagged();
            json!({ "name": name, "kind": zone.kind, "position": position, "radius_m": zone.radius_m })
        }),
    )
}

fn structures(call: &mut Call) -> Answer {
    let is_near = within(call)?;
    let world = call.world()?;
    call.burn(world.structures().all().count() / 2)?;
    let standing =
        world.structures().all().filter(|(_, it)| !it.pieces().is_empty() && is_near(it.frame().origin));
    list(
        call,
        standing.map(|(id, structure)| {
            json!({
                "id": id,
                "owner": world.title(id).map(|title| title.owner.tagged()),
                "position": structure.frame().origin.tagged(),
                "pieces": structure.pieces().len(),
            })
        }),
    )
}

fn random(call: &mut Call) -> Answer {
    let mut bound =
        |name| call.arguments.optional(|it| it.number(name, -1e15..=1e15)).map(|it| it.map(|it| it as i64));
    let range = match (bound("low")?, bound("high")?) {
        (None, _) => return one(call.script.rng.borrow_mut().random::<f64>()),
        (Some(high), None) => 1..=high,
        (Some(low), Some(high)) => low..=high,
    };
    if range.is_empty() {
        return Err("the interval is empty".into());
    }
    one(call.script.rng.borrow_mut().random_range(range))
}
