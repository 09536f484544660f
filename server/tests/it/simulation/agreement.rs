//! Whether a client has the world as the server has it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use lambeer_client::Mirror;
use lambeer_sim::host::prelude::*;
use lambeer_sim::knowledge::{TILE, locate};
use lambeer_sim::messages::{ItemView, Location, Lying, Outfit};
use lambeer_sim::structures::Structure;
use lambeer_sim::{
    Actor, ActorId, CreatureId, EntityId, Holder, ItemId, Kinds, Place, Thing, ThingId, Vec2, Vec3, World,
};

/// Nearer than these, a body and a thing must be in view unless it is hidden; and beyond these, neither may be.
const BODY_RANGE_M: (f32, f32) = (199.9, 220.1);
const CREATURE_RANGE_M: (f32, f32) = (129.9, 143.1);
const THING_RANGE_M: (f32, f32) = (59.9, 66.1);
/// A client must have every structure that is nearer than this.
const STRUCTURE_RANGE_M: f32 = 190.0;

/// Says what differs. Stats and the player's own place are checked in every snapshot.
pub(super) fn check(mirror: &Mirror, world: &World) -> Result<(), String> {
    let actor = &world.actors[ActorId(mirror.welcome().unwrap().actor)];
    same("the frame", mirror.frame(), world.clock().frame())?;
    same("life", mirror.is_alive(), actor.is_alive())?;
    let effects: BTreeSet<_> = mirror.effects().iter().map(|effect| effect.id.as_str()).collect();
    same("effects", effects, actor.effects.shown().map(|effect| effect.id()).collect())?;
    let primary = mirror.activities().iter().map(String::as_str).find(|id| *id != "inspect");
    same("its activity", primary.unwrap_or("idle"), actor.activity_id())?;
    items(mirror, world, actor)?;
    view(mirror, world, actor)?;
    structures(mirror, world, actor)?;
    knowledge(mirror, world, actor)
}

fn same<T: PartialEq + Debug>(what: &str, told: T, truth: T) -> Result<(), String> {
    if told == truth { Ok(()) } else { Err(format!("{what}: it has {told:?}, and the server {truth:?}")) }
}

fn items(mirror: &Mirror, world: &World, actor: &Actor) -> Result<(), String> {
    let inventory = mirror.inventory();
    let told = |item: &ItemView| {
        (item.id, (inventory.kind(item.kind).unwrap().id.clone(), item.count, item.location.clone()))
    };
    let truth = |id: ItemId| {
        let item = &world.items[id];
        let location = match item.place() {
            Place::Slot(_, slot) => Location::Slot(slot),
            Place::Inside(outer, compartment) => Location::Inside(outer.0, compartment.to_string()),
            Place::Thing(thing) => Location::Thing(thing.0),
            _ => Location::Pockets,
        };
        (id.0, (Kinds::full_id(item.kind()), item.count(), location))
    };
    let holders = [Holder::Actor(actor.id())].into_iter().chain(world.looting(actor).map(Holder::Thing));
    let held: BTreeMap<_, _> = holders.flat_map(|holder| world.items.held_by(holder)).map(truth).collect();
    same("items", inventory.carried().chain(inventory.loot()).map(told).collect(), held)?;
    same("weight", inventory.weight_kg(), world.items.gear(actor.id()).weight_kg())
}

fn view(mirror: &Mirror, world: &World, actor: &Actor) -> Result<(), String> {
    let others = world.actors.present().filter(|id| *id != actor.id());
    let bodies = others.map(|id| (EntityId::Actor(id.0), world.actors[id].position(), BODY_RANGE_M));
    let things_range_m = (things_due_m(world, actor), THING_RANGE_M.1);
    let things = visible_things(world).map(|thing| {
        let range_m = if thing.kind() == "vehicle" { BODY_RANGE_M } else { things_range_m };
        (EntityId::Thing(thing.id().0), thing.position(), range_m)
    });
    let creatures =
        world.creatures.awake().map(|it| (EntityId::Actor(it.id().0), it.position(), CREATURE_RANGE_M));
    let is_in_horde = mirror.entities().filter(|it| it.id().is_creature()).count() > 64;
    let mut seen = 0;
    for (id, position, (nearest_m, furthest_m)) in bodies.chain(things).chain(creatures) {
        let distance_m = position.distance(actor.position());
        let Some(entity) = mirror.entity(id) else {
            let is_due = distance_m < nearest_m && !may_be_hidden(world, actor, id, position);
            same(&format!("its view of {id:?}, {distance_m} m away"), false, is_due)?;
            continue;
        };
        seen += 1;
        // The distant ones of a horde take turns, and each record of them has been checked as it came.
        if id.is_creature() && is_in_horde && (1..4).contains(&(mirror.frame() - entity.updated_at())) {
            continue;
        }
        if distance_m > furthest_m || entity.placement().position.distance(position) > 0.02 {
            return Err(format!("where {id:?} is, {distance_m} m away"));
        }
        match id {
            EntityId::Actor(other) if id.is_creature() => {
                let creature = &world.creatures[CreatureId(other)];
                let truth = (world.creatures.species(creature.species()).id.as_str(), creature.doing);
                same(
                    "a creature",
                    mirror.species(entity).map(|(id, _)| (id, entity.placement().pose.doing())),
                    Some(truth),
                )?;
            }
            EntityId::Actor(other) => {
                let worn = mirror.public::<Outfit>(entity).unwrap_or_default().items;
                let gear = world.items.gear(ActorId(other)).filled().filter(|(slot, _)| slot.is_visible());
                let kind = |id: ItemId| world.items.kinds().number(world.items[id].kind()).unwrap();
                let truth: Vec<_> = gear.map(|(slot, id)| (slot, kind(id))).collect();
                same("an outfit", worn.iter().map(|(slot, kind, _)| (*slot, *kind)).collect(), truth)?;
            }
            EntityId::Thing(thing) if world.things[ThingId(thing)].kind() == World::DROPPED => {
                let item = &world.items[world.items.at(Place::Thing(ThingId(thing)))[0]];
                let lying = mirror.public::<Lying>(entity).map(|lying| (lying.item, lying.count));
                same("an item on the ground", lying, Some((item.id().0, item.count())))?;
            }
            EntityId::Thing(_) => {}
        }
    }
    same("how much is in view", mirror.entities().count(), seen)
}

