//! Joining and leaving.

use lambeer_limits::network_of;
use lambeer_wire::Core;
use lambeer_wire::descriptions::Topic;
use lambeer_wire::messages::Welcome;

use super::{ClientSink, Game, Player, SessionId, names};
use crate::events::Join;
use crate::host::journal::Step;
use crate::host::prelude::*;
use crate::replication::Viewer;
use crate::rules::sent;
use crate::world::queue::Waiter;
use crate::{ActorId, CloseCode};

/// The code and the reason with which a connection is closed.
type Denial = (CloseCode, String);

impl Game {
    /// Takes a client that has said hello as far as it can go as things stand: into the world, into the queue, or out.
    pub(super) fn try_to_enter(&mut self, id: SessionId, out: &mut dyn ClientSink) {
        let Some(session) = self.sessions.get(&id) else { return };
        let Some(hello) = &session.waiting else { return };
        let network = network_of(session.address);
        let is_neighbour =
            |waiter: &&Waiter| waiter.network == network && waiter.identity != session.identity;
        let mut join = Join {
            identity: session.identity,
            name: hello.name.clone(),
            password: hello.password.clone(),
            address: session.address,
            places: self.blueprint.max_players,
            is_reserved: false,
            is_waiting: session.queue_place.is_some(),
            waiting_at_address: self.world.queue.present().filter(is_neighbour).count(),
        };
        let is_ready = session.is_ready;
        let (code, reason) = match self.check_join(&mut join) {
            Ok(()) if self.has_place_for(&join) && is_ready => return self.join_player(id, out),
            Ok(()) if self.has_place_for(&join) => return,
            Ok(()) if self.may_wait(id, &join) => return self.enqueue(id, join, out),
            Ok(()) => self.no_place(&join),
            Err(denial) => denial,
        };
        tracing::debug!(address = %join.address, reason, "refused a join");
        self.world.counters.refused_joins += 1;
        self.close(id, code, &reason, out);
    }

    /// Brings a client's player into the world.
    fn join_player(&mut self, id: SessionId, out: &mut dyn ClientSink) {
        let identity = self.sessions[&id].identity;
        // The old session goes before the new one exists, so two can never drive one body.
        let playing =
            self.world.actors.by_identity(identity).and_then(|actor| self.online.get(&actor)).copied();
        for earlier in [playing, self.world.queue.remove(identity)] {
            self.close_replaced(earlier, id, out);
        }
        self.update_world_state(out);
        let session = self.sessions.get_mut(&id).expect("it has just been screened");
        let hello = session.waiting.take().expect("it has said hello");
        self.journal.note(|| Step::Join(session.identity.0, hello.name.clone(), session.address));
        let actor = self.world.admit(session.identity, &hello.name, session.address);
        session.player = Some(Box::new(Player {
            actor,
            inbox: Default::default(),
            viewer: Viewer::new(self.blueprint.snapshot_bytes, session.knows_structures),
            reckons: session.reckons,
        }));
        self.online.insert(actor, id);
        tracing::info!(name = hello.name, id = actor.0, address = %session.address, "joined");

        let mut bytes = self.welcome(actor);
        sent::write(&self.world, &mut bytes);
        if self.sessions[&id].reader.is_some() {
            bytes.extend_from_slice(&self.framed_descriptions);
            self.describer.world.write(&mut bytes);
        }
        out.reliable(id, &bytes);
        if self.sessions[&id].is_owed_map {
            out.bulk(id, &self.encoded_map);
        }
        self.flush_outbox(out);
    }

    /// Checks all but whether there is a place.
    fn check_join(&mut self, join: &mut Join) -> Result<(), Denial> {
        let actors = &self.world.actors;
        let is_crowded = actors.characters() >= self.blueprint.max_characters;
        let known = actors.by_identity(join.identity);
        names::check_for_player(actors, &join.name, known).map_err(|fault| (CloseCode::BadName, fault))?;
        self.world.review_by_type(join).map_err(|refusal| (CloseCode::Denied, refusal.to_string()))?;
        if self.world.hooks.by_name.reviewers.contains_key("join") {
            self.journal.note(|| Step::vet(join));
            let verdict = self.world.vet(join);
            verdict.map_err(|no| (CloseCode::Denied, no.sentence().unwrap_or(no.reason()).to_owned()))?;
        }
        if known.is_none() && is_crowded {
            return Err((CloseCode::Full, "this world has no room for another character".to_owned()));
        }
        Ok(())
    }

    fn no_place(&self, join: &Join) -> Denial {
        let max_players = self.blueprint.max_players;
        if join.places < max_players {
            (CloseCode::Denied, "the server is full; its last places are reserved".to_owned())
        } else {
            (CloseCode::Full, format!("the server is full ({max_players} players)"))
        }
    }

    fn welcome(&self, actor: ActorId) -> Vec<u8> {
        let hooks = &self.world.hooks;
        let clock = &self.world.clock;
        let mut bytes = Vec::new();
        Welcome {
            actor: actor.0,
            tick_rate: clock.tick_rate() as u16,
            frame: clock.frame(),
            map_hash: self.origin.map_hash,
            kinds: hooks.kinds.names().to_vec(),
            time_ms: clock.now().as_millis() as u64,
        }
        .write(&mut bytes);
        bytes
    }

    /// Forgets a connection, and takes its player offline. The log is given `cause`, and the history `public_cause`.
    pub(super) fn end_session(&mut self, id: SessionId, cause: &str, public_cause: &str) {
        let Some(actor) = self.sessions.remove(&id).and_then(|session| Some(session.player?.actor)) else {
            return self.world.queue.drop_link(id, self.world.clock.frame(), self.blueprint.max_waiting);
        };
        self.online.remove(&actor);
        tracing::info!(name = self.world.actors[actor].name(), id = actor.0, cause, "left");
        self.journal.note(|| Step::Leave(actor));
        self.world.dismiss(actor, public_cause);
    }
}
