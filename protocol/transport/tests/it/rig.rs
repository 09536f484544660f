//! A server and a client driver on an in-memory network, stepped in virtual time.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

use lambeer_transport::*;

pub(crate) const SERVER: SocketAddr = address(1);
pub(crate) const WAKES_PER_TICK: u32 = 8;
const WAKE: Duration = Duration::from_nanos(1_000_000_000 / 30 / WAKES_PER_TICK as u64);

pub(crate) const fn address(port: u16) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port)
}

pub(crate) fn path(round_trip_ms: u64, loss: f64) -> Conditions {
    Conditions { round_trip: Duration::from_millis(round_trip_ms), loss, ..Conditions::default() }
}

pub(crate) fn seeded(seed: u64) -> Options {
    let mut options = Options::default();
    options.seed = Some(seed);
    options
}

/// One end's events, each with the time since the start.
pub(crate) type Log = Vec<(Duration, Event)>;

pub(crate) struct Rig {
    pub(crate) network: Network,
    pub(crate) server: Driver<MemoryLink>,
    pub(crate) client: Driver<Impaired<MemoryLink>>,
    pub(crate) server_log: Log,
    pub(crate) client_log: Log,
    pub(crate) now: Instant,
    start: Instant,
}

impl Rig {
    pub(crate) fn new(conditions: Conditions, seed: u64) -> Self {
        Self::with_server(seeded(seed), conditions, seed)
    }

    pub(crate) fn with_server(options: Options, conditions: Conditions, seed: u64) -> Self {
        let network = Network::new();
        let server = Driver::server(network.link(SERVER), &Identity::from_seed(0), options).unwrap();
        let client = Driver::client(Impaired::new(network.link(address(2)), conditions, seed), seeded(seed));
        let now = Instant::now();
        Self { network, server, client, server_log: Log::new(), client_log: Log::new(), now, start: now }
    }

    pub(crate) fn dial(&mut self, identity_seed: u64) -> PeerId {
        let pin = Identity::from_seed(0).fingerprint();
        self.client.connect(self.now, SERVER, &Identity::from_seed(identity_seed), Some(pin)).unwrap()
    }

    /// Connects, and returns the server's name for the client and the client's name for the server.
    pub(crate) fn join(&mut self) -> (PeerId, PeerId) {
        let to_server = self.dial(1);
        self.run_until(|rig| rig.server.peers() == 1);
        let Some((_, Event::Connected { peer, .. })) = self.server_log.last() else {
            panic!("not connected")
        };
        (*peer, to_server)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.now - self.start
    }

    pub(crate) fn wake(&mut self) {
        self.server.flush(self.now);
        self.client.flush(self.now);
        self.now += WAKE;
        let elapsed = self.elapsed();
        self.server.receive(self.now);
        while self.server.handshake(self.now) {}
        self.client.receive(self.now);
        self.server_log.extend(std::iter::from_fn(|| self.server.poll()).map(|event| (elapsed, event)));
        self.client_log.extend(std::iter::from_fn(|| self.client.poll()).map(|event| (elapsed, event)));
    }

    pub(crate) fn wakes(&mut self, count: u32) {
        (0..count).for_each(|_| self.wake());
    }

    pub(crate) fn tick(&mut self) {
        self.wakes(WAKES_PER_TICK);
    }

    pub(crate) fn seconds(&mut self, count: u32) {
        self.wakes(count * 30 * WAKES_PER_TICK);
    }

    #[track_caller]
    pub(crate) fn run_until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = self.now + Duration::from_secs(60);
        while !done(self) {
            assert!(self.now < deadline, "it never happened");
            self.wake();
        }
    }
}

pub(crate) fn causes(log: &Log) -> Vec<Cause> {
    let cause = |(_, event): &(_, Event)| match event {
        Event::Closed { cause, .. } => Some(cause.clone()),
        _ => None,
    };
    log.iter().filter_map(cause).collect()
}

/// Bytes in which a misplaced stretch would show.
pub(crate) fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}
