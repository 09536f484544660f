//! The whole stack over a simulated link, in virtual time.

mod bad_links;
mod determinism;
mod hiding;
mod interpolation;
mod joining;
mod large_rules;
mod map_first;
mod modules;
mod prediction;
mod respawning;
mod stalls;
mod stats;
mod strangers;
mod structures;
mod vehicles;
mod view;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

use lambeer_client::fleet::Fleet;
use lambeer_client::{Cause, EntityId, MapCache, Session, Update};
use lambeer_server::host::Host;
use lambeer_sim::{Blueprint, Game, Vec3};
pub(crate) use lambeer_testkit::{ahead, standard};
use lambeer_transport::{
    Conditions, Driver, Identity, Impaired, Link, MemoryLink, Network, Options, Packet, Route,
};
use serde_json::Value;

const SERVER: SocketAddr = address(1);
const STEP: Duration = Duration::from_millis(4);
const PATH_MTU_BYTES: usize = 1200;

const fn address(port: u16) -> SocketAddr {
    SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, port))
}

pub(crate) fn path(round_trip_ms: u64, loss: f64) -> Conditions {
    Conditions { round_trip: Duration::from_millis(round_trip_ms), loss, ..Conditions::default() }
}

/// The server's link, on which a packet over the path's MTU fails the test.
struct Narrow(MemoryLink);

impl Link for Narrow {
    fn receive(&mut self, now: Instant, packets: &mut Vec<Packet>) {
        self.0.receive(now, packets);
    }

    fn send(&mut self, now: Instant, route: Route, bytes: &[u8]) {
        assert!(bytes.len() <= PATH_MTU_BYTES, "a packet of {} bytes", bytes.len());
        self.0.send(now, route, bytes);
    }
}

/// One connection of a [`Simulation`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Client(usize);

/// A client's computer.
pub(crate) struct Machine {
    fleet: Fleet<Impaired<MemoryLink>, ()>,
    /// While true it neither reads nor sends.
    pub(crate) frozen: bool,
    /// How many fresh snapshots it has read.
    pub(crate) snapshots: u32,
}

/// A server, and clients that each have a link of their own. The same seed gives the same run.
pub(crate) struct Simulation {
    pub(crate) now: Instant,
    /// While true the server neither reads nor sends.
    pub(crate) server_frozen: bool,
    host: Host<Narrow>,
    machines: Vec<Machine>,
    network: Network,
    maps: MapCache,
    seed: u64,
}

/// The server and time.
impl Simulation {
    pub(crate) fn new(blueprint: Blueprint, seed: u64) -> Self {
        Self::with_threads(blueprint, seed, 1)
    }

    fn with_threads(blueprint: Blueprint, seed: u64, threads: usize) -> Self {
        let network = Network::new();
        let now = Instant::now();
        let mut options = Options::default();
        options.seed = Some(seed);
        options.threads = threads;
        let driver = Driver::server(Narrow(network.link(SERVER)), &Identity::from_seed(0), options).unwrap();
        let host = Host::new(Game::new(blueprint).unwrap(), driver, now);
        Self {
            now,
            server_frozen: false,
            host,
            machines: Vec::new(),
            network,
            maps: MapCache::default(),
            seed,
        }
    }

    /// Lets a few milliseconds pass. The server wakes as the real one does: for frames and handshakes.
    pub(crate) fn step(&mut self) {
        self.now += STEP;
        let now = self.now;
        let host = &mut self.host;
        if !self.server_frozen {
            while now >= host.next_frame_at() {
                host.frame(now);
            }
            while host.driver.handshake(now) {
                host.receive(now);
                host.driver.flush(now);
            }
        }
        for machine in self.machines.iter_mut().filter(|machine| !machine.frozen) {
            machine.fleet.receive(now, |_, _| machine.snapshots += 1);
            machine.fleet.send(now, |_| {});
        }
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and calls `look` after every step.
    pub(crate) fn watch(&mut self, seconds: f64, mut look: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / STEP.as_secs_f64()).round() as u64 {
            self.step();
            look(self);
        }
    }

