//! The commands that look around a place, and clear it.

use serde_json::json;

use super::Kernel;
use super::thing_commands::{MAX_LISTED, MAX_RADIUS_M};
use crate::commands::{
    Command, Number, Outcome, Params, Reply, Word, Words, one_player, rounded, take_center, take_id,
};
use crate::history::archive::show_place;
use crate::host::prelude::*;
use crate::{Actor, Holder, Kinds, Setup, Thing, ThingId, Vec2, Vec3, World};

const USUAL_RADIUS_M: f64 = 30.0;

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    let help = "Lists the players, online or not, and the things near a place or a player, nearest first.";
    setup.command(Command::query("near", help).even_offline().giving_way(), Surroundings, near);
    let help = "Removes a thing, such as a corpse or a campfire, and destroys what is in it.";
    setup.command(Command::change("remove", help).giving_way(), Word("THING-ID"), remove);
}

/// A centre and a radius. The centre is a player's place unless numbers give it.
struct Surroundings;

impl Params for Surroundings {
    type Value = (Vec3, f32);

    fn usage(&self) -> String {
        "[X Z] [RADIUS] [player]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
        let numbers = words.remaining().take_while(|word| crate::game::looks_like_a_number(word)).count();
        let point = (numbers >= 2).then(|| take_center(words, world)).transpose()?;
        let has_radius = ![0, 2].contains(&numbers);
        let radius_m = has_radius.then(|| Number("RADIUS", 0.0..=MAX_RADIUS_M).take(words, world));
        let center = match point {
            Some(Vec2 { x, y: z }) => Vec3::new(x, world.map().geometry.height_at(x, z), z),
            None => world.actors[one_player(world, words)?].position(),
        };
        Ok((center, radius_m.transpose()?.unwrap_or(USUAL_RADIUS_M) as f32))
    }
}

fn near(_: &Kernel, world: &mut World, (center, radius_m): (Vec3, f32)) -> Outcome {
    let is_near =
        |actor: &&Actor| actor.identity().is_some() && actor.position().distance(center) <= radius_m;
    let players =
        world.actors.all().filter(is_near).map(|actor| (actor.position(), Holder::Actor(actor.id())));
    let things = (world.hooks.thing_kinds.iter())
        .flat_map(|(name, kind)| world.things.near(name, center, radius_m).map(move |thing| (thing, kind)))
        .filter(|(thing, kind)| !kind.is_heap || world.lying_in(thing.id()).is_some())
        .map(|(thing, _)| (thing.position(), Holder::Thing(thing.id())));
    let mut found: Vec<_> =
        players.chain(things).map(|(at, holder)| (at.distance(center), at, holder)).collect();
    // Thousands of characters may have been left at one spawn, and must not hide what is really there.
    let is_away = |holder| matches!(holder, Holder::Actor(id) if !world.actors.is_present(id));
    found.sort_by_cached_key(|(metres, _, holder)| (is_away(*holder), metres.to_bits()));
    let more = found.len().checked_sub(MAX_LISTED).filter(|more| *more > 0);
    let row = |(metres, position, holder): (f32, Vec3, Holder)| {
        let (text, mut json) = match holder {
            Holder::Actor(id) => show_player(world, &world.actors[id]),
            Holder::Thing(id) => show_thing(world, &world.things[id]),
        };
        json["position"] = json!(position.to_array().map(rounded));
        json["distance_m"] = json!(rounded(metres));
        Reply::new(format!("{metres:>6.1} m  {text}  [at {}]", show_place(position)), json)
    };
    let line = more.map(|more| format!("and {more} more; give a smaller radius"));
    let rows = found.into_iter().take(MAX_LISTED).map(row);
    Ok(Reply::list("nearby", rows).ending_with(line.as_deref(), json!({ "more": more.unwrap_or(0) })))
}

fn show_player(world: &World, actor: &Actor) -> (String, serde_json::Value) {
    let is_online = world.actors.is_active(actor.id());
    let mut text = world.name_of(actor.id());
    text.extend(
        (!is_online).then_some(", offline").into_iter().chain((!actor.is_alive()).then_some(", dead")),
    );
    (
        text,
        json!({ "kind": "player", "id": actor.id(), "name": actor.name(), "online": is_online, "alive": actor.is_alive() }),
    )
}

fn show_thing(world: &World, thing: &Thing) -> (String, serde_json::Value) {
    let id = thing.id();
    let stacks = world.items.held_by(Holder::Thing(id)).len();
    let lying = world.lying_in(id).map(|item| &world.items[item]);
    let text = match lying {
        Some(item) => {
            format!("{} x {} (item {}) in pile {id}", item.count(), Kinds::full_id(item.kind()), item.id())
        }
        None if stacks > 0 => format!("{}, stacks: {stacks}", world.name_of_holder(Holder::Thing(id))),
        None => world.name_of_holder(Holder::Thing(id)),
    };
    let owner = world.player_behind(Holder::Thing(id));
    let json = json!({
        "kind": thing.kind(),
        "id": id,
        "owner": owner.map(|owner| world.actors[owner].name()),
        "owner_id": owner,
        "stacks": stacks,
        "item": lying.map(|item| Kinds::full_id(item.kind())),
        "item_id": lying.map(|item| item.id()),
    });
    (text, json)
}

fn remove(_: &Kernel, world: &mut World, word: String) -> Outcome {
    let id = ThingId(take_id(&word, "THING-ID", "near")?);
    let thing = world.things.get(id).ok_or_else(|| format!("there is no thing {id}"))?;
    if world.is_of_the_map(thing) {
        return Err(format!("thing {id} is part of the map, and would never come back; `take` empties it"));
    }
    let (text, json) = show_thing(world, thing);
    world.remove_thing(id, "admin");
    Ok(Reply::new(format!("removed {text}"), json))
}
