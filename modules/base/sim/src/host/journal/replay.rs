//! Running a journal again.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Start, Step};
use crate::commands::Role;
use crate::events::Join;
use crate::evidence::ImpossibleInput;
use crate::history::archive::Archive;
use crate::history::{Entry, EntryKind};
use crate::host::prelude::*;
use crate::host::save::{Record, Stored};
use crate::host::{ClientSink, SessionId};
use crate::messages::Command;
use crate::rules::RuleChange;
use crate::{ActorId, Blueprint, CloseCode, Game, Identity, SetupError, World};

/// The start of the year 9000. No later time is believed, so that every date can be written.
const LATEST_MS: u64 = 221_845_392_000_000;

const ADMIN: &str = "admin";
const RELOAD: &str = "reload";

/// Why a replay stopped.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// It is not a journal of this build.
    #[error("the journal is damaged, or from another build, after tick {0}: {1}")]
    Damaged(u32, &'static str),
    /// The world came out otherwise.
    #[error(
        "tick {0} differs from the journal. If the map has been edited since, give a copy of it as it was with \
         --set world.map=FOLDER. Otherwise the build is another, or the journal was altered"
    )]
    Differs(u32),
    /// Its world cannot be made here.
    #[error("the journal's world cannot be made")]
    Setup(#[from] SetupError),
}

/// Nobody is connected to a replay.
struct NoClients;

impl ClientSink for NoClients {
    fn datagram(&mut self, _: SessionId, _: &[u8]) {}
    fn reliable(&mut self, _: SessionId, _: &[u8]) {}
    fn bulk(&mut self, _: SessionId, _: &Arc<[u8]>) {}
    fn close(&mut self, _: SessionId, _: CloseCode, _: &str) {}
}

/// A world that is being run again.
pub struct Replay {
    blueprint: Blueprint,
    saved: Vec<Record>,
    game: Option<Game>,
    hashes: u64,
    /// The checks at which the watchdog fires, until there is a game to give them to.
    overruns: Vec<u64>,
    /// The latest time of day that the journal has noted, and the tick that it followed.
    time: Option<(SystemTime, u32)>,
    archive: Option<Arc<dyn Archive>>,
    /// The world as of the last checkpoint, if it is being kept.
    stored: Option<Stored>,
}

impl Replay {
    /// The kinds of history entry that a replay has beside its modules': an admin's command, and a change of the rules.
    pub const OWN_KINDS: [&str; 2] = [ADMIN, RELOAD];

    /// Of `blueprint` only the map and the modules are used.
    pub fn new(blueprint: Blueprint) -> Self {
        Self {
            blueprint,
            saved: Vec::new(),
            game: None,
            hashes: 0,
            overruns: Vec::new(),
            time: None,
            archive: None,
            stored: None,
        }
    }

    /// Has the game's history kept in `archive`. Call it before the first piece.
    pub fn keep_history_in(&mut self, archive: Arc<dyn Archive>) {
        self.archive = Some(archive);
    }

    /// Keeps what [`Replay::take_world`] needs, which is a second copy of the world. Call it before the first piece.
    pub fn keep_world(&mut self) {
        self.stored = Some(Stored::default());
    }

    /// Returns the whole world as a save would have it now, if it was [kept](Replay::keep_world). No later hash agrees.
    pub fn take_world(&mut self) -> Option<Vec<Record>> {
        let changes = self.game.as_mut()?.checkpoint();
        store(&mut self.stored, changes);
        Some(self.stored.take()?.into_records())
    }

    /// Returns the `rules` table of one document that gives the rules in force, on this map.
    pub fn overrides(&self) -> Result<serde_json::Map<String, serde_json::Value>, SetupError> {
        super::moment::overrides(&self.blueprint)
    }

    /// Returns the time of day of a tick near the present one, once the journal has noted any.
    pub fn time_of(&self, tick: u32) -> Option<SystemTime> {
        let (time, after) = self.time?;
        let apart = Duration::from_secs(tick.abs_diff(after).into()) / self.blueprint.tick_rate;
        if tick >= after { time.checked_add(apart) } else { time.checked_sub(apart).max(Some(UNIX_EPOCH)) }
    }

    /// Returns the last tick that has begun.
    pub fn tick(&self) -> u32 {
        self.game.as_ref().map_or(0, |game| game.world.clock().frame())
    }

    /// Returns the game, once it has begun.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// Returns what the game was made from, or will be if it has not begun. It has the rules of the latest reload.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Returns how many hashes have been confirmed.
    pub fn hashes(&self) -> u64 {
        self.hashes
    }

    /// Runs the next piece. Returns false if it stopped short, because the tick after `until` came next.
    pub fn run(&mut self, piece: &[u8], until: u32) -> Result<bool, ReplayError> {
        self.run_until(piece, |replay| replay.tick() >= until)
    }

    /// Runs the next piece, and asks `is_done` before each tick. Returns false if it stopped short for that.
    pub fn run_until(
        &mut self,
        mut piece: &[u8],
        mut is_done: impl FnMut(&Self) -> bool,
    ) -> Result<bool, ReplayError> {
        while !piece.is_empty() {
            let (step, rest) =
                postcard::take_from_bytes(piece).map_err(|_| self.damaged("a step cannot be read"))?;
            if matches!(step, Step::Frame) && is_done(self) {
                return Ok(false);
            }
            self.take(step)?;
            piece = rest;
        }
        Ok(true)
    }

    /// Answers a command that changes nothing, in one page.
    pub fn ask(&mut self, line: &str) -> String {
        match &mut self.game {
            Some(game) => game.command_as(Role::Viewer.into(), line, &mut NoClients).text,
            None => "error: the journal ends before its world begins".into(),
        }
    }

