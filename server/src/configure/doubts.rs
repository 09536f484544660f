//! Settings that name something which is not there: a command, a kind of history entry or a program.
//!
//! `check` refuses these. A start only warns, since a broken job must not keep a server down, and so `reload` refuses
//! only those that are new.

use std::fmt;

use lambeer_sim::World;
use lambeer_sim::host::prelude::*;

use super::Configuration;

/// A setting that could not work.
pub(crate) struct Doubt {
    origin: String,
    key: String,
    problem: String,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: `{}`: {}", self.origin, self.key, self.problem)
    }
}

/// Fails with each doubt that is not among the `known` ones, whatever line it has moved to.
pub(super) fn refuse_new(doubts: impl IntoIterator<Item = Doubt>, known: &[Doubt]) -> Result<(), String> {
    let is_new =
        |doubt: &Doubt| !known.iter().any(|old| (&old.key, &old.problem) == (&doubt.key, &doubt.problem));
    let lines: Vec<_> = doubts.into_iter().filter(is_new).map(|doubt| doubt.to_string()).collect();
    if lines.is_empty() { Ok(()) } else { Err(lines.join("\n")) }
}

impl Configuration {
    /// Returns what is wrong with each job or webhook that could not work in this world.
    pub(crate) fn doubts(&self, world: &World) -> Vec<Doubt> {
        let mut found = Vec::new();
        let check_line = |line: &str| world.check_line(line, self.settings.rcon.cheats).err();
        for (name, job) in &self.settings.jobs {
            found.extend(check_line(&job.run).map(|problem| self.doubt(format!("jobs.{name}.run"), problem)));
            let problem =
                job.warning.as_ref().and_then(|warning| match warning.replace("{time}", "").contains('{') {
                    true => Some("only {time} is filled in".to_owned()),
                    false => check_line(&format!("say {warning}")),
                });
            found.extend(problem.map(|problem| self.doubt(format!("jobs.{name}.warning"), problem)));
        }
        for (name, webhook) in &self.settings.webhooks {
            let problems = webhook.kinds.iter().filter_map(|kind| world.check_history_kind(kind).err());
            found.extend(problems.map(|problem| self.doubt(format!("webhooks.{name}.kinds"), problem)));
        }
        found
    }

    /// Doubts a `backup.command` that names no program. It reads the disk, so it is not for the world's thread.
    pub(crate) fn missing_program(&self) -> Option<Doubt> {
        Some(self.doubt("backup.command".into(), self.backup_program()?.find().err()?.to_string()))
    }

    fn doubt(&self, key: String, problem: String) -> Doubt {
        let setting = self.explained.iter().find(|setting| setting.key == key);
        Doubt { origin: setting.map_or("settings", |setting| &setting.origin).to_owned(), key, problem }
    }
}
