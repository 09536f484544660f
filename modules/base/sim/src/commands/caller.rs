//! Who runs a command, and what they may run.

use super::{Declared, Role};
use crate::World;

/// Every admin may run these, or they could not find out what else they may.
const FOR_EVERYBODY: [&str; 2] = ["help", "whoami"];

/// An admin, with their role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The name of their account.
    pub account: String,
    /// The name of their role.
    pub role: String,
    /// The built-in role whose commands they all have.
    pub built_in: Option<Role>,
    /// The other commands that they have. The first word of a command stands for all its forms.
    pub commands: Vec<String>,
}

impl From<Role> for Caller {
    fn from(role: Role) -> Self {
        Self {
            account: role.name().into(),
            role: role.name().into(),
            built_in: Some(role),
            commands: Vec::new(),
        }
    }
}

impl Caller {
    /// Returns whether they may run the command of this name. A game without a host lacks the host's commands, and
    /// takes each of those to be a moderator's.
    pub fn may_run_named(&self, world: &World, name: &str) -> bool {
        let declared = world
            .hooks
            .displaced
            .iter()
            .chain(&world.hooks.commands)
            .find(|declared| declared.name() == name);
        declared.map_or(self.built_in >= Some(Role::Moderator), |declared| self.may_run(declared))
    }

    /// Returns the kinds of entry that the live feed may tell them of.
    pub fn kinds_in_feed(&self, world: &World) -> Vec<&'static str> {
        let may_look = self.may_run_named(world, "history");
        world.kinds_shown_to(self).filter(|kind| may_look && !kind.is_detail).map(|kind| kind.name).collect()
    }

    pub(crate) fn may_run(&self, declared: &Declared) -> bool {
        self.built_in >= Some(declared.command.role)
            || FOR_EVERYBODY.contains(&declared.name())
            || self.commands.iter().any(|name| declared.is_named(name) || declared.is_form_of(name))
    }
}

/// How a host's commands learn who is running them, and how it checks the names in its own files.
#[easy_ext::ext(Callers)]
pub impl World {
    /// Returns the admin whose command is running.
    fn caller(&self) -> &Caller {
        &self.caller
    }

    /// Returns whether the admin whose command is running may be shown players' addresses.
    fn may_show_addresses(&self) -> bool {
        self.caller.may_run_named(self, "addresses")
    }

    /// Fails unless the history has this kind of entry. While a module is disabled any passes, since it may be that
    /// module's.
    fn check_history_kind(&self, name: &str) -> Result<(), String> {
        let kinds: Vec<_> = self.hooks.history_kinds.values().map(|kind| kind.name).collect();
        if kinds.contains(&name) || self.hooks.modules.iter().any(|(_, is_enabled)| !is_enabled) {
            return Ok(());
        }
        Err(format!("there is no kind of entry `{name}`{}", crate::rules::suggest_or_list(name, &kinds)))
    }

    /// Fails if an owner could not run a line whoever was online, with cheats on or off. It runs nothing.
    fn check_line(&self, line: &str, allows_cheats: bool) -> Result<(), String> {
        super::check(self, line, allows_cheats)
    }

    /// Fails unless a role that lists `name` would get some command by it. While a module is disabled any name passes,
    /// since the command may be that module's.
    fn check_command(&self, name: &str) -> Result<(), String> {
        let commands = &self.hooks.commands;
        if commands.iter().any(|declared| declared.is_named(name) || declared.is_form_of(name))
            || self.hooks.modules.iter().any(|(_, is_enabled)| !is_enabled)
            || self.hooks.lacks_commands
        {
            return Ok(());
        }
        let advice = crate::rules::suggest(name, commands.iter().map(Declared::name));
        Err(format!("there is no command `{name}`{advice}"))
    }
}

impl World {
    /// Fails, with the reason, unless the admin whose command is running may run this one.
    pub(crate) fn permit(&self, declared: &Declared) -> Result<(), String> {
        let Caller { role, built_in, .. } = &self.caller;
        if self.caller.may_run(declared) {
            declared.check_cheat(self.allows_cheats)?;
            declared.guard.as_ref().map_or(Ok(()), |guard| guard(self))
        } else if built_in.is_some_and(|built_in| built_in.name() == role) {
            Err(format!("that needs the role {}, and yours is {role}", declared.command.role.name()))
        } else {
            Err(format!("your role, {role}, does not have `{}`; `help` lists what it has", declared.name()))
        }
    }
}
