//! Cutting a command line into words.

use std::collections::VecDeque;
use std::ops::Range;

use crate::ActorId;

/// As long as one RCON packet can carry.
const MAX_LINE_BYTES: usize = 4096;

/// How the reply is wanted.
#[derive(Default)]
pub(super) struct Format {
    pub(super) json: bool,
    /// The page that was asked for. The first is 1.
    pub(super) page: Option<usize>,
}

/// The words of a command line that are not yet taken.
#[derive(Clone, Debug)]
pub struct Words {
    line: String,
    rest: VecDeque<Token>,
    finished: bool,
    /// The player that the admin's tool has selected, and whether the command has applied to them for want of a name.
    selection: Option<(String, bool)>,
    pub(super) allows_offline: bool,
    /// The last single player that the command has been given.
    pub(super) player: Option<ActorId>,
    /// Whether a player has been looked for, found or not.
    pub(crate) has_sought_player: bool,
}

/// Where a word is in the line, with its quotes if it has any.
#[derive(Clone, Debug)]
struct Token {
    span: Range<usize>,
    is_quoted: bool,
}

impl Words {
    /// Only double quotes group words, so that a name or a message may hold an apostrophe.
    pub(super) fn parse(line: &str) -> Result<(Self, Format), String> {
        if line.len() > MAX_LINE_BYTES {
            return Err(format!("a command may be {MAX_LINE_BYTES} bytes at most"));
        }
        let line = line.trim();
        if line.chars().any(|c| c.is_control() && c != '\t') {
            return Err("a command is one line, with no control characters".into());
        }
        let (selected, line) = split_selection(line);
        let mut rest = VecDeque::new();
        let mut format = Format::default();
        let mut unread = line;
        while !unread.is_empty() {
            let start = line.len() - unread.len();
            if let Some(quoted) = unread.strip_prefix('"') {
                let (word, after) = quoted.split_once('"').ok_or("a quote is not closed")?;
                rest.push_back(Token { span: start..start + word.len() + 2, is_quoted: true });
                unread = after.trim_start();
                continue;
            }
            match next_word(&mut unread) {
                "--json" => format.json = true,
                "--page" => {
                    let page = next_word(&mut unread).parse().ok().filter(|page| *page > 0);
                    format.page = Some(page.ok_or("--page takes a number from 1")?);
                }
                word => rest.push_back(Token { span: start..start + word.len(), is_quoted: false }),
            }
        }
        let selection = selected.map(|player| (player.to_owned(), false));
        let line = line.to_owned();
        Ok((
            Self {
                line,
                rest,
                finished: false,
                selection,
                allows_offline: false,
                player: None,
                has_sought_player: false,
            },
            format,
        ))
    }

    /// Takes the next word, or fails saying that `what` is missing.
    pub fn take(&mut self, what: &str) -> Result<String, String> {
        let token = self.rest.pop_front().ok_or_else(|| format!("{what} is missing"))?;
        Ok(self.text(&token).to_owned())
    }

    /// Returns the next word, without taking it.
    pub fn peek(&self) -> Option<&str> {
        self.remaining().next()
    }

    /// Returns whether the next word was typed in quotes, which say that it is meant literally.
    pub fn is_quoted(&self) -> bool {
        self.rest.front().is_some_and(|token| token.is_quoted)
    }

    pub(super) fn selection(&self) -> Option<&str> {
        self.selection.as_ref().map(|(player, _)| player.as_str())
    }

    /// Returns the selected player, to stand in for one that was not named.
    pub(super) fn use_selection(&mut self) -> Option<String> {
        let (player, is_used) = self.selection.as_mut()?;
        *is_used = true;
        Some(player.clone())
    }

    pub(super) fn used_selection(&self) -> Option<&str> {
        self.selection().filter(|_| matches!(self.selection, Some((_, true))))
    }

    pub(crate) fn remaining(&self) -> impl Iterator<Item = &str> {
        self.rest.iter().map(|token| self.text(token))
    }

    /// Returns the rest of the line as it was typed. Only quotes around the whole of it are taken off.
    pub(super) fn take_rest(&mut self) -> String {
        match &Vec::from(std::mem::take(&mut self.rest))[..] {
            [] => String::new(),
            [only] => self.text(only).to_owned(),
            [first, .., last] => self.line[first.span.start..last.span.end].to_owned(),
        }
    }

    fn text(&self, token: &Token) -> &str {
        let quote = usize::from(token.is_quoted);
        &self.line[token.span.start + quote..token.span.end - quote]
    }

    /// Fails if a word is left over.
    pub(crate) fn finish(&mut self) -> Result<(), String> {
        self.finished = self.rest.is_empty();
        self.peek()
            .map_or(Ok(()), |extra| Err(format!("`{extra}` was not expected; quote a name that has spaces")))
    }

    /// Returns whether the arguments were all understood, so that an error is not about usage.
    pub(super) fn is_finished(&self) -> bool {
        self.finished
    }
}

/// Takes `--selected #7` off the front of a line, and returns the `#7` and what follows.
pub(super) fn split_selection(line: &str) -> (Option<&str>, &str) {
    let mut rest = line.trim();
    let flag = next_word(&mut rest);
    let player = next_word(&mut rest);
    let is_an_id = player.strip_prefix('#').is_some_and(|id| id.parse::<u32>().is_ok());
    if flag == "--selected" && is_an_id { (Some(player), rest) } else { (None, line) }
}

fn next_word<'a>(line: &mut &'a str) -> &'a str {
    let (word, after) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    *line = after.trim_start();
    word
}
