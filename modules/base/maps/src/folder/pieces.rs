//! Cuts `map.toml` into small documents: one for each entry of its long lists, and an outline of all the rest.
//!
//! Parsing TOML takes up to a hundred times the size of the text, and this file may have 32 MiB. The lexer takes
//! nothing, so it finds the cuts, and only one piece is parsed at a time.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

const LISTS: [&str; 5] = ["spawns", "solids", "sites", "zones", "placements"];

/// Spaces and comments do not count toward either of these.
const MAX_ENTRY_BYTES: usize = 4 << 10;
const MAX_OUTLINE_BYTES: usize = 1 << 20;

/// A piece keeps its blank lines, so that a mistake can be given its line. This bounds what those cost.
const MAX_LINES: usize = 4_000_000;

/// A TOML document made of some of the file's tokens, each on the line that it came from.
pub(super) struct Piece {
    pub(super) text: String,
    /// The line of the file on which `text` starts.
    pub(super) first_line: usize,
    last_line: usize,
    /// How many more bytes of tokens it may take.
    room: usize,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    line: usize,
}

impl Piece {
    fn new(start: &str, line: usize, room: usize) -> Self {
        Self { text: start.into(), first_line: line, last_line: line, room }
    }

    fn push(&mut self, Token { kind, text, line }: Token) -> Result<(), String> {
        match kind {
            TokenKind::Newline | TokenKind::Comment | TokenKind::Eof => return Ok(()),
            TokenKind::Whitespace if line > self.last_line => return Ok(()),
            TokenKind::Whitespace => {
                self.text.push(' ');
                return Ok(());
            }
            _ if line > MAX_LINES => return Err(format!("has over {MAX_LINES} lines")),
            _ => {}
        }
        self.room = self.room.checked_sub(text.len()).ok_or_else(|| too_long(self.first_line, line))?;
        self.text.extend(std::iter::repeat_n('\n', line - self.last_line));
        self.text.push_str(text);
        self.last_line = line + text.matches('\n').count();
        Ok(())
    }
}

fn too_long(first_line: usize, line: usize) -> String {
    format!(
        "lines {first_line} to {line}: this is too long. An entry of {} may have {} KiB, and all else together \
         {} MiB. Is a list's name misspelt, a comma missing, or a bracket or quote left open?",
        LISTS.join(", "),
        MAX_ENTRY_BYTES >> 10,
        MAX_OUTLINE_BYTES >> 20,
    )
}

/// The tokens that have yet to be put in a piece.
#[derive(Clone)]
struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Token<'a> {
        let token = Source::new(self.rest).lex().next().expect("the last token is the end");
        let (text, rest) = self.rest.split_at(token.span().end());
        let line = self.line;
        // A lone carriage return is a line end too.
        self.line += if token.kind() == TokenKind::Newline { 1 } else { text.matches('\n').count() };
        self.rest = rest;
        Token { kind: token.kind(), text, line }
    }

    /// Returns how the coming line starts, without spaces or quotes: `[[solids]]`, `[solids.center]` or `solids=[`.
    fn peek_start(&self) -> String {
        let mut ahead = self.clone();
        let tokens =
            std::iter::repeat_with(|| ahead.next()).filter(|token| token.kind != TokenKind::Whitespace);
        let start = tokens.take(5).take_while(|token| token.kind != TokenKind::Newline);
        start.flat_map(|token| token.text.trim_matches(['"', '\'']).chars().take(16)).collect()
    }

    /// Moves tokens into `piece`, up to and with the first of `ends` that is outside all brackets. Returns that.
    fn move_until(&mut self, ends: &[TokenKind], piece: &mut Piece) -> Result<Token<'a>, String> {
        let mut depth = 0_usize;
        loop {
            let token = self.next();
            piece.push(token)?;
            match token.kind {
                kind if kind == TokenKind::Eof || (depth == 0 && ends.contains(&kind)) => return Ok(token),
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1)
                }
                _ => {}
            }
        }
    }
}

/// Hands each entry to `take`, as a document that has a list of only that entry, and returns the outline.
pub(super) fn split(text: &str, mut take: impl FnMut(Piece) -> Result<(), String>) -> Result<Piece, String> {
    let mut tokens = Tokens { rest: text, line: 1 };
    let mut outline = Piece::new("", 1, MAX_OUTLINE_BYTES);
    // The list and the text so far of the entry whose `[[header]]` was the last.
    let mut entry: Option<(&str, Piece)> = None;
    let mut is_before_headers = true;
    while !tokens.rest.is_empty() {
        let start = tokens.peek_start();
        let list_in = |before: &str, after: &str| {
            let name = start.strip_prefix(before)?;
            LISTS.into_iter().find(|list| name.strip_prefix(list).is_some_and(|rest| rest.starts_with(after)))
        };
        if start.starts_with('[') {
            is_before_headers = false;
            if let Some((_, ended)) = entry.take_if(|(list, _)| list_in("[", ".") != Some(list)) {
                take(ended)?;
            }
            if let Some(list) = list_in("[[", "]]") {
                entry = Some((list, Piece::new("", tokens.line, MAX_ENTRY_BYTES)));
            }
        } else if let Some(list) = list_in("", "=[").filter(|_| is_before_headers) {
            split_inline(list, &mut tokens, &mut outline, &mut take)?;
        }
        tokens.move_until(&[TokenKind::Newline], entry.as_mut().map_or(&mut outline, |(_, piece)| piece))?;
    }
    entry.map_or(Ok(()), |(_, last)| take(last))?;
    Ok(outline)
}

/// Splits a list that is written as `list = [a, b]`, and leaves `list = []` in the outline.
fn split_inline(
    list: &str,
    tokens: &mut Tokens,
    outline: &mut Piece,
    take: &mut impl FnMut(Piece) -> Result<(), String>,
) -> Result<(), String> {
    tokens.move_until(&[TokenKind::LeftSquareBracket], outline)?;
    let opening = format!("{list} = [");
    loop {
        let mut entry = Piece::new(&opening, tokens.line, MAX_ENTRY_BYTES);
        let end = tokens.move_until(&[TokenKind::Comma, TokenKind::RightSquareBracket], &mut entry)?;
        if end.kind != TokenKind::Comma {
            take(entry)?;
            return outline.push(Token { kind: TokenKind::RightSquareBracket, text: "]", ..end });
        }
        entry.text.push(']');
        take(entry)?;
    }
}
