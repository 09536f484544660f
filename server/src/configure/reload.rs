//! The command `reload`, in a slow half that any thread can run and a quick half for the world's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use lambeer_configs::advice::suggest_or_list;
use lambeer_scripts::SOURCES_KEY;
use lambeer_settings::{Setting, Settings};
use lambeer_sim::commands::Outcome;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{PreparedRules, RulesInForce};
use lambeer_sim::rules::RuleChange;
use lambeer_sim::{Game, Map};
use lambeer_transport::Link;

use super::doubts::refuse_new;
use super::{Configuration, Differences, Patch};
use crate::admin::{Accounts, ServerState};
use crate::data_dir::DataDir;
use crate::host::Host;
use crate::scripts;

/// Declares the settings that a reload puts in force, as a list of their keys and a function that copies them.
macro_rules! live {
    ($($section:ident.$field:ident),* $(,)?) => {
        const LIVE: &[&str] = &[$(concat!(stringify!($section), ".", stringify!($field))),*];

        fn take_live(in_force: &mut Settings, new: Settings) {
            $(in_force.$section.$field = new.$section.$field;)*
            in_force.jobs = new.jobs;
            in_force.webhooks = new.webhooks;
        }
    };
}

live![
    game.password,
    game.max_players,
    game.queue,
    game.reserved_slots,
    game.allow_list_only,
    game.max_per_address,
    game.joins_per_minute,
    game.new_characters_per_hour,
    game.wrong_passwords_per_minute,
    rcon.password,
    rcon.cheats,
    history.max_mb,
    history.keep_days,
    history.address_days,
    backup.command,
    backup.command_timeout_s,
    schedule.time_zone,
];

/// Returns whether a reload puts a setting in force. Jobs and webhooks are, as a whole.
fn is_live(key: &str) -> bool {
    LIVE.contains(&key) || key.starts_with("jobs.") || key.starts_with("webhooks.")
}

/// New rules, accounts and settings that have been read and checked.
pub(crate) struct PreparedReload {
    rules: PreparedRules,
    accounts: Accounts,
    /// The settings that will be in force.
    configuration: Configuration,
    /// The rules and the accounts are added when they are compared with those in force.
    differences: Differences,
    /// The one script that was asked for.
    only: Option<String>,
}

impl Configuration {
    /// Reads every source again, and checks the rules by building the modules with them. With `only`, the files of
    /// all other scripts are left as they were.
    pub(crate) fn prepare_reload(
        mut self,
        in_force: RulesInForce,
        data: &DataDir,
        only: Option<String>,
    ) -> Result<PreparedReload, String> {
        let (mut settings, explained) = Settings::load_again(&self.sources).map_err(unchanged)?;
        let scripts = self.read_scripts_again(data, only.as_deref()).map_err(unchanged)?;
        settings.rules.extend(self.modules.layer_of(&self.scripts));
        let rules = in_force.prepare(self.modules.plugins(), settings.rules.clone()).map_err(unchanged)?;
        let password = settings.rcon.password.clone().map_or_else(|| data.password_or_new(), Ok);
        let accounts = password.and_then(|password| Accounts::load(data, password));
        let accounts = accounts.map_err(|error| unchanged(format!("{error:#}")))?;

        // Only a start decides whether the history has a file.
        let keeps_its_store = (settings.history.max_mb == 0) == (self.settings.history.max_mb == 0);
        let mut applied = Vec::new();
        let mut waiting = Vec::new();
        let mut before = std::mem::take(&mut self.explained);
        for now in explained {
            let was = before.extract_if(.., |was| was.key == now.key).next();
            let is_edited = was.as_ref().map_or(now.is_set(), |was| was.differs_from(&now));
            let takes_effect = is_live(&now.key) && (now.key != "history.max_mb" || keeps_its_store);
            match now.key.as_str() {
                "world.rules" => {}
                "world.map" if map_stamps(&settings) != self.map_stamps => waiting.push(now.key.clone()),
                _ if !is_edited => {}
                _ if takes_effect => applied.push(now.key.clone()),
                _ => waiting.push(now.key.clone()),
            }
            self.explained.push(was.filter(|_| !takes_effect).unwrap_or(now));
        }
        // What is left was of jobs and webhooks that have been removed.
        applied.extend(before.into_iter().filter(Setting::is_set).map(|gone| gone.key));
        if !keeps_its_store {
            settings.history.max_mb = self.settings.history.max_mb;
        }
        let known = self.missing_program();
        take_live(&mut self.settings, settings);
        refuse_new(self.missing_program(), known.as_slice()).map_err(unchanged)?;
        let differences =
            Differences { settings: applied, needs_restart: waiting, scripts, ..Differences::default() };
        Ok(PreparedReload { rules, accounts, configuration: self, differences, only })
    }

