//! The `soak` case: the `world` case for a long time, with a line each minute on whatever might grow.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use crate::running::Running;
use crate::world::{PLAYERS, World};

/// The history is given a limit that it reaches within the hour, so that its pruning is tried too.
const SETTINGS: [&str; 1] = ["--set=history.max_mb=25"];

pub(crate) fn run(world: &World, load_tester: &Path, seconds: u32) -> Result<()> {
    let server = world.start(&SETTINGS)?;
    let (playing, ended) = std::sync::mpsc::channel();
    let report = std::thread::scope(|threads| {
        let watcher = threads.spawn(|| watch(world, &server, ended));
        let report = server.play(load_tester, PLAYERS, seconds);
        drop(playing);
        watcher.join().expect("it does not panic").and(report)
    })?;
    for path in ["players.dropped", "tick.p50_ms", "tick.p99_ms", "tick.max_ms", "checks.item_imbalance"] {
        println!("{path} {}", report.figure(path));
    }
    Ok(())
}

/// It also replaces the zombies that the bots have killed, so that the load stays the same.
fn watch(world: &World, server: &Running, ended: Receiver<()>) -> Result<()> {
    let mut rcon = server.rcon()?;
    println!("minute  memory_mb  save_mb  history_mb  players  awake  items");
    for minute in 1.. {
        if ended.recv_timeout(Duration::from_secs(60)) != Err(RecvTimeoutError::Timeout) {
            break;
        }
        let mut ask = |line: &str| anyhow::Ok(rcon.command(&format!("{line} --json"))?.parse::<Value>()?);
        let [status, creatures, audit] = [ask("status")?, ask("creatures")?, ask("audit items")?];
        println!(
            "{minute:6}  {:9.1}  {:7.1}  {:10.1}  {:>7}  {:>5}  {}",
            server.memory_mb()?,
            server.megabytes_of("world.db"),
            server.megabytes_of("history.db"),
            status["players"].to_string(),
            creatures["awake"].to_string(),
            audit["present"],
        );
        let alive = ["awake", "dormant"].map(|key| creatures[key].as_u64().unwrap_or(0) as usize);
        world.add_zombies(&mut rcon, alive.iter().sum(), minute)?;
    }
    Ok(())
}
