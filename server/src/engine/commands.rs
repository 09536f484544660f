//! Running an admin's command, with its record in the audit log and whatever slow work it asks for.

use std::time::Instant;

use lambeer_rcon::Request;
use lambeer_sim::commands::{Outcome, Reply};
use lambeer_sim::history::Entry;
use lambeer_sim::host::Answer;
use lambeer_sim::host::prelude::*;
use serde_json::json;
use tokio::sync::oneshot;

use super::Engine;
use super::pending_reply::{PendingReply, Work};
use super::queries::REPLY_DEADLINE;
use crate::admin::{Accounts, Deferred, without_addresses};

/// A command that has been accepted, and whose outcome is not known yet.
pub(super) struct PendingCommand {
    request: Request,
    /// The name of their account, which a reload may remove.
    admin: String,
    answer: Answer,
    /// When to say that it goes on, unless that has been said.
    reassure_at: Option<Instant>,
}

impl PendingCommand {
    /// Replies that the work goes on, if RCON is about to give up and call it a failure.
    pub(super) fn reply_if_slow(&mut self, now: Instant) {
        if self.reassure_at.take_if(|at| now >= *at).is_some() {
            let text = "still reading the files; `audit log` will show how it ends";
            self.answer.conclude(Ok(Reply::new(text, json!({ "done": false }))));
            let reply = std::mem::replace(&mut self.request.reply, oneshot::channel().0);
            reply.send(self.answer.text.clone()).ok();
        }
    }
}

impl Engine {
    pub(super) fn command(&mut self, request: Request) {
        let Some(caller) = self.state.accounts.borrow().caller(request.account) else {
            return drop(
                request.reply.send("error: your account was changed or removed; log in again".into()),
            );
        };
        if self.state.accounts.borrow().leaks(request.account, &request.line) {
            let refusal = "error: that line holds a password, so it was neither run nor recorded";
            return drop(request.reply.send(refusal.into()));
        }
        let Some(request) = self.query(request) else { return };
        let admin = caller.account.clone();
        let mut answer = self.host.command_as(Instant::now(), caller, &request.line);
        // No client is about to give up on a job's reply, so that waits for the real outcome.
        let is_patient = request.account == Accounts::SCHEDULE;
        let work = match self.state.deferred.take() {
            Some(Deferred::Reload(kind)) => {
                let reassure_at = (!is_patient).then(|| Instant::now() + REPLY_DEADLINE);
                return self.queue_reload(kind, PendingCommand { request, admin, answer, reassure_at });
            }
            Some(Deferred::Save) => Work::Save(self.saver.request()),
            Some(Deferred::Backup(to)) => Work::Backup(self.saver.request(), to),
            Some(Deferred::Write(thread)) => Work::Write(Some(thread)),
            None => Work::Advance(self.host.game.world().clock().advancing_to()),
        };
        self.record(&request, &admin, &answer);
        if answer.meanwhile.is_none() {
            return drop(request.reply.send(answer.text));
        }
        answer.meanwhile.take_if(|_| is_patient);
        self.pending_replies.push(PendingReply::new(work, request.reply, answer));
    }

    /// Records and sends the outcome of a command that had to wait.
    pub(super) fn conclude(
        &mut self,
        PendingCommand { request, admin, mut answer, .. }: PendingCommand,
        outcome: Outcome,
    ) {
        answer.conclude(outcome);
        self.record(&request, &admin, &answer);
        if let Err(unheard) = request.reply.send(answer.text) {
            tracing::warn!("{:?} took long, and ended with: {unheard}", request.line);
        }
    }

    fn record(&mut self, request: &Request, admin: &str, answer: &Answer) {
        if answer.is_change {
            let from = match request.account {
                Accounts::CONSOLE => "standard input".to_owned(),
                Accounts::SCHEDULE => {
                    format!(
                        "jobs.{}",
                        self.state.services.scheduler.borrow().running_job().map_or("", |job| job)
                    )
                }
                _ => request.from.ip().to_string(),
            };
            self.state.audit.record(admin, &from, &answer.line, &answer.text);
            self.saver.touch();
            if !answer.text.starts_with("error:") {
                let command = without_addresses(answer.line.trim());
                let entry = Entry::new("admin", format!("{admin} ran: {command}")).player(answer.player);
                self.host.game.record(entry.with("by", admin));
            }
        }
    }
}
