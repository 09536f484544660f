//! The one page that has the controls, and what it has been told.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use lambeer_client::view::{Event, Scope, View};
use lambeer_client::{Cause, Connection, Session};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::building::Shown;
use super::controls::{Controls, Held, Press};
use super::http::{PageRequest, json_response};
use super::{map_data, view};

/// A page that has said nothing for this long holds nothing.
pub(super) const SILENCE: Duration = Duration::from_secs(1);

/// How many events wait for the page. Past it the oldest is dropped.
const MAX_EVENTS: usize = 256;

/// What a page posts.
#[derive(Deserialize)]
pub(super) struct Poll {
    /// The number that it was given when it claimed the controls.
    page: u64,
    /// Nothing while it does not have the focus.
    held: Option<Held>,
    actions: Vec<Press>,
    /// Which verbs it is showing.
    #[serde(default)]
    scope: Scope,
}

#[derive(Default)]
pub(super) struct ActivePage {
    view: View,
    scope: Scope,
    page: u64,
    controls: Controls,
    polled_at: Option<Instant>,
    /// The revision of the rules that the page has.
    rules_revision: Option<u32>,
    /// Each part of the view, as the page has it.
    sent: Map<String, Value>,
    structures: Shown,
    events: VecDeque<Value>,
}

impl ActivePage {
    /// Forgets the page, which must claim the controls again.
    pub(super) fn reset(&mut self) {
        *self = Self { page: self.page + 1, ..Self::default() };
    }

    /// Runs the connection until something happens. Cancelling it loses nothing.
    pub(super) async fn next_event(&mut self, connection: &mut Connection) -> Result<Event, Cause> {
        connection.next_event(&mut self.view, self.scope).await
    }

    pub(super) fn queue_event(&mut self, event: &Event, session: &Session) {
        if let Some(event) = view::event(session, event) {
            self.tell(event);
        }
    }

    /// Lets go of everything for a page that has gone away without saying so.
    pub(super) fn release_if_silent(&mut self, session: &mut Session, now: Instant) {
        if self.polled_at.take_if(|at| now.duration_since(*at) > SILENCE).is_some() {
            self.controls.release(session);
        }
    }

    pub(super) fn answer(&mut self, wanted: PageRequest, session: &mut Session, now: Instant) -> Response {
        match wanted {
            PageRequest::Claim => {
                // What was said while no page was open is still worth reading.
                let chat = self.events.drain(..).filter(|event| event["is"] == "chat").collect();
                self.reset();
                self.events = chat;
                self.controls.release(session);
                json_response(&json!({ "page": self.page }))
            }
            PageRequest::Poll(poll) if poll.page != self.page => StatusCode::CONFLICT.into_response(),
            PageRequest::Poll(poll) => json_response(&self.answer_poll(poll, session, now)),
            PageRequest::Outline => json_response(&map_data::outline(session)),
            PageRequest::Heights => map_data::heights(session).into_response(),
            PageRequest::Known => map_data::known(session).into_response(),
            PageRequest::Rejoin => StatusCode::NO_CONTENT.into_response(),
        }
    }

    fn answer_poll(&mut self, poll: Poll, session: &mut Session, now: Instant) -> Value {
        self.polled_at = Some(now);
        self.scope = poll.scope;
        // The view turns first, so that an attack goes where the cursor is.
        if let Some(held) = &poll.held {
            self.controls.hold(held, session, now);
        }
        for press in poll.actions {
            if let Err(error) = self.controls.press(press, session, now) {
                self.tell(json!({ "is": "failed", "text": error.to_string() }));
            }
        }
        if poll.held.is_none() {
            self.controls.release(session);
        }

        let mut parts = view::parts(session, now);
        parts.push(("building", self.controls.tools.part(session, now)));
        let revision = session.mirror().rules_revision();
        if self.rules_revision.replace(revision) != Some(revision) {
            parts.push(("rules", view::rules(session)));
        }
        parts.retain(|(name, part)| self.sent.get(*name) != Some(part));
        self.sent.extend(parts.iter().map(|(name, part)| ((*name).to_owned(), part.clone())));
        parts.extend(self.structures.news(session).map(|news| ("structure_news", news)));
        json!({ "changed": Value::from_iter(parts), "events": Value::from_iter(self.events.drain(..)) })
    }

    fn tell(&mut self, event: Value) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}
