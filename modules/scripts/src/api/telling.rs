//! Telling players, admins and the host.

use std::time::Duration;

use lambeer_sim::harness::descriptions::{Button, Panel};
use lambeer_sim::history;
use mlua::Value;
use serde::Deserialize;

use super::{Answer, CHANGE, Call, Entry, nothing, verdict};
use crate::Json;
use crate::chat::{MAX_LINE_BYTES, lines};
use crate::sandbox::values::{type_of, untagged};
use crate::text::one_line;

/// A line to everybody is sent to each of perhaps a thousand clients.
const BROADCAST: usize = 2000;

const MAX_PANEL_LINES: usize = 30;
const MAX_BUTTONS: usize = 20;
const MAX_LABEL_BYTES: usize = 100;
const MAX_COMMAND_BYTES: usize = lambeer_sim::events::ChatCommand::MAX_BYTES;
const MAX_ENTRY_BYTES: usize = 1000;

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        path: "lambeer.say",
        signature: "(text: string) -> ()",
        help: "Shows some lines to every player.",
        fuel: CHANGE,
        run: |call| {
            for line in lines(&call.arguments.text("text")?) {
                call.burn(BROADCAST + line.len() * 4)?;
                call.world_mut()?.say(&line);
            }
            nothing()
        },
    },
    Entry {
        path: "Player:tell",
        signature: "(text: string) -> ()",
        help: "Shows some lines to the player, if they are online.",
        fuel: CHANGE / 3,
        run: |call| {
            let player = call.player("self")?;
            for line in lines(&call.arguments.text("text")?) {
                call.burn(20 + line.len())?;
                call.world_mut()?.tell(player, &line);
            }
            nothing()
        },
    },
    Entry {
        path: "Player:show",
        signature: "(panel: Panel?) -> ()",
        help: "Shows a panel in place of any other, or closes it. It may have 30 lines and 20 buttons. Pressing a button \
               closes it, and says that button's chat command.",
        fuel: CHANGE / 3,
        run: show,
    },
    Entry {
        path: "lambeer.record",
        signature: "(text: string, player: Player?, details: { [string]: any }?) -> ()",
        help: "Adds an entry of the kind `script.NAME` to the history, from where it reaches admins and webhooks.",
        fuel: 2 * CHANGE,
        run: record,
    },
    Entry {
        path: "lambeer.restart",
        signature: "(seconds: number) -> (boolean, string?)",
        help: "Has the server restart after a countdown of 10 to 3,600 seconds. The rule `may_restart` must list the \
               script.",
        fuel: 2 * CHANGE,
        run: |call| {
            let delay = Duration::from_secs_f64(call.arguments.number("seconds", 10.0..=3600.0)?.round());
            let name = call.script.name();
            let (module, world) = call.game_mut()?;
            let may = module.tuning.may_restart.iter().any(|listed| listed == name);
            verdict(may.then(|| world.request_restart(delay, name)).ok_or("not_allowed".into()))
        },
    },
    Entry {
        path: "print",
        signature: "(...any) -> ()",
        help: "Writes a line to the server's log, with the contents of any table. It does nothing while a script loads.",
        fuel: CHANGE,
        run: print,
    },
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Wanted {
    title: String,
    lines: Vec<String>,
    buttons: Vec<WantedButton>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WantedButton {
    label: String,
    command: String,
}

fn show(call: &mut Call) -> Answer {
    let player = call.player("self")?;
    let wanted: Wanted = call.arguments.optional(|it| it.table("panel"))?.unwrap_or_default();
    if wanted.lines.len() > MAX_PANEL_LINES || wanted.buttons.len() > MAX_BUTTONS {
        return Err(format!("a panel may have {MAX_PANEL_LINES} lines and {MAX_BUTTONS} buttons at most"));
    }
    let mut panel = Panel::default();
    panel.title = one_line(&wanted.title, MAX_LABEL_BYTES);
    panel.lines = wanted.lines.iter().map(|line| one_line(line, MAX_LINE_BYTES)).collect();
    for WantedButton { label, command } in wanted.buttons {
        // Anything else would be said aloud, in the player's name.
        if !command.starts_with('/') || command.len() > MAX_COMMAND_BYTES {
            return Err(format!(
                "a button's `command` begins with a slash, and has {MAX_COMMAND_BYTES} bytes at most"
            ));
        }
        let mut button = Button::default();
        button.label = one_line(&label, MAX_LABEL_BYTES);
        button.command = one_line(&command, MAX_COMMAND_BYTES);
        panel.buttons.push(button);
    }
    call.burn(panel.as_text().map(|line| line.len()).sum())?;
    call.world_mut()?.show_panel(player, panel);
    nothing()
}

fn record(call: &mut Call) -> Answer {
    let text = one_line(&call.arguments.text("text")?, MAX_ENTRY_BYTES);
    let mut entry = history::Entry::new(call.label()?, text).player(call.optional_player("player")?);
    match untagged(&call.arguments.json()?) {
        details if details.to_string().len() > MAX_ENTRY_BYTES => {
            return Err(format!("`details` may take {MAX_ENTRY_BYTES} bytes at most"));
        }
        Json::Object(details) => {
            entry = details.into_iter().fold(entry, |entry, (key, value)| entry.with(&key, value))
        }
        Json::Array(list) if list.is_empty() => {}
        Json::Null => {}
        _ => return Err("`details` must be a table with names for keys".into()),
    }
    let script = call.script;
    let world = call.world_mut()?;
    if script.may_write(world.clock().now()) {
        world.record(entry);
    }
    nothing()
}

fn print(call: &mut Call) -> Answer {
    let mut words = Vec::new();
    while !call.arguments.is_empty() {
        let value = call.arguments.any();
        words.push(match (&value, call.script.sandbox.to_json(&value)) {
            (Value::Nil, _) | (_, Err(_)) => type_of(&value).to_owned(),
            (_, Ok(Json::String(text))) => text,
            (_, Ok(json)) => json.to_string(),
        });
    }
    // The top of a script is run more than once, and by `check` too.
    if call.world().is_ok_and(|world| call.script.may_write(world.clock().now())) {
        tracing::info!(script = call.script.name(), "{}", one_line(&words.join(" "), MAX_ENTRY_BYTES));
    }
    nothing()
}
