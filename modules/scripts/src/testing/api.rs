//! All that a script's tests can do. Like the scripts' own API, it is a promise.

use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{Destination, Interact, MoveItem, Say};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::serde_json::json;
use lambeer_sim::{Holder, Message, Vec3};

use super::Answer;
use super::stage::Stage;
use crate::sandbox::Arguments;
use crate::sandbox::values::{Tagged, untagged};
use crate::{Documented, Json};

/// Longer waits are run as `Lambeer.Advance` runs them, with nothing sent to clients until the end.
const MAX_FRAMED_WAIT_S: f64 = 5.0;

struct Entry {
    path: &'static str,
    signature: &'static str,
    help: &'static str,
    run: fn(&mut Stage, &mut Arguments) -> Answer,
}

const ENTRIES: &[Entry] = &[
    Entry {
        path: "test",
        signature: "(name: string, body: () -> ()) -> ()",
        help: "Declares a test. Each gets a new world. It fails if it raises an error, or the script does.",
        run: |_, _| Err("a test cannot be declared inside another".into()),
    },
    Entry {
        path: "expect",
        signature: "(actual: any, expected: any) -> ()",
        help: "Fails unless the two are equal. Tables are compared by what they hold.",
        run: |_, arguments| match (arguments.json()?, arguments.json()?) {
            (actual, expected) if actual == expected => Ok(Vec::new()),
            (actual, expected) => Err(format!("got {}, and not {}", untagged(&actual), untagged(&expected))),
        },
    },
    Entry {
        path: "game.join",
        signature: "(name: string) -> (Client, string?)",
        help: "Brings a player online, for the first time or again. If that is refused, it returns `nil` and why.",
        run: |stage, arguments| {
            let seat = stage.join(&arguments.text("name")?)?;
            Ok(seat.map_or_else(|why| vec![Json::Null, json!(why)], |seat| vec![json!({ "$client": seat })]))
        },
    },
    Entry {
        path: "game.wait",
        signature: "(seconds: number) -> ()",
        help: "Lets up to a day of world time pass. Players grow hungry meanwhile, unless `game.admin(\"God @all\")`.",
        run: wait,
    },
    Entry {
        path: "game.admin",
        signature: "(line: string) -> any",
        help: "Runs an owner's command or cheat, and returns the reply, which is a table if the line has `--json`. An \
               error fails the test, unless `pcall` catches it.",
        run: |stage, arguments| {
            let line = arguments.text("line")?;
            let reply = admin(stage, &line)?;
            Ok(vec![reply.parse().ok().filter(|_| line.contains("--json")).unwrap_or(reply.into())])
        },
    },
    Entry {
        path: "game.set",
        signature: "(rules: string) -> ()",
        help: "Changes rules, written as in a settings file, and reloads.",
        run: |stage, arguments| {
            stage.rules.push(RuleLayer::new("game.set", arguments.text("rules")?));
            stage.reload().inspect_err(|_| drop(stage.rules.pop())).map(|()| Vec::new())
        },
    },
    Entry {
        path: "game.add_script",
        signature: "(name: string) -> ()",
        help: "Loads another script from the folder, beside the one that is being tested.",
        run: |stage, arguments| {
            let name = Some(arguments.text("name")?).filter(|name| stage.has_script(name));
            stage.chosen.push(name.ok_or("the folder has no such script")?);
            stage.reload().map(|()| Vec::new())
        },
    },
    Entry {
        path: "game.restart",
        signature: "() -> ()",
        help: "Saves, and starts again from that. Whoever was online joins again.",
        run: |stage, _| stage.restart().map(|()| Vec::new()),
    },
    Entry {
        path: "game.restart_wanted",
        signature: "() -> number?",
        help: "Returns the seconds of the countdown, if a script has asked for a restart since the last call.",
        run: |stage, _| {
            Ok(vec![json!(stage.game.game().take_restart_request().map(|(delay, _)| delay.as_secs()))])
        },
    },
    Entry {
        path: "Client:say",
        signature: "(text: string) -> string",
        help: "Says a line or a chat command, half a second after the last, and returns what the player then hears.",
        run: |stage, arguments| {
            let seat = online(stage, arguments)?;
            say(stage, seat, arguments.text("text")?)
        },
    },
    Entry {
        path: "Client:heard",
        signature: "() -> string",
        help: "Returns the chat and the refusals since the player last said or heard something, a line each.",
        run: |stage, arguments| seat(stage, arguments).map(|seat| heard(stage, seat)),
    },
    Entry {
        path: "Client.panel",
        signature: "Panel?",
        help: "The panel that they have open.",
        run: |stage, arguments| seat(stage, arguments).map(|seat| vec![json!(stage.panel(seat))]),
    },
    Entry {
        path: "Client:press",
        signature: "(label: string) -> string",
        help: "Presses a button of that panel, and returns what the player then hears.",
        run: |stage, arguments| {
            let seat = online(stage, arguments)?;
            let label = arguments.text("label")?;
            let panel = stage.game.close_panel(stage.seats[seat].client).ok_or("no panel is open")?;
            let labels = json!(Vec::from_iter(panel.buttons.iter().map(|button| &button.label)));
            let button = panel.buttons.into_iter().find(|button| button.label == label);
            say(stage, seat, button.ok_or_else(|| format!("the panel's buttons are {labels}"))?.command)
        },
    },
    Entry {
        path: "Client:count",
        signature: "(item: string) -> number",
        help: "Counts the items of a kind that they have.",
        run: |stage, arguments| {
            let holder =
                Holder::Actor(seat(stage, arguments).map(|seat| stage.game.actor(stage.seats[seat].client))?);
            let items = &stage.game.game().world().items;
            let kind = items.kinds().find(&arguments.text("item")?).ok_or("there is no such item")?;
            let held =
                items.held_by(holder).into_iter().map(|id| &items[id]).filter(|item| item.kind() == kind);
            Ok(vec![held.map(|item| item.count()).sum::<u32>().into()])
        },
    },
    Entry {
        path: "Client.position",
        signature: "vector",
        help: "Where they are. To move them, use `game.admin(\"Teleport 10 0 -20 Alice\")`.",
        run: |stage, arguments| seat(stage, arguments).map(|seat| vec![position(stage, seat).tagged()]),
    },
    Entry {
        path: "Client:hit",
        signature: "(victim: Client, damage: number) -> number",
        help: "Hurts another player, wherever they are, and returns the damage that landed.",
        run: |stage, arguments| {
            let attacker = online(stage, arguments)?;
            let victim = arguments.handle("victim", "Client")?;
            let victim = stage.seats.get(victim as usize).ok_or("there is no such player")?.client;
            let [attacker, victim] =
                [stage.seats[attacker].client, victim].map(|client| stage.game.actor(client));
            let damage = arguments.number("damage", 0.0..=10_000.0)?;
            Ok(vec![
                admin(stage, &format!("Test.Hit {attacker} {victim} {damage}"))?.parse().unwrap_or_default(),
            ])
        },
    },
    Entry {
        path: "Client:may_build",
        signature: "(position: vector) -> boolean",
        help: "Makes the `access` attempt that building there would, and returns whether it passed. The cheat `Base` does not.",
        run: |stage, arguments| {
            let player = online(stage, arguments).map(|seat| stage.game.actor(stage.seats[seat].client))?;
            let [x, y, z] = arguments.vector("position")?.to_array();
            Ok(vec![(admin(stage, &format!("Test.Build {player} {x} {y} {z}"))? == "true").into()])
        },
    },
    Entry {
        path: "Client:loot",
        signature: "() -> string",
        help: "Opens the nearest thing that holds items, takes all that fits, and returns what the player then hears.",
        run: loot,
    },
    Entry {
        path: "Client:leave",
        signature: "() -> ()",
        help: "Takes them offline.",
        run: |stage, arguments| {
            let seat = online(stage, arguments)?;
            stage.seats[seat].is_online = false;
            stage.game.leave(stage.seats[seat].client);
            stage.step().map(|()| Vec::new())
        },
    },
];

