//! What `--set` means to a replay: it may say where the map is, and cannot change what was played.

use std::collections::BTreeMap;

use anyhow::anyhow;
use lambeer_settings::{Settings, Sources};
use lambeer_sim::Blueprint;

use crate::failure::Failure;

/// The settings that a journal records, beside the rules.
const RECORDED: [&str; 3] = ["game.tick_rate", "game.view_distance_m", "modules.disabled"];

pub(super) struct Flags {
    settings: Settings,
    /// The keys of the settings that were given.
    given: Vec<String>,
}

impl Flags {
    pub(super) fn read(sources: &Sources) -> Result<Self, Failure> {
        if sources.file.is_some() || !sources.presets.is_empty() {
            eprintln!("warning: a journal holds its own rules, so --config and --preset are not read");
        }
        let sets_alone = Sources { sets: sources.sets.clone(), ..Sources::default() };
        let (settings, explained) = Settings::load_explained(&sets_alone).map_err(Failure::settings)?;
        let given = explained.iter().filter(|setting| setting.origin.starts_with("--set"));
        let given: Vec<_> = given.map(|setting| setting.key.clone()).collect();
        let is_used = |key: &str| RECORDED.contains(&key) || key.starts_with("world.");
        let unused: Vec<_> = given.iter().map(String::as_str).filter(|key| !is_used(key)).collect();
        if !unused.is_empty() {
            eprintln!("warning: a replay does not use {}", unused.join(", "));
        }
        Ok(Self { settings, given })
    }

    fn is_given(&self, key: &str) -> bool {
        self.given.iter().any(|given| given == key)
    }

    pub(super) fn map(&self) -> Option<&String> {
        self.is_given("world.map").then_some(&self.settings.world.map)
    }

    pub(super) fn seed(&self) -> Option<u64> {
        self.is_given("world.seed").then_some(self.settings.world.seed)
    }

    pub(super) fn could_change_play(&self) -> bool {
        !self.settings.rules.is_empty() || RECORDED.iter().any(|key| self.is_given(key))
    }

    /// The flags that the run itself had are welcome. Any other value is refused, since it would not be used.
    pub(super) fn check_against(&self, recorded: &Blueprint) -> Result<(), Failure> {
        let Settings { game, modules, .. } = &self.settings;
        let agreements = [
            game.tick_rate == recorded.tick_rate,
            game.view_distance_m == recorded.view_distance_m,
            modules.disabled == recorded.disabled,
        ];
        let settings =
            RECORDED.into_iter().zip(agreements).filter(|(key, agrees)| self.is_given(key) && !agrees);
        let mut differing: Vec<_> = settings.map(|(key, _)| key.to_owned()).collect();

        let mut asked = recorded.clone();
        asked.rules.extend(self.settings.rules.iter().cloned());
        let values = recorded.rule_values().map_err(Failure::settings)?;
        let played: BTreeMap<_, _> = values.iter().map(|rule| (&rule.key, &rule.value)).collect();
        let rules = asked.rule_values().map_err(Failure::settings)?.into_iter();
        differing
            .extend(rules.filter(|rule| played.get(&rule.key) != Some(&&rule.value)).map(|rule| rule.key));

        if differing.is_empty() {
            return Ok(());
        }
        Err(Failure::settings(anyhow!(
            "the run began with another value of {}, and a replay only repeats it; leave that --set out",
            differing.join(", ")
        )))
    }
}
