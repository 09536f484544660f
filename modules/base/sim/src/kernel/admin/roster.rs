//! The lists of who is online, and of every character that the world stores.

use serde_json::json;

use super::{Kernel, position};
use crate::commands::{Command, Optional, Outcome, Reply, Rest, rounded};
use crate::history::archive::{show_place, show_time};
use crate::host::prelude::*;
use crate::{Actor, ActorId, Identity, Setup, Stat, Vec3, World};

/// The most characters that are listed. Copying more would hold up the tick.
const MAX_CHARACTERS: usize = 5000;

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    setup.command(Command::query("players", "Lists who is online."), (), players);
    let help = "Lists the stored characters, or those with TEXT in a name, by when they were last online.";
    setup.command(
        Command::query("characters", help).giving_way(),
        Optional(Rest("TEXT")),
        |_, world, part| characters(world, part, true),
    );
    let offline = Command::query("characters offline", "Does the same, without those who are online.");
    setup.command(offline.giving_way(), Optional(Rest("TEXT")), |_, world, part| {
        characters(world, part, false)
    });
}

fn players(_: &Kernel, world: &mut World, (): ()) -> Outcome {
    let shows_addresses = world.may_show_addresses();
    let row = |id: ActorId| {
        let actor = &world.actors[id];
        let name = actor.name();
        let [x, y, z] = position(actor);
        let health = rounded(actor.stat(Stat::Health));
        let link = world.links.get(&id);
        let ping_ms = link.map(|link| link.round_trip.as_millis() as u64);
        let loss = link.map(|link| rounded(link.loss));
        let address = world.address_of(id).filter(|_| shows_addresses);
        let mut text = format!("{:<6} {name}  health {health:.0}  at {x:.0} {y:.0} {z:.0}", id.to_string());
        text.extend(
            ping_ms
                .zip(loss)
                .map(|(ping_ms, loss)| format!("  ping {ping_ms} ms  loss {:.0}%", loss * 100.0)),
        );
        text.extend(address.map(|address| format!("  from {address}")));
        let json = json!({
            "id": id.0,
            "name": name,
            "identity": actor.identity(),
            "health": health,
            "position": [x, y, z],
            "ping_ms": ping_ms,
            "loss": loss,
            "address": address,
        });
        Reply::new(text, json)
    };
    Ok(Reply::list("players", world.actors.active().map(row)))
}

/// What is listed of a character.
struct Character {
    id: ActorId,
    key: Identity,
    name: String,
    position: Vec3,
    is_online: bool,
    is_alive: bool,
}

fn characters(world: &World, part: Option<String>, with_online: bool) -> Outcome {
    let mut ids: Vec<_> = match &part {
        Some(part) => {
            let by_id = crate::commands::known(world, part).filter(|_| part.starts_with('#'));
            by_id.map_or_else(|| world.actors.with_name_like(part).into_iter().collect(), |id| vec![id])
        }
        None => world.actors.all().filter(|actor| actor.identity().is_some()).map(Actor::id).collect(),
    };
    ids.retain(|id| with_online || !world.actors.is_active(*id));
    let copy = |id: &ActorId| {
        let actor = &world.actors[*id];
        Some(Character {
            id: *id,
            key: actor.identity()?,
            name: actor.name().to_owned(),
            position: actor.position(),
            is_online: world.actors.is_active(*id),
            is_alive: actor.is_alive(),
        })
    };
    let listed: Vec<_> = ids.iter().rev().filter_map(copy).take(MAX_CHARACTERS).collect();
    let more = ids.len().saturating_sub(MAX_CHARACTERS);
    let archive = world.archive();
    Ok(Reply::deferred(move || {
        let keys: Vec<_> = listed.iter().map(|character| character.key).collect();
        let mut rows: Vec<_> = listed.iter().zip(archive.last_seen(&keys)).collect();
        rows.sort_by_key(|(character, seen)| std::cmp::Reverse((character.is_online, *seen)));
        let line = (more > 0).then(|| format!("and {more} that were made earlier; give part of a name"));
        Reply::list(
            "characters",
            rows.into_iter().map(|(character, seen)| character.show(seen.map(show_time))),
        )
        .ending_with(line.as_deref(), json!({ "more": more }))
    }))
}

impl Character {
    fn show(&self, last_seen: Option<String>) -> Reply {
        let Self { id, name, position, is_online, is_alive, .. } = self;
        let presence = match &last_seen {
            _ if *is_online => "online".into(),
            Some(time) => format!("last seen {time}"),
            None => "offline".into(),
        };
        let life = if *is_alive { "" } else { ", dead" };
        Reply::new(
            format!("{:<6} {name}  {presence}{life}  [at {}]", id.to_string(), show_place(*position)),
            json!({
                "id": id,
                "name": name,
                "online": is_online,
                "alive": is_alive,
                "last_seen": last_seen,
                "position": position.to_array().map(rounded),
            }),
        )
    }
}
