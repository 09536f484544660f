//! The settings that the test's own server is given, and the record of what they came to.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use lambeer_settings::{Settings, Sources};
use serde_json::{Map, Value};

use crate::build::digest;
use crate::plan::Plan;

/// Returns the server's flags. Of two that set the same key the later wins, and all win over a settings file.
pub(super) fn flags(plan: &Plan) -> Result<Vec<OsString>> {
    let mut flags: Vec<OsString> = Vec::new();
    if let Some(file) = plan.options.config.as_ref().or(plan.scenario.config.as_ref()) {
        // It may be the file of a real server, whose players must not hear of bots, nor its backups hold them. A
        // mistake in it is left for the server to report, since that may be of another version.
        let settings =
            Settings::load_without_rule_files(&Sources { file: Some(file.clone()), ..Sources::default() });
        ensure!(
            settings.is_err()
                || settings.is_ok_and(|it| it.webhooks.is_empty() && it.backup.command.is_empty()),
            "{} has webhooks or a backup.command, which a test would set off; use a copy without them",
            file.display()
        );
        flags.extend(["--config".into(), file.into()]);
    }
    flags.extend(plan.scenario.presets.iter().map(|preset| format!("--preset={preset}").into()));
    let ours = ["log.level=warn", "rcon.password=", "journal.max_mb=2000"].map(str::to_owned);
    let ports = ["game", "query", "rcon", "http"].map(|port| format!("{port}.bind=127.0.0.1:0"));
    let sets = [format!("game.max_players={}", plan.players)].into_iter().chain(ours);
    let sets = sets.chain(plan.scenario.sets()).chain(plan.options.sets.clone()).chain(ports);
    flags.extend(sets.map(|set| format!("--set={set}").into()));
    Ok(flags)
}

/// Reads what `lambeer-server settings` printed. It keeps every setting, and each rule that is not at its default.
/// The thousands of others are recorded by a hash, since two builds may have different defaults.
pub(super) fn record(listing: &str) -> Value {
    let mut record = Map::new();
    let mut defaults = String::new();
    for (line, origin) in listing.lines().filter_map(|line| line.rsplit_once(" # ")) {
        let Some((key, value)) = line.trim_end().split_once(" = ") else { continue };
        if key.starts_with("rules.") && origin.starts_with("built-in") {
            defaults.extend([key, "=", value, "\n"]);
        } else {
            record.insert(key.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into()));
        }
    }
    record.insert("other_rules".into(), digest(defaults.as_bytes()).into());
    record.into()
}
