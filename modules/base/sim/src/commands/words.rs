//! Cutting a command line into words.

use std::collections::VecDeque;

/// As long as one RCON packet can carry.
const MAX_LINE_BYTES: usize = 4096;

/// How the reply is wanted.
#[derive(Default)]
pub(super) struct Format {
    pub(super) json: bool,
    /// From 1.
    pub(super) page: Option<usize>,
}

/// The words of a command line that are not yet taken.
#[derive(Debug)]
pub struct Words {
    rest: VecDeque<String>,
    finished: bool,
}

impl Words {
    /// Only double quotes group words, so that a name or a message may hold an apostrophe.
    pub(super) fn parse(line: &str) -> Result<(Self, Format), String> {
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("a command may be {MAX_LINE_BYTES} bytes at most"));
        }
        let mut line = line.trim();
        if line.chars().any(|c| c.is_control() && c != '\t') {
            return Err("a command is one line, with no control characters".into());
        }
        let (mut rest, mut format) = (VecDeque::new(), Format::default());
        while !line.is_empty() {
            if let Some(quoted) = line.strip_prefix('"') {
                let (word, after) = quoted.split_once('"').ok_or("a quote is not closed")?;
                rest.push_back(word.to_owned());
                line = after.trim_start();
                continue;
            }
            match next_word(&mut line) {
                "--json" => format.json = true,
                "--page" => {
                    let page = next_word(&mut line).parse().ok().filter(|page| *page > 0);
                    format.page = Some(page.ok_or("--page takes a number from 1")?);
                }
                word => rest.push_back(word.to_owned()),
            }
        }
        Ok((Self { rest, finished: false }, format))
    }

    /// Takes the next word, or fails saying that `what` is missing.
    pub fn take(&mut self, what: &str) -> Result<String, String> {
        self.rest.pop_front().ok_or_else(|| format!("{what} is missing"))
    }

    /// The next word, without taking it.
    pub fn peek(&self) -> Option<&str> {
        self.rest.front().map(String::as_str)
    }

    pub(super) fn remaining(&self) -> impl Iterator<Item = &str> {
        self.rest.iter().map(String::as_str)
    }

    pub(super) fn take_rest(&mut self) -> String {
        Vec::from(std::mem::take(&mut self.rest)).join(" ")
    }

    /// Fails if a word is left over.
    pub(crate) fn finish(&mut self) -> Result<(), String> {
        self.finished = self.rest.is_empty();
        self.peek()
            .map_or(Ok(()), |extra| Err(format!("`{extra}` was not expected; quote a name that has spaces")))
    }

    /// Whether the arguments were all understood, so that an error is not about usage.
    pub(super) fn is_finished(&self) -> bool {
        self.finished
    }
}

fn next_word<'a>(line: &mut &'a str) -> &'a str {
    let (word, after) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    *line = after.trim_start();
    word
}
