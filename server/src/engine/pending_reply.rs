//! Admins' commands whose replies wait for something slow.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use lambeer_sim::Game;
use lambeer_sim::host::Answer;
use tokio::sync::oneshot;

use crate::store::{Backups, Saver, Ticket};

/// After this long an admin is told that the work goes on. RCON clients give up at two seconds.
const REPLY_DEADLINE: Duration = Duration::from_millis(950);

/// The slow work that a reply waits for.
pub(crate) enum Work {
    /// An advance, which is done when world time reaches this.
    Advance(Duration),
    Save(Ticket),
    /// A save, and then a copy of it to this file.
    Backup(Ticket, PathBuf),
    Copy(Option<JoinHandle<anyhow::Result<()>>>),
    Write(Option<JoinHandle<anyhow::Result<()>>>),
}

/// A reply that is held back until its work is done, or until RCON would give up on it.
pub(crate) struct PendingReply {
    work: Work,
    reply: Option<oneshot::Sender<String>>,
    /// Its `meanwhile` is what to reply if the work takes long. There is none if the asker will wait.
    answer: Answer,
    until: Instant,
}

impl PendingReply {
    pub(crate) fn new(work: Work, reply: oneshot::Sender<String>, answer: Answer) -> Self {
        Self { work, reply: Some(reply), answer, until: Instant::now() + REPLY_DEADLINE }
    }

    pub(crate) fn is_backup(&self) -> bool {
        matches!(self.work, Work::Backup(..) | Work::Copy(_))
    }

    /// Replies when it is time to. Returns whether there is more to do.
    pub(crate) fn run(&mut self, game: &Game, saver: &Saver, backups: &Backups) -> bool {
        let outcome = self.outcome(game, saver, backups);
        let meanwhile = self.answer.meanwhile.as_ref().filter(|_| Instant::now() >= self.until);
        let text = match (&outcome, meanwhile) {
            (None, None) => return true,
            (Some(Err(cause)), _) => format!("error: {cause}"),
            // Only now is it known who has died.
            _ if matches!(self.work, Work::Advance(_)) => {
                self.answer.conclude(game.world().describe_advance());
                self.answer.text.clone()
            }
            (Some(Ok(())), _) => self.answer.text.clone(),
            (None, Some(meanwhile)) => meanwhile.clone(),
        };
        self.reply.take().map(|reply| reply.send(text));
        outcome.is_none() && !matches!(self.work, Work::Advance(_) | Work::Save(_))
    }

    /// Completes a backup or a file, after the last save of a server that is stopping. It logs how it went.
    pub(crate) fn finish(self, backups: &Backups) {
        let copying = match self.work {
            Work::Backup(_, to) => Some(backups.begin(to)),
            Work::Copy(thread) | Work::Write(thread) => thread,
            Work::Advance(_) | Work::Save(_) => None,
        };
        copying.map(JoinHandle::join);
    }

    fn outcome(&mut self, game: &Game, saver: &Saver, backups: &Backups) -> Option<Result<(), String>> {
        let saved = |ticket| {
            Some(saver.outcome(ticket)?.map_err(|cause| format!("the world could not be saved: {cause}")))
        };
        let clock = game.world().clock();
        match &mut self.work {
            Work::Advance(until) if clock.now() >= *until => Some(Ok(())),
            Work::Advance(_) => {
                (!clock.is_advancing()).then(|| Err("the advance was ended by Lambeer.Pause".into()))
            }
            Work::Save(ticket) => saved(*ticket),
            Work::Backup(ticket, to) => {
                if let Err(cause) = saved(*ticket)? {
                    return Some(Err(cause));
                }
                self.work = Work::Copy(Some(backups.begin(std::mem::take(to))));
                None
            }
            Work::Copy(thread) | Work::Write(thread) => {
                let copied = thread.take_if(|thread| thread.is_finished())?.join();
                Some(copied.map_or(Err("the file was not written".into()), |copied| {
                    copied.map_err(|error| format!("{error:#}"))
                }))
            }
        }
    }
}
