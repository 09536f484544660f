//! Calling scripts as world time passes.

use std::collections::BTreeSet;
use std::time::Duration;

use lambeer_sim::{World, serde_json};

use crate::script::Script;
use crate::store::{Section, Stored};
use crate::{Json, Scripts};

/// A timer is known by its name and its subject together.
pub(crate) fn key_of(name: &str, subject: &Json) -> String {
    format!("{name} {subject}")
}

pub(crate) fn due_at((_, nanoseconds): &Stored) -> Duration {
    Duration::from_nanos(nanoseconds.parse().unwrap_or_default())
}

impl Scripts {
    pub(crate) fn saved_timers(&self, world: &World, script: &str) -> BTreeSet<(Duration, String)> {
        let saved = self.store.all(world, script, Section::Timers).into_iter();
        saved.map(|(key, stored)| (due_at(stored), key.to_owned())).collect()
    }

    /// Starts a timer in place of any with that key, or with no time stops it.
    pub(crate) fn set_timer(
        &self,
        world: &mut World,
        script: &Script,
        key: &str,
        due: Option<Duration>,
    ) -> Result<(), String> {
        let stored = due.map(|due| due.as_nanos().to_string());
        let old = self.store.set(world, script, Section::Timers, key, stored)?;
        let mut agenda = script.agenda.borrow_mut();
        old.inspect(|old| _ = agenda.remove(&(due_at(old), key.to_owned())));
        agenda.extend(due.map(|due| (due, key.to_owned())));
        Ok(())
    }

    pub(crate) fn run_timers(&self, world: &mut World) {
        let now = world.clock().now();
        let before = now - world.clock().elapsed();
        for index in 0..self.installed.len() {
            let Some((script, manifest)) = self.running(world, index).zip(self.manifest(index)) else {
                continue;
            };
            // Periods are counted from the world's beginning, so a restart loses none and nothing needs saving.
            for (period, handler) in &manifest.periods {
                if now.as_nanos() / period.as_nanos() != before.as_nanos() / period.as_nanos() {
                    self.notify(world, index, *handler, &[]);
                }
            }
            let next =
                || script.agenda.borrow().first().filter(|(due, _)| *due <= now).map(|(_, key)| key.clone());
            while let Some(key) =
                next().filter(|_| self.running(world, index).is_some() && !script.is_busy(world))
                && self.set_timer(world, &script, &key, None).is_ok()
            {
                let (name, subject) = key.split_once(' ').unwrap_or_default();
                match manifest.timers.iter().find(|(known, _)| known == name) {
                    Some((_, handler)) => {
                        self.notify(
                            world,
                            index,
                            *handler,
                            &[serde_json::from_str(subject).unwrap_or_default()],
                        );
                    }
                    None if script.may_write(now) => {
                        tracing::warn!(
                            script = script.name(),
                            "the timer `{name}` is due, and the script has it no more"
                        );
                    }
                    None => {}
                }
            }
        }
    }
}
