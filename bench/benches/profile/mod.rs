//! Reading the game's own profile, which leaves its clients out.

use std::collections::BTreeMap;
use std::time::Duration;

use lambeer_sim::harness::Harness;
use lambeer_sim::host::prelude::*;

/// The time that each part of the game took.
pub(crate) type Parts = BTreeMap<&'static str, Duration>;

/// Runs one tick, and returns what it took.
pub(crate) fn step(game: &mut Harness) -> Parts {
    let spent = |game: &mut Harness| Parts::from_iter(game.game().time_spent().iter().copied());
    let before = spent(game);
    game.step();
    let mut parts = spent(game);
    parts.iter_mut().for_each(|(part, took)| *took -= before.get(part).copied().unwrap_or_default());
    parts
}

pub(crate) fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub(crate) fn show_spread(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [p50, p99, most] = [times.len() / 2, times.len() * 99 / 100, times.len() - 1].map(|at| ms(times[at]));
    println!("{what}: median {p50:.2} ms, p99 {p99:.2} ms, most {most:.2} ms");
}

/// Prints what the second of two worlds took beyond the first, in the mean of so many ticks.
pub(crate) fn show_added(totals: &[Parts; 2], ticks: u32) {
    let [without, with] = totals.each_ref().map(|parts| ms(parts.values().sum::<Duration>() / ticks));
    println!(
        "mean tick: {without:.2} ms without them, and {with:.2} ms with them; they add {:.2} ms",
        with - without
    );
    for (part, took) in &totals[1] {
        let added = ms(took.saturating_sub(totals[0].get(part).copied().unwrap_or_default()) / ticks);
        if added >= 0.01 {
            println!("  {part:<16} {added:.2} ms");
        }
    }
}
