//! `reload`, `restart` and `wipe`, which read the host's files again. That can take seconds, so another thread does it.
//!
//! They run one at a time and in order, so the files that were read last are the ones that count.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use lambeer_sim::commands::{Outcome, Reply};
use lambeer_sim::host::prelude::*;
use serde_json::json;

use super::Engine;
use super::commands::PendingCommand;
use crate::admin::ReloadKind;
use crate::admin::restart::Restart;
use crate::configure::PreparedReload;
use crate::store::Ticket;

/// How many reloads and restarts may wait their turn. More are refused.
const MAX_WAITING: usize = 16;

/// How far the reload or restart that is under way has got.
enum Stage {
    PreparingRules(JoinHandle<Result<PreparedReload, String>>),
    /// A restart after this delay needs files that the server can start with.
    CheckingFiles(Restart, Duration, JoinHandle<Result<(), String>>),
    /// The restart also needs a save that works, or it would lose play.
    Saving(Restart, Duration, Ticket),
    Done(Outcome),
    /// The restart cannot go ahead, for this reason.
    Refused(Restart, String),
}

/// The commands that wait, and the one under way. The end of a countdown is one that no admin is waiting for.
#[derive(Default)]
pub(super) struct ReloadQueue {
    waiting: VecDeque<(ReloadKind, Option<PendingCommand>)>,
    current: Option<(Stage, Option<PendingCommand>)>,
}

impl ReloadQueue {
    pub(super) fn is_idle(&self) -> bool {
        self.current.is_none() && self.waiting.is_empty()
    }
}

impl Engine {
    pub(super) fn queue_reload(&mut self, kind: ReloadKind, command: PendingCommand) {
        if self.reloads.waiting.len() < MAX_WAITING {
            self.reloads.waiting.push_back((kind, Some(command)));
        } else {
            self.conclude(
                command,
                Err("too many reloads and restarts are waiting; this one was not run".into()),
            );
        }
    }

    /// Does the next step that is due, without waiting for any.
    pub(super) fn step_reloads(&mut self) {
        let warning = self.state.countdown.borrow_mut().take_warning(Instant::now());
        if let Some(warning) = warning {
            self.say(&warning);
        }
        // The files may have been edited during the countdown, or the disk have filled.
        if let Some(restart) = self.state.countdown.borrow_mut().take_end(Instant::now()) {
            self.reloads.waiting.push_front((ReloadKind::Restart(restart, Duration::ZERO), None));
        }
        self.take_restart_request();
        let ReloadQueue { waiting, current } = &mut self.reloads;
        let commands = waiting
            .iter_mut()
            .map(|(_, command)| command)
            .chain(current.iter_mut().map(|(_, command)| command));
        commands.flatten().for_each(|command| command.reply_if_slow(Instant::now()));
        let (stage, command) = match self.reloads.current.take() {
            Some((stage, command)) => (self.carry_on(stage), command),
            None => {
                let Some((kind, command)) = self.reloads.waiting.pop_front() else { return };
                (self.begin(kind), command)
            }
        };
        match (stage, command) {
            (Stage::Done(outcome), Some(command)) => self.conclude(command, outcome),
            (Stage::Refused(_, cause), Some(command)) => self.conclude(command, Err(cause)),
            (Stage::Refused(restart, cause), None) => {
                self.state.services.note_failed(&restart, &cause);
                self.say(&restart.cancellation());
            }
            (Stage::Done(_), None) => {}
            under_way => self.reloads.current = Some(under_way),
        }
    }

    /// Plans the restart that a script has asked for. It never replaces a countdown, which may be an admin's wipe.
    fn take_restart_request(&mut self) {
        if self.reloads.is_idle()
            && let Some((delay, script)) = self.host.game.take_restart_request()
            && self.state.countdown.borrow().planned(Instant::now()).is_none()
        {
            let line = format!("restart {}", humantime::format_duration(delay));
            self.state.audit.record(&format!("script.{script}"), "a script", &line, "asked for");
            self.reloads.waiting.push_back((ReloadKind::Restart(Restart::default(), delay), None));
        }
    }