/// Lists all that tests can do.
pub fn documented() -> impl Iterator<Item = Documented> {
    ENTRIES.iter().map(|&Entry { path, signature, help, .. }| Documented {
        section: "Tests",
        path,
        signature,
        help,
    })
}

pub(super) fn paths() -> Vec<&'static str> {
    ENTRIES.iter().map(|entry| entry.path).collect()
}

pub(super) fn answer(stage: &mut Stage, number: usize, mut arguments: Arguments) -> Answer {
    let Entry { path, run, .. } = &ENTRIES[number];
    run(stage, &mut arguments).map_err(|error| format!("{path}: {error}"))
}

fn seat(stage: &Stage, arguments: &mut Arguments) -> Result<usize, String> {
    let seat = arguments.handle("self", "Client")? as usize;
    (seat < stage.seats.len()).then_some(seat).ok_or("there is no such player".into())
}

fn online(stage: &Stage, arguments: &mut Arguments) -> Result<usize, String> {
    Some(seat(stage, arguments)?)
        .filter(|seat| stage.seats[*seat].is_online)
        .ok_or("that player is offline".into())
}

fn heard(stage: &mut Stage, seat: usize) -> Vec<Json> {
    vec![std::mem::take(&mut stage.seats[seat].heard).join("\n").into()]
}

