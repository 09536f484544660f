//! Writing the moment at which a replay stopped into a data directory, for a live server to start from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use lambeer_scripts::{Scripts, Source, check_name};
use lambeer_settings::Sources;
use lambeer_sim::host::journal::Replay;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::Record;
use lambeer_sim::{Blueprint, Game, Map, Module};
use serde_json::Value;

use super::Label;
use crate::configure::Configuration;
use crate::data_dir::{DataDir, Lock};
use crate::failure::Failure;
use crate::new_files::NewFiles;
use crate::{Modules, launch, scripts, store};

/// It is not `server.toml`, so that it can lie beside a host's own.
const SETTINGS_FILE: &str = "replayed.toml";

/// A data directory that has no world, and that no server can take meanwhile.
pub(super) struct Destination {
    folder: PathBuf,
    data: DataDir,
    _lock: Lock,
}

impl Destination {
    /// A replay may take long, so this comes before it.
    pub(super) fn claim(folder: &Path) -> Result<Self> {
        let data = DataDir::new(folder.to_owned());
        store::check_vacant(&data)?;
        Ok(Self { folder: folder.to_owned(), _lock: data.lock()?, data })
    }

    /// Writes the world, with the settings, rules and scripts that were in force. Returns the flags that host it.
    pub(super) fn write(
        self,
        replay: &mut Replay,
        label: &Label,
        modules: &Modules,
    ) -> Result<String, Failure> {
        let mut rules = replay.overrides().map_err(Failure::settings)?;
        let scripts = take_scripts(&mut rules);
        let settings = self.data.file(SETTINGS_FILE);
        let mut files = NewFiles::default();
        write_unless_same(&mut files, &settings, &settings_text(replay, label, rules)?)?;
        for (name, source) in scripts {
            match source {
                Source::Text(text) => write_unless_same(
                    &mut files,
                    &scripts::folder(&self.data).join(format!("{name}.luau")),
                    &text,
                )?,
                Source::Unreadable(_) => eprintln!("warning: the run could not read the script `{name}`"),
            }
        }
        let records = replay.take_world().context("the journal ends before its world begins")?;
        let sources = Sources { file: Some(settings.clone()), ..Sources::default() };
        let mut written = Configuration::load(&sources, modules, &self.data)?.settings;
        written.world.seed = label.seed;
        check_opens(launch::blueprint(&written, modules.plugins())?, replay.blueprint(), &records)?;
        store::create(&self.folder, &records)?;
        files.keep();
        Ok(format!("--data-dir \"{}\" --config \"{}\"", self.folder.display(), settings.display()))
    }
}

/// A journal holds the scripts as rules, and a server reads them from files.
fn take_scripts(rules: &mut serde_json::Map<String, Value>) -> scripts::Sources {
    let Some(Value::Object(own)) = rules.get_mut(Scripts::NAME) else { return BTreeMap::new() };
    let sources = own.get("sources").and_then(|sources| serde_json::from_value(sources.clone()).ok());
    // Each name becomes a file's, so it must not be able to lead out of the folder.
    let sources = sources.filter(|all: &scripts::Sources| all.keys().all(|name| check_name(name).is_ok()));
    sources.inspect(|_| drop(own.shift_remove("sources"))).unwrap_or_default()
}

fn settings_text(
    replay: &Replay,
    label: &Label,
    mut rules: serde_json::Map<String, Value>,
) -> Result<String> {
    let Blueprint { tick_rate, view_distance_m, disabled, .. } = replay.blueprint();
    let map = match Map::BUILT_IN.contains(&label.map.as_str()) {
        true => label.map.clone(),
        // A path in a settings file is relative to that file.
        false => std::path::absolute(&label.map)?.display().to_string(),
    };
    rules.retain(|_, changed| changed.as_object().is_none_or(|table| !table.is_empty()));
    let rules = (!rules.is_empty()).then(|| toml::to_string(&BTreeMap::from([("rules", rules)])));
    Ok(format!(
        "# The settings and rules that were in force at tick {} of the run that began at {}.\n\
         # A journal has no others, so add your own ports, passwords and limits.\n\n\
         [game]\ntick_rate = {tick_rate}\nview_distance_m = {view_distance_m:?}\n\n\
         [world]\nmap = {}\nseed = {}\n\n[modules]\ndisabled = {}\n\n{}",
        replay.tick(),
        label.began.escape_debug(),
        toml::Value::from(map),
        label.seed,
        toml::Value::from(disabled.clone()),
        rules.transpose()?.unwrap_or_default(),
    ))
}

/// The directory may be one whose world has just been wiped, and so have the very same scripts.
fn write_unless_same(files: &mut NewFiles, path: &Path, text: &str) -> Result<()> {
    match fs::symlink_metadata(path) {
        Err(_) => files.write(path, text.as_bytes()),
        Ok(_) if path.is_file() && lambeer_settings::read_text(path).is_ok_and(|kept| kept == text) => Ok(()),
        Ok(_) => bail!("{} is not as the run had it, and is never overwritten; move it away", path.display()),
    }
}

/// Fails unless a server that is made from `written` would open the world, under the rules that were `played`.
fn check_opens(written: Blueprint, played: &Blueprint, records: &[Record]) -> Result<()> {
    let values = |blueprint: &Blueprint| -> Result<BTreeMap<_, _>> {
        let all = blueprint.rule_values()?.into_iter();
        // A script that could not be read did nothing. A table is listed only while it is empty.
        let meaningful = all.filter(|rule| !rule.key.ends_with(".unreadable") && !rule.value.is_object());
        Ok(meaningful.map(|rule| (rule.key, rule.value)).collect())
    };
    let (ours, theirs) = (values(&written)?, values(played)?);
    if let Some(key) = ours.keys().chain(theirs.keys()).find(|key| ours.get(*key) != theirs.get(*key)) {
        let script = key.strip_prefix(lambeer_scripts::SOURCES_KEY).and_then(|rest| rest.split('.').next());
        ensure!(script.is_none(), "the run had no script `{}`; move that away", script.unwrap_or_default());
        bail!("`{key}` cannot be written as the run had it");
    }
    Game::open(written, records.to_vec()).context("a server would not open that world")?;
    Ok(())
}
