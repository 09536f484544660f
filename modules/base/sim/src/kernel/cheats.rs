//! The cheats that need no module: stats, hits, places and time.

use std::time::Duration;

use serde_json::{Value, json};

use super::Kernel;
use super::admin::position;
use crate::commands::{
    Choice, Command, KnownPlayer, Number, Optional, Outcome, Reply, Span, Word, axis, rounded,
};
use crate::events::Hit;
use crate::host::prelude::*;
use crate::rules::suggest;
use crate::world::Blow;
use crate::{Actor, ActorId, Footing, Setup, Stat, Vec3, World};

const LONGEST_ADVANCE: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    let cheat = |name, help| Command::cheat(name, help).even_offline();
    let stat = Choice("STAT", Stat::ALL.map(|stat| (stat.name(), stat)).into());
    let share = || Number("0..1", 0.0..=1.0);

    setup.player_command(
        cheat("ResetStats", "Fills every stat, with Temperature at 50. Injuries stay."),
        (),
        reset,
    );
    setup.player_command(
        cheat("SetStat", "Sets one stat."),
        (stat, Number("N", 0.0..=Stat::MAX)),
        |_, world, id, (stat, n)| world.cheat_stat(id, stat, n),
    );
    setup.player_command(
        Command::cheat("Damage", "Deals a real hit. Armour is ignored."),
        Number("N", 0.0..=10_000.0),
        damage,
    );
    setup.player_command(cheat("Kill", "Kills outright, without a hit."), (), |_, world, id, ()| {
        let reply = world.cheat_stat(id, Stat::Health, 0.0)?;
        world.kill(id, "cheat");
        Ok(reply)
    });
    setup.player_command(cheat("Respawn", "Gives a dead player a new life."), (), |_, world, id, ()| {
        world.respawn(id).map_err(|_| "is alive")?;
        Ok(Reply::changed("alive", false, true))
    });
    setup.player_command(cheat("Blood", "Sets the blood on the body."), share(), |_, world, id, blood| {
        let stains = &mut world.actors[id].stains;
        let reply = Reply::changed("blood", rounded(stains.blood()), blood);
        stains.set_blood(blood);
        Ok(reply)
    });
    setup.player_command(cheat("Wet", "Sets the wetness of the body."), share(), |_, world, id, wetness| {
        let stains = &mut world.actors[id].stains;
        let reply = Reply::changed("wetness", rounded(stains.wetness()), wetness);
        stains.set_wetness(wetness);
        Ok(reply)
    });
    setup.player_command(
        cheat("Teleport", "Moves a player. Y is up."),
        (axis("X"), axis("Y"), axis("Z")),
        |_, world, id, (x, y, z)| teleport(world, id, Vec3::new(x as f32, y as f32, z as f32)),
    );
    setup.player_command(
        cheat("TeleportTo", "Moves a player to where another is, or was when they left.").giving_way(),
        KnownPlayer,
        |_, world, id, to| teleport(world, id, world.actors[to].position()),
    );
    setup.player_command(
        cheat("Spawn", "Makes a bed, campfire, prop or other item 1 m ahead."),
        Word("THING"),
        spawn,
    );
    setup.command(cheat("Pause", "Stops world time. Commands still work."), (), |_, world, ()| {
        pause(world, true)
    });
    setup.command(cheat("Resume", "Lets world time run."), (), |_, world, ()| pause(world, false));
    setup.command(
        cheat(
            "Advance",
            "Runs world time as fast as possible, and says who died. Alone, it tells of the last one.",
        ),
        Optional(Span(LONGEST_ADVANCE)),
        |_, world, span| match span {
            Some(span) => world.begin_advance(span),
            None => world.describe_advance(),
        },
    );
}

impl World {
    /// Returns the actor for a cheat, or the error that says that they are dead.
    pub fn living(&mut self, id: ActorId) -> Result<&mut Actor, String> {
        Some(&mut self.actors[id])
            .filter(|actor| actor.is_alive())
            .ok_or("is dead; Lambeer.Respawn first".into())
    }

