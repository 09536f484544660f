//! Plays a game in a test: real clients and real bytes, with no network and no clock.
//!
//! ```
//! use lambeer_sim::harness::Harness;
//! use lambeer_sim::{Blueprint, Map, Stat};
//!
//! let mut game = Harness::new(Blueprint::new(Map::flat(), []));
//! let alice = game.join("Alice");
//! game.command("Damage 40 Alice");
//! assert_eq!(game.client(alice).stat(Stat::Health), Some(60.0));
//! ```
//!
//! Like any test helper, it panics when what it is asked to do fails.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::Arc;

use lambeer_wire::FeedMirror;
#[doc(hidden)]
pub use lambeer_wire::descriptions;
pub use lambeer_wire::descriptions::{Explanation, Offer, Target};
use lambeer_wire::descriptions::{Topic, Watch};
use lambeer_wire::messages::{Command, Features, Hello};
use lambeer_wire::{Core, News, Uplink};
pub use lambeer_wire::{Entity, Inventory, Mirror, Received, Update};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::commands::Role;
use crate::host::prelude::*;
use crate::host::save::{Record, Table};
use crate::host::{ClientSink, SessionId};
use crate::rules::{RuleChange, RuleLayer};
use crate::{ActorId, Blueprint, CloseCode, Game, Identity, Input, Message, SetupError, Stat, World};

/// One connection of a [`Harness`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Client(usize);

/// What a test client has and does.
#[derive(Default)]
#[non_exhaustive]
pub struct Seat {
    /// What it holds; sent on every frame.
    pub input: Input,
    /// The other buttons that it holds, such as a trigger.
    pub buttons: u16,
    /// While true it sends nothing.
    pub mute: bool,
    /// While true every datagram to it is lost.
    pub deaf: bool,
    /// The length of the last datagram sent to it.
    pub datagram_bytes: usize,
    /// Why its connection was closed, if it was.
    pub closed: Option<(CloseCode, String)>,
    mirror: Mirror,
    uplink: Uplink,
}

struct Seats(Vec<Seat>);

impl ClientSink for Seats {
    fn datagram(&mut self, to: SessionId, bytes: &[u8]) {
        let seat = &mut self.0[to.0 as usize];
        seat.datagram_bytes = bytes.len();
        if !seat.deaf
            && let Some(snapshot) = seat.mirror.read_datagram(bytes).expect("the game writes sound datagrams")
        {
            seat.uplink.acknowledge(&snapshot);
        }
    }

    fn reliable(&mut self, to: SessionId, bytes: &[u8]) {
        self.0[to.0 as usize].mirror.read_stream(bytes).expect("the game writes a sound stream");
    }

    fn bulk(&mut self, _: SessionId, _: &Arc<[u8]>) {}

    fn close(&mut self, session: SessionId, code: CloseCode, reason: &str) {
        self.0[session.0 as usize].closed = Some((code, reason.to_owned()));
    }
}

/// A game and its test clients.
pub struct Harness {
    game: Game,
    seats: Seats,
    disk: BTreeMap<(Table, u64), Record>,
}

/// The game and its time.
impl Harness {
    /// Starts a game.
    #[track_caller]
    pub fn new(blueprint: Blueprint) -> Self {
        Self::of(Game::new(blueprint).unwrap_or_else(|error| panic!("{error}")))
    }

    #[doc(hidden)]
    pub fn of(game: Game) -> Self {
        Self { game, seats: Seats(Vec::new()), disk: BTreeMap::new() }
    }

