//! Commands that only look, run so that none holds up a frame however much it has to count or say.

mod snapshots;

use std::collections::VecDeque;
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::time::{Duration, Instant};

use lambeer_rcon::{REPLY_TIMEOUT, Request};
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::{Draft, Question};
use snapshots::{Reader, Snapshots};

use super::Engine;

/// How many long replies may wait to be written, and how many queries for their next step.
const MAX_WAITING: usize = 64;

/// A slow command is answered by then, finished or not, before RCON gives up on it.
pub(super) const REPLY_DEADLINE: Duration = REPLY_TIMEOUT.saturating_sub(Duration::from_millis(200));

/// A query that awaits its reply.
pub(super) struct Query {
    request: Request,
    question: Question,
    page: usize,
    asked_at: Instant,
}

pub(super) struct Queries {
    snapshots: Snapshots,
    /// Hands long replies to the thread that writes them, which ends when this is dropped.
    to_writer: SyncSender<(Query, Draft)>,
    unfinished: VecDeque<Query>,
}

impl Queries {
    pub(super) fn start() -> Self {
        let snapshots = Snapshots::default();
        let for_thread = snapshots.clone();
        let (to_writer, drafts) = mpsc::sync_channel::<(Query, Draft)>(MAX_WAITING);
        std::thread::spawn(move || {
            for (query, draft) in drafts.iter().filter(|(query, _)| !query.request.reply.is_closed()) {
                query.answer(draft, &for_thread);
            }
        });
        Self { snapshots, to_writer, unfinished: VecDeque::new() }
    }

    pub(super) fn carry_on(&mut self, query: Query, draft: Draft) {
        if draft.is_unfinished() && !query.is_overdue() && self.unfinished.len() < MAX_WAITING {
            self.unfinished.push_back(query);
        } else if !draft.is_long() {
            query.answer(draft, &self.snapshots);
        } else if let Err(TrySendError::Full((query, _)) | TrySendError::Disconnected((query, _))) =
            self.to_writer.try_send((query, draft))
        {
            query
                .request
                .reply
                .send("error: the server is busy with other long replies; ask again".into())
                .ok();
        }
    }
}

impl Query {
    pub(super) fn is_overdue(&self) -> bool {
        self.asked_at.elapsed() >= REPLY_DEADLINE
    }

    fn answer(self, draft: Draft, snapshots: &Snapshots) {
        let pages = draft.write();
        let text = pages.page(self.page);
        snapshots.keep(Reader::of(&self.request), self.question, pages, self.page, Instant::now());
        self.request.reply.send(text).ok();
    }
}

impl Engine {
    /// Sees to a request if it is a query, and else gives it back.
    pub(super) fn query(&mut self, request: Request) -> Option<Request> {
        let Some((question, page)) = Question::of(&request.line) else { return Some(request) };
        let asked_at = Instant::now();
        if let Some(text) = self.queries.snapshots.read_on(Reader::of(&request), &question, page, asked_at) {
            request.reply.send(text).ok();
            return None;
        }
        self.step_query(Query { request, question, page, asked_at })
    }

    /// Runs the next step of a query that has several. Returns whether there was one.
    pub(super) fn resume_query(&mut self) -> bool {
        self.queries.unfinished.pop_front().map(|query| self.step_query(query)).is_some()
    }

    fn step_query(&mut self, query: Query) -> Option<Request> {
        let Request { account, line, .. } = &query.request;
        let caller = self.state.accounts.borrow().caller(*account);
        let Some(draft) = caller.and_then(|caller| self.host.game.query(caller, line)) else {
            return Some(query.request);
        };
        if self.state.wants_dry_run.take() {
            self.begin_dry_run(query, draft);
        } else {
            self.queries.carry_on(query, draft);
        }
        None
    }
}

#[cfg(test)]
mod tests;
