//! Who may administer the server. RCON has no user names, so a password says which account it is.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use lambeer_rcon::Login;
use lambeer_sim::World;
use lambeer_sim::commands::Role;
use lambeer_sim::host::Caller;
use serde::Deserialize;
use toml::Spanned;

use super::roles::Roles;
use crate::data_dir::DataDir;

const FILE: &str = "accounts.toml";
const MIN_PASSWORD_BYTES: usize = 8;

#[derive(Clone, PartialEq)]
struct Account {
    caller: Caller,
    password: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    role: Spanned<String>,
    password: String,
}

/// The console, which has no password; the owner of `rcon.password`; and those of the accounts file.
///
/// An account's number stands for its name, password and role together. Any change to those gives it a new one, which
/// ends every login under the old.
#[derive(Clone)]
pub(crate) struct Accounts {
    by_number: BTreeMap<usize, Account>,
    next_number: usize,
    roles: Roles,
}

impl Accounts {
    pub(crate) const CONSOLE: usize = 0;

    /// The number and the name under which scheduled jobs run. Nobody can log in as it, or name an account so.
    pub(crate) const SCHEDULE: usize = usize::MAX;
    pub(crate) const SCHEDULE_NAME: &str = "the schedule";

    pub(crate) fn load(data: &DataDir, owner_password: String) -> Result<Self> {
        let roles = Roles::load(data)?;
        let owner = |name: &str, password| Account {
            caller: Caller { account: name.into(), ..Role::Owner.into() },
            password,
        };
        let mut accounts = vec![owner("console", String::new()), owner("owner", owner_password)];
        let file = data.file(FILE).display().to_string();
        let text = read_if_there(data, FILE)?;
        // The parser's own message can quote a password, so only its line is used.
        let entries: BTreeMap<String, Entry> = toml::from_str(&text).map_err(|error| {
            let line = line_of(&text, error.span().map_or(0, |span| span.start));
            anyhow!("{file}:{line}: an account is [NAME] with role = \"viewer\", \"moderator\", \"owner\" or one of your own, and password = \"TEXT\"")
        })?;
        for (name, Entry { role, password }) in entries {
            ensure!(
                is_plain_name(&name),
                "{file}: an account's name is 1 to 32 letters, digits, dots, dashes and underscores"
            );
            ensure!(
                (MIN_PASSWORD_BYTES..=255).contains(&password.len()),
                "{file}: the password of `{name}` needs {MIN_PASSWORD_BYTES} to 255 bytes"
            );
            let is_taken = |other: &&Account| other.caller.account == name || other.password == password;
            if let Some(other) = accounts.iter().find(is_taken) {
                bail!(
                    "{file}: `{name}` has the name or the password of the account `{}`",
                    other.caller.account
                );
            }
            let caller = roles.caller(&name, role.get_ref());
            let caller = caller.map_err(|problem| {
                anyhow!("{file}:{}: `{name}` {problem}", line_of(&text, role.span().start))
            })?;
            accounts.push(Account { caller, password });
        }
        Ok(Self { next_number: accounts.len(), by_number: accounts.into_iter().enumerate().collect(), roles })
    }

    /// Fails if a role lists a command that the game does not have.
    pub(crate) fn check(&self, world: &World) -> Result<()> {
        self.roles.check(world)
    }

    /// Becomes the accounts that were loaded since. Returns a line about each that is new, changed or gone.
    pub(crate) fn replace(&mut self, loaded: Self) -> Vec<String> {
        let mut old = std::mem::take(&mut self.by_number);
        let mut changes = Vec::new();
        for account in loaded.by_number.into_values() {
            let name = &account.caller.account;
            let earlier = old.extract_if(.., |_, earlier| earlier.caller.account == *name).next();
            let number = match earlier {
                Some((number, earlier)) if earlier == account => number,
                earlier => {
                    changes.push(format!("{name} {}", if earlier.is_some() { "changed" } else { "added" }));
                    self.next_number += 1;
                    self.next_number
                }
            };
            self.by_number.insert(number, account);
        }
        self.roles = loaded.roles;
        changes.extend(old.values().map(|gone| format!("{} removed", gone.caller.account)));
        changes
    }

    /// Returns who has an account, unless it has been changed or removed.
    pub(crate) fn caller(&self, number: usize) -> Option<Caller> {
        if number == Self::SCHEDULE {
            return Some(Caller { account: Self::SCHEDULE_NAME.into(), ..Role::Owner.into() });
        }
        self.by_number.get(&number).map(|account| account.caller.clone())
    }

    /// Returns what the admin ports need to know of each account.
    pub(crate) fn logins(&self, world: &World) -> BTreeMap<usize, Login> {
        let login = |Account { caller, password }: &Account| Login {
            password: password.clone(),
            event_kinds: caller.kinds_in_feed(world),
            sees_players: caller.may_run_named(world, "players"),
        };
        self.by_number.iter().map(|(number, account)| (*number, login(account))).collect()
    }

    /// Returns whether an admin has typed their own password into a line, from where it would reach a reply or the
    /// audit log. Others' are not looked for, or a line could be used to guess them; except for the console and the
    /// schedule, whose user can read the files.
    pub(crate) fn leaks(&self, number: usize, line: &str) -> bool {
        let mut known = self
            .by_number
            .iter()
            .filter(|(other, _)| [Self::CONSOLE, Self::SCHEDULE, **other].contains(&number));
        known.any(|(_, Account { password, .. })| {
            password.len() >= MIN_PASSWORD_BYTES && line.contains(password)
        })
    }
}

pub(super) fn read_if_there(data: &DataDir, file: &str) -> Result<String> {
    let path = data.file(file);
    Ok(if path.exists() { lambeer_settings::read_text(&path)? } else { String::new() })
}

pub(super) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=32).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
