//! The order of the sources.

use std::path::{Path, PathBuf};

use lambeer_configs::{PRESETS, SERVER};

use crate::document::Document;
use crate::error::{nearest, quoted};
use crate::layer::{Layer, Merged};
use crate::text::Reader;
use crate::{Setting, Settings, SettingsError, keys, overrides, read_text, rules};

/// What overrides the built-in defaults. It has no `Debug`, because it may hold the password.
#[derive(Clone, Default)]
pub struct Sources {
    /// The host's file, which overrides the preset.
    pub file: Option<PathBuf>,
    /// The name of a built-in preset.
    pub preset: Option<String>,
    /// Variables, which override the file. Only those like `LAMBEER_SECTION__KEY` are read.
    pub environment: Vec<(String, String)>,
    /// `KEY=VALUE` arguments, which override everything.
    pub sets: Vec<String>,
}

impl Settings {
    /// Merges the sources and checks the result, stopping at the first mistake.
    pub fn load(sources: &Sources) -> Result<Self, SettingsError> {
        Self::load_explained(sources).map(|(settings, _)| settings)
    }

    /// The same, with each value and where it came from.
    pub fn load_explained(sources: &Sources) -> Result<(Self, Vec<Setting>), SettingsError> {
        Self::load_with(sources, read_text)
    }

    /// The same for a running server, which refuses an empty file: an editor empties one before it writes it.
    pub fn load_again(sources: &Sources) -> Result<(Self, Vec<Setting>), SettingsError> {
        Self::load_with(sources, |path| {
            let problem = "the file is empty, as if half saved; if that is meant, put a comment in it";
            Some(read_text(path)?)
                .filter(|text| !text.trim().is_empty())
                .ok_or_else(|| SettingsError::new(path.display(), problem))
        })
    }

    /// For a tool that must reach the server whatever state the folder `world.rules` is in.
    pub fn load_without_rule_files(sources: &Sources) -> Result<Self, SettingsError> {
        Self::merge(sources, read_text).map(|(settings, _)| settings)
    }

    fn load_with(sources: &Sources, read: Reader) -> Result<(Self, Vec<Setting>), SettingsError> {
        let (mut settings, merged) = Self::merge(sources, read)?;
        if let Some(folder) = &settings.world.rules {
            settings.rules.splice(..0, rules::in_folder(folder, merged.origin("world.rules"), read)?);
        }
        Ok((settings, merged.settings()))
    }

    fn merge(sources: &Sources, read: Reader) -> Result<(Self, Merged), SettingsError> {
        let mut layers =
            std::iter::once(Document { name: "built-in settings", text: SERVER, folder: None }.layer())
                .chain(sources.preset.as_deref().map(preset))
                .chain(sources.file.as_deref().map(|path| file(path, read)))
                .chain(sources.environment.iter().filter_map(|(name, text)| overrides::variable(name, text)))
                .chain(sources.sets.iter().map(|argument| overrides::set(argument)))
                .collect::<Result<Vec<_>, _>>()?;

        let rules = layers.iter_mut().filter_map(|layer| layer.rules.take()).collect();
        let merged = Merged::new(layers)?;
        let settings = keys::read(&merged, rules)?;
        settings.check_certificate_pair(&merged)?;
        Ok((settings, merged))
    }

    fn check_certificate_pair(&self, merged: &Merged) -> Result<(), SettingsError> {
        let (given, missing) = match (&self.game.certificate, &self.game.key) {
            (Some(_), None) => ("game.certificate", "game.key"),
            (None, Some(_)) => ("game.key", "game.certificate"),
            _ => return Ok(()),
        };
        let problem = format!("`{given}` is set without `{missing}`; set both or neither");
        Err(SettingsError::new(merged.origin(given), problem))
    }
}

fn preset(name: &str) -> Result<Layer, SettingsError> {
    let Some((_, text)) = PRESETS.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = PRESETS.iter().map(|(name, _)| *name).collect();
        let (guess, all) = (nearest(name, &names), names.join(", "));
        let problem =
            format!("unknown preset {}; did you mean `{guess}`? The presets are: {all}", quoted(name));
        return Err(SettingsError::new("--preset", problem));
    };
    Document { name: &format!("preset {name}"), text, folder: None }.layer()
}

fn file(path: &Path, read: Reader) -> Result<Layer, SettingsError> {
    Document { name: &path.display().to_string(), text: &read(path)?, folder: path.parent() }.layer()
}
