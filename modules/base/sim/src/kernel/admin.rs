//! The commands that look at a game and moderate it.

mod forget;
mod roster;

use lambeer_actors::fold_name;
use serde_json::{Value, json};

use super::Kernel;
use crate::commands::{self, Command, Optional, Outcome, Player, Reply, Rest, Role, Word, rounded};
use crate::history::Entry;
use crate::host::prelude::*;
use crate::{Actor, ActorId, Gait, Modifiers, Setup, Stat, World};

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    setup.command(
        Command::query("help", "Lists the commands that you may run, or explains one."),
        Optional(Rest("command")),
        help,
    );
    roster::declare(setup);
    setup.command(Command::query("modules", "Lists the game's modules."), (), modules);
    setup.player_command(
        Command::query("stats", "Shows a player's stats, effects and place.").even_offline(),
        (),
        stats,
    );
    setup.player_command(
        Command::query("why", "Shows each rate and limit, by layer and cause.").even_offline(),
        (),
        why,
    );
    let release_name =
        Command::change("name release", "Frees a name for any key to take.").needs(Role::Moderator);
    setup.command(release_name, Word("NAME"), release);
    forget::declare(setup);
    setup.command(
        Command::change("say", "Shows a line to every player.").needs(Role::Moderator),
        Rest("TEXT"),
        say,
    );
    let help = "Shows a line to one player.";
    setup.command(
        Command::change("tell", help).needs(Role::Moderator).giving_way(),
        (Player, Rest("TEXT")),
        tell,
    );
    setup.command(
        Command::change("kick", "Disconnects a player.").needs(Role::Moderator),
        (Player, Optional(Rest("reason"))),
        kick,
    );
}

fn help(_: &Kernel, world: &mut World, name: Option<String>) -> Outcome {
    let all = &world.hooks.commands;
    let Some(name) = name else {
        let usage = |c: &commands::Declared| {
            Reply::new(c.usage(), json!({ "usage": c.usage(), "help": c.help(), "name": c.name() }))
        };
        let heading = "`help COMMAND` explains one. Add --json for JSON. A player is a name, #id or @all.";
        return Ok(Reply::list("commands", all.iter().filter(|c| world.permit(c).is_ok()).map(usage))
            .about(heading, json!({})));
    };
    let explained: Vec<_> = (all.iter().filter(|c| c.is_named(&name) || c.is_form_of(&name)))
        .map(|c| {
            Reply::new(
                format!("{}\n  {}", c.usage(), c.help()),
                json!({ "usage": c.usage(), "help": c.help() }),
            )
        })
        .collect();
    if explained.is_empty() {
        Err(commands::unknown(all, &name))
    } else {
        Ok(Reply::list("commands", explained))
    }
}

fn modules(_: &Kernel, world: &mut World, (): ()) -> Outcome {
    let row = |(name, enabled): &(&str, bool)| {
        let state = if *enabled { "enabled" } else { "disabled" };
        Reply::new(format!("{name:<12} {state}"), json!({ "name": name, "enabled": enabled }))
    };
    Ok(Reply::list("modules", world.hooks.modules.iter().map(row)))
}

fn stats(_: &Kernel, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let actor = &world.actors[id];
    let stats = Stat::ALL.map(|stat| (stat.name(), json!(rounded(actor.stat(stat)))));
    let state = [
        ("effects", actor.effects.shown().map(|effect| effect.id()).collect()),
        ("blood", json!(rounded(actor.stains.blood()))),
        ("wetness", json!(rounded(actor.stains.wetness()))),
        ("weight_kg", json!(world.items.gear(id).weight_kg())),
        ("position", json!(position(actor))),
        ("gait", json!(actor.stride().gait.map_or("still", Gait::name))),
        ("stance", json!(actor.motion().stance.name())),
        ("aim", json!(actor.motion().aim.name())),
        ("activity", json!(actor.activity_id())),
        ("alive", json!(actor.is_alive())),
        ("downed", json!(actor.is_downed())),
        ("online", json!(world.actors.is_active(id))),
    ];
    let modules = world.hooks.stat_lines.iter().map(|(key, read)| (*key, read(world, actor)));
    let frame = ("frame", json!(world.clock.frame()));
    Ok(Reply::fields(stats.into_iter().chain(state).chain(modules).chain([frame]).collect()))
}

