//! Settings that name something which is not there: a command, a kind of history entry or a program.
//!
//! `check` and `reload` refuse these. A start only warns, since a broken job must not keep a server down.

use lambeer_sim::World;
use lambeer_sim::host::prelude::*;

use super::Configuration;

impl Configuration {
    /// Returns a line about each job or webhook that could not work in this world.
    pub(crate) fn doubts(&self, world: &World) -> Vec<String> {
        let mut found = Vec::new();
        let check_line = |line: &str| world.check_line(line, self.settings.rcon.cheats).err();
        for (name, job) in &self.settings.jobs {
            found.extend(
                check_line(&job.run).map(|problem| self.blame(&format!("jobs.{name}.run"), &problem)),
            );
            let problem = job.warning.as_ref().and_then(|warning| check_line(&format!("say {warning}")));
            found.extend(problem.map(|problem| self.blame(&format!("jobs.{name}.warning"), &problem)));
        }
        for (name, webhook) in &self.settings.webhooks {
            let problems = webhook.kinds.iter().filter_map(|kind| world.check_history_kind(kind).err());
            found.extend(problems.map(|problem| self.blame(&format!("webhooks.{name}.kinds"), &problem)));
        }
        found
    }

    /// Returns a line if `backup.command` names no program. It reads the disk, so it is not for the world's thread.
    pub(crate) fn missing_program(&self) -> Option<String> {
        Some(self.blame("backup.command", &self.backup_program()?.find().err()?.to_string()))
    }

    fn blame(&self, key: &str, problem: &str) -> String {
        let setting = self.explained.iter().find(|setting| setting.key == key);
        format!("{}: `{key}`: {problem}", setting.map_or("settings", |setting| &setting.origin))
    }
}
