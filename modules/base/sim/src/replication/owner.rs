//! Owner state: what only a body's own player is told. It changes by comparison, never by flags.

use std::time::Duration;

use lambeer_wire::messages::{Body, BodyLimits, EffectChange, Ride};
use lambeer_wire::{Acks, Core, Repeated, StatSender, framing};

use super::items::KnownItems;
use crate::host::prelude::*;
use crate::{Actor, World};

#[derive(Default)]
pub(super) struct Owner {
    stats: StatSender,
    limits: Repeated<BodyLimits>,
    effects: Vec<(String, Duration)>,
    items: KnownItems,
    effects_revision: Option<u32>,
    /// The messages last sent for the modules' owner state.
    states: Vec<u8>,
}

impl Owner {
    /// Asks the processor to fetch what is compared in every frame.
    pub(super) fn prefetch(&self) {
        lambeer_prefetch::prefetch(&self.states[..]);
    }

    pub(super) fn write_datagram(
        &mut self,
        world: &World,
        actor: &Actor,
        is_led: bool,
        acks: &Acks,
        out: &mut Vec<u8>,
    ) {
        let id = actor.id().0;
        let frame = world.clock.frame();
        let is_predictable = !is_led && world.clock.is_running() && actor.is_alive();
        // A client that has never heard of vehicles skips the ride, and so is driven in any seat.
        Body::new(id, actor.motion(), !is_predictable || actor.activity().is_some(), actor.is_alive())
            .write(out);
        if let Some(riding) = actor.riding() {
            let ride = Ride {
                thing: riding.thing.0,
                actor: id,
                seat: riding.seat as u8,
                is_steering: is_predictable && riding.is_driving(),
                is_powered: riding.is_powered,
                position: riding.motion.position.into(),
                yaw_degrees: riding.motion.yaw_degrees,
                m_per_s: riding.motion.m_per_s,
            };
            ride.write(out);
        }
        let limits = BodyLimits::new(actor.limits());
        if self.limits.is_due(limits, frame, acks) {
            limits.write(out);
        }
        if let Some(delta) = self.stats.delta(id, actor.stats(), frame, acks) {
            delta.write(out);
        }
    }

    pub(super) fn write_reliable(&mut self, world: &World, actor: &Actor, out: &mut Vec<u8>) {
        self.write_effects(actor, out);
        self.items.write(world, actor, out);
        self.write_states(world, actor, out);
    }

    fn write_states(&mut self, world: &World, actor: &Actor, out: &mut Vec<u8>) {
        // They seldom change, so the end of `out` serves to write them in and compare them.
        let start = out.len();
        world.hooks.owner_state.iter().for_each(|describe| describe(world, actor, out));
        if out[start..] == self.states {
            return out.truncate(start);
        }
        let sent = std::mem::replace(&mut self.states, out.split_off(start));
        let mut sent = framing::frames(&sent).flatten();
        for (kind, archive) in framing::frames(&self.states).flatten().filter(|it| sent.next() != Some(*it)) {
            framing::write_archive(kind, archive, out);
        }
    }

    fn write_effects(&mut self, actor: &Actor, out: &mut Vec<u8>) {
        let shown = || actor.effects.shown().map(|effect| (effect.id(), effect.since()));
        let told = || self.effects.iter().map(|(id, since)| (id.as_str(), *since));
        if self.effects_revision.replace(actor.effects.revision()) == Some(actor.effects.revision())
            || shown().eq(told())
        {
            return;
        }
        let ended =
            told().filter(|effect| !shown().any(|other| other == *effect)).map(|effect| (effect, false));
        let started =
            shown().filter(|effect| !told().any(|other| other == *effect)).map(|effect| (effect, true));
        for ((id, since), active) in ended.chain(started) {
            EffectChange {
                actor: actor.id().0,
                id: id.to_owned(),
                active,
                since_ms: since.as_millis() as u64,
            }
            .write(out);
        }
        self.effects = shown().map(|(id, since)| (id.to_owned(), since)).collect();
    }
}