    /// Returns the game, for looking at what no client is told.
    pub fn game(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Stores a checkpoint, as a server does twice a second.
    pub fn save(&mut self) {
        self.disk
            .extend(self.game.checkpoint().into_iter().map(|record| ((record.table, record.id), record)));
        self.disk.retain(|_, record| record.json.is_some());
    }

    /// Drops the game and its connections without warning, and opens what was last [saved](Self::save).
    #[track_caller]
    pub fn reopen(&mut self, blueprint: Blueprint) {
        self.game = Game::open(blueprint, self.disk.values().cloned().collect())
            .unwrap_or_else(|error| panic!("{error}"));
    }

    /// Replaces the overrides of the rules, as `reload` does. No frame follows.
    pub fn reload(&mut self, overrides: Vec<RuleLayer>) -> Result<Vec<RuleChange>, SetupError> {
        self.game.reload(overrides, &mut self.seats)
    }

    /// Runs one frame.
    pub fn step(&mut self) {
        let frame = self.game.world().clock().frame() + 1;
        let mut datagram = Vec::new();
        for index in 0..self.seats.0.len() {
            let seat = &mut self.seats.0[index];
            if !seat.mute {
                let command = Command::new(&seat.input);
                // It draws the newest snapshot, which is one frame behind this command.
                seat.uplink.command(
                    frame,
                    Command { buttons: command.buttons | seat.buttons, view_lag: 256, ..command },
                );
                seat.uplink.datagram(seat.mirror.acks(), &mut datagram);
                self.send_datagram(Client(index), &datagram);
            }
        }
        self.game.frame(&mut self.seats);
    }

    /// Runs frames for so many seconds.
    pub fn run(&mut self, seconds: f64) {
        let frames = (seconds / self.game.world().clock().dt_s()).round() as u64;
        (0..frames).for_each(|_| self.step());
    }

    /// Runs a command and any advance that it begins, and returns the reply, which may be an error.
    /// No frame follows, so clients do not know of it yet.
    pub fn try_command(&mut self, line: &str) -> String {
        let mut answer = self.game.command(line, &mut self.seats);
        self.game.advance(u64::MAX, &mut self.seats);
        // With no host, an advance is the only command that takes time.
        if answer.meanwhile.is_some() {
            answer.conclude(self.game.world().describe_advance());
        }
        answer.text
    }

    /// Changes the world between two frames, as a cheat does. No journal records it.
    #[doc(hidden)]
    pub fn stage<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> T {
        let result = change(&mut self.game.world);
        self.game.world.settle();
        result
    }

    /// Runs ticks with no frames, as an advance does.
    #[doc(hidden)]
    pub fn tick(&mut self, ticks: u64) {
        self.game.world.clock.ticks_to_advance = ticks;
        self.game.advance(ticks, &mut self.seats);
    }

    /// Has chance go on from another seed.
    #[doc(hidden)]
    pub fn reseed(&mut self, seed: u64) {
        self.game.world.reseed(seed);
    }

    #[doc(hidden)]
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Runs a command as an admin with a built-in role, and returns the reply. No frame follows.
    pub fn command_as(&mut self, role: Role, line: &str) -> String {
        self.game.command_as(role.into(), line, &mut self.seats).text
    }

    /// Runs a command that must succeed, and then a frame, so that clients know of it.
    #[track_caller]
    pub fn command(&mut self, line: &str) -> String {
        let reply = self.try_command(line);
        assert!(!reply.starts_with("error:"), "{line}: {reply}");
        self.step();
        reply
    }

    /// Returns the JSON reply of a command. No frame follows.
    #[track_caller]
    pub fn json(&mut self, line: &str) -> Value {
        let reply = self.try_command(&format!("{line} --json"));
        serde_json::from_str(&reply).unwrap_or_else(|_| panic!("{line}: {reply}"))
    }

    /// Returns a stat as an admin sees it, which is more exactly than its owner does.
    #[track_caller]
    pub fn stat(&mut self, client: Client, stat: Stat) -> f64 {
        let line = format!("stats {}", self.actor(client));
        self.json(&line)[stat.name()].as_f64().expect("a stat is a number")
    }
}

impl Harness {
    /// Joins a player whose key is made from the name, and runs a frame.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> Client {
        let client = self.connect(name, name);
        assert_eq!(self.seat(client).closed, None);
        self.step();
        client
    }

    /// Connects with the key made from `key` and says hello, which may be refused.
    pub fn connect(&mut self, key: &str, name: &str) -> Client {
        let client = self.connect_silently(key);
        let mut hello = Vec::new();
        Hello { name: name.to_owned(), ..Hello::default() }.write(&mut hello);
        Features {
            names: [Features::DESCRIPTIONS, Features::STRUCTURES, Features::RECKONING]
                .map(str::to_owned)
                .into(),
        }
        .write(&mut hello);
        self.send_stream(client, &hello);
        client
    }

    /// Connects and says nothing.
    pub fn connect_silently(&mut self, key: &str) -> Client {
        self.connect_silently_from(key, Ipv4Addr::LOCALHOST.into())
    }

    /// Connects without a hello, from an address other than loopback.
    #[doc(hidden)]
    pub fn connect_silently_from(&mut self, key: &str, address: std::net::IpAddr) -> Client {
        let client = Client(self.seats.0.len());
        self.seats.0.push(Seat::default());
        self.game.connect(session(client), Identity(Sha256::digest(key).into()), address);
        client
    }

    /// Disconnects a client, as if its player had quit.
    pub fn leave(&mut self, client: Client) {
        self.game.disconnect(session(client), "left");
    }

