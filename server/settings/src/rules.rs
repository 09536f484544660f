//! Overrides of game rules, which are passed on for the modules to check.

use std::path::Path;

use toml::de::DeTable;

use crate::SettingsError;
use crate::document::Document;
use crate::text::Reader;

pub(crate) const SECTION: &str = "rules";

/// The rules that one source overrides.
#[derive(Clone, PartialEq, Eq)]
pub struct RuleLayer {
    /// A file's path, `preset NAME`, a variable's name, or `--set KEY`.
    pub origin: String,
    /// A TOML document with a top-level `rules` table. A file is given whole, to keep its line numbers, so
    /// this may hold the password and must not be shown.
    pub text: String,
    /// Set for a rule file, which has that module's keys at its top level instead.
    pub module: Option<String>,
}

/// Far more than there are modules.
const MAX_FOLDER_ENTRIES: usize = 1024;

/// Reads the rule files of a folder, which was named at `origin`. Editors' hidden and backup files are skipped.
pub(crate) fn in_folder(folder: &Path, origin: &str, read: Reader) -> Result<Vec<RuleLayer>, SettingsError> {
    let refuse = |problem: String| {
        SettingsError::new(origin, format!("`world.rules`: {} {problem}", folder.display()))
    };
    let paths = folder
        .read_dir()
        .and_then(|entries| entries.take(MAX_FOLDER_ENTRIES + 1).map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|cause| refuse(format!("cannot be read as a folder: {cause}")))?;
    if paths.len() > MAX_FOLDER_ENTRIES {
        return Err(refuse(format!("has over {MAX_FOLDER_ENTRIES} files; is it the right folder?")));
    }
    paths.sort();
    let mut layers = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.ends_with(".toml.txt") {
            return Err(SettingsError::new(
                path.display(),
                "an editor has added .txt to this name; remove that",
            ));
        }
        if let Some(module) = name.strip_suffix(".toml").filter(|_| !name.starts_with(['.', '~', '#'])) {
            if !path.is_file() {
                return Err(SettingsError::new(path.display(), "this is not a regular file"));
            }
            let (origin, text) = (path.display().to_string(), read(&path)?);
            Document { name: &origin, text: &text, folder: None }.check_rule_file(module)?;
            layers.push(RuleLayer { origin, text, module: Some(module.to_owned()) });
        }
    }
    Ok(layers)
}

impl RuleLayer {
    /// One line that sets `key` to `value`, taken as TOML if it parses and as a string if not.
    pub(crate) fn assignment(origin: String, key: &str, value: &str) -> Self {
        let value = value.trim();
        let line = format!("{key} = {value}");
        // A second line could set other keys.
        let is_toml = !value.contains('\n') && DeTable::parse(&line).is_ok();
        Self {
            origin,
            module: None,
            text: if is_toml { line } else { format!("{key} = \"{}\"", escaped(value)) },
        }
    }
}

impl std::fmt::Debug for RuleLayer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RuleLayer").field("origin", &self.origin).finish_non_exhaustive()
    }
}

/// Whether TOML takes this part of a key without quotes.
pub(crate) fn is_bare(segment: &str) -> bool {
    !segment.is_empty() && segment.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// The `toml` crate would write a string with line ends over several lines.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
