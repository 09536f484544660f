//! Joining and leaving.

use std::time::Duration;

use lambeer_actors::Presence;
use lambeer_wire::Core;
use lambeer_wire::messages::{Hello, Welcome};

use super::{Game, Outlet, Player, SessionId, names};
use crate::events::{Join, Joined, Leave, Left};
use crate::replication::Viewer;
use crate::{ActorId, CloseCode};

/// How many names one key may own.
const MAX_NAMES: usize = 8;

impl Game {
    pub(super) fn greet(&mut self, id: SessionId, hello: &Hello, out: &mut dyn Outlet) {
        let session = &self.sessions[&id];
        let mut join = Join {
            identity: session.identity,
            name: hello.name.clone(),
            password: hello.password.clone(),
            address: session.address,
        };
        let known = self.world.actors.by_identity(join.identity);
        if let Err((code, reason)) = self.vet(&mut join, known) {
            tracing::debug!(address = %join.address, reason, "refused a join");
            self.world.tally.refused_joins += 1;
            return self.close(id, code, &reason, out);
        }
        // The old session goes before the new one exists, so two can never drive one body.
        if let Some(old) = known.and_then(|actor| self.online.get(&actor)) {
            self.close(*old, CloseCode::Replaced, "the same identity joined again", out);
        }
        let session = self.sessions.get_mut(&id).expect("it has just said hello");
        let world = &mut self.world;
        let actor = known.unwrap_or_else(|| {
            let position = world.pick_spawn();
            world.actors.create(Some(session.identity), position)
        });
        world.actors.rename(actor, &hello.name);
        world.actors.set_presence(actor, Presence::Active);
        world.addresses.insert(actor, session.address);
        world.lingering.retain(|(body, _)| *body != actor);
        session.player = Some(Box::new(Player {
            actor,
            inbox: Default::default(),
            viewer: Viewer::new(),
            has_map: false,
        }));
        self.online.insert(actor, id);
        tracing::info!(name = hello.name, id = actor.0, address = %join.address, "joined");

        out.reliable(id, &self.welcome(actor));
        self.world.emit(Joined { actor, is_new: known.is_none() });
        self.world.settle_one(actor);
        self.deliver_mail(out);
    }

    fn vet(&self, join: &mut Join, known: Option<ActorId>) -> Result<(), (CloseCode, String)> {
        let actors = &self.world.actors;
        names::check(&join.name).map_err(|fault| (CloseCode::BadName, fault.to_owned()))?;
        match actors.by_name(&join.name) {
            Some(owner) if Some(owner) != known => {
                return Err((
                    CloseCode::BadName,
                    format!("the name {} is taken by another identity", join.name),
                ));
            }
            None if known.is_some_and(|actor| actors.names_owned(actor) >= MAX_NAMES) => {
                return Err((
                    CloseCode::BadName,
                    format!("this identity has {MAX_NAMES} names already; use one of them"),
                ));
            }
            _ => {}
        }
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
        let (hooks, clock) = (&self.world.hooks, &self.world.clock);
        let mut bytes = Vec::new();
        Welcome {
            actor: actor.0,
            tick_rate: clock.tick_rate() as u16,
            frame: clock.frame(),
            map_hash: self.origin.map_hash,
            kinds: hooks.kinds.names().to_vec(),
        }
        .write(&mut bytes);
        self.write_rules(&mut bytes);
        bytes
    }

    pub(super) fn leave(&mut self, actor: ActorId, cause: &str) {
        self.online.remove(&actor);
        let world = &mut self.world;
        tracing::info!(name = world.actors[actor].name(), id = actor.0, cause, "left");
        world.end_activity(actor, "left");
        world.actors[actor].release_controls();
        world.actors[actor].open(None);
        world.addresses.swap_remove(&actor);
        world.emit(Left { actor });
        world.settle_one(actor);
        let mut leave = Leave { actor, linger: Duration::ZERO };
        world.attempt(&mut leave).ok();
        if leave.linger.is_zero() || !world.actors[actor].is_alive() {
            world.actors.set_presence(actor, Presence::Away);
        } else {
            world.actors.set_presence(actor, Presence::Lingering);
            world.lingering.push((actor, world.clock.now() + leave.linger));
        }
    }
}