fn why(_: &Kernel, world: &mut World, id: ActorId, (): ()) -> Outcome {
    let actor = &world.actors[id];
    if !actor.is_alive() {
        return Err("is dead, so no rate applies".into());
    }
    let mut modifiers = Modifiers::explained();
    world.gather(actor, &mut modifiers);
    let rates = Stat::ALL.map(|stat| (stat.name(), rounded(per_minute(actor, &modifiers, stat))));
    let mut topics: Vec<_> =
        rates.iter().map(|(stat, rate)| (*stat, format!("{stat} {rate:+}/min"))).collect();
    for reason in modifiers.reasons() {
        if topics.iter().all(|(topic, _)| *topic != reason.on) {
            topics.push((reason.on, reason.on.to_owned()));
        }
    }
    let mut lines = Vec::new();
    if !world.actors.is_active(id) {
        lines.push("offline, so these rates wait until they are back".to_owned());
    }
    for (topic, heading) in topics {
        lines.push(heading);
        lines.extend(modifiers.reasons().iter().filter(|reason| reason.on == topic).map(|reason| {
            format!(
                "  {:<11}{}: {}",
                reason.layer.map_or("limit", |layer| layer.name()),
                reason.cause,
                reason.does
            )
        }));
    }
    let limits = modifiers.limits();
    let json = json!({
        "per_minute": rates.into_iter().collect::<Value>(),
        "gait_cap": limits.gait_cap.name(),
        "speed": rounded(limits.speed),
        "reasons": modifiers.reasons(),
    });
    Ok(Reply::new(lines.join("\n"), json))
}

/// Returns a stat's present rate. Stamina's has the part that the movement step runs added in.
fn per_minute(actor: &Actor, modifiers: &Modifiers, stat: Stat) -> f64 {
    let rates = modifiers.limits().stamina;
    let breath_per_s = match stat {
        Stat::Stamina if actor.stride().gait == Some(Gait::Sprint) => -rates.sprint_per_s,
        Stat::Stamina if actor.motion().breath.rested_s >= rates.return_delay_s => rates.return_per_s,
        _ => 0.0,
    };
    let value = actor.stat(stat);
    let rate = modifiers.per_minute(stat, actor.stat(stat)) + f64::from(breath_per_s) * 60.0;
    let is_full = value >= modifiers.after(stat, Stat::MAX, 0.0);
    if rate > 0.0 && is_full && stat == Stat::Stamina { 0.0 } else { rate }
}

fn say(_: &Kernel, world: &mut World, text: String) -> Outcome {
    world.say(&text);
    world.record(Entry::new("chat", format!("The server said: {text}")).with("message", text));
    let players = world.actors.active().count();
    Ok(Reply::new(format!("said to {players} players"), json!({ "players": players })))
}

fn tell(_: &Kernel, world: &mut World, (players, text): (Vec<ActorId>, String)) -> Outcome {
    // A body that lingers after a fight has nobody to read it.
    if let Some(gone) = players.iter().find(|id| !world.actors.is_active(**id)) {
        return Err(format!("{} is offline", commands::list(world, [*gone])));
    }
    players.iter().for_each(|id| world.tell(*id, &text));
    Ok(Reply::new(
        format!("told {}", commands::list(world, players.iter().copied())),
        json!({ "players": players.len() }),
    ))
}

fn kick(_: &Kernel, world: &mut World, (players, reason): (Vec<ActorId>, Option<String>)) -> Outcome {
    let sanction = reason.as_ref().map_or("kicked".into(), |reason| format!("kicked: {reason}"));
    let reason = reason.map_or("kicked by an admin".into(), |reason| format!("kicked: {reason}"));
    let kick = |id: ActorId| {
        world.kick(id, &reason);
        world.record_sanction(id, &sanction);
        let name = world.actors[id].name();
        Reply::new(format!("{name} ({id}) was {reason}"), json!({ "id": id.0, "name": name }))
    };
    Ok(Reply::list("kicked", players.into_iter().map(kick)))
}

fn release(_: &Kernel, world: &mut World, name: String) -> Outcome {
    let is_in_use =
        |id: ActorId| world.actors.is_present(id) && fold_name(world.actors[id].name()) == fold_name(&name);
    if world.actors.by_name(&name).is_some_and(is_in_use) {
        return Err(format!("`{name}` is in use; kick that player first"));
    }
    let owner = world.actors.release_name(&name).ok_or_else(|| format!("nobody owns the name `{name}`"))?;
    Ok(Reply::new(format!("`{name}` no longer belongs to {owner}"), json!({ "name": name, "id": owner })))
}

pub(super) fn position(actor: &Actor) -> [f64; 3] {
    actor.position().to_array().map(rounded)
}
