//! Players' chat commands.

use lambeer_sim::events::ChatCommand;
use lambeer_sim::harness::descriptions::Panel;
use lambeer_sim::serde_json::json;
use lambeer_sim::{ActorId, Setup, World};

use crate::program::ScriptCommand;
use crate::runtime::Caller;
use crate::sandbox::values::Tagged;
use crate::script::{Access, Script};
use crate::text::one_line;
use crate::{Json, Scripts};

/// More would scroll off a player's screen.
const MAX_LINES: usize = 20;
pub(crate) const MAX_LINE_BYTES: usize = 500;

pub(crate) fn declare(setup: &mut Setup<Scripts>) {
    setup.review(|this, world, command: &mut ChatCommand| {
        // A script's command hides a module's. Scripts also answer `/help` and what nobody knows, if they have any.
        let is_a_modules =
            command.name != "help" && world.chat_commands().any(|(name, _)| name == command.name);
        command.is_taken |=
            this.chat_commands(world).any(|(_, own)| !is_a_modules || own.name == command.name);
        Ok(())
    });
    setup.on(Scripts::answer);
}

/// Returns a script's text as lines that are fit for chat.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().take(MAX_LINES).map(|line| one_line(line, MAX_LINE_BYTES))
}

/// Cuts a line into words. Double quotes group them, as in an admin's command.
fn words(text: &str) -> Vec<&str> {
    let parts = text.split('"').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 0 { part.split_whitespace().collect() } else { vec![part] })
        .collect()
}

impl Scripts {
    /// Returns the chat commands of the scripts that are running, each with the number of its script.
    fn chat_commands<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (usize, &'a ScriptCommand)> {
        let running = (0..self.installed.len()).filter(|index| self.running(world, *index).is_some());
        let manifests = running.filter_map(|index| Some((index, self.manifest(index)?)));
        manifests
            .flat_map(|(index, manifest)| manifest.chat_commands.iter().map(move |command| (index, command)))
    }

    fn may_use(&self, world: &World, player: ActorId, command: &ScriptCommand) -> bool {
        command.permission.as_ref().is_none_or(|permission| self.permits(&world.actors[player], permission))
    }

    fn answer(&self, world: &mut World, ChatCommand { actor, name, text, .. }: &ChatCommand) {
        let found = self.chat_commands(world).find(|(_, command)| command.name == *name);
        let reply = match found.map(|(index, command)| (index, command.clone())) {
            None if name == "help" => return world.show_panel(*actor, self.help(world, *actor)),
            None => "There is no such command. Say /help to see them all.".to_owned(),
            Some((_, command)) if !self.may_use(world, *actor, &command) => {
                format!("You may not use /{name}.")
            }
            Some((index, _)) if self.running(world, index).is_some_and(|script| script.is_busy(world)) => {
                "The server is busy. Try that again.".to_owned()
            }
            Some((index, command)) => {
                let arguments = [actor.tagged(), json!(words(text)), json!(text)];
                let call = |script: &Script, access: Access| {
                    script.call(access, command.handler, &arguments, |results| {
                        match script.first(results)? {
                            Json::String(reply) => Ok(reply),
                            // A handler may well end by returning what `give` does.
                            Json::Null | Json::Bool(_) => Ok(String::new()),
                            _ => Err("a chat command returns nothing, or text for the player".into()),
                        }
                    })
                };
                let reply = Self::enter(Access::Changing(self, world), index, Caller::Player, call);
                reply.unwrap_or_else(|_| format!("/{name} has failed. The server's log says why."))
            }
        };
        lines(&reply).for_each(|line| world.tell(*actor, &line));
    }

    fn help(&self, world: &World, player: ActorId) -> Panel {
        /// Keeps the panel far smaller than what a connection may have waiting.
        const MAX_COMMANDS: usize = 100;
        let usable = self.chat_commands(world).filter(|(_, command)| self.may_use(world, player, command));
        let line = |(_, ScriptCommand { name, usage, help, .. }): (usize, &ScriptCommand)| {
            format!("{}: {help}", format!("/{name} {usage}").trim_end())
        };
        let mut panel = Panel::default();
        panel.title = "Commands".into();
        panel.lines = usable.take(MAX_COMMANDS).map(line).collect();
        let is_hidden = |name| name == "help" || self.chat_commands(world).any(|(_, own)| own.name == name);
        let of_modules = world.chat_commands().filter(|(name, _)| !is_hidden(*name));
        panel.lines.extend(of_modules.map(|(_, help)| help.to_owned()));
        panel.lines.sort();
        panel
    }
}
