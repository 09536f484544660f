//! The `threads` case: how much a second thread speeds up writing, encrypting and sending snapshots.
//!
//! Two servers, one with one thread and one with two, take turns in virtual time over real loopback sockets. Their clients
//! run between frames, and so leave both cores to the server while it is timed.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use lambeer_client::MapCache;
use lambeer_client::fleet::{Fleet, Member};
use lambeer_server::host::Host;
use lambeer_sim::host::prelude::*;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Gait, Game, Input, Map};
use lambeer_transport::{Driver, Identity, Options, UdpLink};

use crate::table::median;

const VIEWERS: usize = 2000;
const JOINS_PER_FRAME: usize = 40;

/// Five frames are timed for each second that a load test would last, since each takes a while.
const FRAMES_PER_SECOND_ASKED: u32 = 5;

struct Island {
    host: Host<UdpLink>,
    clients: Fleet<UdpLink, usize>,
    snapshots: usize,
}

impl Island {
    /// Returns once the viewers have joined, and are spread over the land.
    fn new(threads: usize) -> Result<Self> {
        let mut blueprint = Blueprint::new(Map::load("island", 1)?, lambeer_server::built_in_modules());
        blueprint.max_players = VIEWERS;
        blueprint.max_characters = VIEWERS;
        blueprint.disabled = vec!["creatures".into()];
        blueprint.rules = vec![RuleLayer::new("the benchmark", "[rules]\nsurvival.jog.energy_total = 0")];
        let mut game = Game::new(blueprint)?;
        game.time_with(Instant::now);
        let mut options = Options::default();
        options.threads = threads;
        let bind = || UdpLink::bind((Ipv4Addr::LOCALHOST, 0).into());
        let host =
            Host::new(game, Driver::server(bind()?, &Identity::from_seed(0), options)?, Instant::now());
        let clients = Fleet::new(Driver::client(bind()?, Options::default()), MapCache::default());
        let mut island = Self { host, clients, snapshots: 0 };
        let address = island.host.driver.link().local_addr();
        for number in 0..VIEWERS {
            let identity = Identity::from_seed(number as u64 + 1);
            island.clients.join(
                island.host.next_frame_at(),
                address,
                &format!("Viewer{number}"),
                &identity,
                number,
            )?;
            if number.is_multiple_of(JOINS_PER_FRAME) {
                island.frame();
            }
        }
        (0..60).for_each(|_| _ = island.frame());
        ensure!(island.host.game.players() == VIEWERS, "only {} viewers joined", island.host.game.players());
        island.spread_out();
        (0..60).for_each(|_| _ = island.frame());
        island.snapshots = 0;
        Ok(island)
    }

    /// Puts the viewers on a sunflower's spiral, which covers a disc evenly.
    fn spread_out(&mut self) {
        let map = self.host.game.world().map().clone();
        for number in 0..VIEWERS {
            let radius_m = 0.35 * map.geometry.size_m() * (number as f32 / VIEWERS as f32).sqrt();
            let (sin, cos) = (number as f32 * 137.5).to_radians().sin_cos();
            let [x, z] = [sin * radius_m, cos * radius_m];
            let line = format!("Teleport {x} {} {z} Viewer{number}", map.geometry.height_at(x, z));
            self.host.command(self.host.next_frame_at(), &line);
        }
    }

    /// Runs a frame in which everybody jogs in a circle, and returns what it took, less the time of the rules.
    fn frame(&mut self) -> Duration {
        let Self { host, clients, snapshots } = self;
        let now = host.next_frame_at();
        let frame = host.game.world().clock().frame() as usize;
        clients.send(now, |Member { session, state: number }| {
            while session.next_update().is_some() {}
            let mut input = Input { forward: 127, gait: Gait::Jog, ..Input::default() };
            input.set_look(((frame + *number * 137) % 360) as f32, 0.0);
            session.set_input(input);
        });
        host.receive(now);
        while host.driver.handshake(now) {}
        let in_rules = |game: &Game| -> Duration {
            game.time_spent().iter().filter(|(part, _)| *part != "replication").map(|(_, spent)| *spent).sum()
        };
        let before = in_rules(&host.game);
        let started = Instant::now();
        host.frame(now);
        let took = started.elapsed() - (in_rules(&host.game) - before);
        clients.receive(now, |_, _| *snapshots += 1);
        took
    }
}

pub(crate) fn run(seconds: u32) -> Result<()> {
    eprintln!("threads");
    let mut islands = [Island::new(1)?, Island::new(2)?];
    let frames = seconds * FRAMES_PER_SECOND_ASKED;
    let turn = |_| islands.each_mut().map(|island| island.frame().as_secs_f64() * 1000.0);
    let turns: Vec<_> = (0..frames).map(turn).collect();
    println!(
        "\nthreads: writing, encrypting and sending {VIEWERS} snapshots, in the median of {frames} frames"
    );
    for (index, island) in islands.iter().enumerate() {
        let arrived = 100.0 * island.snapshots as f64 / (frames as usize * VIEWERS) as f64;
        let took_ms = median(turns.iter().map(|turn| turn[index]));
        println!("  with {}: {took_ms:.1} ms, and {arrived:.1}% arrived", index + 1);
    }
    println!("  two are {:.2}x as fast as one\n", median(turns.iter().map(|[one, two]| one / two)));
    Ok(())
}
