//! Keeping the clients that read descriptions told of the world's state, and of what their players can do.
//!
//! None of this changes the world, so none of it is in the journal.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use lambeer_wire::Malformed;
use lambeer_wire::descriptions::{Offer, Offered, Target, Topic, Watch, WorldState};
use lambeer_wire::messages::Described;

use super::{ClientSink, Game, Player, SessionId};
use crate::hooks::read_fields;
use crate::host::prelude::*;
use crate::replication::PlayerReport;
use crate::{Holder, ThingId, World};

/// Clients are told the time again once counting frames would put them out by more than this.
const MAX_DRIFT_MS: u64 = 100;

/// A player's verbs are worked out again no sooner than this many frames after the last time.
const MIN_FRAMES_APART: u32 = 3;

/// With no sign of a change they are still worked out this often, since the world around a player changes too.
const MAX_FRAMES_APART: u32 = 15;

/// A player's turn ends once this many verbs have been worked out, and the rest of their targets wait for the next.
const VERBS_PER_TURN: usize = 48;

/// No more turns begin in a frame once this many verbs have been worked out. So neither the number of open
/// inventories nor the size of one decides how long a tick takes.
const VERBS_PER_FRAME: usize = 192;

/// What is shared by all the clients that read descriptions.
#[derive(Default)]
pub(super) struct Describer {
    /// The state that they were last told.
    pub(super) world: WorldState,
    /// The clients whose verbs are due, longest waiting first.
    waiting: VecDeque<SessionId>,
}

/// What one such client watches, and what it has been told.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) player: PlayerReport,
    watch: Watch,
    verbs: BTreeMap<Target, Vec<Offer>>,
    /// The state at the start of the latest pass over the targets. It is none when the watch has changed since.
    source: Option<Source>,
    /// The targets that this pass has yet to reach.
    remaining: VecDeque<Target>,
    /// What to send as [`Offered::after_action`] when this pass ends, unless the client has that already.
    after_action: Option<u32>,
    /// The frame of its last turn.
    served_at: u32,
    is_waiting: bool,
}

/// What a player's verbs mostly depend on.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    last_action: u32,
    body: u32,
    items: u64,
    /// The thing that they have open, and the revision of its items.
    opened: Option<(ThingId, u64)>,
}

impl Source {
    fn of(world: &World, player: &Player) -> Self {
        let actor = &world.actors[player.actor];
        Self {
            last_action: player.inbox.last_applied(),
            body: actor.revision(),
            items: world.items.revision(Holder::Actor(player.actor)),
            opened: actor.opened().map(|thing| (thing, world.items.revision(Holder::Thing(thing)))),
        }
    }
}

impl Reader {
    /// Reads what a client says on the stream.
    pub(super) fn read(&mut self, Described { topic, json }: &Described) -> Result<(), Malformed> {
        if topic == Watch::TOPIC {
            self.watch = Watch::read(json)?;
            self.source = None;
        }
        Ok(())
    }

    /// Joins the queue for a turn, if the verbs need one.
    pub(super) fn queue_if_due(
        &mut self,
        id: SessionId,
        world: &World,
        player: &Player,
        describer: &mut Describer,
    ) {
        if !self.is_waiting && self.is_due(world, player) {
            self.is_waiting = true;
            describer.waiting.push_back(id);
        }
    }

    fn is_due(&self, world: &World, player: &Player) -> bool {
        let frames = world.clock.frame() - self.served_at;
        let is_idle = self.verbs.is_empty() && self.watch == Watch::default();
        let is_stale = || frames >= MAX_FRAMES_APART || self.source != Some(Source::of(world, player));
        !self.remaining.is_empty() || (!is_idle && frames >= MIN_FRAMES_APART && is_stale())
    }

    /// Works out the verbs of the next few targets. Returns how many verbs that was, and what has changed.
    fn take_turn(&mut self, world: &mut World, player: &Player) -> (usize, Offered) {
        self.served_at = world.clock.frame();
        let mut offered = Offered::default();
        if self.remaining.is_empty() {
            offered.changed = self.begin_pass(world, player);
        }
        let mut cost = 1;
        while cost < VERBS_PER_TURN
            && let Some(target) = self.remaining.pop_front()
        {
            let offers = world.offers(player.actor, target);
            cost += offers.len().max(1);
            if self.verbs.get(&target).map_or(&[][..], Vec::as_slice) != offers {
                offered.changed.push((target, offers.clone()));
                self.verbs.insert(target, offers);
            }
        }
        offered.after_action = self.after_action.take_if(|_| self.remaining.is_empty());
        (cost, offered)
    }

    /// Lists the targets to go through, and returns those that are no longer watched, with no verbs.
    fn begin_pass(&mut self, world: &World, player: &Player) -> Vec<(Target, Vec<Offer>)> {
        let source = Source::of(world, player);
        let is_news =
            self.source.replace(source).is_none_or(|before| before.last_action != source.last_action);
        self.after_action = is_news.then_some(source.last_action);
        self.remaining = world.watched(player.actor, &self.watch).into();
        let watched: BTreeSet<_> = self.remaining.iter().collect();
        let gone = self.verbs.extract_if(.., |target, _| !watched.contains(target));
        gone.map(|(target, _)| (target, Vec::new())).collect()
    }
}

impl Game {
    /// Tells every reader of the world's state, if it is not what they would take it to be.
    pub(super) fn update_world_state(&mut self, out: &mut dyn ClientSink) {
        let clock = &self.world.clock;
        let mut state = WorldState::default();
        state.is_paused = clock.is_paused();
        state.frame = clock.frame();
        state.time_ms = clock.now().as_millis() as u64;
        state.fields = read_fields(&self.world.hooks.fields.world, &self.world, &());
        let sent = &self.describer.world;
        let drift_ms = sent.time_ms_at(state.frame, clock.tick_rate()).abs_diff(state.time_ms);
        if state.is_paused != sent.is_paused || state.fields != sent.fields || drift_ms > MAX_DRIFT_MS {
            let mut bytes = Vec::new();
            state.write(&mut bytes);
            self.tell_readers(&bytes, out);
            self.describer.world = state;
        }
    }

    /// Sends framed messages to every player whose client reads descriptions.
    pub(super) fn tell_readers(&self, bytes: &[u8], out: &mut dyn ClientSink) {
        let readers =
            self.sessions.iter().filter(|(_, session)| session.player.is_some() && session.reader.is_some());
        readers.for_each(|(id, _)| out.reliable(*id, bytes));
    }

    /// Tells the players whose turn it is how their verbs have changed.
    pub(super) fn update_verbs(&mut self, out: &mut dyn ClientSink) {
        let mut spent = 0;
        while spent < VERBS_PER_FRAME
            && let Some(id) = self.describer.waiting.pop_front()
        {
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            let (Some(reader), Some(player)) = (&mut session.reader, &session.player) else { continue };
            reader.is_waiting = false;
            let (cost, offered) = reader.take_turn(&mut self.world, player);
            spent += cost;
            if offered != Offered::default() {
                let mut bytes = Vec::new();
                offered.write(&mut bytes);
                out.reliable(id, &bytes);
            }
        }
    }

    /// Returns whether a client's verbs are partway through being worked out.
    pub(crate) fn is_describing(&self, id: SessionId) -> bool {
        let reader = self.sessions.get(&id).and_then(|session| session.reader.as_ref());
        reader.is_some_and(|reader| reader.is_waiting || !reader.remaining.is_empty())
    }
}
