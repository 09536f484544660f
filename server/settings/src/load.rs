//! Loading the settings: which sources there are, and in what order they apply.

use std::path::{Path, PathBuf};

use lambeer_configs::advice::suggest_or_list;
use lambeer_configs::{PRESETS, SERVER};

use crate::document::Document;
use crate::error::quoted;
use crate::merged::Merged;
use crate::text::{Reader, read_finished_text};
use crate::{Setting, Settings, SettingsError, keys, overrides, read_text, rule_files};

/// What overrides the built-in defaults. It has no `Debug`, because it may hold the password.
#[derive(Clone, Default)]
pub struct Sources {
    /// The host's file, which overrides the presets.
    pub file: Option<PathBuf>,
    /// The names of built-in presets. A later one overrides an earlier one.
    pub presets: Vec<String>,
    /// Variables, which override the file. Only those like `LAMBEER_SECTION__KEY` are read.
    pub environment: Vec<(String, String)>,
    /// `KEY=VALUE` arguments, which override everything.
    pub sets: Vec<String>,
}

impl Sources {
    /// Returns a sentence about each variable that is ignored, although it looks like a setting.
    pub fn warnings(&self) -> Vec<String> {
        self.environment.iter().filter_map(|(name, text)| overrides::near_miss(name, text)).collect()
    }
}

/// All that could be read of the sources, whatever mistakes they have.
pub struct Survey {
    /// The settings, with the default in place of each value that was wrong.
    pub settings: Settings,
    /// Each value, and where it came from.
    pub explained: Vec<Setting>,
    /// Every mistake that was found, in the order of the sources and then of the keys.
    pub mistakes: Vec<SettingsError>,
}

impl Settings {
    /// Merges the sources and checks the result.
    pub fn load(sources: &Sources) -> Result<Self, SettingsError> {
        Self::load_explained(sources).map(|(settings, _)| settings)
    }

    /// Loads the settings, and also returns each value with where it came from.
    pub fn load_explained(sources: &Sources) -> Result<(Self, Vec<Setting>), SettingsError> {
        Survey::of_settings(sources, read_text, &[]).with_rule_files(read_text).into_result()
    }

    /// Loads and explains the settings for a running server, which refuses an empty file because it may be half
    /// saved.
    pub fn load_again(sources: &Sources) -> Result<(Self, Vec<Setting>), SettingsError> {
        Survey::new(sources).into_result()
    }

    /// Loads the settings for a tool such as `rcon`, without the folder `world.rules`, the jobs and the webhooks. It must
    /// reach the server whatever state those are in, and may have a webhook's variable without the file that completes it.
    pub fn load_for_tool(sources: &Sources) -> Result<Self, SettingsError> {
        Survey::of_settings(sources, read_text, keys::NAMED_SECTIONS)
            .into_result()
            .map(|(settings, _)| settings)
    }
}

impl Survey {
    /// Finds all that would stop either a start or a reload.
    pub fn new(sources: &Sources) -> Self {
        Self::of_settings(sources, read_finished_text, &[]).with_rule_files(read_finished_text)
    }

    fn of_settings(sources: &Sources, read: Reader, ignored_sections: &[&str]) -> Self {
        let mut defaults = Merged::default();
        let built_in = Document { name: "built-in settings", text: SERVER, folder: None };
        built_in.apply(&mut defaults).expect("the built-in settings are TOML");

        let mut merged = defaults.clone();
        let mut add = |source: &dyn Fn(&mut Merged) -> Result<(), SettingsError>| {
            let outcome = source(&mut merged);
            merged.mistakes.extend(outcome.err());
        };
        sources.presets.iter().for_each(|name| add(&|merged| preset(name, merged)));
        sources.file.iter().for_each(|path| add(&|merged| file(path, read, merged)));
        sources
            .environment
            .iter()
            .for_each(|(name, text)| add(&|merged| overrides::variable(name, text, merged)));
        sources.sets.iter().for_each(|argument| add(&|merged| overrides::set(argument, merged)));
        ignored_sections.iter().for_each(|section| merged.clear(section));

        let settings = keys::read(&mut merged, &defaults);
        let mut survey = Self { settings, explained: merged.settings(), mistakes: merged.mistakes };
        survey.check_certificate_pair();
        survey
    }

    fn with_rule_files(mut self, read: Reader) -> Self {
        if let Some(folder) = &self.settings.world.rules {
            let files = rule_files::in_folder(folder, &self.origin("world.rules"), read, &mut self.mistakes);
            self.settings.rules.splice(..0, files);
        }
        self
    }

    fn check_certificate_pair(&mut self) {
        let (given, missing) = match (&self.settings.game.certificate, &self.settings.game.key) {
            (Some(_), None) => ("game.certificate", "game.key"),
            (None, Some(_)) => ("game.key", "game.certificate"),
            _ => return,
        };
        // One that was given wrongly has been reported already.
        if self.mistakes.iter().all(|mistake| !mistake.problem.contains(missing)) {
            let problem = format!("`{given}` is set without `{missing}`; set both or neither");
            self.mistakes.push(SettingsError::new(self.origin(given), problem));
        }
    }

    fn origin(&self, key: &str) -> String {
        self.explained.iter().find(|setting| setting.key == key).expect("a declared key").origin.clone()
    }

    fn into_result(self) -> Result<(Settings, Vec<Setting>), SettingsError> {
        SettingsError::of_all(self.mistakes).map_or(Ok((self.settings, self.explained)), Err)
    }
}

fn preset(name: &str, merged: &mut Merged) -> Result<(), SettingsError> {
    let Some((_, text)) = PRESETS.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = PRESETS.iter().map(|(name, _)| *name).collect();
        let problem = format!("unknown preset {}{}", quoted(name), suggest_or_list(name, &names));
        return Err(SettingsError::new("--preset", problem));
    };
    Document { name: &format!("preset {name}"), text, folder: None }.apply(merged)
}

fn file(path: &Path, read: Reader, merged: &mut Merged) -> Result<(), SettingsError> {
    Document { name: &path.display().to_string(), text: &read(path)?, folder: path.parent() }.apply(merged)
}
