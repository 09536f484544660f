//! What the world's thread posts about itself, so that queries and health checks never wait for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lambeer_sim::{ActorId, World};

/// A world that has not posted for this long has stalled. It posts twice a second.
const STALLED_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Posted {
    at: Option<Instant>,
    /// Each name, and since when its player has been online.
    players: BTreeMap<ActorId, (String, Instant)>,
}

/// Clones share their contents.
#[derive(Clone, Default)]
pub(crate) struct Bulletin(Arc<Mutex<Posted>>);

impl Bulletin {
    /// Call it after each frame.
    pub(crate) fn post(&self, world: &World, now: Instant) {
        let clock = world.clock();
        if clock.frame() % (clock.tick_rate() / 2) != 1 {
            return;
        }
        let mut posted = self.read();
        posted.at = Some(now);
        posted
            .players
            .retain(|id, (name, _)| world.actors.is_active(*id) && name == world.actors[*id].name());
        for id in world.actors.active() {
            posted.players.entry(id).or_insert_with(|| (world.actors[id].name().to_owned(), now));
        }
    }

    /// Says that the world is no longer running.
    pub(crate) fn withdraw(&self) {
        *self.read() = Posted::default();
    }

    /// Whether the world has started, and not stopped.
    pub(super) fn is_up(&self) -> bool {
        self.read().at.is_some()
    }

    pub(super) fn has_stalled(&self, now: Instant) -> bool {
        self.read().at.is_some_and(|at| now > at + STALLED_AFTER)
    }

    /// The first `most` players' names, and how long each has been online.
    pub(super) fn players(&self, most: usize, now: Instant) -> Vec<(String, Duration)> {
        self.read().players.values().take(most).map(|(name, since)| (name.clone(), now - *since)).collect()
    }

    pub(super) fn online(&self) -> usize {
        self.read().players.len()
    }

    fn read(&self) -> MutexGuard<'_, Posted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use lambeer_sim::harness::Harness;
    use lambeer_sim::{Blueprint, Map};

    use super::*;

    #[test]
    fn a_world_is_up_once_it_ticks_and_has_stalled_when_it_stops_ticking() {
        let (bulletin, now, mut game) =
            (Bulletin::default(), Instant::now(), Harness::new(Blueprint::new(Map::flat(), [])));
        assert!(!bulletin.is_up());
        game.step();
        bulletin.post(game.game().world(), now);
        assert!(bulletin.is_up() && !bulletin.has_stalled(now + Duration::from_secs(1)));
        assert!(bulletin.has_stalled(now + Duration::from_secs(4)));
    }
}
