//! The command `reload`, in a slow half that any thread can run and a quick half for the world's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use lambeer_settings::Settings;
use lambeer_sim::Map;
use lambeer_sim::commands::{Outcome, Reply};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{PreparedRules, RulesInForce};
use lambeer_transport::Link;
use serde_json::json;

use super::Configuration;
use crate::admin::{Accounts, ServerState};
use crate::data_dir::DataDir;
use crate::host::Host;

/// Declares the settings that a reload puts in force, as a list of their keys and a function that copies them.
macro_rules! live {
    ($($section:ident.$field:ident),* $(,)?) => {
        const LIVE: &[&str] = &[$(concat!(stringify!($section), ".", stringify!($field))),*];

        fn take_live(in_force: &mut Settings, new: Settings) {
            $(in_force.$section.$field = new.$section.$field;)*
        }
    };
}

live![
    game.password,
    game.max_players,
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
];

/// New rules, accounts and settings that have been read and checked.
pub(crate) struct PreparedReload {
    rules: PreparedRules,
    accounts: Accounts,
    /// The settings that will be in force.
    configuration: Configuration,
    /// The keys of the settings that have been edited, and will be applied.
    applied: Vec<&'static str>,
    /// Those that have been edited, and need a restart.
    waiting: Vec<&'static str>,
}

impl Configuration {
    /// Reads every source again, and checks the rules by building the modules with them.
    pub(crate) fn prepare_reload(
        mut self,
        in_force: RulesInForce,
        data: &DataDir,
    ) -> Result<PreparedReload, String> {
        let (mut settings, explained) = Settings::load_again(&self.sources).map_err(unchanged)?;
        let rules = in_force.prepare(self.modules.plugins(), settings.rules.clone()).map_err(unchanged)?;
        let password = settings.rcon.password.clone().map_or_else(|| data.password_or_new(), Ok);
        let accounts = password.and_then(|password| Accounts::load(data, password));
        let accounts = accounts.map_err(|error| unchanged(format!("{error:#}")))?;

        // Only a start decides whether the history has a file.
        let keeps_its_store = (settings.history.max_mb == 0) == (self.settings.history.max_mb == 0);
        let mut applied = Vec::new();
        let mut waiting = Vec::new();
        for (was, now) in self.explained.iter_mut().zip(explained) {
            match was.key {
                "world.rules" => {}
                "world.map" if map_stamps(&settings) != self.map_stamps => waiting.push(was.key),
                _ if !was.differs_from(&now) => {}
                key if LIVE.contains(&key) && (key != "history.max_mb" || keeps_its_store) => {
                    applied.push(key);
                    *was = now;
                }
                key => waiting.push(key),
            }
        }
        if !keeps_its_store {
            settings.history.max_mb = self.settings.history.max_mb;
        }
        take_live(&mut self.settings, settings);
        Ok(PreparedReload { rules, accounts, configuration: self, applied, waiting })
    }
}

impl PreparedReload {
    /// Puts it all in force, and says what changed and what did not.
    pub(crate) fn apply<L: Link>(self, host: &mut Host<L>, state: &ServerState, now: Instant) -> Outcome {
        let Self { rules, accounts, configuration, applied, waiting } = self;
        accounts.check(host.game.world()).map_err(unchanged)?;
        let changes = host.apply_rules(now, rules).map_err(unchanged)?;
        host.set_max_players(configuration.settings.game.max_players as usize);
        host.game.allow_cheats(configuration.settings.rcon.cheats);
        let accounts = state.accounts.borrow_mut().replace(accounts);
        state.configuration.replace(configuration);
        state.spread_settings(host.game.world());

        let mut lines = vec![match changes.len() {
            0 => "reloaded: no rule changed".to_owned(),
            1 => "reloaded: 1 rule changed".to_owned(),
            count => format!("reloaded: {count} rules changed"),
        }];
        let lists = [
            ("these need a restart", waiting.join(", ")),
            ("settings applied", applied.join(", ")),
            ("accounts", accounts.join(", ")),
        ];
        lines.extend(
            lists.iter().filter(|(_, list)| !list.is_empty()).map(|(what, list)| format!("{what}: {list}")),
        );
        tracing::info!("{}", lines.join("; "));
        lines.extend(
            changes.iter().map(|change| format!("{} {} -> {}", change.key, change.before, change.after)),
        );
        let json = json!({ "changed": changes, "needs_restart": waiting, "settings": applied, "accounts": accounts });
        Ok(Reply::new(lines.join("\n"), json))
    }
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
