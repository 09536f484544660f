//! What the top of a script declares.

use std::time::Duration;

use lambeer_sim::commands::Role;
use lambeer_sim::rules::suggest;
use serde::Deserialize;

use super::{Answer, Call, Entry, LOOK, nothing, one};
use crate::program::{Handler, Manifest, ScriptCommand};
use crate::runtime::LOADED;
use crate::script::Access;
use crate::text::one_line;
use crate::{check_name, settings};

/// How many functions a script may declare in all.
const MAX_HANDLERS: usize = 256;
const MAX_HELP_BYTES: usize = 200;
const MAX_EVENT_BYTES: usize = 100;

/// Ten years.
pub(super) const MAX_SECONDS: f64 = 315_360_000.0;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.on",
        signature: "(event: string, handler: (event: any) -> ()) -> ()",
        help: "Calls `handler` after each [event](#events) of that name. It is not called for one that it caused itself.",
        fuel: LOOK,
        run: |call| subscribe(call, false),
    },
    Entry {
        path: "lambeer.review",
        signature: "(attempt: string, handler: (attempt: any) -> Verdict) -> ()",
        help: "Asks `handler` before each [attempt](#attempts) of that name. To veto it, return `false`, or a sentence \
               for the player. A review may read the world, and change nothing but the attempt. If it raises an error, the attempt passes.",
        fuel: LOOK,
        run: |call| subscribe(call, true),
    },
    Entry {
        path: "lambeer.chat_command",
        signature: "(name: string, help: string, handler: (player: Player, words: { string }, text: string) -> ...string?, \
                    options: { usage: string?, permission: string? }?) -> ()",
        help: "Lets players say `/name`. `words` and `text` are what follows that. The player is told whatever \
               `handler` returns.",
        fuel: LOOK,
        run: chat_command,
    },
    Entry {
        path: "lambeer.command",
        signature: "(name: string, help: string, handler: (words: { string }) -> ...any, \
                    options: { usage: string?, role: Role? }?) -> ()",
        help: "Gives admins a command, for owners unless `role` says otherwise. `handler` returns the reply, as text or \
               a table, or else `nil` and an error.",
        fuel: LOOK,
        run: command,
    },
    Entry {
        path: "lambeer.every",
        signature: "(seconds: number, handler: () -> ()) -> ()",
        help: "Calls `handler` each time that the world's age passes a multiple of `seconds`, and once a tick at most.",
        fuel: LOOK,
        run: |call| {
            let period = Duration::from_secs_f64(call.arguments.number("seconds", 0.0..=MAX_SECONDS)?);
            declare(call, |manifest, handler| {
                manifest.periods.push((period.max(Duration::from_nanos(1)), handler));
                Ok(())
            })
        },
    },
    Entry {
        path: "lambeer.timers.on",
        signature: "(name: string, handler: (subject: any) -> ()) -> ()",
        help: "Says what to call when a timer of that name is due.",
        fuel: LOOK,
        run: |call| {
            let name = name(call)?;
            declare(call, |manifest, handler| add(&mut manifest.timers, name, handler))
        },
    },
    Entry {
        path: "lambeer.export",
        signature: "(name: string, handler: (...any) -> ...any) -> ()",
        help: "Lets other scripts reach `handler` with `lambeer.call`.",
        fuel: LOOK,
        run: |call| {
            let name = name(call)?;
            declare(call, |manifest, handler| add(&mut manifest.exports, name, handler))
        },
    },
    Entry {
        path: "lambeer.settings",
        signature: "<T>(defaults: T) -> T",
        help: "Returns the defaults, with what the host has set under `[rules.scripts.settings.NAME]` in their place.",
        fuel: LOOK,
        run: settings,
    },
    Entry {
        path: "lambeer.store.version",
        signature: "(version: number, upgrade: (key: string, value: any, from: number) -> any) -> ()",
        help: "Sets the version that values are stored with, which is 1 otherwise. When an older value is read, \
               `upgrade` returns what it would be now.",
        fuel: LOOK,
        run: |call| {
            let version = call.arguments.whole("version", 1..=1_000_000)? as u32;
            declare(call, |manifest, upgrade| match manifest.version.replace((version, upgrade)) {
                Some(_) => Err("a script has only one version".into()),
                None => Ok(()),
            })
        },
    },
];

fn must_be_loading(call: &Call) -> Result<(), String> {
    match call.access {
        Access::Loading => Ok(()),
        _ => Err("this belongs at the top of the script, and not in a handler".into()),
    }
}