    /// Returns a few words on each script whose file is not as it was.
    fn read_scripts_again(&mut self, data: &DataDir, only: Option<&str>) -> Result<Vec<String>, String> {
        let mut found = scripts::read(data).map_err(|error| format!("{error:#}"))?;
        let all: BTreeSet<_> = found.keys().chain(self.scripts.keys()).cloned().collect();
        if let Some(name) = only.filter(|name| !all.contains(*name)) {
            let advice = suggest_or_list(name, &Vec::from_iter(all.iter().map(String::as_str)));
            return Err(format!("there is no script `{name}`{advice}"));
        }
        let mut news = Vec::new();
        for name in all.into_iter().filter(|name| only.is_none_or(|only| only == name)) {
            let now = found.remove(&name);
            match (self.scripts.remove(&name), &now) {
                (None, _) => news.push(format!("{name} added")),
                (_, None) => news.push(format!("{name} removed")),
                (before, _) => news.extend((before != now).then(|| format!("{name} changed"))),
            }
            self.scripts.extend(now.map(|source| (name, source)));
        }
        Ok(news)
    }
}

impl PreparedReload {
    /// Puts it all in force, and says what changed and what did not.
    pub(crate) fn apply<L: Link>(mut self, host: &mut Host<L>, state: &ServerState, now: Instant) -> Outcome {
        self.check_names(&host.game, state)?;
        let Self { rules, accounts, configuration, mut differences, only } = self;
        differences.rules = without_scripts(host.apply_rules(now, rules).map_err(unchanged)?);
        let to_start = only.filter(|name| configuration.scripts.contains_key(name));
        let game = &configuration.settings.game;
        host.set_capacity(game.max_players as usize, game.queue as usize);
        host.game.allow_cheats(configuration.settings.rcon.cheats);
        differences.accounts = state.accounts.borrow_mut().replace(accounts);
        state.services.apply(&configuration);
        state.configuration.replace(configuration);
        state.spread_settings(host.game.world());

        if let Some(name) = to_start {
            let reply = host.command(now, &format!("script enable {name}")).text;
            reply.strip_prefix("error: ").map(str::to_owned).map_or(Ok(()), Err)?;
        }
        Ok(differences.as_done(&lambeer_scripts::problems(host.game.world())))
    }

    /// Makes every check that [`Self::apply`] would, and changes nothing.
    pub(crate) fn rehearse(
        mut self,
        game: &Game,
        state: &ServerState,
    ) -> Result<(Differences, Patch), String> {
        self.check_names(game, state)?;
        let Self { mut rules, accounts, configuration, mut differences, .. } = self;
        differences.rules = without_scripts(game.try_rules(&mut rules).map_err(unchanged)?);
        differences.accounts = state.accounts.borrow().clone().replace(accounts);
        let in_force = game.rules_in_force();
        let is_the_same = differences.rules.is_empty() && differences.scripts.is_empty();
        let overrides = if is_the_same { in_force.overrides.clone() } else { rules.overrides };
        Ok((differences, Patch { modules: configuration.modules, in_force, overrides }))
    }

    /// Checks the commands and the kinds of history entry that roles, jobs and webhooks name.
    fn check_names(&mut self, game: &Game, state: &ServerState) -> Result<(), String> {
        let known = state.configuration.borrow().doubts(game.world());
        // A script may declare those, so new scripts need a world of their own to be checked in.
        let has_new_scripts = !self.differences.scripts.is_empty();
        let preview =
            has_new_scripts.then(|| game.preview(&mut self.rules)).transpose().map_err(unchanged)?;
        let world = preview.as_ref().unwrap_or(game.world());
        self.accounts.check(world).map_err(unchanged)?;
        refuse_new(self.configuration.doubts(world), &known).map_err(unchanged)
    }
}

/// Scripts are among the rules, and are listed by name instead.
fn without_scripts(mut changes: Vec<RuleChange>) -> Vec<RuleChange> {
    changes.retain(|change| !change.key.starts_with(SOURCES_KEY));
    changes
}

fn unchanged(error: impl Display) -> String {
    format!("nothing was changed: {error}")
}

/// The length of each of a map's files, and when it was written.
pub(super) type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Shows that a map folder was edited, without the cost of reading it.
pub(super) fn map_stamps(settings: &Settings) -> Stamps {
    let folder = Some(settings.world.map.as_str()).filter(|map| !Map::BUILT_IN.contains(map));
    let files = folder.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    files
        .filter(|file| {
            file.ends_with("map.toml") || file.extension().is_some_and(|end| end == "png" || end == "r16")
        })
        .filter_map(|file| file.metadata().ok().map(|facts| (file, (facts.len(), facts.modified().ok()))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::is_live;

    #[test]
    fn the_manual_marks_the_settings_that_reload() {
        let page = include_str!("../../../docs/hosts/settings.md");
        let rows: Vec<Vec<_>> = page
            .lines()
            .filter(|line| line.starts_with("| `"))
            .map(|line| line.split(" | ").collect())
            .collect();
        assert!(rows.len() > 30);
        for cells in rows {
            // The rule files are read again, from whichever folder is named.
            let reloads = |key| is_live(key) || key == "world.rules";
            for key in cells[0].split('`').skip(1).step_by(2) {
                assert_eq!(cells[2] == "`reload`", reloads(key), "{key}");
            }
        }
    }
}
