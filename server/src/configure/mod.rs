//! The settings as a whole: writing them for a host to edit, showing and checking them, and reading them again.

mod check;
mod differences;
mod doubts;
mod headlines;
mod init;
mod reload;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use lambeer_settings::{Setting, Settings, Sources};
use lambeer_sim::Blueprint;

pub(crate) use self::check::check;
pub(crate) use self::differences::{Differences, FIGURES_PENDING};
pub(crate) use self::headlines::{Headlines, Patch};
pub(crate) use self::init::{init, write_new};
pub(crate) use self::reload::PreparedReload;
use self::reload::{Stamps, map_stamps};
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::store::{self, Program};
use crate::{Modules, scripts};

// A reload is prepared, and a restart checked, on another thread.
const _: fn() = || {
    fn crosses_threads<T: Send>() {}
    crosses_threads::<(&Configuration, PreparedReload)>();
};

/// The settings, and where they came from.
#[derive(Clone)]
pub(crate) struct Configuration {
    sources: Sources,
    modules: Modules,
    pub(crate) settings: Settings,
    explained: Vec<Setting>,
    map_stamps: Stamps,
    /// The scripts that are among the rules.
    scripts: scripts::Sources,
}

impl Configuration {
    pub(crate) fn load(sources: &Sources, modules: &Modules, data: &DataDir) -> Result<Self, Failure> {
        let (settings, explained) = Settings::load_explained(sources).map_err(Failure::settings)?;
        let scripts = scripts::read(data).map_err(Failure::settings)?;
        Ok(Self::new(sources, modules, settings, explained, scripts))
    }

    fn new(
        sources: &Sources,
        modules: &Modules,
        mut settings: Settings,
        explained: Vec<Setting>,
        scripts: scripts::Sources,
    ) -> Self {
        settings.rules.extend(modules.layer_of(&scripts));
        let map_stamps = map_stamps(&settings);
        Self { sources: sources.clone(), modules: modules.clone(), settings, explained, map_stamps, scripts }
    }

    /// Returns the settings as they are for a saved world, which may have a seed of its own.
    pub(crate) fn for_world(mut self, file: &Path) -> Self {
        self.settings.world.seed = store::own_seed(file).unwrap_or(self.settings.world.seed);
        self
    }

    pub(crate) fn backup_program(&self) -> Option<Program> {
        backup_program(&self.settings, &self.sources)
    }

    /// Prints each setting and rule whose key holds `filter`, with its origin.
    pub(crate) fn show(&self, blueprint: &Blueprint, filter: &str) -> Result<(), Failure> {
        let rules = blueprint.rule_values().map_err(Failure::settings)?;
        let rules = rules.iter().map(|rule| (rule.key.as_str(), rule.value.to_string(), &rule.origin));
        let all = self
            .explained
            .iter()
            .map(|setting| (setting.key.as_str(), setting.shown(), &setting.origin))
            .chain(rules);
        let lines: Vec<_> = (all.filter(|(key, ..)| is_shown(key, filter)))
            .map(|(key, value, origin)| with_origin(key, &value, origin))
            .collect();
        if lines.is_empty() {
            return Err(Failure::settings(anyhow::anyhow!("no setting or rule has `{filter}` in its key")));
        }
        writeln!(std::io::stdout(), "{}", lines.join("\n")).ok();
        Ok(())
    }
}

/// Returns whether a key holds the text that was asked for. Scripts are among the rules, and too long to list.
pub(crate) fn is_shown(key: &str, text: &str) -> bool {
    !key.starts_with(lambeer_scripts::SOURCES_KEY) && key.to_lowercase().contains(&text.to_lowercase())
}

/// Returns the line that shows a setting or a rule.
pub(crate) fn with_origin(key: &str, value: &impl Display, origin: &str) -> String {
    format!("{:<60} # {origin}", format!("{key} = {value}"))
}

/// Returns the program that is to be run on each backup, if there is one.
pub(crate) fn backup_program(settings: &Settings, sources: &Sources) -> Option<Program> {
    let (name, arguments) = settings.backup.command.split_first()?;
    let folder = sources.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    Some(Program {
        name: name.clone(),
        arguments: arguments.to_vec(),
        folder: Path::new(".").join(folder),
        timeout: Duration::from_secs(settings.backup.command_timeout_s.into()),
    })
}