/// A place for loot is nothing to see while it is empty.
fn visible_things(world: &World) -> impl Iterator<Item = &Thing> {
    let is_bare = |it: &Thing| {
        ["prop", "loot"].contains(&it.kind()) && world.items.at(Place::Thing(it.id())).is_empty()
    };
    world.things.all().filter(move |thing| !thing.is_hidden() && !is_bare(thing))
}

/// Returns how near a thing must be to be sure of a place in the view. Where more than 128 are in range, as in a wood, only
/// half of the places go by distance. Those that have one count as a quarter nearer, and the viewer may have moved 6 m since.
fn things_due_m(world: &World, viewer: &Actor) -> f32 {
    let distances_m = visible_things(world).map(|thing| thing.position().distance(viewer.position()));
    let mut near_m: Vec<_> = distances_m.filter(|it| *it < THING_RANGE_M.1 + 6.0).collect();
    near_m.sort_by(f32::total_cmp);
    if near_m.len() > 128 { (near_m[64] - 6.0) * 0.75 - 6.0 } else { THING_RANGE_M.0 }
}

/// Judges with rays of its own, and not with the server's proofs.
fn may_be_hidden(world: &World, viewer: &Actor, id: EntityId, position: Vec3) -> bool {
    let geometry = &world.map().geometry;
    let eye = viewer.motion().eye();
    let is_covered = |up_m: f32| !geometry.in_sight(eye, position + Vec3::Y * up_m);
    let EntityId::Actor(other) = id else {
        let is_vehicle =
            world.vehicles_near(position, 0.0).any(|(vehicle, ..)| id == EntityId::Thing(vehicle.0));
        let is_shut_in = geometry.roofed(position + Vec3::Y * 0.1);
        return is_covered(0.1) && if is_vehicle { is_covered(1.3) } else { is_shut_in };
    };
    let height_m = world.actors.get(ActorId(other)).map_or(0.5, |body| body.motion().stance.height_m());
    position.distance(viewer.position()) > 10.0
        && !world.are_teammates(viewer.id(), ActorId(other))
        && [0.1, height_m / 2.0, height_m].into_iter().all(is_covered)
}

fn structures(mirror: &Mirror, world: &World, actor: &Actor) -> Result<(), String> {
    let pieces = |structure: &Structure| {
        let pieces = structure.pieces().iter();
        Vec::from_iter(
            pieces.map(|(slot, it)| (*slot, it.kind, it.grade, it.turn, it.is_open, it.health.ceil())),
        )
    };
    let here = Vec2::new(actor.position().x, actor.position().z);
    let near = world.structures().near(here, STRUCTURE_RANGE_M).map(|(id, _)| id);
    near.chain(mirror.structures().all().map(|(id, _)| id)).try_for_each(|id| {
        let [told, truth] = [mirror.structures(), world.structures()].map(|all| all.get(id).map(pieces));
        same(&format!("structure {id}"), told.unwrap_or_default(), truth.unwrap_or_default())
    })
}

/// The server's tiles are read from its notes, as they are saved.
fn knowledge(mirror: &Mirror, world: &World, actor: &Actor) -> Result<(), String> {
    let mut tiles = BTreeMap::new();
    for (number, note) in
        world.notes.rows().iter().filter(|(number, _)| **number >> 32 == u64::from(actor.id().0))
    {
        if let Some(cells) = serde_json::to_value(note).unwrap()["activity.tile"][1]["cells"].as_str() {
            tiles.insert([*number as u16, (number >> 16) as u16], from_base64(cells));
        }
    }
    let side = mirror.knowledge().shape().side;
    same("whether it has a grid", side >= TILE, true)?;
    (0..side).flat_map(|z| (0..side).map(move |x| [x, z])).try_for_each(|cell| {
        let (tile, index) = locate(cell);
        same("knowledge", mirror.knowledge().at(cell), tiles.get(&tile).map_or(0, |cells| cells[index]))
    })
}

fn from_base64(text: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let word =
        |four: &[u8]| four.iter().fold(0, |word, c| word << 6 | DIGITS.find(char::from(*c)).unwrap_or(0));
    text.as_bytes()
        .chunks(4)
        .map(word)
        .flat_map(|word| [16, 8, 0].map(|shift| (word >> shift) as u8))
        .collect()
}
