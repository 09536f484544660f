//! A record of everything that a world was told, from which it can be run again. Internal to Lambeer.
//!
//! It holds what was accepted, and not what was sent: so no password, and no more of a flood than
//! the game acted on. Its format belongs to one build.

mod moment;
mod replay;

use std::hash::Hasher;
use std::net::IpAddr;

pub use replay::{Replay, ReplayError};
use serde::{Deserialize, Serialize};

use crate::events::Join;
use crate::evidence::Impossibility;
use crate::host::save::Record;
use crate::messages::Command;
use crate::rules::RuleLayer;
use crate::world::Drawn;
use crate::{ActorId, Blueprint, World};

/// A piece is closed once it is this long.
const PIECE_BYTES: usize = 1 << 20;

/// What a game's results depend on, apart from its map and modules.
#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    tick_rate: u32,
    view_distance_m: f32,
    secret_seed: u64,
    disabled: Vec<String>,
    rules: Vec<RuleLayer>,
}

/// The fields of a [`Command`].
type Held = (i8, i8, u16, i16, u16, u16);

#[derive(Serialize, Deserialize)]
pub(crate) enum Step {
    /// Part of the saved world, before the start.
    Saved(Record),
    Start(Start),
    Join([u8; 32], String, IpAddr),
    Leave(ActorId),
    Frame,
    /// With the player's delay in frames.
    Control(ActorId, Held, f32),
    Release(ActorId),
    /// The end of a frame's controls.
    Controlled,
    Act(ActorId, u16, Vec<u8>),
    /// Noted before the frame's tick, so that one that panics is replayed too.
    Tick,
    /// The [`digest`] after it.
    Digest(u32),
    Publish,
    Advance(u64),
    Command(String),
    /// One of the host's own commands, which change the world only by settling it.
    Settle,
    Reload(Vec<RuleLayer>),
    /// A checkpoint, and its hash.
    Checkpoint(u64),
    /// A join that was reviewed by name, with all that those reviewers see of it.
    Vet {
        key: [u8; 32],
        name: String,
        places: usize,
        is_reserved: bool,
        is_waiting: bool,
        neighbours: usize,
    },
    /// The [watchdog](crate::host::Watchdog) fires at this check. It comes before the step in which it does.
    Overrun(u64),
    /// What a player who may attack in this frame has of the bodies before them.
    Drawn(ActorId, Vec<Drawn>),
    Impossible(ActorId, Impossibility, u32),
    /// The time of day, in milliseconds since 1970. It changes nothing, and only dates the ticks around it.
    Time(u64),
    /// The text and the player of an entry that the host added to the history, such as an admin's command. It changes
    /// nothing either.
    Entry(String, Option<ActorId>),
}

impl Step {
    pub(crate) fn start(blueprint: &Blueprint) -> Self {
        let Blueprint { tick_rate, view_distance_m, secret_seed, .. } = *blueprint;
        Self::Start(Start {
            tick_rate,
            view_distance_m,
            secret_seed,
            disabled: blueprint.disabled.clone(),
            rules: only_rules(&blueprint.rules),
        })
    }

    pub(crate) fn vet(join: &Join) -> Self {
        let Join { identity, places, is_reserved, is_waiting, waiting_at_address: neighbours, .. } = *join;
        Self::Vet { key: identity.0, name: join.name.clone(), places, is_reserved, is_waiting, neighbours }
    }

    pub(crate) fn control(actor: ActorId, command: Command, delay_frames: f32) -> Self {
        let Command { forward, right, yaw, pitch, buttons, view_lag } = command;
        Self::Control(actor, (forward, right, yaw, pitch, buttons, view_lag), delay_frames)
    }
}

/// A layer may be a whole settings file, passwords and all.
pub(crate) fn only_rules(layers: &[RuleLayer]) -> Vec<RuleLayer> {
    layers.iter().map(RuleLayer::only_rules).collect()
}

/// The steps that the host has yet to take, in pieces that each hold whole steps. None if no journal is kept.
#[derive(Default)]
pub(crate) struct Journal(pub(crate) Option<Vec<Vec<u8>>>);

impl Journal {
    pub(crate) fn note(&mut self, step: impl FnOnce() -> Step) {
        let Some(pieces) = &mut self.0 else { return };
        let piece = pieces.pop_if(|piece| piece.len() < PIECE_BYTES).unwrap_or_default();
        pieces.push(postcard::to_extend(&step(), piece).expect("a Vec accepts any step"));
    }
}

/// Returns a quick hash of the bodies in the world and the count of items, taken on every tick.
pub(crate) fn digest(world: &World) -> u32 {
    let mut hash = world.items.stacks() as u64;
    let mut mix = |word: u64| hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    for actor in world.actors.present().map(|id| &world.actors[id]) {
        let place = actor.position().to_array().map(|at| at.to_bits().into());
        let look = actor.controls().input;
        let others = [
            u64::from(look.yaw) << 16 | u64::from(look.pitch as u16),
            world.items.revision(crate::Holder::Actor(actor.id())),
        ];
        actor.stats().map(f64::to_bits).into_iter().chain(place).chain(others).for_each(&mut mix);
    }
    mix(world.registry.checksum);
    for creature in world.creatures.awake() {
        let place = creature.position().to_array().map(|at| at.to_bits().into());
        place.into_iter().chain([creature.health().to_bits()]).for_each(&mut mix);
    }
    (hash >> 32) as u32
}

/// Returns a hash of a checkpoint, and so of everything saved that has changed.
pub(crate) fn hash(records: &[Record]) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    for record in records {
        hasher.write_u64(record.id);
        hasher.write(record.json.as_deref().unwrap_or_default().as_bytes());
    }
    hasher.finish()
}
