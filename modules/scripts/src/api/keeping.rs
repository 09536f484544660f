//! The store, timers, and calls between scripts.

use std::time::Duration;

use lambeer_sim::serde_json::{self, json};

use super::declaring::MAX_SECONDS;
use super::{Answer, CHANGE, Call, Entry, LOOK, nothing, one, or_why};
use crate::runtime::Caller;
use crate::script::{Access, Script};
use crate::store::Section;
use crate::{Json, Scripts, timers};

const MAX_KEY_BYTES: usize = 200;

/// Reading or writing so much JSON takes about as long as a step.
const BYTES_PER_FUEL: usize = 8;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.store.get",
        signature: "(key: string, player: Player?) -> any",
        help: "Returns a copy of a stored value: the world's, or a player's, who may be offline.",
        fuel: 2 * LOOK,
        run: get,
    },
    Entry {
        path: "lambeer.store.set",
        signature: "(key: string, value: any, player: Player?) -> ()",
        help: "Stores anything but a function, up to 64 KB. `nil` deletes it.",
        fuel: CHANGE / 2,
        run: set,
    },
    Entry {
        path: "lambeer.store.keys",
        signature: "(player: Player?) -> { string }",
        help: "Lists the keys that have a value, in order.",
        fuel: CHANGE,
        run: |call| {
            let section = section(call)?;
            let (module, world) = call.game()?;
            let all = module.store.all(world, call.script.name(), section);
            call.burn(all.len() * 4)?;
            one(Vec::from_iter(all.into_keys()))
        },
    },
    Entry {
        path: "lambeer.now",
        signature: "() -> number",
        help: "Returns the world's age in seconds. It stands still during a pause, and while the server is down.",
        fuel: LOOK,
        run: |call| one(call.world()?.clock().now().as_secs_f64()),
    },
    Entry {
        path: "lambeer.timers.start",
        signature: "(name: string, seconds: number, subject: any) -> ()",
        help: "Starts a timer, which is saved. Its handler gets `subject`, such as a player, which may be left out. It replaces any timer that \
               has the same name and subject.",
        fuel: CHANGE / 2,
        run: |call| {
            let name = timer_name(call)?;
            let delay = Duration::from_secs_f64(call.arguments.number("seconds", 0.0..=MAX_SECONDS)?);
            // One that was due at once could start itself again and again within a tick.
            let due = call.world()?.clock().now() + delay.max(Duration::from_nanos(1));
            set_timer(call, &name, Some(due))
        },
    },
    Entry {
        path: "lambeer.timers.stop",
        signature: "(name: string, subject: any) -> ()",
        help: "Stops a timer, if it is running.",
        fuel: CHANGE / 2,
        run: |call| timer_name(call).and_then(|name| set_timer(call, &name, None)),
    },
    Entry {
        path: "lambeer.timers.left",
        signature: "(name: string, subject: any) -> number?",
        help: "Returns the seconds until a timer is due, if it is running.",
        fuel: 2 * LOOK,
        run: |call| {
            let name = timer_name(call)?;
            let key = timer_key(call, &name)?;
            let (module, world) = call.game()?;
            let due = module.store.get(world, call.script.name(), Section::Timers, &key);
            one(due.map(|due| timers::due_at(&due).saturating_sub(world.clock().now()).as_secs_f64()))
        },
    },
    Entry {
        path: "lambeer.call",
        signature: "(script: string, name: string, ...any) -> (any, string?)",
        help: "Calls what another script has exported, and returns its first result. If that script is not running, \
               lacks it or fails, it returns `nil` and why.",
        fuel: CHANGE,
        run: call_other,
    },
];

fn key(call: &mut Call) -> Result<String, String> {
    let key = Some(call.arguments.text("key")?).filter(|key| key.len() <= MAX_KEY_BYTES);
    key.ok_or_else(|| format!("a key may be {MAX_KEY_BYTES} bytes at most"))
}

