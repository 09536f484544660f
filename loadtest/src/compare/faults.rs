//! What went wrong in a run, apart from its timings. Each kind is compared by itself, so that one which the earlier
//! build has cannot hide another.

use serde::Deserialize;
use serde_json::Value;

use crate::figures::Figures;
use crate::measure::Cause;

const CRASH: &str = "a server that stopped or ended every connection";

/// How the notes of a crash end in the reports of releases that had no `cut_short`.
const OLD_CRASH_NOTES: [&str; 2] = ["the server stopped answering", "every bot's connection was ended"];

/// The figures that no slow machine or early end can raise above 0.
const CHECKS: [&str; 4] =
    ["checks.foreign_stats", "checks.stat_mismatches", "checks.item_imbalance", "checks.cheat_gains"];

pub(super) fn has_crashed(run: &Value) -> bool {
    match run.get("cut_short") {
        Some(cause) => Cause::deserialize(cause).is_ok_and(Cause::is_crash),
        None => {
            run["notes"][0].as_str().is_some_and(|note| OLD_CRASH_NOTES.iter().any(|it| note.ends_with(it)))
        }
    }
}

/// Names the faults of a run that did not pass.
pub(super) fn of(run: &Value) -> Vec<&'static str> {
    if run["passed"] == true {
        return Vec::new();
    }
    let figure = |path| Figures::find(run, path);
    let occurred = |path| figure(path).is_some_and(|count| count > 0.0);
    let lacks = |path| figure(path).zip(figure("players.requested")).is_some_and(|(some, all)| some < all);
    // A run that ends early loses bots, or never gets them all, whatever the server is like.
    let is_whole = run["verdict"] != "inconclusive";
    let others = [
        (CRASH, has_crashed(run)),
        ("dropped players", is_whole && occurred("players.dropped")),
        ("bots that could not join", is_whole && lacks("players.joined")),
        ("bots that could not play", is_whole && lacks("players.played")),
        ("no snapshots", is_whole && figure("net.delivered") == Some(0.0)),
        ("sightings.unsent", is_whole && occurred("sightings.unsent")),
    ];
    let all = CHECKS.map(|check| (check, occurred(check))).into_iter().chain(others);
    all.filter_map(|(fault, is_there)| is_there.then_some(fault)).collect()
}
