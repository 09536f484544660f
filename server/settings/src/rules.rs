//! Overrides of game rules, which are passed on for the modules to check.

use toml::de::DeTable;

pub(crate) const SECTION: &str = "rules";

/// The rules that one source overrides.
#[derive(Clone, PartialEq, Eq)]
pub struct RuleLayer {
    /// A file's path, `preset NAME`, a variable's name, or `--set KEY`.
    pub origin: String,
    /// A TOML document with a top-level `rules` table. A file is given whole, to keep its line numbers, so
    /// this may hold the password and must not be shown.
    pub text: String,
}

impl RuleLayer {
    /// One line that sets `key` to `value`, taken as TOML if it parses and as a string if not.
    pub(crate) fn assignment(origin: String, key: &str, value: &str) -> Self {
        let value = value.trim();
        let line = format!("{key} = {value}");
        // A second line could set other keys.
        let is_toml = !value.contains('\n') && DeTable::parse(&line).is_ok();
        Self { origin, text: if is_toml { line } else { format!("{key} = \"{}\"", escaped(value)) } }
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