fn position(stage: &mut Stage, seat: usize) -> Vec3 {
    let player = stage.game.actor(stage.seats[seat].client);
    stage.game.game().world().actors[player].position()
}

fn admin(stage: &mut Stage, line: &str) -> Result<String, String> {
    let reply = stage.game.try_command(line);
    stage.step()?;
    reply.strip_prefix("error: ").map(str::to_owned).map_or(Ok(reply), Err)
}

fn wait(stage: &mut Stage, arguments: &mut Arguments) -> Answer {
    let seconds = arguments.number("seconds", 0.0..=86_400.0)?;
    if seconds > MAX_FRAMED_WAIT_S {
        admin(stage, &format!("Lambeer.Advance {}ms", (seconds * 1000.0).round()))?;
    } else {
        stage.game.run(seconds);
        stage.step()?;
    }
    Ok(Vec::new())
}

fn act(stage: &mut Stage, seat: usize, action: &impl Message) -> Result<(), String> {
    stage.game.try_queue(stage.seats[seat].client, action)?;
    stage.step()
}

fn say(stage: &mut Stage, seat: usize, text: String) -> Answer {
    // A person would not type faster, and chat would refuse one who did.
    stage.game.run(0.5);
    stage.listen();
    heard(stage, seat);
    act(stage, seat, &Say { text })?;
    Ok(heard(stage, seat))
}

fn loot(stage: &mut Stage, arguments: &mut Arguments) -> Answer {
    let seat = online(stage, arguments)?;
    let here = position(stage, seat);
    let world = stage.game.game().world();
    let things = world.things.all().map(|thing| (thing, world.items.outermost(Holder::Thing(thing.id()))));
    let filled = things.filter(|(_, items)| !items.is_empty());
    let nearest =
        filled.min_by(|(a, _), (b, _)| a.position().distance(here).total_cmp(&b.position().distance(here)));
    let (thing, items) =
        nearest.map(|(thing, items)| (thing.id().0, items)).ok_or("nothing holds any items")?;
    heard(stage, seat);
    act(stage, seat, &Interact { thing })?;
    let player = stage.game.actor(stage.seats[seat].client);
    for item in items {
        let world = stage.game.game().world();
        let count = world
            .items
            .get(item)
            .filter(|_| world.looting(&world.actors[player]).is_some())
            .map(|it| it.count());
        count
            .map(|count| act(stage, seat, &MoveItem { item: item.0, count, to: Destination::Stowed }))
            .transpose()?;
    }
    Ok(heard(stage, seat))
}
