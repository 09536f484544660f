//! What the bots do: a scenario file, built in or the user's own.

use std::collections::BTreeMap;
use std::fmt;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::behaviour::{Behaviour, Cheat};
use crate::kit::KitItem;
use crate::threshold::Threshold;
use crate::units::{Percent, Span};

const BUILT_IN: [(&str, &str); 13] = [
    ("mixed", include_str!("../scenarios/mixed.toml")),
    ("firefight", include_str!("../scenarios/firefight.toml")),
    ("join-storm", include_str!("../scenarios/join-storm.toml")),
    ("churn", include_str!("../scenarios/churn.toml")),
    ("soak", include_str!("../scenarios/soak.toml")),
    ("horde", include_str!("../scenarios/horde.toml")),
    ("raid", include_str!("../scenarios/raid.toml")),
    ("homestead", include_str!("../scenarios/homestead.toml")),
    ("convoy", include_str!("../scenarios/convoy.toml")),
    ("plugins", include_str!("../scenarios/plugins.toml")),
    ("new-weapons", include_str!("../scenarios/new-weapons.toml")),
    ("cheaters", include_str!("../scenarios/cheaters.toml")),
    ("fair-play", include_str!("../scenarios/fair-play.toml")),
];

/// Each group may have a link, and so a socket, of its own.
const MAX_GROUPS: usize = 64;

/// A report records this, less the fields that may hold a password. It has the server's own account of those.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    pub(crate) players: Option<NonZeroU32>,
    pub(crate) duration: Option<Span>,
    pub(crate) ramp: Option<Span>,
    pub(crate) layout: Option<Layout>,
    /// Whether bots gather at a house, and not where the first of them spawned.
    #[serde(default)]
    pub(crate) among_houses: bool,
    #[serde(default)]
    pub(crate) thresholds: Vec<Threshold>,
    /// The shipped plugins to install on a server of the test's own.
    #[serde(default)]
    pub(crate) plugins: Vec<String>,
    /// That server's presets, and its settings file.
    #[serde(default)]
    pub(crate) presets: Vec<String>,
    #[serde(skip_serializing)]
    pub(crate) config: Option<PathBuf>,
    /// Its settings and rules, as a settings file has them.
    #[serde(default, skip_serializing)]
    settings: BTreeMap<String, toml::Table>,
    #[serde(default, skip_serializing)]
    rules: BTreeMap<String, toml::Table>,
    /// What to `--set` on it.
    #[serde(default, skip_serializing)]
    set: Vec<String>,
    /// Lines that each bot says now and then.
    #[serde(default)]
    pub(crate) say: Vec<String>,
    pub(crate) groups: Vec<Group>,
    #[serde(default)]
    stages: Vec<Stage>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    /// Wherever they spawn, with fighters in small skirmishes
    Spread,
    /// All in one place
    Crowd,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Group {
    pub(crate) behaviour: Behaviour,
    share: Option<NonZeroU16>,
    pub(crate) cheat: Option<Cheat>,
    /// Whether its bots aim as a person does, late and unsteadily.
    #[serde(default)]
    pub(crate) human: bool,
    /// What its bots are given, in place of the usual tools of their behaviour.
    #[serde(default)]
    pub(crate) kit: Vec<KitItem>,
    /// How many zombies are kept around each of its bots.
    #[serde(default)]
    pub(crate) zombies: u8,
    pub(crate) latency: Option<Span>,
    pub(crate) jitter: Option<Span>,
    pub(crate) loss: Option<Percent>,
}

/// One step of a scenario's load, in which the share online changes evenly from the last stage's to this one's.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stage {
    online: Percent,
    over: Span,
}

