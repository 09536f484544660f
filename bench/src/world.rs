//! The `world` case: the real server with everything on, played by bots.

use anyhow::{Context, Result, ensure};
use lambeer_bench::{layouts, server_command};
use lambeer_rcon::Client;
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::Record;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Map, Vec2, Vec3};

use crate::running::Running;

pub(crate) const PLAYERS: usize = 250;
const PIECES: usize = 200_000;
const PLOTS: usize = 10_000;

/// Zombies are not saved, so they are made at each start, in packs. The bots keep nine in ten of these awake.
const PACKS: usize = 115;
const PACK: usize = 10;

/// A base or a field is tried at points this far apart. Most are too steep, or too near a tree or another base.
const STEP_M: f32 = 3.0;

/// A save of the island, built on and farmed.
pub(crate) struct World {
    save: Vec<Record>,
    /// Places on the ground, scattered over the island.
    land: Vec<Vec3>,
}

impl World {
    pub(crate) fn make() -> Result<Self> {
        let mut blueprint = Blueprint::new(Map::load("island", 1)?, lambeer_server::built_in_modules());
        let rules = format!("[rules]\nbuilding.limits.per_player = {PIECES}\n{}", layouts());
        blueprint.rules = vec![RuleLayer::new("the benchmark", rules)];
        let mut game = Harness::new(blueprint);
        let settler = game.join("Settler");
        game.leave(settler);
        let map = game.world().map().clone();
        let side = (map.geometry.size_m() / STEP_M) as usize;
        // A stride that is prime takes every point once, and scatters the first over the whole island.
        let points = (0..side * side).map(|number| number * 7919 % (side * side));
        let place = |point: usize| {
            (Vec2::new((point % side) as f32, (point / side) as f32) - side as f32 / 2.0) * STEP_M
        };
        let land = points.map(place).filter(|at| map.geometry.height_at(at.x, at.y) > 0.0);
        for corner in land.clone() {
            if game.world().structures().count_pieces() < PIECES {
                game.try_command(&format!("Base keep {} {} Settler", corner.x, corner.y));
            }
        }
        let field = |corner: Vec2| {
            (0..100).map(move |plot| corner + Vec2::new((plot % 10) as f32, (plot / 10) as f32))
        };
        let sow = |at: &Vec2| {
            let lines = [
                format!("Teleport {} {} {}", at.x, map.geometry.height_at(at.x, at.y), at.y),
                "Plant potato".into(),
            ];
            lines.iter().all(|line| !game.try_command(&format!("{line} Settler")).starts_with("error:"))
        };
        let plots = land.clone().flat_map(field).filter(sow).take(PLOTS).count();
        let pieces = game.world().structures().count_pieces();
        ensure!(
            pieces >= PIECES && plots == PLOTS,
            "there is room for only {pieces} pieces and {plots} plots"
        );
        let land = land.map(|at| Vec3::new(at.x, map.geometry.height_at(at.x, at.y), at.y)).collect();
        Ok(Self { save: game.game().checkpoint(), land })
    }

    /// Starts a server on a fresh copy, with the shipped scripts and the zombies.
    pub(crate) fn start(&self, flags: &[&str]) -> Result<Running> {
        let folder = tempfile::tempdir()?;
        lambeer_server::store::create(folder.path(), &self.save)?;
        let plugins = lambeer_scripts::shipped::PLUGINS.iter().map(|plugin| plugin.name);
        let installed = server_command(folder.path()).args(["script", "install"]).args(plugins).output()?;
        ensure!(installed.status.success(), "{}", String::from_utf8_lossy(&installed.stderr));

        let players = format!("--set=game.max_players={PLAYERS}");
        let no_others = "--set=rules.creatures.population.scale=0";
        // With zombies everywhere, the few safest spawns would otherwise get all the bots.
        let any_spawn = "--set=rules.creatures.population.safe_spawn_m=0";
        let server = Running::start(folder, &[&[&players, no_others, any_spawn], flags].concat())?;
        self.add_zombies(&mut server.rcon()?, 0, 0)?;
        Ok(server)
    }

    /// Adds packs to the zombies that are `alive`, until there are enough. Each `round` uses other places.
    pub(crate) fn add_zombies(&self, rcon: &mut Client, alive: usize, round: usize) -> Result<()> {
        let mut places = self.land.iter().rev().skip(round * PACKS % (self.land.len() / 2));
        let mut packs = alive.div_ceil(PACK);
        while packs < PACKS {
            let Vec3 { x, y, z } = places.next().context("there is no room for the zombies")?;
            packs += usize::from(
                !rcon.command(&format!("Creature walker {x} {y} {z} {PACK}"))?.starts_with("error:"),
            );
        }
        Ok(())
    }
}
