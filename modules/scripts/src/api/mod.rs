//! All that a script can do. It is a promise: an entry keeps its name and its meaning.
//!
//! These tables are also what the type definitions and the reference are written from.
//!
//! A mistake of the script's is an error. When it is the game that says no, a function returns `false` or `nil`, and why.

mod creatures;
mod declaring;
mod items;
mod keeping;
mod players;
mod telling;
mod things;
mod world;

use std::sync::LazyLock;

use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Refusal, Vec3, World};
use mlua::Value;

use crate::sandbox::Arguments;
use crate::script::{Access, Script};
use crate::{Json, Scripts};

type Answer = Result<Vec<Json>, String>;

/// Fuel is reckoned so that each unit takes about as long as a turn of a loop.
const LOOK: usize = 15;
const CHANGE: usize = 150;

struct Entry {
    /// `lambeer.say` is a function, `Player:give` a method and `Player.name` a property.
    path: &'static str,
    /// Its type in Luau.
    signature: &'static str,
    help: &'static str,
    fuel: usize,
    run: fn(&mut Call) -> Answer,
}

const SECTIONS: &[(&str, &[Entry])] = &[
    ("Declaring", declaring::ENTRIES),
    ("Keeping values and time", keeping::ENTRIES),
    ("Telling", telling::ENTRIES),
    ("The world", world::ENTRIES),
    ("Players", players::ENTRIES),
    ("Items", items::ENTRIES),
    ("Creatures", creatures::ENTRIES),
    ("Things", things::ENTRIES),
];

static ENTRIES: LazyLock<Vec<&Entry>> = LazyLock::new(|| SECTIONS.iter().flat_map(|(_, all)| *all).collect());

pub(crate) static PATHS: LazyLock<Vec<&str>> =
    LazyLock::new(|| ENTRIES.iter().map(|entry| entry.path).collect());

/// One function, method or property, as the reference has it.
pub struct Documented {
    /// The heading that it is under.
    pub section: &'static str,
    /// `lambeer.say`, `Player:give` or `Player.name`.
    pub path: &'static str,
    /// Its type in Luau.
    pub signature: &'static str,
    /// What it does.
    pub help: &'static str,
}

/// Lists the whole API.
pub fn documented() -> impl Iterator<Item = Documented> {
    SECTIONS.iter().flat_map(|(section, entries)| {
        entries.iter().map(|&Entry { path, signature, help, .. }| Documented {
            section,
            path,
            signature,
            help,
        })
    })
}

/// Runs the entry that has this number.
pub(crate) fn answer(script: &Script, access: Access, number: usize, arguments: Vec<Value>) -> Answer {
    let entry = ENTRIES[number];
    script.sandbox.burn(entry.fuel)?;
    let mut call = Call { script, access, arguments: Arguments::new(&script.sandbox, arguments) };
    (entry.run)(&mut call).map_err(|error| format!("{}: {error}", entry.path))
}

/// One call of an entry.
struct Call<'a, 'b> {
    script: &'a Script,
    access: Access<'b>,
    arguments: Arguments<'a>,
}

impl Call<'_, '_> {
    fn game(&self) -> Result<(&Scripts, &World), String> {
        let advice = "there is no world while a script loads; do this in `lambeer.on(\"loaded\", ...)`";
        self.access.game().ok_or_else(|| advice.to_owned())
    }

    fn game_mut(&mut self) -> Result<(&Scripts, &mut World), String> {
        self.game()?;
        match &mut self.access {
            Access::Changing(module, world) => Ok((module, world)),
            _ => {
                Err("a review may only look, since what it reviews may not happen; do this in an event"
                    .into())
            }
        }
    }

    fn world(&self) -> Result<&World, String> {
        self.game().map(|(_, world)| world)
    }

    fn world_mut(&mut self) -> Result<&mut World, String> {
        self.game_mut().map(|(_, world)| world)
    }

    fn burn(&self, fuel: usize) -> Result<(), String> {
        self.script.sandbox.burn(fuel)
    }

    /// Returns the script's name in the ledger and the history.
    fn label(&self) -> Result<&'static str, String> {
        let (module, _) = self.game()?;
        Ok(module.installed[module.find(self.script.name()).ok_or("the script is gone")?].label)
    }

    /// Reads a player, who may be offline.
    fn player(&mut self, name: &str) -> Result<ActorId, String> {
        let id = self.arguments.handle(name, "Player")?;
        let id = ActorId(u32::try_from(id).unwrap_or(u32::MAX));
        self.world()?.actors.get(id).map(|_| id).ok_or_else(|| format!("there is no player {id}"))
    }

    fn optional_player(&mut self, name: &str) -> Result<Option<ActorId>, String> {
        if self.arguments.peek().is_nil() {
            self.arguments.any();
            return Ok(None);
        }
        self.player(name).map(Some)
    }

    /// Reads the player whose method this is, which needs their body to be in the world.
    fn body(&mut self) -> Result<ActorId, String> {
        let player = self.player("self")?;
        let world = self.world()?;
        match world.actors.is_present(player) {
            true => Ok(player),
            false => Err(format!("{} is offline; ask `is_online` first", world.name_of(player))),
        }
    }

    /// Reads a place that must be on the map.
    fn position(&mut self) -> Result<Vec3, String> {
        let position = self.arguments.vector("position")?;
        let is_on_map = self.world()?.map().geometry.contains(position);
        is_on_map.then_some(position).ok_or_else(|| format!("{position} is off the map"))
    }
}

fn one(value: impl Into<Json>) -> Answer {
    Ok(vec![value.into()])
}

fn nothing() -> Answer {
    Ok(Vec::new())
}

/// Returns `true`, or `false` and the reason.
fn verdict<T>(outcome: Result<T, Refusal>) -> Answer {
    Ok(outcome.map_or_else(|refusal| vec![json!(false), json!(refusal.reason())], |_| vec![json!(true)]))
}

/// Returns a value, or `nil` and the reason.
fn or_why(outcome: Result<Json, &str>) -> Answer {
    Ok(outcome.map_or_else(|reason| vec![Json::Null, json!(reason)], |value| vec![value]))
}
