//! What creatures and paths cost, with no network: `cargo bench -p lambeer-bench --bench creatures`.
//!
//! Two worlds with the same players run by turns, one with creatures and one without, and the difference is theirs. Each
//! figure is read from the game's own profile, which leaves the clients out.

mod profile;

use std::time::Instant;

use lambeer_sim::harness::{Client, Harness, Update};
use lambeer_sim::host::prelude::*;
use lambeer_sim::messages::{PlanTravel, TravelPlan};
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Doing, Gait, Map, Vec3};
use profile::{Parts, show_added, show_spread, step};

const PLAYERS: usize = 60;
const AWAKE: usize = 1000;
const DORMANT: usize = 10_000;
const TICKS: u32 = 60 * 30;

/// Players circle a settlement at this distance, which takes them between its houses and behind them.
const CIRCLE_M: [f32; 2] = [18.0, 42.0];

/// The zombies never give up, and the players never tire.
const RULES: &str = "[rules]
survival.jog.energy_total = 0
creatures.population.scale = 0
creatures.species.walker.senses.memory_s = 600
creatures.species.runner.senses.memory_s = 600";

struct Island {
    game: Harness,
    /// Each with the middle of its settlement, and how far from that it runs.
    players: Vec<(Client, Vec3, f32)>,
}

impl Island {
    fn new() -> Self {
        let map = Map::load("island", 1).expect("it is built in");
        let towns: Vec<_> =
            map.sites.iter().filter(|site| site.kind == "water").map(|site| site.position).collect();
        let mut blueprint = Blueprint::new(map, lambeer_server::built_in_modules());
        blueprint.rules = vec![RuleLayer::new("the benchmark", RULES)];
        let mut game = Harness::new(blueprint);
        let join = |number: usize| {
            let client = game.join(&format!("Player{number}"));
            let town = towns[number % towns.len()];
            let radius_m = CIRCLE_M[number % 2];
            let (sin, cos) = (number as f32 * 2.4).sin_cos();
            let at = town + Vec3::new(cos, 0.0, sin) * radius_m;
            game.command(&format!("Teleport {} {} {} Player{number}", at.x, town.y, at.z));
            (client, town, radius_m)
        };
        let players = (0..PLAYERS).map(join).collect();
        game.command("God @all");
        game.game().time_with(Instant::now);
        Self { game, players }
    }

    fn add_creatures(&mut self) {
        for (number, (client, ..)) in self.players.iter().enumerate() {
            let Vec3 { x, y, z } = self.game.client(*client).motion().expect("it has joined").position;
            let count = (AWAKE + number) / PLAYERS;
            self.game.command(&format!("Creature walker {x} {y} {z} {}", count - 2));
            self.game.command(&format!("Creature runner {x} {y} {z} 2"));
        }
        for [x, z] in [[-440, -440], [-440, 440], [440, -440], [440, 440]] {
            self.game.command(&format!("Creature walker {x} 0 {z} {}", DORMANT / 4));
        }
    }

    /// Steers each player along their circle, and now and then a jump or a swerve gets one past a wall.
    fn steer(&mut self) {
        let frame = self.game.game().world().clock().frame() as usize;
        for (number, &(client, town, radius_m)) in self.players.iter().enumerate() {
            self.game.updates(client);
            let here = self.game.client(client).motion().expect("it has joined").position;
            let (out, distance_m) = (here - town).with_y(0.0).normalize_and_length();
            let wanted = out.cross(Vec3::Y) + out * ((radius_m - distance_m) / 10.0).clamp(-1.0, 1.0);
            let swerve = if (frame / 60 + number).is_multiple_of(4) { 70.0 } else { 0.0 };
            let input = &mut self.game.seat(client).input;
            input.forward = 110;
            input.gait = Gait::Jog;
            input.set_look((-wanted.x).atan2(-wanted.z).to_degrees() + swerve, 0.0);
        }
    }
}

fn horde() {
    let mut worlds = [Island::new(), Island::new()];
    worlds[1].add_creatures();
    let mut totals = [Parts::new(), Parts::new()];
    let mut paths = Vec::new();
    let mut hunting = [0; 2];
    for _ in 0..TICKS {
        for (island, total) in worlds.iter_mut().zip(&mut totals) {
            island.steer();
            let parts = step(&mut island.game);
            paths.extend(parts.get("creatures.paths"));
            parts.into_iter().for_each(|(part, took)| *total.entry(part).or_default() += took);
        }
        for creature in worlds[1].game.game().world().creatures.awake() {
            hunting[0] += usize::from(matches!(creature.doing, Doing::Chasing | Doing::Attacking));
            hunting[1] += usize::from(creature.doing == Doing::Investigating);
        }
    }
    let creatures = &worlds[1].game.game().world().creatures;
    let [chasing, tracking] = hunting.map(|count| count / TICKS as usize);
    println!(
        "{} awake and {} dormant; on average {chasing} had a player in sight, and {tracking} were tracking one",
        creatures.awake().len(),
        creatures.dormant().len(),
    );
    show_added(&totals, TICKS);
    show_spread("a tick's path work", paths);
}

/// Every player asks at once for a plan to the furthest spawn, on a map that has never been searched.
fn plans() {
    let mut island = Island::new();
    let spawns = island.game.game().world().map().spawns.clone();
    for &(client, town, _) in &island.players {
        let to = spawns
            .iter()
            .max_by(|a, b| a.distance(town).total_cmp(&b.distance(town)))
            .expect("it has spawns");
        island.game.queue(client, &PlanTravel { to: [to.x, to.z] });
    }
    let mut answered = 0;
    let mut work = Vec::new();
    while answered < PLAYERS {
        work.push(step(&mut island.game)["activity"]);
        for (client, ..) in &island.players {
            let is_plan =
                |update: &&Update| matches!(update, Update::Message(it) if it.read::<TravelPlan>().is_some());
            answered += island.game.updates(*client).iter().filter(is_plan).count();
        }
    }
    println!("{PLAYERS} plans across the island: {:.1} s", work.len() as f64 / 30.0);
    show_spread("a tick's planning", work);
}

fn main() {
    horde();
    plans();
}
