//! What the world's thread publishes about itself, so that queries and health checks never wait for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lambeer_settings::Settings;
use lambeer_sim::{Actor, ActorId, Map, Stat, Vec3, World};

/// A world that has not published for this long has stalled. It publishes twice a second.
const STALLED_AFTER: Duration = Duration::from_secs(3);

/// How many times a second the players' markers are updated, while somebody is watching.
const MARKINGS_PER_S: u32 = 5;

/// Marking stops this long after the last look, so that it costs nothing when no dashboard is open.
const WATCHED_FOR: Duration = Duration::from_secs(3);

/// A player, as a map shows them.
pub(super) struct Marker {
    pub(super) id: ActorId,
    pub(super) name: String,
    pub(super) position: Vec3,
    /// The direction that the player faces, where 65,536 is a full turn.
    pub(super) yaw: u16,
    pub(super) health: f64,
    pub(super) is_alive: bool,
}

impl Marker {
    fn of(actor: &Actor) -> Self {
        Self {
            id: actor.id(),
            name: actor.name().to_owned(),
            position: actor.position(),
            yaw: actor.intent().yaw,
            health: actor.stat(Stat::Health),
            is_alive: actor.is_alive(),
        }
    }
}

/// The settings that server browsers are shown, and that `reload` can change.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    pub(super) max_players: u32,
    pub(super) has_password: bool,
    pub(super) allows_cheats: bool,
}

impl Terms {
    pub(super) fn of(settings: &Settings) -> Self {
        let game = &settings.game;
        Self {
            max_players: game.max_players,
            has_password: game.password.is_some(),
            allows_cheats: settings.rcon.cheats,
        }
    }
}

#[derive(Default)]
struct Published {
    terms: Terms,
    at: Option<Instant>,
    /// Each name, and since when its player has been online.
    players: BTreeMap<ActorId, (String, Instant)>,
    map: Option<Arc<Map>>,
    watched_at: Option<Instant>,
    markers: Option<Arc<[Marker]>>,
    save_error: Option<String>,
}

/// The latest that the world has published. Clones share it, so each thread keeps one.
#[derive(Clone, Default)]
pub(crate) struct WorldStatus(Arc<Mutex<Published>>);

impl WorldStatus {
    /// Publishes whatever is due. The engine calls this after each frame.
    pub(crate) fn publish(&self, world: &World, now: Instant) {
        let clock = world.clock();
        if clock.frame().is_multiple_of(clock.tick_rate() / MARKINGS_PER_S) {
            self.mark(world, now);
        }
        if clock.frame() % (clock.tick_rate() / 2) != 1 {
            return;
        }
        let mut published = self.lock();
        published.at = Some(now);
        published.map.get_or_insert_with(|| world.map().clone());
        published
            .players
            .retain(|id, (name, _)| world.actors.is_active(*id) && name == world.actors[*id].name());
        for id in world.actors.active() {
            published.players.entry(id).or_insert_with(|| (world.actors[id].name().to_owned(), now));
        }
    }

    fn mark(&self, world: &World, now: Instant) {
        let mut published = self.lock();
        let is_watched = published.watched_at.is_some_and(|at| now < at + WATCHED_FOR);
        published.markers =
            is_watched.then(|| world.actors.active().map(|id| Marker::of(&world.actors[id])).collect());
    }

    /// Says why the last save failed, or that it did not.
    pub(crate) fn publish_save_error(&self, error: Option<&String>) {
        self.lock().save_error = error.cloned();
    }

    pub(super) fn save_error(&self) -> Option<String> {
        self.lock().save_error.clone()
    }

    /// Says that the world is no longer running.
    pub(crate) fn mark_stopped(&self) {
        let mut published = self.lock();
        *published = Published { terms: published.terms, ..Published::default() };
    }

    pub(super) fn publish_terms(&self, terms: Terms) {
        self.lock().terms = terms;
    }

    pub(super) fn terms(&self) -> Terms {
        self.lock().terms
    }

    /// Returns whether the world has started, and not stopped.
    pub(super) fn is_up(&self) -> bool {
        self.lock().at.is_some()
    }

    pub(super) fn has_stalled(&self, now: Instant) -> bool {
        self.lock().at.is_some_and(|at| now > at + STALLED_AFTER)
    }

    /// Returns the first `most` players' names, and how long each has been online.
    pub(super) fn players(&self, most: usize, now: Instant) -> Vec<(String, Duration)> {
        self.lock().players.values().take(most).map(|(name, since)| (name.clone(), now - *since)).collect()
    }

    pub(super) fn online(&self) -> usize {
        self.lock().players.len()
    }

    /// Returns the world's map, or `None` unless the world is up.
    pub(super) fn map(&self) -> Option<Arc<Map>> {
        self.lock().map.clone()
    }

    /// Returns where everybody is. Asking is what starts the marking, so the first answer is `None`.
    pub(super) fn watch(&self, now: Instant) -> Option<Arc<[Marker]>> {
        let mut published = self.lock();
        published.watched_at = Some(now);
        published.markers.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Published> {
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
        let world_status = WorldStatus::default();
        let now = Instant::now();
        let mut game = Harness::new(Blueprint::new(Map::flat(), []));
        assert!(!world_status.is_up());
        game.step();
        world_status.publish(game.game().world(), now);
        assert!(world_status.is_up() && !world_status.has_stalled(now + Duration::from_secs(1)));
        assert!(world_status.has_stalled(now + Duration::from_secs(4)));
    }

    #[test]
    fn players_are_marked_only_while_somebody_is_watching() {
        let world_status = WorldStatus::default();
        let now = Instant::now();
        let mut game = Harness::new(Blueprint::new(Map::flat(), []));
        let mut play_until = |at: Instant| {
            for _ in 0..30 {
                game.step();
                world_status.publish(game.game().world(), at);
            }
            world_status.watch(at).is_some()
        };
        assert!(!play_until(now));
        assert!(play_until(now + WATCHED_FOR / 2));
        assert!(!play_until(now + WATCHED_FOR * 2));
    }
}
