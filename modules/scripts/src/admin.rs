//! The commands that look after scripts.

use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::commands::{Command, KnownPlayer, Optional, Outcome, Reply, Role, Word, rounded};
use lambeer_sim::host::prelude::GivingWay;
use lambeer_sim::serde_json::{self, json};
use lambeer_sim::{ActorId, Setup, World};

use crate::program::{Handler, ScriptCommand};
use crate::runtime::Cost;
use crate::sandbox::values::untagged;
use crate::store::Section;
use crate::text::{MAX_REPLY_BYTES, one_line};
use crate::{Installed, Json, Scripts, timers};

pub(crate) fn declare(setup: &mut Setup<Scripts>) {
    let list = Command::query("scripts", "Lists the scripts, with the state and the cost of each.");
    setup.command(list.giving_way(), (), |this, world, ()| {
        Ok(Reply::list("scripts", (0..this.installed.len()).map(|index| this.row(world, index))))
    });
    let show = Command::query("script show", "Shows what a script has declared, and its settings.");
    setup.command(show.needs(Role::Moderator).giving_way(), Word("NAME"), |this, _, name| this.show(&name));
    let data = Command::query(
        "script data",
        "Shows a script's stored values and timers, or its values for a player.",
    );
    let params = (Word("NAME"), Optional(KnownPlayer));
    setup.command(data.giving_way(), params, Scripts::show_data);
    let enable = Command::change("script enable", "Starts a script that has been disabled.");
    setup.command(enable.giving_way(), Word("NAME"), Scripts::enable);
    let disable =
        Command::change("script disable", "Stops a script until it is enabled, through restarts too.");
    setup.command(disable.giving_way(), Word("NAME"), Scripts::disable);
    let forget = Command::change(
        "script forget",
        "Deletes a script's stored values and timers, and starts it afresh.",
    );
    setup.command(forget.giving_way(), Word("NAME"), Scripts::forget);
}

impl Scripts {
    /// Returns a script's state, and the error that it is due to.
    pub(crate) fn state(&self, world: &World, index: usize) -> (&'static str, Option<String>) {
        let Installed { name, error, .. } = &self.installed[index];
        let stopped = self.instance(world, index).and_then(|instance| instance.stopped.borrow().clone());
        if self.store.is_disabled(world, name) {
            ("disabled", error.clone())
        } else if error.is_some() {
            ("failed", error.clone())
        } else {
            (if stopped.is_some() { "disabled" } else { "running" }, stopped)
        }
    }

    pub(crate) fn cost(&self, world: &World, index: usize) -> Cost {
        self.instance(world, index).map(|instance| instance.cost.get()).unwrap_or_default()
    }

    pub(crate) fn memory(&self, world: &World, index: usize) -> usize {
        self.running(world, index).map_or(0, |script| script.sandbox.memory_bytes())
    }

    fn row(&self, world: &World, index: usize) -> Reply {
        let Installed { name, warnings, .. } = &self.installed[index];
        let (state, error) = self.state(world, index);
        let last_error =
            self.instance(world, index).and_then(|instance| instance.last_error.borrow().clone());
        let Cost { calls, errors, fuel, time } = self.cost(world, index);
        let time_ms = rounded(time.as_secs_f64() * 1000.0);
        let [memory_bytes, stored_bytes] = [self.memory(world, index), self.store.bytes(world, name)];
        let mut text = format!(
            "{name:<14} {state:<8}  {calls} calls, {errors} errors, {time_ms:.1} ms, {fuel} fuel, {} KB of memory, \
             {stored_bytes} bytes stored",
            memory_bytes / 1024
        );
        text.extend(error.iter().map(|error| format!("\n  {error}")));
        text.extend(
            last_error.iter().filter(|_| error.is_none()).map(|error| format!("\n  last error: {error}")),
        );
        text.extend(warnings.iter().map(|warning| format!("\n  warning: {warning}")));
        let json = json!({
            "name": name, "state": state, "error": error, "last_error": last_error, "warnings": warnings,
            "calls": calls, "errors": errors, "fuel": fuel, "time_ms": time_ms,
            "memory_bytes": memory_bytes, "stored_bytes": stored_bytes,
        });
        Reply::new(text, json)
    }

    fn named(&self, typed: &str) -> Result<usize, String> {
        let name = typed.to_lowercase();
        self.find(name.trim_end_matches(".luau")).ok_or_else(|| {
            let names: Vec<_> = self.installed.iter().map(|script| script.name.as_str()).collect();
            format!("there is no script `{typed}`{}", suggest_or_list(&name, &names))
        })
    }

