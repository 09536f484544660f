//! A report's record of how its run was made. It never holds a password.

use serde_json::{Map, Value, json};

use crate::build;
use crate::own_server::OwnServer;
use crate::plan::Plan;

/// Returns the run in brief: what was played, by which builds, where and when.
pub(super) fn run(plan: &Plan, own: Option<&OwnServer>, status: &Value) -> Value {
    let options = &plan.options;
    let cpuinfo = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model =
        cpuinfo.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    json!({
        "scenario": options.scenario,
        "layout": plan.layout,
        "duration_s": plan.duration.as_secs_f64(),
        "latency_ms": options.latency.0.as_millis() as u64,
        "jitter_ms": options.jitter.0.as_millis() as u64,
        "loss": options.loss.0,
        "seed": options.seed,
        "tag": plan.tag,
        "run_id": options.run_id,
        "generators": plan.share().count,
        "server": options.server.map_or("its own, on the same machine".into(), |server| server.to_string()),
        "start_at": options.start_at.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
        "wait": options.share.map(|_| options.wait),
        // The URL may hold a password.
        "has_metrics": own.is_some() || options.metrics.is_some(),
        "server_program": options.server_program.as_ref().map(|file| file.display().to_string()),
        "server_config": own.and(options.config.as_ref().or(plan.scenario.config.as_ref())).map(|file| file.display().to_string()),
        "server_version": status["version"],
        "server_build": own.map_or(&options.server_build, |own| &own.build),
        "version": env!("CARGO_PKG_VERSION").to_owned() + if cfg!(debug_assertions) { " (debug build)" } else { "" },
        "build": *build::OURS,
        "machine": format!("{}, {cores} cores, {} {}", model.unwrap_or("unknown CPU"), std::env::consts::OS, std::env::consts::ARCH),
        "finished": humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
    })
}

/// Returns all that decides the load and the server's work, with the defaults filled in. Runs with the same are
/// alike but for chance, the builds and the machines.
pub(super) fn settings(plan: &Plan, own: Option<&OwnServer>, status: &Value) -> Value {
    let told = || {
        json!({
            "game.max_players": status["max_players"],
            "game.tick_rate": status["tick_rate"],
            "world.map": status["map"],
            "world.seed": status["seed"],
        })
    };
    let mut settings = plan.load();
    settings["server"] = own.map_or_else(told, |own| own.settings.clone());
    settings
}

/// Returns each value of a record by a dotted name, such as `scenario.groups.1.behaviour`.
pub(crate) fn flattened(record: &Value) -> Map<String, Value> {
    let children: Vec<_> = match record {
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => (1..).map(|number: u32| number.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let mut flat = Map::new();
    for (key, value) in children {
        if value.is_object() || value[0].is_object() {
            flat.extend(flattened(value).into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)));
        } else if !value.is_null() {
            flat.insert(key, value.clone());
        }
    }
    flat
}
