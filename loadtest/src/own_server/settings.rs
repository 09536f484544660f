//! The settings that the test's own server is given, and the record of what they came to.

use std::ffi::OsString;
use std::path::{Path, absolute};

use anyhow::{Result, ensure};
use lambeer_server::sim::Map as WorldMap;
use serde_json::{Map, Value};

use crate::build::digest;
use crate::plan::Plan;
use crate::scenario::Scenario;

/// Returns the server's flags. Of two that set the same key the later wins, and all win over a settings file.
pub(super) fn flags(plan: &Plan, scenario: Option<&Scenario>) -> Result<Vec<OsString>> {
    let mut flags: Vec<OsString> = Vec::new();
    if let Some(file) = plan.options.config.as_ref().or(scenario.and_then(|it| it.config.as_ref())) {
        flags.extend(["--config".into(), absolute(file)?.into()]);
    }
    flags
        .extend(scenario.iter().flat_map(|it| &it.presets).map(|preset| format!("--preset={preset}").into()));
    let ours = ["log.level=warn", "rcon.password=", "journal.max_mb=2000"].map(str::to_owned);
    let ports = ["game", "query", "rcon", "http"].map(|port| format!("{port}.bind=127.0.0.1:0"));
    let sets = [format!("game.max_players={}", plan.players)].into_iter().chain(ours);
    let sets = sets
        .chain(scenario.into_iter().flat_map(Scenario::sets))
        .chain(plan.options.sets.clone())
        .chain(ports);
    flags.extend(sets.map(|set| format!("--set={}", with_absolute_map(&set).unwrap_or(set)).into()));
    Ok(flags)
}

/// A journal names its map as the server was given it, and must replay from any folder.
fn with_absolute_map(set: &str) -> Option<String> {
    let is_folder = |map: &&str| !WorldMap::BUILT_IN.contains(map) && Path::new(map).is_dir();
    let folder = set.strip_prefix("world.map=").filter(is_folder)?;
    Some(format!("world.map={}", absolute(folder).ok()?.to_str()?))
}

/// Yields the key, the value and the origin of each line that `lambeer-server settings` printed.
fn lines_of(listing: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    listing.lines().filter_map(|line| {
        let (line, origin) = line.rsplit_once(" # ")?;
        let (key, value) = line.trim_end().split_once(" = ")?;
        Some((key, value, origin))
    })
}

/// A file or a variable may be that of a real server, whose players must not hear of bots, nor its backups hold them.
/// Only the server knows all that it reads, so its own listing is checked.
pub(super) fn refuse_side_effects(listing: &str) -> Result<()> {
    for (key, value, origin) in lines_of(listing) {
        let reaches_out = key == "backup.command" || (key.starts_with("webhooks.") && key.ends_with(".url"));
        ensure!(
            !reaches_out || ["[]", "(not set)"].contains(&value) || origin == format!("--set {key}"),
            "{origin} sets {key}, which the bots would set off; leave it out, or give one for the test with --set"
        );
    }
    Ok(())
}

/// The server takes a scenario's settings for `--set`s. This names the scenario in their place.
pub(super) fn blame_scenario(complaint: &str, plan: &Plan) -> String {
    let origin = |set: &String| {
        let is_after_key = |c: char| !c.is_alphanumeric() && !"._-".contains(c);
        format!("--set {}:", set.trim_start().split(is_after_key).next().unwrap_or_default())
    };
    let typed: Vec<_> = plan.options.sets.iter().map(origin).collect();
    let name = format!("scenario {}:", plan.options.scenario);
    let sets = plan.scenario.sets();
    let origins = sets.iter().map(origin).filter(|origin| !typed.contains(origin));
    origins.fold(complaint.to_owned(), |complaint, origin| complaint.replace(&origin, &name))
}

/// Reads what `lambeer-server settings` printed. It keeps every setting, and each rule that is not at its default.
/// The thousands of others are recorded by a hash, since two builds may have different defaults.
pub(super) fn record(listing: &str) -> Value {
    let mut record = Map::new();
    let mut defaults = String::new();
    for (key, value, origin) in lines_of(listing) {
        if key.starts_with("rules.") && origin.starts_with("built-in") {
            defaults.extend([key, "=", value, "\n"]);
        } else {
            record.insert(key.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into()));
        }
    }
    record.insert("other_rules".into(), digest(defaults.as_bytes()).into());
    record.into()
}
