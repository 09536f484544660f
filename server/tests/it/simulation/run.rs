//! One seed: play under faults, and then calm.

use std::time::{Duration, Instant};

use lambeer_client::MapCache;
use lambeer_transport::{Conditions, Network, Traffic};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::player::Player;
use super::server::Server;
use super::stage::Stage;
use super::{Happened, agreement};

const NAMES: [&str; 4] = ["Alice", "Bob", "Carol", "Dave"];
const STEP: Duration = Duration::from_millis(11);
const STORM: Duration = Duration::from_secs(20);

/// A connection that the storm has broken takes 10 s to time out.
const MAX_CALM: Duration = Duration::from_secs(20);

#[derive(Debug, PartialEq)]
pub(super) struct Outcome {
    pub(super) happened: Happened,
    /// The hash of the world at the end.
    pub(super) world: u64,
    traffic: Traffic,
}

pub(super) struct Run {
    pub(super) now: Instant,
    pub(super) rng: StdRng,
    pub(super) server: Server,
    pub(super) players: Vec<Player>,
    pub(super) happened: Happened,
}

impl Run {
    pub(super) fn new(seed: u64) -> Self {
        let now = Instant::now();
        let mut rng = StdRng::seed_from_u64(seed);
        let network = Network::new();
        let maps = MapCache::default();
        let server = Server::new(Stage::of(seed), &network, now, &mut rng);
        let players = (1..).zip(NAMES).map(|(number, name)| Player::new(number, name, &network, &maps, now));
        Self { now, rng, server, players: players.collect(), happened: Happened::new() }
    }

    pub(super) fn play(mut self) -> Outcome {
        let calm_at = self.now + STORM;
        while self.now < calm_at {
            self.disturb();
            self.step();
        }
        self.server.mend(self.now);
        for player in &mut self.players {
            player.set_conditions(Conditions::default());
            player.is_playing = false;
        }
        while let Err(difference) = self.agreement() {
            assert!(self.now < calm_at + MAX_CALM, "the faults are over, and still {difference}");
            self.step();
        }
        let host = &self.server.host;
        let world = host.game.hash();
        let traffic = host.driver.traffic();
        // Whatever was changed and never marked for saving shows here, even in a seed that had no crash.
        self.server.crash(self.now, &mut self.rng, &mut Happened::new());
        Outcome { happened: self.happened, world, traffic }
    }

    fn step(&mut self) {
        self.now += STEP;
        let Self { now, rng, server, players, happened } = self;
        server.step(*now, rng, happened);
        players.iter_mut().for_each(|player| player.step(*now, server, rng, happened));
    }

    fn agreement(&self) -> Result<(), String> {
        self.players.iter().try_for_each(|player| {
            let session = player.settled().ok_or(format!("{} has not settled in", player.name))?;
            agreement::check(session.mirror(), self.server.host.game.world())
                .map_err(|difference| format!("{} differs in {difference}", player.name))
        })
    }
}
