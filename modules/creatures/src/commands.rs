//! The commands that list, explain, make and hurt creatures.

mod explain;

use lambeer_sim::commands::{Command, Count, Number, Outcome, Reply, Word, axis, rounded, take_id};
use lambeer_sim::events::{CreatureHit, Noise};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::motion::Vec3Swizzles;
use lambeer_sim::rules::suggest;
use lambeer_sim::{ActorId, Creature, CreatureId, Setup, Vec2, Vec3, World};
use serde_json::json;

use crate::Creatures;

/// The most that one command makes.
const MAX_COUNT: u32 = 10_000;

/// A group is laid out on a spiral, as a sunflower's seeds are, with about this much room between its bodies.
const SPACING_M: f32 = 0.3;
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(crate) fn declare(setup: &mut Setup<Creatures>) {
    let query = |name, help| Command::query(name, help).giving_way();
    let cheat = |name, help| Command::cheat(name, help).giving_way();
    let place = || (axis("X"), axis("Y"), axis("Z"));
    setup.command(query("creatures", "Lists the creatures, the awake ones first."), (), explain::list);
    setup.command(
        query("creatures why", "Says what a creature is doing, and why."),
        Word("CREATURE-ID"),
        explain::why,
    );
    setup.command(
        query("creatures map", "Gives every creature's place for the dashboard, in a form that may change."),
        (),
        explain::map,
    );
    setup.command(
        query("creatures lairs", "Lists the bosses' lairs, and when each boss returns."),
        (),
        explain::lairs,
    );
    setup.command(query("species", "Lists the species, and counts each."), (), explain::species);
    let help = "Makes creatures at a place, facing the nearest player. Y is up.";
    setup.command(cheat("Creature", help), (Word("SPECIES"), place(), Count(MAX_COUNT)), spawn);
    setup.command(
        cheat("ClearCreatures", "Removes every creature. They leave nothing, and return in time."),
        (),
        clear,
    );
    setup.command(
        cheat("Noise", "Makes a noise that creatures hear."),
        (Number("RADIUS", 0.0..=10_000.0), place()),
        noise,
    );
    let help = "Deals damage to a creature in a player's name. Armour is ignored.";
    setup.player_command(
        cheat("Strike", help).even_offline(),
        (Word("CREATURE-ID"), Number("N", 0.0..=1_000_000.0)),
        strike,
    );
}

fn on_the_map(world: &World, (x, y, z): (f64, f64, f64)) -> Result<Vec3, String> {
    let geometry = &world.map().geometry;
    let point = Vec3::new(x as f32, y as f32, z as f32);
    let edge_m = geometry.size_m() / 2.0;
    let on_it =
        geometry.contains(point).then(|| point.with_y(point.y.max(geometry.height_at(point.x, point.z))));
    on_it.ok_or_else(|| format!("that is off the map, whose X and Z run from -{edge_m} to {edge_m}"))
}

fn find<'a>(world: &'a World, word: &str) -> Result<&'a Creature, String> {
    let id = take_id(word, "CREATURE-ID", "creatures")?;
    world
        .creatures
        .get(CreatureId(id))
        .ok_or_else(|| format!("there is no creature #{id}; `creatures` lists them"))
}

fn spawn(
    this: &Creatures,
    world: &mut World,
    (name, place, count): (String, (f64, f64, f64), u32),
) -> Outcome {
    let species = world.creatures.find_species(&name).ok_or_else(|| {
        let known = world.creatures.all_species().map(|(_, species)| species.id.as_str());
        format!("there is no species `{name}`{}", suggest(&name, known))
    })?;
    let center = on_the_map(world, place)?;
    let room = world.creatures.room_for(species);
    if room < count as usize {
        return Err(format!(
            "the world has room for {room} more of that species; Lambeer.ClearCreatures makes room"
        ));
    }
    let players = world.actors.present().map(|id| world.actors[id].position());
    let nearest = players.min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)));
    let apart_m = this.rules_of(species).map_or(0.0, |rules| rules.radius_m.f32()) * 2.0 + SPACING_M;
    let height_m = center.y - world.map().geometry.height_at(center.x, center.z);
    let spiral = (0..count * 4 + 200).filter_map(|turn| {
        let (sin, cos) = libm::sincosf(turn as f32 * GOLDEN_ANGLE);
        let at = center + Vec3::new(cos, 0.0, sin) * apart_m * 0.6 * (turn as f32).sqrt();
        this.floor_near(world, at.with_y(world.map().geometry.height_at(at.x, at.z) + height_m))
    });
    let places: Vec<_> = spiral.take(count as usize).collect();
    if places.len() < count as usize {
        return Err(format!("only {} can stand near there", places.len()));
    }
    let mut ids = Vec::new();
    for feet in places {
        let facing = nearest.map_or(Vec2::NEG_Y, |player| (player - feet).xz());
        let id = world.creatures.spawn(species, feet, facing).expect("there was room");
        if this.is_near_a_player(world, feet) {
            world.creatures.wake(id);
        }
        ids.push(id);
    }
    let id = &world.creatures.species(species).id;
    let text = match ids[..] {
        [first, .., last] => format!("made {count} of {id}: {first} to {last}"),
        _ => format!("made {}", world.name_of_creature(ids[0])),
    };
    // A command that changes something never pages, so a long list of ids could not be sent.
    Ok(Reply::new(text, json!({ "species": id, "count": count, "id": ids[0], "last_id": ids.last() })))
}

fn clear(_: &Creatures, world: &mut World, (): ()) -> Outcome {
    let all: Vec<_> = world.creatures.all().map(Creature::id).collect();
    all.iter().rev().for_each(|id| drop(world.creatures.remove(*id)));
    Ok(Reply::changed("creatures", all.len(), 0))
}

fn noise(_: &Creatures, world: &mut World, (radius_m, place): (f64, (f64, f64, f64))) -> Outcome {
    let position = on_the_map(world, place)?;
    let within =
        world.creatures.awake().filter(|it| f64::from(it.position().distance(position)) < radius_m).count();
    world.emit(Noise::new(position, radius_m as f32, "noise"));
    let json =
        json!({ "position": position.to_array().map(rounded), "radius_m": radius_m, "awake_within": within });
    Ok(Reply::new(
        format!("made a noise; creatures that are awake within {radius_m} m of it: {within}"),
        json,
    ))
}

fn strike(_: &Creatures, world: &mut World, player: ActorId, (word, damage): (String, f64)) -> Outcome {
    let creature = find(world, &word)?;
    let id = creature.id();
    let before = creature.health();
    let mut hit = CreatureHit::new(id, damage, "cheat");
    hit.attacker = Some(player);
    world.hit_creature(hit).map_err(|refusal| format!("the hit was refused: {refusal}"))?;
    let reply = Reply::changed("health", rounded(before), rounded(world.creatures[id].health()));
    Ok(reply.about(&world.name_of_creature(id), json!({ "creature": id })))
}
