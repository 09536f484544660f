//! Having each `for ... in` check what it loops over.
//!
//! A table whose keys are tables is in the order of their addresses, which a replay would not repeat. Luau has no hook
//! on a loop over a plain table, so the source is given one: `for k in t do` becomes `for k in __each( t )do`.

/// Adds the calls to a source that is known to compile. Every line stays where it was.
pub(super) fn guard(source: &str) -> String {
    let mut guarded = String::with_capacity(source.len());
    let mut copied = 0;
    let mut calls = Vec::new();
    // Where each `in` that has yet to meet its `do` ends, and how deep in brackets it is.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (at, word, depth) in words(source) {
        match word {
            "in" => open.push((at + word.len(), depth)),
            "do" | "function" => {
                // A function that is itself the subject needs no check, and its body may have a `do` of its own.
                if let Some((start, _)) = open.pop_if(|(_, of_in)| *of_in == depth).filter(|_| word == "do") {
                    calls.extend([(start, " __each("), (at, ")")]);
                }
            }
            _ => {}
        }
    }
    calls.sort_unstable();
    for (at, text) in calls {
        guarded.extend([&source[copied..at], text]);
        copied = at;
    }
    guarded + &source[copied..]
}

/// Returns each name and keyword outside comments and strings, with where it starts and how deep in brackets it is.
fn words(source: &str) -> Vec<(usize, &str, usize)> {
    let bytes = source.as_bytes();
    let is_of_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let mut words = Vec::new();
    // For each open bracket, whether it is the brace of an expression inside a string.
    let mut brackets = Vec::new();
    let mut at = 0;
    while let rest @ [first, ..] = &bytes[at.min(bytes.len())..] {
        let resumes_string = matches!(first, b')' | b']' | b'}') && brackets.pop() == Some(true);
        at += match rest {
            [b'-', b'-', comment @ ..] => {
                let line = || comment.iter().take_while(|byte| !b"\n\r".contains(byte)).count();
                2 + long_bracket(comment).unwrap_or_else(line)
            }
            [b'"' | b'\'', ..] => quoted(rest, &[*first]),
            _ if *first == b'`' || resumes_string => {
                let length = quoted(rest, b"`{");
                brackets.extend((rest.get(length - 1) == Some(&b'{')).then_some(true));
                length
            }
            [b'(' | b'[' | b'{', ..] => long_bracket(rest).unwrap_or_else(|| {
                brackets.push(false);
                1
            }),
            _ if is_of_word(&first) => {
                let length = rest.iter().take_while(is_of_word).count();
                words.push((at, &source[at..at + length], brackets.len()));
                length
            }
            _ => 1,
        };
    }
    words
}

/// Returns the length of a string, from the byte that opens it to the first of `ends` that is not escaped.
fn quoted(text: &[u8], ends: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at).filter(|byte| !ends.contains(byte)) {
        at += match (byte, text[at..].starts_with(b"\\u{")) {
            (_, true) => 3,
            (b'\\', _) => 2,
            _ => 1,
        };
    }
    at + 1
}

/// Returns the length of the `[==[ ... ]==]` that `text` begins with, if it does.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let signs = text.strip_prefix(b"[")?.iter().take_while(|byte| **byte == b'=').count();
    let inside = text[1 + signs..].strip_prefix(b"[")?;
    let end = [&b"]"[..], &text[1..1 + signs], b"]"].concat();
    let length = inside.windows(end.len()).position(|window| window == end).unwrap_or(inside.len());
    Some(length + 2 * end.len())
}
