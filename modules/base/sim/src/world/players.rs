//! What players do to the world. A game decides when, and a replay does it again.

use std::net::IpAddr;
use std::time::Duration;

use lambeer_actors::Presence;
use lambeer_wire::Malformed;

use crate::events::{Acted, Acting, Join, Joined, Leave, Left};
use crate::history::Entry;
use crate::host::prelude::*;
use crate::messages::{Command, Invoke};
use crate::motion::Motion;
use crate::{ActorId, Identity, Input, Message, Refusal, World};

impl World {
    /// Has a join reviewed by name. It is a step of its own in a journal, since it may end in a refusal.
    pub(crate) fn vet(&mut self, join: &mut Join) -> Result<(), Refusal> {
        self.deliver_events();
        self.on_record(|world| world.review_by_name(join))
    }

    /// Brings a player who is not online into the world, making their character if need be.
    pub(crate) fn admit(&mut self, identity: Identity, name: &str, address: IpAddr) -> ActorId {
        // Somebody may join before the first frame has told the modules that the run has begun.
        self.deliver_events();
        let known = self.actors.by_identity(identity);
        let actor = known.unwrap_or_else(|| {
            let position = self.on_record(Self::pick_spawn);
            self.actors.create(Some(identity), position)
        });
        let was_lingering = known.is_some() && self.actors.is_present(actor);
        // The floor that they left on may be gone, and they should not come back to a fall.
        let Motion { position, stance, grounded, .. } = *self.actors[actor].motion();
        if grounded && !self.map.geometry.carries(position, stance) {
            self.actors[actor].warp(position.with_y(self.map.geometry.floor_at(position)));
        }
        self.actors.rename(actor, name);
        self.actors.set_presence(actor, Presence::Active);
        self.addresses.insert(actor, address);
        self.lingering.retain(|(body, _)| *body != actor);
        let text = format!(
            "{} joined{}",
            self.name_of(actor),
            if known.is_none() { " for the first time" } else { "" }
        );
        self.record(Entry::new("join", text).player(actor));
        self.emit(Joined { actor, is_new: known.is_none(), was_lingering });
        self.settle_one(actor);
        actor
    }

    /// Takes a player offline. Their body may stay a while.
    pub(crate) fn dismiss(&mut self, actor: ActorId, cause: &str) {
        let text = format!("{} left: {cause}", self.name_of(actor));
        self.record(Entry::new("leave", text).player(actor));
        self.end_activity(actor, "left");
        self.actors[actor].release_controls();
        self.actors[actor].open(None);
        self.addresses.swap_remove(&actor);
        self.links.swap_remove(&actor);
        self.emit(Left { actor });
        self.settle_one(actor);

        let mut leave = Leave { actor, linger: Duration::ZERO };
        self.on_record(|world| world.attempt(&mut leave)).ok();
        if leave.linger.is_zero() || !self.actors[actor].is_alive() {
            self.actors.set_presence(actor, Presence::Away);
        } else {
            self.actors.set_presence(actor, Presence::Lingering);
            self.lingering.push((actor, self.clock.now() + leave.linger));
        }
    }

    pub(crate) fn control(&mut self, actor: ActorId, command: Command, input: Input, delay_frames: f32) {
        if self.actors[actor].command(command, input, delay_frames) {
            self.interrupt_activity(actor, "moved");
        }
    }

    pub(crate) fn act(
        &mut self,
        actor: ActorId,
        kind: u16,
        sequence: u32,
        archive: &[u8],
    ) -> Result<(), Malformed> {
        let hooks = self.hooks.clone();
        let Some((module, action, handle)) = hooks.actions.get(&kind) else { return Ok(()) };
        let during = self.actors[actor].activity().cloned();
        self.running = module;
        self.answering = Some((actor, action, sequence));
        let is_question = hooks.questions.contains(action);
        let outcome = self.on_record(|world| {
            // A verb is reviewed by its own id, once that has been read.
            let is_reviewed = !is_question && *action != Invoke::NAME;
            match is_reviewed.then(|| world.attempt(&mut Acting { actor, action: (*action).into() })) {
                Some(Err(refusal)) => Ok(Err(refusal)),
                _ => handle(world, actor, archive),
            }
        });
        if let Err(refusal) = outcome.inspect_err(|_| self.answering = None)? {
            self.refuse(actor, refusal);
        }
        if !is_question {
            self.actors[actor].mark_changed();
            self.emit(Acted { actor, action, during });
        }
        self.deliver_events();
        self.answering = None;
        self.profile.lap(module);
        Ok(())
    }
}