fn section(call: &mut Call) -> Result<Section, String> {
    Ok(call.optional_player("player")?.map_or(Section::World, Section::Player))
}

fn get(call: &mut Call) -> Answer {
    let key = key(call)?;
    let section = section(call)?;
    let (module, world) = call.game()?;
    let Some((version, json)) = module.store.get(world, call.script.name(), section, &key) else {
        return one(Json::Null);
    };
    call.burn(json.len() / BYTES_PER_FUEL)?;
    let value: Json = serde_json::from_str(&json).map_err(|error| format!("`{key}` is damaged: {error}"))?;
    let upgrade = call.script.manifest.borrow().version.filter(|(current, _)| version < *current);
    let Some((_, upgrade)) = upgrade else { return one(value) };
    // The old value stays until it is next set. So an upgrade is never half done, however many players have one.
    let arguments = [json!(key), value, json!(version)];
    let upgraded = module.nested(world, || {
        call.script
            .call(Access::Reading(module, world), upgrade, &arguments, |results| call.script.first(results))
    });
    one(upgraded?)
}

fn set(call: &mut Call) -> Answer {
    let key = key(call)?;
    let json = Some(call.arguments.json()?).filter(|value| !value.is_null()).map(|value| value.to_string());
    let section = section(call)?;
    call.burn(json.as_ref().map_or(0, String::len) / BYTES_PER_FUEL)?;
    let script = call.script;
    let (module, world) = call.game_mut()?;
    module.store.set(world, script, section, &key, json)?;
    nothing()
}

fn timer_name(call: &mut Call) -> Result<String, String> {
    let name = call.arguments.text("name")?.to_lowercase();
    match call.script.manifest.borrow().timers.iter().any(|(known, _)| *known == name) {
        true => Ok(name),
        false => Err(format!("no `lambeer.timers.on` has declared the timer `{name}`")),
    }
}

fn timer_key(call: &mut Call, name: &str) -> Result<String, String> {
    const MAX_SUBJECT_BYTES: usize = 1000;
    let key =
        Some(timers::key_of(name, &call.arguments.json()?)).filter(|key| key.len() <= MAX_SUBJECT_BYTES);
    key.ok_or_else(|| "`subject` is too large; put it in the store, and pass its key".to_owned())
}

fn set_timer(call: &mut Call, name: &str, due: Option<Duration>) -> Answer {
    let key = timer_key(call, name)?;
    let script = call.script;
    let (module, world) = call.game_mut()?;
    module.set_timer(world, script, &key, due)?;
    nothing()
}

fn call_other(call: &mut Call) -> Answer {
    let other = call.arguments.text("script")?;
    let name = call.arguments.text("name")?.to_lowercase();
    let mut arguments = Vec::new();
    while !call.arguments.is_empty() {
        arguments.push(call.arguments.json()?);
    }
    let (module, world) = call.game()?;
    let found = module.find(&other).and_then(|index| Some((index, module.running(world, index)?)));
    let Some((index, callee)) = found else {
        return or_why(Err(&format!("the script `{other}` is not running")));
    };
    let export = callee.manifest.borrow().exports.iter().find(|(known, _)| *known == name).map(|(_, it)| *it);
    let Some(handler) = export else {
        return or_why(Err(&format!("the script `{other}` does not export `{name}`")));
    };

    let fuel_before = callee.sandbox.meter.total_fuel();
    let run =
        |script: &Script, access: Access| script.call(access, handler, &arguments, |it| script.first(it));
    let result = Scripts::enter(call.access.reborrow(), index, Caller::Script, run);
    // One that has been stopped has paid already, and must not take its caller with it.
    if other != call.script.name() && callee.sandbox.meter.stopped().is_none() {
        call.burn((callee.sandbox.meter.total_fuel() - fuel_before) as usize)?;
    }
    or_why(result.as_ref().cloned().map_err(String::as_str))
}
