//! Settings as a host writes them.

mod layers;
mod mistakes;
mod rule_files;

use lambeer_settings::{Settings, SettingsError, Sources};
use tempfile::TempDir;

/// Sources with a file of these bytes, which lasts as long as the folder.
fn with_file(bytes: impl AsRef<[u8]>) -> (Sources, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("server.toml");
    std::fs::write(&path, bytes).unwrap();
    (Sources { file: Some(path), ..Sources::default() }, folder)
}

fn from_file(bytes: impl AsRef<[u8]>) -> Result<Settings, SettingsError> {
    Settings::load(&with_file(bytes).0)
}

fn from_variable(name: &str, value: &str) -> Result<Settings, SettingsError> {
    Settings::load(&Sources { environment: vec![(name.into(), value.into())], ..Sources::default() })
}

fn from_set(argument: &str) -> Result<Settings, SettingsError> {
    Settings::load(&Sources { sets: vec![argument.into()], ..Sources::default() })
}
