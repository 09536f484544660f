//! Putting a mistake in a host's words, and guessing what they meant.

/// Turns serde's list of every valid name, each in backticks after the wrong one, into the nearest.
pub(super) fn with_advice(problem: String) -> String {
    let mut quoted = problem.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(wrong) if problem.starts_with("unknown ") => {
            let what = if problem.starts_with("unknown field") { "key" } else { "name" };
            format!("unknown {what} `{wrong}`{}", suggest(wrong, quoted))
        }
        _ => in_plain_words(&problem).unwrap_or(problem),
    }
}

/// Rewords serde's "invalid type: string "5", expected a nonzero u8", which speaks of Rust's types.
fn in_plain_words(problem: &str) -> Option<String> {
    let (_, problem) = problem.strip_prefix("invalid ")?.split_once(": ")?;
    let (found, expected) = problem.rsplit_once(", expected ")?;
    let least = u8::from(expected.starts_with("a nonzero "));
    let expected = match expected.trim_start_matches("a nonzero ") {
        "f32" | "f64" => "a number".into(),
        "u8" => format!("a whole number from {least} to {}", u8::MAX),
        "u16" => format!("a whole number from {least} to {}", u16::MAX),
        "u32" => format!("a whole number from {least} to {}", u32::MAX),
        "u64" | "usize" => format!("a whole number from {least} up"),
        "a boolean" => "true or false".into(),
        "a string" => "text in quotes".into(),
        "a sequence" => "a list".into(),
        "a map" => "a table".into(),
        other if other.starts_with("struct ") => "a table".into(),
        other => other.to_owned(),
    };
    let found = match found.split_once(['`', '"']) {
        Some(("string ", text)) => {
            let is_quoted = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
            let advice = if is_quoted(text.trim_end_matches('"')) { " (remove the quotes)" } else { "" };
            format!("the text \"{text}{advice}")
        }
        Some((_, value)) => value.trim_end_matches('`').to_owned(),
        None => found.replace("sequence", "a list").replace("map", "a table"),
    };
    Some(format!("must be {expected}, not {found}"))
}

/// "; did you mean `x`?" for the candidate nearest to `wrong`, or nothing if there is none.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&wrong, &candidate.to_lowercase());
    let nearest = candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}
