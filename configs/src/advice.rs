//! Putting a mistake in a host's words, and guessing what they meant.

/// Without a guess, an error lists the valid names if there are no more than this.
const MAX_LISTED: usize = 24;

/// Names are compared by this many characters at most, since the work grows with the square.
const MAX_COMPARED_CHARS: usize = 64;

/// For a Windows path or a password in double quotes.
pub const BACKSLASHES: &str =
    r"In double quotes a backslash starts an escape, such as \n; use single quotes, as in 'C:\maps\new'";

/// Returns what to try on a line that is not valid TOML. It quotes nothing, since the line may hold a password.
pub fn for_syntax(line: &str) -> &'static str {
    // Text pasted from a web page or a chat looks right and is not.
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "The line has a non-breaking or other special space; retype its spaces"
    } else if line.contains(['“', '”', '‘', '’']) {
        "The line has curly quotes; use straight ones"
    } else if line.starts_with("```") {
        "Remove the lines of backticks"
    } else if line.split_once('"').is_some_and(|(_, quoted)| quoted.contains('\\')) {
        BACKSLASHES
    } else {
        "Each key is written once, as key = \"text\", key = 1.5 or key = true"
    }
}

/// Rewords an error of serde's. Its list of every valid name becomes the nearest one.
pub fn reworded(problem: String) -> String {
    // The wrong name comes first, and each name is in backticks.
    let quoted: Vec<_> = problem.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((wrong, valid)) if problem.starts_with("unknown ") => {
            let what = if problem.starts_with("unknown field") { "key" } else { "name" };
            format!("unknown {what} `{wrong}`{}", suggest_or_list(wrong, valid))
        }
        _ => in_plain_words(&problem).unwrap_or(problem),
    }
}

/// Returns a suggestion if there is one, and otherwise the choices if they are few.
pub fn suggest_or_list(wrong: &str, valid: &[&str]) -> String {
    match suggest(wrong, valid.iter().copied()) {
        none if none.is_empty() && (1..=MAX_LISTED).contains(&valid.len()) => {
            format!("; the choices are {}", valid.join(", "))
        }
        advice => advice,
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
    let is_removal = expected == "a table" && found == "false";
    let advice = if is_removal { " (that removes an entry, but none has this name)" } else { "" };
    Some(format!("must be {expected}, not {found}{advice}"))
}

/// Returns "; did you mean `x`?" for the candidate nearest to `wrong`, or nothing if none resembles it.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wrong, candidates).map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}

/// Returns the candidate that `wrong` is likeliest to be a slip for, if any resembles it.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored =
        candidates.into_iter().filter_map(|candidate| Some((distance(wrong, candidate)?, candidate)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// Returns the name that a word of free text is a misspelling of, if any. A word that only adds to a name, as `house2`
/// does, is taken to be meant.
pub fn slip_for<'a>(word: &str, names: impl IntoIterator<Item = &'a str> + Clone) -> Option<&'a str> {
    if names.clone().into_iter().any(|name| word.starts_with(name)) { None } else { nearest(word, names) }
}

/// Dotted keys are compared part by part, or a long section would make any two of its keys look alike.
fn distance(wrong: &str, right: &str) -> Option<usize> {
    if wrong.split('.').count() == right.split('.').count() {
        wrong.split('.').zip(right.split('.')).map(|(wrong, right)| word_distance(wrong, right)).sum()
    } else {
        word_distance(wrong, right)
    }
}

/// Returns the edits between two words that are alike: a third of the letters are wrong at most, or one word is the
/// other with an end left off, as `reach` is of `reach_m`. Case and punctuation do not count.
fn word_distance(wrong: &str, right: &str) -> Option<usize> {
    let letters = |word: &str| -> String {
        let letters = word.chars().filter(|c| c.is_alphanumeric());
        letters.flat_map(char::to_lowercase).take(MAX_COMPARED_CHARS).collect()
    };
    let wrong = letters(wrong);
    let right = letters(right);
    let shorter = wrong.chars().count().min(right.chars().count());
    let longer = wrong.chars().count().max(right.chars().count());
    let edits = strsim::osa_distance(&wrong, &right);
    let is_part = right.starts_with(&wrong) || right.ends_with(&wrong) || wrong.starts_with(&right);
    (edits <= longer / 3 || (is_part && shorter >= 3 && shorter * 3 >= longer)).then_some(edits)
}
