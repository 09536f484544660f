//! Deciding whether there is a place for a client, and letting those who wait for one in, in turn.

use std::time::Duration;

use lambeer_limits::network_of;
use lambeer_wire::descriptions::{QueuePlace, Topic};

use super::{ClientSink, Game, SessionId};
use crate::events::Join;
use crate::world::queue::{KeptPlace, Link, Waiter};
use crate::{CloseCode, Identity};

/// How long somebody who has dropped keeps their place, whether in the queue or in the game.
const PLACE_KEPT_FOR: Duration = Duration::from_secs(60);

impl Game {
    /// Returns whether a client can have a place without taking one that is kept for, or due to, somebody else.
    pub(super) fn has_place_for(&self, join: &Join) -> bool {
        let queue = &self.world.queue;
        let known = self.world.actors.by_identity(join.identity);
        if known.is_some_and(|actor| self.online.contains_key(&actor)) {
            return true;
        }
        if queue.kept.iter().any(|kept| kept.identity == join.identity) {
            return self.online.len() < self.blueprint.max_players;
        }
        let ahead = queue.ahead_of(join.identity, join.is_reserved).filter(|waiter| waiter.is_ready).count();
        self.online.len() + queue.kept.len() + ahead < join.places.min(self.blueprint.max_players)
    }

    /// Returns whether a client for which there is no place may wait for one.
    pub(super) fn may_wait(&self, id: SessionId, join: &Join) -> bool {
        let queue = &self.world.queue;
        let has_room = queue.ahead_of(join.identity, join.is_reserved).count() < self.blueprint.max_waiting;
        self.sessions[&id].can_wait
            && (has_room || (self.blueprint.max_waiting > 0 && queue.has(join.identity)))
    }

    /// Puts a client in the queue, unless it is there already, and tells it its place if that has changed.
    pub(super) fn enqueue(&mut self, id: SessionId, join: Join, out: &mut dyn ClientSink) {
        let session = self.sessions.get_mut(&id).expect("it has just been screened");
        let queue = &mut self.world.queue;
        let earlier = queue.put(Waiter {
            identity: join.identity,
            name: join.name,
            network: network_of(join.address),
            is_reserved: join.is_reserved,
            is_ready: session.is_ready,
            since: self.world.clock.frame(),
            link: Link::Open(id),
        });
        let mut place = QueuePlace::default();
        place.place = queue.ahead_of(join.identity, join.is_reserved).count() as u32 + 1;
        place.waiting = queue.present().count() as u32;
        if session.queue_place.replace(place) != Some(place) {
            let mut bytes = Vec::new();
            place.write(&mut bytes);
            out.reliable(id, &bytes);
        }
        self.close_replaced(earlier, id, out);
    }

    /// Closes the connection that an identity had before `id`, if it had another.
    pub(super) fn close_replaced(
        &mut self,
        earlier: Option<SessionId>,
        id: SessionId,
        out: &mut dyn ClientSink,
    ) {
        if let Some(earlier) = earlier.filter(|earlier| *earlier != id) {
            self.close(earlier, CloseCode::Replaced, "the same identity joined again", out);
        }
    }

    /// Keeps the place of a player whose connection is about to be ended as lost. Without a queue nobody is waiting to
    /// take it, so none is kept.
    pub(super) fn keep_place(&mut self, identity: Identity) {
        if self.blueprint.max_waiting > 0 {
            self.world.queue.kept.push(KeptPlace { identity, since: self.world.clock.frame() });
        }
    }

    /// Lets the next waiter in if there is room. Each is also screened again once a second, which tells them their
    /// place, and brings a ban or a change of settings to bear on them.
    pub(super) fn update_queue(&mut self, out: &mut dyn ClientSink) {
        let clock = &self.world.clock;
        let queue = &mut self.world.queue;
        queue.expire(clock.frame().saturating_sub(clock.ticks_in(PLACE_KEPT_FOR) as u32));
        let has_room = self.online.len() + queue.kept.len() < self.blueprint.max_players;
        let next = queue.present().find(|waiter| has_room && waiter.is_ready).and_then(Waiter::session);
        let has_turn =
            |id: &SessionId| (id.0 + u64::from(clock.frame())).is_multiple_of(clock.tick_rate().into());
        let due: Vec<_> =
            next.into_iter().chain(queue.present().filter_map(Waiter::session).filter(has_turn)).collect();
        for id in due {
            self.try_to_enter(id, out);
        }
    }
}
