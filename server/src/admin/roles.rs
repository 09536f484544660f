//! The roles that a host has written, each a list of commands.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use lambeer_configs::advice::suggest_or_list;
use lambeer_sim::World;
use lambeer_sim::commands::Role;
use lambeer_sim::host::Caller;
use lambeer_sim::host::prelude::*;
use toml::Spanned;

use super::accounts::{is_plain_name, line_of, read_if_there};
use crate::data_dir::DataDir;

const FILE: &str = "roles.toml";
const BUILT_IN: [Role; 3] = [Role::Viewer, Role::Moderator, Role::Owner];

/// Each role's commands. Beside each is where it was written, as `FILE:LINE`.
#[derive(Clone)]
pub(super) struct Roles(BTreeMap<String, Vec<(String, String)>>);

impl Roles {
    pub(super) fn load(data: &DataDir) -> Result<Self> {
        let file = data.file(FILE).display().to_string();
        let text = read_if_there(data, FILE)?;
        let origin = |at: usize| format!("{file}:{}", line_of(&text, at));
        let entries: BTreeMap<Spanned<String>, Vec<Spanned<String>>> =
            toml::from_str(&text).map_err(|error| {
                let origin = origin(error.span().map_or(0, |span| span.start));
                anyhow!(
                    "{origin}: {}; a role is a line such as kicker = [\"players\", \"kick\"]",
                    error.message()
                )
            })?;
        let mut roles = BTreeMap::new();
        for (name, commands) in entries {
            let at = origin(name.span().start);
            let name = name.into_inner().to_lowercase();
            ensure!(
                is_plain_name(&name),
                "{at}: a role's name is 1 to 32 letters, digits, dots, dashes and underscores"
            );
            ensure!(
                built_in(&name).is_none(),
                "{at}: `{name}` is built in; give yours another name, and list \"{name}\" in it"
            );
            let command =
                |typed: Spanned<String>| (typed.get_ref().trim().to_owned(), origin(typed.span().start));
            if roles.insert(name.clone(), commands.into_iter().map(command).collect()).is_some() {
                bail!("{at}: there are two roles called `{name}`");
            }
        }
        Ok(Self(roles))
    }

    /// Returns an account with a role, or says which roles there are.
    pub(super) fn caller(&self, account: &str, role: &str) -> Result<Caller, String> {
        let account = account.to_owned();
        let role = role.trim().to_lowercase();
        if let Some(role) = built_in(&role) {
            return Ok(Caller { account, ..role.into() });
        }
        let Some(listed) = self.0.get(&role) else {
            // The word itself is not shown, since it may be a password on the wrong line.
            let known: Vec<_> =
                BUILT_IN.map(Role::name).into_iter().chain(self.0.keys().map(String::as_str)).collect();
            return Err(format!(
                "has a role that is neither built in nor in {FILE}{}",
                suggest_or_list(&role, &known)
            ));
        };
        let names = || listed.iter().map(|(name, _)| name);
        let commands = names().filter(|name| built_in(name).is_none()).cloned().collect();
        Ok(Caller { account, role, built_in: names().filter_map(|name| built_in(name)).max(), commands })
    }

    /// Fails if a role lists a command that the game does not have.
    pub(super) fn check(&self, world: &World) -> Result<()> {
        for (name, origin) in self.0.values().flatten().filter(|(name, _)| built_in(name).is_none()) {
            world.check_command(name).map_err(|problem| anyhow!("{origin}: {problem}"))?;
        }
        Ok(())
    }
}

fn built_in(name: &str) -> Option<Role> {
    BUILT_IN.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
}
