//! All the state of a game, and the means by which modules meet in it.

mod advance;
mod announcing;
mod answers;
mod blame;
mod bodies;
mod creatures;
mod death;
mod dispatch;
mod dying;
mod forecast;
mod history;
mod holders;
mod items;
mod offers;
mod past;
mod players;
pub(crate) mod queue;
mod refusal;
mod scripting;
mod sight;
mod structures;
mod telling;
mod things;
mod tick;
mod vehicles;
mod work;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use lambeer_actors::Table;
use lambeer_wire::descriptions::{Explanation, Panel};
use lambeer_wire::structures::Structures;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use sha2::{Digest, Sha256};

use self::advance::Advance;
pub(crate) use self::blame::{Blow, Wounds};
pub(crate) use self::death::LastDeath;
pub(crate) use self::dying::Downfall;
pub(crate) use self::holders::{Owner, describe_change, holder_json};
pub use self::offers::{DryRun, Offers};
pub(crate) use self::past::Drawn;
pub use self::refusal::Refusal;
pub use self::structures::Title;
pub(crate) use self::structures::{Registry, SavedStructure};
pub use self::work::Countdown;
use crate::history::archive::{Archive, Memory};
use crate::hooks::Hooks;
use crate::host::prelude::*;
use crate::host::{Caller, Watchdog};
use crate::profile::{Counters, LinkQuality, Profile};
use crate::replication::Board;
use crate::{
    ActorId, Actors, Attachments, Blueprint, Clock, CreatureId, Creatures, Dice, Items, Map, Name, Notes,
    Scratch, Things, Vec2,
};

/// What the world wants done to clients. The game carries it out after each step.
pub(crate) enum Outgoing {
    /// Framed messages, for one player or for all.
    Send(Option<ActorId>, Vec<u8>),
    Refuse(ActorId, Explanation),
    Panel(ActorId, Panel),
    Kick(ActorId, String),
}

