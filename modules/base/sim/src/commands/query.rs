//! Queries for a host that must keep its tick: it writes long replies elsewhere, and keeps their pages.

use super::pages::{Layout, Pages};
use super::{Outcome, Words, find, invoke};
use crate::World;

/// What a line asks for. Lines that differ only in their page ask the same question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    words: Vec<String>,
    json: bool,
}

impl Question {
    /// Returns the question in a line, and the page of it that is wanted. None if the line is malformed.
    pub fn of(line: &str) -> Option<(Self, usize)> {
        let (words, format) = Words::parse(line).ok()?;
        let words = words.remaining().chain(words.selection()).map(str::to_owned).collect();
        Some((Self { words, json: format.json }, format.page.unwrap_or(1)))
    }
}

/// The outcome of a query, not yet written. It can go to another thread.
#[derive(Debug)]
pub struct Draft {
    outcome: Outcome,
    layout: Layout,
}

impl Draft {
    /// Returns whether the query has only done a step of its work. Running it again does the next.
    pub fn is_unfinished(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|reply| reply.is_unfinished)
    }

    /// For a query that the host carries out: puts its outcome in place of what the handler returned.
    pub fn concluded(self, outcome: Outcome) -> Self {
        Self { outcome, ..self }
    }

    /// Returns whether writing it may take long.
    pub fn is_long(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|reply| reply.may_exceed(self.layout.page_bytes))
    }

    /// Writes every page. An unfinished one is a failure that says how far it got.
    pub fn write(self) -> Pages {
        self.layout.write(self.outcome.and_then(|reply| match reply.is_unfinished {
            true => Err(reply.into_content()?.text),
            false => Ok(reply),
        }))
    }
}

/// Runs a line if it is a well-formed query, and else does nothing.
pub(crate) fn query(world: &mut World, line: &str, page_bytes: usize) -> Option<Draft> {
    let (mut words, format) = Words::parse(line).ok()?;
    let hooks = world.hooks.clone();
    let declared = find(&hooks.commands, &mut words).ok().filter(|declared| !declared.command.changes())?;
    let outcome = world.permit(declared).and_then(|()| invoke(declared, world, &mut words));
    Some(Draft { outcome, layout: Layout { json: format.json, page_bytes, is_change: false } })
}