    /// Runs until `done`, and returns the seconds that it took.
    #[track_caller]
    pub(crate) fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) -> f64 {
        let start = self.now;
        while !done(self) {
            assert!(self.now - start < Duration::from_secs(60), "it never happened");
            self.step();
        }
        (self.now - start).as_secs_f64()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn command(&mut self, line: &str) -> String {
        let reply = self.host.command(self.now, line).text;
        assert!(!reply.starts_with("error:"), "{line}: {reply}");
        self.host.advance(self.now, u64::MAX);
        reply
    }

    #[track_caller]
    pub(crate) fn json(&mut self, line: &str) -> Value {
        serde_json::from_str(&self.command(&format!("{line} --json"))).unwrap()
    }

    /// Returns where an admin sees a player.
    #[track_caller]
    pub(crate) fn position(&mut self, name: &str) -> Vec3 {
        serde_json::from_value(self.json(&format!("stats {name}"))["position"].take()).unwrap()
    }

    pub(crate) fn set_overload(&mut self, overload: u8) {
        lambeer_sim::host::prelude::Monitoring::set_overload(&mut self.host.game, overload);
    }

    pub(crate) fn game(&self) -> &Game {
        &self.host.game
    }
}

impl Simulation {
    /// Joins with the key made from the name, and waits until the client's clock has settled.
    #[track_caller]
    pub(crate) fn join(&mut self, name: &str, link: Conditions) -> Client {
        let client = self.connect(name, name, link);
        self.until(|sim| sim.session(client).is_ready() || sim.ended(client).is_some());
        self.run(1.0);
        assert_eq!(self.ended(client), None);
        client
    }

    /// Begins to join with the key made from `key`.
    pub(crate) fn connect(&mut self, key: &str, name: &str, link: Conditions) -> Client {
        self.connect_with(key, name, link, Options::default())
    }

    fn connect_with(&mut self, key: &str, name: &str, link: Conditions, mut options: Options) -> Client {
        let port = self.machines.len() as u16 + 2;
        let seed = self.seed << 16 | u64::from(port);
        options.seed = Some(seed);
        let link = Impaired::new(self.network.link(address(port)), link, seed);
        let mut fleet = Fleet::new(Driver::client(link, options), self.maps.clone());
        let key = key.bytes().fold(1_u64, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
        fleet.join(self.now, SERVER, name, &Identity::from_seed(key), ()).unwrap();
        self.machines.push(Machine { fleet, frozen: false, snapshots: 0 });
        Client(self.machines.len() - 1)
    }

    pub(crate) fn machine(&mut self, client: Client) -> &mut Machine {
        &mut self.machines[client.0]
    }

    pub(crate) fn set_link(&mut self, client: Client, link: Conditions) {
        self.machine(client).fleet.driver.link_mut().set_conditions(link);
    }

    /// Returns a client's session, even after its connection has ended.
    pub(crate) fn session(&mut self, client: Client) -> &mut Session {
        let Fleet { members, ended, .. } = &mut self.machine(client).fleet;
        &mut members.values_mut().chain(ended.iter_mut().map(|(member, _)| member)).next().unwrap().session
    }

    /// Returns why a client's connection ended, if it has.
    pub(crate) fn ended(&self, client: Client) -> Option<Cause> {
        self.machines[client.0].fleet.ended.first().map(|(_, cause)| cause.clone())
    }

    /// Takes what a client has been told since this was last called.
    pub(crate) fn updates(&mut self, client: Client) -> Vec<Update> {
        std::iter::from_fn(|| self.session(client).next_update()).collect()
    }

    /// Returns where `viewer` draws `other` now.
    pub(crate) fn drawn(&mut self, viewer: Client, other: Client) -> Option<Vec3> {
        let now = self.now;
        let id = EntityId::Actor(self.session(other).mirror().welcome()?.actor);
        self.session(viewer).others(now).find(|(entity, _)| entity.id() == id).map(|(_, at)| at.position)
    }
}