/// The state of a game.
#[non_exhaustive]
pub struct World {
    /// Every player's body, whether or not they are online.
    pub actors: Actors,
    /// The bodies that have no player, such as zombies.
    pub creatures: Creatures,
    /// The items. They change through [`World::transact`].
    pub items: Items,
    /// What else stands or lies on the map.
    pub things: Things,
    /// Modules' data about the world as a whole.
    pub data: Attachments,
    /// Modules' data in pieces.
    pub notes: Notes,
    /// Modules' data about the world that is not saved.
    pub scratch: Scratch,
    /// Seeds the land. It is made with the world, saved, and never sent.
    pub(crate) secret: u64,
    pub(crate) clock: Clock,
    pub(crate) hooks: Rc<Hooks>,
    /// The rules in force. A reload that changes no value builds no hooks, but may still change an origin here.
    pub(crate) rule_values: Arc<[crate::rules::RuleValue]>,
    pub(crate) outbox: Vec<Outgoing>,
    pub(crate) addresses: Table<ActorId, IpAddr>,
    pub(crate) links: Table<ActorId, LinkQuality>,
    pub(crate) queue: queue::Queue,
    pub(crate) archive: Arc<dyn Archive>,
    /// The admin whose command is running, or ran last.
    pub(crate) caller: Caller,
    pub(crate) allows_cheats: bool,
    /// How many have died of each cause in this run.
    pub(crate) deaths: BTreeMap<Name, u64>,
    /// The advance that is running, or that ran last.
    pub(crate) last_advance: Option<Advance>,
    pub(crate) profile: Profile,
    pub(crate) counters: Counters,
    /// The modules' counters, by name.
    pub(crate) counts: Table<String, u64>,
    /// The module whose code ran last, and so whose sentence a refusal takes.
    pub(crate) running: &'static str,
    /// The sender, the name and the sequence number of the action that is being handled.
    answering: Option<(ActorId, &'static str, u32)>,
    /// What clients have been shown, lately. None only while it is being brought up to date.
    pub(crate) board: Option<Box<Board>>,
    view_distance_m: f32,
    /// What the players who may attack in this frame have been sent of the bodies before them.
    pub(crate) drawn: Table<ActorId, Vec<Drawn>>,
    /// The bodies of players who are away, and when each goes.
    pub(crate) lingering: Vec<(ActorId, Duration)>,
    /// The creatures whose Health has run out in this tick, each with whoever took the last of it.
    dying_creatures: Vec<(CreatureId, Option<ActorId>)>,
    pub(crate) structures: Structures,
    pub(crate) registry: Registry,
    /// Its geometry has the solids of the structures.
    map: Arc<Map>,
    events: dispatch::Events,
    /// Set during the steps that a journal records, and not while a player's verbs or a query's reply are worked out.
    is_on_record: bool,
    pub(crate) watchdog: Rc<Watchdog>,
    pub(crate) restart_request: Option<(Duration, String)>,
    /// The kernel's own stream, and then one for each [`Dice`].
    rngs: Vec<Pcg64>,
}

/// World time is in the seed so that a restart does not repeat the same rolls.
fn random_stream(seed: u64, now: Duration, name: &str) -> Pcg64 {
    let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(now.as_nanos().to_le_bytes());
    Pcg64::from_seed(hash.chain_update(name).finalize().into())
}

fn random_streams(seed: u64, now: Duration, hooks: &Hooks) -> Vec<Pcg64> {
    let names = std::iter::once("kernel").chain(hooks.dice.iter().map(String::as_str));
    names.map(|name| random_stream(seed, now, name)).collect()
}

impl World {
    pub(crate) fn new(blueprint: &Blueprint, hooks: Hooks, now: Duration) -> Self {
        let mut creatures = Creatures::default();
        creatures.bind(hooks.species.as_slice().into(), &hooks.effects);
        let mut structures = Structures::default();
        structures.set_kinds(hooks.piece_kinds.clone(), &mut Default::default());
        Self {
            structures,
            registry: Registry::default(),
            actors: Actors::default(),
            creatures,
            dying_creatures: Vec::new(),
            things: Things::default(),
            items: Items::load(hooks.item_kinds.clone(), Default::default(), Vec::new()),
            lingering: Vec::new(),
            data: Attachments::default(),
            notes: Notes::default(),
            scratch: Scratch::default(),
            secret: rand::Rng::next_u64(&mut random_stream(blueprint.secret_seed, now, "land")),
            clock: Clock::new(blueprint.tick_rate, now),
            rngs: random_streams(blueprint.secret_seed, now, &hooks),
            rule_values: hooks.rule_values.clone(),
            hooks: Rc::new(hooks),
            outbox: Vec::new(),
            addresses: Table::default(),
            links: Table::default(),
            queue: queue::Queue::default(),
            archive: Arc::new(Memory::default()),
            caller: crate::commands::Role::Owner.into(),
            allows_cheats: blueprint.cheats,
            deaths: BTreeMap::new(),
            last_advance: None,
            profile: Profile::default(),
            counters: Counters::default(),
            counts: Table::default(),
            running: "",
            answering: None,
            board: Some(Box::new(Board::new(
                blueprint.map.geometry.size_m(),
                blueprint.view_distance_m,
                blueprint.hide_unseen,
            ))),
            drawn: Table::default(),
            view_distance_m: blueprint.view_distance_m,
            map: blueprint.map.clone(),
            events: dispatch::Events::default(),
            is_on_record: false,
            watchdog: Rc::default(),
            restart_request: None,
        }
    }

    /// Starts every random stream as a new world with this secret seed would.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.rngs = random_streams(seed, Duration::ZERO, &self.hooks);
    }

    /// Returns every rule in force, with its origin.
    #[doc(hidden)]
    pub fn rule_values(&self) -> &Arc<[crate::rules::RuleValue]> {
        &self.rule_values
    }

    /// Returns the clock, which has both world time and the frame.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Returns the map that the world is on. Its geometry includes what players have built, so ask for it afresh in each
    /// step, and do not keep it.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// Returns what a layer of the map, such as `wetness`, holds at a place: 0 to 1. None if it has no such layer.
    pub fn land(&self, layer: &str, at: Vec2) -> Option<f64> {
        Some(self.map.layers.get(layer)?.at(&self.map, self.secret, at))
    }

    /// Returns a module's random stream.
    pub fn rng(&mut self, dice: Dice) -> &mut impl rand::Rng {
        &mut self.rngs[dice.0 + 1]
    }

    /// Returns true with the given chance.
    pub fn roll(&mut self, dice: Dice, chance: f64) -> bool {
        rand::RngExt::random::<f64>(self.rng(dice)) < chance
    }

    pub(crate) fn kernel_rng(&mut self) -> &mut Pcg64 {
        &mut self.rngs[0]
    }

    /// Returns where a player who is online connected from.
    pub fn address_of(&self, actor: ActorId) -> Option<IpAddr> {
        self.addresses.get(&actor).copied()
    }
}