/// A mistake in a scenario that only the server could find. It is bad usage, as the others are.
#[derive(Debug)]
pub(crate) struct Mistake(pub(crate) String);

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Scenario {
    pub(crate) fn built_in_names() -> String {
        BUILT_IN.map(|(name, _)| name).join(", ")
    }

    /// Reads a built-in scenario by name, or a file.
    pub(crate) fn load(name: &str) -> Result<Self> {
        let text = match BUILT_IN.iter().find(|(built_in, _)| *built_in == name) {
            Some((_, text)) => (*text).to_owned(),
            None if Path::new(name).exists() => lambeer_settings::read_text(Path::new(name))?,
            None => bail!("`{name}` is neither a file nor one of {}", Self::built_in_names()),
        };
        let mut scenario: Self = toml::from_str(&text).with_context(|| format!("scenario {name}"))?;
        scenario.find_files_in(std::path::absolute(name)?.parent().unwrap_or(Path::new("")));
        ensure!(
            (1..=MAX_GROUPS).contains(&scenario.groups.len()),
            "scenario {name}: it needs 1 to {MAX_GROUPS} groups"
        );
        let takes_time = scenario.stages.is_empty() || !scenario.cycle().is_zero();
        ensure!(takes_time, "scenario {name}: its stages repeat, so one at least must take time");
        let can_cheat = |group: &Group| {
            group.cheat.is_none_or(|cheat| cheat == Cheat::Speed || group.behaviour == Behaviour::Fight)
        };
        ensure!(
            scenario.groups.iter().all(can_cheat),
            "scenario {name}: every cheat but `speed` needs the behaviour `fight`"
        );
        Ok(scenario)
    }

    /// Makes the scenario's paths relative to its own folder, as those of a settings file are.
    fn find_files_in(&mut self, folder: &Path) {
        self.config = self.config.take().map(|file| folder.join(file));
        for (key, value) in self.settings.get_mut("world").into_iter().flatten() {
            let Some(path) = value.as_str().map(|name| folder.join(name)) else { continue };
            if key == "rules" || (key == "map" && path.is_dir()) {
                *value = path.to_string_lossy().as_ref().into();
            }
        }
    }

    /// Returns its settings and rules as the server's `--set` takes them.
    pub(crate) fn sets(&self) -> Vec<String> {
        let mut sets = Vec::new();
        for (section, table) in &self.settings {
            add_sets(section, table, &mut sets);
        }
        for (module, rules) in &self.rules {
            sets.extend(rules.iter().map(|(key, value)| format!("rules.{module}.{key}={value}")));
        }
        sets.extend(self.set.iter().cloned());
        sets
    }

    /// Returns whether it asks for anything that only a server of the test's own can be given.
    pub(crate) fn sets_up_the_server(&self) -> bool {
        self.config.is_some()
            || !(self.sets().is_empty() && self.presets.is_empty() && self.plugins.is_empty())
    }

    /// Yields each bot's group. However few of them are taken from the front, the mix is as near the shares as it
    /// can be.
    pub(crate) fn group_of_each_bot(&self) -> impl Iterator<Item = usize> + use<'_> {
        let mut cast = vec![0_u32; self.groups.len()];
        std::iter::from_fn(move || {
            let need = |group: &usize| {
                f64::from(self.groups[*group].share.map_or(1, NonZeroU16::get))
                    / f64::from(2 * cast[*group] + 1)
            };
            let group = (0..cast.len()).rev().max_by(|a, b| need(a).total_cmp(&need(b)))?;
            cast[group] += 1;
            Some(group)
        })
    }

    /// Returns the share of the bots that should be online, so long after the ramp. The stages repeat.
    pub(crate) fn online(&self, elapsed: Duration) -> f64 {
        let Some(rest) = elapsed.as_nanos().checked_rem(self.cycle().as_nanos()) else { return 1.0 };
        let mut rest = Duration::from_nanos(rest as u64);
        let mut from =
            self.stages.last().filter(|_| elapsed >= self.cycle()).map_or(1.0, |last| last.online.0);
        for Stage { online: Percent(to), over: Span(over) } in &self.stages {
            if rest < *over {
                return from + (to - from) * rest.div_duration_f64(*over);
            }
            rest -= *over;
            from = *to;
        }
        from
    }

    fn cycle(&self) -> Duration {
        self.stages.iter().map(|stage| stage.over.0).sum()
    }
}

/// A setting's text goes without quotes, since a password is taken exactly as it is given.
fn add_sets(section: &str, table: &toml::Table, sets: &mut Vec<String>) {
    for (key, value) in table {
        match value {
            toml::Value::Table(inner) => add_sets(&format!("{section}.{key}"), inner, sets),
            toml::Value::String(text) => sets.push(format!("{section}.{key}={text}")),
            other => sets.push(format!("{section}.{key}={other}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_scenario_loads() {
        for (name, _) in BUILT_IN {
            assert!(Scenario::load(name).is_ok(), "{name}");
        }
    }

    #[test]
    fn bots_are_cast_in_proportion() {
        let mut counts = [0; 3];
        Scenario::load("firefight")
            .unwrap()
            .group_of_each_bot()
            .take(60)
            .for_each(|group| counts[group] += 1);
        assert_eq!(counts, [24, 12, 24]);
    }

    #[test]
    fn stages_ramp_down_and_up_and_repeat() {
        let churn = Scenario::load("churn").unwrap();
        let online = [0.0, 7.5, 15.0, 22.5, 30.0, 45.0].map(|s| churn.online(Duration::from_secs_f64(s)));
        assert_eq!(online, [1.0, 0.75, 0.5, 0.75, 1.0, 0.5]);
    }
}