    fn damaged(&self, how: &'static str) -> ReplayError {
        ReplayError::Damaged(self.tick(), how)
    }

    fn take(&mut self, step: Step) -> Result<(), ReplayError> {
        let out_of_place = self.damaged("a step is out of place");
        let differs = ReplayError::Differs(self.tick());
        let Some(game) = &mut self.game else {
            match step {
                Step::Saved(record) => self.saved.push(record),
                Step::Overrun(check) => self.overruns.push(check),
                Step::Start(start) => self.game = Some(self.start(start)?),
                _ => return Err(out_of_place),
            }
            return Ok(());
        };
        let world = &mut game.world;
        world.watchdog.recorded.borrow_mut().extend(self.overruns.drain(..));
        let mut agrees = None;
        let is_online = |actor: ActorId| world.actors.is_active(actor);
        match step {
            Step::Join(key, name, address)
                if !world.actors.by_identity(Identity(key)).is_some_and(is_online) =>
            {
                world.admit(Identity(key), &name, address);
            }
            Step::Vet { key, name, places, is_reserved, is_waiting, neighbours } => {
                let mut join = Join {
                    identity: Identity(key),
                    name,
                    password: String::new(),
                    address: Ipv4Addr::UNSPECIFIED.into(),
                    places,
                    is_reserved,
                    is_waiting,
                    waiting_at_address: neighbours,
                };
                world.vet(&mut join).ok();
            }
            Step::Overrun(check) => self.overruns.push(check),
            Step::Leave(actor) if is_online(actor) => world.dismiss(actor, "disconnected"),
            Step::Frame => world.next_frame(),
            Step::Control(actor, (forward, right, yaw, pitch, buttons, view_lag), delay)
                if is_online(actor) && (0.0..1e6).contains(&delay) =>
            {
                let command = Command { forward, right, yaw, pitch, buttons, view_lag };
                world.control(actor, command, command.input().map_err(|_| out_of_place)?, delay);
            }
            Step::Release(actor) if is_online(actor) => world.actors[actor].release_controls(),
            Step::Drawn(actor, drawn) if is_online(actor) => drop(world.drawn.insert(actor, drawn)),
            Step::Impossible(player, kind, count) if is_online(player) => {
                world.emit(ImpossibleInput { player, kind, count })
            }
            Step::Controlled => world.deliver_events(),
            // One that is malformed did nothing the first time either.
            Step::Act(actor, kind, archive) if is_online(actor) => drop(world.act(actor, kind, 0, &archive)),
            Step::Tick => world.tick_or_stand_still(),
            Step::Digest(digest) => agrees = Some(super::digest(world) == digest),
            Step::Publish => world.publish(),
            Step::Advance(ticks) => world.advance(ticks),
            Step::Command(line) => drop(game.command(&line, &mut NoClients)),
            Step::Settle => world.settle(),
            Step::Reload(rules) => {
                self.blueprint.rules.clone_from(&rules);
                for change in game.reload(rules, &mut NoClients)? {
                    record(&mut game.world, Entry::new(RELOAD, describe(&change)));
                }
            }
            Step::Checkpoint(hash) => {
                let changes = game.checkpoint();
                agrees = Some(super::hash(&changes) == hash);
                store(&mut self.stored, changes);
            }
            Step::Time(ms) => {
                self.time =
                    (ms < LATEST_MS).then(|| (UNIX_EPOCH + Duration::from_millis(ms), world.clock.frame()))
            }
            Step::Entry(text, player) => record(world, Entry::new(ADMIN, text).player(player)),
            _ => return Err(out_of_place),
        }
        game.world.outbox.clear();
        self.hashes += u64::from(agrees == Some(true));
        if agrees == Some(false) { Err(differs) } else { Ok(()) }
    }

    fn start(
        &mut self,
        Start { tick_rate, view_distance_m, secret_seed, disabled, rules }: Start,
    ) -> Result<Game, ReplayError> {
        if !(1..=1000).contains(&tick_rate) || !(1.0..=100_000.0).contains(&view_distance_m) {
            return Err(self.damaged("its settings are out of range"));
        }
        let cheats = true;
        let page_bytes = usize::MAX;
        let host = None;
        let journal = false;
        self.blueprint = Blueprint {
            tick_rate,
            view_distance_m,
            secret_seed,
            disabled,
            rules,
            cheats,
            page_bytes,
            host,
            journal,
            ..self.blueprint.clone()
        };
        let blueprint = self.blueprint.clone();
        store(&mut self.stored, self.saved.iter().cloned());
        let mut game = match std::mem::take(&mut self.saved) {
            saved if saved.is_empty() => Game::new(blueprint)?,
            saved => Game::open(blueprint, saved)?,
        };
        self.archive.take().into_iter().for_each(|archive| game.keep_history_in(archive));
        Ok(game)
    }
}

/// Lays a checkpoint over the world, as a store does, if one is being kept.
fn store(stored: &mut Option<Stored>, changes: impl IntoIterator<Item = Record>) {
    if let Some(stored) = stored {
        stored.apply(changes);
    }
}

/// Records an entry of one of [`Replay::OWN_KINDS`].
fn record(world: &mut World, entry: Entry) {
    world.record_as(EntryKind::new(entry.kind, ""), entry, world.items.ledger().next_serial());
}

/// A value may be a whole script, so a long one is left out.
fn describe(RuleChange { key, before, after }: &RuleChange) -> String {
    const MAX_SHOWN_BYTES: usize = 100;
    match format!("{before} -> {after}") {
        values if values.len() <= MAX_SHOWN_BYTES => format!("{key}: {values}"),
        _ => format!("{key} changed"),
    }
}
