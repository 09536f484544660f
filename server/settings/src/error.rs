//! What a host is told about a mistake.

/// How much of the host's own text a message repeats.
const MAX_QUOTED_CHARS: usize = 80;

/// A mistake in the settings. It never holds the password.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}: {problem}")]
pub struct SettingsError {
    /// Where it is: `server.toml:12`, a variable's name, or a flag.
    pub origin: String,
    /// What is wrong, and what is allowed.
    pub problem: String,
}

impl SettingsError {
    pub(crate) fn new(origin: impl ToString, problem: impl Into<String>) -> Self {
        Self { origin: origin.to_string(), problem: problem.into() }
    }
}

pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The host's text in backticks, with invisible characters made visible.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", clipped(text).escape_debug())
}

/// The candidate most like what was typed.
pub(crate) fn nearest<'a>(typed: &str, candidates: &[&'a str]) -> &'a str {
    let typed = clipped(typed).to_lowercase();
    let likeness = |candidate| strsim::jaro_winkler(&typed, candidate);
    candidates.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