fn name(call: &mut Call) -> Result<String, String> {
    let name = call.arguments.text("name")?.to_lowercase();
    check_name(&name).map(|()| name)
}

/// Reads the next argument as a handler, and gives it its number.
fn handler(call: &mut Call) -> Result<Handler, String> {
    must_be_loading(call)?;
    let mut handlers = call.script.handlers.borrow_mut();
    if handlers.len() == MAX_HANDLERS {
        return Err(format!("a script may declare {MAX_HANDLERS} handlers at most"));
    }
    handlers.push(call.arguments.function("handler")?);
    Ok(handlers.len() - 1)
}

fn declare(call: &mut Call, note: impl FnOnce(&mut Manifest, Handler) -> Result<(), String>) -> Answer {
    let handler = handler(call)?;
    note(&mut call.script.manifest.borrow_mut(), handler)?;
    nothing()
}

fn add(declared: &mut Vec<(String, Handler)>, name: String, handler: Handler) -> Result<(), String> {
    if declared.iter().any(|(other, _)| *other == name) {
        return Err(format!("`{name}` is declared twice"));
    }
    declared.push((name, handler));
    Ok(())
}

fn subscribe(call: &mut Call, is_attempt: bool) -> Answer {
    let known = &call.script.program.known;
    let (noun, names, others, instead) = match is_attempt {
        true => ("attempt", &known.attempts, &known.events, "an event, so use `lambeer.on`"),
        false => ("event", &known.events, &known.attempts, "an attempt, so use `lambeer.review`"),
    };
    let name = one_line(&call.arguments.text(noun)?, MAX_EVENT_BYTES);
    let names = names.iter().map(String::as_str).chain((!is_attempt).then_some(LOADED));
    if !names.clone().any(|known| known == name) {
        if others.contains(&name) {
            return Err(format!("`{name}` is {instead}"));
        }
        // A module need not have exposed what it emits, so any name of a module's may be right.
        if !name.contains('.') {
            let advice = Some(suggest(&name, names)).filter(|advice| !advice.is_empty());
            let advice = advice.unwrap_or_else(|| "; the script reference lists them".into());
            return Err(format!("there is no {noun} `{name}`{advice}"));
        }
    }
    declare(call, |manifest, handler| {
        if is_attempt { &mut manifest.reviewers } else { &mut manifest.listeners }.push((name, handler));
        Ok(())
    })
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AdminOptions {
    usage: String,
    role: Option<Role>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ChatOptions {
    usage: String,
    permission: Option<String>,
}

fn plain_command(call: &mut Call) -> Result<ScriptCommand, String> {
    let name = name(call)?;
    let help = one_line(&call.arguments.text("help")?, MAX_HELP_BYTES);
    let handler = handler(call)?;
    Ok(ScriptCommand { name, help, usage: String::new(), role: Role::Owner, permission: None, handler })
}

fn add_command(commands: &mut Vec<ScriptCommand>, command: ScriptCommand, usage: &str) -> Answer {
    if commands.iter().any(|other| other.name == command.name) {
        return Err(format!("`{}` is declared twice", command.name));
    }
    commands.push(ScriptCommand { usage: one_line(usage, MAX_HELP_BYTES), ..command });
    nothing()
}

fn command(call: &mut Call) -> Answer {
    let command = plain_command(call)?;
    let AdminOptions { usage, role } = call.arguments.optional(|it| it.table("options"))?.unwrap_or_default();
    let command = ScriptCommand { role: role.unwrap_or(Role::Owner), ..command };
    add_command(&mut call.script.manifest.borrow_mut().commands, command, &usage)
}

fn chat_command(call: &mut Call) -> Answer {
    let command = plain_command(call)?;
    let ChatOptions { usage, permission } =
        call.arguments.optional(|it| it.table("options"))?.unwrap_or_default();
    let command = ScriptCommand { permission: permission.map(|it| one_line(&it, MAX_HELP_BYTES)), ..command };
    add_command(&mut call.script.manifest.borrow_mut().chat_commands, command, &usage)
}

fn settings(call: &mut Call) -> Answer {
    must_be_loading(call)?;
    let defaults = call.arguments.json()?;
    if !defaults.is_object() {
        return Err("`defaults` must be a table with a name for each setting".into());
    }
    let merged = settings::merge(&defaults, &call.script.program.overrides, "").map_err(|mistake| {
        call.script.bad_setting.replace(Some(mistake));
        "the host's settings for this script have a mistake"
    })?;
    match call.script.manifest.borrow_mut().settings.replace(merged.clone()) {
        Some(_) => Err("a script declares all its settings at once".into()),
        None => one(merged),
    }
}