    fn show(&self, typed: &str) -> Outcome {
        let index = self.named(typed)?;
        let manifest =
            self.manifest(index).ok_or_else(|| self.installed[index].error.clone().unwrap_or_default())?;
        let names = |all: &[(String, Handler)]| Vec::from_iter(all.iter().map(|(name, _)| name.clone()));
        let commands = |all: &[ScriptCommand]| Vec::from_iter(all.iter().map(|command| command.name.clone()));
        let permissions = manifest.chat_commands.iter().filter_map(|command| command.permission.as_ref());
        let mut shown = json!({
            "commands": commands(&manifest.commands),
            "chat_commands": commands(&manifest.chat_commands),
            "chat_permissions": Vec::from_iter(permissions),
            "events": names(&manifest.listeners),
            "reviews": names(&manifest.reviewers),
            "timers": names(&manifest.timers),
            "exports": names(&manifest.exports),
        });
        let settings = manifest.settings.iter().filter_map(Json::as_object).flatten();
        let mut lines = Vec::from_iter(
            shown.as_object().into_iter().flatten().map(|(key, names)| format!("{key}: {names}")),
        );
        lines.extend(settings.map(|(key, value)| format!("settings.{key} = {}", untagged(value))));
        shown["settings"] = manifest.settings.as_ref().map_or(json!({}), untagged);
        Ok(Reply::new(lines.join("\n"), shown))
    }

    /// The script need not be installed any more.
    fn owner_of_data(&self, world: &World, typed: &str) -> Result<String, String> {
        match self.store.bytes(world, typed) {
            0 => self.named(typed).map(|index| self.installed[index].name.clone()),
            _ => Ok(typed.to_owned()),
        }
    }

    fn show_data(&self, world: &mut World, (typed, player): (String, Option<ActorId>)) -> Outcome {
        let name = self.owner_of_data(world, &typed)?;
        let owned = |section| {
            let all = self.store.all(world, &name, section).into_iter();
            Vec::from_iter(all.map(|(key, stored)| (key.to_owned(), stored.clone())))
        };
        let values = owned(player.map_or(Section::World, Section::Player));
        let timers = if player.is_none() { owned(Section::Timers) } else { Vec::new() };
        let now = world.clock().now();
        Ok(Reply::deferred(move || {
            let values = values.iter().map(|(key, (version, value))| {
                let json = json!({ "key": key, "version": version, "value": serde_json::from_str::<Json>(value).ok() });
                Reply::new(one_line(&format!("{key} = {value}"), MAX_REPLY_BYTES), json)
            });
            let timers = timers.iter().map(|(key, stored)| {
                let left_s = rounded(timers::due_at(stored).saturating_sub(now).as_secs_f64());
                let text = one_line(
                    &format!("timer {}: in {left_s} s", key.trim_end_matches(" null")),
                    MAX_REPLY_BYTES,
                );
                Reply::new(text, json!({ "timer": key, "left_s": left_s }))
            });
            Reply::list("values", values.chain(timers))
        }))
    }

    fn enable(&self, world: &mut World, typed: String) -> Outcome {
        let index = self.named(&typed)?;
        self.installed[index].error.clone().map_or(Ok(()), Err)?;
        self.start_all(world);
        let (before, _) = self.state(world, index);
        if before != "running" {
            self.store.set_disabled(world, &self.installed[index].name, false);
            self.start_afresh(world, index);
        }
        match self.state(world, index) {
            (_, Some(error)) => Err(error),
            (after, _) => Ok(Reply::changed(&self.installed[index].name, before, after)),
        }
    }

    fn disable(&self, world: &mut World, typed: String) -> Outcome {
        let index = self.named(&typed)?;
        self.start_all(world);
        let (before, _) = self.state(world, index);
        self.store.set_disabled(world, &self.installed[index].name, true);
        self.start_afresh(world, index);
        Ok(Reply::changed(&self.installed[index].name, before, "disabled"))
    }

    fn forget(&self, world: &mut World, typed: String) -> Outcome {
        let name = self.owner_of_data(world, &typed)?;
        self.start_all(world);
        let before = self.store.bytes(world, &name);
        self.store.forget_script(world, &name);
        self.find(&name).inspect(|index| self.start_afresh(world, *index));
        Ok(Reply::changed("stored_bytes", before, self.store.bytes(world, &name)))
    }
}
