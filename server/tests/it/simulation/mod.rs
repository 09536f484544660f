//! The whole system from one seed, in virtual time: the server, QUIC, players and the store, under faults.

mod agreement;
mod building;
mod cable;
mod faults;
mod homestead;
mod invariants;
mod motoring;
mod player;
mod run;
mod server;
mod stage;

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::catch_unwind;

use run::Run;

const USUAL_SEEDS: Range<u64> = 0..20;

/// What the usual seeds must meet between them, or they would prove nothing.
const MUST_HAPPEN: &[&str] = &[
    "loss",
    "reordering",
    "duplication",
    "partition",
    "new address",
    "goodbye",
    "vanishing",
    "kick",
    "stall",
    "reload",
    "refused reload",
    "failed write",
    "write after a failed one",
    "crash",
    "crash that lost items",
    "walk",
    "jog",
    "sprint",
    "wound",
    "death",
    "safe_zone",
    "spawn_protection",
    "item dropped",
    "item taken",
    "item gone",
    "item crafted",
    "offered verb",
    "sleep",
    "travel",
    "gathering",
    "rest",
    "scout",
    "Compensate",
    "take",
    "SetStat",
    "Survival",
    "Teleport",
    "Cover",
    "Rain",
    "Advance",
    "Pause",
    "Creature",
    "Noise",
    "creature chasing",
    "creature attacking",
    "creature fleeing",
    "creature dormant",
    "creature wounded",
    "creature died",
    "piece built",
    "piece damaged",
    "door opened",
    "item stored",
    "charge set",
    "Base",
    "structures remove",
    "structures restore",
    "script stopped",
    "supply crate",
    "team",
    "downed",
    "revive",
    "harvest",
    "forage",
    "fish",
    "tend_wound",
    "Skill",
    "driven fast",
    "passenger",
    "cargo",
];

/// The kinds of thing that have happened.
type Happened = BTreeSet<String>;

/// Reads `LAMBEER_SEEDS`, which is one seed or a range such as `0..1000`.
fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("LAMBEER_SEEDS").ok()?;
    let number = |text: &str| text.parse::<u64>().expect("LAMBEER_SEEDS is like 7, or 0..1000");
    Some(match text.split_once("..") {
        Some((from, to)) => number(from)..number(to),
        None => number(&text)..number(&text) + 1,
    })
}

#[test]
fn every_seed_holds() {
    let mut happened = Happened::new();
    let mut failed = Vec::new();
    for seed in chosen_seeds().unwrap_or(USUAL_SEEDS) {
        match catch_unwind(|| Run::new(seed).play()) {
            Ok(outcome) => happened.extend(outcome.happened),
            Err(_) => {
                eprintln!(
                    "seed {seed} failed: LAMBEER_SEEDS={seed} cargo test --workspace --test it every_seed"
                );
                failed.push(seed);
            }
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    let missing: Vec<_> = MUST_HAPPEN.iter().filter(|what| !happened.contains(**what)).collect();
    assert!(chosen_seeds().is_some() || missing.is_empty(), "these never happened: {missing:?}");
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let [first, again, other] = [1, 1, 2].map(|seed| Run::new(seed).play());
    assert_eq!(first, again);
    assert_ne!(first.world, other.world);
}
