//! The order of a frame.

use std::time::Duration;

use lambeer_prefetch::prefetch;
use lambeer_wire::messages::{Action, Hand};
use rand::seq::SliceRandom;

use super::descriptions::Reader;
use super::{ClientSink, Game, Player, SessionId};
use crate::evidence::ImpossibleInput;
use crate::host::journal::{self, Step};
use crate::host::prelude::*;
use crate::replication::Batch;
use crate::{CloseCode, World};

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
        self.send_snapshots(out);
        self.update_verbs(out);
        self.world.profile.lap("replication");
    }

    /// Each batch is begun only when `out` asks for it, so other threads can be finishing the earlier ones meanwhile.
    fn send_snapshots(&mut self, out: &mut dyn ClientSink) {
        let Self { world, sessions, describer, spare_buffers, .. } = self;
        let stopwatch = world.profile.stopwatch();
        let scene = world.scene(self.overload);
        let mut counters = world.counters;
        let mut players = sessions
            .iter_mut()
            .filter_map(|(id, session)| {
                Some((*id, session.player.as_deref_mut()?, session.reader.as_deref_mut()))
            })
            .peekable();
        let mut next_batch = || {
            players.peek()?;
            let mut batch = Batch::new(scene, spare_buffers, &stopwatch);
            let mut turns = Vec::from_iter(players.by_ref().take(Batch::MAX_CLIENTS)).into_iter();
            while let Some((id, player, mut reader)) = turns.next() {
                prefetch_ahead(world, turns.as_slice());
                if let Some(reader) = &mut reader {
                    reader.queue_if_due(id, world, player, describer);
                }
                let Player { actor, inbox, viewer, .. } = player;
                let actor = &world.actors[*actor];
                batch.push(id, viewer, |viewer, datagram, reliable| {
                    let header = inbox.receipt(world.clock.frame());
                    let observer = viewer.begin(world, actor, header, &inbox.acks, datagram, reliable);
                    reader.into_iter().for_each(|reader| reader.player.write(world, actor, reliable));
                    observer
                });
                counters.snapshots += 1;
                counters.snapshots_lost += inbox.count_losses();
            }
            Some(batch)
        };
        out.snapshots(&mut std::iter::from_fn(|| stopwatch.time(&mut next_batch)));
        world.counters = counters;
        world.profile.lap_by("replication", stopwatch);
    }
}

/// Asks the processor to fetch what the next players' snapshots are begun from.
fn prefetch_ahead(world: &World, turns: &[(SessionId, &mut Player, Option<&mut Reader>)]) {
    if let Some((_, next, _)) = turns.first() {
        prefetch(&world.actors[next.actor]);
        next.viewer.prefetch_linked();
    }
    if let Some((_, later, reader)) = turns.get(1) {
        prefetch(&later.actor);
        prefetch(&later.inbox.acks);
        later.viewer.prefetch();
        reader.iter().for_each(|reader| prefetch(&**reader));
    }
}
