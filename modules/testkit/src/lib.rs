//! What the tests of the game's own modules share: the whole game on a flat map, with one player in it.
//!
//! A module is tested beside all the others, because that is how it is played. This crate is internal to Lambeer.

#![allow(missing_docs, reason = "a test helper is documented only where its name does not say enough")]

mod arrange;
mod items;
mod others;
mod play;

pub use arrange::{
    AT_ONCE, Arrange, approved, built_in_modules, item_kinds, mistake_in, standard, strictly,
    two_storey_house, with_site,
};
pub use items::{DONE, carrying};
use lambeer_sim::harness::{Client, Harness};
use lambeer_sim::{Blueprint, Gait, Input};
pub use play::Play;
use proptest::test_runner::{Config, RngSeed};

/// The lowest, the usual, a high and the highest tick rate. A rule must hold at each.
pub const TICK_RATES: [u32; 4] = [20, 30, 60, 128];

/// Starts the game as it ships, running and with nobody in it.
pub fn game() -> Harness {
    Harness::new(standard())
}

/// Saves, crashes, and brings Alice back with no time passing.
pub fn restart(game: &mut Harness, blueprint: Blueprint) -> Client {
    game.save();
    game.reopen(blueprint);
    game.command("Pause");
    game.join("Alice")
}

/// Returns the input that moves forward at a gait, facing a yaw.
pub fn ahead(gait: Gait, yaw_degrees: f32) -> Input {
    let mut input = Input { forward: 127, gait, ..Input::default() };
    input.set_look(yaw_degrees, 0.0);
    input
}

/// Returns the settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn near(actual: f64, expected: f64) {
    within(actual, expected, 0.001);
}

#[track_caller]
pub fn within(actual: f64, expected: f64, margin: f64) {
    assert!((actual - expected).abs() <= margin, "{actual} is not within {margin} of {expected}");
}
