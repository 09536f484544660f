//! The `world` case: the real server with everything on, played by bots.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result, ensure};
use lambeer_bench::{layouts, server_command};
use lambeer_rcon::Client;
use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;
use lambeer_sim::host::save::Record;
use lambeer_sim::rules::RuleLayer;
use lambeer_sim::{Blueprint, Map, Vec2, Vec3};
use serde_json::Value;
use tempfile::TempDir;

use crate::load_test::Report;

const PLAYERS: usize = 250;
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

/// A server that ends when this is dropped.
pub(crate) struct Running {
    process: Child,
    folder: TempDir,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Running {
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn address(&self, port: &str) -> Result<String> {
        let run: Value = serde_json::from_slice(&std::fs::read(self.file("run.json"))?)?;
        Ok(run[port].as_str().context("run.json lacks an address")?.to_owned())
    }

    pub(crate) fn rcon(&self) -> Result<Client> {
        let password = std::fs::read_to_string(self.file("rcon.password"))?;
        Ok(Client::connect(self.address("rcon")?.parse()?, password.trim())?)
    }

    pub(crate) fn memory_mb(&self) -> Result<f64> {
        let metrics =
            ureq::get(format!("http://{}/metrics", self.address("http")?)).config().proxy(None).build();
        let metrics = metrics.call()?.body_mut().read_to_string()?;
        let bytes = metrics.lines().find_map(|line| line.strip_prefix("process_resident_memory_bytes "));
        Ok(bytes.context("the metrics lack the memory")?.parse::<f64>()? / 1e6)
    }

    /// Has the bots play it.
    pub(crate) fn play(&self, load_tester: &Path, seconds: u32) -> Result<Report> {
        std::fs::write(self.file("scenario.toml"), include_str!("../world.toml"))?;
        let flags = [
            format!("--players={PLAYERS}"),
            format!("--duration={seconds}s"),
            format!("--scenario={}", self.file("scenario.toml").display()),
            format!("--server={}", self.address("game")?),
            format!("--metrics=http://{}/metrics", self.address("http")?),
            format!("--rcon={}", self.address("rcon")?),
            format!("--rcon-password-file={}", self.file("rcon.password").display()),
        ];
        Report::of(load_tester, flags)
    }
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

        let mut command = server_command(folder.path());
        command.arg(format!("--set=game.max_players={PLAYERS}")).args(flags);
        command.arg("--set=rules.creatures.population.scale=0");
        // With zombies everywhere, the few safest spawns would otherwise get all the bots.
        command.arg("--set=rules.creatures.population.safe_spawn_m=0");
        let mut server = Running { process: command.spawn()?, folder };
        let output = server.process.stdout.as_mut().expect("it was piped");
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        ensure!(lines.any(|line| line.starts_with("Server ready")), "the server did not start");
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
