//! The order of a frame.

use std::time::Duration;

use lambeer_wire::messages::{Action, Hand};
use rand::seq::SliceRandom;

use super::{ClientSink, Game, SessionId};
use crate::CloseCode;
use crate::evidence::ImpossibleInput;
use crate::host::journal::{self, Step};
use crate::host::prelude::*;

/// How long the last command stands in for missing ones.
const COAST: Duration = Duration::from_millis(250);

/// How many of one player's actions apply in a frame. The rest wait for the next.
const MAX_ACTIONS_PER_FRAME: usize = 4;

/// How a host makes time pass.
#[easy_ext::ext(Frames)]
pub impl Game {
    /// Runs one frame. The host calls it at the tick rate, whatever world time is doing.
    fn frame(&mut self, out: &mut dyn ClientSink) {
        self.world.profile.start();
        self.journal.note(|| Step::Frame);
        self.world.next_frame();
        self.apply_commands();
        self.update_lobby(out);
        self.update_queue(out);
        self.world.profile.lap("kernel");
        self.apply_actions(out);
        self.journal.note(|| Step::Tick);
        self.world.tick_or_stand_still();
        self.journal.note(|| Step::Digest(journal::digest(&self.world)));
        self.flush_outbox(out);
        self.world.profile.lap("kernel");
        self.replicate(out);
        self.world.profile.stop();
    }

    /// Runs up to `ticks` of a pending advance. The host calls it between frames, as time allows.
    fn advance(&mut self, ticks: u64, out: &mut dyn ClientSink) {
        if self.world.clock.is_advancing() {
            self.journal.note(|| Step::Advance(ticks));
            self.world.advance(ticks);
        }
        self.flush_outbox(out);
    }
}

impl Game {
    fn apply_commands(&mut self) {
        let world = &mut self.world;
        let frame = world.clock.frame();
        let coast_frames = (COAST.as_secs_f64() / world.clock.dt_s()) as u32;
        for player in self.sessions.values_mut().filter_map(|session| session.player.as_mut()) {
            match player.inbox.take_command(frame) {
                Some((command, input)) => {
                    let delay_frames = player.inbox.measure_delay(&world.clock);
                    self.journal.note(|| Step::control(player.actor, command, delay_frames));
                    world.control(player.actor, command, input, delay_frames);
                }
                None if player.inbox.missed > coast_frames => {
                    self.journal.note(|| Step::Release(player.actor));
                    world.actors[player.actor].release_controls();
                }
                None => {}
            }
            if frame.is_multiple_of(world.clock.tick_rate()) {
                for (kind, count) in player.inbox.take_impossibilities(&world.clock) {
                    self.journal.note(|| Step::Impossible(player.actor, kind, count));
                    world.emit(ImpossibleInput { player: player.actor, kind, count });
                }
            }
            let actor = &world.actors[player.actor];
            let holds_a_trigger =
                Hand::BOTH.iter().any(|hand| actor.controls().command.buttons & hand.trigger() != 0);
            if player.reckons && (holds_a_trigger || player.inbox.has_action(frame)) {
                let drawn = player.viewer.drawn_with_gaps(world, actor, &player.inbox.acks);
                if !drawn.is_empty() {
                    self.journal.note(|| Step::Drawn(player.actor, drawn.clone()));
                    world.drawn.insert(player.actor, drawn);
                }
            }
        }
        self.journal.note(|| Step::Controlled);
        world.deliver_events();
    }

    /// Players act in a new order on each frame, so that no id always wins a race for one thing.
    fn apply_actions(&mut self, out: &mut dyn ClientSink) {
        let frame = self.world.clock.frame();
        let sessions = self.sessions.iter();
        let ready = sessions
            .filter(|(_, session)| session.player.as_ref().is_some_and(|p| p.inbox.has_action(frame)));
        let mut order: Vec<SessionId> = ready.map(|(id, _)| *id).collect();
        order.shuffle(&mut self.turns);
        for id in &order {
            let Some(player) = self.sessions.get_mut(id).and_then(|session| session.player.as_mut()) else {
                continue;
            };
            let mut actions =
                std::iter::from_fn(|| player.inbox.take_action(frame)).take(MAX_ACTIONS_PER_FRAME);
            let act = |Action { kind, sequence, archive, .. }| {
                if self.world.hooks.actions.contains_key(&kind) {
                    self.journal.note(|| Step::Act(player.actor, kind, archive.clone()));
                }
                self.world.act(player.actor, kind, sequence, &archive)
            };
            if let Err(error) = actions.try_for_each(act) {
                self.close(*id, CloseCode::Malformed, &error.to_string(), out);
            }
        }
    }

    fn replicate(&mut self, out: &mut dyn ClientSink) {
        self.journal.note(|| Step::Publish);
        self.world.publish();
        self.update_world_state(out);
        self.world.profile.lap("replication");
        let frame = self.world.clock.frame();
        for (id, session) in &mut self.sessions {
            let Some(player) = &mut session.player else { continue };
            let actor = &self.world.actors[player.actor];
            let buffers = &mut self.buffers;
            player.viewer.write(&self.world, actor, player.inbox.receipt(frame), &player.inbox.acks, buffers);
            if let Some(reader) = &mut session.reader {
                reader.player.write(&self.world, actor, &mut buffers.reliable);
                reader.queue_if_due(*id, &self.world, player, &mut self.describer);
            }
            self.world.profile.lap("replication");
            if !buffers.reliable.is_empty() {
                out.reliable(*id, &buffers.reliable);
            }
            out.datagram(*id, &buffers.datagram);
            self.world.profile.skip();
            self.world.counters.snapshots += 1;
            self.world.counters.snapshots_lost += player.inbox.count_losses();
        }
        self.update_verbs(out);
        self.world.profile.lap("replication");
    }
}
