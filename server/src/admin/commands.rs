//! The commands that are about the server, and not the game.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use lambeer_settings::Settings;
use lambeer_sim::commands::{Command, Outcome, Reply, rounded};
use lambeer_sim::{Plugin, Setup, World};
use serde_json::json;

/// What those commands share with the engine.
pub(crate) struct Status {
    name: String,
    max_players: u32,
    started: Instant,
    /// When the newest frame was due.
    pub(crate) frame_due: Cell<Instant>,
    pub(crate) stopping: Cell<bool>,
}

impl Status {
    pub(crate) fn new(settings: &Settings) -> Self {
        let started = Instant::now();
        Self {
            name: settings.game.name.clone(),
            max_players: settings.game.max_players,
            started,
            frame_due: Cell::new(started),
            stopping: Cell::new(false),
        }
    }
}

pub(crate) fn commands(status: Rc<Status>) -> Plugin {
    Plugin::new("server", move |setup: &mut Setup<Rc<Status>>| {
        setup.command(Command::query("status", "Shows the server's state."), (), |status, world, ()| {
            show(status, world)
        });
        let stop = Command::change("stop", "Stops the server.").or(&["quit", "exit"]);
        setup.command(stop, (), |status, _, ()| {
            Ok(Reply::changed("stopping", status.stopping.replace(true), true))
        });
        Ok(status.clone())
    })
}

fn show(status: &Status, world: &World) -> Outcome {
    let clock = world.clock();
    Ok(Reply::fields(json!({
        "name": status.name,
        "version": env!("CARGO_PKG_VERSION"),
        "map": world.map().name,
        "players": world.actors.active().count(),
        "max_players": status.max_players,
        "tick_rate": clock.tick_rate(),
        "uptime_s": status.started.elapsed().as_secs(),
        "world_time_s": rounded(clock.now().as_secs_f64()),
        "paused": clock.is_paused(),
        "advancing": clock.is_advancing(),
        "frame": clock.frame(),
        "frame_age_ms": rounded(status.frame_due.get().elapsed().as_secs_f64() * 1000.0),
    })))
}
