//! Joining and leaving.

use lambeer_wire::Core;
use lambeer_wire::descriptions::Topic;
use lambeer_wire::messages::{Hello, Welcome};

use super::{ClientSink, Game, Player, SessionId, names};
use crate::events::Join;
use crate::host::journal::Step;
use crate::host::prelude::*;
use crate::replication::Viewer;
use crate::rules::sent;
use crate::{ActorId, CloseCode};

impl Game {
    /// Returns whether a client may join as things stand. One that may not is closed, with the reason.
    pub(super) fn screen(&mut self, id: SessionId, hello: &Hello, out: &mut dyn ClientSink) -> bool {
        let session = &self.sessions[&id];
        let mut join = Join {
            identity: session.identity,
            name: hello.name.clone(),
            password: hello.password.clone(),
            address: session.address,
        };
        let known = self.world.actors.by_identity(join.identity);
        let Err((code, reason)) = self.check_join(&mut join, known) else { return true };
        tracing::debug!(address = %join.address, reason, "refused a join");
        self.world.counters.refused_joins += 1;
        self.close(id, code, &reason, out);
        false
    }

    /// Brings a client's player into the world, unless it is refused.
    pub(super) fn join_player(&mut self, id: SessionId, hello: &Hello, out: &mut dyn ClientSink) {
        if !self.screen(id, hello, out) {
            return;
        }
        let known = self.world.actors.by_identity(self.sessions[&id].identity);
        // The old session goes before the new one exists, so two can never drive one body.
        if let Some(old) = known.and_then(|actor| self.online.get(&actor)) {
            self.close(*old, CloseCode::Replaced, "the same identity joined again", out);
        }
        self.update_world_state(out);
        let session = self.sessions.get_mut(&id).expect("it has just said hello");
        self.journal.note(|| Step::Join(session.identity.0, hello.name.clone(), session.address));
        let actor = self.world.admit(session.identity, &hello.name, session.address);
        session.player = Some(Box::new(Player {
            actor,
            inbox: Default::default(),
            viewer: Viewer::new(self.blueprint.snapshot_bytes),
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
        self.flush_outbox(out);
    }

    fn check_join(&self, join: &mut Join, known: Option<ActorId>) -> Result<(), (CloseCode, String)> {
        let actors = &self.world.actors;
        names::check_for_player(actors, &join.name, known).map_err(|fault| (CloseCode::BadName, fault))?;
        self.world.attempt(join).map_err(|refusal| (CloseCode::Denied, refusal.to_string()))?;
        let max_players = self.blueprint.max_players;
        if self.online.len() >= max_players && !known.is_some_and(|actor| self.online.contains_key(&actor)) {
            return Err((CloseCode::Full, format!("the server is full ({max_players} players)")));
        }
        if known.is_none() && actors.characters() >= self.blueprint.max_characters {
            return Err((CloseCode::Full, "this world has no room for another character".to_owned()));
        }
        Ok(())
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
            return;
        };
        self.online.remove(&actor);
        tracing::info!(name = self.world.actors[actor].name(), id = actor.0, cause, "left");
        self.journal.note(|| Step::Leave(actor));
        self.world.dismiss(actor, public_cause);
    }
}