    /// Disconnects a client, as if its network had failed.
    pub fn lose(&mut self, client: Client) {
        self.game.lose(session(client), "timed out");
    }

    /// Sends an action, and runs the frame in which it applies.
    #[track_caller]
    pub fn act(&mut self, client: Client, action: &impl Message) {
        self.queue(client, action);
        self.step();
    }

    /// Sends an action with the next frame.
    #[track_caller]
    pub fn queue(&mut self, client: Client, action: &impl Message) {
        self.try_queue(client, action).unwrap_or_else(|error| panic!("{error}"));
    }

    #[doc(hidden)]
    pub fn try_queue(&mut self, client: Client, action: &impl Message) -> Result<(), String> {
        let seat = self.seat(client);
        seat.uplink.act(seat.mirror.kinds(), action).map_err(|error| error.to_string())
    }

    /// Closes a client's panel, and returns it.
    #[doc(hidden)]
    pub fn close_panel(&mut self, client: Client) -> Option<descriptions::Panel> {
        self.seat(client).mirror.take_panel()
    }

    /// Returns the verbs that a client is offered for a target, whether or not each would work. It runs the few
    /// frames that asking takes.
    pub fn verbs(&mut self, client: Client, target: Target) -> Vec<Offer> {
        let mut watch = Watch::default();
        match target {
            Target::Thing(id) => watch.things.push(id),
            Target::Body(id) => watch.bodies.push(id),
            _ => watch.inventory = true,
        }
        let mut bytes = Vec::new();
        watch.write(&mut bytes);
        self.send_stream(client, &bytes);
        // A pass that is under way began before this was asked, so it is the one after that counts.
        for wait in [0, 3] {
            (0..wait).for_each(|_| self.step());
            while self.game.is_describing(session(client)) {
                self.step();
            }
        }
        self.client(client).verbs(target).to_vec()
    }

    /// Does one of those verbs, as a client does when its button is pressed, even if it would not work.
    #[track_caller]
    pub fn invoke(&mut self, client: Client, target: Target, verb: &str) {
        let verbs = self.verbs(client, target);
        let offer = verbs.iter().find(|offer| offer.id == verb);
        let offer = offer.unwrap_or_else(|| panic!("`{verb}` is not among {verbs:?}"));
        let seat = self.seat(client);
        let queued = seat.uplink.act_named(seat.mirror.kinds(), &offer.action, &offer.archive);
        queued.unwrap_or_else(|error| panic!("{error}"));
        self.step();
    }

    /// Sends any bytes as a datagram.
    pub fn send_datagram(&mut self, client: Client, bytes: &[u8]) {
        self.game.read_datagram(session(client), bytes, &mut self.seats);
    }

    /// Sends any bytes on the stream.
    pub fn send_stream(&mut self, client: Client, bytes: &[u8]) {
        self.game.read_stream(session(client), bytes, &mut self.seats);
    }

    /// Returns what a client has and does.
    pub fn seat(&mut self, client: Client) -> &mut Seat {
        &mut self.seats.0[client.0]
    }

    /// Returns what a client knows.
    pub fn client(&self, client: Client) -> &Mirror {
        &self.seats.0[client.0].mirror
    }

    /// Returns a client's player.
    #[track_caller]
    pub fn actor(&self, client: Client) -> ActorId {
        ActorId(self.client(client).welcome().expect("the client has joined").actor)
    }

    /// Takes what a client has been told since this was last called.
    pub fn updates(&mut self, client: Client) -> Vec<Update> {
        std::iter::from_fn(|| self.seat(client).mirror.next_update()).collect()
    }

    /// Returns the reasons for the refusals among a client's updates, and discards the other updates.
    pub fn refusals(&mut self, client: Client) -> Vec<String> {
        let reason = |update| if let Update::Refused(reason) = update { Some(reason) } else { None };
        self.updates(client).into_iter().filter_map(reason).collect()
    }

    /// Takes what a client has been told, and keeps only the refusals, each with its sentence and its action.
    pub fn explanations(&mut self, client: Client) -> Vec<Explanation> {
        let news = self.news(client).into_iter();
        news.filter_map(|news| if let News::Refused(why) = news { Some(why) } else { None }).collect()
    }

    #[doc(hidden)]
    pub fn news(&mut self, client: Client) -> Vec<News> {
        std::iter::from_fn(|| self.seat(client).mirror.next_news()).collect()
    }

    /// Returns a metric that a module declared, by its whole name.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.game.module_metrics().find(|metric| metric.name == name).map(|metric| metric.value)
    }
}

fn session(client: Client) -> SessionId {
    SessionId(client.0 as u64)
}
