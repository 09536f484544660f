//! What a host measures of a game, and how it asks the game to do less.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::{Game, SessionId};
use crate::history::archive::Archive;
use crate::host::journal::Step;
use crate::profile::{Counters, LinkQuality, ModuleMetric};

/// How a host watches a game.
#[easy_ext::ext(Monitoring)]
pub impl Game {
    /// Has frames timed, part by part, with this clock.
    fn time_with(&mut self, clock: fn() -> Instant) {
        self.world.profile.clock = Some(clock);
        self.world.watchdog.clock.set(Some(clock));
    }

    /// Returns the time that frames have spent so far in each module, the kernel and replication. A module's modifiers
    /// and listeners count toward whoever asked for or caused them.
    fn time_spent(&self) -> &[(&'static str, Duration)] {
        &self.world.profile.spent
    }

    /// Says how far the host is overloaded, from 0 to 3. The more, the less often distant bodies are sent.
    fn set_overload(&mut self, overload: u8) {
        self.overload = overload.min(crate::replication::MAX_OVERLOAD);
    }

    /// Returns running totals, for a host's metrics.
    fn counters(&self) -> Counters {
        self.world.counters
    }

    /// Returns how many have died of each cause in this run.
    fn deaths(&self) -> impl Iterator<Item = (&str, u64)> {
        self.world.deaths.iter().map(|(cause, count)| (&**cause, *count))
    }

    /// Brings up to date what `players` shows of each connection, and how much delay its client may claim. Only the host
    /// can time a round trip.
    fn measure_links(&mut self, round_trip: impl Fn(SessionId) -> Option<Duration>) {
        for (id, session) in &mut self.sessions {
            if let Some((player, round_trip)) = session.player.as_mut().zip(round_trip(*id)) {
                player.inbox.round_trip = Some(round_trip);
                self.world.links.insert(player.actor, LinkQuality { round_trip, loss: player.inbox.loss });
            }
        }
    }

    /// Has the history kept in `archive` from now on.
    fn keep_history_in(&mut self, archive: Arc<dyn Archive>) {
        self.world.archive = archive;
    }

    /// Adds an entry of the host's own to the history.
    fn record(&mut self, entry: crate::history::Entry) {
        self.journal.note(|| Step::Entry(entry.text.clone(), entry.player));
        self.world.record(entry);
    }

    /// Returns a number that tells this world from one that was wiped, and gives nothing away.
    fn world_id(&self) -> u64 {
        let hash =
            Sha256::new().chain_update("world id").chain_update(self.world.secret.to_le_bytes()).finalize();
        u64::from_le_bytes(*hash.first_chunk().expect("SHA-256 has 32 bytes"))
    }

    /// Takes a module's wish for a restart: after how long, and who asks.
    fn take_restart_request(&mut self) -> Option<(Duration, String)> {
        self.world.restart_request.take()
    }

    /// Reads the modules' own metrics.
    fn module_metrics(&self) -> impl Iterator<Item = ModuleMetric<'_>> {
        self.world.hooks.metrics.iter().map(|metric| {
            let count = || self.world.counts.get(&metric.name).copied().unwrap_or(0) as f64;
            ModuleMetric {
                name: &metric.name,
                help: metric.help,
                label: metric.label.as_ref().map(|(key, value)| (*key, value.as_str())),
                is_counter: metric.gauge.is_none()
                    || (metric.label.is_some() && metric.name.ends_with("_total")),
                value: metric.gauge.as_ref().map_or_else(count, |read| read(&self.world)),
            }
        })
    }
}