    /// Answers the commands that a stop has overtaken.
    pub(super) fn abandon_reloads(&mut self) {
        let ReloadQueue { waiting, current } = std::mem::take(&mut self.reloads);
        let commands = current
            .map(|(_, command)| command)
            .into_iter()
            .chain(waiting.into_iter().map(|(_, command)| command));
        for command in commands.flatten() {
            self.conclude(command, Err("the server is stopping or restarting; this was not run".into()));
        }
    }

    fn begin(&mut self, kind: ReloadKind) -> Stage {
        let configuration = self.state.configuration.borrow().clone();
        let data = self.state.data.clone();
        match kind {
            ReloadKind::Reload(only) => {
                let in_force = self.host.game.rules_in_force();
                Stage::PreparingRules(thread::spawn(move || {
                    configuration.prepare_reload(in_force, &data, only)
                }))
            }
            ReloadKind::Restart(restart, delay) => {
                let obstacle = self.state.countdown.borrow().obstacle_to(&restart);
                if let Some(cause) = obstacle {
                    return Stage::Refused(restart, cause.into());
                }
                let wipes = restart.wipes;
                let check = move || {
                    data.check_room()
                        .map_err(|cause| format!("the server would not start again: {cause:#}"))?;
                    configuration.check_again(&data, wipes)
                };
                Stage::CheckingFiles(restart, delay, thread::spawn(check))
            }
            ReloadKind::CancelRestart { wipes } => {
                let cancelled = self.state.countdown.borrow_mut().cancel(wipes);
                match cancelled {
                    Some(restart) => self.announce(&restart.cancellation(), None),
                    None => Stage::Done(Err(format!(
                        "no {} is planned",
                        Restart { wipes, ..Restart::default() }.noun()
                    ))),
                }
            }
        }
    }

    fn start_countdown(&mut self, restart: Restart, delay: Duration) -> Stage {
        self.restart = delay.is_zero().then(|| restart.clone());
        if let Some(job) = restart.job.as_ref().filter(|_| !delay.is_zero()) {
            let wipe_due = restart.wipes.then(|| Timestamp::now() + delay);
            self.state.services.scheduler.borrow_mut().timetable.begin_countdown(job, wipe_due);
        }
        let warning = self.state.countdown.borrow_mut().start(restart, Instant::now(), delay);
        self.announce(&warning, Some(delay))
    }

    fn carry_on(&mut self, stage: Stage) -> Stage {
        match stage {
            Stage::PreparingRules(thread) if thread.is_finished() => Stage::Done(
                joined(thread)
                    .and_then(|prepared| prepared.apply(&mut self.host, &self.state, Instant::now())),
            ),
            Stage::CheckingFiles(restart, delay, thread) if thread.is_finished() => match joined(thread) {
                Ok(()) => Stage::Saving(restart, delay, self.saver.request()),
                Err(cause) => Stage::Refused(restart, cause),
            },
            Stage::Saving(restart, delay, ticket) if self.saver.outcome(ticket).is_some() => {
                match self.state.unsaved() {
                    Some(cause) => Stage::Refused(restart, format!("{cause}; a restart now would lose that")),
                    None => self.start_countdown(restart, delay),
                }
            }
            unchanged => unchanged,
        }
    }

    fn announce(&mut self, text: &str, delay: Option<Duration>) -> Stage {
        self.say(text);
        Stage::Done(Ok(Reply::new(text, json!({ "restart_in_s": delay.map(|delay| delay.as_secs_f64()) }))))
    }

    pub(super) fn say(&mut self, text: &str) {
        self.host.command(Instant::now(), &format!("say {text}"));
    }
}

pub(super) fn joined<T>(thread: JoinHandle<Result<T, String>>) -> Result<T, String> {
    thread.join().unwrap_or_else(|_| Err("nothing was changed: a module panicked on the new rules".into()))
}