    /// Sets a living actor's stat for a cheat, as far as its cap allows, and reports the change. Health revives one who
    /// is down.
    pub fn cheat_stat(&mut self, id: ActorId, stat: Stat, value: f64) -> Outcome {
        let capped = self.modifiers(&self.actors[id]).after(stat, value, 0.0);
        let before = self.living(id)?.stat(stat);
        if stat == Stat::Health && capped > 0.0 {
            self.revive(id, capped, None).ok();
        }
        let actor = &mut self.actors[id];
        actor.set_stat(stat, capped);
        let after = actor.stat(stat);
        self.blame_if_dying(id, Blow::of("cheat"));
        Ok(Reply::changed(stat.name(), rounded(before), rounded(after)))
    }
}

fn reset(_: &Kernel, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let read = |actor: &Actor| Stat::ALL.map(|stat| (stat.name(), rounded(actor.stat(stat))));
    let before = read(world.living(id)?);
    world.revive(id, Stat::MAX, None).ok();
    let actor = &mut world.actors[id];
    Stat::ALL.into_iter().for_each(|stat| actor.set_stat(stat, Actor::best(stat)));
    let after = read(actor);
    let changed = before.iter().zip(&after).filter(|(before, after)| before != after);
    let text = changed
        .map(|((stat, from), (_, to))| format!("{stat} {from} -> {to}"))
        .collect::<Vec<_>>()
        .join(", ");
    let json = json!({ "before": Value::from_iter(before), "after": Value::from_iter(after) });
    Ok(Reply::new(if text.is_empty() { "every stat was at its best already" } else { &text }, json))
}

fn damage(_: &Kernel, world: &mut World, id: ActorId, amount: f64) -> Outcome {
    let before = world.living(id)?.stat(Stat::Health);
    world.hit(Hit::new(id, amount, "cheat")).map_err(|refusal| format!("the hit was refused: {refusal}"))?;
    Ok(Reply::changed("health", rounded(before), rounded(world.actors[id].stat(Stat::Health))))
}

fn teleport(world: &mut World, id: ActorId, to: Vec3) -> Outcome {
    let before = position(&world.actors[id]);
    let edge_m = world.map().geometry.size_m() / 2.0;
    let moved = world.teleport(id, to);
    moved.map_err(|_| format!("that is off the map, whose X and Z run from -{edge_m} to {edge_m}"))?;
    let after = position(&world.actors[id]);
    Ok(Reply::new(format!("position {before:?} -> {after:?}"), json!({ "before": before, "after": after })))
}

fn spawn(_: &Kernel, world: &mut World, id: ActorId, typed: String) -> Outcome {
    let hooks = world.hooks.clone();
    let kinds = || hooks.thing_kinds.iter().filter(|(_, kind)| !kind.is_heap).map(|(name, _)| name.as_str());
    let item = hooks
        .item_kinds
        .find(&typed)
        .filter(|item| hooks.item_kinds.get(*item).is_some_and(|kind| !kind.liquid));
    let place = world.ahead(id, 1.0).ok_or("has no room ahead")?;
    let thing = match (kinds().find(|kind| kind.eq_ignore_ascii_case(&typed)), item) {
        (Some(kind), _) if hooks.footing_of(kind) == Footing::Fixture => {
            return Err(format!("a {kind} is a piece of a structure; Lambeer.Base builds those"));
        }
        (Some(kind), _) if !world.stands_alone(kind) => {
            return Err(format!("a {kind} needs room; Lambeer.Vehicle makes one"));
        }
        (Some(kind), _) => {
            let thing = world.spawn(kind, place, world.actors[id].controls().input.yaw_degrees());
            // A bed, for one, is then the player's to respawn at.
            if !hooks.containers.contains_key(kind) {
                world.set_owner(thing, id);
            }
            thing
        }
        (None, Some(item)) => {
            let made = world.on_ground(place, "cheat", |items, ground| items.create(item, 1, ground));
            made.map_err(|refusal| refusal.to_string())?
        }
        (None, None) => {
            let names = kinds().chain(hooks.item_kinds.iter().map(|(id, _)| &**id));
            return Err(format!("there is no thing or item called `{typed}`{}", suggest(&typed, names)));
        }
    };
    let kind = world.things[thing].kind();
    let place = place.to_array().map(rounded);
    Ok(Reply::new(
        format!("{kind} {thing} at {place:?}"),
        json!({ "thing": thing, "kind": kind, "position": place }),
    ))
}

/// Pausing also abandons an advance, which could otherwise not be stopped.
fn pause(world: &mut World, paused: bool) -> Outcome {
    if paused {
        world.clock.ticks_to_advance = 0;
    }
    Ok(Reply::changed("paused", std::mem::replace(&mut world.clock.paused, paused), paused))
}
